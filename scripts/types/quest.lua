---@meta
-- The globals for a study of believability.

---@class QuestPair
---@field question string
---@field answer string
---@field good boolean Whether QUEST's arc search comes to the answer.
---@field distance? integer|false By how many arcs.

---A story's QUEST knowledge structure.
---@class Structure
---@field nodes integer
---@field arcs integer
---@field pairs QuestPair[]
---@field svg string

---The one story in a file, which is read and judged as `storyloom check` does.
---@param world World
---@param file string
---@param request? { rules: string? }
---@return Story
function story_in(world, file, request) end

---The story without its frames, and without the steps that its ending can do without.
---@param story Story
---@return Story
function without_motives(story) end

---The story with only the first template of each action and fact, in `narrate` and in `quest` alike.
---@param story Story
---@return Story
function with_one_wording(story) end

---@param story Story
---@param request? { ask: QuestionKind?, all: boolean? } With `all`, each node is paired with each other.
---@return Structure
function quest(story, request) end

---What the raters of one condition are given.
---@class Treatment
---@field tellings string[] The story, in one ordering of its events or several. A rater reads one.
---@field pairs QuestPair[]

---@class Study
---@field test Treatment
---@field control Treatment
---@field raters integer How many in each condition.
---@field drawings? { test: string?, control: string? } SVG, to keep with the study.

---Writes the key, the stories and each rater's form into `study` in the run's `--out`.
---@param study Study
---@return string? folder Nothing, if the run has no `--out`.
function questionnaires(study) end

---Give `ratings` or `simulate`, and either `key` or both treatments.
---@class RatedStudy
---@field ratings? string A CSV file, or a folder of them.
---@field simulate? integer How many raters to make up in each condition.
---@field key? string The `key.csv` that `questionnaires` wrote.
---@field test? Treatment
---@field control? Treatment

---@alias Figures table<string, string|number> A figure that is not defined is left out.

---@class Comparisons
---@field cells Figures[] `label`, `condition`, `pairs`, `raters`, `mean`, `sd`, `low` and `high`.
---@field tests Figures[] One for each label; docs/believability.md lists the figures.

---@class Analysis
---@field simulated boolean If so, mark every table that shows it.
---@field tables FinishedTable[] For `report`.
---@field own Comparisons On each condition's own good and poor pairs.
---@field shared Comparisons On the pairs that both conditions have.
---@field groups Figures[] Good against poor, within each condition.

---@param study RatedStudy
---@return Analysis
function analyse_ratings(study) end
