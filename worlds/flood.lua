-- A village under a dam, on the night that the river rises.
--
-- A small world about consequences. Actions do one thing each, and the rest follows by itself:
-- `every` reaches all things of a kind, `when` makes an effect depend on how things stood, and a
-- trigger fires whenever its condition comes true, whatever brought that about.

title "The Flood"

local Villager = kind "Villager"
local who, other = Villager "who", Villager "other"

local asleep =
  fact "asleep" { who, says = "{who} [be] fast asleep", says_not = "{who} [be] awake", aims_not = "[wake] {who}" }

local map = require("travel").new {
  who = Villager,
  needs = function(traveller)
    return no(asleep(traveller))
  end,
  says = { "{who} [run] to {to}", "{who} [hurry] through the rain to {to}" },
  stays = "{who} [live] at {place}",
}
local at, place = map.at, map.Place "place"

local low = fact "low" { place }
local high = fact "high" { place, says = "{place} [stand] high above the river" }
local belfry = fact "belfry" { place, says = "{place} [have] a great bronze bell" }
local rising = fact "rising" {}
local flooded = fact "flooded" { place, says = "{place} [lie] under water" }
local safe = fact "safe" { who, says = "{who} [be] safe", aims = "{who} [reach] safety" }
local cares = fact "cares" { who, other, says = "{who} [look] after {other}" }

-- Only those who are awake hear the storm, and each wants to wake whoever is in their care.
happening "storm" {
  needs = no(rising),
  makes = {
    rising,
    every(who, other) {
      when(no(asleep(who)), cares(who, other), asleep(other)) { wants(who, no(asleep(other))) },
    },
  },
  says = {
    "one night a storm [break] and the river [begin] to rise",
    "after a week of rain the old dam [begin] to crack",
  },
}

action "shake" {
  who,
  other,
  place,
  by = who,
  needs = { no(asleep(who)), asleep(other), map.together(place, who, other) },
  makes = no(asleep(other)),
  says = { "{who} [shake] {other} awake", "{who} [pull] {other} out of bed" },
}

action "ring the bell" {
  who,
  place,
  by = who,
  needs = { no(asleep(who)), at(who, place), belfry(place) },
  makes = every(other) { when(asleep(other)) { no(asleep(other)) } },
  says = { "{who} [ring] the bell", "{who} [haul] on the bell rope" },
}

-- The ending needs the flood, and this is what makes it wait for the last villager.
happening "burst" {
  needs = { rising, every(who) { safe(who) } },
  makes = { no(rising), every(place) { when(low(place)) { flooded(place) } } },
  says = { "the dam [burst]", "with a roar the dam [give] way" },
}

trigger "fear" {
  who,
  needs = { rising, no(asleep(who)) },
  makes = wants(who, safe(who)),
}

trigger "refuge" {
  who,
  place,
  needs = { at(who, place), high(place) },
  makes = safe(who),
}

local mara = Villager.named "Mara" { pronoun = "she", first = "a miller named Mara" }
local tobin = Villager.named "Tobin" { pronoun = "he", first = "an old man named Tobin" }
local mill, cottage = map.Place.named "the mill", map.Place.named "the cottage"
local chapel, hill, tower =
  map.Place.named "the chapel", map.Place.named "the hilltop", map.Place.named "the watchtower"

start {
  map.route { mill, cottage, hill },
  map.route { mill, chapel, tower },
  map.route { cottage, tower },
  { low(mill), low(cottage), high(hill), high(tower), belfry(chapel) },
  { at(mara, mill), cares(mara, tobin) },
  { at(tobin, cottage), asleep(tobin) },
}

ending { flooded(mill), every(who) { safe(who) } }
