//! One-of facts, numbers, endings, tags and story tests, against plain arithmetic and brute force.

use std::collections::{BTreeSet, HashSet};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_script::{Options, Script, load_world};
use storyloom_story::{
    ActionId, Atom, Claim, Effect, Fact, NamedStep, Rules, Status, Step, Tag, ThingId, Trial,
    Value, World,
    ground::{Simulator, State},
    validate,
};

/// Four lines, so that a test's own text starts on line 5.
const PRELUDE: &str = r#"local Person, Place = kind "Person", kind "Place"
local a, b, p, q = Person "a", Person "b", Place "p", Place "q"
local ada, bram, mill, inn = Person.named "Ada", Person.named "Bram", Place.named "mill", Place.named "inn"
local at, gold, rich = fact "at" { a, p, one = p }, number "gold" { a, max = 5 }, fact "rich" { a }
"#;

fn load(source: &str) -> Result<World, String> {
    let script = Script::embedded("town.lua", format!("{PRELUDE}{source}"));
    load_world(&script, &Options::default()).world.map_err(|problems| problems.to_string())
}

fn facts(simulator: &Simulator, state: &State) -> Vec<Fact> {
    let atoms =
        Vec::from_iter(state.changes_from(&State::default()).map(|it| simulator.literal(it).atom));
    atoms
        .into_iter()
        .filter_map(|it| if let Atom::Fact(fact) = it { Some(fact) } else { None })
        .collect()
}

fn shown(simulator: &Simulator, state: &State) -> Vec<String> {
    let world = simulator.world();
    world.statuses(facts(simulator, state)).iter().map(|it| world.display_status(it)).collect()
}

fn steps(world: &World, lines: &[&str]) -> Vec<Step> {
    let step = |line: &&str| {
        let mut words = line.split(", ").map(str::to_owned);
        let action = words.next().unwrap();
        world.parse_step(&NamedStep { action, args: words.collect() }).unwrap()
    };
    lines.iter().map(step).collect()
}

#[test]
fn every_comparison_and_change_agrees_with_arithmetic() {
    const CHANGES: [&str; 4] = ["set(x, N)", "add(x, N)", "subtract(x, N)", "transfer(x, z, N)"];
    const TESTS: [&str; 5] = ["at_least", "at_most", "more_than", "less_than", "exactly"];
    for (default, amount) in [(-2, "y"), (0, "y"), (3, "y"), (1, "2"), (-1, "1")] {
        let changes = CHANGES.map(|it| format!("makes = {}", it.replace('N', amount)));
        let tests = TESTS.map(|it| format!("needs = {it}(x, {amount})"));
        let actions = changes.iter().chain(&tests).enumerate();
        let actions =
            String::from_iter(actions.map(|(n, it)| format!("happening 'h{n}' {{ {it} }}\n")));
        for (x, y) in (-2..=3).flat_map(|x| (-1..=4).map(move |y| (x, y))) {
            let world = load(&format!(
                "local x, y = number 'x' {{ min = -2, max = 3, default = {default} }}, number 'y' {{ min = -1, max = 4 }}
                 local z = number 'z' {{ max = 3, default = 1 }}
                 {actions} start {{ set(x, {x}), set(y, {y}) }} ending {{}}"
            ))
            .unwrap();
            let n: i32 = amount.parse().unwrap_or(y);
            let changed = [(n, 1), (x + n, 1), (x - n, 1), (x - n, 1 + n)];
            let possible = [true, true, true, x - n >= -2, x >= n, x <= n, x > n, x < n, x == n];
            let mut simulator = Simulator::new(&world).unwrap();
            for (index, possible) in possible.into_iter().enumerate() {
                let operator = simulator.operator(&Step { action: ActionId(index), args: vec![] });
                let scene = simulator.attempt(&operator, simulator.start()).unwrap();
                let (x, z) = changed.get(index).copied().unwrap_or((x, 1));
                let expected = [("x", x.clamp(-2, 3)), ("y", y), ("z", z.clamp(0, 3))];
                let expected =
                    possible.then(|| expected.map(|(name, it)| format!("{name} = {it}")).to_vec());
                let found = scene.as_ref().map(|it| shown(&simulator, &it.after).split_off(2));
                assert_eq!(found, expected, "action {index}, by {amount}");
                // No fact of the encoding is left over.
                let Some(scene) = scene else { continue };
                let held = BTreeSet::from_iter(facts(&simulator, &scene.after));
                let literals =
                    world.statuses(held.clone()).into_iter().flat_map(|it| world.literals_for(&it));
                assert_eq!(held, literals.filter(|it| it.positive).map(|it| it.atom).collect());
            }
        }
    }
}

