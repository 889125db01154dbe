//! Constraints, in a world and from the caller.

use crate::user::{COMMANDS, FAIR, PROTOCOLS, User, WORLDS, example, steps, walk};

#[test]
fn the_manuals_commands_give_the_papers_two_stories_with_either_search() {
    let user = User::new();
    let papers = [
        include_str!("../../worlds/aladdin/motivated.json"),
        include_str!("../../worlds/aladdin/control.json"),
    ];
    let commands = example(COMMANDS, "The paper's two stories").split("storyloom ").skip(1);
    let commands: [_; 2] = Vec::from_iter(commands).try_into().unwrap();
    for (command, paper) in commands.into_iter().zip(papers) {
        for search in ["forward", "plan-space"] {
            for seed in 0..3 {
                let line = format!("{command} --set search={search} --seed {seed} --json");
                let told = user.run(&line).exits(0).record();
                assert_eq!(steps(&told), steps(&serde_json::from_str(paper).unwrap()), "{line}");
            }
        }
    }
}

#[test]
fn a_worlds_constraints_shape_its_story_and_a_breach_names_their_line() {
    let user = User::new();
    let world = example(WORLDS, "Constraints");
    user.write("shower.lua", world);
    let told = user.run("tell shower.lua --count 5 --json").exits(0).record();
    let expected = [
        "travel, Ada, the mill, the bridge",
        "rain, Ada, the bridge",
        "travel, Ada, the bridge, the fair",
    ];
    assert_eq!(steps(&told), expected);

    user.write("ford.json", told.to_string().replace("the bridge", "the ford"));
    let line = 1 + world.lines().position(|line| line.starts_with("never")).unwrap();
    user.run("check shower.lua --story ford.json").exits(1).says(&format!("shower.lua:{line}: "));
    // The caller's add to the world's.
    user.run("tell shower.lua --never '(rain)'").exits(3);
}

#[test]
fn every_story_keeps_to_the_callers_constraints() {
    let user = User::new();
    let command = example(COMMANDS, "Constraints").strip_prefix("storyloom ").unwrap();
    let stories = user.run(&format!("{command} --count 5 --json")).records();
    assert_eq!(stories.len(), 5);
    for steps in stories.iter().map(steps) {
        let has = |start: &str| steps.iter().any(|step| step.starts_with(start));
        assert!(has("hire, King Mamoud, Morgiana") && !has("slay"), "{steps:?}");
        assert!(steps.len() <= 14, "{steps:?}");
    }
}

#[test]
fn check_holds_a_story_to_the_callers_constraints() {
    let user = User::new();
    user.write("story.json", include_str!("../../worlds/aladdin/motivated.json"));
    let check = |flags: &str| user.run(&format!("check aladdin --story story.json {flags}"));
    check(r#"--must '(WED)' --must '(not (alive "the dragon"))' --length 13"#).exits(0);
    check("--order '(give) (summon)' --never '(hire) (lull)' --length 13..").exits(0);
    check("--must '(wed) (hire)'").exits(1).says("(hire) must occur");
    check("--never '(slay)'").exits(1).says("step 4");
    check("--order '(summon) (give)'").exits(1).says("(summon) comes before (give)");
    check("--length ..12").exits(1).says("the most is 12");
    check("--length 14..20").exits(1).says("the least is 14");
}

#[test]
fn a_length_that_is_too_short_is_a_limit_and_not_a_proof() {
    User::new().run("tell aladdin --length ..3").exits(4).says("limit on length").says("3 steps");
}

#[test]
fn a_wrong_constraint_is_named() {
    let user = User::new();
    let tell = |flags: &str| user.run(&format!("tell fair.lua {flags}"));
    tell("--must '(wlak)' --never '(walk Bob)'").exits(1).says("did you mean `walk`").says("`Bob`");
    tell("--must ''").exits(1).says("expected an event or a fact");
    tell("--order '(walk) (walk)'").exits(1).says("cannot come after itself");
    for length in ["5..3", "..", "three", "1-3", "99999"] {
        tell(&format!("--length {length}")).exits(2).says("length is");
    }
    user.run("check fair.lua --never '(wlak)'").exits(1).says("did you mean `walk`");
    user.write("fair.lua", format!("{FAIR}must {{ walk }}"));
    tell("").exits(1).says("fair.lua:22: `walk` is not defined");
}

#[test]
fn a_planner_that_ignores_a_constraint_is_caught() {
    let user = User::new();
    user.install_plotter("mine", "plotter", &[&walk("the mill", "the fair")]);
    let told = user.run("tell fair.lua --plugin-dir mine -g plotter --never '(walk)'").exits(1);
    assert_eq!(told.says("(walk) never occurs").out, "");
}

#[test]
fn a_text_model_refuses_constraints_and_a_history() {
    let user = User::with_parrot();
    for flags in ["--must '(walk)'", "--length 3", "fair.lua --never '(walk)'", "--history h"] {
        let told = user.run(&format!("tell -g model {flags}")).exits(2);
        assert_eq!(told.says("cannot keep to constraints or a history").out, "");
    }
}

#[test]
fn a_protocols_constraints_and_history_bind_one_request() {
    let user = User::new();
    let checks = r#"
        local function has(story, action)
          for _, step in ipairs(story.steps) do
            if step.action == action then return true end
          end
        end
        assert(has(first, "hire") and #first.steps <= 14 and #others == 3)
        for _, other in ipairs(others) do
          assert(not has(other, "slay"))
          for i = 1, 3 do assert(other.steps[i].action == first.steps[i].action) end
        end
        assert(has(tell(planner, { order = { "(slay) (wed)" }, never = { "(hire)" } })[1], "slay"))
        assert(tell(planner, { history = "past.json" })[1].steps[1].args[1] == "Hassan")
        tell(planner, { length = 2 })"#;
    let past = r#"{"action": "travel", "args": ["Hassan", "the castle", "the mountains"]}"#;
    user.write("study/past.json", format!(r#"{{"steps": [{past}]}}"#));
    user.write("study/mine.lua", example(PROTOCOLS, "Constraints and history").to_owned() + checks);
    user.run("eval study/mine.lua").exits(4).says("limit on length");

    let tell = "tell(generator('ipocl', world 'aladdin'), { history = '../past.json' })";
    user.write("study/deeper/mine.lua", tell);
    user.run("eval study/deeper/mine.lua").exits(1).says("mine.lua:1: cannot reach");
}
