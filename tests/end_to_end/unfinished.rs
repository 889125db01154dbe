//! Training that is stopped or killed: `--resume`, `--restart`, and the record of the loss.

use std::fs;

use crate::user::{Running, User};

const POEM: &str = "Red came. Blue came. Green came. Grey came. Pink came. Gold came.";
const TWO: &str = "Red came. Blue came.";
const FOX: &str = "A fox saw a crow.";
/// The table of an unbroken run on the poem.
const LOSS: &str =
    "done,loss,validation_loss\n1,60.0,\n2,30.0,31.0\n3,20.0,\n4,15.0,16.0\n5,12.0,\n6,10.0,11.0\n";

fn user() -> User {
    let user = User::with_parrot();
    user.write("poem.txt", POEM);
    user
}

fn train(flags: &str) -> String {
    format!("train parrot poem.txt --out {flags}")
}

/// A run that has saved so many sentences, and waits.
fn waiting(user: &User, flags: &str, until: usize) -> Running {
    let mut run = user.start(&format!("{} --set until={until} --set then=wait", train(flags)));
    run.says("saved\n");
    run
}

fn interrupt(run: Running) {
    run.ctrl_c();
    run.finish().exits(130);
}

fn kill(run: Running) {
    run.kill();
}

#[test]
fn a_first_run_that_is_stopped_or_killed_twice_is_usable_and_ends_as_an_unbroken_one() {
    let ways: [fn(Running); 2] = [interrupt, kill];
    for stops in ways.into_iter().flat_map(|first| ways.map(|second| [first, second])) {
        let (user, seed) = (user(), u64::MAX);
        stops[0](waiting(&user, &format!("poem --seed {seed}"), 2));
        assert_eq!(user.recital("poem"), TWO);
        user.run("suggest -g poem").says("the training of poem has not finished");
        stops[1](waiting(&user, "poem --resume", 3));
        assert!(user.recital("poem").starts_with(TWO));
        user.run(&train("poem --resume")).exits(0).says(&format!("sentence 4 with seed {seed}"));

        user.run(&train("unbroken")).exits(0);
        assert_eq!(user.list("poem"), user.list("unbroken"));
        for file in user.list("poem") {
            assert_eq!(user.read(&format!("poem/{file}")), user.read(&format!("unbroken/{file}")));
        }
        assert_eq!(user.read("poem/loss.csv"), LOSS);
        assert_eq!(user.names_like("poem"), ["poem", "poem.txt"]);
    }
}

#[test]
fn an_earlier_model_serves_until_the_resumed_run_is_finished() {
    for stop in [interrupt, kill] {
        let user = user();
        user.write("model/notes.txt", "mine");
        let run = waiting(&user, "model", 2);
        assert_eq!(user.opening("model"), FOX);
        stop(run);
        stop(waiting(&user, "model --resume", 4));
        assert_eq!(user.opening("model"), FOX);
        assert!(user.recital("model.unfinished").ends_with("Grey came."));
        user.run(&train("model --resume")).exits(0).says("from sentence 5");
        assert_eq!([user.recital("model"), user.read("model/notes.txt")], [POEM, "mine"]);
        assert_eq!(user.names_like("model"), ["model"]);
    }
}

#[test]
fn the_time_limit_gives_the_very_command_that_goes_on() {
    let user = user();
    let line = train("'my poem' --restart --set until=2 --set then=wait --time-limit 1");
    let said = user.run(&line).exits(4).err;
    let command = said.lines().find_map(|line| line.strip_prefix("to go on: ")).unwrap();
    let words = shlex::split(command).unwrap();
    let again = shlex::try_join(words[1..].iter().map(String::as_str)).unwrap();
    let resumed = user.run(&again).exits(4).says("from sentence 3");
    resumed.says(&format!("to go on: {command}\n"));
}

#[test]
fn a_run_that_had_saved_nothing_resumes_from_its_beginning_with_its_seed() {
    for stop in [interrupt, kill] {
        let user = user();
        stop(waiting(&user, "poem --seed 7", 0));
        user.run("suggest -g poem").exits(1).says("has saved no model yet");
        user.run(&train("poem --resume")).exits(0).says("saved nothing").says("1 with seed 7");
        stop(waiting(&user, "poem", 0));
        user.run(&train("poem")).exits(0);
        assert_eq!(user.names_like("poem"), ["poem", "poem.txt"]);
    }
}

#[test]
fn starting_afresh_over_an_unfinished_run_takes_restart() {
    for (out, stop) in [("poem", interrupt as fn(_)), ("poem", kill), ("model", interrupt)] {
        let user = user();
        stop(waiting(&user, out, 2));
        user.run(&train(out)).exits(1).says("add `--resume`").says("`--restart`");
        interrupt(waiting(&user, &format!("{out} --resume"), 3));
        user.run(&train(&format!("{out} --restart"))).exits(0).says("from sentence 1");
        assert_eq!(user.read(&format!("{out}/loss.csv")), LOSS);
    }
}

