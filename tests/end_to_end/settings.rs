//! Settings files, the environment and options.

use crate::user::{FAIR, User};

#[test]
fn flags_beat_the_environment_then_the_worlds_file_then_the_users_own() {
    let mut user = User::new();
    user.write("worlds/fair.lua", FAIR);
    // No such plugins exist, so the message shows which name was taken.
    let takes = |user: &User, flags: &str, name: &str| {
        user.run(&format!("tell worlds/fair.lua {flags}")).exits(1).says(&format!("`{name}`"));
    };
    user.write_own_settings("generator = 'own'");
    user.write("storyloom.toml", "generator = 'working-directory'");
    takes(&user, "", "own");
    user.write(
        "worlds/storyloom.toml",
        "\u{feff}# As Notepad saves it.\r\ngenerator = 'beside'\r\n",
    );
    takes(&user, "", "beside");
    user.environment.push(("STORYLOOM_GENERATOR", "environment".into()));
    takes(&user, "", "environment");
    takes(&user, "--generator flag", "flag");
}

#[test]
fn the_worlds_file_sets_its_rules() {
    let user = User::new();
    user.write("fair.lua", FAIR.replace(", wants(ada, at(ada, fair))", ""));
    user.run("tell fair.lua").exits(3);
    user.write("storyloom.toml", "rules = 'causal'");
    user.run("tell fair.lua").exits(0);
}

#[test]
fn the_seed_and_options_reach_the_plugin_and_set_wins() {
    let user = User::with_parrot();
    let suggest = |flags: &str| user.run(&format!("suggest -g model --json {flags}")).record();
    assert_eq!(suggest("")["score"], 0.0);
    user.write_own_settings("seed = 7\n[options.parrot]\nsquawk = 'Own! '\nthen = 'fail'");
    assert_eq!(suggest("")["score"], 7.0);
    assert_eq!(suggest("")["text"], "Own! A fox saw a crow.");
    assert_eq!(suggest("--set squawk=a=b")["text"], "a=bA fox saw a crow.");
    assert_eq!(suggest("--set parrot.squawk=Oi")["text"], "OiA fox saw a crow.");
}

#[test]
fn a_mistake_in_a_settings_file_is_shown_with_its_line() {
    let user = User::new();
    let mistakes = [
        ("sede = 1", "did you mean `seed`?"),
        ("seed = -1", "not a whole number"),
        ("device = 'tpu'", "auto, cpu or gpu"),
        ("time_limit = 0", "seconds above 0"),
        ("seed = ", ""),
        ("options.ipocl.serch = 'auto'", "did you mean `search`?"),
        ("options.ipcol.search = 'auto'", "did you mean `ipocl`?"),
        ("options = 3", ""),
    ];
    for (line, cause) in mistakes {
        user.write("storyloom.toml", format!("# Settings\n\n{line}\n"));
        let told = user.run("tell fair.lua").exits(1);
        told.says("storyloom.toml:3: ").says(cause).says(&format!("3 | {}", line.trim()));
    }
}

#[test]
fn a_bad_value_in_the_environment_names_the_variable() {
    let mut user = User::new();
    user.environment.push(("STORYLOOM_SEED", "soon".into()));
    user.run("tell fair.lua").exits(1).says("STORYLOOM_SEED: `soon`");
}

#[test]
fn a_file_beside_a_world_cannot_name_plugin_folders_or_set_free_text() {
    let user = User::with_parrot();
    user.write("storyloom.toml", "plugin_dirs = ['mine']");
    user.run("tell fair.lua").exits(1).says("storyloom.toml:1").says("cannot name plugin folders");
    user.write("storyloom.toml", "generator = 'model'\noptions.parrot.squawk = 'anything'");
    user.run("tell fair.lua").exits(1).says("storyloom.toml:2").says("free text");
}

#[test]
fn options_are_checked_against_the_declaration() {
    let user = User::with_parrot();
    let train = |set: &str| user.run(&format!("train parrot tales.jsonl --out model --set {set}"));
    train("THEN=Finish").exits(0);
    train("thne=finish").exits(1).says("parrot has no option `thne`; did you mean `then`?");
    train("then=fly").exits(1).says("one of finish, wait, hang, fail, panic, not `fly`");
    train("squawk=Oi").exits(1).says("when it is asked to continue");
    train("parot.then=finish").exits(1).says("did you mean `parrot`?");
    train("ipocl.serch=auto").exits(1).says("did you mean `search`?");
    train("then").exits(2).says("OPTION=VALUE");
    for epochs in ["0.5", "-1", "many", "1e99"] {
        let trained = user.run(&format!("train rnn tales.jsonl --out model --set epochs={epochs}"));
        trained.exits(1).says("`epochs` takes");
    }
}

#[test]
fn a_settings_file_that_is_a_pipe_is_refused_and_not_waited_for() {
    let user = User::new();
    let made = std::process::Command::new("mkfifo").arg(user.path("storyloom.toml")).status();
    assert!(made.unwrap().success());
    user.run("tell fair.lua").exits(1).says("storyloom.toml is not a plain file");
}
