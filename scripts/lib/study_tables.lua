-- The tables that a study with people reports.

local tables = {}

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
  report { title = "The two conditions", columns = columns, rows = rows, notes = notes }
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
  report {
    title = "Raters needed in each condition",
    columns = { { "d", digits = 1 }, "power_80", "power_90" },
    rows = rows,
    notes = {
      "For one one-tailed test at 0.05. Riedl and Young's effects were 0.59 and 0.66, with 16 raters in each condition.",
    },
  }
end

---@param analysis Analysis|EditAnalysis
function tables.findings(analysis)
  for _, finished in ipairs(analysis.tables) do
    report(finished)
  end
end

return tables
