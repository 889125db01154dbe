-- The world in which planners are checked. Ada can reach the fair at once, or by the ford.

local Place, Person = kind "Place", kind "Person"
local who, from, to = Person "who", Place "from", Place "to"

local at = fact "at" { who, to }
local road = fact "road" { from, to }

action "walk" {
  who,
  from,
  to,
  by = who,
  needs = { at(who, from), road(from, to) },
  makes = { at(who, to), no(at(who, from)) },
}

local ada = Person.named "Ada" { pronoun = "she" }
local mill, ford, fair = Place.named "the mill", Place.named "the ford", Place.named "the fair"

start { at(ada, mill), road(mill, fair), road(mill, ford), road(ford, fair), wants(ada, at(ada, fair)) }
ending { at(ada, fair) }
