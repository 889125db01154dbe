//! Which sentences each mode chooses.

use std::collections::BTreeSet;

use storyloom_sdk::{Answer, Failure, OptionValue, Request};

use crate::{Model, TALES};

const MODES: [&str; 6] = ["random", "words", "bigrams", "context", "reranked", "adapted"];

#[test]
fn the_last_sentence_is_matched_and_its_successor_returned_with_its_source() {
    let best = Model::new(&TALES).mode("words").best("I held cheese. Then GRAPES fell.");
    assert_eq!((best.text.as_str(), best.ends_story), ("He jumped high.", false));
    let source = best.source.unwrap();
    assert_eq!((&*source.story, &*source.original), ("story 0", "He jumped high."));
    assert_eq!(source.matched.as_deref(), Some("A fox saw grapes."));
}

#[test]
fn no_mode_crosses_a_storys_boundary_in_any_direction() {
    let openings = ["A fox saw grapes.", "A crow held cheese.", "Wolves don’t sleep."];
    let endings = ["They were sour.", "She sang.", "Sheep do."];
    let mut model = Model::new(&TALES);
    for mode in MODES {
        model = model.mode(mode);
        for text in ["Sour!", "Sheep sang.", "Wolves held grapes.", "Zzz."] {
            for (after, before) in [(text, ""), ("", text), (text, text)] {
                for found in model.fill(after, before, 99, 0).unwrap() {
                    let original = &*found.source.unwrap().original;
                    assert!(after.is_empty() || !openings.contains(&original), "{mode} {text}");
                    assert!(before.is_empty() || !endings.contains(&original), "{mode} {text}");
                    assert_eq!(found.ends_story, endings.contains(&original));
                }
            }
        }
    }
}

#[test]
fn a_predecessor_precedes_the_match_and_a_gap_is_matched_on_both_sides() {
    let mut model = Model::new(&[
        "Rain fell hard. Nobody cared. Dinner came.",
        "Rain fell softly. The roof leaked. Buckets filled quickly.",
        "A pipe burst. Water spread. Buckets filled.",
    ]);
    for mode in &MODES[1..] {
        model = model.mode(mode);
        let best = |after, before| model.fill(after, before, 1, 0).unwrap().remove(0);
        let predecessor = best("", "Dinner was late.");
        assert_eq!(predecessor.text, "Nobody cared.", "{mode}");
        assert_eq!(predecessor.source.unwrap().matched.unwrap(), "Dinner came.");
        assert_eq!(
            best("Cold rain fell.", "Buckets filled up.").text,
            "The roof leaked.",
            "{mode}"
        );
    }
    let pairs = Model::new(&["One fell. Two rose."]);
    assert!(matches!(pairs.fill("One.", "Two.", 1, 0), Err(Failure::Exhausted(_))));
}

#[test]
fn bigrams_tell_word_orders_apart() {
    let model = Model::new(&["Man bites dog. News!", "Dog bites man today. No news."]);
    let model = model.mode("words");
    assert_eq!(model.best("Dog bites man.").text, "News!");
    assert_eq!(model.mode("bigrams").best("Dog bites man.").text, "No news.");
}

#[test]
fn an_earlier_sentence_counts_half_at_three_sentences_back() {
    let model = Model::new(&TALES).mode("context");
    let (near, far) = (model.best("Cheese!"), model.best("Cheese! One. Two. Three."));
    assert_eq!(far.text, "The fox praised her.");
    assert!((far.score / near.score - 0.5).abs() < 1e-6);
    let narrow = model.set("context", OptionValue::Integer(3));
    assert_eq!(narrow.best("Cheese! One. Two. Three.").score, 0.0);
}

#[test]
fn the_writers_text_is_never_query_syntax() {
    let model = Model::new(&TALES).mode("words");
    assert_eq!(model.texts("text:* AND (-cheese^9 \"", 9, 0), ["The fox praised her."]);
    assert_eq!(model.texts("Don't", 9, 0), ["Sheep do."]);
    assert_eq!(model.texts("***", 9, 0).len(), 5);
}

#[test]
fn an_empty_text_gets_openings() {
    let mut openings = Model::new(&TALES).texts(" ", usize::MAX, 0);
    openings.sort();
    assert_eq!(openings, ["A crow held cheese.", "A fox saw grapes.", "Wolves don’t sleep."]);
}

#[test]
fn the_seed_alone_chooses_among_all_equal_matches_and_among_random_ones() {
    let tales = Vec::from_iter((100..400).map(|n| format!("The old king slept. He dreamt {n}.")));
    let mut models = [Model::new(&tales), Model::new(&tales)];
    for mode in ["words", "random"] {
        models = models.map(|model| model.mode(mode));
        let [picked, again] = models.each_ref().map(|model| {
            Vec::from_iter((0..200).flat_map(|seed| model.texts("An old king", 1, seed)))
        });
        assert_eq!(picked, again);
        // 200 fair draws from 300 give 146 distinct, give or take 5.
        assert!(BTreeSet::from_iter(picked).len() > 125);
    }
}

