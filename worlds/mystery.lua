-- A murder mystery in which anyone may have done it. You are Effie, who works the hotel's switchboard
-- and so hears everything. Knowing is easy; the inspector wants three proofs, and has four hours.
--
-- Things to steal:
--   * A story in acts, each of which needs a fact from the last, with no map to walk about.
--   * Methods as rows of a table, from which the facts and the wording are made.
--   * Cover-ups that each hide one clue and leave another, so that the detection follows from them.
--   * A clock that only the player's moves wind down.

title "Death at Skerrow Hydro"

-- The cast -----------------------------------------------------------------------------------------
-- A kind with one member lets a template name that character: {host}, {sleuth}, {officer}.

local Suspect, Host, Sleuth, Officer = kind "Suspect", kind "Host", kind "Sleuth", kind "Officer"
local Means, Room = kind "Means", kind "Room"
local who, other, host = Suspect "who", Suspect "other", Host "host"
local sleuth, officer, means, room = Sleuth "sleuth", Officer "officer", Means "means", Room "room"

local effie = Sleuth.named "Effie" { pronoun = "she", first = "Effie, the night operator" }
Host.named "Sir Magnus" { pronoun = "he", first = "Sir Magnus Crale, the proprietor" }
Officer.named "Inspector Baird" { pronoun = "he", later = "the inspector" }

local wife = Suspect.named "Lady Crale" { pronoun = "she", tags = { portrait = "crale.png" } }
local doctor = Suspect.named "Dr Lennox" { pronoun = "he", first = "Dr Lennox, the house physician" }
local major = Suspect.named "Major Tull" { pronoun = "he", first = "Major Tull, the manager", later = "the Major" }
local garvie = Suspect.named "Mrs Garvie" { pronoun = "she", first = "Mrs Garvie, the bath attendant" }

local study, boilers = Room.named "the study", Room.named "the boiler house"
local boots, office = Room.named "the boot room", Room.named "the office"

-- Facts and numbers --------------------------------------------------------------------------------
-- A fact with `says` is told when it first matters. One without is bookkeeping.

local loves = fact "loves" { who, other, says = "{who} [be] in love with {other}" }
local owes = fact "owes" { who, other, says = "{who} [owe] {other} an old kindness" }
local in_debt = fact "in debt" { who, says = "{who} [be] deep in debt" }
local can_get = fact "can get" { who, means }
local scene = fact "scene" { means, room }

local aggrieved, armed = fact "aggrieved" { who }, fact "armed" { who, means }
local dead = fact "dead" { host, aims = { "[kill] {host}", "[put] an end to {host}" } }
local guilty = fact "guilty" { who, one = who }
local covered = fact "covered" { who, aims = { "{who} [cover] {who's} tracks", "{who} [escape] the rope" } }
local clue = fact "clue" { room }
local framed, lying = fact "framed" {}, fact "lying" { other }

local saw = fact "saw" { other }
local paid = fact "paid" { other, aims = "{other} [lay] hands on fifty pounds" }
local drowned = fact "drowned" { other, aims = "[silence] {other} for good" }
local heard = fact "heard" { other } -- The inspector has had what this one can tell him.

local listens = fact "listens" { sleuth, says = "{sleuth} [hear] every word that [cross] the switchboard" }
local warned = fact "warned" { host, aims = "[put] {host} on his guard" }
local confidant = fact "confidant" { other, one = other }
local rung, landed = fact "rung" {}, fact "landed" {}
local guarded, waiting, sacked = fact "guarded" {}, fact "waiting" {}, fact "sacked" {}
local cornered = fact "cornered" { sleuth, aims = "[stop] {sleuth's} mouth" }
local settled = fact "settled" { who, aims = { "[make] {who} answer for it", "[bring] it home to {who}" } }

-- The three legs of the case, each of which can be had in several ways, and the time there is for them.
local traced, placed, explained = fact "traced" {}, fact "placed" {}, fact "explained" {}
local hours = number "hours" { max = 4, default = 4 }

-- How it all comes out. `one` makes these exclusive, and the endings read them.
local Verdict = kind "Verdict"
local verdict = fact "verdict" { Verdict "verdict", one = Verdict "verdict" }
local open, solved, spared = Verdict.named "open", Verdict.named "solved", Verdict.named "spared"
local sold, miscarried = Verdict.named "sold", Verdict.named "miscarried"
local escaped, silenced = Verdict.named "escaped", Verdict.named "silenced"

