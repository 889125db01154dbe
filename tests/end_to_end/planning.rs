//! `tell` with a planner, and `check`.

use serde_json::{Value, json};

use crate::user::{FAIR, Running, User, walk};

/// Whether each actor of each step has a frame that holds the step.
pub fn is_motivated(story: &Value) -> bool {
    let list = |value: &Value| value.as_array().unwrap().clone();
    list(&story["steps"]).iter().enumerate().all(|(index, step)| {
        list(&step["actors"]).iter().all(|actor| {
            let holds = |frame: &Value| list(&frame["steps"]).contains(&json!(index));
            list(&story["frames"]).iter().any(|frame| frame["actor"] == *actor && holds(frame))
        })
    })
}

#[test]
fn a_story_is_prose_on_standard_output_and_nothing_else() {
    let told = User::new().run("tell fair.lua").exits(0).prints("walked to the fair");
    assert_eq!(told.err, "");
}

#[test]
fn the_json_has_the_steps_links_and_frames() {
    let story = User::new().run("tell fair.lua --json").exits(0).record();
    let step = json!({
        "action": "walk", "args": ["Ada", "the mill", "the fair"], "actors": ["Ada"], "happens": true
    });
    let goal = r#"(at Ada "the fair")"#;
    assert_eq!(story["steps"], json!([step]));
    assert_eq!(
        story["frames"],
        json!([{"actor": "Ada", "goal": goal, "motive": null, "steps": [0]}])
    );
    let links = story["links"].as_array().unwrap();
    assert!(links.contains(&json!({"from": 0, "to": null, "fact": goal})), "{links:?}");
    assert!(story["text"].is_string() && story["stats"].is_object());
}

#[test]
fn every_act_in_aladdin_has_a_motive_and_the_causal_control_lacks_one() {
    let user = User::new();
    let story = user.run("tell aladdin --json").exits(0).record();
    assert!(is_motivated(&story));
    user.write("story.json", serde_json::to_string_pretty(&story).unwrap());
    user.run("check aladdin --story story.json").exits(0).prints("intentional");

    let control = user.run("tell aladdin --rules causal --json").exits(0);
    user.write("control.json", control.out);
    user.run("check aladdin --story control.json --rules causal").exits(0);
    user.run("check aladdin --story control.json").exits(1);
}

#[test]
fn a_bundled_world_is_its_file_and_a_file_of_its_name_wins() {
    let user = User::new();
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../worlds/aladdin.lua");
    assert_eq!(user.run("tell aladdin").exits(0).out, user.run(&format!("tell '{file}'")).out);
    user.write("aladdin", FAIR);
    user.run("tell aladdin").exits(0).prints("the fair");
}

#[test]
fn a_seed_gives_one_story_and_other_seeds_give_others() {
    let user = User::new();
    let tell = |flags: &str| user.run(&format!("tell aladdin --json {flags}")).exits(0).record();
    assert_eq!(tell(""), tell(""));
    let first = tell("--seed 0");
    assert!((1..6).any(|seed| tell(&format!("--seed {seed}"))["steps"] != first["steps"]));
}

