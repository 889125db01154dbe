//! Single events and goals, as questions and as answers.

use crate::*;

#[test]
fn the_papers_examples_come_out_as_it_words_them() {
    let (world, style) = (aladdin(), stock("tale"));
    let (plan, narrator) = (papers(&world, MOTIVATED), Narrator::new(&world, &style));
    let why = |node| narrator.question(&plan, Category::Why, node);
    let because = |node| narrator.answer(&plan, Category::Why, node);
    assert_eq!(why(Node::Event(3)), "Why did Aladdin slay the dragon?");
    assert_eq!(why(Node::Event(2)), "Why did Aladdin travel from the castle to the mountains?");
    assert_eq!(
        because(Node::Event(1)),
        "Because King Mamoud ordered Aladdin to get the magic lamp for him."
    );
    assert_eq!(
        because(Node::Deed(7, plan.events[7].actors[0])),
        "Because King Mamoud wanted to rub the magic lamp and summon the genie."
    );
    assert_eq!(
        because(Node::Deed(12, plan.events[12].actors[1])),
        "Because Jasmine wanted to wed in a splendid ceremony with King Mamoud."
    );
    let frame = plan.frames.iter().position(|it| it.motive == Some(10)).unwrap();
    assert_eq!(why(Node::Goal(frame)), "Why did Aladdin want to be rid of the genie?");
    assert_eq!(
        Category::ALL.map(|kind| format!(
            "{} {}",
            narrator.question(&plan, kind, Node::Event(3)),
            narrator.answer(&plan, kind, Node::Event(9))
        ))[1..],
        [
            "How did Aladdin slay the dragon? The genie cast a spell that made Jasmine fall madly in love with King Mamoud.",
            "When did Aladdin slay the dragon? After the genie cast a spell that made Jasmine fall madly in love with King Mamoud.",
            "What enabled Aladdin to slay the dragon? The genie cast a spell that made Jasmine fall madly in love with King Mamoud.",
            "What was the consequence of Aladdin slaying the dragon? As a result, the genie cast a spell that made Jasmine fall madly in love with King Mamoud.",
        ]
    );
}

#[test]
fn any_shape_of_template_makes_a_grammatical_question() {
    for (template, expected) in [
        ("{a} [be] seen", "Why were the guards seen?"),
        ("the dam [burst]", "Why did the dam burst?"),
        ("one night a storm [break]", "Why was it that one night a storm broke?"),
        (
            "{a} [not wake] until the bell [ring]",
            "Why did the guards not wake until the bell rang?",
        ),
    ] {
        let world = lua(&format!(
            "local Any = kind 'Any' Any.named 'the guards'
             happening 'it' {{ Any 'a', says = '{template}' }} ending {{}}"
        ));
        let step = NamedStep { action: "it".into(), args: vec!["the guards".into()] };
        let (plan, style) = (judge(&world, &[step], Rules::Causal), Style::default());
        assert_eq!(
            Narrator::new(&world, &style).question(&plan, Category::Why, Node::Event(0)),
            expected
        );
    }
}
