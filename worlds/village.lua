-- It is the eve of the wassail in Withy End. A lawyer has come to fell the common orchard, two
-- families are not speaking, and the fiddle is in pawn. You are Tansy, the carrier, who knows everyone.
--
-- A large cast stays believable when it is written as threads. Each of the three here is one fact
-- (`saved`, `no(feud)`, `feast`) with several ways to it, and they share people, money and goodwill.

title "Wassail at Withy End"

-- The village ------------------------------------------------------------------------------------

local Villager = kind "Villager"
local Helper = kind "Helper" { is = Villager } -- Those who will fetch and carry.
local Lover, Elder = kind "Lover" { is = Helper }, kind "Elder" { is = Villager }

local map = require("travel").new {
  who = Villager,
  says = { "{who} [walk] to {to}", "{who} [hurry] over to {to}", "{who} [take] the lane to {to}" },
}
local goods = require("possessions").new { map = map, who = Helper, coins = 3, without = { "give", "steal", "buy" } }
local love = require("courtship").new { map = map, who = Lover, goods = goods, without = { "fall in love" } }
local at, has, coins, Place, Item = map.at, goods.has, goods.coins, map.Place, goods.Item

local inn, mill, church = Place.named "the inn", Place.named "the mill", Place.named "the church"
local orchard, fen = Place.named "the orchard", Place.named "the fen"

-- Each part gets a kind of its own and a variable of that kind, so that `{miller}` in a template
-- is "Hob" or "he" as the sentence needs. For a second miller, name one more of the kind.
local function part(name, is, person, pronoun, first, home)
  local Kind = kind(name) { is = is }
  local thing = Kind.named(person) { pronoun = pronoun, first = first, tags = { portrait = name:lower() .. ".png" } }
  start { at(thing, home) }
  return thing, Kind(name:lower())
end

local tansy, carrier = part("Carrier", Helper, "Tansy", "she", "Tansy the carrier", inn)
local robin = part("Lad", Lover, "Robin", "he", "Robin, the miller's son", mill)
local linnet = part("Lass", Lover, "Linnet", "she", "Linnet, the beekeeper's daughter", orchard)
local _, miller = part("Miller", Elder, "Hob", "he", "Hob the miller", mill)
local marl, beekeeper = part("Beekeeper", Elder, "Widow Marl", "she", "Widow Marl the beekeeper", orchard)
local sneyd, lawyer = part("Lawyer", Villager, "Mr Sneyd", "he", "a lawyer named Mr Sneyd", inn)
local orrel, reeve = part("Reeve", Villager, "Dame Orrel", "she", "Dame Orrel, the reeve", church)
local bess, landlady = part("Landlady", Villager, "Bess", "she", "Bess the landlady", inn)
local jory, fiddler = part("Fiddler", Villager, "Old Jory", "he", "Old Jory the fiddler", inn)
local quill, parson = part("Parson", Villager, "Parson Quill", "he", "Parson Quill", church)
local sallow, herbwife = part("Herbwife", Villager, "Mother Sallow", "she", "Mother Sallow the herbwife", fen)
local gam, poacher = part("Poacher", Villager, "Gam", "he", "Gam the poacher", fen)
local pip, boy = part("Boy", Villager, "Pip", "he", "a small boy called Pip", mill)

local who, elder, other, place = Helper "who", Elder "elder", Elder "other", Place "place"
local charter, draught = Item.named "the old charter", Item.named "bitter draught"
local roses, deed = Item.named "bunch of winter roses" { later = "the roses" }, Item.named "the deed"

local goodwill = number "goodwill" { min = -2, max = 2 } -- What the village thinks of Tansy.
local notices = number "notices" { max = 2 }

local saved = fact "saved" { aims = "[save] the orchard" }
local felled = fact "felled" { aims = "[sell] the common orchard for timber" }
local feud = fact "feud" {
  says = "the mill and the hives [have] not been on speaking terms for eleven years",
  aims_not = "[end] the feud between the mill and the hives",
}
local feast = fact "feast" { aims = "[hold] the wassail" }
local fare = fact "fare" { aims = "[fill] the wassail table" }
local music = fact "music" { aims = "[give] the village something to dance to" }

