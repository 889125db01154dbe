-- The old king of Varn will not see the thaw, and has named no heir. His daughter is just back from
-- exile, his brother has the army and the money, and you are the clerk who copies everyone's letters.
--
-- Under the `conflict` rules a character may act on a plan that fails. The best ending depends on
-- that: the duke can be banished only for a plot that he has really begun.

title "The Winter Crown"
rules "conflict"
imagination(2) -- A plot must come within two steps of success, which is what makes it frightening.

-- The court --------------------------------------------------------------------------------------
-- Only courtiers walk about. Those who have power stay where they are, and are waited on.

local Person = kind "Person"
local Courtier, Power = kind "Courtier" { is = Person }, kind "Power" { is = Person }
local King, Envoy = kind "King" { is = Person }, kind "Envoy" { is = Person }
local Marshal, Abbess = kind "Marshal" { is = Power }, kind "Abbess" { is = Power }
local Claimant, Servant = kind "Claimant" { is = Courtier }, kind "Servant" { is = Courtier }
local Princess, Duke = kind "Princess" { is = Claimant }, kind "Duke" { is = Claimant }
local Clerk, Taster = kind "Clerk" { is = Servant }, kind "Taster" { is = Servant }

local map = require("travel").new {
  who = Person,
  by = Courtier,
  says = { "{who} [go] to {to}", "{who} [slip] away to {to}", "{who} [make] {who's} way to {to}" },
  stays = "{who} [be] in {place}",
}
local goods = require("possessions").new { map = map, who = Courtier, without = { "take", "give", "steal" } }
local at, has, Room = map.at, goods.has, map.Place
local Proof = kind "Proof" { is = goods.Item }

local aldous = King.named "King Aldous" { pronoun = "he", first = "old King Aldous", later = "the king" }
local isaude = Princess.named "Isaude" { pronoun = "she", first = "Princess Isaude" }
local corvin = Duke.named "Corvin" { pronoun = "he", first = "Duke Corvin, the king's brother", later = "the duke" }
local wren = Clerk.named "Wren" { pronoun = "she", first = "a clerk named Wren", tags = { portrait = "wren.png" } }
local sable = Taster.named "Sable" { pronoun = "he", first = "Sable, the royal taster" }
local brandt = Marshal.named "Brandt" { pronoun = "he", first = "Marshal Brandt", later = "the marshal" }
local odile = Abbess.named "Odile" { pronoun = "she", first = "Abbess Odile", later = "the abbess" }
local teodor = Envoy.named "Teodor" { pronoun = "he", first = "Prince Teodor of the South" }

local hall, archive = Room.named "the great hall", Room.named "the archive"
local garden, chapel, yard = Room.named "the winter garden", Room.named "the chapel", Room.named "the barracks"

local will, vial, roll = Proof.named "the forged will", Proof.named "the wolfsbane", Proof.named "the muster roll"
local notes, lute = goods.Item.named "the marshal's dicing notes", goods.Item.named "the late queen's lute"

local who, claimant, servant = Courtier "who", Claimant "claimant", Servant "servant"
local king, princess, duke, envoy = King "king", Princess "princess", Duke "duke", Envoy "envoy"
local clerk, taster, marshal, abbess = Clerk "clerk", Taster "taster", Marshal "marshal", Abbess "abbess"
local power, proof, item, room = Power "power", Proof "proof", goods.Item "item", Room "room"

-- How things stand -------------------------------------------------------------------------------

local gold = number "gold" { who, max = 3, says = "{who} [have] {gold|purse} of gold" }
local favour = number "favour" { claimant, max = 2 }
local suspicion = number "suspicion" { clerk, max = 3 }

-- `one` makes an allegiance exclusive: to win the marshal is to take him from the other side.
local backs = fact "backs" {
  power,
  claimant,
  one = claimant,
  says = "{power} [stand] with {claimant}",
  aims = "[win] {power} over",
}
local serves = fact "serves" { servant, claimant, one = claimant, says = "{servant} [be] sworn to {claimant}" }
local heir = fact "heir" { claimant, one = claimant, aims = "[name] {claimant} heir" }
local crowned =
  fact "crowned" { claimant, one = claimant, aims = { "{claimant} [wear] the crown", "[see] {claimant} crowned" } }
local banished = fact "banished" { duke, aims = "[be] rid of {duke}" }
local dead = fact "dead" { king, aims = "[hasten] {king's} end" }
local settled = fact "settled" { aims = "[settle] the succession" }
local feverish = fact "feverish" { king }
local promised, jailed = fact "promised" { princess }, fact "jailed" { clerk }
local flattered, serenaded, nursed = fact "flattered" { claimant }, fact "serenaded" {}, fact "nursed" {}
local forgiven = fact "forgiven" {}
local jewels = fact "jewels" { princess, says = "{princess} still [have] {princess's} mother's pearls" }

