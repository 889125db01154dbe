-- A heist. You are Griet, who bred the only black tulip in Holland and was dismissed the day it
-- flowered. Between you and the bulb are a wall, a mastiff and a strongbox, and you have three guilders.
--
-- Things to steal:
--   * Obstacles that can each be passed with money, with noise, or with a friend who will want paying.
--   * A crew that is given goals and no script: hire someone, and the planner finds their part.
--   * Betrayals in both directions, which come of promises made in the first scene.
--   * Two stock kits, cut down and reworded.

title "The Black Admiral"

local Person, Job = kind "Person", kind "Job"
local Thief, Mate, Way = kind "Thief" { is = Person }, kind "Mate" { is = Person }, kind "Way" { is = Job }
local who, mate, rival, job, way = Thief "who", Mate "mate", Mate "rival", Job "job", Way "way"

-- Kits ---------------------------------------------------------------------------------------------

-- Only Griet walks about. The crew turn up where their work is.
local map = require("travel").new {
  who = Person,
  by = Thief,
  says = "{who} [go] over to {to}",
  stays = "{who} [be] in {place}",
}
local goods = require("possessions").new {
  map = map,
  who = Person,
  coins = 3,
  without = { "take", "give", "steal", "work" },
}
local at, has, guilders = map.at, goods.has, goods.coins

-- The cast -----------------------------------------------------------------------------------------

local griet = Thief.named "Griet" { pronoun = "she", tags = { portrait = "griet.png" } }
local joost = Mate.named "Joost" { pronoun = "he", first = "Joost the bargeman" }
local sabine = Mate.named "Sabine" { pronoun = "she", first = "Sabine the actress" }
local wessel = Mate.named "Wessel" { pronoun = "he", first = "old Wessel the locksmith" }
local pim = Mate.named "Pim" { pronoun = "he", first = "little Pim the sweep" }
local pedlar = Person.named "the pedlar" { pronoun = "he", first = "a one-eyed pedlar" }

local tavern, market = map.Place.named "the Three Herrings", map.Place.named "the Great Market"
local passage, cabinet = map.Place.named "the Burgomaster's passage", map.Place.named "the Burgomaster's cabinet"
local dunes = map.Place.named "the dunes"

local Decoy = kind "Decoy" { is = goods.Item }
local decoy, onion, shallot = Decoy "decoy", Decoy.named "onion", Decoy.named "shallot"
local sausage, crowbar = goods.Item.named "sausage", goods.Item.named "crowbar"

local water, roof = Way.named "the water gate", Way.named "the skylight"
local front, garden = Way.named "the front door", Way.named "the garden door"
local dog, box = Job.named "the mastiff", Job.named "the strongbox"

-- A kit's parts can be reworded and added to. An empty `says` leaves something untold.
goods.price { says = {} }
has { says = {} }
guilders { says = "{who} [have] {coins|guilder}" }
goods.buy {
  needs = same(Person "who", griet),
  says = { "{who} [buy] {item} for a guilder", "{who} [spend] a guilder on {item}" },
}

-- Facts and numbers --------------------------------------------------------------------------------

local can = fact "can" { mate, job }
local done = fact "done" { job, aims = { "[see] to {job}", "[deal] with {job}" } }
local engaged, owed = fact "engaged" { mate }, fact "owed" { mate }
local grasping, nervous = fact "grasping" { mate }, fact "nervous" { mate }
local gardens = fact "gardens" { mate, says = "{mate} [keep] a window box" }
local collected = fact "collected" { mate, aims = "{mate} [have] the other half too" }
local safe = fact "safe" { mate, aims = "{mate} [save] {mate's} own neck" }

local came_by = fact "came by" { way, one = way }
local carrying = fact "carrying" {}
local disguised, swapped = fact "disguised" {}, fact "swapped" {}
local framed, offered = fact "framed" {}, fact "offered" {}
local away = fact "away" { who, aims = "{who} [steal] the Black Admiral back" }
local planted = fact "planted" { who, aims = "{who} [see] the tulip flower again" }
local sold = fact "sold" { who, aims = "{who} [be] rich for once" }
local lost, eaten = fact "lost" {}, fact "eaten" {}

-- One number ties the whole night together: every short cut adds to it, and the endings read it.
local alarm = number "alarm" { max = 3 }
local noise = add(alarm, 1)

able(Person "who") { less_than(alarm, 3), no(lost), no(planted(griet)), no(sold(griet)) }

