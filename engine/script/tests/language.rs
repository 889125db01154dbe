//! What the world language makes of right and wrong scripts.

use storyloom_script::{Options, Script, load_world};
use storyloom_story::{Condition, Demand, Rules, World};

/// Three lines, so that a test's own text starts on line 4.
const PRELUDE: &str = r#"local Person, Place = kind "Person", kind "Place"
local who, to, ada, mill = Person "who", Place "to", Person.named "Ada", Place.named "the mill"
local at, rich = fact "at" { who, to }, fact "rich" { who }
"#;

fn load(source: &str) -> Result<World, String> {
    let script = Script::embedded("town.lua", format!("{PRELUDE}{source}"));
    load_world(&script, &Options::default()).world.map_err(|problems| problems.to_string())
}

fn mistakes(source: &str) -> String {
    load(&format!("{source}\nending {{}}")).unwrap_err()
}

#[test]
fn every_part_carries_its_line_and_the_title_defaults_to_the_files_name() {
    let world = load("action 'go' { who, to, by = who,\n needs = rich(who) }\nending {}").unwrap();
    assert_eq!((&*world.name, world.rules), ("town", Rules::Intentional));
    let Condition::Atom(_, need) = &world.actions[0].precondition else { panic!() };
    let (kind, thing, fact) = (&world.kinds[0], &world.things[0], &world.predicates[0]);
    let action = &world.actions[0].origin;
    let origins = [&kind.origin, &thing.origin, &fact.origin, action, need, world.ending_origin()];
    assert_eq!(
        origins.map(|at| at.to_string()),
        [1, 2, 3, 4, 5, 6].map(|n| format!("town.lua:{n}"))
    );
    let world = load("title 'A Town' rules 'Causal' ending {}").unwrap();
    assert_eq!((&*world.name, world.rules), ("A Town", Rules::Causal));
}

#[test]
fn parts_that_the_stock_library_makes_carry_the_users_line() {
    let source = "local Person = kind 'Person'\nrequire('travel').new { who = Person }\nending {}";
    let world = load_world(&Script::embedded("town.lua", source), &Options::default()).world;
    assert_eq!(world.unwrap().actions[0].origin.to_string(), "town.lua:2");
}

#[test]
fn all_mistakes_are_reported_in_one_pass() {
    let source = "action 'go' { who, to, by = who, neds = {},
          makes = { att(who, to), at(who), at(to, who) } }
        Persn.named 'Bob' { pronoun = 'he' }
        Person.nmed 'Cy'
        start { rich(who), nil, rich(ada) }";
    let expected = [
        "4: action `go` has no key `neds`; did you mean `needs`?",
        "5: `at` takes 2 arguments, not 1",
        "5: `att` is not defined; did you mean `at`?",
        "5: the `to` of `at` must be",
        "5: the `who` of `at` must be",
        "6: `Persn` is not defined; did you mean `Person`?",
        "7: the kind `Person` has no `nmed`; did you mean `named`?",
        "8: `who` is not a variable of the start",
        "8: item 2 of the start is nil",
    ];
    let found = mistakes(source);
    assert_eq!(found.lines().count(), expected.len(), "{found}");
    for (line, start) in found.lines().zip(expected) {
        assert!(line.starts_with(&format!("town.lua:{start}")), "{found}");
    }
}

