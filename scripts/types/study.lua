---@meta
-- The globals for a study that people take part in through a browser. See docs/studies.md.

---What both kinds of study take. A text that is left out or blank is the stock one.
---@class OnlineStudy
---@field title? string The heading of a participant's pages.
---@field consent? string Plain text. A blank line parts paragraphs, and `- ` begins an item of a list.
---@field instructions? string The same.
---@field may_fail? integer How many checks someone can fail and still be counted; 0 by default.
---@field code? string The completion code. With none, one is made up.
---@field redirect? string Where those who finish are sent. `{id}` in it stands for their id.
---@field declined? string Where those who decline can go.

---@class PairCheck
---@field question string
---@field answer string
---@field passes integer[] The ratings that pass, from 1 to 4.

---@class ReadingStudy: OnlineStudy
---@field test Treatment
---@field control Treatment
---@field raters integer How many are wanted in each condition.
---@field examples? { question: string, answer: string }[] Shown with the instructions.
---@field checks? PairCheck[] Spread among the pairs.

---Defines a QUEST questionnaire.
---@param study ReadingStudy
---@return boolean served Whether `storyloom serve --study` is running the protocol.
function reading_study(study) end

---@class ChoiceCheck
---@field question string
---@field choices string[] From 2 to 9.
---@field passes integer[] The choices that pass, counted from 1.

---@class WritingStudy: OnlineStudy
---@field prompts string[] Each writer gets one.
---@field writers integer How many are wanted.
---@field words? integer The fewest words of a finished story.
---@field requests? integer The fewest requests for help.
---@field another? boolean Whether a writer can ask for a suggestion in place of another; true by default.
---@field checks? ChoiceCheck[] Asked before the writing.

---Defines a writing study, of the generators that the server is started with.
---@param study WritingStudy
---@return boolean served Whether `storyloom serve --study` is running the protocol.
function writing_study(study) end

---The whole of a text file.
---@param name string
---@return string
function read_text(name) end

---A table that the engine has laid out, which `report` takes as it is.
---@class FinishedTable
---@field title string
---@field rows Figures[]

---@class EditAnalysis
---@field simulated boolean If so, each table says it.
---@field tables FinishedTable[]

---Edit and deletion rates by generator, from a study's `suggestions.csv`.
---@param name string
---@return EditAnalysis
function analyse_edits(name) end