able(who) { verdict(open), no(drowned(who)) }
able(sleuth) { verdict(open), no(waiting) }
able(officer) { verdict(open) }

-- The methods --------------------------------------------------------------------------------------
-- Add a row, and there is a new way to die, with its own room and clue. The words name {means} and
-- {room}, so that a story can be read back from its prose.

local methods = {
  {
    means = "the veronal",
    room = "the bedroom",
    open_to = { doctor, wife },
    fetch = "{who} [slip] {means} out of the dispensary",
    kill = "at bedtime {who} [stir] sixty grains into {host's} hot whisky, and [sit] with him until it [be] over",
    find = "{sleuth} [fish] the bottle from under the rug in {room}, with {who's} thumb printed on the label",
  },
  {
    means = "the galvanic bath",
    room = "the bath house",
    open_to = { doctor, garvie, major },
    fetch = "{who} [bridge] the fuse of {means} with a nail",
    kill = "when {host} [lie|lay] down for his nightly tingle, {who} [throw] the switch, and every lamp [dip]",
    find = "{sleuth} [comb] {room} and [find] the nail, and a scorched glove with {who's} laundry mark",
  },
  {
    means = "curling stone",
    room = "the stairwell",
    open_to = { major, garvie, wife },
    fetch = "{who} [lug] {means} up to the third landing",
    kill = "as {host} [stop] to wind the hall clock, {who} [ease] forty pounds of granite over the banister",
    find = "{sleuth} [climb] {room} and [pick] a thread of {who's} dressing gown off the banister",
  },
}

local fetches, kills = { "{who} [see] to {means}" }, { "{who} [kill] {host} with {means}" }
local finds, scene_is_clean = {}, {}
for index, method in ipairs(methods) do
  local its_means, its_room = Means.named(method.means), Room.named(method.room)
  start { scene(its_means, its_room) }
  for _, suspect in ipairs(method.open_to) do
    start { can_get(suspect, its_means) }
  end
  table.insert(fetches, when(same(means, its_means))(method.fetch))
  table.insert(kills, when(same(means, its_means))(method.kill))
  finds[index] = when(all { clue(room), same(room, its_room) })(method.find)
  scene_is_clean[index] = no(clue(its_room))
end

-- Act one: the quarrel -----------------------------------------------------------------------------

-- A happening needs no reason, which makes it the place to hand out motives.
local quarrel = happening "quarrel" {
  host,
  who,
  needs = { no(dead(host)), every(other) { no(aggrieved(other)) } },
  makes = { aggrieved(who), wants(who, dead(host)), wants(effie, warned(host)) },
  says = {
    when(same(who, wife)) "{host} [ring] {who} at six with news of a fresh will, in which she [get] the piano",
    when(same(who, doctor)) "{host} [ring] {who} at six with a letter from a university that had never heard of him",
    when(same(who, major)) "{host} [ring] {who} at six with news of auditors on the morning boat",
    when(same(who, garvie)) "{host} [ring] {who} at six with notice to quit, a drowned son being no excuse for late rent",
    "{host} [ring] {who} at six with bad news",
  },
}

local warn = action "warn" {
  sleuth,
  host,
  who,
  by = sleuth,
  needs = { listens(sleuth), aggrieved(who), no(dead(host)) },
  makes = { warned(host), clue(study) },
  says = {
    -- A move is labelled from the plain template, so the longer telling goes under a `when`.
    when(aggrieved(who)) "{sleuth} [warn] {host}, who only [laugh] and [jot] something in his diary",
    "{sleuth} [warn] {host} about {who}",
  },
}

action "befriend" {
  sleuth,
  other,
  by = sleuth,
  needs = { listens(sleuth), no(landed), no(guilty(other)), no(drowned(other)), every(who) { no(confidant(who)) } },
  makes = confidant(other),
  says = { "{sleuth} [make] a friend of {other} over cocoa", "{sleuth} [put] through a free trunk call for {other}" },
  weight = 0.5,
}

-- Act two: the murder ------------------------------------------------------------------------------

