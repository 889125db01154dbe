-- The default style: a told story, in the past tense, that leaves out what a reader can infer.
--
-- To make your own, copy this file, or start one with `based_on "tale"` and set only what differs.
-- Each phrase is a list of templates for the seed to choose among. See docs/narration.md.

choose { tense = "past" }
choose { names = "short" } -- "The king", once he has been introduced.
choose { pronouns = "nearby" } -- A pronoun may reach back to the sentence before.
choose { introduce = "characters" } -- Anything else comes in with its first mention.
choose { results = "unsaid" } -- "He slew the dragon" needs no "the dragon was dead".
choose { motives = "unsaid" } -- An order tells its own.
choose { clauses = 3 } -- The most in one sentence.
choose { paragraph = 4 } -- It says at least so many things before another's turn ends it.

-- Setting the scene ------------------------------------------------------------------------------

phrase "begin" { "once upon a time, {sentence}", "long ago, {sentence}", "many years ago, {sentence}" }
phrase "describe" { "there [be] {who}, who {facts}", "{who} {facts}" }
phrase "describe_more" { "there [be] also {who}, who {facts}", "{who} {facts}" }
phrase "introduce_owner" { "there [be] {who}" } -- In place of "a king named Mamoud's lips".

-- Motives ----------------------------------------------------------------------------------------

phrase "want" { "{who} [want] {wish}", "{who} dearly [want] {wish}", "{who} [long] to {aim}" }
phrase "want_new" {
  "from that moment {who} [want] {wish}",
  "now {who} [long] to {aim}",
  "there and then {who} [resolve] to {aim}",
}
phrase "want_more" { "{who} also [want] {wish}" }
phrase "want_still" { "{who} still [want] {wish}", "{who} still [hope] to {aim}" }

-- Events -----------------------------------------------------------------------------------------

phrase "first_event" { "one day {event}" }
phrase "next_event" { "then {event}", "after that, {event}", "{event}" }
phrase "again" { "{event} again" }
phrase "happening" { "then {event}", "before long, {event}", "soon afterwards, {event}" }
phrase "meanwhile" { "meanwhile, {event}", "in the meantime, {event}" }
phrase "follows" { "so {event}", "and so {event}" }
phrase "purpose" {
  "hoping to {aim}, {event}",
  "determined to {aim}, {event}",
  "{event} so that {who} [can] {aim}",
  "because {who} [want] {wish}, {event}",
}
phrase "because" { "because {who} [want] {wish}, {event}" }
phrase "success" { "{event}, just as {who} [have] intended", "{event}, as planned" }
phrase "obeyed" { "{event}, as instructed", "{event}, just as ordered" }
phrase "shared_success" { "{event}, as they [have] hoped", "{event}, just as they [have] wished" }
phrase "result" { "now {fact}", "with that, {fact}" }

-- Plans that fail --------------------------------------------------------------------------------

phrase "meant" { "{who} [mean] to {deeds}", "{who} [plan] to {deeds}" }
phrase "thwarted" { "but {who's} attempt to {aim} [will] come to nothing", "but {who's} attempt to {aim} [will] fail" }
phrase "still_meant" { "{who} still [mean] to {deeds}" }
phrase "unfinished" { "but {who's} plan to {aim} [remain] unfinished" }

-- Closing ----------------------------------------------------------------------------------------

phrase "ending" { "in the end, {fact}", "at last, {fact}", "when all [be] done, {fact}" }
phrase "nothing" { "nothing [happen]" }

-- Only for a story that is padded to a length. None may suggest an event or a motive.
phrase "filler" {
  "the days [be] long at that time of year",
  "the sky [be] wide and pale",
  "the air [be] cool",
  "there [be] birds overhead",
  "the nights [be] short",
  "the country round about [be] much as it [have] always been",
  "the wind [be] in the west",
  "there [be] moss on the stones",
  "the hours [be] slow",
  "the ground [be] soft underfoot",
  "there [be] a smell of earth on the air",
  "the horizon [be] a long way off",
}
