//! Generators that are programs.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::user::{User, example};

pub const CHAIN: &str = include_str!("../../engine/bundle/starter/chain.py");
const WORKERS: &str = include_str!("../../docs/workers.md");

/// A user whose script, which has no executable bit, is called `chain`.
fn user(script: &str) -> User {
    let mut user = User::new();
    user.write("mine/storyloom-chain.py", script);
    user.environment.push(("STORYLOOM_PLUGIN_DIRS", "mine".into()));
    user
}

#[test]
fn a_script_is_listed_trains_and_tells_also_as_windows_saves_it() {
    for script in [CHAIN.to_owned(), format!("\u{feff}{}", CHAIN.replace('\n', "\r\n"))] {
        let user = user(&script);
        user.write("zoe.txt", "Zoë sang. Nobody came.");
        user.run("plugins").exits(0).prints("chain 1: A chain of words\n  program: ");
        user.run("train chain zoe.txt --out model").exits(0);
        assert_eq!(user.recital("model"), "Zoë sang. Nobody came.");
        user.run("suggest -g model --after 'Then she sang.'").exits(0).prints("Nobody came.");
    }
}

#[test]
fn the_manuals_worker_scores_and_passes_its_check() {
    let user = User::new();
    user.write("mine/brevity.py", example(WORKERS, "A program as a generator"));
    let scored =
        user.run("score --plugin-dir mine/brevity.py -g brevity tales.jsonl --json").record();
    assert_eq!(scored["score"], -17.0);
    user.run("plugins check mine/brevity.py").exits(0);
}

#[test]
fn a_traceback_reaches_the_user_whether_or_not_the_script_survives() {
    let broken = CHAIN.replace("rng = random.Random(seed)", "rng = 1 / 0");
    for script in [broken.clone(), broken.replace("except Exception", "except KeyError")] {
        let user = user(&script);
        user.run("train chain tales.jsonl --out model").exits(0);
        let failed = user.run("suggest -g model").exits(1).says("chain.py\", line ");
        assert!(failed.err.lines().last().unwrap().contains("ZeroDivisionError"), "{failed:#?}");
        user.run("plugins check mine").exits(1).prints("FAILED   answers").prints("rng = 1 / 0");
    }
    let user = user(&format!("import no_such_module\n{CHAIN}"));
    let listed = user.run("plugins").exits(1).prints("ipocl");
    listed.says("it ended before its declaration (exit status: 1): ModuleNotFoundError");
}

#[test]
fn a_stray_print_a_wrong_word_and_a_wrong_name_are_explained() {
    let user = user(&format!("print('hello')\n{CHAIN}"));
    user.run("plugins").exits(1).says("`hello`").says("print to standard error instead");
    user.write("mine/storyloom-chain.py", CHAIN.replace("\"continue\"]", "\"generate\"]"));
    user.run("plugins").exits(1).says(r#""requests": ["train", "generate"]}}`: unknown variant"#);
    user.write("mine/storyloom-chain.py", CHAIN.replace("\"name\": name", "\"name\": \"other\""));
    user.run("plugins").exits(1).says("so its file must be called storyloom-other.py");
}

#[test]
fn only_a_program_with_the_prefix_is_started_and_the_second_of_a_name_is_named() {
    let user = user(CHAIN);
    for module in ["helpers", "rnn"] {
        user.write(format!("mine/{module}.py"), "declaration = open('ran', 'w')");
    }
    user.write("mine/deploy.sh", "#!/bin/sh\ntouch ran\n");
    user.write("mine/storyloom_chain.py", CHAIN);
    fs::set_permissions(user.path("mine/deploy.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    let listed = user.run("plugins").exits(0).says("deploy.sh and 2 more files there are passed");
    listed.says("storyloom_chain.py is not used: ").says("chain.py comes first as `chain`");
    for command in ["suggest -g helpers", "train helpers tales.jsonl --out model"] {
        user.run(command).exits(1).says("helpers.py is passed over").says("storyloom-NAME");
    }
    assert!(!user.path("ran").exists());
}

#[test]
fn a_protocol_gets_the_plugins_of_the_command_line_and_not_those_that_are_only_installed() {
    let user = user(CHAIN);
    user.write("new/storyloom-fresh.py", CHAIN);
    user.write("list.lua", "for _, it in ipairs(plugins()) do print('got ' .. it.name) end");
    let listed = user.run("eval list.lua --plugin-dir new").says("got fresh");
    assert!(!listed.says("left out unless you name them: chain").err.contains("got chain"));
}
