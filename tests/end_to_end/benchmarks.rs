//! The command on others' worlds and on real prose, and the RNN on both devices.

use std::{collections::HashMap, fs, io::Write, path::Path};

use serde_json::Value;
use storyloom_text::{sentences, tokens};

use crate::{
    planning::is_motivated,
    user::{User, data, steps},
};

/// The arguments that name one of Glaive's worlds.
fn glaive(data: &Path, name: &str) -> String {
    let stem = data.join("benchmarks/glaive").join(name);
    format!("'{0}-domain.pddl' --problem '{0}-problem.pddl'", stem.display())
}

#[test]
fn glaives_worlds_have_intentional_stories() {
    let (Some(data), user) = (data(), User::new()) else { return };
    for name in ["space", "fantasy", "aladdin"] {
        let world = format!("{} --rules intentional", glaive(&data, name));
        let told = user.run(&format!("tell {world} --json")).exits(0);
        user.write("story.json", &told.out);
        assert!(is_motivated(&told.record()), "{name}");
        user.run(&format!("check {world} --story story.json")).exits(0);
    }
}

#[test]
fn a_thwarted_story_of_glaives_western_is_marked_told_and_read_back() {
    let (Some(data), user) = (data(), User::new()) else { return };
    let world = format!("{} --never '(heal)'", glaive(&data, "western"));
    let told = user.run(&format!("tell {world} --json")).exits(0);
    user.write("story.json", &told.out);
    user.run(&format!("check {world} --story story.json")).exits(0);
    let story = told.record();
    assert!(steps(&story).iter().any(|step| step.starts_with("~heal")), "{story}");
    let text = story["text"].as_str().unwrap();
    assert!(text.contains("meant to") && !text.contains("healed"), "{text}");
}

#[test]
fn glaives_solution_is_valid_until_a_step_is_taken_out() {
    let (Some(data), user) = (data(), User::new()) else { return };
    let solution = fs::read_to_string(data.join("benchmarks/glaive/space-solution.pddl")).unwrap();
    let check = format!("check {} --story solution.pddl", glaive(&data, "space"));
    user.write("solution.pddl", &solution);
    user.run(&check).exits(0);
    user.write("solution.pddl", solution.replace("(begin-erupt surface)", ""));
    user.run(&check).exits(1).says("step 1");
}

#[test]
fn the_papers_two_stories_of_aladdin_are_judged_as_in_the_paper() {
    let user = User::new();
    let stories = concat!(env!("CARGO_MANIFEST_DIR"), "/../../worlds/aladdin");
    let check = |story: &str, rules: &str| {
        user.run(&format!("check aladdin --story '{stories}/{story}.json' --rules {rules}"))
    };
    check("motivated", "intentional").exits(0);
    check("control", "causal").exits(0);
    check("control", "intentional").exits(1);
}

/// Copies the first stories of a split of the tales, and returns their tokens in lower case, with
/// an empty one at the end of each sentence.
fn slice(user: &User, data: &Path, split: &str, stories: usize) -> Vec<String> {
    let file = format!("{split}.jsonl");
    let all = fs::read_to_string(data.join("corpora/tales").join(&file)).unwrap();
    let lines: Vec<_> = all.lines().take(stories).collect();
    user.write(file, lines.join("\n"));
    let mut found = Vec::new();
    for line in lines {
        let story: Value = serde_json::from_str(line).unwrap();
        for sentence in sentences(story["text"].as_str().unwrap()) {
            found.extend(tokens(&sentence).map(str::to_lowercase).chain([String::new()]));
        }
    }
    found
}

/// Under a model that counts the `size` commonest tokens, and all others as one.
fn unigram_perplexity(train: &[String], test: &[String], size: usize) -> f64 {
    let mut counts = HashMap::new();
    train.iter().for_each(|token| *counts.entry(token).or_insert(0_usize) += 1);
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|&(token, count)| (std::cmp::Reverse(count), token));
    let unknown = ranked.drain(size..).map(|(_, count)| count).sum();
    let known: HashMap<_, _> = ranked.into_iter().collect();
    let chance = |token| *known.get(token).unwrap_or(&unknown) as f64 / train.len() as f64;
    (-test.iter().map(|token| chance(token).ln()).sum::<f64>() / test.len() as f64).exp()
}

#[test]
fn one_epoch_on_a_slice_of_the_tales_halves_the_unigram_perplexity_and_both_models_suggest() {
    let (Some(data), user) = (data(), User::new()) else { return };
    let (train, test) = (slice(&user, &data, "train", 150), slice(&user, &data, "test", 15));
    let options = "--set epochs=1 --set vocabulary=2000 --device cpu";
    user.run(&format!("train rnn train.jsonl --out rnn {options}")).exits(0);
    let summary = user.run("score -g rnn test.jsonl --json").exits(0).record();
    let unigram = unigram_perplexity(&train, &test, 2000);
    assert!(summary["perplexity"].as_f64().unwrap() < unigram / 2.0, "{summary} and {unigram}");

    user.run("train retrieval train.jsonl --out retrieval").exits(0);
    for model in ["rnn", "retrieval"] {
        let after = "--after 'The king had three sons.' --count 2 --json";
        let suggestions = user.run(&format!("suggest -g {model} {after}")).records();
        let [first, second] = [0, 1].map(|index| suggestions[index]["text"].as_str().unwrap());
        assert!(first != second && first.contains(' '), "{suggestions:?}");
    }
}

#[test]
fn training_on_the_gpu_follows_the_cpus_loss_and_the_model_loads_on_either() {
    if std::env::var("STORYLOOM_SKIP_GPU").as_deref() == Ok("1") || !cfg!(feature = "gpu") {
        // Not `eprintln`, which the test harness would hide.
        return writeln!(std::io::stderr(), "SKIPPED a GPU test").unwrap();
    }
    let user = User::new();
    let small = "--set epochs=30 --set hidden=24 --set embedding=12 --set batch=2 --set window=8";
    let [cpu, gpu] = ["cpu", "gpu"].map(|device| {
        let train =
            format!("train rnn tales.jsonl --out {device} --device {device} --json {small}");
        let reports = user.run(&train).records();
        Vec::from_iter(reports.iter().map(|report| report["figures"]["loss"].as_f64().unwrap()))
    });
    assert_eq!(cpu.len(), gpu.len());
    let [early, late] = [&cpu[..10], &cpu[cpu.len() - 10..]].map(|it| it.iter().sum::<f64>());
    assert!(cpu.len() >= 30 && late < 0.9 * early, "{cpu:?}");
    assert!(cpu.iter().zip(&gpu).all(|(cpu, gpu)| (cpu - gpu).abs() < 1e-3), "{cpu:?}\n{gpu:?}");

    let [here, there] = ["cpu", "gpu"].map(|device| {
        let summary = user.run(&format!("score -g gpu tales.jsonl --device {device} --json"));
        summary.exits(0).record()["perplexity"].as_f64().unwrap()
    });
    assert!((here / there - 1.0).abs() < 1e-4, "{here} and {there}");
}
