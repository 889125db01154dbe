//! The tutorial, followed as a reader would follow it.

use std::io::{self, PipeWriter, Write};

use crate::user::{Running, User};

const PAGE: &str = include_str!("../../docs/tutorial.md");

/// Types each `> ` line into a game, and waits for each other line.
fn converse((game, keys): &mut (Running, PipeWriter), transcript: &str) {
    for line in transcript.lines() {
        match line.strip_prefix("> ") {
            Some(typed) => writeln!(keys, "{typed}").unwrap(),
            None => game.prints(line),
        }
    }
}

/// The words of some output, wherever its lines are broken.
fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn each_step_prints_what_the_page_shows_and_the_last_leaves_the_bundled_world() {
    let (user, mut parts, mut game) = (User::new(), Vec::new(), None);
    for block in PAGE.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("lua", part) => {
                parts.push(part);
                user.write("lamp.lua", parts.join("\n"));
            }
            ("console", session) => {
                let (line, shown) = session.split_once('\n').unwrap();
                let command = line.strip_prefix("$ storyloom ").unwrap();
                if command.starts_with("play") {
                    let (input, keys) = io::pipe().unwrap();
                    let running = Running::new(user.command(command).stdin(input));
                    converse(game.insert((running, keys)), shown);
                } else {
                    let output = user.run(command);
                    assert_eq!(words(&(output.err + &output.out)), words(shown), "{line}");
                }
            }
            ("text", more) => converse(game.as_mut().unwrap(), more),
            _ => {}
        }
    }
    let (running, keys) = game.unwrap();
    drop(keys);
    running.finish().exits(0);
    let (_, bundled) = include_str!("../../worlds/tutorial.lua").split_once("\n\n").unwrap();
    assert_eq!(user.read("lamp.lua"), bundled);
}
