//! Splitting prose, and putting it together again.

use proptest::{prelude::*, test_runner::RngSeed};
use storyloom_text::{detokenise, ends_sentence, join, paragraphs, sentences, tokens, words};

/// Checks that a text splits at each `|` and nowhere else.
fn assert_splits(marked: &str) {
    let expected: Vec<_> = marked.split('|').map(str::trim).collect();
    assert_eq!(sentences(&marked.replace('|', "")), expected);
}

#[test]
fn blank_lines_part_paragraphs_and_hard_wraps_do_not() {
    let text = "\n  The fox\r\nran.  It\thid.\r\n \r\n\r\nNight fell\n";
    assert_eq!(paragraphs(text), [vec!["The fox ran.", "It hid."], vec!["Night fell"]]);
    assert!(paragraphs(" \n\n\t").is_empty());
}

#[test]
fn speech_stays_with_its_speaker() {
    assert_splits(r#""Who is there?" asked the wolf.| "It is I!"| The door opened."#);
    assert_splits("‘Run!’ Old Tom cried.| ‘They come.| Hide!’| She said nothing.");
    assert_splits(r#""Why?" I asked.| Alas! nobody knew.| "He said 'Go.' "| We went."#);
    assert_splits("»Wer da?« fragte er.| „Ich.“| « Qui ? » dit-il.");
}

#[test]
fn abbreviations_and_numbers_do_not_end_sentences() {
    assert_splits("Mr. Fox met Dr. J. A. Hare at St. Ives.| It cost 3.50, i.e. too much.");
    assert_splits(
        "She sold eggs, hens, etc.| Then she left No. 7.| No.| So did I.| Tom I. Hare ran.",
    );
    assert_splits("1. Take a bean.| 2. Plant it.");
}

#[test]
fn a_list_on_one_line_is_cut_before_each_marker() {
    assert_splits("3) Find a cow| 4) Sell it.| Weep.| 5) Climb");
    assert_splits("a. One bean| b. Two beans");
    assert_splits("A. Fox met B. Hare in room 2.| It was late.");
}

#[test]
fn a_time_or_a_remark_ends_a_sentence_only_where_one_can_end() {
    assert_splits("By 9 p.m. Dr. Hare slept.| He woke at 6 a.m.| Mrs. Hare did not.");
    assert_splits("The fox (?) Reynard ran [...] Home was far.");
    assert_splits(r#""Who?"| Tom answered, "Nobody.""#);
}

#[test]
fn any_white_space_becomes_one_space_and_spaced_text_is_cut_only_there() {
    assert_eq!(sentences("a\u{a0}b\u{2003}c\u{3000}d\u{85}e\u{1680}f’"), ["a b c d e f’"]);
    let tokenised = "the u.s. unit of n.v. <unk> fell N . mr. x said ？yes a.b. is n't here";
    assert_eq!(sentences(tokenised).join(" "), tokenised);
}

#[test]
fn every_script_s_stop_is_found() {
    for stop in "!?…‽।॥؟۔։።。！？".chars() {
        assert_splits(&format!("A long enough first sentence{stop}| Two{stop}| Three"));
    }
}

#[test]
fn an_ellipsis_ends_a_sentence_only_before_a_new_one() {
    assert_splits("He waited... and waited . . . and slept.| Well… I wonder...| Dawn came.");
}

#[test]
fn lower_case_prose_and_other_scripts_are_split_too() {
    assert_splits("the cat sat.| the dog ran.");
    assert_splits("むかし、猫がいた。|「だれ？」|おわり。");
    assert_splits("Жил кот.| Он спал!| वह सोया।| वह उठा।");
}

#[test]
fn a_text_ends_a_sentence_after_a_stop_or_a_blank_line() {
    for text in ["", "It ended. ", "‘Go!’", "(So.)", "終わり。", "Chapter One\n\n"] {
        assert!(ends_sentence(text), "{text:?}");
    }
    for text in ["The old", "He said,", "She met Mr.", "He said, \"", "wrapped\n", "the boys'"] {
        assert!(!ends_sentence(text), "{text:?}");
    }
}

#[test]
fn tokens_are_words_and_marks_in_any_script() {
    let split = |text| tokens(text).collect::<Vec<_>>().join(" ");
    assert_eq!(
        split("‘Don’t,’ said my step-mother--\"it's $1,000.50...\""),
        "‘ Don’t , ’ said my step-mother -- \" it's $ 1,000.50 ... \""
    );
    assert_eq!(
        split("cafe\u{301}s, Straße; नमस्ते!猫が👍🏽"),
        "cafe\u{301}s , Straße ; नमस्ते ! 猫 が 👍🏽"
    );
    assert_eq!(words("Well, well -- 3 pigs!").count(), 4);
}

#[test]
fn prose_comes_back_from_its_tokens() {
    for text in [
        r#""Come in," said she, "and sit (if you can)." He sat; it cost $5."#,
        "‘Who’s there?’ he asked--twice. “Nobody—go away!”",
        "He said, 'Go home.' The brothers' horses ran.",
        r#"Go away!" he said, "now.""#,
        r#"It is late.""#,
        r#""He said, 'No.'" ¿Qué?"#,
        "猫がいた。",
        r#""Oh," said the old woman, "go away."#,
        r#"I heard it all," said the Wind, "and more."#,
        "'Give me a pot o' gold,' said Will-o'-the-Wisp; '’tis late.'",
        "„Wer da?“ fragte er.",
        "Er rief: »Halt!« und lief.",
        "«Кто там?» спросил он.",
        "مرحبا، كيف حالك؟",
        "안녕하세요, 여우!",
        "สวัสดีครับ",
    ] {
        assert_eq!(detokenise(tokens(text)), text);
    }
}

#[test]
fn a_continuation_gets_a_space_only_where_one_belongs() {
    for (before, next, joined) in [
        ("", "Once.", "Once."),
        ("It ended.", "", "It ended."),
        ("The old", "house fell.", "The old house fell."),
        ("The old ", "house", "The old house"),
        ("She ran", ", and fell.", "She ran, and fell."),
        ("She ran.", "\"Stop!\"", "She ran. \"Stop!\""),
        ("\"Stop,", "\" he said.", "\"Stop,\" he said."),
        ("He said, \"", "Stop.\"", "He said, \"Stop.\""),
        ("\"Stop.\"", "He did.", "\"Stop.\" He did."),
        ("One.\n\n", "Two.", "One.\n\nTwo."),
    ] {
        assert_eq!(join(before, next), joined);
    }
}

#[test]
fn most_of_the_golden_rules_hold() {
    #[derive(serde::Deserialize)]
    struct Rule {
        text: String,
        sentences: Vec<String>,
    }
    let Some(data) = std::env::var_os("STORYLOOM_DATA") else {
        return eprintln!("skipped: STORYLOOM_DATA is not set");
    };
    let path = std::path::Path::new(&data).join("corpora/golden-rules-en.jsonl");
    let file = std::fs::read_to_string(path).unwrap();
    let rules: Vec<Rule> = file.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let broken: Vec<_> = rules
        .iter()
        .filter(|rule| sentences(&rule.text) != rule.sentences)
        .map(|r| &r.text)
        .collect();
    assert!(rules.len() - broken.len() >= 47, "{broken:#?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn nothing_but_white_space_is_ever_lost(text in "([ \n.!?\"'’«»,aI1é猫。\u{301}-]|\\PC){0,40}") {
        let ink = |text: &str| text.split_whitespace().collect::<String>();
        prop_assert_eq!(ink(&tokens(&text).collect::<String>()), ink(&text));
        prop_assert_eq!(ink(&detokenise(tokens(&text))), ink(&text));
        prop_assert_eq!(ink(&sentences(&text).concat()), ink(&text));
        prop_assert!(sentences(&text).iter().all(|s| !s.is_empty() && s.trim() == s));
    }
}

#[test]
fn speech_keeps_its_verb_and_wrapping_adds_no_space_in_other_scripts() {
    let sentences = storyloom_text::sentences;
    assert_eq!(
        sentences("— Кто там? — спросил он. «Мяу!» — сказал кот."),
        ["— Кто там? — спросил он.", "«Мяу!» — сказал кот."]
    );
    assert_eq!(
        sentences("「はい。」と言った。山へ\n行った。"),
        ["「はい。」と言った。", "山へ行った。"]
    );
}
