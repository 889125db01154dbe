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
---@field tags? Tags

---@class Thing
---@field name string
---@overload fun(details: ThingDetails): Thing

---@class Variable
---@field name string

---A variable that stands for a fact, with or without `no`.
---@class GoalVariable
---@field name string

---Call it with its arguments for a formula, or with a table to change its wording.
---@class Fact
---@field name string
---@overload fun(...: Argument|FactWording): Formula

---Call it with its arguments for an amount, or with a table to change its wording.
---@class Number
---@field name string
---@overload fun(...: Argument|NumberWording): Quantity

---A number with its arguments: `gold(who)`.
---@class Quantity

---A number that takes no arguments can stand by itself.
---@alias Counted Quantity|Number
---@alias Amount Counted|integer

---What a game is told. In an action's, `{who}` in a text becomes that argument's name.
---@alias Tags table<string, string|number|boolean>

---A condition or an effect.
---@class Formula

---An action or a happening. Call it with its first few arguments for an event, or with a table to add to it.
---@class Action
---@field name string
---@overload fun(...: Thing|Wildcard|Formula|Fact|HappeningTable): Event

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

---@class FactWording
---@field says? Templates That it holds
---@field says_not? Templates That it does not
---@field aims? Templates What it is to bring it about
---@field aims_not? Templates What it is to put an end to it
---@field reads? Templates Other ways to put `says`, which are understood and never written

---@class FactTable: FactWording
---@field [integer] Variable
---@field one? Variable The variable that has one value at a time, as a person's place has

---In each template the number's own name stands for the amount: "{who} [have] {gold|coin}".
---@class NumberWording
---@field says? Templates Its value
---@field aims? Templates What it is to reach a value
---@field reads? Templates Other ways to put `says`, which are understood and never written

---@class NumberTable: NumberWording
---@field [integer] Variable
---@field max integer Its greatest value, at most 20 above its least
---@field min? integer Its least value: 0 by default
---@field default? integer Its value unless the start sets another: 0, or the bound nearest to 0

---@class StartTable
---@field [integer] Formulas
---@field says? Templates The opening words

---@class EndingTable
---@field [integer] Formulas
---@field says? Templates The closing words
---@field tags? Tags

---@class TestTable
---@field before? Moment[] If one of these occurs, the one before it already has
---@field never? Moment|Moment[] None of these occurs
---@field always? Formulas This holds at the start and after every step
---@field sometime? Moment|Moment[] Each of these has occurred when an ending is reached
---@field finally? Formulas This holds when an ending is reached
---@field given? Moment|Moment[] Only stories in which each of these occurs are tested
---@field ending? string|string[] Only stories with one of these endings are tested
---@field only? "stories"|"playthroughs" Only told stories are tested, or only random playthroughs

---@class TriggerTable
---@field [integer] Variable|GoalVariable
---@field needs? Formulas
---@field makes? Formulas

---@class HappeningTable: TriggerTable
---@field says? string|Formula|(string|Formula)[] Templates, of which any may stand under `when(...)`
---@field reads? Templates Other ways to put `says`, which are understood and never written
---@field with? Argument|Argument[] Others who take part: they must be `able`, and need no motive
---@field secret? true|Formulas Keeps it from the player of a game: always, or if this holds before and after it
---@field weight? number How common it is, against 1 for an ordinary action
---@field tags? Tags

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

---A small whole number, for each choice of its variables.
---@param name string
---@return fun(declaration: NumberTable): Number
function number(name) end

---A story test, which `storyloom check` runs.
---@param name string
---@return fun(declaration: TestTable)
function test(name) end

---The character whom `storyloom play` lets you play.
---@param who Thing
function player(who) end

---`able(who) { alive(who) }`: what any character of the kind needs to take part in any action.
---@param who Variable
---@return fun(condition: table)
function able(who) end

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
---@param ... Formulas|StartTable
function start(...) end

---Says what must hold at the end: `ending { ... }` or, for each of several, the best first, `ending "name" { ... }`.
---@param ... string|Formulas|EndingTable
---@return fun(declaration: EndingTable)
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

---`when(condition) { ... }`: only if the condition holds. In an action's `says`, templates follow it.
---@param ... Formulas
---@return fun(...: Formulas|string): Formula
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

---The number is this much or more.
---@param counted Counted
---@param amount Amount
---@return Formula
function at_least(counted, amount) end

---The number is this much or less.
---@param counted Counted
---@param amount Amount
---@return Formula
function at_most(counted, amount) end

---@param counted Counted
---@param amount Amount
---@return Formula
function more_than(counted, amount) end

---@param counted Counted
---@param amount Amount
---@return Formula
function less_than(counted, amount) end

---@param counted Counted
---@param amount Amount
---@return Formula
function exactly(counted, amount) end

---Gives the number a value.
---@param counted Counted
---@param amount Amount
---@return Formula
function set(counted, amount) end

---Raises the number, which stops at its `max`.
---@param counted Counted
---@param amount Amount
---@return Formula
function add(counted, amount) end

---Lowers the number, which stops at its `min`.
---@param counted Counted
---@param amount Amount
---@return Formula
function subtract(counted, amount) end

---Moves an amount from one number to another. The step then needs the first to have that much.
---@param from Counted
---@param to Counted
---@param amount Amount
---@return Formula
function transfer(from, to, amount) end