action "prepare" {
  who,
  means,
  by = who,
  needs = { aggrieved(who), can_get(who, means), every(Means "any") { no(armed(who, Means "any")) } },
  makes = armed(who, means),
  says = fetches,
}

local murder = action "murder" {
  who,
  host,
  means,
  by = who,
  needs = { armed(who, means), no(dead(host)) },
  makes = {
    { dead(host), guilty(who), every(room) { when(scene(means, room)) { clue(room) } } },
    { wants(who, covered(who)), wants(effie, settled(who)) },
  },
  says = kills,
  tags = { music = "sting", animation = "{means}" },
}

happening "glimpse" {
  other,
  who,
  needs = { guilty(who), different(who, other), no(landed), every(Suspect "any") { no(saw(Suspect "any")) } },
  makes = saw(other),
  says = {
    "{other} [see] {who} on the back stairs, shoes in hand",
    "{other} [meet] {who} on the back stairs, very white and out of breath",
  },
}

-- Act three: the cover-up --------------------------------------------------------------------------

local function cover_up(name, plan)
  local declared = action(name) {
    who,
    by = who,
    needs = { guilty(who), no(covered(who)) },
    makes = covered(who),
  }
  declared(plan)
  return declared
end

cover_up("burn", {
  makes = { scene_is_clean, clue(boilers) },
  says = "{who} [go] over the spot on hands and knees, and [feed] a bundle to the furnace",
})
local frame = cover_up("frame", {
  makes = { scene_is_clean, clue(boots), framed },
  says = "{who} [hide] the dead man's watch among the brushes of Davy, the boot boy",
})
cover_up("forge", {
  makes = { clue(office), no(clue(study)) },
  says = "{who} [type] a letter from an anarchist on the office Remington, and [sweep] the study bare",
})

local alibi = action "alibi" {
  who,
  other,
  by = who,
  with = other, -- Takes part, and needs no motive.
  needs = { guilty(who), no(covered(who)), either { loves(other, who), owes(other, who) } },
  makes = { covered(who), lying(other) },
  says = "{who} [beg] {other} to swear that they had been at cribbage all night",
}

-- A witness has plans too, and they collide with the murderer's.
local blackmail = action "blackmail" {
  other,
  who,
  by = other,
  needs = { in_debt(other), saw(other), guilty(who), no(paid(other)), no(lying(other)), no(heard(other)) },
  makes = { paid(other), wants(who, drowned(other)) },
  says = "{other} [ask] {who} for a little loan, and [get] it in new notes",
  weight = 3,
}

local drown = action "drown" {
  who,
  other,
  by = who,
  needs = { guilty(who), paid(other), no(drowned(other)), no(heard(other)), no(loves(who, other)) },
  makes = drowned(other),
  says = "{who} [invite] {other} to the end of the pier for the second instalment, and [come] back alone",
  weight = 2,
}

-- Act four: the inquiry ----------------------------------------------------------------------------

action "ring" {
  sleuth,
  host,
  by = sleuth,
  needs = { listens(sleuth), dead(host), no(rung) },
  makes = rung,
  says = "{sleuth} [ring] the police at Oban",
}

-- The story must not hang on the player: if she never rings, it goes on without her, at a cost.
happening "outcry" {
  host,
  needs = { dead(host), no(rung), some(who) { covered(who) } },
  makes = { rung, subtract(hours, 1) },
  says = "a chambermaid [find] {host}, and an hour [pass] before anyone [think] of the police",
  weight = 0.5,
}

local arrive = happening "arrive" {
  officer,
  needs = { rung, no(landed), some(who) { covered(who) } },
  makes = landed,
  says = "at dawn {officer} [land] from the mail boat, with {hours|hour} to find a clue, a witness and a motive",
}

-- What every inquiry needs and costs. Only these wind the clock down.
local in_time, an_hour = all { rung, landed, at_least(hours, 1) }, subtract(hours, 1)

local function found_in(where, says)
  return when(all { clue(room), same(room, where) })(says)
end

