//! `train --from`.

use crate::user::User;

const MORE: &str = "train parrot more.txt --from model --out";

/// The user, and all that their model knows.
fn user() -> (User, String) {
    let user = User::with_parrot();
    user.write("more.txt", "Night fell. Day broke.");
    let known = user.recital("model");
    (user, known)
}

#[test]
fn a_model_is_extended_into_another_folder_or_in_place() {
    let (user, known) = user();
    user.run(&format!("{MORE} larger")).exits(0);
    assert_eq!(user.recital("model"), known);
    user.run(&format!("{MORE} model")).exits(0);
    for model in ["larger", "model"] {
        assert_eq!(user.recital(model), format!("{known} Night fell. Day broke."));
    }
}

#[test]
fn a_killed_extension_leaves_the_model_whole_and_resumes_from_it_unasked() {
    let (user, known) = user();
    let mut run = user.start(&format!("{MORE} model --set until=1 --set then=wait"));
    run.says("saved");
    run.kill();
    assert_eq!(user.recital("model"), known);
    user.run(&format!("{MORE} other")).exits(0);
    let resume = "train parrot more.txt --out model --resume";
    user.run(&format!("{resume} --from other")).exits(1).says("with `--from model`");
    user.run(resume).exits(0).says("from sentence 2");
    assert_eq!(user.recital("model"), format!("{known} Night fell. Day broke."));
}

#[test]
fn an_unfinished_model_is_extended_in_place_and_its_stage_is_not() {
    let (user, _) = user();
    let stopped = "--set until=1 --set then=fail";
    user.run(&format!("train parrot tales.jsonl --out short {stopped}")).exits(1);
    let extend = "train parrot more.txt --out short --from short";
    user.run(&format!("{extend} {stopped}")).exits(1).says("short is as it was");
    user.run(&format!("{extend}.unfinished --restart")).exits(1).says("would delete");
    user.run(&format!("{extend} --resume")).exits(0);
    assert_eq!(user.recital("short"), "A fox saw a crow. Night fell. Day broke.");
}

#[test]
fn only_a_model_of_the_same_plugin_that_can_be_extended_is_gone_on_from() {
    let (mut user, _) = user();
    user.run("train parrot more.txt --from none --out new").exits(1).says("no model at none");
    user.write("other/model.toml", "format = 1\nplugin = 'owl'");
    user.run("train parrot more.txt --from other --out new").exits(1).says("a model of owl");
    user.environment.push(("PARROT_IS_PLAIN", "1".into()));
    user.run(&format!("{MORE} new")).exits(1).says("parrot cannot go on from an earlier model");
    assert!(user.names_like("new").is_empty());
}