-- The crew -----------------------------------------------------------------------------------------

local function engage(name, terms)
  local declared = action(name) {
    who,
    mate,
    by = who,
    with = mate, -- Takes part, and needs no motive.
    needs = { at(who, tavern), no(engaged(mate)) },
    makes = { engaged(mate), every(job) { when(all { can(mate, job), no(done(job)) }) { wants(mate, done(job)) } } },
  }
  declared(terms)
  return declared
end

engage("hire", {
  needs = at_least(guilders(who), 2),
  makes = subtract(guilders(who), 2),
  says = { "{who} [hire] {mate} for two guilders", "{who} [slide] two guilders across the table to {mate}" },
})
local promise = engage("promise", {
  makes = owed(mate),
  says = {
    -- The first `when` that holds gives the words. A move is labelled from the plain template.
    when(grasping(mate)) "{who} [promise] half the takings to {mate}, who [agree] a little too quickly",
    when(nervous(mate)) "{who} [promise] half the takings to {mate}, who [swallow] hard and [nod]",
    "{who} [promise] {mate} half the takings",
  },
})

-- Add a row, and a member of the crew has a new trick.
local tricks = {
  { joost, water, "{mate} [wedge] his barge under the water gate and [let] the tide lift it off its pins" },
  { sabine, front, "{mate} [swoon] on the front steps as a Polish countess, and [be] carried in to supper" },
  { wessel, garden, "{mate} [coax] the garden door open with goose fat and a bent fork" },
  { pim, roof, "{mate} [go] up a neighbour's chimney and [unlatch] the Burgomaster's skylight" },
  { joost, dog, "{mate} [tip] a bucket of live eels through the scullery window, and the mastiff [go] to see" },
  { pim, dog, "{mate} [lower] the baker's cat down the kitchen flue, and the mastiff [leave] its post" },
  { sabine, box, "{mate} [dance] one pavane with the Burgomaster and [come] away with the key of the strongbox" },
  { wessel, box, "{mate} [file] a key for the strongbox, having made its lock in 1611" },
}

local tellings = { "{mate} [see] to {job}" }
for _, trick in ipairs(tricks) do
  start { can(trick[1], trick[2]) }
  table.insert(tellings, when(all { same(mate, trick[1]), same(job, trick[2]) })(trick[3]))
end

local help = action "help" {
  mate,
  job,
  by = mate,
  needs = {
    { engaged(mate), can(mate, job), no(done(job)), no(carrying) },
    when(same(job, dog)) { at(griet, passage) }, -- A distraction does not last.
    when(same(job, box)) { at(griet, cabinet) },
    when(different(job, dog, box)) { at(griet, market), every(way) { no(done(way)) } },
  },
  makes = done(job),
  says = tellings,
}

-- Nobody makes a noise over a job for which there is a friend at hand.
local function unaided(which)
  return every(mate) { no(all { engaged(mate), can(mate, which) }) }
end

-- The wall -----------------------------------------------------------------------------------------

local enter = action "enter" {
  who,
  way,
  by = who,
  needs = { at(who, market), done(way) },
  makes = { at(who, passage), came_by(way) },
  says = {
    when(same(way, water)) "{who} [wade] in through the Burgomaster's peat cellar",
    when(same(way, front)) "{who} [hurry] in after the countess with the smelling salts, and [take] a wrong turning",
    when(same(way, garden)) "{who} [creep] in between the beds that she had dug herself",
    when(same(way, roof)) "{who} [cross] the leads and [drop] into the linen room",
    "{who} [go] in by {way}",
  },
  tags = { scene = "{way}" },
}

action "break in" {
  who,
  by = who,
  needs = { at(who, market), every(way) { unaided(way) } },
  makes = { at(who, passage), noise },
  says = "{who} [break] a pane and [climb] in at the pantry",
  weight = 0.4,
}

-- The mastiff --------------------------------------------------------------------------------------

action "feed" {
  who,
  by = who,
  needs = { at(who, passage), has(who, sausage), no(done(dog)) },
  makes = { done(dog), no(has(who, sausage)) },
  says = "{who} [buy] off the mastiff with the sausage",
}

action "go up" {
  who,
  by = who,
  needs = { at(who, passage), done(dog) },
  makes = at(who, cabinet),
  says = { "{who} [steal] up to the Burgomaster's cabinet", "{who} [tiptoe] upstairs in her stockings" },
}