#[test]
fn each_mistake_gets_one_message_that_names_it() {
    for (source, cause) in [
        ("action 'go' { who }", "needs `by`"),
        ("happening 'go' { who, by = who }", "has no key `by`"),
        ("action 'go'", "action `go` needs a `{ ... }`"),
        (
            "action 'go' { Person, by = ada }",
            "expected a variable, such as `Person \"who\"`, but found the kind",
        ),
        ("happening 'go' { who, Place 'who' }", "two variables called `who`"),
        ("happening 'go' { says = 3 }", "expected text in quotes, but found a number"),
        (
            "local wind = fact 'wind'\nstart { wind }\nmust { wind }",
            "fact `wind` needs a `{ ... }`",
        ),
        ("happening 'go' { needs = number 'n' { max = 2 } > 0 }", "write `at_least(a, b)`"),
        ("happening 'go' { tags = { 'whip', 'loud' } }", "tags with names"),
        ("happening 'go' { secret = not rich(ada) }", "found a boolean; write `no(...)`"),
        ("happening 'go' { secret = rich(who) }", "`who` is not a variable"),
        ("start { rich 'Ada' }", "but found the text \"Ada\""),
        ("start { rich(({}).ada) }", "expected a thing or a variable, but found nil"),
        ("start { not rich(ada) }", "found a boolean; write `no(...)`"),
        ("start { rich(ada) (mill) }", "is a comma missing?"),
        ("start { either { rich(ada) } }", "can be tested but not made true"),
        ("start { every(who) }", "found a function"),
        ("start { wants(ada, wants(ada, rich(ada))) }", "a goal is one or more facts"),
        ("start { wants(ada) }", "write `wants(who, goal, ...)`"),
        ("start = { rich(ada) }", "`start` is built in"),
        ("Person.named 'ADA'", "already called `ADA`"),
        ("Person:named 'Bob'", "write `.named`, with a dot"),
        ("local bob = Person 'Bob' { pronoun = 'he' }", "write `.named \"Bob\"`"),
        ("local\u{a0}bob", "a no-break space"),
        ("start { rich(ada) and at(ada, mill) }", "write `all { a, b }`"),
        ("must { no(rich(ada)) -- poor\n or at(ada, mill) }", "write `either { a, b }`"),
        ("must { true and {}, all { rich(ada) } or at(ada, mill) }", "write `either { a, b }`"),
        ("local map = { at = at } must { map.at(ada, mill) and rich(ada) }", "write `all"),
        ("local go = happening 'go' { who } never { go(ada) or rich(ada) }", "write `either"),
        ("if rich(ada) then start { at(ada, mill) } end", "write `when(a) { b }`"),
        ("Person.named 'Bob' { pronoun = 'hee' }", "expected \"she\", \"he\""),
        ("kind 'King' { Person }", "needs a key"),
        ("rules 'casual'", "no rules are called `casual`"),
        ("must { ada }", "expected an event or a condition, but found the thing `Ada`"),
        ("must { rich(who) }", "`who` is not a variable of the constraint"),
        ("never { rich(any) }", "found `any`, which only an event can take"),
        ("must { happening 'go' { who } (who) }", "expected a thing, a goal or `any`"),
        ("must { happening 'go' { who } (mill) }", "the `who` of `go` must be"),
        ("must { happening 'go' { who } (ada, any) }", "`go` takes 1 argument, not 2"),
        ("must { happening 'go' { goal 'g' } (all { rich(ada), rich(ada) }) }", "is one fact"),
        ("start { happening 'go' {} () }", "expected a fact or a condition, but found an event"),
        ("in_order { rich(ada),\n rich(ada) }", "(rich Ada) cannot come after itself"),
        ("local go = happening 'go' { who } in_order { go(ada), go }", "which is a case of it"),
        ("length { min = 5, max = 3 }", "no length is at least 5 and at most 3"),
        ("length { 3, 5 }", "write `length(7)` or"),
        ("length(3, 5)", "write `length(7)` or"),
        ("length { mx = 3 }", "did you mean `max`?"),
        ("length(-1)", "from 0 to 2000, but found -1"),
        ("length(2.5)", "but found 2.5"),
        ("imagination(17)", "from 1 to 16, but found 17"),
        ("for _ in ipairs(peple) do end", "`peple` is not defined"),
        ("_ = 1 + cuont", "`cuont` is not defined"),
    ] {
        let found = mistakes(source);
        assert!(found.starts_with("town.lua:4: ") && found.contains(cause), "{source}: {found}");
        assert_eq!(found.lines().count(), 1, "{found}");
    }
    assert!(mistakes("ending {}").contains("already has an ending, at town.lua:4"));
    assert!(load("").unwrap_err().contains("no ending"));
}

