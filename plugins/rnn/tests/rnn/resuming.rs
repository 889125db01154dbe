//! `--resume` and `--from`.

use std::{fs, path::Path};

use storyloom_sdk::Failure;
use tempfile::TempDir;

use crate::{SMALL, engine::Engine, stories};

const OPTIONS: &str = "hidden=12 embedding=8 layers=2 direction=both dropout=0.2 batch=2 window=64 \
                       epochs=2 checkpoint=2000";

/// Enough to hold some out, and one has words that come only once.
fn corpus() -> Vec<String> {
    [stories(), vec!["A lone heron stood by.".into()], stories()].concat()
}

fn stopped_after(steps: usize) -> Engine {
    let mut engine = Engine::new(corpus());
    engine.cancel_at = steps;
    engine
}

fn files(folder: &Path) -> Vec<Vec<u8>> {
    let mut paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

#[test]
fn a_run_that_is_stopped_again_and_again_ends_with_the_files_of_an_unbroken_one() {
    let [whole, broken] = [(); 2].map(|()| TempDir::new().unwrap());
    let unbroken = Engine::new(corpus());
    unbroken.train(whole.path(), OPTIONS).unwrap();
    let steps = unbroken.steps.into_inner();

    // In mid-round, at a checkpoint's validation, in the second epoch, and at the last step.
    assert_eq!(stopped_after(3).train(broken.path(), OPTIONS), Err(Failure::Cancelled));
    for more in [13, 35, steps - 51] {
        assert_eq!(stopped_after(more).resume(broken.path(), OPTIONS), Err(Failure::Cancelled));
    }
    let unfinished = fs::metadata(broken.path().join("weights.safetensors")).unwrap().len();
    fs::write(broken.path().join("weights.safetensors.part"), "cut short by a kill").unwrap();
    for _ in 0..2 {
        let engine = Engine::new(corpus());
        engine.resume(broken.path(), OPTIONS).unwrap();
        assert!(files(broken.path()) == files(whole.path()) && engine.steps.into_inner() == 0);
    }
    assert!(3 * fs::metadata(whole.path().join("weights.safetensors")).unwrap().len() < unfinished);
}

#[test]
fn resuming_refuses_other_options_or_stories_by_name_and_changes_nothing() {
    let folder = TempDir::new().unwrap();
    stopped_after(3).train(folder.path(), OPTIONS).unwrap_err();
    let saved = files(folder.path());
    let refusal = |engine: &Engine, more| {
        engine.resume(folder.path(), &format!("{OPTIONS} {more}")).unwrap_err().to_string()
    };
    let mut engine = Engine::new(corpus());
    assert!(refusal(&engine, "hidden=13").contains("`hidden=12` where this has `hidden=13`"));
    assert!(refusal(&engine, "patience=1").contains("no `patience` where this has `patience=1`"));
    engine.valid = stories();
    assert!(refusal(&engine, "").contains("`--valid` stories are not the same"));
    engine.train[5] = engine.train[5].replace("home", "hone");
    assert!(refusal(&engine, "").contains("corpus is not the same"));
    assert!(files(folder.path()) == saved);
}

#[test]
fn going_on_from_abc_with_abcd_learns_d_and_says_so() {
    for (unit, old, new) in [("char", "abc", "abcd"), ("word", "a b c", "a b c d")] {
        let [first, second, third] = [(); 3].map(|()| TempDir::new().unwrap());
        let options = format!("unit={unit} hidden=16 embedding=8");
        Engine::new(vec![old.into(); 9]).train(first.path(), &options).unwrap();
        let engine = Engine::new(vec![new.into(); 9]);
        engine.extend(first.path(), second.path(), "epochs=300").unwrap();
        assert_eq!(engine.log_lines()[0], r#"new tokens that are learnt: 1 ("d")"#);
        let rnn = engine.open(second.path()).unwrap();
        assert_eq!(engine.suggest(&rnn, "", 1, "temperature=0", 1)[0].text.to_lowercase(), new);

        engine.extend(first.path(), third.path(), "vocabulary=3").unwrap();
        assert!(engine.log_lines()[0].ends_with(r#"read as unknown: 1 ("d")"#));
    }
}

#[test]
fn going_on_keeps_what_was_learnt_and_refuses_another_shape() {
    for shape in ["", "tied=false softmax=adaptive"] {
        let [first, second] = [(); 2].map(|()| TempDir::new().unwrap());
        Engine::new(stories()).train(first.path(), &format!("{SMALL} {shape}")).unwrap();
        let engine = Engine::new(vec!["Once Ada walked to the zoo.".into()]);
        for (option, cause) in [
            ("hidden=9", "`hidden=48`, which cannot change to `9`"),
            ("marks=none", "`marks=sentence,story`, which cannot change to `none`"),
        ] {
            let refusal = engine.extend(first.path(), second.path(), option).unwrap_err();
            assert!(refusal.to_string().contains(cause), "{refusal}");
        }
        engine.extend(first.path(), second.path(), "epochs=0").unwrap();
        let [before, after] = [first, second].map(|folder| {
            engine.score(&engine.open(folder.path()).unwrap(), None, &stories()[..1])[0].score
        });
        assert!(before > -8.0 && (before - after).abs() < 1.0, "{before} and {after}");
    }
}