-- `able` adds a need to every action, so the banished and the dead take no further part.
able(duke) { no(banished(duke)) }
able(clerk) { no(jailed(clerk)) }
able(king) { no(dead(king)) }

-- The duke's three plots -------------------------------------------------------------------------
-- Each leaves a proof behind, one step before it would have won him the throne.

local unplotted = no(some(who, proof) { has(who, proof) }) -- He is too careful to run two at once.

action "forge" {
  duke,
  by = duke,
  needs = { at(duke, archive), unplotted },
  makes = has(duke, will),
  weight = 3,
  says = "{duke} [sit] up all night practising the king's hand, and [forge] a will",
  tags = { animation = "write" },
}
action "proclaim" {
  duke,
  by = duke,
  needs = { at(duke, hall), has(duke, will), no(settled) },
  makes = crowned(duke),
  says = "{duke} [proclaim] {duke} king on the strength of the forged will",
}
action "muster" {
  duke,
  by = duke,
  needs = { at(duke, yard), unplotted, at_least(gold(duke), 2) },
  makes = { subtract(gold(duke), 2), has(duke, roll) },
  says = "{duke} quietly [hire] forty pikemen, and [write] their names on a muster roll",
}
action "storm" {
  duke,
  by = duke,
  needs = { at(duke, hall), has(duke, roll), backs(brandt, duke) },
  makes = crowned(duke),
  says = "{duke} [seize] the throne at pike-point",
}
-- An order is a `wants` for the servant and a `delegated` for the master, who then need not lift a finger.
action "hint" {
  duke,
  taster,
  king,
  room,
  by = duke,
  needs = { map.together(room, duke, taster), no(wants(taster, dead(king))), unplotted },
  makes = { wants(taster, dead(king)), delegated(duke, dead(king), taster) },
  says = "{duke} [remark] to {taster} that {king} [have] suffered long enough",
}
local distil = action "distil" {
  taster,
  by = taster,
  needs = { at(taster, garden), unplotted },
  makes = has(taster, vial),
  says = "{taster} [dig] a root from under the snow, and [distil] a vial of wolfsbane",
}
local poison = action "poison" {
  taster,
  king,
  by = taster,
  with = king,
  needs = { at(taster, hall), has(taster, vial), no(banished(corvin)) },
  makes = { dead(king), when(no(settled)) { crowned(corvin) } },
  says = "{taster} [poison] {king's} wine",
  tags = { music = "dirge" },
}

-- A clerk's work ---------------------------------------------------------------------------------
-- Only the clerk can get at a proof, so the princess needs her, and a player has something to do.

action "confide" {
  princess,
  clerk,
  duke,
  room,
  by = princess,
  with = { clerk, duke },
  needs = { map.together(room, princess, clerk), serves(clerk, princess), no(wants(clerk, banished(duke))) },
  makes = { wants(clerk, banished(duke)), delegated(princess, banished(duke), clerk) },
  says = {
    "{princess} [beg] {clerk} to find something that would ruin {duke}",
    "{princess} [set] {clerk} to watch {duke}",
  },
}
action "filch" {
  clerk,
  who,
  proof,
  room,
  by = clerk,
  with = who,
  needs = { different(clerk, who), map.together(room, clerk, who), has(who, proof) },
  makes = { has(clerk, proof), add(suspicion(clerk), 1) },
  says = "{clerk} [lift] {proof} from {who's} sleeve",
  tags = { animation = "pickpocket" },
}
action "bribe a maid" {
  clerk,
  who,
  proof,
  by = clerk,
  with = who,
  needs = { different(clerk, who), at(clerk, hall), has(who, proof), at_least(gold(clerk), 1) },
  makes = { has(clerk, proof), subtract(gold(clerk), 1) },
  says = "{clerk} [pay] a chambermaid to fetch {proof} from {who's} rooms",
  weight = 0.3,
}
action "denounce" {
  clerk,
  duke,
  king,
  proof,
  by = clerk,
  with = { duke, king },
  needs = { at(clerk, hall), has(clerk, proof), at_most(suspicion(clerk), 1) },
  makes = banished(duke),
  says = "{clerk} [lay] {proof} before {king}, who [banish] {duke} before the candles [be] out",
  tags = { music = "reckoning" },
}
action "threaten" {
  clerk,
  duke,
  proof,
  room,
  by = clerk,
  with = duke,
  needs = { map.together(room, clerk, duke), has(clerk, proof), no(backs(brandt, duke)) },
  makes = banished(duke),
  says = "{clerk} [show] {proof} to {duke}, who [count] his friends and [call] for a fast horse",
}
action "rummage" {
  who,
  item,
  room,
  by = who,
  needs = { at(who, room), goods.lies(item, room), no(same(who, sable)) },
  makes = { has(who, item), no(goods.lies(item, room)) },
  says = { "{who} [search] {room} and [find] {item}", "{who} [turn] up {item} under a century of dust" },
}

