-- Does the RNN's state hold plot, character and theme?
-- In a planner's stories the truth is known, so a linear probe can try to read it from the state
-- part of the way through: who is where, who wants what, and which ending is coming.

local baselines, plots = require "baselines", require "plots"

local set = options {
  world = { default = "aladdin", help = "A bundled world's name, or a Lua world's file" },
  train = { default = 300, min = 1, help = "How many stories the RNN learns from" },
  test = { default = 500, min = 5, help = "How many more are told; those with a new plot are probed" },
  at = { default = "at", help = "The world's fact for being in a place" },
}

local place = world(set.world)
local told = gather(generator("ipocl", place), { count = set.train + set.test })
local seen, known = table.move(told, 1, set.train, 1, {}), {}
for _, story in ipairs(seen) do
  known[plots.key(story)] = true
end

-- No plot and no state of the world is probed twice, and a story's cuts share a fold, so a probe
-- gains nothing by learning its items by heart.
local items, probed = {}, {}
for index, story in ipairs(told) do
  local steps = story.steps or {}
  for _, cut in ipairs(known[plots.key(story)] and {} or plots.cuts(place, story)) do
    local labels, state = { where = {}, wants = {}, ending = { last = steps[#steps].action } }, table.concat(cut.facts)
    for _, fact in ipairs(cut.facts) do
      local name, rest = fact:match "^%((%S+) (.*)%)$"
      if name == set.at then
        local who = rest:match '^%b""' or rest:match "^%S+"
        labels.where[who] = rest:sub(#who + 2)
      elseif name == "intends" then
        labels.wants[rest] = true
      end
    end
    items[#items + 1] = not probed[state] and { story = index, after = cut.after, labels = labels } or nil
    probed[state] = true
  end
  known[plots.key(story)] = true
end

local stories = 0
for at, item in ipairs(items) do
  stories = stories + (at > 1 and item.story == items[at - 1].story and 0 or 1)
end
assert(stories >= 5, "a probe needs five stories with new plots; lower `train`, raise `test`, or use a richer world")

-- A label that nearly always has one class would only flatter every row.
for _, group in ipairs { "where", "wants" } do
  local counts, totals, commonest = {}, {}, {}
  for _, item in ipairs(items) do
    for label, class in pairs(item.labels[group]) do
      local key = label .. "\t" .. tostring(class)
      counts[key], totals[label] = (counts[key] or 0) + 1, (totals[label] or 0) + 1
      commonest[label] = math.max(commonest[label] or 0, counts[key])
    end
  end
  for label, total in pairs(totals) do
    for _, item in ipairs(math.max(commonest[label], #items - total) > 0.95 * #items and items or {}) do
      item.labels[group][label] = nil
    end
  end
end

local whole = { whole_state = true }
experiment {
  title = set.world .. ": what a linear probe reads from the state",
  task = "embed",
  items = items,
  generators = {
    { "untrained rnn", train("rnn", { stories = seen, options = { tokens = 0 } }), options = whole },
    { "rnn", train("rnn", { stories = seen }), options = whole },
    baselines.bag_of_words(seen),
    baselines.majority(),
  },
  against = { "untrained rnn", "bag of words", "commonest class" },
  metrics = {
    { "probe", labels = "where", as = "who_is_where" },
    { "probe", labels = "wants", as = "who_wants_what" },
    { "probe", labels = "ending", as = "which_ending" },
  },
  notes = { "The ending is the action of the story's last step. The RNN learnt from none of these plots." },
}
