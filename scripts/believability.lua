-- Do readers see why the characters act? The six steps of Riedl and Young (2005).
-- Serve it with `storyloom serve --study`, or run it with --out to get questionnaires as files.
-- Run it with `ratings` and `key` to analyse what the raters said.

local set = options {
  world = { default = "aladdin", help = "A bundled world's name, a Lua world, or a PDDL domain" },
  problem = { default = "", help = "The problem file of a PDDL domain" },
  generator = { default = "ipocl", help = "The planner" },
  test = { default = "planned", help = "The test story: planned, or a story's file" },
  control = { default = "trimmed", help = "The control: trimmed from the test story, planned, or a story's file" },
  style = { default = "plain", help = "How both are narrated: plain, tale, or a Lua file" },
  filler = { default = false, help = "Pad the shorter story to the length of the longer" },
  orderings = { default = 1, min = 1, max = 20, help = "In how many legal orders each story is told" },
  intentions = { default = true, help = "Whether the narrator says what the characters want" },
  raters = { default = 16, min = 2, max = 5000, help = "How many raters in each condition" },
  ratings = { default = "", help = "A CSV file of ratings, or a folder of filled forms" },
  key = { default = "", help = "The key.csv that was written with the questionnaires" },
  simulate = { default = false, help = "Try the analysis on made-up ratings" },
  consent = { default = "", help = "When served: a text file of what raters agree to" },
  instructions = { default = "", help = "When served: a text file of what they are asked to do" },
  checks = { default = true, help = "When served: whether two attention checks are among the pairs" },
  code = { default = "", help = "When served: the completion code" },
  redirect = { default = "", help = "When served: where raters are sent at the end" },
}
assert(not (set.simulate and set.ratings ~= ""), "set `ratings` or `simulate`, not both")
assert(set.key == "" or set.simulate or set.ratings ~= "", "a `key` needs `ratings` to go with it")

local tables = require "study_tables"

---@param option string
---@return string?
local function given(option)
  return option ~= "" and option or nil
end

---Step 1.
---@return Story test
---@return Story control
local function stories()
  local place = world(set.world, given(set.problem))
  local function story(source, rules)
    if source == "planned" then
      return tell(generator(set.generator, place), { rules = rules, seed = 0 })[1]
    end
    return story_in(place, source, { rules = rules })
  end
  local test = story(set.test)
  local control = set.control == "trimmed" and without_motives(test) or story(set.control, "causal")
  return with_one_wording(test), with_one_wording(control)
end

---A story in its own order, and then in as many others as are asked for and can be found.
---@param story Story
---@param length? integer Pads each telling to so many words.
---@return string[]
local function tellings(story, length)
  local texts, seen = {}, {}
  for try = 0, 20 * set.orderings do
    local how = { style = set.style, seed = 0, intentions = set.intentions, words = length }
    how.ordering = try > 0 and try or nil
    local text = narrate(story, how).text
    if #texts < set.orderings and not seen[text] then
      texts[#texts + 1], seen[text] = text, true
    end
  end
  return texts
end

---Steps 1 to 4.
---@return Study
local function prepare()
  local test, control = stories()
  local length = set.filler and math.max(#words(tellings(test)[1]), #words(tellings(control)[1])) or nil
  local study, rows = { raters = set.raters, drawings = {} }, {}
  for i, story in ipairs { test, control } do
    local name = i == 1 and "test" or "control"
    local structure = quest(story)
    study[name] = { tellings = tellings(story, length), pairs = structure.pairs }
    study.drawings[name] = structure.svg
    rows[i] = tables.describe(name, story, structure, study[name].tellings)
  end
  tables.design(rows, study)
  return study
end

---Step 5, in a browser.
---@param study Study
---@return boolean served
local function offer(study)
  local question = "Why is this question here?"
  local checks = {
    {
      question = question,
      answer = "To check that you are reading. Please choose “Very bad answer”.",
      passes = { 1 },
    },
    {
      question = question,
      answer = "To check that you are reading. Please choose “Very good answer”.",
      passes = { 4 },
    },
  }
  return reading_study {
    test = study.test,
    control = study.control,
    raters = set.raters,
    consent = given(set.consent) and read_text(set.consent),
    instructions = given(set.instructions) and read_text(set.instructions),
    checks = set.checks and checks or nil,
    code = set.code,
    redirect = set.redirect,
  }
end

if set.ratings == "" and not set.simulate then
  local study = prepare()
  if not offer(study) then
    -- Step 5, on paper.
    local folder = questionnaires(study)
    tables.power()
    print(folder and ("the questionnaires are in " .. folder) or "add `--out DIR` to write the questionnaires")
  end
else
  -- Step 6.
  local study = set.key == "" and prepare() or {}
  tables.findings(analyse_ratings {
    ratings = given(set.ratings),
    simulate = set.simulate and set.raters or nil,
    key = given(set.key),
    test = study.test,
    control = study.control,
  })
end
