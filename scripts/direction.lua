-- Is it harder to predict what came before than what comes next?
-- Two RNNs differ only in the way they read. Each ranks the same sentences, one given the text
-- before them and the other as much text after them.

local baselines = require "baselines"

local set = options {
  train = { help = "The corpus to learn from" },
  test = { help = "Other stories, to rank sentences of" },
  stories = { default = 2000, min = 1, help = "The most stories to learn from" },
  epochs = { default = 1, min = 1, help = "How many times each model reads them" },
  hidden = { default = 128, min = 1, help = "The size of each model's state" },
  seeds = { default = 2, min = 1, help = "How many models are trained each way" },
  items = { default = 1000, min = 2, help = "How many places in the test stories" },
  context = { default = 4, min = 1, help = "How many sentences are given, on one side or the other" },
}

local stories = corpus(set.train, { most = set.stories })

-- Two seeds of one direction show how large a difference training alone can make.
local rows = {}
for seed = 1, set.seeds do
  for _, direction in ipairs { "forward", "reverse" } do
    local recipe = { direction = direction, epochs = set.epochs, hidden = set.hidden, embedding = set.hidden }
    rows[#rows + 1] = {
      ("%s, seed %d"):format(direction, seed),
      train("rnn", { stories = stories, seed = seed, options = recipe }),
      backwards = direction == "reverse",
      options = { direction = direction },
    }
  end
end
rows[#rows + 1] = baselines.overlap "after"
rows[#rows + 1] = baselines.overlap "before"
rows[#rows + 1] = baselines.chance()

experiment {
  title = "The missing sentence among five of the same story",
  task = "score",
  items = passages(set.test, {
    count = set.items,
    context = set.context,
    least = set.context,
    ahead = set.context,
    foils = 4,
    foils_from = "story",
  }),
  generators = rows,
  metrics = { { "accuracy", by = "lift" }, { "reciprocal_rank", by = "lift" }, "perplexity" },
  notes = { "Each row is one training run. A difference counts only if it is larger than that between seeds." },
}
