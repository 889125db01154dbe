//! `play`.

use std::{
    fs::File,
    io::{self, Write},
    process::Command,
};

use serde_json::{Value, json};

use crate::{
    damaged::harm::{confined, harm_json, seeds},
    user::{Output, Running, User},
};

pub const INN: &str = include_str!("../../engine/play/tests/inn.lua");

fn user() -> User {
    let user = User::new();
    user.write("inn.lua", INN);
    user
}

pub fn typing(user: &User, command: &str, lines: impl AsRef<[u8]>) -> Output {
    user.write("typed", lines);
    Running::new(user.command(command).stdin(File::open(user.path("typed")).unwrap())).finish()
}

#[test]
fn a_game_is_played_by_words_and_numbers_and_goes_on_from_its_save() {
    let user = user();
    let played =
        typing(&user, "play inn.lua", "LOOK\r\nhint\nwalk kit\nundo\nhelb\n1\nwhy 1\nsave\n");
    let played =
        played.exits(0).prints("Ada, Bram and Cy are in the hall").prints("did you mean `help`?");
    played.prints("The player chose it").prints("Saved in inn.save.json");
    let loaded = typing(&user, "play inn.lua --load inn.save.json", "force (torch)\nquit\nhelp\n");
    assert!(!loaded.exits(0).prints("The end: fire (ending 2 of 2)").out.contains("Type a move"));
    user.run("play inn.lua --as Bran").exits(1).says("did you mean `Bram`?");
    user.run("play inn.lua --load inn.lua").exits(1).says("inn.lua: this is no save");
}

#[test]
fn each_line_of_the_protocol_gets_one_reply_and_a_bad_one_changes_nothing() {
    let walk = br#"{"do": "move", "action": "walk", "args": ["Ada", "the hall", "the kitchen"]}"#;
    let lines: [&[u8]; 6] =
        [b"{", b"\xff", br#"{"do": "wait", "x": 1}"#, walk, walk, br#"{"do":"turn"}"#];
    let replies = typing(&user(), "play inn.lua --json", lines.join(&b'\n')).records();
    let kinds = Vec::from_iter(replies.iter().map(|it| it["reply"].as_str().unwrap()));
    assert_eq!(kinds, ["turn", "error", "error", "error", "turn", "error", "turn"]);
    assert_eq!(replies[4], replies[6]);
    assert_eq!(replies[4]["events"][0]["tags"]["sound"], "steps of Ada");
}

/// A request of each kind for the inn.
pub fn requests(save: &Value) -> impl Iterator<Item = Value> {
    [
        json!({ "do": "restart", "player": "Ada", "seed": 4 }),
        json!({ "do": "move", "action": "walk", "args": ["Ada", "the hall", "the kitchen"] }),
        json!({ "do": "force", "action": "knead", "args": ["Bram"] }),
        json!({ "do": "set", "facts": ["(cook Cy)", "(not (wood))"] }),
        json!({ "do": "look", "at": "Bram" }),
        json!({ "do": "why", "event": 1 }),
        json!({ "do": "load", "save": save }),
    ]
    .into_iter()
    .chain(["wait", "undo", "turn", "save", "facts", "story"].map(|it| json!({ "do": it })))
}

#[test]
fn each_damaged_line_gets_one_reply_and_the_game_goes_on() {
    confined(|user| {
        user.write("inn.lua", INN);
        let play = |lines: &[Vec<u8>]| {
            let played = typing(user, "play inn.lua --json", lines.join(&b'\n'));
            assert_eq!(played.err, "");
            played.records().split_off(1)
        };
        let line = |request: &Value| request.to_string().into_bytes();
        let saved = play(&["wait", "wait", "save"].map(|it| line(&json!({ "do": it }))));
        let requests = Vec::from_iter(requests(&saved[2]["save"]));
        let sound = Vec::from_iter(requests.iter().map(line));
        let replies = play(&sound);
        assert!(replies.iter().all(|it| it["reply"] != "error"), "{replies:#?}");

        // Each follows the sound ones before it, so it comes where it could be carried out.
        let mut lines = Vec::new();
        for (seed, mut random) in seeds(400) {
            let at = seed as usize % requests.len();
            let mut damaged = harm_json(&requests[at], &mut random);
            damaged.retain(|&byte| byte != b'\n');
            // A blank line is no request.
            let text = String::from_utf8_lossy(&damaged).replace('\u{feff}', "");
            lines.extend((!text.trim().is_empty()).then_some(damaged));
            lines.push(sound[at].clone());
        }
        lines.extend(sound);
        let all = play(&lines);
        assert_eq!(all.len(), lines.len());
        assert!(all.ends_with(&replies) && all.iter().any(|it| it["reply"] == "error"));
    });
}

#[test]
fn aladdin_is_played_as_the_king_unless_another_is_named() {
    let user = User::new();
    let opening = user.run("play aladdin --json").exits(0).record();
    assert_eq!(opening["player"], "King Mamoud");
    assert!(opening["hint"].is_number());
    user.run("play flood").exits(2).says("has no `player`");
}

#[test]
fn the_example_client_plays_aladdin_to_its_end() {
    let user = User::new();
    let mut client = Command::new("python3");
    client.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/play_client.py"));
    client.arg(&user.program).args(["play", "aladdin", "--as", "Aladdin"]).env("HOME", user.home());
    let out = String::from_utf8(client.output().unwrap().stdout).unwrap();
    assert!(out.ends_with("[ended]\n"), "{out}");
}

#[test]
fn a_saved_world_keeps_the_players_place_and_a_broken_one_changes_nothing() {
    let (user, (input, mut keys)) = (user(), io::pipe().unwrap());
    let mut playing = Running::new(user.command("play inn.lua --watch").stdin(input));
    writeln!(keys, "chop").unwrap();
    playing.prints("chopped wood");
    user.write("inn.lua", format!("{INN}oh no"));
    playing.prints("goes on in the world as it was");
    user.write("inn.lua", INN.replace("\"chop\"", "\"split\""));
    playing.prints("turn 1 no longer applies");
    user.write("inn.lua", INN.replace("[chop] wood", "[chop] logs"));
    playing.prints("chopped logs");
    drop(keys);
    playing.finish().exits(0);
}

#[test]
fn a_planner_that_knows_nothing_of_games_is_given_a_world_and_a_time_limit() {
    let user = User::new();
    user.install_plotter("mine", "quick", &[&crate::user::walk("the mill", "the fair")]);
    user.install_plotter("mine", "slow", &["WAIT"]);
    let status = |planner| {
        let command =
            format!("play fair.lua --json --plugin-dir mine -g {planner} --time-limit 0.2");
        user.run(&command).exits(0).record()["status"].clone()
    };
    assert_eq!([status("quick"), status("slow")], ["heading", "adrift"]);
}