local searched = fact "searched" { room }
action "search" {
  sleuth,
  room,
  who,
  by = sleuth,
  needs = { in_time, guilty(who), no(searched(room)) },
  makes = {
    an_hour,
    searched(room),
    when(clue(room)) { when(same(room, study)) { explained }, when(different(room, study)) { traced } },
  },
  says = {
    when(no(clue(room))) "{sleuth} [waste] an hour in {room}, which [leave] {hours|hour} to go",
    found_in(study, "{sleuth} [open] the diary in {room} at its last entry: {who's} name, twice underlined"),
    found_in(boilers, "{sleuth} [rake] out the furnace in {room}, and [find] {who's} key ring among the clinker"),
    found_in(boots, "{sleuth} [find] {who's} heel printed in the blacking on the floor of {room}"),
    found_in(
      office,
      "{sleuth} [unwind] the ribbon in {room}, and [find] the anarchist misspelling the same words as {who}"
    ),
    "{sleuth} [search] {room}",
    table.unpack(finds),
  },
}

action "question" {
  sleuth,
  other,
  who,
  by = sleuth,
  needs = { in_time, guilty(who), either { saw(other), lying(other) }, no(heard(other)) },
  makes = {
    an_hour,
    -- A witness who is not a friend talks only if there is something to hold over them.
    when(either { confidant(other), lying(other), paid(other) }) { heard(other), no(lying(other)), placed },
  },
  says = {
    when(drowned(other)) "when the tide [bring] {other} in, {sleuth} [prise] {who's} button from the cold fist",
    when(lying(other)) "{sleuth} [ask] who had won at cribbage, and {other} [break] down and [take] it all back",
    when(paid(other)) "{sleuth} [ask] about fifty pounds in new notes, until {other} [give] up {who's} name",
    when(confidant(other)) "{sleuth} [sit] with {other} until it all [come] out about the back stairs",
    when(saw(other)) "{sleuth} [spend] an hour on {other}, who [have] nothing to say to a telephone girl",
    "{sleuth} [follow] up {other's} part in the night",
  },
}

action "gossip" {
  sleuth,
  other,
  who,
  by = sleuth,
  with = other,
  needs = { in_time, guilty(who), confidant(other), different(who, other), no(explained) },
  makes = { an_hour, explained },
  says = {
    when(same(who, wife)) "over a pot of tea {sleuth} [get] {other} to remember witnessing a new will",
    when(same(who, doctor)) "over a pot of tea {sleuth} [get] {other} to remember a diploma with the name scraped off",
    when(same(who, major)) "over a pot of tea {sleuth} [get] {other} to remember a second set of books",
    when(same(who, garvie)) "over a pot of tea {sleuth} [get] {other} to remember whose rotten boat it had been",
    "{sleuth} [gossip] with {other}",
  },
}

-- A motive that is always to be had, at a price that the endings count.
action "own up" {
  sleuth,
  officer,
  who,
  by = sleuth,
  needs = { in_time, guilty(who), no(explained) },
  makes = { an_hour, explained, sacked },
  says = "{sleuth} [confess] to listening in, and [repeat] the six o'clock call to {officer}",
}

local guard = action "ask for a guard" {
  sleuth,
  officer,
  by = sleuth,
  needs = { in_time, traced, explained, no(placed), no(guarded) },
  makes = { an_hour, guarded },
  says = "{sleuth} [talk] {officer} into hiding behind the switchboard",
}

action "bluff" {
  sleuth,
  who,
  by = sleuth,
  needs = { in_time, guilty(who), no(placed), no(cornered(sleuth)) },
  makes = { an_hour, waiting, wants(who, cornered(sleuth)) },
  says = { when(guilty(who)) '{sleuth} [ring] {who} and [whisper], "I heard everything."', "{sleuth} [bluff] {who}" },
}

happening "click" {
  who,
  sleuth,
  needs = { landed, guilty(who), verdict(open), no(wants(who, cornered(sleuth))) },
  makes = wants(who, cornered(sleuth)),
  says = "{who} [lift] the receiver and [catch] the sound of {sleuth} breathing",
  weight = 0.3,
}

-- A character acts only toward a goal that is then reached. To let an attack fail, make its goal the
-- attempt, and let the state decide what comes of it.
local attack = action "attack" {
  who,
  sleuth,
  by = who,
  needs = { landed, guilty(who), no(cornered(sleuth)) },
  makes = { cornered(sleuth), no(waiting), when(guarded) { placed }, when(no(guarded)) { verdict(silenced) } },
  says = {
    when(guarded) "{who} [creep] up on {sleuth} with a length of flex, and a large hand [close] on the wrist",
    "{who} [creep] up on {sleuth} with a length of flex",
  },
  tags = { music = "sting" },
}