#[test]
fn resuming_what_was_never_begun_or_is_finished_says_so_and_leaves_nothing() {
    let user = user();
    let before = user.list(".");
    user.run(&train("poem --resume")).exits(1).says("nothing to resume: no run into poem");
    user.run(&train("model --resume")).exits(1).says("the training of model has finished");
    assert_eq!(user.list("."), before);
}

#[test]
fn resuming_with_another_seed_origin_or_corpus_is_refused_and_loses_nothing() {
    for stop in [interrupt, kill] {
        let user = user();
        stop(waiting(&user, "poem --seed 7", 2));
        user.run(&train("poem --resume --seed 8")).exits(1).says("`--seed 7`");
        user.run(&train("poem --resume --from model")).exits(1).says("had no `--from`");
        user.run("train parrot tales.jsonl --out poem --resume").exits(1).says("another corpus");
        user.run(&train("poem --resume --seed 7")).exits(0).says("from sentence 3");
        assert_eq!(user.read("poem/loss.csv"), LOSS);
    }
}

#[test]
fn a_second_run_into_one_folder_is_refused_by_any_of_its_names() {
    let user = user();
    std::os::unix::fs::symlink("model", user.path("link")).unwrap();
    let run = waiting(&user, "model", 2);
    for flags in ["model", "link/ --resume", "./model --restart"] {
        user.run(&train(flags)).exits(1).says("another run is training model");
    }
    kill(run);
    user.run(&train("link --resume")).exits(0).says("from sentence 3");
}

#[test]
fn a_crash_at_any_step_of_the_swap_leaves_a_whole_model_and_the_users_files() {
    let moves = [
        ("model.unfinished/run.toml", "gone.toml"),
        ("model", "model.unfinished/old"),
        ("model.unfinished/model", "model"),
        ("model.unfinished/old/sentences.txt", "gone.txt"),
        ("model.unfinished/old/notes.txt", "model/notes.txt"),
    ];
    for steps in 0..=moves.len() {
        let user = user();
        user.write("model/notes.txt", "mine");
        user.run(&train("whole")).exits(0);
        kill(waiting(&user, "model", 2));
        fs::remove_dir_all(user.path("model.unfinished/model")).unwrap();
        for (from, to) in [("whole", "model.unfinished/model")].iter().chain(&moves[..steps]) {
            fs::rename(user.path(from), user.path(to)).unwrap();
        }
        assert_eq!(user.opening("model"), if steps < 2 { FOX } else { "Red came." });
        user.run(&train("model --resume")).exits(1).says("has finished");
        assert_eq!([user.recital("model"), user.read("model/notes.txt")], [POEM, "mine"]);
        assert_eq!(user.list("model").len(), 5);
        assert_eq!(user.names_like("model"), ["model"]);
    }
}

#[test]
fn the_users_own_folder_is_never_taken_for_a_stage() {
    let user = user();
    user.write("model.unfinished/model/chapter.txt", "years of work");
    user.run(&train("model --restart")).exits(1).says("needs the name model.unfinished");
    assert_eq!(user.list("model.unfinished/model"), ["chapter.txt"]);
}

#[test]
fn a_plugin_that_cannot_resume_says_so_and_trains_again_after_a_kill() {
    let mut user = user();
    user.environment.push(("PARROT_IS_PLAIN", "1".into()));
    let run = waiting(&user, "model", 2);
    run.ctrl_c();
    assert!(!run.finish().exits(130).err.contains("--resume"));
    user.run(&train("model --resume")).exits(1).says("parrot cannot resume");
    user.run(&train("model")).exits(1).says("move it to keep it");
    kill(waiting(&user, "model --restart", 2));
    assert_eq!(user.opening("model"), FOX);
    user.run(&train("model")).exits(0).says("giving up the unfinished run");
    assert_eq!(user.names_like("model"), ["model"]);
}

#[test]
fn the_record_of_a_long_run_stays_small_and_covers_all_of_it() {
    let user = user();
    user.write("poem.txt", format!("{POEM}\n\n").repeat(5000));
    kill(waiting(&user, "poem", 20_000));
    assert!(user.read("poem.unfinished/loss.csv").lines().count() <= 3001);
    user.run(&train("poem --resume")).exits(0);
    let (table, plot) = (user.read("poem/loss.csv"), user.read("poem/loss.svg"));
    let count = |row: &str| row.split(',').next().unwrap().parse::<u64>().unwrap();
    let counts = Vec::from_iter([0].into_iter().chain(table.lines().skip(1).map(count)));
    assert!(counts.windows(2).all(|pair| (1..=128).contains(&(pair[1] - pair[0]))), "{table}");
    assert!(counts.len() <= 2001 && counts.last() == Some(&30_000));
    assert!(plot.len() < 40_000 && plot.contains("validation, last 1.002"), "{plot}");
}
