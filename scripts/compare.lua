-- In one world, how do a planner, an RNN and retrieval compare?
-- The planner tells stories and the other two learn from some. Then all three tell new stories,
-- finish openings that none of those had, and suggest next sentences.
-- Any plugin that `--plugin-dir` gives joins them.

local baselines, plots = require "baselines", require "plots"

local set = options {
  world = { default = "aladdin", help = "A bundled world's name, or a Lua world's file" },
  stories = { default = 200, min = 3, help = "How many stories the planner tells, to train on or hold out" },
  items = { default = 30, min = 2, help = "The most items in each table" },
  opening = { default = 6, min = 1, help = "How many steps a held-out opening has" },
  with = { default = "", help = "The other plugins, with commas between, or none; by default those of --plugin-dir" },
}

local names = {}
for name in set.with:gmatch "[^,%s]+" do
  names[#names + 1] = name:lower() ~= "none" and name or nil
end
local added = plugins(set.with ~= "" and names or nil)

local place = world(set.world)
local planner = generator("ipocl", place)
local told = gather(planner, { count = set.stories })
local seen, openings = plots.hold_out(place, told, { steps = set.opening, count = set.items })

-- They are trained first, so that a fault in one shows at once.
local guests = {}
for _, plugin in ipairs(added) do
  if plugin.trains and plugin.continues then
    guests[#guests + 1] = train(plugin.name, { stories = seen })
  elseif not plugin.trains and (plugin.plans or plugin.continues) then
    guests[#guests + 1] = generator(plugin.name, plugin.plans and place or nil)
  else
    print(plugin.name .. " is left out: it neither continues a text nor plans without a model")
  end
end

local rnn = train("rnn", { stories = seen })
local index = train("retrieval", { stories = seen })
-- The second row is a plain lookup, which shows what the reranker adds.
local retrieval, lookup = { "retrieval", index }, { "retrieval, context", index, options = { mode = "context" } }
local judge = train("rnn", { stories = seen, seed = 1, options = { cell = "gru" } })
local length = #sentences(seen[1])
local notes = {
  ("The models learnt from %d stories. The planner knows the world's rules, so it is a ceiling."):format(#seen),
  "The planner does not try to avoid the training stories, so it is no ceiling for new_plot or success.",
}

---@param ceiling Row|Generator
---@param floors (Row|Generator)[]
---@return (Row|Generator)[]
local function rows(ceiling, floors)
  local all = { ceiling, rnn, retrieval, lookup, table.unpack(guests) }
  return table.move(floors, 1, #floors, #all + 1, all)
end

---@param title string
---@param items GivenItem[]
---@param floors (Row|Generator)[]
local function stories(title, items, floors)
  local new, success = { "new_plot", known = seen }, { "success", known = seen }
  experiment {
    title = set.world .. ": " .. title,
    task = "tell",
    world = place,
    items = items,
    generators = rows({ "ipocl (ceiling)", planner }, floors),
    against = "retrieval",
    max_sentences = 3 * length,
    metrics = { "understood", "valid", "ending", new, success, "motivated", "quest", "variety", "length", "latency" },
    notes = notes,
  }
end

local blank, whole = {}, {}
for at, opening in ipairs(openings) do
  blank[at], whole[at] = {}, opening.after .. " " .. opening.truth
end
local random = baselines.random(seen, length)
stories("whole stories", blank, { random })
stories("stories from held-out openings", openings, { random, baselines.last(length), baselines.truth() })

experiment {
  title = set.world .. ": the next sentence of held-out stories",
  items = passages(whole, { count = set.items, context = 1000 }),
  corpus = seen,
  generators = rows(planner, { baselines.random(seen), baselines.last(), baselines.truth() }),
  against = "retrieval",
  metrics = {
    "edit_rate",
    { "fit", judge = judge },
    "entities",
    "overlap",
    "repetition",
    "copied",
    "rarity",
    "unique_trigrams",
    "length",
    "latency",
  },
  notes = { "The planner suggests only events, while the true text also tells motives and results." },
}