#[test]
fn a_world_whose_actions_are_made_in_a_pairs_loop_is_told_alike_by_every_process() {
    let user = User::new();
    let world = r#"local ada, done = kind("Person").named "Ada", {}
        for verb in pairs { sing = 1, dance = 1, laugh = 1, weep = 1, shout = 1, sleep = 1 } do
          done[#done + 1] = fact("has_" .. verb) {}
          happening(verb) { makes = done[#done](), says = "a girl [" .. verb .. "]" }
        end
        start {} ending { done[1](), done[3](), done[6]() }"#;
    user.write("loop.lua", world);
    let [first, second] = [(); 2].map(|()| user.run("tell loop.lua --json --seed 3").exits(0));
    assert_eq!(first.out, second.out);
    let mut steps = crate::user::steps(&first.record());
    steps.sort();
    assert_eq!(steps, ["dance", "shout", "weep"]);
}

#[test]
fn check_judges_each_of_many_stories_and_names_the_line_of_a_bad_one() {
    let user = User::new();
    let told = user.run("tell aladdin --count 3 --json").exits(0).out;
    user.write("three.jsonl", &told);
    user.run("check aladdin --story three.jsonl").exits(0).prints("all 3 stories");
    user.write("four.jsonl", told + "\n{\"steps\": []}\n");
    user.run("check aladdin --story four.jsonl").exits(1).says("four.jsonl:5");
}

#[test]
fn check_reports_a_broken_world_in_json() {
    let user = User::new();
    let sound = user.run("check fair.lua --json --stories 0 --games 0").exits(0).record();
    assert_eq!(
        sound,
        json!({"valid": true, "problems": [], "warnings": [], "diagnosis": null, "tests": null})
    );
    user.write("fair.lua", FAIR.replace("road(mill", "raod(mill"));
    let verdict = user.run("check fair.lua --json").exits(1).record();
    let problem = &verdict["problems"][0];
    assert_eq!((&verdict["valid"], &problem["file"]), (&json!(false), &json!("fair.lua")));
    assert_eq!(problem["line"], 20);
}

#[test]
fn a_world_with_no_story_exits_3() {
    let user = User::new();
    user.write("fair.lua", FAIR.replace("road(mill, fair)", "road(fair, mill)"));
    assert_eq!(user.run("tell fair.lua").exits(3).out, "");
}

#[test]
fn only_a_proof_exits_3_and_only_a_limit_exits_4() {
    let user = User::new();
    user.install_plotter("mine", "proof", &["FAILURE=\"exhausted\""]);
    user.install_plotter("mine", "limit", &["FAILURE=\"limit\""]);
    user.install_plotter("mine", "slow", &["WAIT"]);
    user.install_plotter("mine", "mute", &[]);
    let tell = |flags: &str| user.run(&format!("tell fair.lua --plugin-dir mine {flags}"));
    tell("-g proof").exits(3).says("that is all I know");
    tell("-g limit").exits(4).says("that is all I know");
    tell("-g slow --time-limit 0.05").exits(4).says("time limit of 0.05 s");
    tell("-g mute").exits(1).says("mute: it found no stories");
}

#[test]
fn fewer_stories_than_asked_is_success_with_a_message() {
    let user = User::new();
    user.install_plotter("mine", "plotter", &[&walk("the mill", "the fair"), "FAILURE=\"limit\""]);
    let told = user.run("tell fair.lua --plugin-dir mine -g plotter --count 3 --json");
    assert_eq!(told.says("only 1 of 3 stories: that is all I know").records().len(), 1);
}

#[test]
fn ctrl_c_keeps_the_stories_found_so_far() {
    let user = User::new();
    user.install_plotter("mine", "plotter", &[&walk("the mill", "the fair"), "WAIT"]);
    let mut telling = user.start("tell fair.lua --plugin-dir mine -g plotter --count 3");
    telling.says("waiting");
    telling.ctrl_c();
    telling.finish().exits(130).prints("walked to the fair");
}

#[test]
fn a_planners_invalid_story_is_an_error_and_is_not_told() {
    let user = User::new();
    user.install_plotter("mine", "plotter", &[&walk("the fair", "the mill")]);
    let told = user.run("tell fair.lua --plugin-dir mine -g plotter").exits(1);
    assert_eq!(told.says("plotter: it returned a story that breaks the intentional rules").out, "");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let user = User::new();
    user.install_plotter("mine", "plotter", &[&walk("the mill", "the fair"), "WAIT"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = user.command("tell fair.lua --plugin-dir mine -g plotter --count 3");
    assert_eq!(Running::new(command.stdout(writer)).finish().exits(0).err, "waiting\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure() {
    let user = User::new();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let told = Running::new(user.command("tell fair.lua").stdout(full)).finish();
    told.exits(1).says("cannot write the results");
}