goods.work { says = { "{who} [haul] sacks at {place} for a shilling", "{who} [earn] a shilling at {place}" } }
goods.take { says = "{who} [gather] {item}" }
coins { says = "{who} [have] {coins|shilling}" }

-- The orchard ------------------------------------------------------------------------------------
-- Every way of saving it goes through Tansy. If a player dawdles, the lawyer gets on with his work.
-- The planner likes a short way, so the long ones have high weights to give them their turn.

local threatened = all { no(saved), no(felled) }
local rumoured, smitten = fact "rumoured" {}, fact "smitten" { lawyer, aims = "[prove] {lawyer's} love" }
local superstitious, floured = fact "superstitious" { lawyer }, fact "floured" { boy }

local post = action "post notice" {
  lawyer,
  by = lawyer,
  needs = { at(lawyer, inn), threatened, less_than(notices, 2) },
  makes = add(notices, 1),
  says = {
    when(at_least(notices, 1)) "{lawyer} [nail] up a final notice, in red",
    "{lawyer} [nail] a notice of sale to the inn door",
  },
}
local fell = action "fell" {
  lawyer,
  by = lawyer,
  needs = { at(lawyer, orchard), threatened, at_least(notices, 2) },
  makes = felled,
  says = "{lawyer} [whistle] for the men with the axes",
  tags = { sound = "axes" },
}
action "pay off" {
  carrier,
  lawyer,
  place,
  by = carrier,
  needs = { map.together(place, carrier, lawyer), threatened, at_least(coins(carrier), 3) },
  makes = { saved, subtract(coins(carrier), 3) },
  says = "{carrier} [count] the parish's whole debt into {lawyer's} palm, and [ask] for a receipt",
}
local rob = action "rob the poor box" {
  carrier,
  by = carrier,
  needs = { at(carrier, church), less_than(coins(carrier), 3) },
  makes = { add(coins(carrier), 2), subtract(goodwill, 1) },
  says = "{carrier} [borrow] two shillings from the poor box, and [hear] the vestry door creak",
  weight = 0.05,
}
action "stand a drink" {
  carrier,
  fiddler,
  by = carrier,
  needs = { map.together(inn, carrier, fiddler), no(rumoured), at_least(coins(carrier), 1) },
  makes = { rumoured, subtract(coins(carrier), 1) },
  says = "{carrier} [stand] {fiddler} a pint, and [hear] about a charter hidden under the font",
}
action "shift the font" {
  carrier,
  by = carrier,
  needs = { at(carrier, church), rumoured, no(has(carrier, charter)) },
  makes = has(carrier, charter),
  says = "{carrier} [lever] up the font and [draw] out the old charter",
  weight = 2,
}
-- Both actors of a joint action need a reason. In play, the other joins in only if she has one.
action "read the charter" {
  carrier,
  reeve,
  by = { carrier, reeve },
  needs = { map.together(church, carrier, reeve), threatened, has(carrier, charter) },
  makes = saved,
  says = "{carrier} and {reeve} [proclaim] from the church steps that the orchard [be] common land for ever",
}
action "gossip" {
  carrier,
  landlady,
  lawyer,
  by = carrier,
  needs = { map.together(inn, carrier, landlady), threatened, no(superstitious(lawyer)) },
  makes = superstitious(lawyer),
  says = "{carrier} [gossip] with {landlady}, and [learn] that {lawyer} [sleep] with a candle for fear of ghosts",
  weight = 3,
}
action "flour" {
  carrier,
  boy,
  by = { carrier, boy },
  needs = { map.together(mill, carrier, boy), threatened, superstitious(sneyd), no(floured(boy)) },
  makes = floured(boy),
  says = "{carrier} [roll] {boy} in flour from head to foot",
  weight = 3,
}
action "haunt" {
  carrier,
  boy,
  lawyer,
  place,
  by = { carrier, boy },
  needs = { map.together(place, carrier, boy, lawyer), threatened, floured(boy) },
  makes = saved,
  says = "{carrier} [rattle] a chain while {boy} [rise] up moaning, and {lawyer} [flee] the parish without his boots",
  weight = 3,
  tags = { animation = "haunt" },
}
action "forge a valentine" {
  carrier,
  lawyer,
  place,
  by = carrier,
  needs = { map.together(place, carrier, lawyer), threatened, has(carrier, roses) },
  makes = { no(has(carrier, roses)), wants(lawyer, smitten(lawyer)), no(wants(lawyer, felled)) },
  says = "{carrier} [deliver] the roses to {lawyer} with a note in something very like the landlady's hand",
  weight = 3,
}
-- Tansy's trick is explained because the goal that it gives the lawyer brings her what she needs.
action "send a token" {
  lawyer,
  carrier,
  place,
  by = lawyer,
  needs = { map.together(place, lawyer, carrier), threatened },
  makes = { smitten(lawyer), has(carrier, deed) },
  says = "{lawyer} [blush], and [ask] {carrier} to carry the deed to the orchard to his admirer, as a token",
}
action "deliver the deed" {
  carrier,
  landlady,
  by = carrier,
  needs = { map.together(inn, carrier, landlady), threatened, has(carrier, deed) },
  makes = saved,
  says = "{carrier} [hand] the deed to {landlady}, who [read] it twice and [light] the stove with it",
  weight = 3,
}
action "beg a draught" {
  who,
  herbwife,
  by = who,
  needs = { map.together(fen, who, herbwife), no(some(Helper "anyone") { has(Helper "anyone", draught) }) },
  makes = has(who, draught),
  says = "{who} [call] on {herbwife} for a bitter draught, which [be] good against fever and strong drink",
}
action "wager" {
  carrier,
  lawyer,
  by = carrier,
  needs = { map.together(inn, carrier, lawyer), threatened, has(carrier, draught) },
  makes = { saved, no(has(carrier, draught)) },
  says = "{carrier} [swallow] the draught, [stake] {carrier's} cart against the orchard, and [drink] {lawyer} under the table",
  weight = 0.1,
}
action "rally" {
  carrier,
  by = carrier,
  needs = { at(carrier, orchard), threatened, at_least(goodwill, 2) },
  makes = saved,
  says = "{carrier} [call] in every favour, and all Withy End [sit] in the apple trees until the woodmen [go] home",
  weight = 0.2,
}

