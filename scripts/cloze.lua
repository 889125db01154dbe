-- Who picks the right ending? The items are Story Cloze's, or are made from any corpus.

local baselines = require "baselines"

local set = options {
  train = { help = "The corpus to learn from" },
  cloze = { default = "", help = "A CSV file of the Story Cloze Test" },
  test = { default = "", help = "Or else a corpus: each story's last sentence, against another story's" },
  model = { default = "", help = "An RNN's model of the training corpus; by default one is trained" },
  items = { default = 10000, min = 2, help = "The most items" },
}
assert((set.cloze == "") ~= (set.test == ""), "give either `--set cloze=FILE` or `--set test=CORPUS`")

---@return GivenItem[]
local function story_cloze()
  local told = { "InputSentence1", "InputSentence2", "InputSentence3", "InputSentence4" }
  local ending, answer, items = "RandomFifthSentenceQuiz", "AnswerRightEnding", {}
  for index, row in ipairs(records(set.cloze, { ending .. 1, ending .. 2, answer, table.unpack(told) })) do
    local right = math.tointeger(tonumber(row[answer]) or 0)
    assert(right == 1 or right == 2, ("in story %d, %s is not 1 or 2"):format(index, answer))
    items[index] = {
      after = table.concat({ row[told[1]], row[told[2]], row[told[3]], row[told[4]] }, " "),
      truth = row[ending .. right],
      foils = { row[ending .. (3 - right)] },
    }
  end
  return table.move(items, 1, math.min(#items, set.items), 1, {})
end

experiment {
  title = "Picking the right ending of two",
  task = "score",
  items = set.cloze ~= "" and story_cloze() or passages(set.test, { count = set.items, endings = true, foils = 1 }),
  generators = {
    baselines.chance(),
    baselines.overlap(),
    train("retrieval", { stories = set.train }),
    set.model ~= "" and generator(set.model) or train("rnn", { stories = set.train }),
  },
  against = { "chance", "retrieval" },
  metrics = {
    { "accuracy", by = "lift", as = "by_lift" },
    { "accuracy", by = "per_token", as = "per_token" },
    { "accuracy", by = "score", as = "by_score" },
    "unknown",
  },
  notes = { "The three accuracies differ only for a language model." },
}
