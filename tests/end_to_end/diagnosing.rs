//! Why there is no story, and `check`'s warnings.

use serde_json::{Value, json};

use crate::user::{Output, User, WORLDS, data, example};

const MYSTERY: &str = include_str!("mystery.lua");
const DIAGNOSES: &str = include_str!("../../docs/diagnoses.md");

const NO_CLUE: (&str, &str) = (", clue(suspect) }", " }");
const NO_MOTIVE: (&str, &str) = ("wants(ada, dead(lord)), ", "");

/// A user whose mystery has these edits.
fn edited(edits: &[(&str, &str)]) -> User {
    let edit = |text: String, &(old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    let user = User::new();
    user.write("mystery.lua", edits.iter().fold(MYSTERY.to_owned(), edit));
    user
}

fn with_line(line: &str) -> User {
    edited(&[("ending { jailed(ada) }\n", &format!("ending {{ jailed(ada) }}\n{line}\n"))])
}

/// `tell` and `check` both say what the manual shows under a heading.
fn says_as_shown(user: &User, code: i32, heading: &str) {
    let shown = example(DIAGNOSES, heading);
    assert_eq!(user.run("tell mystery.lua").exits(code).says(shown).out, "");
    user.run("check mystery.lua").exits(0).says(shown);
}

fn pddl(command: &str, domain: &str, problem: &str) -> Output {
    let user = User::new();
    user.write("d.pddl", format!("(define (domain it)\n{domain})"));
    user.write("p.pddl", format!("(define (problem it)\n{problem})"));
    user.run(&format!("{command} d.pddl --problem p.pddl"))
}

fn lines(problems: &Value) -> Vec<u64> {
    problems.as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()).collect()
}

#[test]
fn the_chain_leads_from_the_ending_to_a_fact_that_nothing_makes() {
    says_as_shown(&edited(&[NO_CLUE]), 3, "A fact that nothing makes");
}

#[test]
fn a_victim_who_is_in_no_room_is_named() {
    says_as_shown(&edited(&[(", at(lord, study)", "")]), 3, "Something missing from the start");
}

#[test]
fn a_limit_on_length_is_named_with_a_length_that_would_do() {
    says_as_shown(&with_line("length { max = 2 }"), 4, "A limit on length");
}

#[test]
fn an_ending_that_already_holds_is_pointed_out() {
    let user = edited(&[("start { at(ada", "start { jailed(ada), at(ada")]);
    for command in ["tell", "check"] {
        let output = user.run(&format!("{command} mystery.lua")).exits(0);
        output.says("the ending already holds").says("mystery.lua:41: ");
    }
}

#[test]
fn a_murderer_with_no_motive_is_named_with_the_act() {
    says_as_shown(&edited(&[("dead(lord))", "at(ada, study))")]), 3, "A missing motive");
    let told = edited(&[NO_MOTIVE]).run("tell mystery.lua").exits(3);
    told.says("mystery.lua:36: Ada would have to poison the lord, and nothing gives Ada a goal");
}

#[test]
fn a_source_of_motives_that_never_fires_is_followed() {
    let grudge = "trigger 'grudge' { needs = solved, makes = wants(ada, dead(lord)) }\nending {";
    let told = edited(&[NO_MOTIVE, ("ending {", grudge)]).run("tell mystery.lua").exits(3);
    told.says(
        "mystery.lua:41: `grudge` would give Ada a goal, but it needs \"the case is solved\"",
    );
}

#[test]
fn each_typo_has_its_source_line_and_the_nearest_name() {
    let typos = [
        ("= solved, makes", "= sovled, makes"),
        ("at(holt", "at(hlot"),
        ("] {victim}", "] {victm}"),
    ];
    let checked = edited(&typos).run("check mystery.lua").exits(1);
    let checked = checked.says("did you mean `solved`?\n   34 | action \"arrest\"");
    checked.says("did you mean `holt`?\n   39 | start {").says("did you mean `victim`?\n   24 | ");
}

#[test]
fn a_typo_in_the_use_of_a_module_does_not_hide_the_next() {
    let user = User::new();
    let flood = include_str!("../../worlds/flood.lua");
    let flood = flood.replace("stays =", "stay =").replace("map.route { cot", "map.rout { cot");
    user.write("flood.lua", flood.replace("belfry(chapel)", "belfy(chapel)"));
    user.run("check flood.lua").exits(1).says("`stays`?").says("`route`?").says("`belfry`?");
}

