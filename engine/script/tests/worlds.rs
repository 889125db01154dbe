//! The bundled worlds, against the stories that they were written to allow and to forbid.

use std::{fs, path::Path};

use storyloom_script::{Options, Script, load_world};
use storyloom_story::{NamedStep, Plan, Rules, World, validate};

const WORLDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../worlds");

fn world(file: &str) -> World {
    let script = Script::File(Path::new(WORLDS).join(file));
    load_world(&script, &Options::default()).world.unwrap_or_else(|problems| panic!("{problems}"))
}

fn story(file: &str) -> Vec<NamedStep> {
    let text = fs::read_to_string(Path::new(WORLDS).join(file)).unwrap();
    let mut story: serde_json::Value = serde_json::from_str(&text).unwrap();
    serde_json::from_value(story["steps"].take()).unwrap()
}

fn steps(lines: &[&str]) -> Vec<NamedStep> {
    let step = |line: &&str| {
        let mut words = line.split(", ").map(str::to_owned);
        NamedStep { action: words.next().unwrap(), args: words.collect() }
    };
    lines.iter().map(step).collect()
}

fn judge(world: &World, story: &[NamedStep], rules: Rules) -> Result<Plan, String> {
    let steps: Vec<_> = story.iter().map(|step| world.parse_step(step).unwrap()).collect();
    validate(world, &steps, rules).map_err(|problems| problems.to_string())
}

#[test]
fn the_papers_thirteen_events_are_intentional_with_its_five_frames() {
    let world = world("aladdin.lua");
    let plan = judge(&world, &story("aladdin/motivated.json"), Rules::Intentional).unwrap();
    assert_eq!(plan.events.len(), 13);
    let mut frames: Vec<_> =
        plan.frames.iter().map(|frame| (&*world[frame.actor].name, &frame.steps[..])).collect();
    frames.sort();
    let expected: [(_, &[usize]); 5] = [
        ("Aladdin", &[2, 3, 4, 5, 6]),
        ("Aladdin", &[11]),
        ("Jasmine", &[12]),
        ("King Mamoud", &[1, 7, 8, 12]),
        ("the genie", &[9]),
    ];
    assert_eq!(frames, expected);
}

#[test]
fn the_papers_ten_events_are_causal_only() {
    let (world, story) = (world("aladdin.lua"), story("aladdin/control.json"));
    assert_eq!(judge(&world, &story, Rules::Causal).unwrap().events.len(), 10);
    assert!(judge(&world, &story, Rules::Intentional).unwrap_err().contains("Aladdin"));
}

#[test]
fn the_flood_follows_from_triggers_and_conditional_effects() {
    let world = world("flood.lua");
    let story = steps(&[
        "storm",
        "travel, Mara, the mill, the chapel",
        "ring the bell, Mara, the chapel",
        "travel, Tobin, the cottage, the hilltop",
        "travel, Mara, the chapel, the watchtower",
        "burst",
    ]);
    let plan = judge(&world, &story, Rules::Intentional).unwrap();
    let mut last: Vec<_> = plan.events[5].changes.iter().map(|it| world.show_literal(it)).collect();
    last.sort();
    assert_eq!(last, [r#"(flooded "the cottage")"#, r#"(flooded "the mill")"#, "(not (rising))"]);
    let unwoken = [&story[..2], &story[3..]].concat();
    assert!(judge(&world, &unwoken, Rules::Causal).unwrap_err().contains("asleep"));
}