-- The feud ---------------------------------------------------------------------------------------
-- Happenings need no motive. They are the accidents that give people their chance.

local swarmed, strayed = fact "swarmed" {}, fact "strayed" {}
local ill, grateful = fact "ill" { elder, aims_not = "[cure] {elder}" }, fact "grateful" { elder }
local sinking = fact "sinking" { miller, aims_not = "[get] {miller} out of the water" }
local function kindness(to)
  return { grateful(to), when(same(who, tansy)) { add(goodwill, 1) } }
end

happening "swarm" {
  beekeeper,
  needs = { feud, no(swarmed), no(grateful(beekeeper)) },
  makes = swarmed,
  says = "the bees [wake] out of season, [desert] {beekeeper} and [swarm] into the belfry",
}
action "hive the swarm" {
  who,
  beekeeper,
  by = who,
  needs = { at(who, church), swarmed },
  makes = { no(swarmed), kindness(beekeeper) },
  says = "{who} [climb] the belfry and [bring] {beekeeper's} bees down in a hat",
}
happening "stray" {
  miller,
  needs = { feud, no(strayed), no(grateful(miller)) },
  makes = strayed,
  says = "the prize sow [break] out of the mill yard, past {miller}, and [make] for the fen",
}
action "catch the sow" {
  who,
  miller,
  by = who,
  needs = { at(who, fen), strayed },
  makes = { no(strayed), kindness(miller) },
  says = "{who} [wrestle] {miller's} sow out of the mud and [send] her home",
  weight = 3,
}
happening "ague" {
  elder,
  needs = { feud, no(some(other) { ill(other) }), no(grateful(elder)) },
  makes = { ill(elder), wants(sallow, no(ill(elder))) },
  says = "{elder} [come] down with the marsh ague",
  weight = 0.5,
}
action "nurse" {
  who,
  elder,
  place,
  by = who,
  needs = { map.together(place, who, elder), ill(elder), has(who, draught) },
  makes = { no(ill(elder)), no(has(who, draught)), kindness(elder) },
  says = "{who} [spoon] the draught into {elder} until the shivering [stop]",
  weight = 3,
}
action "physic" {
  herbwife,
  elder,
  place,
  by = herbwife,
  needs = { map.together(place, herbwife, elder), ill(elder) },
  makes = { no(ill(elder)), grateful(elder) },
  says = "{herbwife} [cure] {elder} with eel skins, and [observe] that life [be] too short for quarrels",
}
action "plead" {
  who,
  elder,
  place,
  by = who,
  needs = { map.together(place, who, elder), feud, grateful(elder), no(wants(elder, no(feud))) },
  makes = wants(elder, no(feud)),
  says = "{who} [catch] {elder} in a grateful mood and [put] in a word for peace",
}
action "apologise" {
  elder,
  other,
  place,
  by = elder,
  needs = { different(elder, other), map.together(place, elder, other), feud },
  makes = no(feud),
  says = "{elder} [admit] to {other} that the boundary stone might have been moved, and they [shake] hands",
}
happening "slip" {
  miller,
  needs = { feud, at(miller, mill), no(sinking(miller)) },
  makes = { sinking(miller), wants(marl, no(sinking(miller))) },
  says = "{miller} [slip] on the ice and [go] into his own millrace, bellowing",
  weight = 0.1,
}
action "fish out" {
  beekeeper,
  miller,
  by = beekeeper,
  needs = { at(beekeeper, mill), sinking(miller) },
  makes = { no(sinking(miller)), no(feud) },
  says = "{beekeeper} [hook] {miller} out with a hay rake, and neither [can] keep up the quarrel after that",
}
able(miller) { no(sinking(miller)) }

