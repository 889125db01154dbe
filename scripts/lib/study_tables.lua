-- The tables that a study of believability reports.

local tables = {}

---@alias Heading string|{ [1]: string, digits: integer }

---Reports those of each row's figures that the columns name.
---@param title string
---@param rows Figures[]
---@param columns Heading[]
---@param notes? string[]
local function show(title, rows, columns, notes)
  local shown = {}
  notes = notes or {}
  for i, row in ipairs(rows) do
    shown[i] = {}
    for _, column in ipairs(columns) do
      local name = type(column) == "table" and column[1] or column --[[@as string]]
      shown[i][name] = row[name]
    end
    if row.undefined then
      notes[#notes + 1] = ("There is no test for %s: %s."):format(row.label or row.condition, row.undefined)
    end
  end
  report { title = title, columns = columns, rows = shown, notes = notes }
end

---The same, marked in the title and in each row, since a table's CSV file has no title.
---@param title string
---@param rows Figures[]
---@param columns Heading[]
---@param notes? string[]
local function show_simulated(title, rows, columns, notes)
  for _, row in ipairs(rows) do
    row.data = "simulated"
  end
  show("SIMULATED ratings, not a finding. " .. title, rows, { "data", table.unpack(columns) }, notes)
end

---@param name string
---@param digits? integer
---@return Heading
local function fine(name, digits)
  return { name, digits = digits or 4 }
end

---One condition's row in the table of the design.
---@param condition string
---@param story Story
---@param structure Structure
---@param tellings string[]
---@return Figures
function tables.describe(condition, story, structure, tellings)
  local good = 0
  for _, pair in ipairs(structure.pairs) do
    good = good + (pair.good and 1 or 0)
  end
  return {
    condition = condition,
    steps = #story.steps,
    words = #words(tellings[1]),
    orderings = #tellings,
    nodes = structure.nodes,
    pairs = #structure.pairs,
    good = good,
    poor = #structure.pairs - good,
  }
end

---@param rows Figures[] From `describe`.
---@param study Study
function tables.design(rows, study)
  local in_test, shared = {}, 0
  for _, pair in ipairs(study.test.pairs) do
    in_test[pair.question .. pair.answer] = true
  end
  for _, pair in ipairs(study.control.pairs) do
    shared = shared + (in_test[pair.question .. pair.answer] and 1 or 0)
  end
  local notes = { ("Pairs that are in both conditions: %d."):format(shared) }
  if study.test.tellings[1] == study.control.tellings[1] then
    notes[#notes + 1] = "The two stories read the same, so no difference between the conditions is due to them."
  end
  for _, row in ipairs(rows) do
    if row.good == 0 or row.poor == 0 then
      local label = row.good == 0 and "good" or "poor"
      notes[#notes + 1] = ("The %s story has no %s pairs, so those cannot be compared."):format(row.condition, label)
    end
  end
  local columns = { "condition", "steps", "words", "orderings", "nodes", "pairs", "good", "poor" }
  show("The two conditions", rows, columns, notes)
end

---How many raters it takes to find effects of some sizes.
function tables.power()
  local rows = {}
  for i, d in ipairs { 0.3, 0.5, 0.6, 0.8, 1.2 } do
    rows[i] = {
      d = d,
      power_80 = statistics.raters_needed(d, { tail = "greater" }),
      power_90 = statistics.raters_needed(d, { tail = "greater", power = 0.9 }),
    }
  end
  show("Raters needed in each condition", rows, { fine("d", 1), "power_80", "power_90" }, {
    "For one one-tailed test at 0.05. Riedl and Young's effects were 0.59 and 0.66, with 16 raters in each condition.",
  })
end

---@param analysis Analysis
function tables.findings(analysis)
  local show_finding = analysis.simulated and show_simulated or show
  local cells = { "label", "condition", "pairs", "raters", fine "mean", fine "sd", "low", "high" }
  local welch = { "label", "predicted", "difference", "low", "high" }
  for _, column in ipairs { "welch_t", fine("welch_df", 1), fine "welch_p", fine "holm_p" } do
    welch[#welch + 1] = column
  end
  local effects = { "label", "d", "d_low", "d_high", "raters_needed" }
  local own, shared = analysis.own, analysis.shared

  local test, control = table.unpack(analysis.groups)
  show_finding("Mean goodness of answer", own.cells, cells, {
    "Each rater counts once, by their mean. Intervals are at 95%, and every p is one-tailed.",
    ("Left out for rating under half of their pairs: %d test, %d control."):format(test.dropped, control.dropped),
  })
  local student = { "label", "predicted", fine "t", fine("df", 0), fine "p", fine("paper_df", 0), fine "paper_p" }
  show_finding("Test less control: the paper's t-test", own.tests, student)
  show_finding("Test less control: Welch's test", own.tests, welch)
  show_finding("Test less control: effect sizes", own.tests, effects, {
    "raters_needed is for each condition, to find an effect of this d four times in five.",
  })
  local within =
    { "condition", "raters", "missing", "difference", "low", "high", "t", fine "p", "d", "d_low", "d_high" }
  show_finding("Good less poor, within each condition", analysis.groups, within)
  if #shared.tests > 0 then
    show_finding("Shared pairs: mean goodness of answer", shared.cells, cells)
    show_finding("Shared pairs: Welch's test", shared.tests, welch)
    show_finding("Shared pairs: effect sizes", shared.tests, effects)
  end
end

return tables
