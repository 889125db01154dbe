//! The controls of a believability study: no intentions, other orders, and filler.

use std::collections::HashSet;

use storyloom_story::Atom;

use crate::*;

#[test]
fn without_intentions_every_event_is_told_and_no_motive() {
    let world = aladdin();
    let plan = papers(&world, MOTIVATED);
    for (style, seed) in
        ["tale", "plain"].map(stock).iter().flat_map(|it| (0..20).map(move |seed| (it, seed)))
    {
        let telling = Telling { intentions: false, ..seeded(seed) };
        let narration = Narrator::new(&world, style).narrate(&plan, telling);
        let (text, sentences) = (narration.text().to_lowercase(), &narration.sentences);
        assert!(sentences.iter().flat_map(|it| it.steps.clone()).eq(0..13));
        assert!(
            sentences.iter().flat_map(|it| &it.facts).all(|it| matches!(it.atom, Atom::Fact(_)))
        );
        let motives = [
            "want",
            "longed",
            "resolved",
            "hop",
            "determined",
            "because",
            "so that",
            ". so ",
            "intended",
            "planned",
            "wished",
            "instructed",
            "as ordered",
        ];
        assert!(!motives.iter().any(|it| text.contains(it)), "{text}");
    }
}

#[test]
fn each_seed_gives_an_order_that_the_validator_accepts_with_the_same_links() {
    let world = aladdin();
    let (plan, mut orders) = (papers(&world, CONTROL), HashSet::new());
    for seed in 0..100 {
        let shuffled = arrange(&plan, Order::Shuffled(seed));
        let judged = validate(&world, &real_steps(&shuffled), Rules::Causal).unwrap();
        assert!(
            judged.links.len() == shuffled.links.len()
                && judged.links.iter().all(|it| shuffled.links.contains(it))
        );
        orders.insert(real_steps(&shuffled));
    }
    // The king may fall in love at any point before the wedding, as the paper remarks.
    let in_love =
        |steps: &Vec<Step>| steps.iter().position(|it| world[it.action].name == "fall in love");
    assert!(HashSet::<_>::from_iter(orders.iter().map(in_love)).len() >= 5);
}

#[test]
fn filler_brings_the_control_to_the_test_storys_length_and_changes_nothing_else() {
    let world = aladdin();
    let words = |it: &Narration| it.text().split_whitespace().count();
    for style in ["tale", "plain"].map(stock) {
        let narrator = Narrator::new(&world, &style);
        let (control, test) =
            (papers(&world, CONTROL), narrator.narrate(&papers(&world, MOTIVATED), seeded(3)));
        let padded =
            |length| narrator.narrate(&control, Telling { pad_to: Some(length), ..seeded(3) });
        let bare = narrator.narrate(&control, seeded(3));
        assert_eq!(padded(Length::Sentences(1)), bare);
        assert!(
            (words(&test) - 3..=words(&test))
                .contains(&words(&padded(Length::Words(words(&test)))))
        );

        let long = padded(Length::Sentences(bare.sentences.len() + 10));
        let (own, filler): (Vec<_>, Vec<_>) =
            long.sentences.into_iter().partition(|it| bare.sentences.contains(it));
        assert_eq!((own, filler.len()), (bare.sentences, 10));
        assert!(filler.iter().any(|it| !it.facts.is_empty()));
        for sentence in filler {
            let is_true = |fact| control.start.contains(fact);
            assert!(
                sentence.steps.is_empty() && sentence.facts.iter().all(is_true),
                "{sentence:?}"
            );
        }
    }
}
