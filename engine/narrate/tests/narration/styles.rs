//! Styles as a designer writes them.

use crate::*;

#[test]
fn the_manuals_style_changes_only_what_it_sets() {
    let world = aladdin();
    let style =
        try_style(examples(include_str!("../../../../docs/narration.md"), "lua")[1]).unwrap();
    let text = Narrator::new(&world, &style).narrate(&papers(&world, MOTIVATED), seeded(0)).text();
    assert_tells(
        &text,
        &["Listen: ", "king named Mamoud", "vows to marry her", "So Aladdin|so Aladdin"],
    );
    assert!(text.ends_with("And that is all."), "{text}");
}

#[test]
fn each_mistake_has_its_line_and_the_nearest_name() {
    let wrong = "choose { tence = 'past' }
        choose { tense = 'future' }
        choose { clauses = 0 }
        phrase 'folows' { 'so {event}' }
        phrase 'follows' { 'so {evnt}', 'and so on' }";
    assert_tells(
        &try_style(wrong).unwrap_err().to_string(),
        &[
            "style.lua:1: there is no choice `tence`; did you mean `tense`?",
            "style.lua:2: `tense` is \"past\" or \"present\", not `future`",
            "style.lua:3: `clauses` is a whole number from 1 to 9",
            "style.lua:4: there is no phrase `folows`; did you mean `follows`?",
            "style.lua:5: ",
            "did you mean `event`?",
            "`{event}` must appear once",
        ],
    );
    assert_tells(
        &try_style("based_on 'tall'\nprhase 'x' {}\nphrase 'close' 'the end'\nio.open()")
            .unwrap_err()
            .to_string(),
        &[
            "style.lua:1: no stock style",
            "style.lua:2: ",
            "did you mean `phrase`?",
            "style.lua:4: `io` is not available",
        ],
    );
}
