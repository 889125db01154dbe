//! `check` tries a world's assertions on stories and games.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use storyloom_author::testing::{Finding, Judge};
use storyloom_runtime::{Engine, Settings};
use storyloom_story::{NamedStep, Trial};

use crate::user::{User, example};

const HARBOUR: &str = include_str!("harbour.lua");
const TESTING: &str = include_str!("../../docs/testing.md");

fn harbour(more: &str) -> User {
    let user = User::new();
    user.write("the harbour.lua", format!("{HARBOUR}{more}\n"));
    user
}

fn check(user: &User, flags: &str, code: i32) -> Value {
    user.run(&format!("check 'the harbour.lua' --json {flags}")).exits(code).record()
}

/// The arguments of an example's command.
fn replay(example: &Value) -> &str {
    example["replay"].as_str().unwrap().strip_prefix("storyloom ").unwrap()
}

#[test]
fn the_report_has_endings_unused_actions_vacuous_tests_and_the_move_to_a_dead_end() {
    let user = harbour("");
    let verdict = check(&user, "--games 80", 0);
    let tests = &verdict["tests"];
    assert_eq!((&verdict["valid"], &tests["games"]), (&json!(true), &json!(80)));
    let count = |it: &Value| it["games"].as_u64().unwrap();
    let [endings, dead_ends] = ["endings", "dead_ends"].map(|it| tests[it].as_array().unwrap());
    assert!(endings.iter().all(|it| count(it) > 0 && it["stories"] != 0), "{endings:?}");
    assert_eq!(endings.iter().chain(dead_ends).map(count).sum::<u64>(), 80);
    assert_eq!(tests["unused_actions"], json!(["fly"]));
    assert_eq!(tests["assertions"][0]["vacuous"], Value::Null);
    let vacuous = "the test \"flight is earned\" never applied";
    let warnings = verdict["warnings"].as_array().unwrap();
    let warning = warnings.iter().find(|it| it["message"].as_str().unwrap().starts_with(vacuous));
    assert_eq!(warning.unwrap()["line"], HARBOUR.lines().count());

    assert_eq!((dead_ends.len(), &dead_ends[0]["action"]), (1, &json!("burn")));
    let example = &dead_ends[0]["example"];
    assert_eq!(example["steps"], json!(["Ada burns the nets"]));
    user.run(&format!("{} --save stuck.json", replay(example))).exits(0).prints("A dead end");
    let loaded = user.run("play 'the harbour.lua' --load stuck.json --json").exits(0).record();
    assert_eq!(loaded["status"], "dead_end");
}

#[test]
fn a_failed_test_is_a_problem_at_its_line_and_its_command_fails_in_the_same_way() {
    let cases = [
        ("never = burn", "game:", json!(["Ada burns the nets"])),
        (
            "only = 'stories', always = at_most(gold(ada), 1)",
            "story:",
            json!(vec!["Ada hauls the nets"; 2]),
        ),
    ];
    for (claim, sort, steps) in cases {
        let user = harbour(&format!("test 'mine' {{ {claim} }}"));
        let verdict = check(&user, "--seed=7 --games 40 --stories 6", 1);
        assert_eq!(verdict["valid"], false);
        assert_eq!(verdict["problems"].as_array().unwrap().len(), 1);
        assert_eq!(verdict["problems"][0]["line"], HARBOUR.lines().count() + 1);
        let example = &verdict["tests"]["assertions"][2]["example"];
        assert!(example["case"].as_str().unwrap().starts_with(sort));
        assert_eq!(example["steps"], steps);

        let again = user.run(&format!("{} --json", replay(example))).exits(1).record();
        assert_eq!(&again["tests"]["assertions"][2]["example"], example);
        user.run(replay(example)).exits(1).prints("1. Ada ").says("the test \"mine\" fails");
    }
}

