//! How a case is rewritten for the writer's story.

use crate::Model;

/// Checks what each case becomes. The case is its paragraph's last sentence, or that before a `|`.
fn check(draft: &str, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for &(paragraph, expected) in cases {
        let upto = paragraph.split('|').next().unwrap();
        let case = storyloom_text::sentences(upto).pop().unwrap();
        let model = Model::new(&[format!("Something happened.\n\n{}", paragraph.replace('|', ""))]);
        let found = model.fill(draft, "", 9, 0).unwrap();
        let adapted = found.iter().find(|it| it.source.as_ref().unwrap().original == case).unwrap();
        if adapted.text != expected {
            wrong.push(format!("{case} became {}", adapted.text));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn strangers_take_the_names_of_the_cast_by_gender() {
    check(
        "Mr. Okafor locked his shop. Ngozi waited, and her feet ached.",
        &[
            ("Then Jack lost his hat.", "Then Mr. Okafor lost his hat."),
            ("Mary smiled at Jack.", "Ngozi smiled at Mr. Okafor."),
            ("The rain soaked Mary's coat.", "The rain soaked Ngozi's coat."),
            ("The wind took James' hat.", "The wind took Mr. Okafor's hat."),
            ("\"Come here, Mary,\" said Jack.", "\"Come here, Ngozi,\" said Mr. Okafor."),
        ],
    );
}

#[test]
fn pronouns_follow_a_change_of_gender() {
    check(
        "Ada lit her lamp.",
        &[
            ("Jack hurt himself with his knife.", "Ada hurt herself with her knife."),
            ("He knew that the prize was his.", "She knew that the prize was hers."),
            ("The fox shook his head.", "The fox shook his head."),
        ],
    );
    check("Tom lit his lamp.", &[("Her dog bit her and ran.", "His dog bit him and ran.")]);
}

#[test]
fn a_name_with_no_one_to_take_it_becomes_a_pronoun() {
    check(
        "The old woman lit her lamp.",
        &[
            ("Then Mary opened the door.", "Then she opened the door."),
            ("A dog barked at Mary.", "A dog barked at her."),
            ("Jack's boots were wet.", "Her boots were wet."),
        ],
    );
}

#[test]
fn a_case_takes_the_writers_point_of_view_and_its_verbs_agree() {
    check(
        "I light my lamp.",
        &[
            ("She opens her door and walks in.", "I open my door and walk in."),
            ("Jack carries his bag.", "I carry my bag."),
            (
                "He is late, and he never watches the clock.",
                "I am late, and I never watch the clock.",
            ),
            ("He's late.", "I'm late."),
            ("\"I saw him,\" says she.", "\"I saw him,\" I say."),
        ],
    );
    check(
        "You lit your lamp.",
        &[("He was cold and was hungry.", "You were cold and were hungry.")],
    );
    check(
        "She lights her lamp.",
        &[
            ("I have a key, and I always carry it.", "She has a key, and she always carries it."),
            ("Then I buy bread and milk for my cat.", "Then she buys bread and milk for her cat."),
            ("I don't go.", "She doesn't go."),
            ("We take our coats.", "They take their coats."),
        ],
    );
}

#[test]
fn speech_is_balanced_in_the_writers_own_marks() {
    check(
        "‘Good day,’ purred the cat.",
        &[
            ("\"I don't know,\" said the hen.", "‘I don’t know,’ said the hen."),
            ("\"Run. Hide now. |Go!\"", "‘Hide now.’"),
            ("The hen said, \"Run. |Go!\"", "The hen said, ‘Run.’"),
            ("“Run. Say ‘please’ first,” said the hen.", "‘Say “please” first,’ said the hen."),
            ("'The boys' hats fell,' said the hen.", "‘The boys' hats fell,’ said the hen."),
        ],
    );
    check(
        "The cat purred, \"Good day.",
        &[("‘Come in,’ said the hen.", "Come in,\" said the hen.")],
    );
}

#[test]
fn a_case_that_cannot_be_mended_ranks_below_a_worse_match() {
    let draft = "Ada lit her bright lamp.";
    for case in [
        "Then she sailed to Denmark.",
        "Then her brother Jack came.",
        "Then Mary met Susan and Jack.",
        "[Illustration: a lamp.]",
        "Once More.",
    ] {
        let tales =
            [format!("A girl lit her bright lamp. {case}"), "A lamp fell. It broke.".into()];
        assert_eq!(Model::new(&tales).best(draft).text, "It broke.", "{case}");
    }
}

#[test]
fn only_the_adapted_mode_rewrites() {
    let model = Model::new(&["A lamp fell. Then Jack swore."]);
    assert_eq!(model.best("Ada lit her lamp.").text, "Then Ada swore.");
    assert_eq!(model.mode("reranked").best("Ada lit her lamp.").text, "Then Jack swore.");
}

#[test]
fn a_pronoun_for_a_subject_that_both_stories_have_is_left_alone() {
    let model = Model::new(&["A hen sat. She laid an egg."]);
    assert_eq!(model.best("My hen sat.").text, "She laid an egg.");
}

#[test]
fn narration_in_the_past_takes_the_present_tense_of_a_draft() {
    check(
        "Ada lights her lamp. She is cold.",
        &[
            (
                "Then Jack opened the locked door and went in.",
                "Then Ada opens the locked door and goes in.",
            ),
            ("The dogs waited, and the wind blew.", "The dogs wait, and the wind blows."),
            (
                "She had lost her hat, and could not find it.",
                "She has lost her hat, and cannot find it.",
            ),
            (
                "There was a light, but she didn't see it.",
                "There is a light, but she doesn't see it.",
            ),
            ("\"I saw it,\" said the old hen.", "\"I saw it,\" says the old hen."),
            ("She lay down and shut her eyes.", "She lies down and shuts her eyes."),
        ],
    );
    check(
        "I light my lamp.",
        &[("He was cold, and he carried a bag.", "I am cold, and I carry a bag.")],
    );
}

#[test]
fn a_tense_is_left_whole_if_any_verb_is_in_doubt() {
    let cases = [
        "The fox and the hen sat down.",
        "She stood, her eyes fixed on the wall.",
        "She was caught and held.",
        "She found it locked.",
        "The smell of the roses came in.",
        "She ran as if she were mad.",
    ];
    check("Ada lights her lamp. She is cold.", &cases.map(|case| (case, case)));
}

#[test]
fn a_change_of_person_keeps_the_grammar() {
    check(
        "I light my lamp.",
        &[
            ("He stands up, bolts the door and sits.", "I stand up, bolt the door and sit."),
            ("Do not count your chickens.", "Do not count your chickens."),
        ],
    );
    check("He lights his lamp.", &[("What shall I say?", "What shall he say?")]);
    check(
        "I lit my lamp.",
        &[
            ("Last of all walked Mary.", "Last of all walked Mary."),
            ("The hen wept and begged Mary to stay.", "The hen wept and begged me to stay."),
        ],
    );
}

#[test]
fn they_needs_more_than_one() {
    let model =
        Model::new(&["A girl lit her bright lamp. They cheered.", "A lamp fell. It broke."]);
    assert_eq!(model.best("Ada lit her bright lamp.").text, "It broke.");
    assert_eq!(model.best("Two girls lit a bright lamp.").text, "They cheered.");
}
