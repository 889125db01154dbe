//! Where plugins are found, and how they are loaded.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use serde_json::Value;

use crate::user::{User, library, walk};

fn names(plugins: &[Value]) -> Vec<&str> {
    plugins.iter().map(|plugin| plugin["name"].as_str().unwrap()).collect()
}

fn path(user: &User, flags: &str, name: &str) -> PathBuf {
    let plugins = user.run(&format!("plugins --json {flags}")).records();
    let plugin = plugins.iter().find(|plugin| plugin["name"] == name).unwrap();
    plugin["path"].as_str().unwrap().into()
}

#[test]
fn the_bundled_plugins_are_libraries_in_a_private_cache() {
    let user = User::new();
    let plugins = user.run("plugins --json").records();
    assert_eq!(names(&plugins), ["ipocl", "llm", "retrieval", "rnn"]);
    for plugin in plugins {
        let path = PathBuf::from(plugin["path"].as_str().unwrap());
        assert!(path.is_file() && path.starts_with(user.home()), "{path:?}");
        assert_eq!(path.parent().unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o700);
        assert!(plugin["version"].is_string() && plugin["options"].is_array());
        assert!(plugin["requests"][0].is_string());
    }
}

#[test]
fn the_list_shows_each_option_from_the_declaration() {
    let listed = User::with_parrot().run("plugins").exits(0);
    listed
        .prints("parrot 0.0.7: Recites its corpus")
        .prints("--set then  (one of finish, wait, hang, fail, panic; default finish; for train)")
        .prints("What to do once the model is saved");
}

#[test]
fn only_the_plugin_in_use_is_loaded() {
    let mut user = User::new();
    let planner = path(&user, "", "ipocl");
    let cache = planner.parent().unwrap();
    user.write("mine/storyloom-spy.py", "open('started', 'w')");
    user.install_plotter("mine", "fragile", &["FRAGILE"]);
    user.environment.push(("STORYLOOM_PLUGIN_DIRS", "mine".into()));
    for command in ["tell", "check", "suggest --world", "play --as Ada"] {
        fs::remove_dir_all(cache).unwrap();
        let run = user.run(&format!("{command} fair.lua")).exits(0);
        assert_eq!(user.list(cache), [planner.file_name().unwrap().to_str().unwrap()]);
        assert!(!user.path("started").exists() && !run.err.contains("fragile"), "{run:#?}");
    }
}

#[test]
fn a_damaged_file_in_the_cache_is_mended_and_not_loaded() {
    let user = User::new();
    let cached = path(&user, "", "ipocl");
    let whole = fs::read(&cached).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&whole[..whole.len() / 2], &flipped, &[whole.as_slice(), b"more"].concat()] {
        fs::write(&cached, damaged).unwrap();
        user.run("tell fair.lua").exits(0);
        assert!(fs::read(&cached).unwrap() == whole);
    }
}

#[test]
fn several_first_runs_at_once_all_work() {
    let user = User::new();
    let runs: Vec<_> = (0..4).map(|_| user.start("plugins --json")).collect();
    for run in runs {
        assert_eq!(run.finish().records().len(), 4);
    }
    assert_eq!(user.list(path(&user, "", "rnn").parent().unwrap()).len(), 4);
}

#[test]
fn a_home_that_cannot_be_written_to_does_not_matter_and_leaves_no_litter() {
    let mut user = User::new();
    user.write(user.home(), "a file, so that not even root can make a folder in it");
    fs::create_dir(user.path("tmp")).unwrap();
    user.environment.push(("TMPDIR", user.path("tmp").display().to_string()));
    user.run("tell fair.lua").exits(0).prints("the fair");
    assert_eq!(user.list("tmp"), [""; 0]);
}

