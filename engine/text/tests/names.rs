//! Finding the cast of a story.

use proptest::{prelude::*, test_runner::RngSeed};
use storyloom_text::names::{Gender, Kind, Learner, Lexicon};

fn learnt(stories: &[&str]) -> Lexicon {
    let mut learner = Learner::default();
    stories.iter().for_each(|&story| learner.read([story]));
    learner.finish()
}

fn lexicon() -> Lexicon {
    learnt(&["The poor fox saw a little rose, some pepper and a big phone in the traffic."])
}

/// Each character as `name/gender/count`.
fn cast(text: &str) -> String {
    let show = |it: &storyloom_text::names::Character| {
        let gender = it.gender.map_or("?", |it| if it == Gender::Male { "he" } else { "she" });
        format!("{}/{gender}/{}", it.name, it.count)
    };
    Vec::from_iter(lexicon().cast([text]).characters.iter().map(show)).join(", ")
}

#[test]
fn names_never_seen_are_found_even_at_the_start_of_a_sentence() {
    assert_eq!(
        cast("Traffic stopped. Phones buzzed. Ngozi shut her eyes. Slowly, Kael drew his sword."),
        "Ngozi/she/1, Kael/he/1"
    );
    assert_eq!(cast("It was late. Thandiwe"), "Thandiwe/?/1");
}

#[test]
fn a_common_word_is_a_name_where_it_is_used_as_one() {
    assert_eq!(cast("He fed Pepper. Pepper barked. The rose fell."), "Pepper/?/2");
    assert_eq!(cast("Will you wait? Rose opened the letter."), "Rose/she/1");
    assert_eq!(cast("Pepper covered the table."), "");
}

#[test]
fn places_days_and_roles_are_not_characters() {
    let text = "On Monday I went to Ibadan with the Fox. God knows the King lives on Elm Street.";
    let found = lexicon().cast([text]);
    assert_eq!(found.characters, []);
    assert_eq!(
        Vec::from_iter(found.others.iter().map(|it| (&text[it.range.clone()], it.kind))),
        [
            ("Monday", Kind::Thing),
            ("Ibadan", Kind::Place),
            ("Fox", Kind::Role),
            ("God", Kind::Thing),
            ("King", Kind::Role),
            ("Elm Street", Kind::Place)
        ]
    );
}

#[test]
fn the_forms_of_a_name_are_one_character_and_a_couple_are_two() {
    assert_eq!(
        cast("I met Ada Byron. Poor Ada wept. So Miss Byron left, and Ada hid."),
        "Ada/she/4"
    );
    assert_eq!(cast("Mr. Okoro slept. Mrs. Okoro read."), "Mr. Okoro/he/1, Mrs. Okoro/she/1");
    assert_eq!(
        cast("I saw Big Claus. Little Claus hid from Little Claus's aunt.").matches(',').count(),
        1
    );
}

#[test]
fn a_pronoun_for_someone_else_gives_no_gender() {
    assert_eq!(cast("Oluchi saw him."), "Oluchi/?/1");
    assert_eq!(cast("\"Look,\" said Oluchi, \"he is here.\""), "Oluchi/?/1");
    assert_eq!(cast("He had a sister named Oluchi. He was glad."), "Oluchi/she/1");
}

#[test]
fn a_mention_is_what_another_name_would_replace() {
    let passages = ["He loved the Princess Zoë.", "J. R. van Houten’s dog bit Zoë."];
    let found = lexicon().cast(passages);
    let mentions = found.mentions.iter();
    assert_eq!(
        Vec::from_iter(mentions.map(|it| (&passages[it.passage][it.range.clone()], it.possessive))),
        [("the Princess Zoë", false), ("J. R. van Houten", true), ("Zoë", false)]
    );
    assert_eq!(found[found.mentions[0].character].last, 2);
}

#[test]
fn what_a_corpus_shows_of_a_name_is_stored_and_carries_over() {
    let lexicon = learnt(&["Then Vasilisa combed her hair in Kitezh."]);
    let stored: Lexicon = serde_json::from_str(&serde_json::to_string(&lexicon).unwrap()).unwrap();
    assert_eq!(stored, lexicon);
    assert_eq!(stored.people(), [("Vasilisa", Some(Gender::Female))]);
    assert!(
        stored.is_ordinary("Hair") && !stored.is_ordinary("Kitezh") && !stored.is_ordinary("I")
    );
    let found = stored.cast(["They loved Kitezh, and Vasilisa."]);
    assert_eq!(Vec::from_iter(found.characters.iter().map(|it| it.gender)), [Some(Gender::Female)]);
}

#[test]
fn where_every_noun_has_a_capital_nouns_are_not_names() {
    let story = "Da sah der Fuchs einen Raben auf dem Baum, und Hans lachte.";
    let found = learnt(&[story; 200]).cast([story]);
    assert_eq!(Vec::from_iter(found.characters.iter().map(|it| &*it.name)), ["Hans"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn mentions_are_slices_of_the_text_in_order(
        text in "(Ada|Mr|King|the|van|J|É|Zoë|said|'s|[ \n.,\"’]| | | ){0,30}"
    ) {
        let mut end = 0;
        for mention in learnt(&[&text]).cast([&*text]).mentions {
            prop_assert!(mention.range.start >= end && text.get(mention.range.clone()).is_some());
            end = mention.range.end;
        }
    }
}
