//! `export`, held to the engine's own games. tests/browser gives its files to ink and Twine's tools.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::user::{FAIR, User, steps};

fn harbour() -> User {
    let user = User::new();
    user.write("harbour.lua", include_str!("harbour.lua"));
    user
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Every path from a passage, as the indices of its passages.
fn paths(passages: &[Value], from: usize) -> Vec<Vec<usize>> {
    let next =
        list(&passages[from]["choices"]).iter().map(|it| it["to"].as_u64().unwrap() as usize);
    let rest = Vec::from_iter(next.flat_map(|to| paths(passages, to)));
    let rest = if rest.is_empty() { vec![Vec::new()] } else { rest };
    rest.into_iter().map(|rest| [vec![from], rest].concat()).collect()
}

#[test]
fn every_path_is_a_game_of_the_engines_that_ends_as_the_export_says() {
    let user = harbour();
    for world in ["harbour.lua", "aladdin --as Aladdin --seed 3"] {
        let export = user.run(&format!("export {world} --depth 3")).exits(0).record();
        let passages = list(&export["branching"]["passages"]);
        let mut command = user.command(&format!("play {world} --json"));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut replies = BufReader::new(child.stdout.take().unwrap()).lines().skip(1);
        let mut ask = |request: Value| {
            writeln!(input, "{request}").unwrap();
            let reply: Value = serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap();
            assert_eq!(reply["reply"], "turn", "{request}: {reply}");
            reply
        };
        let deed =
            |what, it: &Value| json!({"do": what, "action": it["action"], "args": it["args"]});
        let leads =
            |from: usize, to| list(&passages[from]["choices"]).iter().any(|it| it["to"] == to);
        let all = paths(passages, 0);
        assert!(all.len() > 4);
        for path in all {
            assert!(path.len() <= 4);
            let (mut reply, mut is_first) = (ask(json!({"do": "restart"})), true);
            for (index, &at) in path.iter().enumerate() {
                // After a merge the words are those of the first path, but the events still apply.
                is_first &= index == 0 || !(0..path[index - 1]).any(|it| leads(it, at));
                for turn in list(&passages[at]["turns"]) {
                    let events = list(&turn["events"]);
                    if !is_first {
                        events.iter().for_each(|event| reply = ask(deed("force", event)));
                        continue;
                    }
                    reply = match events.first() {
                        _ if turn["turn"] == 0 => reply,
                        Some(event) if event["cause"] == "player" => ask(deed("move", event)),
                        _ => ask(json!({"do": "wait"})),
                    };
                    assert_eq!(
                        (&reply["text"], &reply["events"]),
                        (&turn["text"], &turn["events"])
                    );
                }
                let choices = list(&passages[at]["choices"]);
                assert!([0, 2, 3].contains(&choices.len()));
                let is_own = choices
                    .iter()
                    .all(|to| !(0..at).any(|it| leads(it, to["to"].as_u64().unwrap() as usize)));
                if let Some(hint) = reply["hint"].as_u64().filter(|_| is_first && is_own) {
                    let hinted = choices.iter().find(|it| it["hinted"] == true).unwrap();
                    assert_eq!(deed("", &hinted["move"]), deed("", &reply["moves"][hint as usize]));
                }
            }
            let ending = &passages[path[path.len() - 1]]["ending"];
            assert_eq!((&reply["status"], &reply["ending"]), (&json!("ended"), ending));
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn choices_lead_to_every_ending_and_equal_positions_merge() {
    let export = harbour().run("export harbour.lua --depth 5").exits(0).record();
    let passages = list(&export["branching"]["passages"]);
    for name in ["supper", "savings"] {
        assert!(passages.iter().any(|it| it["ending"]["name"] == name), "{name}");
    }
    let links: usize = passages.iter().map(|it| list(&it["choices"]).len()).sum();
    assert!(links >= passages.len(), "a tree has one link fewer than passages");
}

#[test]
fn the_json_has_the_cast_and_the_story_that_is_chosen() {
    let user = harbour();
    let export = |flags: &str| user.run(&format!("export harbour.lua {flags}")).exits(0).record();
    let whole = export("--ending savings --seed 4");
    assert_eq!(whole["version"], 1);
    let ada = json!({"name": "Ada", "kinds": ["Person"], "acts": true, "pronoun": "she", "tags": {"portrait": "ada.png"}});
    assert_eq!(whole["cast"][0], ada);
    assert_eq!(
        whole["endings"][1],
        json!({"name": "savings", "rank": 1, "tags": {"music": "bells"}})
    );
    let told = user.run("tell harbour.lua --ending savings --seed 4 --json").exits(0);
    user.write("told.json", &told.out);
    assert_eq!(whole["story"], told.record());
    assert_eq!(steps(&export("--story told.json")["story"]), steps(&whole["story"]));
    assert_eq!(user.run("export flood").says("--as").exits(0).record()["branching"], Value::Null);
}

#[test]
fn one_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let twee = |threads: &str| {
        let mut user = User::new();
        user.environment.push(("RAYON_NUM_THREADS", threads.into()));
        user.run("export aladdin --as Aladdin --depth 3 --format twee").exits(0).out
    };
    assert_eq!(twee("1"), twee("5"));
}

#[test]
fn a_file_is_replaced_whole_or_not_at_all_and_never_if_it_is_an_input() {
    let user = harbour();
    user.write("old.INK", "old");
    user.run("export harbour.lua --out old.INK --as Nobody").exits(1);
    user.run("export harbour.lua --out old.INK --depth 9").exits(2).says("`--depth 8`");
    user.run("export harbour.lua --out old.INK --ending supper").exits(2).says("--ending");
    user.write("stuck.lua", FAIR.replace("road(mill, fair), ", ""));
    user.run("export stuck.lua --out old.INK").exits(3).says("road");
    assert_eq!(user.read("old.INK"), "old");
    user.run("export harbour.lua --out old.INK").exits(0);
    assert!(user.read("old.INK").contains("=== Start ==="));

    user.write("fair", FAIR);
    std::os::unix::fs::symlink("fair", user.path("link.json")).unwrap();
    let names = user.list(".");
    for out in ["./fair", "link.json", "harbour.lua", ".", "no/such.json"] {
        user.run(&format!("export fair --format json --out {out}")).exits(1).says("cannot write");
    }
    user.run("export fair --out story.txt").exits(2).says("--format");
    assert_eq!((user.read("fair"), user.list(".")), (FAIR.to_owned(), names));
}
