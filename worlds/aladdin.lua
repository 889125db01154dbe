-- The tale of Aladdin, after the story that Riedl and Young told with their planner, IPOCL.
--
-- A world does not say what happens. It says what could happen, how things stand at the start,
-- and how they must stand at the end. The planner finds a way between the two in which nobody
-- does anything without a reason. This world adds other heroes and other means to the original,
-- so that each seed can find a different way.

title "Aladdin"

-- Kinds ------------------------------------------------------------------------------------------
-- Narrow kinds are the cheapest way to keep a story sensible: only a Knight can slay, and only an
-- Adventurer leaves the castle, so the king has to send someone.

local Character, Item = kind "Character", kind "Item"
local Mortal = kind "Mortal" { is = Character }
local King = kind "King" { is = Mortal }
local Lady = kind "Lady" { is = Mortal }
local Adventurer = kind "Adventurer" { is = Mortal }
local Knight = kind "Knight" { is = Adventurer }
local Thief = kind "Thief" { is = Adventurer }
local Monster = kind "Monster" { is = Character }
local Dragon = kind "Dragon" { is = Monster }
local Genie = kind "Genie" { is = Monster }
local Lamp = kind "Lamp" { is = Item }
local Wonder = kind "Wonder" { is = Item }

-- Variables --------------------------------------------------------------------------------------
-- A variable stands for any thing of its kind. Templates refer to it by the name in quotes.

local who, item, lamp, wonder = Character "who", Item "item", Lamp "lamp", Wonder "wonder"
local one, other, hero = Mortal "one", Mortal "other", Adventurer "hero"
local king, lady, knight, thief = King "king", Lady "lady", Knight "knight", Thief "thief"
local monster, dragon, genie = Monster "monster", Dragon "dragon", Genie "genie"
local task = goal "task" -- This one stands for a fact, which is how an order passes a goal on.

-- Facts ------------------------------------------------------------------------------------------
-- `says` tells that a fact holds, and `aims` what it is to bring it about. The narrator mentions
-- a fact only if the story depends on it. `reads` is never said, but is understood in your prose.

local alive = fact "alive" {
  who,
  says = "{who} [be] alive",
  says_not = "{who} [be] dead",
  aims_not = { "[be] rid of {who}", "[put] an end to {who}" },
}
local has = fact "has" {
  who,
  item,
  says = { "{who} [possess] {item}", "{who} [guard] {item}" },
  aims = { "{who} [lay] hands on {item}", "[get] {item} for {who}", "[bring] {who} {item}" },
}
local loves = fact "loves" {
  one,
  other,
  says = "{one} [love] {other}",
  reads = "{one} [be] in love with {other}",
  aims = { "[make] {one} love {other}", "[win] {one's} heart for {other}" },
}
local married = fact "married" {
  one,
  other,
  says = "{one} and {other} [be] married",
  aims = "{one} [marry] {other}",
}
local single = fact "single" { one }
local beautiful = fact "beautiful" {
  lady,
  says = { "{lady} [be] very beautiful", "{lady} [be] famed for {lady's} beauty" },
}
local sings = fact "sings" { lady, says = "{lady} [have] a voice like a nightingale's" }
local learned = fact "learned" { one, says = "{one} [have] read every book in the land" }
local clever = fact "clever" { hero, says = { "{hero} [be] quick of wit", "{hero} [have] a head for riddles" } }
local musical = fact "musical" { hero, says = "{hero} [have] a gift for the flute" }
local loyal = fact "loyal" {
  knight,
  king,
  says = { "{knight} [be] loyal to {king}", "{knight} [have] sworn to serve {king}" },
}
local eloquent = fact "eloquent" { king, says = "{king} [speak] like a poet", aims = "[give] {king} a silver tongue" }
local busy = fact "busy" { hero }
local baffled = fact "baffled" { dragon, hero }
local asleep = fact "asleep" { dragon, says = "{dragon} [be] asleep" }
local fearsome = fact "fearsome" {
  genie,
  says = { "{genie} [be] terrible to look upon", "{genie} [have] eyes like burning coals" },
}
local fears = fact "fears" { one, genie }
local confined = fact "confined" {
  genie,
  lamp,
  says = { "{genie} [be] shut up inside {lamp}", "{genie} [lie] imprisoned in {lamp}" },
  reads = { "{genie} [be] in {lamp}", "{genie} [be] confined in {lamp}" },
}
local serves = fact "serves" { genie, one, says = "{genie} [serve] {one}", reads = "{one} [control] {genie}" }
local wished = fact "wished" { one }