-- Temptations. A player needs no motive for them, but a told story does, and the letter gives one.
happening "bad news" {
  clerk,
  needs = { less_than(gold(clerk), 3), no(wants(clerk, at_least(gold(clerk), 3))) },
  makes = wants(clerk, at_least(gold(clerk), 3)),
  says = "word [reach] {clerk} that {clerk's} father [be] in the debtors' prison",
  weight = 0.5,
}
local embezzle = action "embezzle" {
  clerk,
  by = clerk,
  needs = { at(clerk, archive), less_than(gold(clerk), 3) },
  makes = { add(gold(clerk), 1), add(suspicion(clerk), 1) },
  says = {
    when(at_least(suspicion(clerk), 1)) "{clerk} [doctor] the accounts under the treasurer's very nose",
    "{clerk} [lose] a purse of gold in the candle accounts",
  },
  weight = 0.3,
}
action "confess" {
  clerk,
  abbess,
  by = clerk,
  needs = { at(clerk, chapel), at_least(suspicion(clerk), 1) },
  makes = subtract(suspicion(clerk), 1),
  says = "{clerk} [confess] to {abbess}, loudly enough to be thought pious",
}
action "turn coat" {
  clerk,
  duke,
  room,
  by = clerk,
  with = duke,
  needs = { map.together(room, clerk, duke), no(serves(clerk, duke)) },
  makes = { serves(clerk, duke), set(gold(clerk), 3) },
  says = "{clerk} [sell] {clerk's} loyalty to {duke} for three purses",
  weight = 0.1,
}
trigger "arrest" { clerk, needs = at_least(suspicion(clerk), 3), makes = jailed(clerk) }

-- The king's heart -------------------------------------------------------------------------------
-- Each way works once, so it takes two different kindnesses to be named.

action "lose at chess" {
  claimant,
  king,
  by = claimant,
  with = king,
  needs = { at(claimant, hall), no(flattered(claimant)) },
  makes = { flattered(claimant), add(favour(claimant), 1) },
  says = "{claimant} [play] chess with {king}, and [take] great pains to lose",
}
action "play the lute" {
  princess,
  king,
  by = princess,
  with = king,
  needs = { at(princess, hall), has(princess, lute), no(serenaded) },
  makes = { serenaded, add(favour(princess), 1) },
  says = "{princess} [play] {princess's} mother's song until {king} [weep]",
}
action "ask forgiveness" {
  princess,
  king,
  by = princess,
  with = king,
  needs = { at(princess, hall), backs(odile, princess), no(forgiven) },
  makes = { forgiven, add(favour(princess), 1) },
  says = "{princess} [beg] {king's} pardon for the old quarrel, in words that the abbess [have] written",
}
happening "fever" {
  king,
  with = king,
  needs = { no(feverish(king)), no(nursed) },
  makes = feverish(king),
  says = { "a fever [take] hold of {king}", "{king} [fall] ill in the night" },
}
action "keep vigil" {
  claimant,
  king,
  by = claimant,
  with = king,
  needs = { at(claimant, hall), feverish(king) },
  makes = { no(feverish(king)), nursed, add(favour(claimant), 1) },
  says = "{claimant} [sit] three nights at {king's} bedside until the fever [break]",
}
local name_heir = action "name heir" {
  king,
  claimant,
  by = { king, claimant }, -- The claimant has a part in it, or the kindnesses would serve no plan of hers.
  needs = { at(claimant, hall), at_least(favour(claimant), 2), no(settled) },
  makes = { heir(claimant), settled },
  says = "{king} [put] {king's} ring on {claimant's} finger before the whole court",
}

-- The sword and the mitre ------------------------------------------------------------------------

