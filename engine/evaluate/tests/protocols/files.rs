//! What a protocol can read, and what a run keeps.

use std::fs;

use crate::{TRAIN, Trial};

const COUNT: &str = "print(#corpus(options { tales = { default = 'tales', help = '' } }.tales))";

#[test]
fn a_protocol_reads_its_own_folder_and_what_the_user_names() {
    let trial = Trial::new();
    let own = trial.write("own/tales/a.txt", "One.");
    let named = trial.write("elsewhere.txt", "One.<|endoftext|>Two.");
    assert_eq!(trial.prints(COUNT, &[]), ["1"]);
    assert_eq!(trial.prints(COUNT, &[&format!("tales={}", named.display())]), ["2"]);
    assert!(trial.run(COUNT, &[]).sources.paths().any(|path| path == own));
}

#[test]
fn a_protocol_reaches_no_other_file() {
    let mut trial = Trial::new();
    let private = trial.write("private.txt", "One. Two.").display().to_string();
    for name in [&private, "../private.txt"] {
        for call in ["corpus(X)", "world(X)", "generator(X)", "train('retrieval', { stories = X })"]
        {
            trial.assert_fails(&call.replace('X', &format!("{name:?}")), &[], &["cannot reach"]);
        }
    }
    trial
        .settings
        .protocols
        .insert("trial".into(), vec![format!("tales={private}").parse().unwrap()]);
    trial.assert_fails(COUNT, &[], &["cannot reach"]);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_folder() {
    let trial = Trial::new();
    let link = trial.write("own/tales/a.txt", "One.").with_file_name("b.txt");
    std::os::unix::fs::symlink(trial.write("private.txt", "Two."), link).unwrap();
    trial.assert_fails(COUNT, &[], &["b.txt is a link out"]);
    trial.assert_fails("corpus 'tales/b.txt'", &[], &["b.txt is a link out"]);
}

fn keeping_trial() -> (Trial, impl Fn(&str) -> String) {
    let mut trial = Trial::new();
    let out = trial.root.path().join("out");
    trial.out = Some(out.clone());
    (trial, move |name: &str| fs::read_to_string(out.join(name)).unwrap_or_default())
}

fn reporting(value: u32) -> String {
    format!("{TRAIN} tell(model) report {{ columns = {{ 'n' }}, rows = {{ {{ n = {value} }} }} }}")
}

#[test]
fn a_kept_run_has_its_tables_stories_and_a_model_that_opens() {
    let (mut trial, kept) = keeping_trial();
    trial.run(&reporting(1), &[]).result.unwrap();
    assert_eq!(kept("tables.jsonl"), "{\"table\":\"trial\",\"n\":1}\n");
    assert_eq!(kept("stories/retrieval.jsonl").lines().count(), 1);
    let record: serde_json::Value = serde_json::from_str(&kept("record.json")).unwrap();
    let name = record["models"].as_object().unwrap().keys().next().unwrap();

    let out = trial.out.take().unwrap();
    let model = format!("model={}", out.join("models").join(name).display());
    let lua = "print(generator(options { model = { help = '' } }.model).name)";
    assert_eq!(trial.prints(lua, &[&model]), ["retrieval"]);
    trial.out = Some(out.clone());
    let stories = format!("tales={}", out.join("stories").display());
    trial.assert_fails(COUNT, &[&stories], &["would then replace it"]);
}

#[test]
fn only_a_run_that_succeeds_replaces_the_last() {
    let (trial, kept) = keeping_trial();
    trial.run(&reporting(1), &[]).result.unwrap();
    trial.run(&(reporting(2) + " error()"), &[]).result.unwrap_err();
    trial.assert_fails("end", &[], &["trial.lua:1"]);
    assert!(
        kept("tables.jsonl").contains(":1}")
            && !kept("unfinished/stories/retrieval.jsonl").is_empty()
    );
    trial.run(&reporting(3), &[]).result.unwrap();
    assert_eq!(kept("tables.jsonl"), "{\"table\":\"trial\",\"n\":3}\n");
    assert_eq!(kept("unfinished/stories/retrieval.jsonl"), "");
}

#[test]
fn a_part_of_a_corpus_is_evenly_spaced() {
    let trial = Trial::new();
    trial.write("own/tales.txt", &["A.", "B.", "C.", "D.", "E.", "F."].join("<|endoftext|>"));
    let lua = "for _, most in ipairs { 2, 9 } do print(table.concat(corpus('tales.txt', { most = most }))) end";
    assert_eq!(trial.prints(lua, &[]), ["A.D.", "A.B.C.D.E.F."]);
}

#[test]
fn a_folder_of_other_files_or_of_a_newer_format_is_left_alone() {
    let (trial, kept) = keeping_trial();
    trial.write("out/stories/mine.txt", "Mine.");
    trial.assert_fails("", &[], &["holds other files"]);
    trial.write("out/run.json", r#"{"format": 2}"#);
    trial.assert_fails("", &[], &["format 2"]);
    assert_eq!(kept("stories/mine.txt"), "Mine.");
}