-- The stock library has a kit for getting about. It declares Place, `at`, `road` and `travel`.
local map = require("travel").new {
  who = Character,
  by = Adventurer,
  needs = function(traveller)
    return alive(traveller)
  end,
  says = { "{who} [travel] from {from} to {to}", "{who} [ride] to {to}", "{who} [make] the long journey to {to}" },
  stays = { "{who} [live] in {place}", "{who} [dwell] in {place}" },
  aims = "{who} [reach] {place}",
}
local at, place = map.at, map.Place "place"

--- A world is a Lua program, so what repeats can be a function.
---@return Formulas # Both are alive, and in the same place.
local function meet(a, b)
  return { different(a, b), alive(a), alive(b), map.together(place, a, b) }
end

--- The item changes hands.
---@return Formulas
local function passes(thing, from, to)
  return { no(has(from, thing)), has(to, thing) }
end

-- Where motives come from ------------------------------------------------------------------------
-- A happening needs no motive, which makes it the place to start one.

for name, way in pairs {
  ["fall in love"] = {
    charm = beautiful,
    says = {
      "{king} [see] {lady} and [fall] in love with {lady}",
      "{king} [lose] {king's} heart to {lady} at first sight",
    },
  },
  ["overhear a song"] = {
    charm = sings,
    says = "{king} [hear] {lady} singing and [fall] in love with {lady}",
  },
  ["lose at chess"] = {
    charm = learned,
    says = "{king} [lose] three games of chess to {lady} and [fall] in love with {lady}",
  },
} do
  happening(name) {
    king,
    lady,
    place,
    needs = { meet(king, lady), single(king), single(lady), way.charm(lady), no(loves(king, lady)) },
    makes = { loves(king, lady), wants(king, married(king, lady)) },
    says = way.says,
  }
end

happening "appear threatening" {
  genie,
  one,
  place,
  needs = { meet(genie, one), fearsome(genie), no(some(other) { fears(other, genie) }) },
  makes = { fears(one, genie), wants(one, no(alive(genie))) },
  says = { "{genie} [loom] over {one} with a dreadful roar", "{genie} [turn] a murderous glare on {one}" },
}

-- An order is a motive too. It has a reason of its own if its giver needs the task done.
action "order" {
  king,
  knight,
  place,
  task,
  by = king,
  needs = { meet(king, knight), loyal(knight, king), no(task), no(some(hero) { busy(hero) }) },
  makes = { wants(knight, task), delegated(king, task, knight), busy(knight) },
  says = { "{king} [order] {knight} to {task}", "{king} [send] {knight} to {task}" },
}

action "hire" {
  king,
  thief,
  place,
  task,
  by = king,
  needs = { meet(king, thief), no(task), no(some(hero) { busy(hero) }) },
  makes = { wants(thief, task), delegated(king, task, thief), busy(thief) },
  says = { "{king} [hire] {thief} to {task}", "{king} [pay] {thief} a purse of gold to {task}" },
}

action "command" {
  one,
  genie,
  lamp,
  task,
  by = one,
  needs = { alive(one), alive(genie), has(one, lamp), serves(genie, one), no(task), no(wished(one)) },
  makes = { wants(genie, task), delegated(one, task, genie), wished(one) },
  says = { "{one} [command] {genie} to {task}", "{one} [hold] up {lamp} and [bid] {genie} {task}" },
}

-- Three ways to get a lamp from a dragon ---------------------------------------------------------

