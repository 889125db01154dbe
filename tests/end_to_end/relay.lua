-- Twelve runners, each of whom takes three steps for a goal and is then sent for by chance.
title "The Relay"

local Runner = kind "Runner"
local who, other = Runner "who", Runner "other"
local follows, called = fact "follows" { other, who }, fact "called" { who }
local up, shod = fact "up" { who, says = "{who} [be] up" }, fact "shod" { who, says = "{who} [wear] boots" }
local done = fact "done" { who, says = "{who} [be] home", aims = "{who} [get] home" }

action "rise" { who, by = who, needs = called(who), makes = up(who), says = "{who} [rise]" }
action "lace" { who, by = who, needs = up(who), makes = shod(who), says = "{who} [lace] up a pair of boots" }
action "run" { who, by = who, needs = { up(who), shod(who) }, makes = done(who), says = "{who} [run] a mile" }
happening "call" {
  who,
  other,
  needs = { done(who), follows(other, who) },
  makes = { called(other), wants(other, done(other)) },
  says = "word of {who's} run [reach] {other}",
}

local last
for name in ("Ada Bram Cyprian Dora Evangeline Finn Gudrun Hal Ines Jory Kit Lucasta"):gmatch "%a+" do
  local runner = Runner.named(name)
  start(last and { follows(runner, last) } or { called(runner), wants(runner, done(runner)) })
  last = runner
end
ending { done(last) }
