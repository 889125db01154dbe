//! Thwarted plans, from `tell` to `check`.

use serde_json::{Value, json};

use crate::user::{User, WORLDS, example, steps};

fn user() -> User {
    let user = User::new();
    user.write("frost.lua", example(WORLDS, "Thwarted plans"));
    user
}

#[test]
fn an_imagined_step_is_marked_and_is_told_only_as_meant() {
    let user = user();
    let story = user.run("tell frost.lua --json").exits(0).record();
    assert_eq!(steps(&story), ["pack, Ada", "~sail, Ada", "frost"]);
    assert_eq!(story["steps"][1]["branch"], 0);
    let text = story["text"].as_str().unwrap();
    assert!(text.contains(" to sail south") && !text.contains("sailed"), "{text}");
    user.run("tell frost.lua --rules intentional").exits(3);
    // Only what happens counts for a constraint.
    user.run("tell frost.lua --never '(sail)' --length 2").exits(0);
}

#[test]
fn check_reads_imagined_steps_as_hints_with_or_without_their_number() {
    let user = user();
    let mut story = user.run("tell frost.lua --json").exits(0).record();
    let check = |story: &Value, flags: &str| {
        user.write("story.json", story.to_string());
        user.run(&format!("check frost.lua --story story.json {flags}"))
    };
    check(&story, "").exits(0).prints("conflict");
    check(&story, "--rules intentional").exits(1).says("no motive");
    story["steps"][1].as_object_mut().unwrap().remove("branch");
    check(&story, "").exits(0);
    story["steps"][1]["happens"] = json!(true);
    check(&story, "").exits(1).says("the ending is not reached");
    story["steps"].as_array_mut().unwrap().remove(1);
    check(&story, "").exits(0);

    let undecided = check(&story, "--time-limit 0.000000001 --json").exits(4).says("undecided");
    assert_eq!(undecided.record()["valid"], Value::Null);
}

#[test]
fn the_imagination_bounds_what_a_thwarted_plan_may_lack() {
    let user = user();
    let world =
        user.read("frost.lua").replace("needs = { packed(who),", "needs = { paid, packed(who),");
    let fare = "local paid = fact 'paid' {}
        action 'pay' { who, by = who, makes = paid }
        never { paid }
        local pack =";
    let world = world.replace("local pack =", fare);
    user.write("frost.lua", &world);
    user.run("tell frost.lua").exits(3);
    user.write("frost.lua", world.replace("imagination(1)", "imagination(2)"));
    let story = user.run("tell frost.lua --json").exits(0).record();
    assert_eq!(steps(&story), ["pack, Ada", "~pay, Ada", "~sail, Ada", "frost"]);
}