#[test]
fn no_action_that_is_accepted_ever_puts_someone_in_two_places() {
    let random = &mut ChaCha8Rng::seed_from_u64(8);
    let pick =
        |random: &mut ChaCha8Rng, all: &[&str]| all[random.random_range(0..all.len())].to_owned();
    let fact = |random: &mut ChaCha8Rng| {
        format!("at({}, {})", pick(random, &["a", "b", "ada"]), pick(random, &["p", "q", "inn"]))
    };
    let condition = |random: &mut ChaCha8Rng| {
        let fact = fact(random);
        pick(random, &[&fact, &fact, &format!("no({fact})"), "different(a, b)", "same(p, q)", "{}"])
    };
    let mut accepted = 0;
    for _ in 0..300 {
        let [needs, first, second] = [(); 3].map(|()| condition(random));
        let makes =
            format!("when({first}) {{ {} }}, when({second}) {{ {} }}", fact(random), fact(random));
        let source = format!(
            "happening 'h' {{ a, b, p, q, needs = {needs}, makes = {{ {makes} }} }}
             happening 'put' {{ a, p, makes = at(a, p) }} ending {{}}"
        );
        let Ok(world) = load(&source) else { continue };
        accepted += 1;
        let mut simulator = Simulator::new(&world).unwrap();
        let thing = |first: usize, bits: usize, bit: usize| {
            Value::Thing(ThingId(first + (bits >> bit & 1)))
        };
        let all = (0..16).flat_map(|n| {
            let args = vec![thing(0, n, 0), thing(0, n, 1), thing(2, n, 2), thing(2, n, 3)];
            [
                Step { action: ActionId(1), args: args[1..3].to_vec() },
                Step { action: ActionId(0), args },
            ]
        });
        let operators = Vec::from_iter(all.map(|it| simulator.operator(&it)));
        let (mut seen, mut open) = (HashSet::new(), vec![simulator.start().clone()]);
        while let Some(state) = open.pop() {
            let placed = facts(&simulator, &state);
            assert_eq!(
                HashSet::<_>::from_iter(placed.iter().map(|it| it.args[0])).len(),
                placed.len(),
                "{source}"
            );
            let next = operators.iter().filter_map(|it| simulator.attempt(it, &state).unwrap());
            open.extend(next.map(|it| it.after).filter(|it| seen.insert(it.clone())));
        }
    }
    assert!((100..250).contains(&accepted), "{accepted}");
}

#[test]
fn an_action_that_needs_the_old_value_unmakes_only_that() {
    let world =
        load("happening 'go' { a, p, q, needs = at(a, p), makes = at(a, q) } ending {}").unwrap();
    let [Effect::Assert(made, _), Effect::Assert(unmade, _)] = &world.actions[0].effects[..] else {
        panic!()
    };
    assert!(made.positive && !unmade.positive);
}

#[test]
fn effects_that_cannot_meet_are_accepted() {
    for rule in [
        "needs = { at(a, p), at(b, q) }, makes = { at(a, q), at(b, p) }",
        "makes = { at(a, p), at(b, p) }",
        "makes = every(b) { add(gold(b), 1) }",
        "makes = transfer(gold(a), gold(b), gold(a))",
        "makes = { when(rich(a)) { add(gold(a), 2) }, when(no(rich(a))) { add(gold(a), 1) } }",
        "makes = { when(at_least(gold(a), 3)) { at(a, p) }, when(at_most(gold(a), 1)) { at(a, q) } }",
    ] {
        load(&format!("happening 'h' {{ a, b, p, q, {rule} }} ending {{}}")).unwrap();
    }
}

