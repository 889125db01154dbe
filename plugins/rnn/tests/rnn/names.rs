//! Names as slots, and names as words.

use std::sync::LazyLock;

use storyloom_text::join;

use crate::{Files, SMALL, engine::Engine};

const WOMEN: [&str; 5] = ["Anna", "Mary", "Alice", "Emma", "Clara"];
const MEN: [&str; 5] = ["John", "Peter", "George", "Henry", "David"];

static SLOTS: LazyLock<Files> = LazyLock::new(|| {
    let story = |(she, he)| {
        format!(
            "One day {she} lost her way. Then {he} lit his lamp. So {she} took {he}'s hand. \
             They had a son named Thomas. And Thomas loved his mother."
        )
    };
    let pairs = WOMEN.into_iter().flat_map(|she| MEN.map(|he| (she, he)));
    Files::train(pairs.map(story).collect(), &format!("{SMALL} names=on"))
});

const OPENING: &str = "One day Ngozi lost her way. Then Mr. Okafor lit his lamp.";

#[test]
fn slots_are_filled_from_the_writers_cast_and_a_newcomer_keeps_a_fitting_name() {
    let (engine, rnn) = SLOTS.open();
    let next = |story: &str| engine.suggest(&rnn, story, 1, "", 1).remove(0).text;
    assert_eq!(next(OPENING), "So Ngozi took Mr. Okafor's hand.");

    let story = join(OPENING, &next(OPENING));
    let born = next(&story);
    let son = born.strip_prefix("They had a son named ").unwrap().trim_end_matches('.');
    assert!(MEN.contains(&son) || son == "Thomas", "{born}");
    assert_eq!(next(&join(&story, &born)), format!("And {son} loved his mother."));
}

#[test]
fn even_wild_suggestions_bring_no_stranger_into_a_story_with_a_cast() {
    let (engine, rnn) = SLOTS.open();
    let found = engine.suggest(&rnn, OPENING, 40, "temperature=2", 1);
    let has_stranger = |text: &str| WOMEN.iter().chain(&MEN).any(|name| text.contains(name));
    let strangers = found.iter().filter(|it| has_stranger(&it.text) && !it.text.contains("named"));
    assert!(found.len() == 40 && strangers.count() <= 2, "{found:#?}");
}

#[test]
fn a_pronoun_needs_someone_in_the_story_to_stand_for() {
    let story =
        |n: usize| format!("One day {} came. Then {} sat.", WOMEN[n % 5], ["he", "she"][n % 2]);
    let engine = Engine::new((0..40).map(story).collect());
    let rnn = engine.learn(&format!("{SMALL} tokens=30000 names=on"));
    for (after, expected) in [("One day Emma came.", 1), ("John slept. One day Emma came.", 2)] {
        let found = engine.suggest(&rnn, after, 9, "top_p=0.9", 1);
        let sat = Vec::from_iter(found.iter().filter(|it| it.text.ends_with("he sat.")));
        assert!(sat.len() == expected && sat.iter().any(|it| it.text.contains("she")), "{found:?}");
    }
}

#[test]
fn a_score_knows_who_is_meant_and_not_how_they_are_spelt() {
    let (engine, rnn) = SLOTS.open();
    let texts = ["So Ngozi took Mr. Okafor's hand.", "So Mary took Mr. Okafor's hand."];
    let scores = engine.score(&rnn, Some(OPENING), &texts);
    assert!(scores[0].score > scores[1].score + 2.0 && scores[0].unknown == Some(0), "{scores:?}");
    let renamed = |text: &str| text.replace("Ngozi", "Alice").replace("Mr. Okafor", "John");
    assert_eq!(engine.score(&rnn, Some(&renamed(OPENING)), &texts.map(renamed)), scores);
}

#[test]
fn a_title_has_a_capital_before_a_name_and_only_there() {
    let story = "The king was old, and the king was sad. So they sent for King Mamoud.";
    let engine = Engine::new(vec![story.into(); 12]);
    let rnn = engine.learn("hidden=32 embedding=16");
    let first = engine.suggest(&rnn, "", 1, "temperature=0", 1).remove(0).text;
    assert_eq!(join(&first, &engine.suggest(&rnn, &first, 1, "temperature=0", 1)[0].text), story);
}
