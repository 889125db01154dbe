//! Long searches of the real planner, and what is kept when they are stopped.

use crate::user::User;

/// A round of a town's streets is easy to find, and too hard to prove shortest.
const ROUND: &str = r#"
rules "causal"
local Corner = kind "Corner"
local from, to = Corner "from", Corner "to"
local at, lit, street = fact "at" { to }, fact "lit" { to }, fact "street" { from, to }
happening "walk" {
  from, to, needs = { at(from), street(from, to) }, makes = { no(at(from)), at(to), lit(to) },
}
local corners = {}
for i = 1, 40 do
  corners[i] = Corner.named("corner " .. i)
  for _ = 1, i > 1 and 1 + i % 2 or 0 do
    local other = corners[math.random(i - 1)]
    start { street(other, corners[i]), street(corners[i], other) }
  end
end
start { at(corners[1]) }
ending { every(to) { lit(to) } }
"#;

const SHORTEST: &str = "tell round.lua --set shortest=true --json";

fn user() -> User {
    let user = User::new();
    user.write("round.lua", ROUND);
    user
}

#[test]
fn the_time_limit_keeps_the_best_story_so_far() {
    let told = user().run(&format!("{SHORTEST} --time-limit 4")).says("not proven shortest");
    assert_eq!(told.records().len(), 1);
}

#[test]
fn a_long_search_shows_progress_and_ctrl_c_keeps_its_best_story() {
    let user = user();
    let mut telling = user.start(&format!("{SHORTEST} --time-limit 9999"));
    telling.says("planning: ");
    telling.ctrl_c();
    let told = telling.finish().exits(130).says("not proven shortest");
    user.write("story.json", told.out);
    user.run("check round.lua --story story.json").exits(0);
}

#[test]
fn the_time_limit_and_ctrl_c_keep_the_stories_of_a_count() {
    let user = user();
    let many = "tell round.lua --count 1000000 --json";
    let timed = user.run(&format!("{many} --time-limit 4")).exits(0).says("time limit of 4 s");
    let mut telling = user.start(many);
    telling.prints("\n");
    telling.ctrl_c();
    for told in [timed, telling.finish().exits(130)] {
        user.write("stories.jsonl", told.out);
        user.run("check round.lua --story stories.jsonl").exits(0);
    }
}
