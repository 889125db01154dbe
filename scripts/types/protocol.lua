---@meta
-- The globals of an evaluation protocol, for the Lua language server. See docs/protocols.md.

---@alias OptionValue boolean|number|string

---A string, or anything with a `text`.
---@alias Text string|Story|Suggestion|Drawn

---@class (exact) OptionDeclaration
---@field help string One line on what it does
---@field default? OptionValue Gives the option its type. With none, the user must set it, as text.
---@field min? number
---@field max? number
---@field choices? string[]

---Declares the protocol's options and gives their values. Call it once, before anything else.
---@param declared table<string, OptionDeclaration>
---@return table<string, any>
function options(declared) end

---@class World

---Reads a bundled world, a Lua world's file, or a PDDL domain and problem.
---@param name string
---@param problem? string
---@param words? string A Lua file that gives it words
---@return World
function world(name, problem, words) end

---@class (exact) Layout
---@field format? "text"|"book"|"markdown"|"jsonl"|"csv"|"tsv" What the files are, whatever their names
---@field field? string The field or column that holds the story, or several with commas between
---@field separator? string What parts stories in text, or cells in a table

---Reads the stories of a corpus file or folder.
---@param name string
---@param layout? Layout|{ most: integer } With `most`, at most so many, evenly spaced
---@return string[]
function corpus(name, layout) end

---Reads some columns of a CSV or TSV file, by their headings. A blank cell is an error.
---@param name string
---@param columns string[]
---@return table<string, string>[]
function records(name, columns) end

---@class Generator
---@field name string Its plugin's name

---Opens a plugin that needs no model, or a model's folder.
---@param name string
---@param world? World What a planner tells stories of
---@return Generator
function generator(name, world) end

---@class Plugin
---@field name string
---@field plans boolean
---@field continues boolean
---@field scores boolean
---@field embeds boolean
---@field trains boolean

---Describes the plugins of these names or, with none, those that `--plugin-dir` adds to the bundled ones.
---@param names? string[]
---@return Plugin[]
function plugins(names) end

---@class (exact) Request
---@field seed? integer Requests with one seed are one draw. With none, each is a separate draw.
---@field options? table<string, OptionValue> The plugin's options

---@class (exact) TrainRequest: Request
---@field stories string|Text[] A corpus file or folder, or the stories themselves
---@field valid? string|Text[] Stories to check progress on
---@field layout? Layout How the files of both are laid out
---@field from? Generator A model of the same plugin to go on from, which is left as it is

---Trains a plugin, unless the run already has that model, and opens it. With no `seed` it has the run's.
---@param plugin string
---@param request TrainRequest
---@return Generator
function train(plugin, request) end

---@class Step
---@field action string
---@field args string[] Each is a thing's name, or a goal as an s-expression

---@class (exact) TellRequest: Request
---@field count? integer 1 by default. A planner's stories in one request all differ.
---@field rules? string For a planner, what counts as a story
---@field must? string|string[] For a planner, events and states that must occur: `"(slay Aladdin)"`
---@field never? string|string[] Those that must never occur
---@field order? string|string[] The moments of each string must first occur in that order
---@field length? integer|string How many steps a story has: `7`, `"5..9"`, `"5.."` or `"..9"`
---@field history? string|Step[] What has happened so far: a file's name, or the steps
---@field style? string A style of narration: `tale`, `plain`, or a Lua file
---@field opening? Text For a text model, the text to go on from
---@field max_sentences? integer For a text model, where to cut a story off

---@class Story
---@field text string
---@field steps Step[]|false What happens, if it has a world
---@field frames Frame[]|false Why the characters do it
---@field sentences Sentence[]|false What each sentence tells
---@field understood number|false If it was read back, the share of its sentences that were understood
---@field plot userdata|false Its plan, for `narrate`, `question` and `answer`
---@field stats table<string, integer> The generator's counts of its work

---Tells at least one story, and at most `count`.
---@param generator Generator
---@param request? TellRequest
---@return Story[]
function tell(generator, request) end

---@class (exact) SuggestRequest: Request
---@field after? Text The story so far. Give this, `before`, or both to fill the gap between them.
---@field before? Text The text that the sentence is to lead into
---@field style? string For a planner, the style of narration
---@field count? integer 1 by default

---@class Suggestion
---@field text string
---@field score number Higher is better. Scales differ between generators.
---@field ends_story boolean
---@field spacing { leading: boolean, trailing: boolean } Whether to put a space at its start, and at its end
---@field source string|false The name of the story that it was found in
---@field original string|false The sentence as that story has it, before any adaptation

---Suggests at least one sentence, best first.
---@param generator Generator
---@param request SuggestRequest
---@return Suggestion[]
function suggest(generator, request) end

---@class (exact) ScoreRequest: Request
---@field texts Text[]
---@field after? Text The context of each. With none, each is a whole story.

---@class Score
---@field score number From a language model, the log-probability in nats
---@field tokens integer|false From a language model, how many tokens it predicted
---@field unknown integer|false How many of those were outside its vocabulary

---Gives a score for each text, in order.
---@param generator Generator
---@param request ScoreRequest
---@return Score[]
function score(generator, request) end

---@class (exact) EmbedRequest: Request
---@field texts Text[]

---Gives the model's state after each text, in order. The vectors are all of one length.
---@param generator Generator
---@param request EmbedRequest
---@return number[][]
function embed(generator, request) end

---@param text Text
---@return string[]
function sentences(text) end

---The words of a text, without its marks.
---@param text Text
---@return string[]
function words(text) end

---@class (exact) Report
---@field title? string The protocol's name by default
---@field columns (string|{ [1]: string, digits: integer })[] In order; 3 digits by default
---@field rows table<string, OptionValue?>[] Each by the columns' names
---@field notes? string[] Shown under it

---Adds a table to the results.
---@param table Report|FinishedTable
function report(table) end
