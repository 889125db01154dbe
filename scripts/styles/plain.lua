-- As explicit as the stories that Riedl and Young gave their readers: the present tense, one
-- clause to a sentence, full names, and every introduction, result and motive spelt out.
--
-- It has no phrase that ties an act to its motive, so the reader must make that link.
-- tale.lua explains the choices, and docs/narration.md lists every phrase.

choose { tense = "present" }
choose { names = "full" }
choose { pronouns = "sentence" }
choose { introduce = "everything" }
choose { results = "all" }
choose { motives = "all" }
choose { clauses = 1 }
choose { paragraph = 8 }

phrase "announce" { "this [be] a story about how {who} [come] to {state}" }
phrase "announce_more" { "this [be] also a story about how {who} [come] to {state}" }
phrase "introduce" { "there [be] {who}" }
phrase "introduce_name" { "there [be] someone named {who}" }

phrase "want" { "{who} [want] {wish}" }

phrase "meant" { "{who} [plan] to {deeds}" }
phrase "thwarted" { "{who's} attempt to {aim} [will] fail" }
phrase "still_meant" { "{who} still [plan] to {deeds}" }
phrase "unfinished" { "{who's} plan to {aim} [remain] unfinished" }

phrase "nothing" { "nothing [happen]" }
phrase "close" { "the end" }

phrase "filler" {
  "the days [be] long",
  "the nights [be] short",
  "the sky [be] pale",
  "the air [be] cool",
  "there [be] birds in the sky",
  "there [be] moss on the stones",
  "the wind [be] in the west",
  "the ground [be] soft",
  "the grass [be] green",
  "there [be] leaves on the trees",
  "the horizon [be] a long way off",
  "the weather [be] usual for the time of year",
}
