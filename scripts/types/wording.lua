---@meta
-- The globals of a style and of a file of words, for the Lua language server. See docs/narration.md.

---Starts from a stock style. Call it first.
---@param name "tale"|"plain"
function based_on(name) end

---@class (exact) Choices
---@field tense? "past"|"present"
---@field names? "short"|"full" Whether a thing's `later` mention is used
---@field pronouns? "nearby"|"sentence" Whether a pronoun may reach back to the sentence before
---@field introduce? "characters"|"everything" What gets an introduction of its own
---@field results? "unsaid"|"all" Whether to state a result that the event's sentence implies
---@field motives? "unsaid"|"all" Whether to state a motive that an order has given
---@field clauses? integer The most in one sentence, from 1 to 9
---@field paragraph? integer The fewest things said before another's turn ends one, from 1 to 1000

---Makes some of a style's choices.
---@param choices Choices
function choose(choices) end

---@alias PhraseName
---| "begin" # {sentence}
---| "announce" # {who} {state}
---| "announce_more" # {who} {state}
---| "introduce" # {who}
---| "introduce_name" # {who}
---| "introduce_owner" # {who}
---| "describe" # {who} {facts}
---| "describe_more" # {who} {facts}
---| "want" # {who} {aim} {wish}
---| "want_new" # {who} {aim} {wish}
---| "want_more" # {who} {aim} {wish}
---| "want_still" # {who} {aim} {wish}
---| "first_event" # {event}
---| "next_event" # {event}
---| "again" # {event}
---| "happening" # {event}
---| "meanwhile" # {event}
---| "follows" # {event}
---| "purpose" # {event} {who} {aim} {wish}
---| "because" # {event} {who} {aim} {wish}
---| "success" # {event} {who}
---| "obeyed" # {event}
---| "shared_success" # {event}
---| "result" # {fact}
---| "meant" # {who} {deeds}
---| "thwarted" # {who} {aim}
---| "still_meant" # {who} {deeds}
---| "unfinished" # {who} {aim}
---| "ending" # {fact}
---| "nothing"
---| "close"
---| "filler"

---Sets the templates of one of the narrator's phrases. With none, it is not used.
---@param name PhraseName
---@return fun(templates: string[])
function phrase(name) end

---Gives words to the parts of a world that has already been read.
wording = {}

---@param name string
---@return fun(words: { says?: Templates, reads?: Templates })
function wording.action(name) end

---@param name string Where facts share a name, `safe/2` is the one with two arguments
---@return fun(words: FactWording)
function wording.fact(name) end

---@param name string
---@return fun(words: NumberWording)
function wording.number(name) end

---@param name string
---@return fun(words: { says?: Templates })
function wording.ending(name) end

---@param name string
---@return fun(words: { pronoun?: "she"|"he"|"they"|"it", first?: string, later?: string, possessive?: string })
function wording.thing(name) end
