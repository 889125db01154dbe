//! `score` and `embed`.

use storyloom_sdk::{Answer, Request};

use crate::{engine::Engine, stories, trained};

#[test]
fn a_story_scores_near_its_true_probability() {
    let (engine, rnn) = trained();
    let scores = engine.score(&rnn, None, &stories());
    let mean = scores.iter().map(|score| score.score).sum::<f64>() / 36.0;
    assert!((-0.3..0.0).contains(&(mean + 36f64.ln())), "{mean}");
    // 7 + 6 + 13 + 5 words and marks, and the end of each sentence.
    assert_eq!((scores[0].tokens, scores[0].unknown), (Some(35), Some(0)));
}

#[test]
fn a_score_is_the_same_alone_or_among_texts_of_other_lengths() {
    let (engine, rnn) = trained();
    let texts: Vec<_> = (0..16).map(|count| stories()[..2 * count].join(" ")).collect();
    for after in [None, Some("Once Ada")] {
        let alone: Vec<_> =
            texts.iter().flat_map(|text| engine.score(&rnn, after, &[text])).collect();
        assert_eq!(engine.score(&rnn, after, &texts), alone);
    }
}

#[test]
fn scores_follow_the_chain_rule_and_count_unknown_words() {
    let (engine, rnn) = trained();
    let score = |after, text| engine.score(&rnn, Some(after), &[text]).remove(0);
    let parts = score("", "Once Ada walked").score + score("Once Ada walked", "to the zoo").score;
    let whole = score("", "Once Ada walked to the zoo");
    assert!((whole.score - parts).abs() < 1e-4);
    assert_eq!((whole.tokens, whole.unknown), (Some(6), Some(1)));
}

#[test]
fn the_cache_is_fitted_and_favours_what_a_story_has_said() {
    // Each story has three words of its own, which only a cache can expect for long.
    let story = |n: usize| {
        let word = |k: usize| format!("w{}", (n * 7 + k % 3 * (n % 13 + 1) * 31) % 211);
        Vec::from_iter((0..200).map(|k| word(k * k / 7 + k * n / 5))).join(" ")
    };
    let mut engine = Engine::new((0..30).map(story).collect());
    engine.valid = (100..110).map(story).collect();
    let rnn = engine.learn("hidden=8 embedding=8 epochs=1");
    let [on, off] = ["", "cache=0"].map(|options| {
        engine.score_with(&rnn, None, &[story(200)], options).unwrap()[0].score / 201.0
    });
    assert!(on > off + 2.0, "{on} and {off}");
}

#[test]
fn an_embedding_is_the_state_after_its_own_text() {
    let engine = Engine::new(stories());
    let rnn = engine.learn("hidden=10 embedding=6 layers=2 epochs=0");
    let embed = |texts: &[&str], options| -> Vec<Vec<f32>> {
        let request = Request::Embed { texts: texts.iter().map(|&text| text.into()).collect() };
        let vector = |answer| match answer {
            Answer::Embedding(vector) => vector,
            other => panic!("{other:?}"),
        };
        engine.call(&rnn, request, options, 1).unwrap().into_iter().map(vector).collect()
    };
    let all = embed(&["", "Once Ada walked", "Once Ada found"], "");
    assert!(all.iter().all(|vector| vector.len() == 10) && all[1] != all[2]);
    assert_eq!(embed(&["Once Ada walked"], "")[0], all[1]);
    let whole = embed(&["Once Ada walked"], "whole_state=true").remove(0);
    assert_eq!((whole.len(), &whole[30..]), (40, &all[1][..]));
}
