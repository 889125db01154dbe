---@meta
-- A protocol's globals for experiments, for the Lua language server. See docs/experiments.md.

---The name of a corpus file or folder, or the stories themselves.
---@alias Stories string|Text[]

---@alias Labels table<string, table<string, OptionValue?>> For each probe: each label's class

---An item as a protocol writes it.
---@class GivenItem
---@field id? string|integer Its seeds come from this; by default its number
---@field story? string|integer Items of one story are one unit in the statistics; by default it is alone
---@field after? Text The story so far
---@field before? Text The text that follows the place
---@field history? Step[] The steps that `after` tells, for a planner and the metrics of stories
---@field truth? Text|false The true continuation
---@field foils? string[] Wrong ones, to rank it among
---@field labels? Labels
---@field data? table<string, OptionValue> For the protocol's own functions

---An item as a protocol's functions get it.
---@class Item: GivenItem
---@field id string
---@field story string
---@field after string
---@field before string
---@field history Step[]
---@field truth string|false
---@field foils string[]
---@field labels Labels
---@field data table<string, OptionValue>

---@class (exact) PassageRequest
---@field count? integer The most places, evenly spaced; by default all
---@field context? integer How many sentences before each are given; 12 by default
---@field least? integer The fewest that there must be; by default 4, or `context` if that is fewer
---@field ahead? integer How many sentences after it are given, as `before`; 0 by default
---@field endings? boolean Whether to take only each story's last place
---@field foils? integer 0 by default
---@field foils_from? "corpus"|"story" Other stories, by default, or the same one outside the context
---@field layout? Layout

---Makes items of a corpus, one at a time. The iterator can be used once.
---@param stories Stories
---@param request? PassageRequest
---@return fun(): Item?
function passages(stories, request) end

---@class Drawn
---@field text string
---@field steps Step[]|false From a planner, what happens

---Tells stories in workers, each a separate draw, and stores them with the run.
---@param generator Generator
---@param request { count: integer, max_sentences?: integer, options?: table<string, OptionValue> }
---@return Drawn[]
function gather(generator, request) end

---For each step, the facts and intentions that hold after it, as sorted s-expressions.
---@param world World
---@param steps Step[]
---@return string[][]
function states(world, steps) end

---A named generator, or a function that gives a text, the choices' scores or a vector.
---@class Row
---@field [1] string
---@field [2] Generator|fun(item: Item): string|number[]|false|nil
---@field options? table<string, OptionValue> The plugin's options
---@field backwards? boolean Whether it is given `before` in place of `after`

---@alias MetricName
---| "edit_rate"
---| "length"
---| "type_token"
---| "unique_trigrams"
---| "rarity"
---| "overlap"
---| "entities"
---| "repetition"
---| "copied"
---| "fit"
---| "perplexity"
---| "unknown"
---| "accuracy"
---| "reciprocal_rank"
---| "probe"
---| "latency"
---| "understood"
---| "valid"
---| "ending"
---| "motivated"
---| "quest"
---| "new_plot"
---| "success"
---| "variety"

---One of the engine's metrics with its settings, or a name and a function. See docs/metrics.md.
---@class Metric
---@field [1] MetricName|string
---@field [2]? fun(output: any, item: Item): number|boolean|nil
---@field as? string Its column's name
---@field digits? integer
---@field about? string For a function: what it measures
---@field worst? number For a function: what a failure scores
---@field n? integer For `copied`: the words in a run; 8 by default
---@field judge? Generator For `fit`
---@field options? table<string, OptionValue> For `fit`: the judge's
---@field by? "score"|"per_token"|"lift" For `accuracy` and `reciprocal_rank`
---@field labels? string For `probe`
---@field known? Text[] For `new_plot` and `success`: the stories that were trained on

---@class (exact) Experiment
---@field title? string The protocol's name by default
---@field task? "suggest"|"tell"|"score"|"embed" `suggest` by default
---@field items GivenItem[]|fun(): GivenItem?
---@field generators (Generator|Row)[]
---@field metrics (MetricName|Metric)[]
---@field repeats? integer How many draws for each item; 1 by default
---@field against? string|string[] The rows that the others are tested against; the first by default
---@field corpus? Stories What the generators learnt from, for `rarity`, `copied` and `entities`
---@field layout? Layout That corpus's
---@field world? World For the metrics of stories
---@field max_sentences? integer Where a text model's story is cut off
---@field notes? string[] Shown under the table

---Puts the same items and seeds to every generator, and reports their metrics with paired tests.
---@param experiment Experiment
function experiment(experiment) end
