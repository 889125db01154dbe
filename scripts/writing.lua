-- Whose suggestions do writers keep? The evaluation of Creative Help (Roemmele and Gordon 2015).
-- Serve it with `storyloom serve --study writing -g A -g B`. Run it with `suggestions` to analyse.

local set = options {
  writers = { default = 24, min = 1, max = 10000, help = "How many writers are wanted" },
  prompts = { default = "", help = "A text file with a prompt on each line; each writer gets one" },
  words = { default = 100, min = 0, max = 10000, help = "The fewest words of a finished story" },
  requests = { default = 5, min = 0, max = 1000, help = "The fewest suggestions that a writer asks for" },
  another = { default = true, help = "Whether a writer can ask for a suggestion in place of another" },
  consent = { default = "", help = "A text file of what writers agree to" },
  instructions = { default = "", help = "A text file of what they are asked to do" },
  checks = { default = true, help = "Whether an attention check comes before the writing" },
  code = { default = "", help = "The completion code" },
  redirect = { default = "", help = "Where writers are sent at the end" },
  suggestions = { default = "", help = "The suggestions.csv of a study, to analyse" },
}

if set.suggestions ~= "" then
  require("study_tables").findings(analyse_edits(set.suggestions))
  return
end

local prompts = { "Write a story about anything you like." }
if set.prompts ~= "" then
  prompts = corpus(set.prompts, { format = "text", separator = "line" })
end

local check = {
  question = "To show that you are reading, please choose “A lantern”.",
  choices = { "A ladder", "A letter", "A lantern", "A lake" },
  passes = { 3 },
}

local served = writing_study {
  prompts = prompts,
  writers = set.writers,
  words = set.words,
  requests = set.requests,
  another = set.another,
  consent = set.consent ~= "" and read_text(set.consent) or nil,
  instructions = set.instructions ~= "" and read_text(set.instructions) or nil,
  checks = set.checks and { check } or nil,
  code = set.code,
  redirect = set.redirect,
}
if not served then
  print "`storyloom serve --study writing` opens this study, and `--set suggestions=FILE` analyses it"
end
