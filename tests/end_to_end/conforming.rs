//! `plugins check`.

use serde_json::Value;

use crate::user::{Output, User, library, walk};

/// The checks with this verdict.
pub fn checks(output: &Output, verdict: &str) -> Vec<String> {
    let findings = output.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let findings = findings.filter(|finding| finding["verdict"] == verdict);
    findings.map(|finding| finding["check"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_bundled_plugins_pass() {
    let user = User::new();
    let tiny = "--set hidden=16 --set embedding=8 --set layers=1 --set epochs=2 --device cpu";
    for (plugin, skipped) in [("ipocl", 2), ("retrieval", 0), (&format!("rnn {tiny}"), 0)] {
        let checked = user.run(&format!("plugins check {plugin} --json --time-limit 600")).exits(0);
        assert!(checks(&checked, "passed").len() >= 8 - skipped, "{checked:#?}");
    }
}

#[test]
fn a_library_a_folder_and_a_model_can_each_be_named() {
    let user = User::with_parrot();
    for path in [&format!("mine/{}", library("parrot")), "mine"] {
        let checked = user.run(&format!("plugins check {path} --json")).exits(0);
        assert_eq!(checks(&checked, "passed").len(), 9);
    }
    user.run("plugins check model").exits(0).prints("skipped  training: a model was given");
    assert_eq!(user.recital("model").matches('.').count(), 5, "only copies are damaged");
    user.run("plugins check target/release").exits(1).says("has it been built?");
    user.run("plugins check tales.jsonl").exits(1).says("neither a folder, a library nor");
}

#[test]
fn each_vice_fails_its_own_check_and_no_other() {
    let mut user = User::new();
    user.install_parrot("mine");
    for (vice, check, words) in [
        ("nameless", "declaration", "`version` is empty"),
        ("chatty", "counts", "`continue` for 2: it gave 3 answers"),
        ("squeamish", "bad_requests", "other scripts: panicked: a foreign word"),
        ("brittle", "bad_requests", "20,000 characters: it crashed (signal: 6"),
        ("trusting", "bad_models", "files are missing: panicked: no sentences"),
        ("careless", "overlap", "do not declare `concurrent`"),
    ] {
        user.environment = vec![("PARROT_VICE", vice.into())];
        let checked = user.run("plugins check mine --json").exits(1).prints(words);
        assert_eq!(checks(&checked, "failed"), [check], "{vice}");
    }
}

#[test]
fn answers_that_differ_between_processes_and_a_call_that_never_stops_are_found() {
    let mut user = User::new();
    user.install_parrot("mine");
    user.environment = vec![("PARROT_VICE", "fickle".into())];
    let checked = user.run("plugins check mine --json").exits(1).prints("in another process");
    assert_eq!(checks(&checked, "failed"), ["seeds"]);
    user.environment = vec![("PARROT_VICE", "deaf".into())];
    let checked = user.run("plugins check mine --json --time-limit 5").exits(1);
    assert_eq!(
        checks(&checked.prints("cancelled at once: it had not ended"), "failed"),
        ["cancellation"]
    );
}

#[test]
fn failed_training_a_crash_on_loading_and_a_wrong_plan_are_findings() {
    let user = User::new();
    user.install_parrot("mine");
    let checked = user.run("plugins check mine --set then=panic").exits(1);
    checked.prints("panicked: saw the cat").prints("skipped  seeds: it rests on training");
    user.install_plotter("fragile", "plotter", &["FRAGILE"]);
    user.run("plugins check fragile").exits(1).prints("it crashed as it loaded");
    user.install_plotter("stubborn", "plotter", &[&walk("the mill", "the fair")]);
    user.run("plugins check stubborn").exits(1).prints("does not begin with the history");
}
