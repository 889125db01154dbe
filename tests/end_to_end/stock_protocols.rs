//! The bundled protocols and the manual's, at a toy size.

use serde_json::Value;

use crate::user::{User, example};

const TINY: &str = "--set rnn.hidden=8 --set rnn.embedding=8 --set rnn.layers=1";
const CORPORA: &str = "--set train=train.txt --set test=test.txt";

/// A user with twelve tales to learn from and six to test on, each of twenty sentences.
fn user() -> User {
    let user = User::new();
    let (who, did) = (["Ada", "Tom", "The fox", "The hen", "Mary"], ["saw", "fed", "hid from"]);
    let sentence = |tale: usize, at: usize| {
        format!("{} {} {} geese.", who[tale % 5], did[at % 3], tale * 20 + at)
    };
    let tale =
        |tale| Vec::from_iter((0..20).map(|at| sentence(tale, at))).join(" ") + "\n<|endoftext|>\n";
    user.write("train.txt", String::from_iter((0..12).map(tale)));
    user.write("test.txt", String::from_iter((12..18).map(tale)));
    user
}

/// The rows of the main tables, in none of which anything has failed.
fn rows(user: &User, flags: &str) -> Vec<Value> {
    let mut rows = user.run(&format!("eval {flags} --json")).records();
    rows.retain(|row| row["generator"].is_string());
    assert!(rows.iter().all(|row| row["failed"] == 0 && row["timed_out"] == 0), "{rows:#?}");
    rows
}

fn percent(row: &Value) -> f64 {
    (100.0 * row["accuracy"].as_f64().unwrap()).round()
}

fn names(rows: &[Value]) -> Vec<&str> {
    rows.iter().map(|row| row["generator"].as_str().unwrap()).collect()
}

#[test]
fn compare_has_the_planner_as_its_ceiling() {
    let user = User::new();
    let rows =
        rows(&user, &format!("compare --set stories=12 --set items=3 --set rnn.epochs=2 {TINY}"));
    assert_eq!(
        names(&rows[..5]),
        ["ipocl (ceiling)", "rnn", "retrieval", "retrieval, context", "random sentence"]
    );
    for metric in ["understood", "valid", "ending", "motivated"] {
        assert_eq!([&rows[0][metric], &rows[5][metric], &rows[11][metric]], [1.0; 3], "{metric}");
    }
    assert_eq!((&rows[4]["success"], &rows[18]["edit_rate"]), (&0.0.into(), &0.0.into()));
    assert_eq!(user.list("."), ["fair.lua", "tales.jsonl"]);
}

#[test]
fn continuation_puts_the_trivial_baselines_beside_the_generators() {
    let flags = format!(
        "continuation {CORPORA} --set items=8 --set context=2 --set judge_tokens=500 --set rnn.epochs=1 {TINY}"
    );
    let rows = rows(&user(), &flags);
    assert_eq!(
        names(&rows[..6]),
        ["retrieval", "rnn", "rnn, one free draw", "random sentence", "last sentence", "true text"]
    );
    assert!(rows[..6].iter().all(|row| row["fit"].is_number()));
    assert_eq!([&rows[4]["repetition"], &rows[5]["edit_rate"]], [1.0, 0.0]);
    assert_eq!(percent(&rows[9]), 20.0);
}

#[test]
fn cloze_reads_a_file_as_a_spreadsheet_saves_it_or_makes_its_own_items() {
    let user = user();
    let header = "InputStoryid;InputSentence1;InputSentence2;InputSentence3;InputSentence4;\
                  RandomFifthSentenceQuiz1;RandomFifthSentenceQuiz2;AnswerRightEnding";
    let stories = "a;Ann ran.;B.;C.;D.;Ann won.;Tom won.;1\r\n\r\nb;\"Bo; sat.\";B.;C.;D.;Al ate.;Bo ate.;2\r\n";
    user.write("cloze.csv", format!("\u{feff}{}\r\n{stories}", header.to_lowercase()));
    let common = format!("cloze --out run --set train=train.txt --set rnn.epochs=1 {TINY}");
    let found = rows(&user, &format!("{common} --set cloze=cloze.csv"));
    assert_eq!([&found[0]["by_lift"], &found[1]["by_lift"]], [0.5, 1.0]);
    assert_eq!(rows(&user, &format!("{common} --set test=test.txt"))[3]["requests"], 6);

    assert!(user.read("run/report.html").contains("<dt>the truth</dt><dd>The fox fed 259 geese."));
    // The ending that is shown as chosen is the one that the first metric counted.
    for line in user.read("run/experiments/1/scores.jsonl").lines().skip(18) {
        let score: Value = serde_json::from_str(line).unwrap();
        let own = format!(
            " {}9 geese.",
            score["item"].as_str().unwrap()[..1].parse::<usize>().unwrap() * 2 + 23
        );
        let chose_own = score["output"].as_str().is_some_and(|it| it.ends_with(&own));
        assert_eq!(chose_own, score["by_lift"] == 1.0, "{score}");
    }

    user.write("cloze.csv", format!("{header}\n{}", stories.replace("Tom won.", "")));
    let run = user.run(&format!("eval {common} --set cloze=cloze.csv")).exits(1);
    run.says("cloze.csv").says("`RandomFifthSentenceQuiz2` is blank");
}

#[test]
fn structure_and_direction_rank_with_each_model() {
    let (user, flags) = (user(), format!("{CORPORA} --set items=6 --set hidden=8 --set context=2"));
    let structure = rows(&user, &format!("structure {flags}"));
    assert_eq!([percent(&structure[9]), percent(&structure[19])], [50.0, 20.0]);
    let direction = rows(&user, &format!("direction {flags}"));
    assert_eq!(names(&direction[..2]), ["forward, seed 1", "reverse, seed 1"]);
    assert!(direction[..2].iter().all(|row| row["perplexity"].as_f64() > Some(1.0)));
}

#[test]
fn probe_finds_the_whereabouts_in_a_bag_of_words() {
    let rows =
        rows(&User::new(), &format!("probe --set train=4 --set test=25 --set rnn.epochs=1 {TINY}"));
    assert_eq!(names(&rows), ["untrained rnn", "rnn", "bag of words", "commonest class"]);
    assert!(rows[2]["who_is_where"].as_f64() > rows[3]["who_is_where"].as_f64(), "{rows:#?}");
}

#[test]
fn the_manuals_experiment_runs() {
    let user = user();
    user.write("mine.lua", example(include_str!("../../docs/experiments.md"), "Experiments"));
    let rows = rows(&user, &format!("mine.lua {CORPORA}"));
    assert_eq!((names(&rows).len(), &rows[4]["edit_rate"]), (5, &0.0.into()));
}