-- A kit's actions can be reworded and given more needs.
love.woo {
  says = {
    when(at_least(love.fondness(Lover "other", Lover "who"), 1)) "{who} [walk] {other} the long way round the pond",
    "{who} [carve] {other's} name on a gate",
  },
}
love.present { says = "{who} [give] {other} {item}, and [win] a kiss" }
love.marry {
  needs = { same(place, church), at(quill, church), no(feud), no(feast) },
  says = "{who} and {other} [be] married, with both families in one pew",
  tags = { music = "bells" },
}
local lover, beloved, eloped = Lover "lover", Lover "beloved", fact "eloped" {}
action "elope" {
  lover,
  beloved,
  by = { lover, beloved },
  needs = {
    map.together(fen, lover, beloved),
    love.loves(lover, beloved),
    love.loves(beloved, lover),
    feud,
    no(eloped),
  },
  makes = { love.couple(lover, beloved), eloped },
  says = "{lover} and {beloved} [pole] off across the fen to be married among strangers",
}

-- The feast --------------------------------------------------------------------------------------

local eels, honey = fact "eels" { poacher }, fact "honey" { landlady }
local pawned = fact "pawned" { fiddler, says = "{fiddler's} fiddle [hang] behind the bar, against {fiddler's} slate" }

action "set traps" {
  poacher,
  by = poacher,
  needs = { at(poacher, fen), no(eels(poacher)), no(fare) },
  makes = eels(poacher),
  says = "{poacher} [lift] a basket of the bishop's eels",
  weight = 0.1,
}
action "bake a pie" {
  poacher,
  by = poacher,
  needs = { at(poacher, inn), eels(poacher), no(fare) },
  makes = fare,
  says = "{poacher} [bake] an eel pie the size of a cartwheel",
}
action "borrow honey" {
  landlady,
  beekeeper,
  place,
  by = landlady,
  needs = { map.together(place, landlady, beekeeper), no(honey(landlady)), no(fare) },
  makes = honey(landlady),
  says = "{landlady} [talk] {beekeeper} out of the last crock of honey",
}
action "mull cider" {
  landlady,
  by = landlady,
  needs = { at(landlady, orchard), honey(landlady), no(fare) },
  makes = fare,
  says = "{landlady} [light] a fire under the trees and [mull] nine gallons of cider",
  weight = 2,
}
action "redeem the fiddle" {
  carrier,
  fiddler,
  by = carrier,
  needs = { at(carrier, inn), pawned(fiddler), at_least(coins(carrier), 1) },
  makes = { no(pawned(fiddler)), subtract(coins(carrier), 1), add(goodwill, 1) },
  says = "{carrier} [pay] off {fiddler's} slate and [take] down the fiddle",
}
action "wash pots" {
  fiddler,
  by = fiddler,
  needs = { at(fiddler, inn), pawned(fiddler), no(music) },
  makes = no(pawned(fiddler)),
  says = "{fiddler} [scour] every pot at the inn to earn the fiddle back",
  weight = 0.1,
}
action "strike up" {
  fiddler,
  by = fiddler,
  needs = { at(fiddler, orchard), no(pawned(fiddler)), no(music) },
  makes = music,
  says = "{fiddler} [strike] up a jig",
  tags = { music = "jig" },
}
action "drill the choir" {
  parson,
  boy,
  by = { parson, boy },
  needs = { map.together(church, parson, boy), no(music) },
  makes = music,
  says = "{parson} [drill] {boy} in the wassail song until it [be] nearly in tune",
}
local toast = action "toast the trees" {
  reeve,
  by = reeve,
  needs = { at(reeve, orchard), saved, fare, music, no(feast) },
  makes = feast,
  says = "{reeve} [raise] the wassail bowl to the oldest tree",
  tags = { music = "wassail" },
}

