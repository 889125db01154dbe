//! `plugins new`, and the examples that it writes.

use std::{env, path::Path, process::Command};

use crate::{
    conforming::checks,
    user::{User, example, library},
};

/// Runs a command in a folder of the user's. Cargo's work is kept from one run to the next.
fn succeeds(user: &User, folder: &str, line: &str) {
    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(user.path(folder)).env("CARGO_NET_OFFLINE", "true");
    command.env("CARGO_BUILD_BUILD_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("new-plugin"));
    let output = command.env_remove("CARGO_TARGET_DIR").output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Starts the plugin `ngram` in C, and builds it as its README says.
fn with_ngram() -> User {
    let user = User::new();
    user.run("plugins new ngram --language c").exits(0);
    succeeds(
        &user,
        "ngram",
        example(&user.read("ngram/README.md"), "ngram").lines().next().unwrap(),
    );
    user
}

#[test]
fn a_new_crate_builds_inside_a_strangers_workspace_and_passes_its_test_and_check() {
    let user = User::new();
    user.write("Cargo.toml", "[workspace]\nmembers = []\n");
    user.run("plugins new echo").exits(0).says("cargo build --release");
    succeeds(&user, "echo", "rm -r sdk");
    user.run("plugins sdk echo/sdk").exits(0);
    succeeds(
        &user,
        "echo",
        "export RUSTFLAGS=-Dwarnings CARGO_PROFILE_DEV_DEBUG=0; cargo build && cargo test",
    );
    let checked = user.run("plugins check echo/target/debug --json").exits(0);
    assert_eq!(checks(&checked, "passed").len(), 9);
}

#[test]
fn a_workspace_that_claims_the_new_folder_gains_a_member() {
    let user = User::new();
    user.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['crates/*']\n");
    user.run("plugins new crates/echo").exits(0);
    succeeds(&user, ".", "cargo metadata --no-deps --format-version 1 | grep -q storyloom-echo");
}

#[test]
fn a_bad_name_is_refused_and_nothing_is_written_over() {
    let user = User::new();
    for name in ["My-Model", "2fast", "a.b", "..", "rnn", "sdk", &"a".repeat(41)] {
        user.run(&format!("plugins new {name}")).exits(1).says("a plugin cannot be called");
    }
    user.write("mine/README.md", "my notes");
    for command in ["new mine", "sdk mine", "sdk fair.lua"] {
        user.run(&format!("plugins {command}")).exits(1).says("exists already");
    }
    assert_eq!(user.list("."), ["fair.lua", "mine", "tales.jsonl"]);
    assert_eq!((user.list("mine").len(), user.read("mine/README.md")), (1, "my notes".into()));
}

#[test]
fn the_examples_pass_their_checks_and_join_compare_with_one_flag() {
    let user = with_ngram();
    user.run("plugins new chain --language python").exits(0);
    succeeds(&user, ".", "cp chain/storyloom-chain.py ngram");
    let lookup = include_str!("../../examples/generators/storyloom-lookup.py");
    user.write("ngram/storyloom-lookup.py", lookup);
    let checked = user.run("plugins check ngram --json").exits(0);
    assert_eq!(checks(&checked, "passed").len(), 24);

    let small = "--set stories=12 --set items=2 --set rnn.epochs=1 --set rnn.hidden=8 \
                 --set rnn.embedding=8 --set rnn.layers=1";
    user.write(format!("ngram/{}", library("junk")), "not a library");
    let compared = user.run(&format!("eval compare --plugin-dir ngram --json {small}"));
    let rows = compared.says("cannot be loaded as a plugin").records();
    for name in ["chain", "lookup", "ngram"] {
        let own = Vec::from_iter(rows.iter().filter(|row| row["generator"] == name));
        assert_eq!(own.len(), 3, "{rows:#?}");
        assert!(own.iter().all(|row| row["failed"] == 0 && row["length"].as_f64() > Some(0.0)));
    }
}

#[test]
fn the_ngram_model_scores_as_witten_and_bell_would() {
    let user = with_ngram();
    user.write("train.txt", "a b a");
    user.write("test.txt", "b");
    user.run("train ngram train.txt --out model --plugin-dir ngram").exits(0);
    let flags = "-g model test.txt --after a --set order=2 --plugin-dir ngram --json";
    // Four tokens of three kinds, with the story's end; `a` is followed by two, of two kinds.
    let unigram = (1.0 + 3.0 / 4.0) / (4.0 + 3.0);
    let bigram: f64 = (1.0 + 2.0 * unigram) / (2.0 + 2.0);
    let scored = user.run(&format!("score {flags}")).record();
    assert!((scored["score"].as_f64().unwrap() - bigram.ln()).abs() < 1e-12, "{scored}");
}