#[test]
fn constraints_mean_what_a_callers_moments_do() {
    let world = load(
        "local ask = happening 'ask' { who, to, goal 'task' }
         in_order { ask(any, mill, no(rich(ada))), ask(ada, any, at(ada, mill)) }
         never { ask, ask(ada) }
         length(3) imagination(6) ending {}",
    )
    .unwrap();
    let moments = |text| world.parse_moments(text).unwrap();
    let expected = [
        Demand::InOrder(moments(
            r#"(ask _ "the mill" (not (rich Ada))) (ask Ada _ (at Ada "the mill"))"#,
        )),
        Demand::Never(moments("(ask)").remove(0)),
        Demand::Never(moments("(ask Ada)").remove(0)),
        Demand::AtLeast(3),
        Demand::AtMost(3),
    ];
    assert_eq!(Vec::from_iter(world.constraints.iter().map(|it| it.demand.clone())), expected);
    assert_eq!(world.imagination, 6);
}

#[test]
fn a_trigger_that_never_stops_is_named() {
    let found = mistakes(
        "trigger 'gain' { needs = no(rich(ada)), makes = rich(ada) }
         trigger 'lose' { needs = rich(ada), makes = no(rich(ada)) }",
    );
    assert!(found.contains("`gain`") || found.contains("`lose`"), "{found}");
}

#[test]
fn the_deepest_formula_survives_json_and_a_deeper_one_is_refused() {
    for wrap in ["no(f)", "either { f, rich(ada) }", "when(f) { rich(ada) }", "every(to) { f }"] {
        let nest = |depth| {
            load(&format!("local f = rich(ada) for _ = 1, {depth} do f = {wrap} end ending(f)"))
        };
        let world = nest(24).unwrap();
        assert_eq!(
            serde_json::from_str::<World>(&serde_json::to_string(&world).unwrap()).unwrap(),
            world
        );
        assert!(nest(25).unwrap_err().contains("nested over 24 deep"));
    }
}

#[test]
fn cycles_and_explosions_are_refused() {
    assert!(mistakes("local t = {} t[1], t[2] = t, t start(t)").contains("holds itself"));
    for double in ["{ f, f, f }", "all { f, f, f }"] {
        let source = format!("local f = rich(ada) for _ = 1, 22 do f = {double} end start(f)");
        assert!(mistakes(&source).contains("parts"), "{double}");
    }
}

#[test]
fn things_as_keys_come_in_the_order_of_their_making() {
    let world = load(
        "local set = {}
         for name in ('Q W E R T Y'):gmatch '%a' do set[Person.named(name)] = true end
         for person in pairs(set) do happening(person.name) {} end
         ending {}",
    );
    let names: Vec<_> = world.unwrap().actions.into_iter().map(|action| action.name).collect();
    assert_eq!(names, ["Q", "W", "E", "R", "T", "Y"]);
}

#[test]
fn luas_own_ways_to_choose_a_formula_are_not_taken_for_mistakes() {
    for choice in [
        "start { true and rich(ada) or {} }",
        "start { false and no(rich(ada)) or rich(ada) }",
        "local function find() end start { find() or rich(ada) }",
        "local function find() return rich(ada) end start { find() or {} }",
        "start { rich(ada) } -- rich(ada) and more",
        "start { rich(ada) } --[=[ ]] rich(ada) and more ]=]",
        "start { rich(ada) } print('\\' rich(ada) or', [[rich(ada) and]], ({ 1 })[1])",
    ] {
        let world = load(&format!("{choice}\nending {{}}")).unwrap();
        assert_eq!(world.start.len(), 1, "{choice}");
    }
}

#[test]
fn and_after_a_formula_of_the_stock_library_is_a_mistake() {
    let source = "local Person = kind 'Person'
        local map, ada = require('travel').new { who = Person }, Person.named 'Ada'
        ending { map.together(map.Place.named 'the mill', ada) and {} }";
    let world = load_world(&Script::embedded("town.lua", source), &Options::default()).world;
    assert!(world.unwrap_err().to_string().starts_with("town.lua:3: Lua's `and`"));
}
