-- Does the RNN's state hold plot, character and theme?
-- In a planner's stories the truth is known, so a linear probe can try to read it from the state
-- part of the way through: who is where, who wants what, and which ending is coming.

local baselines, plots = require "baselines", require "plots"

local set = options {
  world = { default = "aladdin", help = "A bundled world's name, or a Lua world's file" },
  train = { default = 300, min = 1, help = "How many stories the RNN learns from" },
  test = { default = 200, min = 5, help = "How many more are told; those with a new plot are probed" },
  at = { default = "at", help = "The world's fact for being in a place" },
}

local place = world(set.world)
local told = gather(generator("ipocl", place), { count = set.train + set.test })
local seen, known = table.move(told, 1, set.train, 1, {}), {}
for _, story in ipairs(seen) do
  known[plots.key(story)] = true
end

local items, counts = {}, {}
for index, story in ipairs(told) do
  local steps = story.steps or {}
  for _, cut in ipairs(known[plots.key(story)] and {} or plots.cuts(place, story)) do
    local labels = { where = {}, wants = {}, ending = { last = steps[#steps].action } }
    for _, fact in ipairs(cut.facts) do
      local group = ({ [set.at] = labels.where, intends = labels.wants })[fact:match "^%((%S+)"] or {}
      group[fact], counts[fact] = true, (counts[fact] or 0) + 1
    end
    items[#items + 1] = { story = index, after = cut.after, labels = labels }
  end
  -- A plot is probed once, so no fold has another's.
  known[plots.key(story)] = true
end

-- A fact that nearly always holds, or nearly never, would only flatter every row.
for _, item in ipairs(items) do
  for _, group in ipairs { item.labels.where, item.labels.wants } do
    for fact in pairs(group) do
      group[fact] = counts[fact] >= 0.05 * #items and counts[fact] <= 0.95 * #items or nil
    end
  end
end

experiment {
  title = set.world .. ": what a linear probe reads from the state",
  task = "embed",
  items = items,
  generators = {
    { "untrained rnn", train("rnn", { stories = seen, options = { tokens = 0 } }) },
    train("rnn", { stories = seen }),
    baselines.bag_of_words(seen),
    baselines.majority(),
  },
  against = { "untrained rnn", "bag of words" },
  metrics = {
    { "probe", labels = "where", as = "who_is_where" },
    { "probe", labels = "wants", as = "who_wants_what" },
    { "probe", labels = "ending", as = "which_ending" },
  },
  notes = { "The ending is the action of the story's last step. The RNN learnt from none of these plots." },
}
