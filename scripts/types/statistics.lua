---@meta
-- The global `statistics`. Where the data give no figure, a function returns nil and the reason.

---@alias Tail "both"|"greater"|"less" What a test takes as the alternative to zero. The default is "both".
---@alias Clusters (string|integer)[] For each value, the story, item or writer that it belongs to.

---@class Summary
---@field mean number
---@field deviation number With n - 1 as the divisor.
---@field n integer

---A 95% confidence interval.
---@class Interval
---@field low number
---@field high number

---A figure with its interval, and its t-test against zero.
---@class Estimate: Interval
---@field value number
---@field error number The standard error.
---@field t number
---@field freedom number
---@field p number

---@class Effect: Interval
---@field d number

statistics = {}

---@param values number[]
---@return Summary?, string?
function statistics.summary(values) end

---@param values number[]
---@param how? { clusters: Clusters?, tail: Tail? }
---@return Estimate?, string?
function statistics.mean(values, how) end

---The mean of `a[i] - b[i]`.
---@param a number[]
---@param b number[]
---@param how? { clusters: Clusters?, tail: Tail? }
---@return Estimate?, string?
function statistics.paired(a, b, how) end

---The difference of two groups' means, by Student's test.
---@param a number[]|Summary
---@param b number[]|Summary
---@param how? { tail: Tail? }
---@return Estimate?, string?
function statistics.pooled(a, b, how) end

---The difference of two groups' means, by Welch's test.
---@param a number[]|Summary
---@param b number[]|Summary
---@param how? { tail: Tail? }
---@return Estimate?, string?
function statistics.welch(a, b, how) end

---The difference of two means whose values are not paired, though a cluster may have some in each.
---@param a number[]
---@param b number[]
---@param how { first: Clusters, second: Clusters, tail: Tail? }
---@return Estimate?, string?
function statistics.difference(a, b, how) end

---The sum of `sums` over the sum of `weights`, where each place is one cluster.
---@param sums number[]
---@param weights number[]
---@param how? { tail: Tail? }
---@return Estimate?, string?
function statistics.ratio(sums, weights, how) end

---The interval of a share: from two counts, or from two lists with a place for each cluster.
---@param hits integer|integer[]
---@param trials integer|integer[]
---@return Interval?, string?
function statistics.share(hits, trials) end

---The difference of two groups' means, over their pooled deviation.
---@param a number[]|Summary
---@param b number[]|Summary
---@return Effect?, string?
function statistics.cohens_d(a, b) end

---The mean of `a[i] - b[i]`, over the deviation of those differences.
---@param a number[]
---@param b number[]
---@return Effect?, string?
function statistics.paired_effect(a, b) end

---Holm's adjusted p-values. `false` stands for a planned test that gave none.
---@param p_values (number|false)[]
---@return (number|false)[]
function statistics.holm(p_values) end

---The fewest raters in each of two groups that find an effect of size `d`.
---@param d number
---@param design? { power: number?, alpha: number?, tail: Tail? } The defaults are 0.8 and 0.05.
---@return integer?, string?
function statistics.raters_needed(d, design) end
