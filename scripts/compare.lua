-- In one world, how do a planner, an RNN and retrieval compare?
-- The planner tells stories, the other two learn from them, and then each tells fresh ones.

local set = options {
  world = { default = "aladdin", help = "A bundled world's name, or a Lua world's file" },
  train = { default = 200, min = 1, help = "How many of the planner's stories to train on" },
  fresh = { default = 50, min = 1, help = "How many stories each generator tells to be measured" },
  -- A world has few phrases, so any short run of words is in some training story.
  passage = { default = 32, min = 1, max = 1000, help = "How many words in a row count as copied" },
}

---Asks for each story separately, so that a generator is free to repeat itself.
---@param teller Generator
---@param count integer
---@return Story[] stories
---@return number[] milliseconds
local function draw(teller, count)
  local stories, milliseconds = {}, {}
  for i = 1, count do
    local started = clock()
    stories[i] = tell(teller)[1]
    milliseconds[i] = 1000 * (clock() - started)
  end
  return stories, milliseconds
end

local planner = generator("ipocl", world(set.world))
local seen = draw(planner, set.train)
local tellers = {
  planner,
  train("rnn", { stories = seen }),
  train("retrieval", { stories = seen }),
}

local rows = {}
for i, teller in ipairs(tellers) do
  local stories, milliseconds = draw(teller, set.fresh)
  rows[i] = {
    generator = teller.name,
    words = metrics.length(stories),
    distinct = metrics.distinct(stories),
    unique_trigrams = metrics.unique_ngrams(stories, 3),
    copied = metrics.copied_ngrams(stories, seen, set.passage),
    replayed = metrics.replayed(stories, seen),
    median_ms = metrics.percentile(milliseconds, 50),
  }
end

report {
  title = ("%s: %d stories each, after training on %d"):format(set.world, set.fresh, set.train),
  columns = {
    "generator",
    { "words", digits = 1 },
    "distinct",
    "unique_trigrams",
    "copied",
    "replayed",
    { "median_ms", digits = 1 },
  },
  rows = rows,
}
