//! `train`, and what becomes of a model's folder however the run ends.

use crate::user::{TALES, User};

const OTHER: &str = "A new tale begins.";
const RETRAIN: &str = "train parrot other.txt --out model";

fn user() -> User {
    let user = User::with_parrot();
    user.write("other.txt", OTHER);
    user
}

#[test]
fn a_model_records_its_format_and_its_plugins_name_and_can_be_moved() {
    let user = user();
    let manifest = user.read("model/model.toml");
    assert!(manifest.contains("format = 1") && manifest.contains("plugin = \"parrot\""));
    assert!(!manifest.contains('/'), "{manifest}");
    std::fs::rename(user.path("model"), user.path("moved")).unwrap();
    assert_eq!(user.opening("moved"), "A fox saw a crow.");
}

#[test]
fn training_again_replaces_the_model_and_keeps_the_users_files() {
    let user = user();
    user.write("model/notes.txt", "mine");
    user.write("model/plots/loss.svg", "also mine");
    user.run(&format!("{RETRAIN}/")).exits(0);
    assert_eq!(user.opening("model"), OTHER);
    assert_eq!(
        [user.read("model/notes.txt"), user.read("model/plots/loss.svg")],
        ["mine", "also mine"]
    );
    assert_eq!(user.names_like("model"), ["model"]);
}

#[test]
fn another_plugins_model_leaves_none_of_the_earlier_ones_files() {
    let user = user();
    user.run("train retrieval tales.jsonl --out model").exits(0);
    user.write("model/sentences.txt", "mine, though the parrot writes one too");
    user.run(RETRAIN).exits(0).says("yours is now model/sentences.txt.old");
    let files = ["loss.csv", "loss.svg", "model.toml", "sentences.txt", "sentences.txt.old"];
    assert_eq!(user.list("model"), files);
    assert!(user.read("model/sentences.txt.old").starts_with("mine"));
}

#[test]
fn a_link_to_a_model_stays_a_link() {
    let user = user();
    std::os::unix::fs::symlink("model", user.path("link")).unwrap();
    user.run("train parrot other.txt --out link").exits(0);
    assert!(user.path("link").is_symlink());
    assert_eq!(user.opening("model"), OTHER);
}

#[test]
fn what_is_not_a_model_is_not_replaced() {
    let user = user();
    user.write("thesis/chapter.tex", "years of work");
    for out in ["thesis", "tales.jsonl", "."] {
        user.run(&format!("train parrot other.txt --out {out}")).exits(1).says("is not a model");
    }
    assert_eq!(user.list("thesis"), ["chapter.tex"]);
    assert_eq!(user.read("tales.jsonl"), TALES);
}

#[test]
fn an_empty_folder_or_a_new_path_takes_a_model() {
    let user = user();
    std::fs::create_dir(user.path("empty")).unwrap();
    for out in ["empty", "runs/first/model"] {
        user.run(&format!("train parrot other.txt --out {out}")).exits(0);
        assert_eq!(user.opening(out), OTHER);
    }
}

#[test]
fn a_failed_run_leaves_the_earlier_model_and_keeps_its_own_work_beside_it() {
    for (how, cause) in [("fail", "fell off its perch"), ("panic", "saw the cat")] {
        let user = user();
        user.run(&format!("{RETRAIN} --set then={how}")).exits(1).says(cause);
        assert_eq!(user.opening("model"), "A fox saw a crow.");
        assert_eq!(user.opening("model.unfinished"), OTHER);
    }
}

#[test]
fn a_bad_line_late_in_the_corpus_is_named_and_leaves_nothing() {
    let user = user();
    user.write("bad.jsonl", format!("{TALES}{{\"text\": \n"));
    user.run("train parrot bad.jsonl --out model").exits(1).says("error: bad.jsonl:3");
    assert_eq!(user.names_like("model"), ["model"]);
}

#[test]
fn ctrl_c_keeps_what_was_trained_and_any_earlier_model() {
    let user = user();
    for out in ["fresh", "model"] {
        let mut training =
            user.start(&format!("train parrot other.txt --out {out} --set then=wait"));
        training.says("saved");
        training.ctrl_c();
        training.finish().exits(130).says("is kept in");
    }
    assert_eq!(user.opening("fresh"), OTHER);
    assert_eq!(user.opening("model"), "A fox saw a crow.");
    assert_eq!(user.opening("model.unfinished"), OTHER);
}

#[test]
fn a_second_ctrl_c_ends_a_plugin_that_will_not_stop() {
    let user = user();
    let mut training = user.start(&format!("{RETRAIN} --set then=hang"));
    training.says("saved");
    training.ctrl_c();
    training.says("not listening");
    // `timeout` sends its signal twice, so an immediate repeat is the same request.
    training.ctrl_c();
    std::thread::sleep(std::time::Duration::from_millis(1100));
    assert!(training.is_running());
    training.ctrl_c();
    training.finish().exits(130);
    assert_eq!(user.opening("model"), "A fox saw a crow.");
}

#[test]
fn the_time_limit_keeps_both_the_earlier_model_and_what_was_trained() {
    let user = user();
    user.run(&format!("{RETRAIN} --set then=wait --time-limit 2")).exits(4).says("limit of 2 s");
    assert_eq!(user.opening("model"), "A fox saw a crow.");
    assert_eq!(user.opening("model.unfinished"), OTHER);
}

#[test]
fn a_model_of_a_newer_format_or_an_absent_plugin_says_so() {
    let user = user();
    user.write("model/model.toml", "format = 2\nmaker = 'parrot'");
    user.run("suggest -g model").exits(1).says("model format 2");
    let path = format!("mine/{}", crate::user::library("parrot"));
    user.write("model/model.toml", format!("format = 1\nplugin = '{path}'"));
    user.run("suggest -g model").exits(1).says("there is no plugin called");
}

#[test]
fn a_model_with_a_pipe_a_device_or_a_folder_for_a_file_is_refused_by_name() {
    let makers = ["mkfifo", "mkdir", "ln -s /dev/zero"];
    for (maker, file) in makers.iter().flat_map(|it| [(it, "sentences.txt"), (it, "model.toml")]) {
        let user = user();
        shell(&user, &format!("rm model/{file} && {maker} model/{file}"));
        for command in ["suggest -g model", "train parrot other.txt --from model --out more"] {
            user.run(command).exits(1).says(&format!("model/{file} is not a plain file"));
        }
    }
}

#[test]
fn a_pipe_that_the_manifest_does_not_list_is_refused_and_a_link_to_a_file_is_not() {
    let user = user();
    shell(&user, "mv model/sentences.txt kept.txt && ln -s ../kept.txt model/sentences.txt");
    assert_eq!(user.opening("model"), "A fox saw a crow.");
    user.write("model/model.toml", "format = 1\nplugin = 'parrot'");
    shell(&user, "rm kept.txt && mkfifo kept.txt");
    user.run("suggest -g model").exits(1).says("model/sentences.txt is not a plain file");
}

fn shell(user: &User, line: &str) {
    let mut sh = std::process::Command::new("sh");
    assert!(sh.args(["-c", line]).current_dir(user.path(".")).status().unwrap().success());
}
