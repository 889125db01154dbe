//! What the discourse planner tells, and when.

use std::collections::HashSet;

use crate::*;

/// One of the paper's stories as a tale, with a hundred seeds.
fn tellings(story: &str) -> impl Iterator<Item = String> {
    let (world, style) = (aladdin(), stock("tale"));
    let (plan, narrator) = (papers(&world, story), Narrator::new(&world, &style));
    Vec::from_iter((0..100).map(|seed| narrator.narrate(&plan, seeded(seed)).text())).into_iter()
}

#[test]
fn each_of_the_papers_five_motives_is_told_before_the_acts_that_serve_it() {
    for text in tellings(MOTIVATED) {
        assert_tells(
            &text,
            &[
                "king named Mamoud",
                "young woman named Jasmine",
                "to marry her|to marry Jasmine",
                "brave knight named Aladdin",
                "a magic lamp",
                "Aladdin to get the lamp for him|Aladdin to bring him the lamp",
                "So Aladdin|so Aladdin",
                "as instructed|as ordered",
                "love him|heart for him|love the king|heart for the king",
                "to marry him|to marry the king",
                "to be rid of|to put an end to",
                "as they had",
                "the genie was dead",
            ],
        );
    }
}

#[test]
fn the_control_story_states_no_motive() {
    for text in tellings(CONTROL) {
        assert_tells(&text, &["Aladdin", "dragon", "genie", "Jasmine", "were married"]);
        for motive in ["want", "Hoping", "Determined", "order", "So ", "intended", "hoped"] {
            assert!(!text.contains(motive), "{text}");
        }
    }
}

