//! Structures that are derived from plans.

use storyloom_quest::{ArcKind, Category, NodeKind, Quest, Selection, Source, Structure, Wording};
use storyloom_script::{Script, load_world};
use storyloom_story::{NamedStep, Plan, Rules, Story, World, validate};

use super::search;

fn world(source: &'static str) -> World {
    load_world(&Script::embedded("world", source), &Default::default()).world.unwrap()
}

fn aladdin(story: &str, rules: Rules) -> Plan {
    let world = world(include_str!("../../../../worlds/aladdin.lua"));
    let story: Story<NamedStep> = serde_json::from_str(story).unwrap();
    validate(&world, &story.try_map(|it| world.parse_step(it)).unwrap().steps, rules).unwrap()
}

fn test_story() -> Plan {
    aladdin(include_str!("../../../../worlds/aladdin/motivated.json"), Rules::Intentional)
}

fn control_story() -> Plan {
    aladdin(include_str!("../../../../worlds/aladdin/control.json"), Rules::Causal)
}

/// A plan of actions whose one argument is Ada.
fn plan(source: &'static str, actions: &[&str], rules: Rules) -> Plan {
    let world = world(source);
    let step = |&action: &&str| NamedStep { action: action.into(), args: vec!["Ada".into()] };
    let steps = Vec::from_iter(actions.iter().map(|it| world.parse_step(&step(it)).unwrap()));
    validate(&world, &steps, rules).unwrap()
}

/// Words each node by its action and arguments, so that a step taken twice reads the same.
fn worded(plan: &Plan) -> Quest {
    Quest::of_plan(plan, |Source { step, actor }| {
        let text = format!("{:?} {actor:?}", plan.events[step].step);
        let five = [(); 5].map(|()| text.clone());
        Wording { statement: text, questions: five.clone(), answers: five }
    })
}

fn arcs(structure: &Structure, kind: ArcKind) -> Vec<(u32, u32)> {
    let own = structure.arcs().iter().filter(|arc| arc.kind == kind);
    own.map(|arc| (structure[arc.from].number, structure[arc.to].number)).collect()
}

fn kinds(structure: &Structure) -> String {
    structure.nodes().iter().map(|it| if it.kind == NodeKind::Goal { 'G' } else { 'E' }).collect()
}

fn why(structure: &Structure, number: u32) -> Vec<u32> {
    search(structure, Category::Why, number).into_iter().map(|it| it.0).collect()
}

#[test]
fn the_papers_stories_have_25_and_20_nodes() {
    // The paper's test graph differs only in having the threat, 20 here, before the command.
    assert_eq!(kinds(&Structure::of_plan(&test_story())), "EGEGEGEGEGEGEGEGEGEEGEGGE");
    assert_eq!(kinds(&Structure::of_plan(&control_story())), "GEGEGEGEGEGEGEGEEGGE");
}

#[test]
fn each_motive_initiates_its_frames_final_goal_and_an_order_serves_its_givers_next_step() {
    let test = Structure::of_plan(&test_story());
    assert_eq!(arcs(&test, ArcKind::Initiate), [(1, 23), (3, 12), (17, 18), (19, 24), (20, 21)]);
    let kings = [(2, 14), (2, 16), (14, 16), (16, 23)];
    let aladdins = [(4, 6), (4, 8), (4, 10), (6, 8), (8, 12), (10, 12)];
    let mut expected = [&kings[..], &aladdins].concat();
    expected.sort_unstable();
    assert_eq!(arcs(&test, ArcKind::Reason), expected);
    assert!([(3, 15), (17, 25)].iter().all(|it| arcs(&test, ArcKind::Consequence).contains(it)));
}

#[test]
fn only_the_test_story_says_that_aladdin_slew_the_dragon_on_the_kings_order() {
    // Take the lamp, give it, the order, and from there the king's own goals and his love.
    assert_eq!(why(&Structure::of_plan(&test_story()), 7), [8, 12, 3, 2, 14, 16, 23, 1]);
    assert_eq!(why(&Structure::of_plan(&control_story()), 4), [5, 9]);
}

#[test]
fn the_kings_wish_to_summon_explains_the_journey_only_in_the_test_story() {
    assert!(why(&Structure::of_plan(&test_story()), 5).contains(&14));
    assert!(!why(&Structure::of_plan(&control_story()), 2).contains(&11));
}

#[test]
fn the_study_pairs_each_action_with_later_goals_and_earlier_initiators() {
    let count = |plan: &Plan| {
        let quest = worded(plan);
        let questions = quest.questions(Category::Why, Selection::Study);
        questions.iter().map(|it| quest.answers(it, Selection::Study).len()).sum::<usize>()
    };
    // Any two of 12 goals, or of 10, but the wedding's two; and the actions after each initiator.
    assert_eq!(count(&test_story()), (12 * 11 / 2 - 1) + (11 + 10 + 3 + 2 + 2));
    assert_eq!(count(&control_story()), 10 * 9 / 2 - 1);
}

const KITCHEN: &str = r#"
local Person = kind "Person"
local who = Person "who"
local lit, fed, washed = fact "lit" { who }, fact "fed" { who }, fact "washed" { who }
local woken = fact "woken" { who }
action "light" { who, by = who, makes = lit(who) }
action "cook" { who, by = who, needs = lit(who), makes = { fed(who), no(lit(who)) } }
action "boil" { who, by = who, needs = lit(who), makes = washed(who) }
happening "wake" { who, makes = { woken(who), wants(who, { fed(who), washed(who) }) } }
local ada = Person.named "Ada"
start {}
ending { woken(ada) }
"#;

#[test]
fn a_step_for_one_part_of_a_goal_serves_the_step_that_completes_it() {
    let plan = plan(KITCHEN, &["wake", "light", "cook", "light", "boil"], Rules::Intentional);
    assert_eq!(why(&Structure::of_plan(&plan), 5), [8, 1]);
}

#[test]
fn a_step_that_is_taken_twice_is_asked_about_once_and_is_not_its_own_answer() {
    let quest = worded(&plan(KITCHEN, &["wake", "light", "cook", "light", "boil"], Rules::Causal));
    let questions = quest.questions(Category::Why, Selection::Study);
    assert_eq!(Vec::from_iter(questions.iter().map(|it| it.nodes.len())), [2, 1, 1]);
    let answers = quest.answers(&questions[0], Selection::Study).into_iter();
    let answers = answers.map(|it| (quest.structure()[it.node].number, it.distance));
    assert_eq!(Vec::from_iter(answers), [(4, Some(1)), (8, Some(1))]);
}

#[test]
fn a_thwarted_step_is_a_goal_with_no_outcome_and_still_a_reason() {
    let source = r#"
        local Person = kind "Person"
        local who = Person "who"
        local lit, fed, wet = fact "lit" { who }, fact "fed" { who }, fact "wet" { who }
        action "light" { who, by = who, makes = lit(who) }
        action "cook" { who, by = who, needs = lit(who), makes = fed(who) }
        happening "rain" { who, needs = lit(who), makes = { wet(who), no(lit(who)) } }
        local ada = Person.named "Ada"
        start { wants(ada, fed(ada)) }
        ending { wet(ada) }"#;
    let structure = Structure::of_plan(&plan(source, &["light", "rain"], Rules::Conflict));
    assert_eq!(kinds(&structure), "GEGE");
    assert_eq!(arcs(&structure, ArcKind::Outcome), [(1, 2)]);
    assert_eq!(why(&structure, 2), [3]);
    assert_eq!(search(&structure, Category::Consequence, 2), [(4, 1)]);
}