action "slay" {
  knight,
  monster,
  place,
  by = knight,
  needs = meet(knight, monster),
  makes = no(alive(monster)),
  says = { "{knight} [slay] {monster}", "{knight} [draw] {knight's} sword and [cut] {monster} down" },
}

action "pillage" {
  hero,
  dragon,
  item,
  place,
  by = hero,
  needs = { alive(hero), no(alive(dragon)), map.together(place, hero, dragon), has(dragon, item) },
  makes = passes(item, dragon, hero),
  says = { "{hero} [take] {item} from {dragon's} body", "{hero} [prise] {item} from {dragon's} claws" },
}

action "lull" {
  hero,
  dragon,
  place,
  by = hero,
  needs = { meet(hero, dragon), musical(hero), no(asleep(dragon)) },
  makes = asleep(dragon),
  says = { "{hero} [play] {dragon} to sleep", "{hero} [lull] {dragon} to sleep with a soft tune" },
}

action "steal" {
  hero,
  dragon,
  item,
  place,
  by = hero,
  needs = { meet(hero, dragon), asleep(dragon), has(dragon, item) },
  makes = passes(item, dragon, hero),
  says = { "{hero} [slip] {item} from under {dragon's} wing", "{hero} [steal] {item} without a sound" },
}

action "pose a riddle" {
  hero,
  dragon,
  place,
  by = hero,
  needs = { meet(hero, dragon), clever(hero), no(asleep(dragon)), no(baffled(dragon, hero)) },
  makes = baffled(dragon, hero),
  says = { "{hero} [stump] {dragon} with a riddle", "{hero} [beat] {dragon} at a game of riddles" },
}

action "claim" {
  hero,
  dragon,
  item,
  place,
  by = hero,
  needs = { meet(hero, dragon), baffled(dragon, hero), no(asleep(dragon)), has(dragon, item) },
  makes = passes(item, dragon, hero),
  says = { "{hero} [claim] {item} as the prize", "{hero} [take] {item} as a forfeit" },
}

action "give" {
  hero,
  king,
  item,
  place,
  by = hero,
  needs = { meet(hero, king), has(hero, item) },
  makes = passes(item, hero, king),
  says = { "{hero} [hand] {item} to {king}", "{hero} [lay] {item} at {king's} feet" },
}

-- The genie, and three ways for it to help a suitor -----------------------------------------------

action "summon" {
  one,
  genie,
  lamp,
  place,
  by = one,
  needs = { alive(one), at(one, place), has(one, lamp), confined(genie, lamp) },
  makes = { no(confined(genie, lamp)), at(genie, place), serves(genie, one) },
  says = { "{one} [rub] {lamp} and [summon] {genie}", "{one} [call] {genie} out of {lamp}" },
}

--- She loves him, and that gives her a motive of her own.
---@type Formulas
local won = { loves(lady, king), wants(lady, married(lady, king)) }

action "cast a love spell" {
  genie,
  lady,
  king,
  place,
  by = genie,
  needs = { alive(genie), at(genie, place), alive(lady), alive(king), no(loves(lady, king)) },
  makes = won,
  says = {
    "{genie} [cast] a spell that [make] {lady} fall madly in love with {king}",
    "{genie} [enchant] {lady}, who [fall] in love with {king} at once",
  },
}

action "grant eloquence" {
  genie,
  king,
  place,
  by = genie,
  needs = { meet(genie, king), no(eloquent(king)) },
  makes = eloquent(king),
  says = "{genie} [touch] {king's} lips and [make] {king} eloquent",
}

action "woo" {
  king,
  lady,
  place,
  by = king,
  needs = { meet(king, lady), eloquent(king), no(loves(lady, king)) },
  makes = won,
  says = {
    "{king} [woo] {lady} with words that [win] {lady's} heart",
    "{king} [recite] verses to {lady} until {lady} [fall] in love with {king}",
  },
}