#[test]
fn the_seed_alone_decides_the_wording() {
    let mut texts: Vec<_> = tellings(MOTIVATED).collect();
    assert!(texts.iter().cloned().eq(tellings(MOTIVATED)));
    texts.sort();
    texts.dedup();
    assert_eq!(texts.len(), 100);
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
    let text = tell(&lua(FLOOD), &steps, Rules::Intentional);
    assert_tells(
        &text,
        &["fast asleep", "bell", "was awake", "reach safety", "was safe", "under water"],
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
fn the_manuals_worlds_have_the_stories_that_it_describes() {
    let [fair, gate, shower, frost, cycling] =
        examples(include_str!("../../../../docs/worlds.md"), "lua")[..]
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
}

#[test]
fn plain_spells_out_what_the_papers_figure_does() {
    let (world, style) = (aladdin(), stock("plain"));
    let text = Narrator::new(&world, &style).narrate(&papers(&world, MOTIVATED), seeded(0)).text();
    assert_tells(
        &text,
        &[
            "This is a story about how the genie comes to be dead.",
            "There is a king named Mamoud.",
            "There is a young woman named Jasmine.",
            "This is also a story about how King Mamoud and Jasmine come to be married.",
            "King Mamoud wants to marry Jasmine.",
            "There is a brave knight named Aladdin.",
            "There is a magic lamp.",
            "There is a dragon.",
            "Aladdin wants to",
            "The dragon is dead.",
            "The genie wants to",
            "Jasmine loves King Mamoud.",
            "Jasmine wants to marry King Mamoud.",
            "Aladdin wants to",
            "The genie is dead.",
            "The end.",
        ],
    );
}

#[test]
fn sentences_record_each_event_once_and_only_facts_that_hold_where_they_stand() {
    for world in [aladdin(), lua(FLOOD)] {
        let style = stock("tale");
        for plan in planned(&world, 5) {
            let (mut state, mut told) =
                (HashSet::<_>::from_iter(plan.start.iter().map(|it| &it.atom)), Vec::new());
            let narration = Narrator::new(&world, &style).narrate(&plan, seeded(1));
            assert!(narration.sentences.iter().filter(|it| !it.facts.is_empty()).count() > 5);
            for sentence in narration.sentences {
                for fact in &sentence.facts {
                    assert_eq!(state.contains(&fact.atom), fact.positive, "{}", sentence.text);
                }
                for change in sentence.steps.iter().flat_map(|&it| &plan.events[it].changes) {
                    _ = if change.positive {
                        state.insert(&change.atom)
                    } else {
                        state.remove(&change.atom)
                    };
                }
                told.extend(sentence.steps);
            }
            assert!(told.into_iter().eq(0..plan.events.len()));
        }
    }
}

#[test]
fn interleaved_threads_are_told_one_after_the_other() {
    let world = lua("local Person = kind 'Person'
        local who = Person 'who'
        local packed, gone = fact 'packed' { who }, fact 'gone' { who }
        action 'pack' { who, by = who, makes = packed(who) }
        action 'sail' { who, by = who, needs = packed(who), makes = gone(who) }
        local ada, bram = Person.named 'Ada', Person.named 'Bram'
        start { wants(ada, gone(ada)), wants(bram, gone(bram)) }
        ending { gone(ada), gone(bram) }");
    let steps = [("pack", "Ada"), ("pack", "Bram"), ("sail", "Ada"), ("sail", "Bram")];
    let steps =
        steps.map(|(action, who)| NamedStep { action: action.into(), args: vec![who.into()] });
    let plan = arrange(&judge(&world, &steps, Rules::Intentional), Order::Threads);
    let order = [0, 2, 1, 3].map(|it| steps[it].clone());
    assert_eq!(plan, judge(&world, &order, Rules::Intentional));
}

const ERRANDS: &str = "local Person = kind 'Person'
    local who = Person 'who'
    local ada, bram = Person.named 'Ada' { pronoun = 'she' }, Person.named 'Bram' { pronoun = 'he' }
    local sails = fact 'sails' { who, aims = '{who} [go] to sea' }
    local last = {}
    for _, verb in ipairs { 'pack', 'shave', 'pray' } do
      local done = fact(verb) { who }
      action(verb) { who, by = who, needs = last, makes = done(who), says = '{who} [' .. verb .. ']' }
      last = done(who)
    end
    action 'sail' { who, by = who, needs = last, makes = sails(who), says = '{who} [cast] off, and [wave]' }
    happening 'call' { makes = every(who) { wants(who, sails(who)) }, says = 'a gull [cry]' }
    ending { sails(ada), sails(bram) }";

fn errands(more: &str) -> String {
    let steps = "call|pack, Bram|pack, Ada|shave, Bram|shave, Ada|pray, Bram|pray, Ada|sail, Bram|sail, Ada";
    tell(&lua(&format!("{ERRANDS} {more}")), &Vec::from_iter(steps.split('|')), Rules::Intentional)
}

#[test]
fn a_goal_is_recalled_once_however_often_its_thread_is_broken() {
    let text = errands("");
    assert_eq!(text.matches("go to sea").count(), 4, "{text}");
    assert!(!text.contains("planned") && !text.contains("intended"), "{text}");
}

#[test]
fn a_bystanders_motive_waits_for_her_first_act() {
    assert_tells(
        &errands(""),
        &["Now Bram wanted to go to sea", "o he packed", "Ada", "o she packed"],
    );
}

#[test]
fn a_worlds_opening_takes_the_place_of_the_styles() {
    let world = lua(&format!("{ERRANDS} start {{ says = 'it [be] May. Gulls were everywhere' }}"));
    let plan = &planned(&world, 1)[0];
    let text = Narrator::new(&world, &stock("tale")).narrate(plan, seeded(0)).text();
    assert!(
        text.starts_with("It was May. Gulls were everywhere.\n\nOne day a gull cried."),
        "{text}"
    );
    let faulty = lua(&format!("{ERRANDS}\nstart {{ says = '{{who}} [be] here' }}"));
    assert!(check(&faulty).unwrap_err().to_string().starts_with("test.lua:14: "));
}
