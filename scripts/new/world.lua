-- A world says what can happen, how things stand at the start, and how a story may end.
-- Storyloom finds the stories, in which every character acts for a reason.
--
--   storyloom tell WORLD.lua --watch      tells a new story each time you save
--   storyloom tell WORLD.lua --count 5    tells five different ones
--   storyloom check WORLD.lua             finds mistakes, and runs the tests below
--   storyloom play WORLD.lua              lets you be Wren

title "The Miller's Fever"

-- Kinds and kits -----------------------------------------------------------------------------------
-- A kit is a ready-made set of facts and actions. There are also "combat", "courtship" and "command".

local Person = kind "Person"
local map = require("travel").new { who = Person }
local goods = require("possessions").new { map = map, coins = 3, without = { "take" } }
local Place, at, has = map.Place, map.at, goods.has
local Remedy = kind "Remedy" { is = goods.Item }

-- A variable stands for any thing of its kind.
local who, other, place, remedy = Person "who", Person "other", Place "place", Remedy "remedy"

-- Things -------------------------------------------------------------------------------------------

local wren = Person.named "Wren" { pronoun = "she", first = "a miller's daughter named Wren" }
local miller = Person.named "the miller" { pronoun = "he" }
local pedlar = Person.named "the pedlar" { pronoun = "he", first = "a pedlar" }
local witch = Person.named "the witch" { pronoun = "she", first = "an old witch" }

local mill, market = Place.named "the mill", Place.named "the market"
local orchard, marsh = Place.named "the orchard", Place.named "the marsh"

local tonic, root = Remedy.named "bitter tonic", Remedy.named "fever root"

-- Facts and numbers --------------------------------------------------------------------------------
-- In a template, {who} becomes a name or a pronoun, and [be] takes the right tense.

local feverish = fact "feverish" {
  who,
  says = "{who} [burn] with fever",
  says_not = "{who} [be] well again",
  aims_not = "[cure] {who}", -- As a goal: "she wanted to cure the miller".
}
local loves = fact "loves" { who, other, says = "{who} [love] {other} dearly" }
local frail = fact "frail" { who } -- With no words, a fact goes untold.
local lonely = fact "lonely" { who, says = "{who} [have] nobody to talk to" }
local shamed = fact "shamed" { who }
local trust = number "trust" { who, other, max = 2 }

-- What can happen ----------------------------------------------------------------------------------

-- A happening needs no reason. This one gives a goal to everyone who loves the patient.
local fever = happening "fever" {
  who,
  needs = { frail(who), no(feverish(who)) },
  makes = {
    feverish(who),
    no(frail(who)),
    every(other) { when(loves(other, who)) { wants(other, no(feverish(who))) } },
  },
  says = { "{who} [catch] the marsh fever", "{who} [fall] ill with the marsh fever" },
}

-- An action is taken only if it serves a goal of the character in `by`.
local nurse = action "nurse" {
  who,
  other,
  remedy,
  place,
  by = who,
  needs = { map.together(place, who, other), different(who, other), feverish(other), has(who, remedy) },
  makes = { no(feverish(other)), no(has(who, remedy)) },
  says = "{who} [nurse] {other} back to health with {remedy}",
  tags = { animation = "kneel" }, -- Tags go to your game, in the JSON.
}

action "visit" {
  who,
  other,
  place,
  by = who,
  needs = { map.together(place, who, other), different(who, other), lonely(other), less_than(trust(other, who), 2) },
  makes = add(trust(other, who), 1),
  says = {
    when(at_least(trust(other, who), 1)) "{who} [sit] up late over {other's} stories",
    "{who} [chop] firewood for {other}",
  },
}

action "beg" {
  who,
  other,
  remedy,
  place,
  by = who,
  needs = { map.together(place, who, other), has(other, remedy), at_least(trust(other, who), 2) },
  makes = has(who, remedy), -- An item has one owner, so the other no longer has it.
  says = "{who} [beg] {remedy} from {other}",
}

-- Any action can be added to, a kit's too.
goods.steal { needs = same(who, wren), makes = shamed(who), weight = 0.2 }
goods.work { says = { "{who} [pick] apples for a coin", "{who} [haul] baskets for a coin" } }

-- The start ----------------------------------------------------------------------------------------

start {
  map.route { mill, market, orchard, mill, marsh },
  map.together(mill, wren, miller),
  at(pedlar, market),
  at(witch, marsh),
  { loves(wren, miller), frail(miller), lonely(witch) },
  { has(pedlar, tonic), goods.for_sale(tonic, 2), has(witch, root) },
  { goods.hiring(orchard), set(goods.coins(wren), 1) },
}

player(wren)

-- Endings, the best first --------------------------------------------------------------------------

local cured = { no(frail(miller)), no(feverish(miller)) }

ending "honest" {
  cured,
  no(shamed(wren)),
  says = "by harvest the wheel [be] turning again, and Wren [owe] nobody a thing",
}
ending "thief" { cured, shamed(wren), says = "the miller [live], but the village never [trust] Wren again" }

-- Tests: what you expect of every story ------------------------------------------------------------

test "nobody is nursed before the fever" { before = { fever, nurse } }
test "an honest ending has no theft by Wren" { ending = "honest", never = goods.steal(wren) }
