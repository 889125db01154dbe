//! Models that read in reverse, or both ways.

use std::{collections::HashSet, sync::LazyLock};

use crate::{Files, PLACES, SMALL, engine::Engine, stories, trained};

static BOTH: LazyLock<Files> = LazyLock::new(|| {
    Files::train(stories(), "direction=both hidden=64 embedding=32 tokens=400000")
});

#[test]
fn the_sentence_before_a_text_is_the_one_that_leads_to_it() {
    let (engine, rnn) = BOTH.open();
    for (before, expected) in [
        ("“Look,” she said, “it’s my map!” Then she went home.", "There she found a map."),
        ("found a key. “Look,” she said, “it’s my key!” Then she went home.", "There she"),
        ("my key!\" Then she went home.", "\"Look,\" she said, \"it's"),
    ] {
        let found = engine.fill(&rnn, ["", before], 1, "temperature=0", 1).unwrap();
        assert_eq!((&*found[0].text, found[0].ends_story), (expected, false));
    }
}

#[test]
fn a_gap_is_filled_with_what_joins_both_sides() {
    let (engine, rnn) = BOTH.open();
    let best = |after, before, count| -> HashSet<_> {
        let found = engine.fill(&rnn, [after, before], count, "", 1).unwrap();
        found.into_iter().map(|it| it.text).collect()
    };
    let rest = "“Look,” she said, “it’s my lamp!” Then she went home.";
    assert_eq!(
        best("Once Ada walked to the mill.", rest, 1),
        ["There she found a lamp.".into()].into()
    );
    assert_eq!(
        best("Once Ada walked to the mill. There she", rest, 1),
        ["found a lamp.".into()].into()
    );
    let rest = format!("There she found a lamp. {rest}");
    assert_eq!(best("Once Ada walked to", &rest, 4), PLACES.map(|it| format!("the {it}.")).into());
    assert_eq!(best("Once Ada", &format!("the fair. {rest}"), 1), ["walked to".into()].into());
}

#[test]
fn either_direction_gives_a_story_about_its_true_probability() {
    let (engine, rnn) = BOTH.open();
    for direction in ["direction=forward", "direction=reverse"] {
        let scores = engine.score_with(&rnn, None, &stories(), direction).unwrap();
        let total: f64 = scores.iter().map(|score| score.score.exp()).sum();
        assert!((0.6..=1.0).contains(&total) && scores[0].tokens == Some(35), "{total}");
    }
    let texts = ["There she found a map.", "There she found a key."];
    let rest = Some("“Look,” she said, “it’s my map!” Then she went home.");
    let scores = engine.score_with(&rnn, rest, &texts, "direction=reverse").unwrap();
    assert!(scores[0].score > -0.5 && scores[1].score < -2.0, "{scores:?}");
}

#[test]
fn a_model_that_lacks_a_direction_says_how_to_train_one() {
    let (engine, forward) = trained();
    let other = Engine::new(stories());
    let reverse = other.learn(&format!("{SMALL} direction=reverse"));
    for refusal in [
        engine.fill(&forward, ["", "She left."], 1, "", 1).unwrap_err(),
        engine.score_with(&forward, None, &["Hi."], "direction=reverse").unwrap_err(),
        other.fill(&reverse, ["She came.", ""], 1, "", 1).unwrap_err(),
        other.fill(&reverse, ["She came.", "She left."], 1, "", 1).unwrap_err(),
    ] {
        assert!(refusal.to_string().contains("`--set direction=both`"), "{refusal}");
    }
    let refusal = other.score_with(&reverse, Some("She came."), &["Hi."], "").unwrap_err();
    assert!(refusal.to_string().contains("`--set direction=reverse`"));
    assert_eq!(other.suggest(&reverse, "", 1, "", 1)[0].text, "Then she went home.");
}
