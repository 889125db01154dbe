//! Narrating, reading back, and wording questions.

use crate::{TRAIN, Trial};

#[test]
fn the_manuals_example_retells_a_story_reads_it_back_and_asks_about_it() {
    let page = include_str!("../../../../docs/protocols.md");
    let lua = page.split("### Narration").nth(1).unwrap().split("```").nth(1).unwrap();
    let printed = Trial::new().prints(lua.strip_prefix("lua").unwrap(), &[]);
    assert_eq!(printed[..2], ["60\tfalse", "1.0\t1\ttrue"]);
    assert!(printed[2].starts_with("Why did King Mamoud "), "{printed:?}");
    assert_eq!(printed[3], "Because King Mamoud wanted to marry Jasmine.");
}

#[test]
fn a_text_gives_its_steps_and_the_share_of_sentences_understood() {
    let lua = r#"local story = read_back(world "aladdin", "Hassan rode to the mountains. It snowed.")
        print(story.understood, story.steps[1].args[1], story.sentences[1].steps[1], story.sentences[2].trouble)
        print(answer(story, "why", { step = 1, by = "hassan" }))
        print(suggest(generator("ipocl", world "aladdin"), { after = story, style = "plain" })[1].ends_story)"#;
    let printed = Trial::new().prints(lua, &[]);
    assert_eq!(printed[0], "0.5\tHassan\t1\tunmatched");
    assert_eq!(printed[1], "Because Hassan wanted to travel from the castle to the mountains.");
    assert_eq!(printed.last().unwrap(), "false");
}

#[test]
fn a_style_is_found_only_where_the_protocol_may_read() {
    let trial = Trial::new();
    trial.write("own/mine.lua", "based_on 'tale' phrase 'close' { 'finis' }");
    trial.write("other.lua", "based_on 'tale'");
    let tell = |style| {
        format!("print(tell(generator('ipocl', world 'flood'), {{ style = '{style}' }})[1].text)")
    };
    assert!(trial.prints(&tell("mine.lua"), &[])[0].ends_with("Finis."));
    trial.assert_fails(&tell("../other.lua"), &[], &["cannot reach"]);
    trial.assert_fails(&tell("plian"), &[], &["did you mean `plain`?"]);
}

#[test]
fn a_wrong_story_step_or_question_is_an_error_that_says_so() {
    let trial = Trial::new();
    trial.assert_fails(
        &format!("{TRAIN} narrate(tell(model)[1])"),
        &[],
        &["a story that has steps"],
    );
    for (call, expected) in [
        ("question(story, 'why', { step = 99 })", "no step 99"),
        ("question(story, 'wyh', { step = 1 })", "asks why, how, when, enablement or consequence"),
        ("answer(story, 'why', { step = 1, by = 'Mara' })", "not an actor"),
        ("narrate(story, { words = 9, sentences = 9 })", "not both"),
    ] {
        let lua = format!("local story = tell(generator('ipocl', world 'flood'))[1] {call}");
        trial.assert_fails(&lua, &[], &[expected]);
    }
}
