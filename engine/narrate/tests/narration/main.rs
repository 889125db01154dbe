//! Stories as a reader gets them, and as they are read back. The modules are one program.

mod controls;
mod grammar;
mod questions;
mod reading;
mod round_trip;
mod styles;
mod telling;
mod unworded;

use storyloom_ipocl::{Planner, Search, Settings};
use storyloom_narrate::*;
use storyloom_script::{Options, Script, Sources, load_style, load_world};
use storyloom_story::{
    Effort, NamedStep, Plan, Problems, Rules, Step, Validator, World, pddl, validate,
};

const ALADDIN: &str = include_str!("../../../../worlds/aladdin.lua");
const FLOOD: &str = include_str!("../../../../worlds/flood.lua");
const MOTIVATED: &str = include_str!("../../../../worlds/aladdin/motivated.json");
const CONTROL: &str = include_str!("../../../../worlds/aladdin/control.json");

fn lua(source: &str) -> World {
    let loaded = load_world(&Script::embedded("test.lua", source), &Options::default());
    loaded.world.unwrap_or_else(|problems| panic!("{problems}"))
}

fn judge(world: &World, steps: &[NamedStep], rules: Rules) -> Plan {
    let steps: Vec<_> = steps.iter().map(|step| world.parse_step(step).unwrap()).collect();
    validate(world, &steps, rules).unwrap_or_else(|problems| panic!("{problems}"))
}

/// Tells steps written as `action, argument, argument`.
fn tell(world: &World, steps: &[&str], rules: Rules) -> String {
    check(world).unwrap();
    let step = |line: &&str| {
        let mut words = line.split(", ").map(str::to_owned);
        NamedStep { action: words.next().unwrap(), args: words.collect() }
    };
    let plan = judge(world, &steps.iter().map(step).collect::<Vec<_>>(), rules);
    Narrator::new(world, &sober()).narrate(&plan, Telling::default()).text()
}

fn aladdin() -> World {
    lua(ALADDIN)
}

/// One of the paper's two stories.
fn papers(world: &World, story: &str) -> Plan {
    let rules = if story == CONTROL { Rules::Causal } else { Rules::Intentional };
    let mut story: serde_json::Value = serde_json::from_str(story).unwrap();
    judge(world, &serde_json::from_value::<Vec<_>>(story["steps"].take()).unwrap(), rules)
}

fn try_style(source: &str) -> Result<Style, Problems> {
    let script = Script::embedded("style.lua", source);
    Style::new(&load_style(&script, &Options::default(), &mut Sources::default())?)
}

fn stock(name: &str) -> Style {
    try_style(&format!("based_on '{name}'")).unwrap()
}

/// `tale` with one wording for each phrase and no openings, so that a test can quote it.
fn sober() -> Style {
    let source = "based_on 'tale'
        for _, name in ipairs { 'begin', 'first_event', 'describe', 'describe_more' } do phrase(name) {} end
        phrase 'want' { '{who} [want] {wish}' }
        phrase 'want_new' { 'now {who} [want] {wish}' }
        phrase 'result' { 'now {fact}' }
        phrase 'meant' { '{who} [mean] to {deeds}' }
        phrase 'thwarted' { \"but {who's} attempt to {aim} [will] come to nothing\" }";
    try_style(source).unwrap()
}

fn seeded(seed: u64) -> Telling {
    Telling { seed, ..Telling::default() }
}

/// Up to so many different stories of a world.
fn planned(world: &World, count: usize) -> Vec<Plan> {
    let settings = Settings { rules: world.rules, search: Search::Auto, shortest: false, seed: 0 };
    let (mut planner, effort) =
        (Planner::new(world, &[], settings).unwrap(), &mut Effort::new(&|| false));
    let mut validator = Validator::new(world, world.rules).unwrap();
    let mut next = |_| {
        let story = planner.tell(effort).ok()?.story;
        Some(validator.validate(&story, effort).unwrap())
    };
    (0..count).map_while(&mut next).collect()
}

fn real_steps(plan: &Plan) -> Vec<Step> {
    plan.events.iter().filter(|it| it.branch.is_none()).map(|it| it.step.clone()).collect()
}

fn read(reader: &mut Reader, text: &str) -> Reading {
    reader.read(text, &mut Effort::new(&|| false)).unwrap()
}

/// Checks that the text has each part in turn. A part may have alternatives, split by `|`.
#[track_caller]
fn assert_tells(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let end = part.split('|').filter_map(|it| Some(rest.find(it)? + it.len())).min();
        rest = &rest[end.unwrap_or_else(|| panic!("no `{part}` in its place in:\n{text}"))..];
    }
}

/// The blocks of a page that are in this language.
fn examples<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)).map(str::trim).collect()
}