action "conjure" {
  genie,
  wonder,
  king,
  place,
  by = genie,
  needs = { meet(genie, king), no(some(who) { has(who, wonder) }) },
  makes = has(king, wonder),
  says = { "{genie} [conjure] {wonder} for {king}", "{genie} [fetch] {wonder} from the ends of the earth" },
}

action "present" {
  king,
  wonder,
  lady,
  place,
  by = king,
  needs = { meet(king, lady), has(king, wonder), no(loves(lady, king)) },
  makes = { passes(wonder, king, lady), won },
  says = "{king} [present] {wonder} to {lady} and [win] {lady's} heart",
}

-- Three ways to be rid of a genie, besides `slay` -------------------------------------------------

action "outwit" {
  hero,
  genie,
  place,
  by = hero,
  needs = { meet(hero, genie), clever(hero) },
  makes = no(alive(genie)),
  says = "{hero} [dare] {genie} to become a candle flame, and [blow] the flame out",
}

action "shatter" {
  one,
  lamp,
  genie,
  by = one,
  needs = { alive(one), alive(genie), has(one, lamp), serves(genie, one) },
  makes = { no(alive(genie)), no(has(one, lamp)) },
  says = "{one} [dash] {lamp} to pieces and [watch] {genie} fade away for ever",
}

action "speak its name" {
  one,
  genie,
  place,
  by = one,
  needs = { meet(one, genie), learned(one) },
  makes = no(alive(genie)),
  says = "{one} [speak] {genie's} true name and [turn] {genie} to ash",
}

-- With two actors, each needs a motive: Jasmine does not marry just because the king wants her to.
action "wed" {
  king,
  lady,
  place,
  by = { king, lady },
  needs = { meet(king, lady), single(king), single(lady), loves(king, lady), loves(lady, king) },
  makes = { married(king, lady), married(lady, king), no(single(king)), no(single(lady)) },
  says = {
    "{king} and {lady} [wed] in a splendid ceremony",
    "{king} and {lady} [exchange] vows before the whole court",
  },
}

-- The cast ---------------------------------------------------------------------------------------
-- `first` and `later` are how a thing is mentioned the first time, and from then on.

local mamoud = King.named "King Mamoud" { pronoun = "he", first = "a king named Mamoud", later = "the king" }
local jasmine = Lady.named "Jasmine" { pronoun = "she", first = "a young woman named Jasmine" }
local aladdin = Knight.named "Aladdin" { pronoun = "he", first = "a brave knight named Aladdin" }
local zahra = Knight.named "Zahra" { pronoun = "she", first = "a bold captain named Zahra" }
local hassan = Thief.named "Hassan" { pronoun = "he", first = "a thief called Hassan" }
local morgiana = Thief.named "Morgiana" { pronoun = "she", first = "a light-fingered maid named Morgiana" }
local the_dragon = Dragon.named "the dragon" { pronoun = "it", first = "a dragon" }
local the_genie = Genie.named "the genie" { pronoun = "it", first = "a genie" }
local the_lamp = Lamp.named "the magic lamp" { first = "a magic lamp", later = "the lamp" }
Wonder.named "the rose" { first = "an everlasting rose" }
local castle, mountains = map.Place.named "the castle", map.Place.named "the mountains"

start {
  every(who) { alive(who) },
  every(one) { single(one), at(one, castle) },
  map.route { castle, mountains },
  { beautiful(jasmine), sings(jasmine), learned(jasmine) },
  { loyal(aladdin, mamoud), musical(aladdin) },
  { loyal(zahra, mamoud), clever(zahra) },
  { clever(hassan), musical(hassan) },
  { clever(morgiana), musical(morgiana) },
  { at(the_dragon, mountains), has(the_dragon, the_lamp) },
  { confined(the_genie, the_lamp), fearsome(the_genie) },
}

-- The author's goal. No character wants all of it, and the planner must find out why they would.
ending { married(mamoud, jasmine), no(alive(the_genie)) }

-- Whom `storyloom play` casts you as. Any hero may be passed over, but every story needs the king.
player(mamoud)