action "pawn pearls" {
  princess,
  by = princess,
  needs = { at(princess, hall), jewels(princess) },
  makes = { no(jewels(princess)), add(gold(princess), 2) },
  says = "{princess} [pawn] the pearls",
}
action "accept suit" {
  princess,
  envoy,
  by = princess,
  needs = { at(princess, garden), no(promised(princess)) },
  makes = { promised(princess), backs(brandt, princess), backs(odile, princess) },
  says = "{princess} [promise] {princess's} hand to {envoy}, whose gold [win] over both barracks and chapel",
}
-- Actions can come from a table. A claimant may take each of these in person, or leave it to the clerk.
local ways = {
  {
    name = "pay the guard",
    power = marshal,
    needs = { at(who, yard), at_least(gold(who), 2) },
    makes = subtract(gold(who), 2),
    says = "{who} [pay] the guard its arrears, and {marshal} [declare] for {claimant}",
  },
  {
    name = "blackmail",
    power = marshal,
    needs = { at(who, yard), has(who, notes) },
    says = "{who} [read] the dicing notes aloud to {marshal}, who [discover] a warm regard for {claimant}",
  },
  {
    name = "endow the abbey",
    power = abbess,
    needs = { at(who, chapel), at_least(gold(who), 2) },
    makes = subtract(gold(who), 2),
    says = "{who} [pay] for a new chapel roof, and {abbess} [see] heaven's hand on {claimant}",
  },
}
for _, way in ipairs(ways) do
  action(way.name) {
    who,
    way.power,
    claimant,
    by = who,
    with = claimant,
    needs = {
      way.needs,
      either { same(who, claimant), all { same(who, wren), serves(wren, claimant) } },
      no(backs(way.power, claimant)),
    },
    makes = { way.makes or {}, backs(way.power, claimant) },
    says = way.says,
  }
end
action "duel" {
  princess,
  marshal,
  by = princess,
  needs = { at(princess, yard), no(backs(marshal, princess)) },
  makes = backs(marshal, princess),
  says = "{princess} [borrow] a sword and [disarm] {marshal} before his own men, who [cheer] until he [kneel]",
  weight = 0.1,
  tags = { animation = "duel" },
}
action "do penance" {
  princess,
  abbess,
  by = princess,
  needs = { at(princess, chapel), no(backs(abbess, princess)) },
  makes = backs(abbess, princess),
  says = "{princess} [kneel] barefoot in the snow until {abbess} [relent] and [bless] her claim",
  weight = 0.1,
}
local crown = action "crown" {
  claimant,
  by = claimant,
  needs = { at(claimant, chapel), heir(claimant), every(power) { backs(power, claimant) } },
  makes = crowned(claimant),
  says = "{claimant} [receive] the crown of Varn, with the abbess on one hand and the marshal on the other",
  tags = { music = "fanfare" },
}
able(who) { no(some(claimant) { crowned(claimant) }) } -- A coronation is always the last word.

-- The start, and six ways to end -----------------------------------------------------------------

local from, to = Room "from", Room "to"
start {
  says = "it [be] the hardest winter that Varn [can] remember, and the king [have] still not named an heir",
  every(from, to) { when(different(from, to)) { map.road(from, to) } },
  { at(aldous, hall), at(brandt, yard), at(odile, chapel), at(teodor, garden) },
  { map.together(archive, isaude, wren), map.together(garden, corvin, sable) },
  { serves(wren, isaude), serves(sable, corvin), backs(brandt, corvin) },
  { set(gold(corvin), 3), set(gold(isaude), 2), set(gold(wren), 1), jewels(isaude) },
  { goods.lies(notes, archive), goods.lies(lute, archive) },
  { wants(isaude, crowned(isaude)), wants(isaude, banished(corvin)) },
  { wants(corvin, crowned(corvin)), wants(corvin, dead(aldous)) },
  wants(aldous, settled),
}
player(wren)

ending "the just queen" {
  crowned(isaude),
  banished(corvin),
  no(promised(isaude)),
  no(dead(aldous)),
  no(jailed(wren)),
  serves(wren, isaude),
  says = "the old king [live] to see the thaw, and the new queen's first letter [make] Wren her chancellor",
}
ending "the foreign match" {
  crowned(isaude),
  promised(isaude),
  serves(wren, isaude),
  says = "Isaude [reign] in Varn, but her laws [come] ready written from the South",
}
ending "the kingmaker" {
  crowned(corvin),
  serves(wren, corvin),
  says = "Wren [grow] rich under King Corvin, and [employ] a taster of her own",
}
ending "the uneasy crown" { crowned(isaude), says = "Isaude [be] queen, and never again [sleep] without a knife" }
ending "the usurper" { crowned(corvin), says = "Corvin [rule] Varn, and Isaude [take] the north road back into exile" }
ending "the tower" { jailed(wren), says = "the guard [come] for Wren at dawn, and she [hear] the rest through a grating" }

test "no crown without the king's word" { before = { name_heir, crown } }
test "the duke falls only by his own plot" { always = when(banished(corvin)) { some(proof) { has(wren, proof) } } }
test "poison is made before it is poured" { before = { distil, poison } }
test "honest clerks stay free" { ending = "the tower", sometime = { embezzle } }