#[test]
fn the_flag_comes_before_the_environment_the_settings_the_executable_and_the_bundle() {
    let mut user = User::new();
    user.install_plotter("../bin/plugins", "ipocl", &[]);
    for folder in ["settings", "environment", "flag"] {
        user.install_plotter(folder, "ipocl", &[]);
    }
    let folder = |user: &User, flags| {
        let path = path(user, flags, "ipocl");
        path.parent().unwrap().canonicalize().unwrap()
    };
    let real = |user: &User, folder| user.path(folder).canonicalize().unwrap();

    // Writing the copy from this process would race with the forks of the other tests.
    let mut copy = std::process::Command::new("cp");
    assert!(copy.arg(&user.program).arg(user.path("../bin")).status().unwrap().success());
    user.program = user.path("../bin/storyloom");
    assert_eq!(folder(&user, ""), real(&user, "../bin/plugins"));
    user.write_own_settings("plugin_dirs = ['~/../work/settings']");
    assert_eq!(folder(&user, ""), real(&user, "settings"));
    user.environment.push(("STORYLOOM_PLUGIN_DIRS", "environment".into()));
    assert_eq!(folder(&user, ""), real(&user, "environment"));
    assert_eq!(folder(&user, "--plugin-dir flag"), real(&user, "flag"));
}

#[test]
fn the_working_directory_is_never_searched() {
    let mut user = User::new();
    user.install_parrot(".");
    user.install_parrot("plugins");
    user.environment.push(("STORYLOOM_PLUGIN_DIRS", ":".into()));
    assert_eq!(names(&user.run("plugins --json").records()), ["ipocl", "llm", "retrieval", "rnn"]);
}

#[test]
fn a_planner_written_in_c_tells_a_story_with_frames() {
    let user = User::new();
    user.install_plotter("mine", "plotter", &[&walk("THE MILL", "the fair")]);
    let story = user.run("tell fair.lua --plugin-dir mine --generator plotter --json").record();
    assert_eq!(story["frames"][0]["actor"], "Ada");
    assert!(story["text"].as_str().unwrap().contains("walked to the fair"));
}

#[test]
fn each_file_that_is_no_plugin_is_named_and_the_others_still_load() {
    let user = User::new();
    user.install_parrot("mine");
    let parrot = fs::read(user.path("mine").join(library("parrot"))).unwrap();
    let put = |name, bytes: &[u8]| user.write(format!("mine/{}", library(name)), bytes);
    put("text", b"once upon a time");
    put("empty", b"");
    put("cut", &parrot[..parrot.len() / 4]);
    put("renamed", &parrot);
    let pipe = user.path("mine").join(library("pipe"));
    assert!(std::process::Command::new("mkfifo").arg(pipe).status().unwrap().success());
    user.install_plotter("mine", "future", &["ABI=99"]);
    user.install_plotter("mine", "shy", &["ENTRY=something_else"]);
    user.install_plotter("mine", "fragile", &["FRAGILE"]);
    user.install_plotter("mine", "unlinked", &["FRAGILE", "abort=absent"]);

    let listed = user.run("plugins --json --plugin-dir mine").exits(1);
    assert_eq!(listed.out.lines().count(), 5, "{listed:#?}");
    let causes = [
        ("text", ""),
        ("empty", ""),
        ("cut", ""),
        ("pipe", "it is not a plain file"),
        ("renamed", "it calls itself `parrot`"),
        ("future", "it was built for plugin ABI 99"),
        ("fragile", "it crashed as it loaded (signal: 6"),
        ("unlinked", "undefined symbol: absent"),
        ("shy", "it does not export `storyloom_plugin`"),
    ];
    for (name, cause) in causes {
        let message = format!("{} cannot be loaded as a plugin: {cause}", library(name));
        listed.clone().says(&message);
        user.run(&format!("tell fair.lua --plugin-dir mine -g {name}")).exits(1).says(&message);
    }
}

#[test]
fn writing_over_a_plugin_in_mid_run_does_no_harm() {
    let user = User::with_parrot();
    let mut training = user.start("train parrot tales.jsonl --out second --set then=wait");
    training.says("saved");
    user.write(format!("mine/{}", library("parrot")), [0; 100]);
    training.ctrl_c();
    training.finish().exits(130).says("kept in");
}
