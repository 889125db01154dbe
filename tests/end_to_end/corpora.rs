//! `corpus`, and the one reader behind every command.

use std::{io::Write, process::Stdio, thread};

use serde_json::{Value, json};

use crate::user::{Output, Running, TALES, User, data};

/// Runs a command whose standard input is a pipe, which is fed a text so many times.
fn piped(user: &User, line: &str, text: &'static str, times: usize) -> Output {
    let (reader, mut writer) = std::io::pipe().unwrap();
    let running = Running::new(user.command(line).stdin(Stdio::from(reader)));
    let block = text.repeat(times.min(4096));
    thread::spawn(move || {
        (0..times.div_ceil(4096)).try_for_each(|_| writer.write_all(block.as_bytes()))
    });
    running.finish()
}

/// A story of thirty words that shares no run of them with another.
fn story(number: usize) -> String {
    Vec::from_iter((0..30).map(|word| format!("w{number}x{word}"))).join(" ") + "."
}

fn json_lines(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().map(|text| format!("{}\n", json!({"text": text}))).collect()
}

#[test]
fn corpus_gives_counts_lengths_and_the_first_stories() {
    let user = User::new();
    let survey = user.run("corpus tales.jsonl --json").exits(0).record();
    assert_eq!([&survey["stories"], &survey["sentences"], &survey["words"]], [2, 5, 17]);
    assert_eq!(survey["sentence_words"], json!({"least": 2, "median": 3, "most": 5}));
    assert_eq!(survey["first"][1]["opening"], json!(["The hare slept.", "The tortoise won."]));
    let shown = user.run("corpus tales.jsonl --show 1").exits(0);
    assert!(
        !shown.prints("the story in `text`").prints("2  The crow had cheese.").out.contains("Hare")
    );
}

#[test]
fn a_story_cannot_steer_the_terminal() {
    let user = User::new();
    user.write("odd.txt", "It \u{1b}[2J ran.");
    assert!(!user.run("corpus odd.txt").exits(0).out.contains('\u{1b}'));
}

#[test]
fn standard_input_is_a_corpus_even_for_training() {
    let user = User::with_parrot();
    assert_eq!(piped(&user, "corpus - --json", TALES, 1).exits(0).record()["stories"], 2);
    piped(&user, "train parrot - --valid tales.jsonl --out piped", TALES, 1)
        .exits(0)
        .says("2 stories");
    user.run("suggest -g piped").prints("A fox saw a crow.");
    piped(&user, "train parrot - --valid - --out twice", TALES, 1).exits(1).says("only one thing");
}

#[test]
fn an_endless_line_is_refused() {
    let refused = piped(&User::new(), "corpus -", "and on and on and on ", usize::MAX);
    refused.exits(1).says("standard input:1").says("64 MiB");
}

#[test]
fn the_layout_reaches_every_command() {
    let user = User::with_parrot();
    user.write("pairs.dat", "prompt~reply\nA fox ran.~It hid.\n");
    let layout = "pairs.dat --format csv --separator '~'";
    for command in ["corpus", "train parrot --out model", "score -g model"] {
        user.run(&format!("{command} {layout}")).exits(1).says("`prompt`, `reply`");
        user.run(&format!("{command} {layout} --field reply")).exits(0);
    }
    user.run("suggest -g model").prints("It hid.");
    user.write(
        "read.lua",
        r#"local layout = { format = "csv", separator = "~", field = "prompt" }
        local model = train("parrot", { stories = "pairs.dat", layout = layout })
        print(corpus("pairs.dat", layout)[1])
        print(suggest(model, { after = "" })[1].text)"#,
    );
    user.run("eval read.lua").exits(0).says("A fox ran.\nA fox ran.");
    user.write("grab.lua", "corpus '-'");
    piped(&user, "eval grab.lua", TALES, 1).exits(1).says("cannot reach");
}

#[test]
fn a_split_is_by_story_keeps_copies_together_and_replaces_nothing() {
    let user = User::new();
    let copies = (0..50).map(|number| story(number).to_uppercase());
    user.write("all.jsonl", json_lines((0..150).map(story).chain(copies)));
    let survey = user.run("corpus all.jsonl --split a --shares 80,10,10 --json").exits(0).record();
    assert_eq!([&survey["stories"], &survey["duplicates"]], [&json!(200), &json!([])]);
    for file in ["a/valid.jsonl", "a/test.jsonl"] {
        assert!((20..=21).contains(&user.read(file).lines().count()));
    }
    user.run("corpus all.jsonl --split b --shares 80,10,10").exits(0);
    user.run("corpus all.jsonl --split c --shares 80,10,10 --seed 1").exits(0);
    assert_eq!(user.read("a/test.jsonl"), user.read("b/test.jsonl"));
    assert_ne!(user.read("a/test.jsonl"), user.read("c/test.jsonl"));
    user.run("corpus all.jsonl --split a").exits(1).says("exists already");
    assert_eq!(user.list("a"), ["test.jsonl", "train.jsonl", "valid.jsonl"]);
    user.run("corpus tales.jsonl --split d").exits(1).says("too few");
}

#[test]
fn a_story_in_two_splits_is_reported_however_it_is_wrapped_or_ended() {
    let user = User::with_parrot();
    user.write("train.jsonl", json_lines((0..20).map(story)));
    let retold = story(3).to_uppercase().replace(' ', ",\n") + " A moral.";
    user.write("valid.txt", [story(40), retold].join("<|endoftext|>"));
    let found = "1 story of valid.txt is also in train.jsonl";
    user.run("corpus train.jsonl valid.txt").exits(0).prints(found);
    user.run("train parrot train.jsonl --valid valid.txt --out new").exits(0).says(found);
    let clean = user.run("train parrot train.jsonl --valid tales.jsonl --out clean").exits(0);
    assert!(!clean.err.contains("also in"));
}

#[test]
fn files_as_they_were_found_are_read_rightly() {
    let Some(data) = data() else { return };
    let (user, found) = (User::new(), data.join("corpora/as-found"));
    for (file, encoding, stories) in [
        ("gutenberg-2591-grimm-utf8-bom-crlf.txt", "utf-8", 62),
        ("gutenberg-11339-aesop-latin1-crlf.txt", "latin1", 284),
        ("gutenberg-6638-hauff-german-latin1-crlf.txt", "latin1", 8),
        ("tinystories_sample.txt", "utf-8", 5),
        ("together-were-strong.md", "utf-8", 1),
    ] {
        let line = format!("corpus '{}' --json", found.join(file).display());
        if encoding == "latin1" {
            user.run(&line).exits(1).says("offset").says("--encoding");
        }
        let split = format!("{line} --encoding {encoding} --split {file} --shares 1,0");
        assert_eq!(user.run(&split).exits(0).record()["stories"], stories, "{file}");
        let text = user.read(&format!("{file}/train.jsonl"));
        for stray in ["Gutenberg", "License", "CONTENTS", "Illustration", "endoftext", "\\r"] {
            assert!(!text.contains(stray), "{stray} in {file}");
        }
    }

    // Each tale's id says which book it came from.
    let tales = ["train", "valid", "test"].map(|it| data.join(format!("corpora/tales/{it}.jsonl")));
    for split in tales {
        let aesop = "gutenberg-11339-aesop-latin1-crlf.txt/train.jsonl";
        let survey: Value =
            user.run(&format!("corpus {aesop} '{}' --json", split.display())).record();
        let shared = std::fs::read_to_string(split).unwrap().matches("\"pg11339-").count();
        assert_eq!(survey["duplicates"][0]["stories"], shared);
    }
}
