//! `continue`, after a text.

use std::{collections::HashSet, sync::atomic::Ordering::Relaxed};

use storyloom_text::{join, words};

use crate::{NAMES, PLACES, engine::Engine, stories, trained};

#[test]
fn continuing_from_nothing_tells_the_grammars_stories_and_ends_them() {
    let (engine, rnn) = trained();
    let tell = |seed| {
        let mut story = String::new();
        for sentence in 1..=4 {
            let next = engine.suggest(&rnn, &story, 1, "", seed).remove(0);
            story = join(&story, &next.text);
            assert_eq!(next.ends_story, sentence == 4, "{story}");
        }
        story
    };
    let told: HashSet<_> = (0..12).map(tell).collect();
    assert!(told.len() > 5 && told.iter().all(|story| stories().contains(story)), "{told:#?}");
}

#[test]
fn an_unfinished_sentence_is_finished_in_each_different_way_best_first() {
    let (engine, rnn) = trained();
    let found = engine.suggest(&rnn, "once ADA walked to", 4, "", 1);
    assert!(found.is_sorted_by(|a, b| a.score >= b.score));
    let texts: HashSet<_> = found.into_iter().map(|suggestion| suggestion.text).collect();
    assert_eq!(texts, PLACES.map(|place| format!("the {place}.")).into());
}

#[test]
fn an_opening_of_one_word_is_conditioned_on() {
    let (engine, rnn) = trained();
    let rest = engine.suggest(&rnn, "Once", 1, "", 1).remove(0).text;
    assert!(NAMES.iter().any(|name| rest.starts_with(&format!("{name} walked"))), "{rest}");
}

#[test]
fn an_opening_is_split_into_words_and_marks_as_the_corpus_was() {
    let (engine, rnn) = trained();
    for (opening, tokens) in [("old house", 2), ("Old\n  HOUSE,", 3), ("it's my", 2)] {
        let score = engine.score(&rnn, Some(""), &[opening]).remove(0);
        assert_eq!((score.tokens, score.unknown), (Some(tokens), Some(0)), "{opening}");
    }
    let next = engine.suggest(&rnn, "Once Ada walked to the old house.", 1, "temperature=0", 1);
    assert!(next[0].text.starts_with("There she found a "), "{next:?}");
}

#[test]
fn speech_is_closed_with_the_writers_own_marks() {
    let (engine, rnn) = trained();
    for (begun, rest) in [
        ("\"Look", ",\" she said, \"it's my lamp!\""),
        ("‘Look,’ she said, ‘it’s", "my lamp!’"),
        ("„Look,“ she", "said, „it’s my lamp!“"),
    ] {
        let after = format!("Once Ada walked to the mill. There she found a lamp. {begun}");
        assert_eq!(engine.suggest(&rnn, &after, 1, "temperature=0", 1)[0].text, rest);
    }
}

#[test]
fn spacing_is_right_where_the_writers_marks_are_ambiguous() {
    let (engine, rnn) = trained();
    for (begun, is_spaced) in
        [("„Look", false), ("„Look,", false), ("„Look,“", true), ("»", false), ("\"Look,\"", true)]
    {
        let after = format!("Once Ada walked to the mill. There she found a lamp. {begun}");
        let next = engine.suggest(&rnn, &after, 1, "temperature=0", 1).remove(0);
        assert_eq!(next.spacing.unwrap().leading, is_spaced, "{begun} {}", next.text);
    }
}

#[test]
fn a_bracket_that_the_writer_has_opened_is_closed() {
    let (engine, rnn) = trained();
    for (begun, rest) in
        [("Then (she went", "home)."), ("(Then she went", "home.)"), ("Then (she) went", "home.")]
    {
        let after = stories()[0].replace("Then she went home.", begun);
        let found = engine.suggest(&rnn, &after, 50, "temperature=2", 1);
        assert!(found.iter().any(|it| it.text == rest), "{found:#?}");
    }
}

#[test]
fn the_likeliest_words_are_steered_out_of_a_loop() {
    let filler =
        |n: usize| Vec::from_iter((0..8).map(|k| format!("w{}", (n * n + k * k * n + k) % 211)));
    let story =
        |n| format!("He sang{} la di. So {}.", " la di da".repeat(n % 13), filler(n).join(" "));
    let mut engine = Engine::new((0..100).map(story).collect());
    engine.train.extend((100..300).map(|n| format!("{}.", filler(n).join(" "))));
    let rnn = engine.learn("hidden=24 embedding=24 epochs=12 cache=0");
    let text = &engine.suggest(&rnn, "He sang", 1, "temperature=0", 1)[0].text;
    assert!(text.ends_with('.') && text.matches("la di da").count() == 1, "{text}");
}