-- The start, and five ways to end ----------------------------------------------------------------

local from, to = Place "from", Place "to"
start {
  says = "it [be] the eve of the wassail in Withy End, and a man [have] been seen measuring the common orchard",
  every(from, to) { when(different(from, to)) { map.road(from, to) } },
  { feud, pawned(jory), goods.hiring(mill), set(coins(tansy), 1), goods.lies(roses, church) },
  { love.pines(robin, linnet), love.fancies(linnet, robin), love.admires(linnet, roses) },
  { wants(tansy, saved), wants(orrel, saved), wants(pip, saved), wants(sneyd, felled) },
  { wants(orrel, feast), wants(bess, fare), wants(gam, fare) },
  { wants(jory, music), wants(quill, music), wants(pip, music) },
}
player(tansy)

ending "wassail" {
  feast,
  love.married(robin, linnet),
  no(eloped),
  says = "the whole village [dance] until the lanterns [burn] out, and next autumn the boughs [break] with apples",
}
ending "two empty chairs" {
  feast,
  eloped,
  says = "the orchard [ring] with singing, but Hob and Widow Marl [sit] at opposite ends of it, each by an empty chair",
}
ending "a quiet year" { feast, says = "the trees [be] safe for another year, and Robin [go] on sighing over the hedge" }
ending "stumps" { felled, says = "by spring there [be] nothing on the common but stumps" }
ending "the road" { at_most(goodwill, -2), says = "Tansy [find] her cart at the parish boundary, pointing away" }

test "the village is warned" { before = { post, fell } }
test "a saved orchard stands" { never = { all { saved, felled } } }
test "the feast is in a saved orchard" { before = { saved, toast } }
test "a church wedding waits for peace" { ending = "wassail", finally = no(feud) }
test "only a thief is driven out" { ending = "the road", sometime = { rob } }
