local Place, Person = kind "Place", kind "Person"
local who, from, to = Person "who", Place "from", Place "to"

local at = fact "at" { who, to, says = "{who} [be] at {to}" }
local road = fact "road" { from, to }

action "walk" {
  who,
  from,
  to,
  by = who,
  needs = { at(who, from), road(from, to) },
  makes = { at(who, to), no(at(who, from)) },
  says = "{who} [walk] to {to}",
}

local ada = Person.named "Ada" { pronoun = "she" }
local mill, fair = Place.named "the mill", Place.named "the fair"

start { at(ada, mill), road(mill, fair), wants(ada, at(ada, fair)) }
ending { at(ada, fair) }
