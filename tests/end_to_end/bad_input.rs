//! Each kind of bad input gets a message with the cause and the place, and its exit code.

use crate::user::{FAIR, User};

#[test]
fn a_missing_file_is_named() {
    let user = User::with_parrot();
    for line in [
        "tell absent.lua",
        "tell absent.lua --watch",
        "tell absent.pddl --problem fair.lua",
        "tell fair.lua --plugin-dir absent",
        "check absent.lua",
        "check fair.lua --story absent.json",
        "corpus tales.jsonl absent.txt",
        "train parrot absent.txt --out new",
        "train parrot tales.jsonl --valid absent.txt --out new",
        "suggest -g models/absent",
        "suggest -g model --after-file absent.txt",
        "score -g model absent.txt",
        "eval absent.lua",
    ] {
        assert_eq!(user.run(line).exits(1).says("absent").out, "");
    }
    assert!(!user.path("new").exists());
}

#[test]
fn a_syntax_error_is_shown_with_its_source_line() {
    let user = User::new();
    user.write("fair.lua", FAIR.replace("local road =", "local road = ="));
    user.run("tell fair.lua").exits(1).says("fair.lua:5: ").says("5 | local road = = fact");
    user.write("domain.pddl", "(define (domain d)\n  (:predicates (wet ?x))))");
    user.write("problem.pddl", "(define (problem p) (:domain d) (:goal (and)))");
    user.run("tell domain.pddl --problem problem.pddl").exits(1).says("domain.pddl:2: ");
}

#[test]
fn a_wrong_name_gets_the_nearest_right_one() {
    let user = User::new();
    user.run("tell aladin").exits(1).says("did you mean `aladdin`?");
    user.run("tell fair").exits(1).says("did you mean `fair.lua`?");
    user.run("eval compaer").exits(1).says("did you mean `compare`?");
    user.run("tell fair.lua -g ipcol").exits(1).says("did you mean `ipocl`?");
    user.write("story.json", r#"{"steps": [{"action": "wlak", "args": []}]}"#);
    let checked = user.run("check fair.lua --story story.json").exits(1);
    checked.says("story.json:1: step 1: ").says("did you mean `walk`?");
    user.write("fair.lua", FAIR.replace("road(mill", "raod(mill"));
    user.run("tell fair.lua").exits(1).says("fair.lua:20: ").says("did you mean `road`?");
}

#[test]
fn a_story_file_that_holds_no_story_is_not_valid() {
    let user = User::new();
    for text in ["", "Ada walked.", "{\"text\": \"Ada walked.\"}", "{\"steps\": [", "[]", "(("] {
        user.write("story", text);
        user.run("check fair.lua --story story").exits(1).says("story:1: ");
    }
}

#[test]
fn an_empty_corpus_is_an_error_and_makes_no_model() {
    let user = User::new();
    user.write("blank.txt", " \n\n");
    for line in ["corpus", "train rnn --out model", "train retrieval --out model"] {
        user.run(&format!("{line} blank.txt")).exits(1).says("no stories in blank.txt");
    }
    assert_eq!(user.list("."), ["blank.txt", "fair.lua", "tales.jsonl"]);
}

#[test]
fn bytes_in_another_encoding_are_refused_until_it_is_named() {
    let user = User::with_parrot();
    user.write("old.txt", b"Now it\x92s dark.");
    let train = "train parrot old.txt --out model";
    user.run(train).exits(1).says("old.txt:1").says("offset 6").says("--encoding");
    user.run(&format!("{train} --encoding windows-1252")).exits(0);
    user.run("suggest -g model").prints("Now it’s dark.");
}

#[test]
fn a_folder_or_a_file_that_is_no_generator_is_named() {
    let user = User::new();
    user.write("notes/today.txt", "");
    user.run("suggest -g notes").exits(1).says("notes is not a model");
    user.run("suggest -g fair.lua").exits(1).says("fair.lua is a file");
    user.run("tell notes").exits(1).says("notes is a folder");
}

#[test]
fn wrong_use_of_the_command_exits_2() {
    let user = User::new();
    user.write("domain.pddl", "(define (domain d))");
    for line in [
        "",
        "sing",
        "tell",
        "tell fair.lua --count 0",
        "tell fair.lua --rules fair",
        "tell fair.lua --time-limit nan",
        "tell fair.lua --time-limit 1e300",
        "tell fair.lua --opening Once",
        "tell fair.lua --problem domain.pddl",
        "tell domain.pddl",
        "train rnn tales.jsonl",
        "corpus tales.jsonl --encoding runes",
        "suggest --after a --after-file b",
    ] {
        let output = user.run(line).exits(2);
        assert!(output.out.is_empty() && !output.err.is_empty(), "{line}: {output:#?}");
    }
}
