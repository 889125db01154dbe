---@meta
-- The world language, for the Lua language server. See docs/worlds.md.

---Call it with a name for a variable of the kind, or with `{ is = ... }` to give it parents.
---The language server cannot tell the two calls apart, so here a kind passes for a variable.
---@class Kind: Variable
---@field named fun(name: string): Thing Declares a thing of this kind.
---@overload fun(name_or_parents: string|{ is: Kind|Kind[] }): Kind

---@class (exact) ThingDetails
---@field pronoun? "she"|"he"|"they"|"it"
---@field first? string Its first mention: "a brave knight named Aladdin"
---@field later? string Its later mentions: "the lamp"
---@field possessive? string "James'"
---@field is? Kind|Kind[] Its other kinds

---@class Thing
---@field name string
---@overload fun(details: ThingDetails): Thing

---@class Variable
---@field name string

---A variable that stands for a fact, with or without `no`.
---@class GoalVariable
---@field name string

---@class Fact
---@field name string
---@overload fun(...: Argument): Formula

---A condition or an effect.
---@class Formula

---An action or a happening. Call it with its first few arguments for an event.
---@class Action
---@field name string
---@overload fun(...: Thing|Wildcard|Formula|Fact): Event

---The steps of one action that have certain arguments.
---@class Event

---@class Wildcard

---Something that can occur in a story: a step is taken, or a condition holds.
---@alias Moment Action|Event|Formulas

---@alias Argument Thing|Variable

---A formula, or a list of which all count. Lists may hold lists.
---@alias Formulas Formula|Fact|GoalVariable|table

---A template such as "{who} [walk] to {to}", or several to choose among.
---@alias Templates string|string[]

---@class FactTable
---@field [integer] Variable
---@field says? Templates That it holds
---@field says_not? Templates That it does not
---@field aims? Templates What it is to bring it about
---@field aims_not? Templates What it is to put an end to it
---@field reads? Templates Other ways to put `says`, which are understood and never written

---@class TriggerTable
---@field [integer] Variable|GoalVariable
---@field needs? Formulas
---@field makes? Formulas

---@class HappeningTable: TriggerTable
---@field says? Templates
---@field reads? Templates Other ways to put `says`, which are understood and never written

---@class ActionTable: HappeningTable
---@field by Argument|Argument[] The actors, each of whom needs a motive

---Names the world.
---@param name string
function title(name) end

---Says what counts as a story here.
---@param name "causal"|"intentional"|"conflict"
function rules(name) end

---Under the `conflict` rules, the most steps that a thwarted plan may lack: from 1 to 16, and 4 by default.
---@param steps integer
function imagination(steps) end

---@param name string
---@return Kind
function kind(name) end

---@param name string
---@return GoalVariable
function goal(name) end

---@param name string
---@return fun(declaration: FactTable): Fact
function fact(name) end

---Something that characters do for a reason.
---@param name string
---@return fun(declaration: ActionTable): Action
function action(name) end

---Something that may happen, and needs no reason.
---@param name string
---@return fun(declaration: HappeningTable): Action
function happening(name) end

---Something that follows at once, whenever it can.
---@param name string
---@return fun(declaration: TriggerTable)
function trigger(name) end

---Adds to what is true at the start.
---@param ... Formulas
function start(...) end

---Says what must hold at the end.
---@param ... Formulas
function ending(...) end

---Each of these occurs at some point of the story.
---@param ... Moment
function must(...) end

---None of these ever occurs.
---@param ... Moment
function never(...) end

---Each of these occurs, and first does so strictly after the one before it.
---@param ... Moment
function in_order(...) end

---How many steps the story has: `length(7)` or `length { min = 5, max = 9 }`.
---@param steps integer|{ min?: integer, max?: integer }
function length(steps) end

---In an event, any argument: `slay(any, dragon)`.
---@type Wildcard
any = {}

---@param formula Formulas
---@return Formula
function no(formula) end

---@param ... Formulas
---@return Formula
function all(...) end

---At least one holds.
---@param ... Formulas
---@return Formula
function either(...) end

---@param a Argument
---@param b Argument
---@return Formula
function same(a, b) end

---No two are the same.
---@param ... Argument
---@return Formula
function different(...) end

---`every(who) { ... }`: for all things that the variables can stand for.
---@param ... Variable
---@return fun(...: Formulas): Formula
function every(...) end

---`some(who) { ... }`: for at least one.
---@param ... Variable
---@return fun(...: Formulas): Formula
function some(...) end

---`when(condition) { ... }`: only if the condition holds.
---@param ... Formulas
---@return fun(...: Formulas): Formula
function when(...) end

---A motive: the character wants all of these at once.
---@param who Argument
---@param ... Formulas
---@return Formula
function wants(who, ...) end

---One character has passed a goal to another.
---@param by Argument
---@param passed Formulas
---@param to Argument
---@return Formula
function delegated(by, passed, to) end