#[test]
fn one_seed_gives_one_report_on_any_number_of_threads() {
    let report = |threads: &str, flags: &str| {
        let mut user = harbour("");
        user.environment.push(("RAYON_NUM_THREADS", threads.into()));
        user.run(&format!("check {flags} --json")).exits(0).record()["tests"].take()
    };
    for world in ["'the harbour.lua'", "aladdin --as Aladdin"] {
        assert_eq!(report("1", world), report("5", world));
    }
    let endings = |seed| report("2", &format!("'the harbour.lua' --seed {seed}"))["endings"].take();
    assert_ne!(endings(1), endings(2));
}

#[test]
fn the_flags_choose_the_player_and_the_length_of_a_game() {
    let user = harbour("");
    let hinted = check(&user, "--player hints --games 5 --stories 0", 0);
    assert_eq!(hinted["tests"]["endings"][0], json!({"name": "supper", "stories": 0, "games": 5}));
    // Supper takes two hauls, a walk and the meal.
    let hurried = check(&user, "--player hints --games 5 --turns 3", 0);
    assert_eq!(hurried["tests"]["unfinished"]["games"], 5);
    assert_eq!(check(&user, "--games 0 --stories 0", 0)["tests"], Value::Null);
    user.run("check 'the harbour.lua' --as Adda").exits(1).says("Ada");
    user.run("check 'the harbour.lua' --replay 17").exits(2).says("game:17");
}

#[test]
fn a_world_with_no_player_is_only_told_and_one_with_no_story_is_only_diagnosed() {
    let user = User::new();
    let told = user.run("check fair.lua --json").exits(0).record();
    assert_eq!((&told["tests"]["stories"], &told["tests"]["games"]), (&json!(1), &json!(0)));
    user.write("stuck.lua", HARBOUR.replace("at(ada, docks), nets,", "at(ada, docks),"));
    let stuck = user.run("check stuck.lua --json").exits(0).record();
    assert_eq!((&stuck["diagnosis"]["exists"], &stuck["tests"]), (&json!(false), &Value::Null));
}

#[test]
fn the_manuals_example_prints_what_the_manual_shows() {
    let user = User::new();
    user.write("harbour.lua", example(TESTING, "An example"));
    let shown = example(TESTING, "The report");
    assert_eq!(user.run("check harbour.lua --games 100").exits(1).out, shown);
}

type Holds = fn([bool; 2]) -> bool;

/// Two lamps that are lit and put out. A moment is one of the four steps, or a state of the lamps.
const STEPS: [&str; 4] = ["light_a", "douse_a", "light_b", "douse_b"];
const STATES: [(&str, Holds); 4] = [
    ("a", |[a, _]| a),
    ("no(a)", |[a, _]| !a),
    ("b", |[_, b]| b),
    ("either(a, b)", |[a, b]| a || b),
];
const LAMPS: &str = r#"
local a, b = fact "a" {}, fact "b" {}
local light_a, douse_a = happening "light_a" { makes = a }, happening "douse_a" { makes = no(a) }
local light_b, douse_b = happening "light_b" { makes = b }, happening "douse_b" { makes = no(b) }
ending "one" { a }
ending "two" { b }
"#;

/// An assertion about the lamps, with its moments by number.
#[derive(Debug)]
struct Plain {
    key: &'static str,
    moments: Vec<usize>,
    given: Option<usize>,
    ending: Option<usize>,
    only: Option<Trial>,
}

impl Plain {
    fn draw(random: &mut ChaCha8Rng) -> Self {
        let key = ["before", "never", "always", "sometime", "finally"][random.random_range(0..5)];
        let count = match key {
            "before" => random.random_range(2..=3),
            "never" | "sometime" => random.random_range(1..=2),
            _ => 1,
        };
        let least = if matches!(key, "always" | "finally") { STEPS.len() } else { 0 };
        let moments = rand::seq::index::sample(random, 8 - least, count).into_iter();
        let mut maybe =
            |choices| Some(random.random_range(0..3 * choices)).filter(|&it| it < choices);
        let (given, ending) = (maybe(8), maybe(2));
        let only = maybe(2).map(|it| [Trial::Stories, Trial::Playthroughs][it]);
        Self { key, moments: moments.map(|it| it + least).collect(), given, ending, only }
    }

