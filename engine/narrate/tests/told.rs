//! Stories as a reader gets them.

use storyloom_narrate::{check, narrate};
use storyloom_script::{Options, Script, load_world};
use storyloom_story::{NamedStep, Plan, Rules, World, pddl, validate};

const MOTIVATED: &str = include_str!("../../../worlds/aladdin/motivated.json");
const CONTROL: &str = include_str!("../../../worlds/aladdin/control.json");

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
    narrate(world, &judge(world, &steps.iter().map(step).collect::<Vec<_>>(), rules), 0).text()
}

fn aladdin(story: &str, rules: Rules) -> impl Iterator<Item = String> {
    let world = lua(include_str!("../../../worlds/aladdin.lua"));
    check(&world).unwrap();
    let mut story: serde_json::Value = serde_json::from_str(story).unwrap();
    let steps: Vec<_> = serde_json::from_value(story["steps"].take()).unwrap();
    let plan = judge(&world, &steps, rules);
    (0..100).map(move |seed| narrate(&world, &plan, seed).text())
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

/// The words for one happening with three things.
fn sentence(things: [&str; 3], template: &str) -> String {
    let [a, b, c] = things.map(|thing| format!("Any.named {thing}"));
    let world = lua(&format!(
        "local Any = kind 'Any'
         local _ = {{ {a}, {b}, {c} }}
         happening 'it' {{ Any 'a', Any 'b', Any 'c', says = [==[{template}]==] }}
         ending {{}}"
    ));
    let names: Vec<_> = world.things.iter().map(|thing| thing.name.as_str()).collect();
    tell(&world, &[&format!("it, {}", names.join(", "))], Rules::Causal)
}

#[test]
fn each_of_the_papers_five_motives_is_told_before_the_acts_that_serve_it() {
    for text in aladdin(MOTIVATED, Rules::Intentional) {
        assert_tells(
            &text,
            &[
                "King Mamoud and a young woman named Jasmine",
                "he wanted to marry her",
                "a brave knight named Aladdin|A brave knight named Aladdin",
                "a magic lamp",
                "o marry Jasmine, the king",
                "Aladdin to get him the lamp|Aladdin to bring him the lamp",
                "So Aladdin|so Aladdin",
                "as instructed|as ordered",
                "o marry Jasmine, the king",
                "love him|heart for him",
                "she wanted to marry him|Jasmine wanted to marry him",
                "he wanted to be rid of it|he wanted to put an end to it",
                "as they had",
                "the genie was dead",
            ],
        );
    }
}

#[test]
fn the_control_story_states_no_motive() {
    for text in aladdin(CONTROL, Rules::Causal) {
        assert_tells(&text, &["Aladdin", "dragon", "genie", "Jasmine", "were married"]);
        for motive in ["want", "Hoping", "Determined", "order", "So ", "intended", "hoped"] {
            assert!(!text.contains(motive), "{text}");
        }
    }
}

#[test]
fn the_seed_alone_decides_the_wording() {
    let mut texts: Vec<_> = aladdin(MOTIVATED, Rules::Intentional).collect();
    assert!(texts.iter().cloned().eq(aladdin(MOTIVATED, Rules::Intentional)));
    texts.sort();
    texts.dedup();
    assert_eq!(texts.len(), 100);
}

#[test]
fn articles_go_by_sound_and_the_author_can_override_them() {
    let template = "{a}, {b} and {c} [pass], and nobody saw {a} again";
    assert_eq!(
        sentence(["'useful key'", "'hour'", "'unicorn'"], template),
        "A useful key, an hour and a unicorn passed, and nobody saw the useful key again."
    );
    assert_eq!(
        sentence(
            ["'herb' { first = 'an herb' }", "'coins'", "'uninvited guest'"],
            "{a} [fall] on {b} by {c}"
        ),
        "An herb fell on some coins by an uninvited guest."
    );
}

#[test]
fn possessives_suit_the_name_and_the_author_can_override_them() {
    let things = ["'James'", "'the guards'", "'Moses' { possessive = \"Moses'\" }"];
    assert_eq!(
        sentence(things, "{a's} dog [bite] {b}'s horse and {c’s} cat"),
        "James's dog bit the guards' horse and Moses' cat."
    );
}

#[test]
fn a_pronoun_is_used_only_where_it_can_mean_one_thing() {
    let things =
        ["'Ada' { pronoun = 'she' }", "'Bram' { pronoun = 'he' }", "'Cy' { pronoun = 'he' }"];
    for (template, expected) in [
        ("{a} [see] {b} and [give] {b} {a's} hat", "Ada saw Bram and gave him her hat."),
        ("{b} [see] {c} and [lose] {b's} hat", "Bram saw Cy and lost Bram's hat."),
        ("{a} [meet] {b} and {c}, and [kiss] {c}", "Ada met Bram and Cy, and kissed Cy."),
        ("{b} [blame] {b}", "Bram blamed himself."),
        ("{b} [ask] {c} to help {b}", "Bram asked Cy to help him."),
        ("{a} [see] {b} and [thank] {b}, who bowed", "Ada saw Bram and thanked Bram, who bowed."),
    ] {
        assert_eq!(sentence(things, template), expected);
    }
}

#[test]
fn verbs_agree_and_can_be_denied_or_overridden() {
    let things = ["'Ada'", "'the guards'", "'Cy'"];
    for (template, expected) in [
        ("{b} [be] asleep, but {a} [not be]", "The guards were asleep, but Ada was not."),
        ("{a} and {c} [be] late.", "Ada and Cy were late."),
        ("{a} [not know] and [dive|dove] in!", "Ada did not know and dove in!"),
        ("{a} [write] {{this}} and [[that]]", "Ada wrote {this} and [that]."),
    ] {
        assert_eq!(sentence(things, template), expected);
    }
}

#[test]
fn every_bad_template_is_reported_with_its_line() {
    let world = lua("local who = kind 'Person' 'who'
        happening 'a' { who, says = { '{woh} [go]', '{who [go]', '{who} go]', '{who} [set out]' } }
        fact 'b' { who, says = '{who} [is] here', aims = 'being here' }
        ending {}");
    assert_tells(
        &check(&world).unwrap_err().to_string(),
        &[
            "test.lua:3: ",
            "plain form",
            "an aim starts with",
            "test.lua:2: in the template \"{woh} [go]\", there is no variable `woh`; did you mean `who`?",
            "a `{` is not closed",
            "a `]` closes nothing",
            "should hold one verb",
        ],
    );
}

#[test]
fn what_a_trigger_or_a_conditional_effect_brings_about_is_told() {
    let steps = [
        "storm",
        "travel, Mara, the mill, the chapel",
        "ring the bell, Mara, the chapel",
        "travel, Tobin, the cottage, the hilltop",
        "travel, Mara, the chapel, the watchtower",
        "burst",
    ];
    let text = tell(&lua(include_str!("../../../worlds/flood.lua")), &steps, Rules::Intentional);
    assert_tells(
        &text,
        &["fast asleep", "bell", "was awake", "reach safety", "was safe", "under water"],
    );
}

#[test]
fn a_world_with_no_templates_is_told_from_its_names() {
    let domain = "(define (domain farm) (:requirements :adl :intentionality)
      (:types person tool place)
      (:predicates (at ?who - person ?where - place) (has ?who - person ?tool - tool)
        (belongsto ?tool - tool ?who - person) (allies ?a ?b - person) (angry ?who - person))
      (:action hurry :parameters (?who - person ?from ?to - place) :agents (?who)
        :precondition (at ?who ?from) :effect (and (at ?who ?to) (not (at ?who ?from))))
      (:action lend :parameters (?who ?other - person ?tool - tool ?place - place) :agents (?who)
        :precondition (and (at ?who ?place) (at ?other ?place) (has ?who ?tool) (belongsto ?tool ?who))
        :effect (and (has ?other ?tool) (not (has ?who ?tool)) (not (angry ?other))))
      (:action make-friends :parameters (?who ?other - person) :agents (?who)
        :precondition (not (angry ?other)) :effect (allies ?who ?other)))";
    let problem = "(define (problem quarrel) (:domain farm)
      (:objects ada farmer - person axe - tool barn orchard - place)
      (:init (at ada barn) (at farmer orchard) (has ada axe) (belongsto axe ada) (angry farmer)
        (intends ada (allies ada farmer)))
      (:goal (allies ada farmer)))";
    let source = |text| pddl::Source { file: "farm.pddl", text };
    let world = pddl::read(source(domain), source(problem)).unwrap();
    let steps = [
        "hurry, ada, barn, orchard",
        "lend, ada, farmer, axe, orchard",
        "make-friends, ada, farmer",
    ];
    assert_tells(
        &tell(&world, &steps, Rules::Intentional),
        &[
            "Ada was at the barn",
            "wanted to be allies with the farmer",
            "Ada hurried from the barn to the orchard",
            "belonged to Ada",
            "lent the axe to the farmer|lent it to the farmer",
            "the farmer was no longer angry",
            "Ada made friends with the farmer",
        ],
    );
}

