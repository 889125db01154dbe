//! Planning and judging from the middle of a story.

use serde_json::json;

use crate::user::{FAIR, User, steps, walk};

/// Ada can also walk from the mill to the inn, for no reason, and from there to the fair.
fn user() -> User {
    let user = User::new();
    let inn = "local inn = Place.named 'the inn' start { road(mill, inn), road(inn, mill) }";
    user.write("fair.lua", format!("{FAIR}{inn}"));
    user.write("past.json", history("the mill", "the inn"));
    user
}

fn history(from: &str, to: &str) -> String {
    json!({"steps": [{"action": "walk", "args": ["Ada", from, to]}]}).to_string()
}

#[test]
fn a_story_goes_on_from_its_history_with_the_motives_that_stand() {
    let user = user();
    let json = history("the mill", "the inn");
    user.write("saved.json", format!("\u{feff}{}\r\n", json.replace(',', ",\r\n")));
    user.write("past.pddl", r#"(define (plan p) (:steps (WALK ada "the mill" "the inn")))"#);
    let expected = ["the mill, the inn", "the inn, the mill", "the mill, the fair"];
    for file in ["past.json", "saved.json", "past.pddl"] {
        for search in ["forward", "plan-space"] {
            let tell = format!("tell fair.lua --history {file} --set search={search} --json");
            let told = user.run(&tell).exits(0).record();
            assert_eq!(steps(&told), expected.map(|way| format!("walk, Ada, {way}")));
        }
    }
    user.run("tell fair.lua --history past.json --length ..2").exits(4);
}

#[test]
fn a_history_needs_no_motives_in_tell_or_in_check() {
    let user = User::new();
    let idle = json!({"action": "travel", "args": ["Hassan", "the castle", "the mountains"]});
    user.write("past.json", json!({"steps": [idle]}).to_string());
    let told = user.run("tell aladdin --history past.json --count 3 --json").exits(0);
    user.write("stories.jsonl", told.out);
    user.run("check aladdin --story stories.jsonl --history past.json").exits(0).prints("all 3");
    user.run("check aladdin --story stories.jsonl").exits(1).says("step 1").says("no motive");
}

#[test]
fn a_history_that_cannot_be_is_named_with_its_step() {
    let user = user();
    user.write("story.json", history("the mill", "the fair"));
    for (past, cause) in [
        (history("the inn", "the mill"), "past.json:1: in the history, step 1, (walk Ada"),
        (history("the mill", "the in"), "past.json:1: in the history, step 1: no thing is called"),
        ("{\"steps\": []}\n{\"steps\": []}".to_owned(), "past.json:2: a history is one story"),
        (String::new(), "past.json:1: "),
    ] {
        user.write("past.json", past);
        user.run("tell fair.lua --history past.json").exits(1).says(cause);
        user.run("check fair.lua --story story.json --history past.json").exits(1).says(cause);
    }
    user.run("tell fair.lua --history lost.json").exits(1).says("lost.json");
}

#[test]
fn a_story_that_does_not_begin_with_the_history_is_refused() {
    let user = user();
    user.write("story.json", history("the mill", "the fair"));
    let checked = user.run("check fair.lua --story story.json --history past.json").exits(1);
    checked.says("story.json:1: the story does not begin with the history: step 1");

    user.install_plotter("mine", "plotter", &[&walk("the mill", "the fair")]);
    let told = user.run("tell fair.lua --plugin-dir mine -g plotter --history past.json").exits(1);
    assert_eq!(told.says("plotter: the story does not begin with the history").out, "");
}

#[test]
fn a_watched_story_is_told_again_when_its_history_is_saved() {
    let user = user();
    user.write("past.json", r#"{"steps": []}"#);
    let mut watching = user.start("tell fair.lua --history past.json --watch");
    watching.prints("the fair");
    user.write("past.json", history("the mill", "the inn"));
    watching.prints("the inn");
}
