//! Building, extending and opening a model.

use std::{collections::BTreeMap, ffi::OsString, fs, path::Path};

use storyloom_sdk::{Failure, OptionValue};

use crate::{Model, TALES, TestHost, defaults, open};

fn files(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn one_corpus_gives_the_same_bytes() {
    let [one, other] = [Model::new(&TALES), Model::new(&TALES)];
    assert_eq!(files(one.folder.path()), files(other.folder.path()));
}

#[test]
fn an_index_that_was_added_to_answers_as_one_built_whole_and_leaves_the_old_alone() {
    let old = Model::new(&TALES[..2]);
    let before = files(old.folder.path());
    let added = Model::of(TestHost::with(&TALES[2..]).train(Some(old.folder.path()), defaults()));
    assert_eq!(files(old.folder.path()), before);
    drop(old);
    let mut models = [added, Model::new(&TALES)];
    for mode in ["words", "adapted"] {
        models = models.map(|model| model.mode(mode));
        let [added, whole] = models.each_ref().map(|model| {
            let found = model.fill("The fox saw wolves.", "", 9, 0).unwrap();
            Vec::from_iter(found.into_iter().map(|it| (it.text, it.score)))
        });
        assert!(added == whole && added.iter().any(|(text, _)| text == "Sheep do."));
    }
}

#[test]
fn an_index_that_learnt_nothing_answers_in_the_default_mode_too() {
    let mut options = defaults();
    options.0.insert("learn".into(), OptionValue::Boolean(false));
    let model = Model::of(TestHost::with(&TALES).train(None, options));
    assert_eq!(model.best("The grapes hung low.").text, "He jumped high.");
}

#[test]
fn a_cancelled_or_useless_build_leaves_nothing() {
    let old = Model::new(&TALES);
    for from in [None, Some(old.folder.path())] {
        let (out, result) =
            TestHost { cancelled: true, ..TestHost::with(&TALES) }.train(from, defaults());
        assert_eq!((result, files(out.path()).len()), (Err(Failure::Cancelled), 0));
    }
    for tales in [&[][..], &["One line.", "Another."]] {
        let (out, result) = TestHost::with(tales).train(None, defaults());
        assert!(result.unwrap_err().to_string().contains("two sentences"));
        assert!(files(out.path()).is_empty());
    }
}

#[test]
fn a_model_with_any_file_changed_or_missing_is_refused_and_never_added_to() {
    let (out, _) = TestHost::with(&TALES).train(None, defaults());
    let refusal = |failure: Failure| assert!(failure.to_string().contains("cannot read the index"));
    for (name, bytes) in files(out.path()) {
        let (path, mut changed) = (out.path().join(name), bytes.clone());
        changed[bytes.len() - 2] ^= 1;
        for damaged in [Some(&changed[..]), Some(&bytes[..bytes.len() / 2]), Some(&[]), None] {
            damaged.map_or_else(|| fs::remove_file(&path), |it| fs::write(&path, it)).unwrap();
            refusal(open(out.path()).err().unwrap());
            refusal(TestHost::with(&TALES).train(Some(out.path()), defaults()).1.unwrap_err());
        }
        fs::write(&path, bytes).unwrap();
    }
}

#[test]
fn a_newer_format_is_named() {
    let (out, _) = TestHost::with(&TALES).train(None, defaults());
    fs::write(out.path().join("retrieval.json"), r#"{"format": 99, "volumes": "new"}"#).unwrap();
    assert!(open(out.path()).err().unwrap().to_string().contains("format 99"));
}
