//! Corpora whose stories share a cast.

use crate::Model;

const VOYAGE: &str = "Long ago, Mary owned a ship. Then Mary hired a sailor named Jack. \
    Then Jack sailed his boat to Denmark.";
const FARM: &str = "One spring, Susan ploughed a field. Then Peter sowed the barley.";
const GUEST: &str = "Long ago, Mary owned a ship. Then Alice stole the anchor.";

fn series() -> Model {
    Model::new(&[VOYAGE, VOYAGE, VOYAGE, FARM, FARM, FARM, GUEST])
}

/// What becomes of the case that has a word.
fn adapted(model: &Model, draft: &str, word: &str) -> String {
    let mut found = model.fill(draft, "", 20, 0).unwrap().into_iter();
    found.find(|it| it.source.as_ref().unwrap().original.contains(word)).unwrap().text
}

#[test]
fn a_story_in_the_corpus_world_meets_its_regulars_as_they_are() {
    let (model, mut story) = (series(), "Long ago, Mary owned a ship.".to_owned());
    for _ in 0..2 {
        let next = model.best(&story);
        assert!(next.score > -0.5, "{next:?} has a fault");
        story = format!("{story} {}", next.text);
    }
    assert_eq!(story, VOYAGE);
}

#[test]
fn a_regular_keeps_name_and_pronouns_beside_a_character_of_the_writers() {
    let sailed = adapted(&series(), "Ada lit her lamp, and Mary slept.", "sailed");
    assert_eq!(sailed, "Then Jack sailed his boat to Denmark.");
}

#[test]
fn a_cast_of_the_writers_own_still_takes_the_regulars_parts() {
    let model = series();
    for draft in ["Tom lit his lamp.", "Ada saw Mary and Jane. Tom lit his lamp."] {
        assert_eq!(adapted(&model, draft, "sailed"), "Then Tom sailed his boat to Denmark.");
    }
    assert_eq!(adapted(&model, "I lit my lamp.", "sowed"), "Then I sowed the barley.");
}

#[test]
fn a_guest_or_a_regular_of_another_series_is_played_only_by_the_writers_own() {
    let model = series();
    let (stole, draft) = ("Then Alice stole the anchor.", "Ada lit her lamp. Mary shut her eyes.");
    assert_eq!(adapted(&model, "Mary shut her eyes.", "stole"), stole);
    assert_eq!(adapted(&model, draft, "stole"), "Then Ada stole the anchor.");
    let draft = "Tom lit his lamp. Mary shut her eyes.";
    assert_eq!(adapted(&model, draft, "sowed"), "Then Tom sowed the barley.");
}

#[test]
fn an_opening_of_the_corpus_is_in_its_world_though_it_names_nobody() {
    let model = Model::new(&["A king lost his crown. Then Jack searched the moat."; 3]);
    assert_eq!(model.best("A king lost his crown.").text, "Then Jack searched the moat.");
    assert_eq!(adapted(&model, "A tailor lost his cat.", "moat"), "Then he searched the moat.");
}

#[test]
fn a_few_stories_that_share_names_make_no_world() {
    let model = Model::new(&[&[VOYAGE; 3][..], &["A lamp fell. It broke."; 4][..]].concat());
    let sailed = adapted(&model, "Mary shut her eyes.", "sailed");
    assert_eq!(sailed, "Then Mary sailed her boat to Denmark.");
}