#[test]
fn each_mistake_has_its_line_and_a_fix() {
    let rule = |body: &str| format!("happening 'h' {{ a, b, p, {body} }}");
    for (source, expected) in [
        (
            "start { at(ada, mill) }\nstart { every(a) { at(a, inn) } }".to_owned(),
            "6: the start gives `at` of Ada two values: inn here, and mill at town.lua:5",
        ),
        (
            "start { every(a) { set(gold(a), 1) }, set(gold(ada), 2) }".to_owned(),
            "give the number a `default`",
        ),
        ("start { add(gold(ada), 1) }".to_owned(), "5: the start can only `set`"),
        (
            rule("makes = { at(a, mill),\n at(b, inn) }"),
            "6: `h` may give `at` of b two values at once: here and at town.lua:5, if a is b; add `different(a, b)`",
        ),
        (rule("makes = { add(gold(a), 1), add(gold(a), 1) }"), "keep one"),
        (rule("makes = every(b) { add(gold(a), 1) }"), "once for each thing"),
        (
            rule("needs = at_least(gold(a), 9)"),
            "5: `gold` runs from 0 to 5, so this must be from 0 to 5, not 9",
        ),
        (rule("needs = gold(a) >= 3"), "write `at_least(a, b)`"),
        (rule("needs = gold(a) == 3"), "`exactly(number, 3)`"),
        (rule("needs = gold(a)"), "compare it"),
        (rule("needs = at_least(gold(a, b), 1)"), "`gold` takes 1 argument, not 2"),
        (rule("needs = add(gold(a), 1)"), "belongs in `makes`"),
        (rule("makes = at_least(gold(a), 1)"), "write `set`"),
        (rule("makes = wants(a, more_than(gold(a), gold(b)))"), "with a fixed amount"),
        (rule("weight = 0"), "`never { ... }`"),
        (rule("tags = { 'bow' }"), "tags with names"),
        ("number 'n' { a }".to_owned(), "as in `max = 5`"),
        ("number 'n' { max = 100 }".to_owned(), "larger units"),
        ("number 'rich' { max = 1 }".to_owned(), "a fact is already called `rich`"),
        ("fact 'f' { a, p, one = q }".to_owned(), "(`a` or `p`)"),
        ("ending {}".to_owned(), "name each"),
        ("ending 'x' {}\nending 'X' {}".to_owned(), "6: another ending is already called"),
        ("ending 'x'".to_owned(), "ending `x` needs a `{ ... }`"),
        (
            "ending 'wedding' {} test 't' { never = rich(ada), ending = 'weding' }".to_owned(),
            "did you mean `wedding`?",
        ),
        ("test 't' {}".to_owned(), "claims nothing"),
        ("test 't' { before = rich(ada) }".to_owned(), "two moments or more"),
        ("player 'Ada'".to_owned(), "`player(ada)`"),
    ] {
        let found = load(&format!("{source}\nending {{}}")).expect_err(&source);
        assert!(found.contains(expected), "{source}\n{found}");
    }
}

#[test]
fn a_goal_for_a_number_motivates_each_step_that_earns_it() {
    let source = "action 'work' { a, by = a, makes = add(gold(a), 1) }
        start { wants(ada, at_least(gold(ada), 3)) } ending { at_least(gold(ada), 3) }";
    let world = load(source).unwrap();
    let judge =
        |count| validate(&world, &steps(&world, &vec!["work, Ada"; count]), Rules::Intentional);
    assert_eq!(judge(3).unwrap().frames[0].steps, [0, 1, 2]);
    assert!(judge(2).unwrap_err().to_string().contains("it needs (>= (gold Ada) 3)"));
    assert!(judge(4).unwrap_err().to_string().contains("step 4, (work Ada), has no motive"));
}

#[test]
fn a_payment_serves_nothing_by_coming_before_another_but_a_wage_serves_what_it_buys() {
    let source = "local who = a local fed = fact 'fed' { who }
        action 'work' { who, by = who, needs = less_than(gold(who), 4), makes = add(gold(who), 1) }
        action 'tip' { who, by = who, needs = at_least(gold(who), 1), makes = subtract(gold(who), 1) }
        action 'dine' { who, by = who, needs = at_least(gold(who), 2), makes = { subtract(gold(who), 2), fed(who) } }
        start { wants(ada, fed(ada)) } ending { fed(ada) }";
    let judge = |gold: i32, story: &[&str]| {
        let world = load(&format!("{source} start {{ set(gold(ada), {gold}) }}")).unwrap();
        validate(&world, &steps(&world, story), Rules::Intentional).map_err(|it| it.to_string())
    };
    assert_eq!(
        judge(0, &["work, Ada", "work, Ada", "dine, Ada"]).unwrap().frames[0].steps,
        [0, 1, 2]
    );
    for (gold, story) in
        [(3, &["tip, Ada", "dine, Ada"][..]), (2, &["tip, Ada", "work, Ada", "dine, Ada"])]
    {
        assert!(judge(gold, story).unwrap_err().contains("step 1, (tip Ada), has no motive"));
    }
}

