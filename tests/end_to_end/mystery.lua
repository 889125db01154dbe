local Suspect, Victim, Sleuth, Room = kind "Suspect", kind "Victim", kind "Sleuth", kind "Room"
local Person = kind "Person"
for _, sort in ipairs { Suspect, Victim, Sleuth } do
  sort { is = Person }
end
local who, suspect, victim, sleuth = Person "who", Suspect "suspect", Victim "victim", Sleuth "sleuth"
local room, to = Room "room", Room "to"

local at = fact "at" { who, room, says = "{who} [be] in {room}" }
local dead = fact "dead" { victim, says = "{victim} [be] dead" }
local clue = fact "clue" { suspect, says = "a clue [point] to {suspect}" }
local solved = fact "solved" { says = "the case [be] solved" }
local jailed = fact "jailed" { suspect, says = "{suspect} [be] in jail" }

action "walk" {
  who,
  room,
  to,
  by = who,
  needs = { at(who, room), different(room, to) },
  makes = { at(who, to), no(at(who, room)) },
  says = "{who} [walk] to {to}",
}
action "poison" {
  suspect,
  victim,
  room,
  by = suspect,
  needs = { at(suspect, room), at(victim, room), no(dead(victim)) },
  makes = { dead(victim), clue(suspect) },
  says = "{suspect} [poison] {victim}",
}
action "deduce" { sleuth, suspect, by = sleuth, needs = clue(suspect), makes = solved }
action "arrest" { sleuth, suspect, by = sleuth, needs = solved, makes = jailed(suspect) }

local ada, lord, holt = Suspect.named "Ada", Victim.named "the lord", Sleuth.named "Holt"
local hall, study = Room.named "the hall", Room.named "the study"

start { at(ada, hall), at(holt, hall), at(lord, study) }
start { wants(ada, dead(lord)), wants(holt, jailed(ada)), wants(lord, at(lord, hall)) }
ending { jailed(ada) }
