-- The world that docs/tutorial.md builds, in the order that it builds it.

title "The Lamp at Gull Point"

local Person = kind "Person"
local who = Person "who"
local nell = Person.named "Nell" { pronoun = "she", first = "Nell, the keeper's daughter" }

local lit = fact "lit" { says = "the lamp [be] lit", aims = "[guide] the boats home" }

local light = action "light" { who, by = who, makes = lit, says = "{who} [light] the great lamp" }

start { wants(nell, lit), says = "a storm [come] on at dusk, with all the boats still out" }
ending "harbour" { lit, says = "one by one, the boats [come] in out of the dark" }

-- Places, from a kit.
local map = require("travel").new { who = Person, says = "{who} [run] to {to}" }
local cottage, quay = map.Place.named "the cottage", map.Place.named "the quay"
local tower = map.Place.named "the tower"

light { needs = map.at(who, tower) }
start { map.at(nell, cottage), map.route { cottage, quay } }

-- The missing road.
start { map.route { quay, tower } }

-- A second character, who has what Nell needs.
local other = Person "other"
local silas = Person.named "Silas" { pronoun = "he", first = "Silas the chandler" }
local has_oil = fact "has oil" { who, one = who, says = "{who} [have] the last can of oil" }
local meet = all { map.together(quay, who, other), different(who, other) }

local give = action "give" {
  who,
  other,
  by = who,
  needs = { meet, has_oil(who) },
  makes = has_oil(other),
  says = "{who} [hand] {other} the oil",
}

light { needs = has_oil(nell) }
start { map.at(silas, quay), has_oil(silas) }

-- His motive.
has_oil { aims = "[let] {who} have the oil" }

local plead = action "plead" {
  who,
  other,
  by = who,
  needs = { meet, has_oil(other) },
  makes = wants(other, has_oil(who)),
  says = "{who} [plead] with {other}",
}

-- A number.
local goodwill = number "goodwill" { who, max = 2 }

local help = action "help" {
  who,
  other,
  by = who,
  needs = { meet, has_oil(other) },
  makes = add(goodwill(other), 1),
  says = {
    when(at_least(goodwill(other), 1)) "{who} [bail] out {other's} cellar",
    "{who} [help] {other} with the shutters",
  },
}

plead { needs = at_least(goodwill(other), 2) }

-- A second ending.
local wrecked = fact "wrecked" { aims = "[have] a wreck to salvage" }

action "lure" {
  who,
  by = who,
  needs = { has_oil(who), map.at(who, quay), no(lit) },
  makes = wrecked,
  says = "{who} [hang] a false light over the reef",
}

start { wants(silas, wrecked) }
ending "wreck" { wrecked, says = "by morning the beach [be] strewn with barrels" }

-- Story tests.
test "the oil is earned" { before = { help, give, light } }

-- The player.
player(nell)

-- A change made during play.
plead { says = "{who} [tell] {other} that her father [be] in the last boat" }