#[test]
fn a_thwarted_plan_is_told_without_its_imagined_steps() {
    let world = lua("local Person = kind 'Person'
        local ada = Person.named 'Ada' { pronoun = 'she' }
        local packed, gone, snow = fact 'packed' {}, fact 'gone' { Person 'who' }, fact 'snowing' {}
        action 'pack' { by = ada, makes = packed, says = 'Ada [pack]' }
        action 'leave' { by = ada, needs = { packed, no(snow) }, makes = gone(ada), says = 'she [sail]' }
        happening 'snow' { needs = packed, makes = snow, says = 'snow [fall]' }
        start { wants(ada, gone(ada)) }
        ending { snow }");
    let text = tell(&world, &["pack", "snow"], Rules::Conflict);
    assert_tells(
        &text,
        &["wanted to be gone", "packed", "would come to nothing", "it was snowing"],
    );
    assert!(!text.contains("sail"), "{text}");
}

const VOYAGE: &str = "local Person = kind 'Person'
    local who, ada = Person 'who', Person.named 'Ada' { pronoun = 'she' }
    local packed, paid, gone = fact 'packed' {}, fact 'paid' {}, fact 'gone' { who }
    local snow = fact 'snowing' {}
    action 'pack' { who, by = who, makes = packed, says = '{who} [pack]' }
    action 'pay' { who, by = who, makes = paid, says = '{who} [pay] the fare' }
    action 'sail' { who, by = who, needs = { packed, no(snow) }, makes = gone(who), says = '{who} [sail]' }
    action 'ride' { who, by = who, needs = paid, makes = gone(who), says = '{who} [ride] away' }
    happening 'snow' { makes = snow, says = 'snow [fall]' }
    start { wants(ada, gone(ada)) }
    ending {}";

#[test]
fn one_who_changes_plans_and_succeeds_is_not_said_to_fail() {
    let text = tell(&lua(VOYAGE), &["pack, Ada", "snow", "pay, Ada", "ride, Ada"], Rules::Conflict);
    assert_tells(&text, &["wanted to be gone", "packed", "paid the fare", "rode away"]);
    assert!(!text.contains("nothing") && !text.contains("sail"), "{text}");
}

#[test]
fn a_plan_that_the_story_outruns_is_unfinished_and_not_failed() {
    let text = tell(&lua(VOYAGE), &["pack, Ada"], Rules::Conflict);
    assert_tells(&text, &["packed", "still meant to sail", "plan to be gone remained unfinished"]);
}

#[test]
fn no_pronoun_stands_before_who_or_in_a_list() {
    let world = lua(include_str!("../../../worlds/aladdin.lua"));
    let mut story: serde_json::Value = serde_json::from_str(MOTIVATED).unwrap();
    let steps: Vec<_> = serde_json::from_value(story["steps"].take()).unwrap();
    let plan = judge(&world, &steps, Rules::Intentional);
    for text in (0..200).map(|seed| narrate(&world, &plan, seed).text()) {
        let slips = [" her, who", "He and ", " and she exchanged", " and she wed"];
        assert!(!slips.iter().any(|slip| text.contains(slip)), "{text}");
    }
}

#[test]
fn the_manuals_worlds_have_the_stories_that_it_describes() {
    let [fair, gate, shower, frost, cycling] =
        examples(include_str!("../../../docs/worlds.md"), "lua")[..]
    else {
        panic!("an example has no test");
    };
    let told = |source, steps: &[&str]| tell(&lua(source), steps, Rules::Intentional);
    assert_tells(
        &told(fair, &["walk, Ada, the mill, the fair"]),
        &["Ada was at the mill", "wanted to be at the fair"],
    );
    let steps = [r#"ask, Ada, Bram, (open "the gate")"#, "force, Bram, the gate", "leave, Ada"];
    assert_tells(
        &told(gate, &steps),
        &["Ada asked Bram to see that the gate was open", "Ada left"],
    );
    let steps = [
        "travel, Ada, the mill, the bridge",
        "rain, Ada, the bridge",
        "travel, Ada, the bridge, the fair",
    ];
    assert_tells(&told(shower, &steps), &["shower caught"]);
    assert_tells(
        &tell(&lua(frost), &["pack, Ada", "frost"], Rules::Conflict),
        &["packed a trunk", "meant to sail south", "would come to nothing", "frost fell"],
    );
    let steps = ["travel, Ada, the mill, the ford", "travel, Ada, the ford, the fair"];
    assert_tells(&told(cycling, &steps), &["wanted to get to the fair", "cycled to the ford"]);

    let page = include_str!("../../../docs/narration.md");
    assert_eq!(
        told(examples(page, "lua")[0], &["bake, Ada, eel pie"]),
        examples(page, "text")[0].replace('\n', " ")
    );
}

#[test]
fn a_name_drops_its_article_where_the_template_supplies_one() {
    let things = ["'Ada' { pronoun = 'she' }", "'old knife'", "'the king'"];
    for (template, expected) in [
        ("{a} [draw] {a's} {b} and [drop] {b}", "Ada drew her old knife and dropped it."),
        (
            "{a} [see] {b} and [take] {c's} {b}",
            "Ada saw an old knife and took the king's old knife.",
        ),
        ("The {c} [find] a {b}", "The king found an old knife."),
        ("{a} [take] the {c's} crown", "Ada took the king's crown."),
        ("{c} [give] her {b}", "The king gave her an old knife."),
    ] {
        assert_eq!(sentence(things, template), expected);
    }
}

#[test]
fn a_verb_that_is_already_inflected_is_refused_and_one_that_looks_so_is_not() {
    for verb in ["arrests", "walked", "took", "goes", "were"] {
        let world = lua(&format!("happening 'a' {{ says = 'it [{verb}]' }} ending {{}}"));
        assert!(check(&world).unwrap_err().to_string().contains("plain form"), "{verb}");
    }
    assert_eq!(
        sentence(["'A'", "'B'", "'C'"], "{a} [need], [kiss], [shed], [lay], [wound], [focus]"),
        "A needed, kissed, shed, laid, wounded, focused."
    );
}

#[test]
fn two_purposes_in_a_row_open_differently() {
    for text in aladdin(MOTIVATED, Rules::Intentional) {
        let before =
            text.split("o marry Jasmine, ").map(|it| it.rsplit(['.', '\n']).next().unwrap());
        let openings: Vec<_> = before.map(str::trim).collect();
        assert!(openings.len() > 2 && openings.windows(2).all(|it| it[0] != it[1]), "{text}");
    }
}

#[test]
fn names_alone_give_owners_and_tenses_and_no_result_that_the_act_has_told() {
    let domain = "(define (domain town) (:requirements :adl :intentionality)
      (:types wicked - person person thing place)
      (:predicates (at ?who - person ?where - place) (alive ?who - person)
        (has ?who - person ?it - thing) (arrested ?who ?other - person))
      (:action drags :parameters (?who ?other - person ?from ?to - place) :agents (?who)
        :precondition (at ?other ?from) :effect (at ?other ?to))
      (:action kill :parameters (?who ?other - person ?place - place) :agents (?who)
        :precondition (at ?other ?place) :effect (not (alive ?other)))
      (:action panicked :parameters (?who ?other - person) :agents (?who)
        :precondition (not (alive ?other)) :effect (and))
      (:action arrest :parameters (?who ?other - person ?rope ?loot - thing) :agents (?who)
        :precondition (and) :effect (and (arrested ?who ?other) (not (has ?other ?loot)))))";
    let problem = "(define (problem crime) (:domain town)
      (:objects cy - wicked ada bram - person rope purse - thing adas-room kings-hall - place)
      (:init (at ada adas-room) (alive ada) (has cy purse) (intends bram (arrested bram cy)))
      (:goal (arrested bram cy)))";
    let source = |text| pddl::Source { file: "town.pddl", text };
    let world = pddl::read(source(domain), source(problem)).unwrap();
    let steps = [
        "drags, cy, ada, adas-room, kings-hall",
        "kill, cy, ada, kings-hall",
        "panicked, cy, ada",
        "arrest, bram, cy, rope, purse",
    ];
    let text = tell(&world, &steps, Rules::Causal);
    assert_tells(
        &text,
        &[
            "dragged Ada from Ada's room to the king's hall",
            "killed",
            "panicked Ada",
            "Cy with a rope",
        ],
    );
    assert!(!text.contains("Now") && !text.contains("wicked"), "{text}");
    assert_tells(&tell(&world, &steps[3..], Rules::Intentional), &["wanted to arrest Cy"]);
}