action "dash" {
  who,
  by = who,
  needs = { at(who, passage), no(done(dog)), unaided(dog), no(has(who, sausage)) },
  makes = { at(who, cabinet), noise },
  says = "{who} [race] the baying mastiff to the top of the stairs",
  weight = 0.4,
}

happening "creak" {
  who,
  needs = { either { at(who, passage), at(who, cabinet) }, less_than(alarm, 3) },
  makes = noise,
  says = {
    when(exactly(alarm, 0)) "a board [creak] under {who}, and somewhere the snoring [stop]",
    when(exactly(alarm, 1)) "the Burgomaster's parrot [greet] {who} by name",
    "a maid with a candle [walk] straight into {who}",
  },
  weight = 0.5,
}

-- The strongbox ------------------------------------------------------------------------------------

local at_the_box = all { at(who, cabinet), no(carrying) }

action "unlock" {
  who,
  by = who,
  needs = { at_the_box, done(box) },
  makes = carrying,
  says = "{who} [turn] the key and [lift] the bulb from its velvet",
}

action "force" {
  who,
  by = who,
  needs = { at_the_box, unaided(box), has(who, crowbar) },
  makes = { carrying, noise },
  says = "{who} [crack] the strongbox with the crowbar and [pocket] the bulb",
}

action "smash" {
  who,
  by = who,
  needs = { at_the_box, unaided(box), no(has(who, crowbar)) },
  makes = { carrying, add(alarm, 2) },
  says = "{who} [heave] the strongbox onto the tiles and [pick] the bulb out of the wreck",
  weight = 0.4,
}

local swap = action "swap" {
  who,
  decoy,
  by = who,
  needs = { at(who, cabinet), carrying, has(who, decoy), no(disguised) },
  makes = { disguised, swapped, no(has(who, decoy)) },
  says = "{who} [tuck] {decoy} into its place",
}

local frame = action "frame" {
  who,
  mate,
  by = who,
  needs = { at(who, cabinet), carrying, owed(mate), no(disguised) },
  makes = { disguised, framed, no(owed(mate)) },
  says = "{who} [leave] {mate's} cap beside the empty box",
}

-- The getaway --------------------------------------------------------------------------------------

-- Now the promises fall due.
local out = all {
  { at(who, dunes), away(who) },
  every(mate) { when(all { owed(mate), grasping(mate) }) { wants(mate, collected(mate)) } },
  every(mate) { when(all { owed(mate), nervous(mate) }) { wants(mate, safe(mate)) } },
}

action "bolt" {
  who,
  by = who,
  needs = { at(who, cabinet), carrying, no(disguised) },
  makes = { out, noise },
  says = {
    when(at_least(alarm, 2)) "{who} [jump] for the canal, and [be] fished out by the watch",
    when(at_least(alarm, 1)) "{who} [jump] for the canal just as the Burgomaster [burst] in with a poker",
    "{who} [make] for the dunes, leaving the box empty",
  },
}

action "leave" {
  who,
  by = who,
  needs = { at(who, cabinet), disguised },
  makes = out,
  says = {
    when(came_by(water)) "{who} [leave] Haarlem flat on her back under a load of peat",
    when(came_by(front)) "{who} [leave] by the front door, and a footman [hold] it for her",
    when(came_by(roof)) "{who} [leave] over the roofs as St Bavo's [strike] two",
    when(came_by(garden)) "{who} [leave] by the garden, and [rake] the gravel behind her",
    "{who} [slip] out of the house to the dunes",
  },
}

-- Thieves fall out ---------------------------------------------------------------------------------

local due = all { away(who), owed(mate) }
local paid_off = all { no(owed(mate)), collected(mate), safe(mate) }

local grab = action "grab" {
  mate,
  who,
  by = mate,
  needs = { due, grasping(mate) },
  makes = { paid_off, lost, when(same(mate, joost)) { eaten } },
  says = "{mate} [embrace] {who} warmly at the town gate, and [be] a mile off before she [miss] the bulb",
  tags = { music = "sting" },
}

-- A joint action, which each takes for a reason of their own.
local fool = action "fool" {
  who,
  mate,
  decoy,
  by = { who, mate },
  needs = { due, grasping(mate), has(who, decoy) },
  makes = { paid_off, no(has(who, decoy)) },
  says = {
    when(same(mate, joost)) "{who} [let] {mate} pick her pocket, and he [pole] away to Leiden with {decoy}",
    when(same(mate, sabine)) "{who} [look] the other way, and {mate} [take] the Paris coach with {decoy} in her muff",
    "{who} [let] {mate} steal {decoy}",
  },
}

