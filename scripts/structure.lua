-- Do characters or words make the better tokens, and do marks for clauses, sentences or paragraphs
-- help? The vocabularies differ, so perplexity cannot say. The models rank sentences instead.

local baselines = require "baselines"

local set = options {
  train = { help = "The corpus to learn from" },
  test = { help = "Other stories, to rank sentences of" },
  stories = { default = 500, min = 1, help = "The most stories to learn from" },
  epochs = { default = 1, min = 1, help = "How many times each model reads them" },
  hidden = { default = 128, min = 1, help = "The size of each model's state" },
  items = { default = 1000, min = 2, help = "How many places in the test stories" },
  context = { default = 4, min = 1, help = "How many sentences before each place are given" },
}

-- Every model reads the same text equally often, however many tokens that is.
local stories = corpus(set.train, { most = set.stories })
local rows = {}
for _, scheme in ipairs {
  { "words", "word", "none" },
  -- These two show how large a difference training alone can make.
  { "words, seed 2", "word", "none", 2 },
  { "words, seed 3", "word", "none", 3 },
  { "words, clauses", "word", "clause" },
  { "words, sentences", "word", "sentence" },
  { "words, paragraphs", "word", "paragraph" },
  { "characters", "char", "none" },
  { "characters, sentences", "char", "sentence" },
} do
  local name, unit, marks, seed = scheme[1], scheme[2], scheme[3], scheme[4]
  local recipe = { unit = unit, marks = marks, epochs = set.epochs, hidden = set.hidden, embedding = set.hidden }
  rows[#rows + 1] = { name, train("rnn", { stories = stories, seed = seed or 1, options = recipe }) }
end
rows[#rows + 1] = baselines.overlap()
rows[#rows + 1] = baselines.chance()

---@param title string
---@param foils integer
---@param from "story"|"corpus"
local function rank(title, foils, from)
  experiment {
    title = title,
    task = "score",
    items = passages(set.test, { count = set.items, context = set.context, foils = foils, foils_from = from }),
    generators = rows,
    metrics = { { "accuracy", by = "lift" }, { "reciprocal_rank", by = "lift" } },
    notes = { "Each row is one training run. A difference counts only if it is larger than that between seeds." },
  }
end

rank("Cloze: the next sentence, or one of another story", 1, "corpus")
rank("Ranking: the next sentence among five of the same story", 4, "story")