#[test]
fn no_comma_follows_the_writers_space() {
    let (engine, rnn) = trained();
    let begins_with_comma = |end| {
        let after = format!("Once Ada walked to the mill. There she found a lamp. “Look{end}");
        engine.suggest(&rnn, &after, 1, "", 1)[0].text.starts_with(',')
    };
    assert!(begins_with_comma("") && !begins_with_comma(" "));
}

#[test]
fn even_wild_suggestions_have_words_known_tokens_and_closed_quotes() {
    let (engine, rnn) = trained();
    let whole = stories().remove(0);
    for after in ["", "Zyx qwv", "“Wait", "Then she went home", &whole] {
        for limit in [1, 60] {
            let found =
                engine.suggest(&rnn, after, 20, &format!("temperature=10 max_tokens={limit}"), 1);
            assert!(!found.is_empty());
            for text in found.into_iter().map(|suggestion| suggestion.text) {
                let all = join(after, &text);
                assert!(words(&text).count() > 0 && !text.contains('<'), "{text}");
                assert_eq!(all.matches('“').count(), all.matches('”').count(), "{all}");
            }
        }
    }
}

#[test]
fn a_suggestion_that_is_cut_short_still_has_a_word() {
    let (engine, rnn) = trained();
    // Marks are by far the likeliest to follow these.
    for (end, limit) in [("", 1), ("“Look", 1), ("“Look", 2)] {
        let after = format!("Once Ada walked to the mill. There she found a lamp. {end}");
        let text = &engine.suggest(&rnn, &after, 1, &format!("max_tokens={limit}"), 1)[0].text;
        assert_eq!(words(text).count(), 1, "{text}");
    }
}

#[test]
fn a_seed_gives_the_same_suggestions_whatever_was_asked_before() {
    let (engine, rnn) = trained();
    let ask = |after, seed| engine.suggest(&rnn, after, 5, "temperature=3", seed);
    let first = ask("Once Bram walked", 7);
    for before in ["Once Bram", "Once Cleo walked to the fair."] {
        ask(before, 1);
        assert_eq!(ask("Once Bram walked", 7), first);
    }
    assert_ne!(ask("Once Bram walked", 8), first);
}

#[test]
fn a_story_that_is_unchanged_grown_or_edited_near_its_end_is_not_read_again() {
    let (engine, rnn) = trained();
    let story = stories().join(" ");
    let ask = |engine: &Engine, rnn, text: &str| {
        let found = engine.suggest(rnn, text, 3, "temperature=2 cache_share=0.2", 1);
        (engine.read.swap(0, Relaxed), found)
    };
    assert!(ask(&engine, &rnn, &story).0 > 1200);
    assert_eq!(ask(&engine, &rnn, &story).0, 0);
    assert!(ask(&engine, &rnn, &format!("{story} Once Ada")).0 < 70);

    let edited = format!("{} Hello. {}", stories()[..33].join(" "), stories()[33..].join(" "));
    let ((read, found), (other, cold)) = (ask(&engine, &rnn, &edited), trained());
    assert!(read < 180, "{read}");
    assert_eq!(found, ask(&other, &cold, &edited).1);
}

#[test]
fn top_k_and_top_p_tame_a_wild_temperature() {
    let (engine, rnn) = trained();
    for options in ["top_k=1", "top_p=0.01"] {
        let after = "Once Ada walked to the mill. There she found a lamp.";
        let found = engine.suggest(&rnn, after, 3, &format!("temperature=10 {options}"), 1);
        let texts = Vec::from_iter(found.into_iter().map(|it| it.text));
        assert_eq!(texts, ["“Look,” she said, “it’s my lamp!”"]);
    }
}

#[test]
fn a_wrong_article_a_stutter_and_someone_from_another_story_are_drawn_again() {
    // Each of these is as likely as the others, since the model knows nothing of the story.
    let others =
        ["He ate a egg.", "He ate an fig.", "He saw a hen and a hen.", "“No,” said the king."];
    let endings = [others.as_slice(), &["He ate an egg.", "“No,” said the fox."]].concat();
    let noise =
        |n: usize| Vec::from_iter((0..6).map(|k| format!("w{}", (n * n / 7 + k * k * n) % 41)));
    let story = |n: usize| format!("A fox came by. {} {}.", endings[n % 6], noise(n).join(" "));
    let mut engine = Engine::new((0..240).map(story).collect());
    engine.train.extend((0..500).map(|n| {
        format!(
            "Also {}.",
            Vec::from_iter((0..9).map(|k| noise(n + 977 * k * k).swap_remove(k % 6))).join(" ")
        )
    }));
    let rnn = engine.learn("names=on hidden=48 embedding=32 cache=0");
    let found = engine.suggest(&rnn, "A fox came by.", 9, "top_p=0.9", 1);
    let texts: HashSet<_> = found.iter().map(|it| it.text.as_str()).collect();
    assert!(endings.iter().all(|it| texts.contains(it) != others.contains(it)), "{texts:?}");
}
