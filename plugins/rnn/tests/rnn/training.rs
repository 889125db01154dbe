//! `train`, and the model's files.

use std::{collections::HashMap, fs, path::Path};

use storyloom_sdk::{Failure, Notice};
use tempfile::TempDir;

use crate::{engine::Engine, stories};

/// Two steps an epoch.
const QUICK: &str = "hidden=16 embedding=8 batch=20 window=50";

fn train(engine: &Engine, options: &str) -> (TempDir, storyloom_sdk::Result<()>) {
    let folder = TempDir::new().unwrap();
    let ending = engine.train(folder.path(), &format!("{QUICK} {options}"));
    (folder, ending)
}

fn weights(folder: &TempDir) -> Vec<u8> {
    fs::read(folder.path().join("weights.safetensors")).unwrap()
}

fn is_empty(folder: &TempDir) -> bool {
    folder.path().read_dir().unwrap().next().is_none()
}

#[test]
fn training_reports_its_progress_and_both_losses_and_repeats_exactly() {
    let mut engine = Engine::new(stories());
    engine.valid = stories()[..2].to_vec();
    let (first, _) = train(&engine, "epochs=2");
    let lines = engine.log_lines();
    let last = lines.iter().find(|line| line.starts_with("epoch 2/2: training loss "));
    assert!(last.unwrap().contains("validation loss"), "{lines:?}");
    let finished = |notice: &Notice| {
        matches!(notice, Notice::Progress(progress)
            if (progress.done, progress.total) == (4000, Some(4000))
            && progress.figures["loss"] > 0.0
            && progress.figures["validation_loss"] > 0.0)
    };
    assert!(engine.notices.lock().unwrap().iter().any(finished));
    assert_eq!(first.path().read_dir().unwrap().count(), 4);
    assert!(weights(&first) == weights(&train(&engine, "epochs=2").0));
}

#[test]
fn training_stops_early_and_keeps_the_epoch_with_the_least_validation_loss() {
    let mut engine = Engine::new(stories());
    engine.valid = vec!["Home went she then. Found she there a mill to the.".into()];
    let options = "epochs=100 patience=4 learning_rate=0.05 cache=0";
    let (folder, _) = train(&engine, options);
    let lines = engine.log_lines();
    assert!(lines.last().unwrap().starts_with("kept the weights"), "{lines:?}");
    let loss =
        |line: &String| line.split_once("validation loss ")?.1.split(' ').next()?.parse().ok();
    let losses: Vec<f64> = lines.iter().filter_map(loss).collect();
    let least = losses.iter().copied().fold(f64::MAX, f64::min);
    assert!(losses.len() < 100 && losses[losses.len() - 5] == least, "{losses:?}");
    let score = engine.score(&engine.open(folder.path()).unwrap(), None, &engine.valid).remove(0);
    assert!((least + score.score / score.tokens.unwrap() as f64).abs() < 1e-3);

    // A user who sees the validation loss rise, and stops the run, has not lost the best epoch.
    engine.cancel_at = 2 * *engine.steps.get_mut() - 1;
    let (stopped, ending) = train(&engine, options);
    assert_eq!(ending, Err(Failure::Cancelled));
    engine.cancel_at = usize::MAX;
    assert_eq!(engine.score(&engine.open(stopped.path()).unwrap(), None, &engine.valid), [score]);
}

#[test]
fn an_epoch_predicts_each_token_once_whether_the_corpus_is_one_story_or_many() {
    // Each word comes twice, and all the tokens fill the steps exactly.
    let words = Vec::from_iter((0..12_600).map(|n| format!("w{}", n % 6300)));
    for length in [12_599, 9] {
        let stories = words.chunks(length + 1).map(|story| story[1..].join(" ")).collect();
        let mut engine = Engine::new(stories);
        engine.valid = vec!["w1 w2".into()];
        train(&engine, "unit=token epochs=1 batch=2 window=100 cache=0").1.unwrap();
        let mut counts = HashMap::<_, usize>::new();
        engine.targets.lock().unwrap().iter().for_each(|&it| *counts.entry(it).or_default() += 1);
        assert_eq!(counts.remove(&0), Some(12_600 / (length + 1)));
        assert_eq!(counts.values().sum::<usize>(), 12_600 / (length + 1) * length);
        assert!(counts.values().filter(|&&count| count != 2).count() <= 1);
    }
}

#[test]
fn stories_are_held_out_where_there_are_enough() {
    for (stories, is_validated) in [(stories(), false), ([stories(), stories()].concat(), true)] {
        let engine = Engine::new(stories);
        train(&engine, "epochs=1").1.unwrap();
        assert_eq!(engine.log_lines().iter().any(|it| it.contains("validation")), is_validated);
    }
}

#[test]
fn an_empty_corpus_is_an_error_and_a_single_word_is_enough() {
    let (folder, ending) = train(&Engine::new(vec![]), "");
    assert!(ending.unwrap_err().to_string().contains("no stories") && is_empty(&folder));

    let engine = Engine::new(vec!["Hello".into()]);
    let (folder, _) = train(&engine, "learning_rate=0.1");
    let rnn = engine.open(folder.path()).unwrap();
    assert_eq!(engine.suggest(&rnn, "", 1, "temperature=0", 1)[0].text, "Hello");
}

