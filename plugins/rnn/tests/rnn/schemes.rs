//! Cells, units and marks.

use crate::{SMALL, engine::Engine, stories};

const BEGUN: &str = "Once Ada walked to the mill.";

#[test]
fn every_cell_and_output_layer_learns_the_grammar() {
    for options in ["cell=elman softmax=adaptive", "cell=gru layers=2 tied=false dropout=0.05"] {
        let engine = Engine::new(stories());
        let rnn = engine.learn(&format!("{SMALL} {options}"));
        let score = engine.score(&rnn, None, &stories()[..1])[0].score;
        assert!(score > -7.0, "{options}: {score}");
    }
}

#[test]
fn each_mark_is_one_token_at_the_ends_that_no_greater_mark_takes() {
    // 14 words and punctuation marks, in five clauses, three sentences and two paragraphs.
    let text = "He ran, but he fell. He rose.\n\nHe went; night";
    let engine = Engine::new(vec![text.into()]);
    for (marks, count) in [
        ("none", 0),
        ("story", 1),
        ("paragraph", 2),
        ("Sentence,story", 3),
        ("clause", 5),
        ("clause,sentence,paragraph,story", 5),
    ] {
        let rnn = engine.learn(&format!("marks={marks} epochs=0 hidden=4 embedding=4"));
        assert_eq!(engine.score(&rnn, None, &[text])[0].tokens, Some(14 + count), "{marks}");
    }
    let refusal = engine.train(".".as_ref(), "marks=chapter").unwrap_err();
    assert!(refusal.to_string().contains("not `chapter`"));
}

#[test]
fn exactly_one_sentence_is_suggested_whatever_the_marks() {
    for marks in ["none", "clause,paragraph"] {
        let engine = Engine::new(stories());
        let options = format!("{SMALL} tokens=200000 marks={marks} direction=both");
        let rnn = engine.learn(&options);
        let best = |sides| engine.fill(&rnn, sides, 1, "temperature=0", 1).unwrap().remove(0).text;
        for text in
            [best([BEGUN, ""]), best(["", "“Look,” she said, “it’s my map!” Then she went home."])]
        {
            let thing = text.strip_prefix("There she found a ");
            assert!(matches!(thing, Some("key." | "lamp." | "map.")), "{marks}: {text}");
        }
    }
}

#[test]
fn a_model_of_characters_finishes_a_word_and_leaves_a_whole_one_alone() {
    for marks in ["sentence", "none"] {
        let engine = Engine::new(stories());
        let rnn = engine.learn(&format!("{SMALL} tokens=200000 unit=char marks={marks}"));
        let next = |after: &str| engine.suggest(&rnn, after, 1, "temperature=0", 1).remove(0).text;
        assert_eq!(next("Once Ada walked to the ri"), "ver.");
        assert_eq!(next("Once Ada walked to the old"), "house.");
        assert_eq!(next("Once Ada walked to the old "), "house.");
        let is_spaced =
            |after| engine.suggest(&rnn, after, 1, "temperature=0", 1)[0].spacing.unwrap().leading;
        let afters = ["Once Ada walked to the ri", "Once Ada walked to the old", BEGUN];
        assert_eq!(afters.map(is_spaced), [false, true, true]);
        assert!(next(BEGUN).starts_with("There she found a ") && next(BEGUN).len() < 24);

        let score = |after, text| engine.score(&rnn, Some(after), &[text]).remove(0);
        let parts = score("", "Once Ada").score + score("Once Ada", "walked").score;
        assert!((score("", "Once Ada walked").score - parts).abs() < 1e-4);
    }
}

#[test]
fn text_that_is_already_tokenised_is_taken_as_it_stands() {
    let text = "it was n't N <unk> \" <story> u.s.\n\nIt was n . it $ was";
    let engine = Engine::new(vec![text.into()]);
    let rnn = engine.learn("unit=token marks=paragraph hidden=16 embedding=16 epochs=200");
    for cache in ["", "cache=0"] {
        let scores = engine.score_with(&rnn, None, &[text, "IT n'T"], cache).unwrap();
        let counts = Vec::from_iter(scores.iter().map(|it| (it.tokens, it.unknown)));
        assert_eq!(counts, [(Some(15 + 2), Some(0)), (Some(3), Some(2))]);
    }
    let rest = engine.suggest(&rnn, "it was", 1, "temperature=0", 1).remove(0);
    assert_eq!(rest.text, "n't N <unk> \" <story> u.s.");
}

#[test]
fn a_script_without_spaces_keeps_its_quotes_and_has_room_for_a_long_sentence() {
    // No run of characters comes often, so the corpus is not formulaic.
    let long = String::from_iter(('\u{4e00}'..).take(40));
    let engine = Engine::new(vec![format!("她说：“{long}。”他走了。"); 3]);
    let rnn = engine.learn("hidden=48 embedding=32 epochs=150 dropout=0 cache=0");
    let first = engine.suggest(&rnn, "", 1, "temperature=0", 1).remove(0).text;
    assert_eq!(first, format!("她说：“{long}。”"));
    let next = engine.suggest(&rnn, &first, 1, "temperature=0", 1).remove(0);
    assert_eq!((next.text.as_str(), next.spacing.unwrap().leading), ("他走了。", false));
}