#[test]
fn suggestions_are_distinct_however_many_copies_outrank_them() {
    let mut tales = vec!["The king slept. He snored."; 500];
    tales.push("A king rode far away. He fell.");
    let model = Model::new(&tales).mode("words");
    assert_eq!(model.texts("The king slept.", 5, 0), ["He snored.", "He fell."]);
}

#[test]
fn a_chain_of_suggestions_ends_and_never_loops_unless_repeats_are_on() {
    let mut model =
        Model::new(&["It rained. It poured. It hailed. It rained. It poured. It rained."]);
    for mode in MODES {
        model = model.mode(mode);
        let mut story = vec!["It rained.".to_owned()];
        for _ in 0..3 {
            story.push(model.best(&story.join(" ")).text);
        }
        story.sort();
        assert_eq!(story, ["", "It hailed.", "It poured.", "It rained."], "{mode}");
    }
    let model = model.mode("words").set("repeats", OptionValue::Boolean(true));
    assert_eq!(model.best("It rained. It hailed.").text, "It rained.");
}

#[test]
fn the_default_does_not_say_the_writers_sentence_back_in_other_words() {
    let model = Model::new(&["Dawn came. The miller ground golden wheat. The wheat ran out."]);
    assert_eq!(model.texts("All day a miller ground the wheat.", 9, 0), ["The wheat ran out."]);
}

#[test]
fn the_reranker_learns_from_its_corpus_whether_a_story_keeps_to_its_subject() {
    let tale = |n: usize, keeps: bool| {
        let deeds = ["ran", "slept", "sang", "fell", "swam", "hid", "wept"];
        let subject = |at: usize| if keeps { n % 20 } else { (n + at * (1 + n / 20)) % 20 };
        let sentence = |at| format!("A beast{} {}.", subject(at), deeds[(n * n / 3 + at * 3) % 7]);
        Vec::from_iter((0..5).map(sentence)).join(" ")
    };
    let keeps_to_it = |keeps| {
        let model = Model::new(&Vec::from_iter((0..80).map(|n| tale(n, keeps))));
        let kept = |n: &usize| {
            let subject = format!("beast{n} ");
            model.best(&format!("A {subject}ran.")).text.contains(&subject)
        };
        (0..20).filter(kept).count()
    };
    assert_eq!((keeps_to_it(true), keeps_to_it(false)), (20, 0));
}

#[test]
fn a_score_is_the_texts_bm25_for_the_context_and_needs_one() {
    let model = Model::new(&["Red fox. Good end.", "Old hen. Bad end."]);
    let texts = vec!["Sly fox.".to_owned(), "Hen.".to_owned()];
    let request =
        |after: Option<&str>| Request::Score { after: after.map(Into::into), texts: texts.clone() };
    let answers = model.ask(request(Some("A fox came.")), 0).unwrap();
    let [Answer::Score(fox), Answer::Score(hen)] = &answers[..] else { panic!("{answers:?}") };
    // One of four sentences has the word, and the text is of the mean length.
    assert!((fox.score - (1.0f64 + 3.5 / 1.5).ln() / 2.2).abs() < 1e-6);
    assert_eq!(hen.score, 0.0);
    assert!(model.ask(request(None), 0).unwrap_err().to_string().contains("--after"));
}

#[test]
fn a_lapse_of_continuity_outweighs_a_better_match() {
    for (draft, lapse) in [
        ("A girl lit her lamp.", "Then the king came in."),
        ("A girl lit her lamp.", "\"No,\" she answered."),
        ("A girl lit her lamp.", "\"Go away.\""),
        ("A girl lit her lamp.", "It burns well and is bright."),
        ("\"My lamp is lit,\" said the girl.", "\"Good,\" said the girl."),
        ("\"My lamp is lit,\" said the girl.", "\"Thou art kind.\""),
    ] {
        let model = Model::new(&[&format!("{draft}\n\n{lapse}"), "A lamp fell. It broke."]);
        assert_eq!(model.best(draft).text, "It broke.", "{lapse}");
    }
}

#[test]
fn any_jumble_of_words_and_marks_gets_answers_in_order() {
    let pieces = "Jack Mary's James' he her I I'm you said says was the King , . ? : \" ' ‘ ’ “ ” « » \
        ( - … é İ 王 \u{301} \n\n";
    let pieces = Vec::from_iter(pieces.split(' ').filter(|piece| !piece.is_empty()));
    let mut state = 1u64;
    let mut jumble = |length| {
        let mut text = String::new();
        for _ in 0..length {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            text += pieces[(state >> 33) as usize % pieces.len()];
            text += if state >> 61 == 0 { "" } else { " " };
        }
        text
    };
    let mut tales = Vec::from_iter((0..12).map(|_| jumble(100)));
    tales.push(format!("Jack said. {} end. Mary said.", "Jack and the King ".repeat(500)));
    let mut model = Model::new(&tales);
    for turn in 0..90 {
        model = model.mode(MODES[turn % 6]);
        let found = model.fill(&jumble(turn % 17), &jumble(turn % 5 * 2), 5, 0).unwrap();
        assert!(!found.is_empty() && found.is_sorted_by(|a, b| a.score >= b.score));
    }
}