#[test]
fn cancelling_keeps_what_was_trained() {
    let mut engine = Engine::new(stories());
    engine.cancel_at = 1;
    let (folder, ending) = train(&engine, "epochs=9");
    assert_eq!(ending, Err(Failure::Cancelled));
    let other = Engine::new(vec![]);
    assert_eq!(other.suggest(&other.open(folder.path()).unwrap(), "Once", 1, "", 1).len(), 1);
}

#[test]
fn a_learning_rate_of_a_million_is_stopped_and_saves_no_ruined_model() {
    // With the longer window, the only step's own loss is still sound.
    for options in ["", "epochs=1 window=2000", "cell=elman", "cell=gru"] {
        let (folder, ending) =
            train(&Engine::new(stories()), &format!("learning_rate=1e6 {options}"));
        let message = ending.unwrap_err().to_string();
        assert!(message.contains("diverged") && message.contains("learning_rate"), "{message}");
        assert!(is_empty(&folder));
    }
}

#[test]
fn a_loss_that_is_not_a_number_stops_training_and_the_last_checkpoint_stays() {
    let (mut broken, mut stopped) = (Engine::new(stories()), Engine::new(stories()));
    (broken.break_at, stopped.cancel_at) = (5, 4);
    let options = "epochs=9 checkpoint=2000";
    let (folder, ending) = train(&broken, options);
    assert!(ending.unwrap_err().to_string().contains("the checkpoint after 4000 tokens is kept"));
    assert_eq!(broken.steps.into_inner(), 6);
    assert!(weights(&folder) == weights(&train(&stopped, options).0));
}

#[test]
fn weights_that_are_not_finite_are_never_saved() {
    let mut engine = Engine::new(stories());
    engine.ruined = true;
    let (folder, ending) = train(&engine, "epochs=1");
    assert!(ending.unwrap_err().to_string().contains("a weight is NaN") && is_empty(&folder));
}

#[test]
fn a_damaged_or_newer_model_is_refused_with_the_file_and_the_cause() {
    let engine = Engine::new(stories());
    let (folder, _) = train(&engine, "epochs=1");
    let open_with = |name: &str, edit: &dyn Fn(&[u8]) -> Vec<u8>| {
        let path = folder.path().join(name);
        let sound = fs::read(&path).unwrap();
        fs::write(&path, edit(&sound)).unwrap();
        let opened = engine.open(folder.path()).map(drop).map_err(|failure| failure.to_string());
        fs::write(&path, sound).unwrap();
        opened
    };
    for (name, old, new, cause) in [
        (
            "settings.json",
            "\"format\": 1",
            "\"format\": 2",
            "settings.json: the model has format 2",
        ),
        (
            "settings.json",
            "\"hidden\": 16",
            "\"hidden\": 17",
            "weights.safetensors: `input.0` is not",
        ),
        ("vocabulary.json", "\"lamp\",", "", "vocabulary.json: this is not the vocabulary"),
        ("vocabulary.json", "]", "", "vocabulary.json: EOF"),
    ] {
        let message =
            open_with(name, &|bytes| str::from_utf8(bytes).unwrap().replace(old, new).into());
        assert!(message.as_ref().unwrap_err().contains(cause), "{message:?}");
    }
    for length in [0, 5, 50, 5000] {
        let message =
            open_with("weights.safetensors", &|bytes| bytes[..length].into()).unwrap_err();
        assert!(message.contains("weights.safetensors: it is damaged"), "{message}");
    }
    let vast = open_with("weights.safetensors", &|bytes| [&[9; 8], &bytes[8..]].concat());
    assert!(vast.unwrap_err().ends_with("its header is over the limit of 1 MiB"));
    for weight in [f32::NAN, 3e38] {
        let end_with = |bytes: &[u8]| [&bytes[..bytes.len() - 4], &weight.to_le_bytes()].concat();
        let message = open_with("weights.safetensors", &end_with).unwrap_err();
        assert!(message.ends_with(&format!("has a weight of {weight:e}")), "{message}");
    }
    let resaved = |bytes: &[u8]| {
        format!("\u{feff}{}", str::from_utf8(bytes).unwrap().replace('\n', "\r\n")).into()
    };
    assert_eq!(open_with("vocabulary.json", &resaved), Ok(()));
}

#[test]
fn a_short_run_on_real_tales_beats_a_unigram_model_by_far() {
    let Some(data) = std::env::var_os("STORYLOOM_DATA") else {
        return eprintln!("skipped: STORYLOOM_DATA is not set");
    };
    let read = |name: &str, count| -> Vec<String> {
        let lines = fs::read_to_string(Path::new(&data).join("corpora/tales").join(name)).unwrap();
        let text =
            |line| serde_json::from_str::<HashMap<String, String>>(line).unwrap()["text"].clone();
        lines.lines().step_by(7).take(count).map(text).collect()
    };
    let (engine, folder) = (Engine::new(read("train.jsonl", 100)), TempDir::new().unwrap());
    let valid = read("valid.jsonl", 10);
    let loss = |options: &str| {
        engine.train(folder.path(), &format!("epochs=1 vocabulary=2000 {options}")).unwrap();
        let scores = engine.score(&engine.open(folder.path()).unwrap(), None, &valid);
        let tokens: u64 = scores.iter().filter_map(|score| score.tokens).sum();
        -scores.iter().map(|score| score.score).sum::<f64>() / tokens as f64
    };
    // A network starts as the unigram model, and with no learning rate it stays so.
    let unigram = loss("hidden=1 embedding=1 learning_rate=1e-9 cache=0");
    assert!(loss("").exp() < unigram.exp() / 2.0);
}