-- Act five: the reckoning --------------------------------------------------------------------------

local accuse = action "accuse" {
  sleuth,
  who,
  by = sleuth,
  needs = { guilty(who), traced, placed, explained, every(other) { either { no(lying(other)), drowned(other) } } },
  makes = { settled(who), verdict(solved) },
  says = {
    when(same(who, wife)) "in the palm court {sleuth} [lay] it all out, and {who} [finish] her tea and [ask] for her furs",
    when(same(who, doctor)) "in the palm court {sleuth} [lay] it all out, and {who} [give] the police his real name",
    when(same(who, major)) "in the palm court {sleuth} [lay] it all out, and {who} [get] as far as the putting green",
    when(same(who, garvie)) "in the palm court {sleuth} [lay] it all out, and {who} [say] that she would do it again",
    "{sleuth} [accuse] {who}",
  },
}

action "spare" {
  sleuth,
  who,
  by = sleuth,
  needs = { guilty(who), traced, explained, no(framed), no(cornered(sleuth)), every(other) { no(drowned(other)) } },
  makes = { settled(who), verdict(spared) },
  says = "{sleuth} [hear] {who} out, and [drop] the evidence off the pier",
}

action "sell" {
  sleuth,
  who,
  by = sleuth,
  needs = { guilty(who), traced, no(cornered(sleuth)) },
  makes = { settled(who), verdict(sold) },
  says = "{sleuth} [sell] {who} her silence for two hundred pounds",
}

-- In play these wait until no better ending is left, or the player has long dawdled.
happening "wrong arrest" {
  officer,
  needs = { landed, framed, no(waiting), verdict(open) },
  makes = verdict(miscarried),
  says = "with the boat whistling, {officer} [turn] out the boot room, [find] the watch, and [take] Davy by the collar",
}

happening "sail" {
  officer,
  who,
  needs = { landed, guilty(who), no(framed), no(waiting), verdict(open) },
  makes = verdict(escaped),
  says = "with the boat whistling, {officer} [shut] his notebook and [thank] {who} for being so helpful",
}

-- The start ----------------------------------------------------------------------------------------

start {
  says = "in November 1929 a gale [blow] round Skerrow Hydro, where the rich [come] to be cured of nothing much",
  { verdict(open), listens(effie) },
  { loves(doctor, wife), loves(wife, doctor), owes(major, wife), owes(garvie, doctor), owes(garvie, major) },
  { owes(doctor, garvie), in_debt(major), in_debt(wife) },
  every(who) { when(either { same(who, major), same(who, wife) }) { wants(who, paid(who)) } },
}

player(effie)

-- Endings, the best first --------------------------------------------------------------------------

ending "justice" {
  verdict(solved),
  no(sacked),
  says = "the newspapers [give] the credit to Inspector Baird, and Effie [put] their calls through",
  tags = { music = "reel" },
}
ending "dismissed" {
  verdict(solved),
  sacked,
  says = "the mail boat [leave] with a murderer in the cabin, and Effie on deck without a reference",
}
ending "mercy" { verdict(spared), says = "nobody on Skerrow ever [speak] of it, or of Sir Magnus" }
ending "hush money" {
  verdict(sold),
  says = "Effie [open] a hat shop in Glasgow, and never again [drink] anything that she had not poured herself",
}
ending "unsolved" { verdict(escaped), says = "the Hydro [open] again at Easter, and Effie [keep] her door locked" }
ending "miscarriage" { verdict(miscarried), says = "the jury [be] out for eleven minutes" }
ending "dead line" { verdict(silenced), says = "all that day the lamps [wink] on the switchboard, and nobody [answer]" }

-- Tests --------------------------------------------------------------------------------------------

test "the murder comes before the inspector arrives" { before = { quarrel, murder, arrive } }
test "nobody is warned too late" { given = warn, sometime = murder }
test "only a blackmailer is drowned" { before = { blackmail, drown } }
test "an alibi is broken before the arrest" { given = { alibi, accuse }, finally = some(other) { heard(other) } }
test "Davy is taken only if he was framed" { ending = "miscarriage", sometime = frame }
test "Effie survives an attack only with a guard" { ending = "justice", given = attack, before = { guard, attack } }