    fn lua(&self) -> String {
        let name = |it: usize| STEPS.get(it).copied().unwrap_or_else(|| STATES[it - 4].0);
        let moments = Vec::from_iter(self.moments.iter().map(|&it| name(it))).join(", ");
        let mut keys = vec![format!("{} = {{ {moments} }}", self.key)];
        keys.extend(self.given.map(|it| format!("given = {{ {} }}", name(it))));
        keys.extend(self.ending.map(|it| format!("ending = '{}'", ["one", "two"][it])));
        keys.extend(self.only.map(|it| format!("only = {}", json!(it))));
        keys.join(", ")
    }

    /// The manual, word for word: none if it does not apply, or else the first time that it is false.
    fn read(&self, sort: Trial, steps: &[usize], ending: Option<usize>) -> Option<Option<usize>> {
        let occurs = |moment: usize, time: usize| match moment {
            0..4 => time > 0 && steps[time - 1] == moment,
            _ => {
                let last = |lamp| steps[..time].iter().rfind(|&&it| it / 2 == lamp).copied();
                STATES[moment - 4].1([last(0) == Some(0), last(1) == Some(2)])
            }
        };
        let (end, all) = (steps.len(), &self.moments);
        let ever = |moment, before| (0..before).any(|time| occurs(moment, time));
        let is_false_at = |time| match self.key {
            "before" => all.windows(2).any(|it| occurs(it[1], time) && !ever(it[0], time)),
            "never" => all.iter().any(|&it| occurs(it, time)),
            "always" => !occurs(all[0], time),
            "sometime" => time == end && !all.iter().all(|&it| ever(it, end + 1)),
            _ => time == end && !occurs(all[0], end),
        };
        let has_subject = match self.key {
            "before" => all[1..].iter().any(|&it| ever(it, end + 1)),
            "sometime" | "finally" => ending.is_some(),
            _ => true,
        };
        let applies = has_subject
            && self.only.is_none_or(|it| it == sort)
            && self.ending.is_none_or(|it| Some(it) == ending)
            && self.given.is_none_or(|it| ever(it, end + 1));
        applies.then(|| (0..=end).find(|&time| is_false_at(time)))
    }
}

#[test]
fn assertions_mean_what_a_plain_reading_of_the_manual_says() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let plain = Vec::from_iter((0..200).map(|_| Plain::draw(random)));
    let tests = plain.iter().enumerate().map(|(n, it)| format!("test 't{n}' {{ {} }}\n", it.lua()));
    let user = User::new();
    user.write("lamps.lua", LAMPS.to_owned() + &String::from_iter(tests));
    let engine = Engine::new(Default::default(), Settings::default());
    let world = engine.world(&user.path("lamps.lua"), None, &Default::default()).world.unwrap();
    let step =
        |&it: &usize| world.parse_step(&NamedStep { action: STEPS[it].into(), args: vec![] });
    let (mut judge, mut seen) = (Judge::new(&world).unwrap(), [0; 3]);
    for _ in 0..300 {
        let taken =
            Vec::from_iter((0..random.random_range(0..7)).map(|_| random.random_range(0..4)));
        let sort = [Trial::Stories, Trial::Playthroughs][random.random_range(0..2)];
        let ending = [None, Some(0), Some(1)][random.random_range(0..3)];
        let steps = Vec::from_iter(taken.iter().map(|it| step(it).unwrap()));
        for (finding, plain) in judge.read(sort, &steps, ending).unwrap().iter().zip(&plain) {
            let (found, kind) = match finding {
                Finding::Fails { steps, .. } => (Some(Some(*steps)), 0),
                Finding::Holds => (Some(None), 1),
                _ => (None, 2),
            };
            assert_eq!(found, plain.read(sort, &taken, ending), "{plain:?} {taken:?} {ending:?}");
            seen[kind] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 5_000), "{seen:?}");
}