action "inform" {
  mate,
  who,
  by = mate,
  needs = { due, nervous(mate) },
  makes = { paid_off, noise },
  says = {
    when(at_least(alarm, 2)) "{mate} [lead] the sheriff's men straight to {who}",
    when(at_least(alarm, 1)) "{mate} [go] to the sheriff and [trade] {who's} name for a pardon",
    "{mate} [go] to the sheriff, who [have] heard of no theft and [tell] him to sleep it off",
  },
}

action "share" {
  who,
  mate,
  by = who,
  needs = { due, gardens(mate) },
  makes = paid_off,
  says = "{who} [pay] {mate} with a bulblet the size of a pea",
}

action "divide" {
  who,
  mate,
  rival,
  by = who,
  needs = { due, owed(rival), grasping(mate), no(gardens(rival)), different(mate, rival) },
  makes = { paid_off, no(owed(rival)), noise },
  says = {
    when(due) "{who} [mention] to {mate} that {rival} [have] the other half, and the watch [have] to part them",
    "{who} [set] {mate} against {rival}",
  },
}

-- The last move ------------------------------------------------------------------------------------

local quits = all { away(who), every(mate) { no(owed(mate)) } }

local plant = action "plant" {
  who,
  by = who,
  needs = quits,
  makes = planted(who),
  says = "{who} [plant] the Black Admiral behind her mother's cabbages",
}

happening "offer" {
  who,
  needs = { away(who), no(offered), no(lost), less_than(alarm, 3) },
  makes = { offered, wants(who, sold(who)) },
  says = "a man from Amsterdam [offer] {who} the price of a house, and no questions",
  weight = 3,
}

action "sell" {
  who,
  by = who,
  needs = { quits, offered },
  makes = sold(who),
  says = "{who} [sell] the bulb for a note of five thousand guilders",
}

-- The start ----------------------------------------------------------------------------------------

start {
  says = "in the winter of 1637 the dearest thing in Haarlem [be] a tulip bulb called the Black Admiral. "
    .. "A gardener named Griet had bred it, and her master the Burgomaster had locked it up and turned her off",
  { map.road(tavern, market), map.together(tavern, griet, joost, sabine, wessel, pim), at(pedlar, market) },
  { grasping(joost), grasping(sabine), nervous(wessel), nervous(pim), gardens(pim) },
  { set(guilders(griet), 3), wants(griet, away(griet)), wants(griet, planted(griet)) },
}
for _, ware in ipairs { onion, shallot, sausage, crowbar } do
  start { has(pedlar, ware), goods.for_sale(ware, 1) }
end

player(griet)

-- Endings, the best first --------------------------------------------------------------------------

-- The planner finds its way by what must be done far better than by what must be avoided. So the best
-- ending lists the quiet way past each obstacle, and does not only ask for a low alarm.
local clean = all { some(way) { came_by(way) }, done(dog), done(box), swapped, at_most(alarm, 1) }

ending "the perfect crime" {
  { planted(griet), clean },
  says = "in April it [come] up as black as a Bible, and the Burgomaster [show] his guests a small white allium",
  tags = { music = "carillon" },
}
ending "hunted" {
  { planted(griet), no(clean), no(framed) },
  says = "it [flower] in April, but by then Griet [be] in Norwich under another name",
}
ending "a friend in irons" {
  { planted(griet), framed },
  says = "it [flower] on the day of the flogging, and Griet [find] that she [can] not look at it",
}
ending "top of the market" {
  sold(griet),
  says = "on Tuesday the market [collapse], and Griet [light] her pipe with the note",
}
ending "double-crossed" { lost, no(eaten), says = "it [flower] at Fontainebleau, under the name of La Belle Sabine" }
ending "breakfast" { eaten, says = "Joost [put] it down by his herring, and his wife [slice] it thin" }
ending "the spinning house" {
  at_least(alarm, 3),
  says = "Griet [get] seven years in the spinning house, and the Burgomaster [overwater] the bulb",
}

-- Tests --------------------------------------------------------------------------------------------

test "nobody leaves without the bulb" { before = { carrying, away(griet), plant } }
test "a door is opened before it is used" { before = { help, enter } }
test "only one who was promised a share turns on Griet" { before = { promise, grab } }
test "no decoy is used twice" { given = swap(griet, onion), never = fool(griet, any, onion) }
test "the best ending betrays no friend" { ending = "the perfect crime", never = frame }