#[test]
fn pddl_typos_and_wrong_kinds_come_in_one_pass() {
    let domain = "(:types person room) (:predicates (inside ?p - person ?r - room))";
    let problem = "(:objects ada - person hall - room)\n(:init (insdie ada hlal)\n(inside adda hall)\n\
                   (inside hall hall)) (:goal (inside ada hall))";
    let checked = pddl("check --json", domain, problem).exits(1);
    let checked = checked.says("`inside`?").says("`hall`?").says("`ada`?").says("must be of kind");
    assert_eq!(lines(&checked.record()["problems"]), [3, 3, 4, 5]);
}

#[test]
fn a_constraint_in_the_way_is_named_with_its_line() {
    says_as_shown(&with_line("never { dead(lord) }"), 3, "Easier worlds");
    let told = edited(&[]).run("tell mystery.lua --never '(poison)'").exits(3);
    told.says("it is forbidden\n  a constraint says that \"Ada poisons the lord\" never occurs");
    let told = with_line("never { at(ada, hall) }").run("tell mystery.lua").exits(3);
    told.says("mystery.lua:42: the start breaks the constraint");
}

#[test]
fn a_part_of_the_ending_that_excludes_the_rest_is_named() {
    let user = edited(&[("ending { jailed(ada)", "ending { jailed(ada), no(dead(lord))")]);
    let told = user.run("tell mystery.lua").exits(3);
    told.says("did not need \"the lord is no longer dead\", there is a story of 4 steps");
}

#[test]
fn a_story_that_needs_a_thwarted_plan_is_offered() {
    let user = User::new();
    user.write("frost.lua", example(WORLDS, "Thwarted plans"));
    let told = user.run("tell frost.lua --rules intentional").exits(3);
    told.says("if a plan may be thwarted").says("Ada acts on a plan for \"Ada is gone\"");
}

#[test]
fn a_chain_passes_through_alternatives_triggers_and_negations_in_pddl() {
    let domain = "(:predicates (free) (open) (locked) (tunnel) (bribed))\n\
        (:action escape :precondition (or (open) (tunnel)) :effect (free))\n\
        (:axiom :context (not (locked)) :implies (open))\n\
        (:action dig :precondition (free) :effect (tunnel))";
    let told = pddl("tell --json", domain, "(:init (locked)) (:goal (free))").exits(3);
    let told = told.says("only `axiom 1` could make").says("needs \"not locked\"").says("a circle");
    let diagnosis = &told.record()["diagnosis"];
    assert_eq!((&diagnosis["exists"], &diagnosis["cause"]), (&json!(false), &json!("means")));
    assert_eq!(lines(&diagnosis["notes"]), [2, 3, 4, 2, 5]);
}

#[test]
fn a_chain_starts_from_where_the_history_ends() {
    let user = edited(&[("ending { jailed(ada)", "ending { no(dead(lord))")]);
    user.write("past.txt", "Ada walked to the study. Ada poisoned the lord.");
    let told = user.run("tell mystery.lua --history past.txt").exits(3);
    told.says("nothing makes \"the lord is no longer dead\", and it is not so after the history");
}

#[test]
fn a_planner_that_gives_up_gets_the_same_proof_and_no_proof_is_made_up() {
    let tell = |user: User| {
        user.install_plotter("mine", "limit", &["FAILURE=\"limit\""]);
        user.run("tell mystery.lua --plugin-dir mine -g limit --json")
    };
    tell(edited(&[NO_CLUE])).exits(3).says(example(DIAGNOSES, "A fact that nothing makes"));
    let open = tell(edited(&[])).exits(4).says("that is all I know").says("may exist").record();
    assert_eq!(open["diagnosis"]["exists"], Value::Null);
}