#[test]
fn a_goal_that_is_made_true_keeps_facts_and_numbers_whole() {
    let source = "local wish = goal 'wish' happening 'grant' { wish, makes = wish }
        start { at(ada, mill) } ending {}";
    let world = load(source).unwrap();
    let mut simulator = Simulator::new(&world).unwrap();
    let mut state = simulator.start().clone();
    for step in steps(
        &world,
        &["grant, (at Ada inn)", "grant, (> (gold Ada) 3)", "grant, (< (gold Ada) 3)"],
    ) {
        let operator = simulator.operator(&step);
        state = simulator.apply(&operator, &state).unwrap().after;
    }
    assert_eq!(shown(&simulator, &state), ["at(Ada) = inn", "gold(Ada) = 2", "gold(Bram) = 0"]);
}

#[test]
fn a_game_sets_a_status_by_its_text() {
    let world = load("ending {}").unwrap();
    let set = |text| {
        let status = world.parse_status(text).map_err(|it| it.message)?;
        assert_eq!(world.show_status(&status), text);
        let literals = world.literals_for(&status).into_iter();
        Ok::<_, String>(Vec::from_iter(literals.map(|it| world.show_status(&Status::Fact(it)))))
    };
    assert_eq!(set("(at Ada inn)").unwrap(), ["(at Ada inn)", "(not (at Ada mill))"]);
    assert_eq!(set("(= (gold Ada) 1)").unwrap()[..2], ["(>= (gold Ada) 1)", "(<= (gold Ada) 1)"]);
    assert!(set("(= (gold Ada) 6)").unwrap_err().contains("runs from 0 to 5"));
    assert!(set("(= (glod Ada) 1)").unwrap_err().contains("did you mean `gold`?"));
}

#[test]
fn able_binds_actors_and_company_of_its_kind_in_every_action() {
    let source = "local Lord = kind 'Lord' { is = Person } local cy = Lord.named 'Cy'
        local greet = action 'greet' { a, b, by = a }
        able(a) { no(at(a, inn)) } able(Lord 'b') { rich(Lord 'b') }
        action 'meet' { b, a, by = b, with = a }
        start { at(bram, inn) } ending {}";
    let world = load(source).unwrap();
    let can = |step| validate(&world, &steps(&world, &[step]), Rules::Causal).is_ok();
    assert!(can("greet, Ada, Bram") && can("meet, Ada, Ada"));
    assert!(!can("greet, Bram, Ada") && !can("meet, Ada, Bram") && !can("greet, Cy, Ada"));
}

#[test]
fn endings_tests_and_tags_are_kept_as_written() {
    let source = "local go = action 'go' { a, p, by = a, tags = { clip = '{a}-{x}', n = 1 } }
        go { weight = 0.5, tags = { loop = true } } player(bram)
        ending 'Best' { rich(ada) } ending 'rest' { rich(bram) }
        test 't' { before = { go, rich(ada), rich(bram) }, ending = 'best', only = 'stories' }";
    let world = load(source).unwrap();
    assert_eq!((world.player, world.actions[0].weight), (Some(ThingId(1)), 0.5));
    let tags = world.tags_of(&steps(&world, &["go, Ada, inn"])[0]);
    assert_eq!(
        Vec::from_iter(tags.into_values()),
        [Tag::Text("Ada-{x}".into()), Tag::Flag(true), Tag::Whole(1)]
    );
    let test = &world.assertions[0];
    assert!(matches!(test.claims[..], [Claim::Before(..), Claim::Before(..)]));
    assert_eq!((&*test.endings[0], test.only), ("Best", Some(Trial::Stories)));

    let json = serde_json::to_value(&world).unwrap();
    assert_eq!(json["ending"]["any"].as_array().unwrap().len(), 2);
    assert_eq!(serde_json::from_value::<World>(json).unwrap(), world);
    assert_eq!(world.toward(1).ending(), world.endings[1].condition);
}

#[test]
fn a_script_may_take_a_common_word_for_a_global_of_its_own() {
    load("player = ada\nfunction add(x) return rich(x) end\nending { add(player) }").unwrap();
}

#[test]
fn a_character_assigned_to_player_is_the_player_unless_one_was_declared() {
    let player = |source| load(&format!("ending {{ rich(ada) }} {source}")).unwrap().player;
    assert_eq!(player("player = bram"), Some(ThingId(1)));
    assert_eq!(player("player(ada) player = bram"), Some(ThingId(0)));
    assert_eq!(player("player = { score = 3 }"), None);
}
