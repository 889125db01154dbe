-- On a corpus, does the RNN continue a story better than retrieval does?

local baselines = require "baselines"

local set = options {
  train = { help = "The corpus to learn from" },
  test = { help = "Other stories, to continue" },
  model = { default = "", help = "An RNN's model of that corpus; by default one is trained" },
  judge = { default = "", help = "Another language model, to judge fit; by default a GRU is trained" },
  judge_tokens = { default = 3000000, min = 1, help = "How many tokens that GRU is trained on" },
  items = { default = 1000, min = 2, help = "How many places in the test stories" },
  context = { default = 12, min = 1, help = "How many sentences before each place are given" },
  repeats = { default = 1, min = 1, help = "How many suggestions are drawn for each" },
}

local rnn = set.model ~= "" and generator(set.model) or train("rnn", { stories = set.train })
local retrieval = train("retrieval", { stories = set.train })
local judge = set.judge ~= "" and generator(set.judge)
  or train("rnn", { stories = set.train, seed = 1, options = { cell = "gru", tokens = set.judge_tokens } })

experiment {
  title = "Suggesting the next sentence",
  items = passages(set.test, { count = set.items, context = set.context }),
  repeats = set.repeats,
  corpus = set.train,
  generators = {
    retrieval,
    rnn,
    -- By default the RNN gives the best of a few cautious draws, which any judge will like.
    { "rnn, one free draw", rnn, options = { best_of = 1, temperature = 1 } },
    baselines.random(set.train),
    baselines.last(),
    baselines.truth(),
  },
  against = { "retrieval", "random sentence" },
  metrics = {
    { "fit", judge = judge },
    "edit_rate",
    "entities",
    "overlap",
    "repetition",
    "copied",
    "length",
    "rarity",
    "type_token",
    "unique_trigrams",
    "latency",
  },
  notes = { "A judge may favour a generator of its own kind, and any judge favours repetition." },
}

-- This needs no judge.
experiment {
  title = "Picking the next sentence from five of the same story",
  task = "score",
  items = passages(set.test, { count = set.items, context = set.context, foils = 4, foils_from = "story" }),
  generators = { retrieval, rnn, baselines.overlap(), baselines.chance() },
  against = { "retrieval", "chance" },
  metrics = { { "accuracy", by = "lift" }, { "reciprocal_rank", by = "lift" }, "perplexity", "unknown" },
}
