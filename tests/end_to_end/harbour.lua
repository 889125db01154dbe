-- Ada can eat, save, or burn the nets and be left with neither.
local Person, Place = kind "Person", kind "Place"
local who, to = Person "who", Place "to"

local at = fact "at" { who, to, one = to, says = "{who} [be] at {to}" }
local gold = number "gold" { who, max = 4, says = "{who} [have] {gold|coin}" }
local fed = fact "fed" { who, says = "{who} [be] fed" }
local nets = fact "nets" { says = "the nets [be] whole" }
local winged = fact "winged" { who }

local ada = Person.named "Ada" { pronoun = "she", tags = { portrait = "ada.png" } }
local docks, inn = Place.named "the docks", Place.named "the inn"

action "walk" { who, to, by = who, needs = no(at(who, to)), makes = at(who, to), says = "{who} [walk] to {to}" }
local haul = action "haul" {
  who,
  by = who,
  needs = { at(who, docks), nets },
  makes = add(gold(who), 1),
  says = "{who} [haul] the nets",
}
local burn = action "burn" {
  who,
  by = who,
  needs = { at(who, docks), nets },
  makes = no(nets),
  says = "{who} [burn] the nets",
}
local dine = action "dine" {
  who,
  by = who,
  needs = { at(who, inn), at_least(gold(who), 2) },
  makes = { subtract(gold(who), 2), fed(who) },
  says = "{who} [dine]",
  tags = { animation = "eat" },
}
local fly = action "fly" { who, by = who, needs = winged(who), makes = at(who, inn) }

start { at(ada, docks), nets, wants(ada, fed(ada)), wants(ada, at_least(gold(ada), 4)) }
player(ada)

ending "supper" { fed(ada) }
ending "savings" { at_least(gold(ada), 4), tags = { music = "bells" } }

test "supper is earned" { before = { haul, dine } }
test "flight is earned" { before = { burn, fly } }
