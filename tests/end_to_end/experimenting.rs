//! Experiments in `eval`: workers, the store, shards and what a run writes.

use std::{
    fs,
    num::NonZeroUsize,
    sync::atomic::{AtomicBool, Ordering},
    thread,
};

use serde_json::Value;
use storyloom_runtime::{Engine, Error, Gap, Observer, Settings, Silent, Workers};

use crate::user::{User, library};

/// The parrot says any later sentence, so each output depends on its seed.
const PROTOCOL: &str = r#"
local set = options {
  items = { default = 12, help = "" }, order = { default = "any", help = "" }, times = { default = 1, help = "" },
}
local tale, items = {}, {}
for at = 1, 40 do tale[at] = "Line" .. (" la"):rep(at) .. "." end
for at = 1, set.items do items[at] = { story = at % 4, after = tale[at], truth = tale[at + 1] } end
local model = train("parrot", { stories = { table.concat(tale, " ") } })
local judge = train("parrot", { stories = { "Other." } })
experiment {
  items = items,
  repeats = 5,
  generators = {
    { "any", model, options = { order = set.order } },
    { "next", model, options = { order = "kept" } },
    require("baselines").random(tale),
  },
  metrics = {
    "edit_rate", "unique_trigrams", { "fit", judge = judge, options = { memory = "good" } },
    { "own", function(text) return #text * set.times + math.random() end },
  },
}
"#;

/// Items whose `after` the parrot takes as an order.
const UNRULY: &str = r#"
local items = {}
for at, after in ipairs { "", "Crash!", "", "Hang!", "Gorge!", "Fail!", "Print!", "" } do
  items[at] = { after = after, truth = "A fox saw a crow." }
end
experiment { items = items, generators = { generator "model" }, metrics = { "edit_rate" } }
"#;

fn user() -> User {
    let mut user = User::with_parrot();
    user.environment.push(("PARROT_DIARY", "diary".into()));
    user.write("mine.lua", PROTOCOL);
    user
}

/// How many requests to train and to continue the parrot has had since this was last asked.
fn calls(user: &User) -> [usize; 2] {
    let diary = fs::read_to_string(user.path("diary")).unwrap_or_default();
    user.write("diary", "");
    ["train", "continue"].map(|request| diary.matches(request).count())
}

fn results(user: &User, out: &str) -> [String; 3] {
    ["tables.jsonl", "experiments/1/scores.csv", "report.html"]
        .map(|it| user.read(&format!("{out}/{it}")))
}

fn scores(user: &User, out: &str) -> Vec<Value> {
    let lines = user.read(&format!("{out}/experiments/1/scores.jsonl"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn results_are_the_same_for_one_worker_three_and_shards_together_or_apart() {
    let user = user();
    user.run("eval mine.lua --out one --workers 1").exits(0);
    user.run("eval mine.lua --out three --workers 3").exits(0);
    assert_eq!(results(&user, "three"), results(&user, "one"));
    calls(&user);

    let shards =
        [1, 2, 3].map(|it| user.start(&format!("eval mine.lua --out shared --shard {it}/3")));
    shards.into_iter().for_each(|shard| assert_eq!(shard.finish().exits(0).out, ""));
    assert_eq!(calls(&user), [2, 120]);
    user.run("eval mine.lua --out shared").exits(0).says("requests: 0 made");
    assert_eq!(results(&user, "shared"), results(&user, "one"));

    user.run("eval mine.lua --out a --shard 1/2").exits(0);
    user.run("eval mine.lua --out b --shard 2/2").exits(0);
    calls(&user);
    user.run("eval mine.lua --out merged --merge a b").exits(0).says("requests: 0 made");
    assert_eq!((calls(&user), results(&user, "merged")), ([0, 0], results(&user, "one")));
    user.run("eval mine.lua --merge mine").exits(1).says("mine cannot be used as a run's folder");
    user.run("eval mine.lua --out fair.lua").exits(1).says("it is a file");
    user.run("eval mine.lua --out a --shard 0/2").exits(2).says("from 1 to N");
}

#[test]
fn a_killed_run_goes_on_from_its_last_whole_line() {
    let mut user = user();
    user.run("eval mine.lua --out whole").exits(0);
    user.environment.push(("PARROT_STALLS_AT", "Line la la la.".into()));
    let mut run = user.start("eval mine.lua --out run --workers 1");
    run.says("stalling");
    // This returns only when the stalled worker has gone too, since it shares standard error.
    run.kill();
    user.environment.pop();

    let journal = format!("run/outputs/{}", user.list("run/outputs")[0]);
    let file = format!("{journal}/{}", user.list(&journal)[0]);
    let lines = user.read(&file);
    user.write(&file, &lines[..lines.len() - 9]);
    calls(&user);
    user.run("eval mine.lua --out run").exits(0);
    assert_eq!((calls(&user), results(&user, "run")), ([0, 120 - 9], results(&user, "whole")));
}

#[test]
fn repeats_are_separate_draws_and_only_what_changed_is_made_again() {
    let user = user();
    user.run("eval mine.lua --out run").exits(0);
    assert_eq!(calls(&user), [2, 120]);
    let mut outputs =
        Vec::from_iter(scores(&user, "run")[..5].iter().map(|it| it["output"].to_string()));
    outputs.sort();
    outputs.dedup();
    assert!(outputs.len() >= 4, "{outputs:?}");

    for (flags, expected) in [
        ("--set times=2", [0, 0]),
        ("--set items=13", [0, 10]),
        ("--set parrot.until=30", [2, 120]),
        ("--seed 1", [2, 120]),
    ] {
        user.run(&format!("eval mine.lua --out run {flags}")).exits(0);
        assert_eq!(calls(&user), expected, "{flags}");
    }
    user.write(
        "mine.lua",
        PROTOCOL.replace(
            "{ \"next\", model, options = { order = \"kept\" } }",
            "{ 'next', train('parrot', { stories = { 'New.' } }) }",
        ),
    );
    user.run("eval mine.lua --out run").exits(0);
    assert_eq!(calls(&user), [1, 60]);

    // A rebuilt plugin is another generator.
    let plugin = format!("mine/{}", library("parrot"));
    user.write(&plugin, [fs::read(user.path(&plugin)).unwrap(), vec![0]].concat());
    user.run("eval mine.lua --out run").exits(0);
    assert_eq!(calls(&user), [3, 120]);
}

#[cfg(target_os = "linux")]
#[test]
fn another_build_of_the_engine_uses_nothing_stored_and_its_file_can_go_in_mid_run() {
    let mut user = user();
    user.write(
        "mine.lua",
        UNRULY.replace("\"Crash!\"", "'Stall!'").replace("\"Hang!\", \"Gorge!\"", "'', ''"),
    );
    let command = "eval mine.lua --out run --json --workers 1 --time-limit 2";
    user.run(command).exits(0).says("8 made");

    // A child writes the copy, since a file that this process has had open may not be run yet.
    let script = r#"cp "$0" rebuilt && echo >> rebuilt"#;
    let mut copy = std::process::Command::new("sh");
    assert!(
        copy.args(["-c", script])
            .arg(&user.program)
            .current_dir(user.path("."))
            .status()
            .unwrap()
            .success()
    );
    user.program = user.path("rebuilt");
    user.environment.push(("PARROT_STALLS_AT", "Stall!".into()));
    let mut run = user.start(command);
    run.says("stalling");
    fs::remove_file(&user.program).unwrap();
    assert_eq!(run.finish().exits(0).says("8 made").record()["edit_rate"], 0.25);
}

#[test]
fn a_watched_metric_that_breaks_and_is_mended_scores_what_is_stored() {
    let user = user();
    let mut watching = user.start("eval mine.lua --watch --json");
    watching.says("watching for changes");
    assert_eq!(calls(&user), [2, 120]);
    user.write("mine.lua", PROTOCOL.replace("#text * set.times", "text.size.x"));
    watching.says("mine.lua:20");
    user.write("mine.lua", PROTOCOL.replace("\"own\"", "\"mended\""));
    watching.prints("mended");
    assert_eq!(calls(&user), [0, 0]);
}

#[test]
fn a_crash_a_hang_and_a_memory_hog_each_cost_one_item() {
    let user = user();
    user.write("mine.lua", UNRULY);
    let command = "eval mine.lua --out run --json --time-limit 3 --memory-limit 100";
    let row = user.run(command).says("pieces of eight").record();
    let hog = usize::from(cfg!(target_os = "linux"));
    assert_eq!([&row["requests"], &row["failed"], &row["timed_out"]], [8, 2 + hog, 2 - hog]);
    assert_eq!(row["edit_rate"], 0.5);
    let scores = scores(&user, "run");
    for (item, cause) in
        [(1, "it crashed (signal: 6"), (3, "time limit of 3 s"), (5, "would not talk")]
    {
        assert!(scores[item]["failure"].as_str().unwrap().contains(cause), "{}", scores[item]);
    }

    calls(&user);
    assert_eq!((user.run(command).record(), calls(&user)), (row, [0, 0]));
    user.write("mine.lua", UNRULY.replace("\"Hang!\", \"Gorge!\"", "'', ''"));
    user.run(&format!("{command} --retry")).exits(0).says("4 made, 4 already stored");
}

#[test]
fn a_plugin_that_is_replaced_in_mid_run_is_not_what_a_new_worker_loads() {
    let mut user = user();
    user.write(
        "mine.lua",
        UNRULY.replace("\"Crash!\"", "'Stall!'").replace("\"Hang!\", \"Gorge!\"", "'', ''"),
    );
    user.environment.push(("PARROT_STALLS_AT", "Stall!".into()));
    let mut run = user.start("eval mine.lua --json --workers 1 --time-limit 2");
    run.says("stalling");
    user.write(format!("mine/{}", library("parrot")), "not a library");
    assert_eq!(run.finish().exits(0).record()["edit_rate"], 0.25);
}

#[test]
fn ctrl_c_counts_as_no_failure() {
    let mut user = user();
    user.environment.push(("PARROT_STALLS_AT", "Line la la.".into()));
    let mut run = user.start("eval mine.lua --out run");
    run.says("stalling");
    run.ctrl_c();
    run.finish().exits(130).says("goes on from what is in run");
    user.environment.pop();
    let rows = user.run("eval mine.lua --out run --json").records();
    assert_eq!([&rows[0]["failed"], &rows[0]["timed_out"]], [0, 0]);
}

#[test]
fn fit_is_a_judges_gain_from_the_context_and_no_row_judges_itself() {
    let user = user();
    let lua = r#"local judge = generator "model"
        experiment { items = { { after = "red fox", truth = "red hen sat down" }, { after = "sat still", truth = "still" } },
          generators = { require("baselines").truth() }, metrics = { { "fit", judge = judge, options = { memory = "good" } } } }"#;
    user.write("mine.lua", lua);
    // Each context has one word of the first truth, and only its own has the second.
    let fit = user.run("eval mine.lua --json").record()["fit"].as_f64().unwrap();
    assert!((fit - 2_f64.ln() / 2.0).abs() < 1e-12, "{fit}");
    user.write(
        "mine.lua",
        lua.replace("require(\"baselines\").truth()", "{ 'bird', generator 'model' }"),
    );
    user.run("eval mine.lua").exits(1).says("bird cannot be the judge of `fit`");
}

#[test]
fn perplexity_is_tested_only_within_a_vocabulary() {
    let user = user();
    let lua = r#"local model, rnn = generator "model", train("rnn", { stories = "tales.jsonl", options = { unit = "char", epochs = 1 } })
        experiment { task = "score", items = { { after = "a b", truth = "a c" }, { after = "a b", truth = "c d" } },
          generators = { model, { "attentive", model, options = { memory = "good" } }, rnn }, metrics = { "perplexity" } }"#;
    user.write("mine.lua", lua);
    let rows = user.run("eval mine.lua --json --out run").records();
    assert_eq!(
        Vec::from_iter(rows[..3].iter().map(|row| &row["perplexity_vocabulary"])),
        ["a", "a", "b"]
    );
    assert!((rows[1]["perplexity"].as_f64().unwrap() - 4.0 / 2_f64.powf(0.25)).abs() < 1e-12);
    assert_eq!((rows.len(), &rows[3]["row"]), (4, &"attentive".into()));
    assert!(!user.read("run/report.html").contains("<figure"));
}

#[test]
fn the_record_names_all_that_a_run_was_made_from() {
    let user = user();
    let lua = r#"experiment { items = passages("tales.jsonl", { least = 1 }), metrics = { "length" },
        generators = { train("rnn", { stories = "tales.jsonl", options = { epochs = 1 } }) } }"#;
    user.write("mine.lua", lua);
    let run = user.run("eval mine.lua --out run --seed 7 --device cpu").exits(0);
    assert_eq!(run.err.matches("running on").count(), 1, "{}", run.err);
    let record: Value = serde_json::from_str(&user.read("run/record.json")).unwrap();
    let row = &record["experiments"][0]["rows"][0];
    let hashes = [
        &record["scripts"]["mine.lua"],
        &record["corpora"]["tales.jsonl"],
        &row["generator"]["model"],
        &row["generator"]["library"],
    ];
    assert!(hashes.iter().all(|hash| hash.as_str().is_some_and(|it| it.len() == 32)), "{record:#}");
    assert_eq!((&record["seed"], &row["devices"][0]), (&7.into(), &"the CPU".into()));
}

#[test]
fn threads_share_workers_and_one_that_hangs_holds_up_no_other() {
    let user = User::with_parrot();
    let settings = Settings { plugin_dirs: vec![user.path("mine")], ..Settings::default() };
    let engine = Engine::new(Default::default(), settings);
    let workers = Workers::new(user.program.clone(), vec!["worker".into()], NonZeroUsize::new(2));
    let parrot = engine.open(user.path("model").to_str().unwrap(), None).unwrap().apart(&workers);
    let suggest = |after, observer: &dyn Observer| {
        let (gap, mut said) = (Gap { after, before: "" }, String::new());
        parrot.suggest(gap, 1, &engine.params(), observer, |it| said = it.text).map(|()| said)
    };

    struct Stop(AtomicBool);
    impl Observer for Stop {
        fn cancelled(&self) -> bool {
            self.0.load(Ordering::SeqCst)
        }
    }
    let stop = Stop(false.into());
    thread::scope(|scope| {
        let hung = scope.spawn(|| suggest("Hang!", &stop));
        let others = [(); 6].map(|()| scope.spawn(|| suggest("She sang.", &Silent)));
        let said = others.map(|other| other.join().unwrap().ok());
        stop.0.store(true, Ordering::SeqCst);
        assert!(said.iter().all(|it| it.as_deref() == Some("The hare slept.")), "{said:?}");
        assert!(matches!(hung.join().unwrap(), Err(Error::Interrupted)));
    });
}