#[test]
fn a_world_too_large_to_ground_still_gets_its_chain_and_warnings() {
    let domain = "(:predicates (met ?a ?b) (key ?a) (free ?a))\n\
        (:action gather :parameters (?a ?b ?c ?d) :effect (and (met ?a ?b) (met ?c ?d)))\n\
        (:action leave :parameters (?a ?b) :precondition (and (met ?a ?b) (key ?b)) :effect (free ?a))";
    let objects: String = (0..60).map(|index| format!(" p{index}")).collect();
    let checked = pddl("check", domain, &format!("(:objects{objects}) (:goal (free p0))")).exits(0);
    checked.says("warning: d.pddl:4: `leave` can never happen").says("d.pddl:2: nothing makes");
}

#[test]
fn a_large_world_gets_the_chain_that_a_small_one_does_when_one_pair_of_things_fails() {
    let user = User::new();
    user.write("weavers.lua", include_str!("../../benches/interfaces/weavers.lua"));
    for count in [3, 30] {
        user.write("broken.lua", format!("require('weavers')({count}, {count}, true)"));
        let (who, cloth) = (format!("Weaver{}", count - 1), format!("Cloth{count}"));
        user.run("tell broken.lua")
            .exits(3)
            .says(&format!("weavers.lua:54: the ending `fair` needs \"{who} is dressed"))
            .says(&format!("one way lacks \"{who} has {cloth}\""))
            .says(&format!("weavers.lua:11: nothing makes \"{cloth} is"));
    }
}

#[test]
fn warnings_leave_a_world_valid() {
    let slips = "fact 'rich' { who }\nSleuth.named 'Bram'\n\
                 action 'confess' { suspect, by = suspect, needs = { solved, no(clue(suspect)), \
                 different(suspect, ada) } }";
    let user = with_line(slips);
    let checked = user.run("check mystery.lua").exits(0).prints("is a valid world");
    let checked = checked.says("names the fact `rich`\n   42 | fact 'rich'");
    checked.says("nothing gives Bram a goal").says("`confess` can never happen");
    let verdict = user.run("check mystery.lua --json").exits(0).record();
    assert_eq!((&verdict["valid"], &verdict["diagnosis"]), (&json!(true), &Value::Null));
    assert_eq!(lines(&verdict["warnings"]), [42, 43, 44]);
}

#[test]
fn sound_worlds_get_no_warning() {
    let user = edited(&[]);
    for world in ["mystery.lua", "fair.lua", "aladdin", "flood"] {
        assert_eq!(
            user.run(&format!("check {world} --time-limit 600")).exits(0).err,
            "",
            "{world}"
        );
    }
}

#[test]
fn no_action_in_one_of_glaives_solutions_is_warned_of() {
    let (Some(data), user) = (data(), User::new()) else { return };
    for name in ["aladdin", "ark", "fantasy", "heist", "space", "western"] {
        let stem = data.join("benchmarks/glaive").join(name).display().to_string();
        let world = format!("'{stem}-domain.pddl' --problem '{stem}-problem.pddl'");
        let said = user.run(&format!("check {world} --time-limit 600")).exits(0).err;
        assert!(!said.contains("no story"), "{said}");
        let solution = std::fs::read_to_string(format!("{stem}-solution.pddl")).unwrap();
        for step in solution.lines().filter_map(|line| line.trim().strip_prefix('(')) {
            let action = step.split([' ', ')']).next().unwrap();
            assert!(!said.contains(&format!("`{action}` can never happen")), "{said}");
        }
    }
}

const BECALMED: &str =
    "local Sailor = kind 'Sailor' local who, oona = Sailor 'who', Sailor.named 'Oona'
    local rowed, wind = fact 'rowed' {}, fact 'wind' { aims = '[find] a wind' }
    action 'row' { who, by = who, makes = rowed }
    happening 'breeze' { needs = rowed, makes = wind }
    start { wants(oona, wind) } ending { wind }";

#[test]
fn a_goal_that_only_a_happening_reaches_is_warned_of() {
    let user = User::new();
    let rowing = BECALMED.replace("start {", "start { wants(oona, rowed),");
    user.write("ship.lua", rowing);
    let warning = "Oona wants \"wind\", which is no motive, since no step that Oona can take";
    user.run("check ship.lua").exits(0).says(warning);
}

#[test]
fn a_fact_with_no_arguments_and_no_words_goes_by_its_name() {
    let user = User::new();
    user.write("ship.lua", BECALMED);
    user.run("tell ship.lua").exits(3).says("the ending needs \"wind\"");
}
