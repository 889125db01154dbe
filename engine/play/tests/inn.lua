title "The Inn"

local Person, Room = kind "Person", kind "Room"
local who, other, from, to = Person "who", Person "other", Room "from", Room "to"

local at = fact "at" { who, to, says = "{who} [be] in {to}" }
local door = fact "door" { from, to }
local cook = fact "cook" { who }
local oven = fact "oven" { to }
local dough, loaf = fact "dough" {}, fact "loaf" { says = "there [be] bread" }
local fed = fact "fed" { who, says = "{who} [be] well fed" }
local danced = fact "danced" { who, says = "{who} [have] danced" }
local burnt = fact "burnt" { says = "the inn [lie] in ashes" }
local wood = fact "wood" { says = "there [be] firewood" }
local sold = fact "sold" { says = "the oven [be] gone" }

local walk = action "walk" {
  who,
  from,
  to,
  by = who,
  needs = { at(who, from), door(from, to) },
  makes = { at(who, to), no(at(who, from)) },
  says = "{who} [walk] to {to}",
  tags = { sound = "steps of {who}" },
}
action "knead" { who, by = who, needs = cook(who), makes = dough, says = "{who} [knead] the dough" }
action "bake" { who, by = who, needs = { cook(who), dough, wood, no(sold) }, makes = loaf, says = "{who} [bake]" }
action "eat" { who, to, by = who, needs = { loaf, at(who, to), oven(to) }, makes = fed(who), says = "{who} [eat]" }
action "dance" {
  who,
  other,
  to,
  by = { who, other },
  needs = { different(who, other), at(who, to), at(other, to) },
  makes = { danced(who), danced(other) },
  says = "{who} [dance] with {other}",
}

local ada, bram, cy = Person.named "Ada", Person.named "Bram", Person.named "Cy"
local hall, kitchen, cellar = Room.named "the hall", Room.named "the kitchen", Room.named "the cellar"

action "chop" { by = ada, needs = at(ada, hall), makes = wood, says = "Ada [chop] wood" }
action "sell" { by = ada, makes = sold, says = "Ada [sell] the oven" }
action "torch" { by = ada, needs = at(ada, kitchen), makes = burnt, says = "Ada [drop] the lamp" }

start {
  { door(hall, kitchen), door(kitchen, hall), door(hall, cellar), oven(kitchen) },
  { at(ada, hall), at(bram, hall), at(cy, hall), cook(bram) },
  { wants(bram, fed(bram)), wants(cy, danced(cy)) },
}
never { walk(any, any, cellar) }
player(ada)

ending "supper" { fed(bram) }
ending "fire" { burnt }
