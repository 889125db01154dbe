//! Prose that the narrator did not write.

use crate::*;

/// Reads a text after the first steps of the paper's story. Gives its events, and its doubts.
fn after(world: &World, steps: usize, text: &str) -> (Vec<String>, Vec<Doubt>) {
    let style = try_style("choose { names = 'full' }").unwrap();
    let history = &real_steps(&papers(world, MOTIVATED))[..steps];
    let plan = Validator::new(world, Rules::Causal).unwrap().describe(history).unwrap();
    let so_far = Narrator::new(world, &style).narrate(&plan, seeded(0)).text();
    let reading = read(&mut Reader::new(world, &[]).unwrap(), &format!("{so_far}\n\n{text}"));
    assert_eq!(&reading.steps[..steps], history);
    let show = |step| {
        let NamedStep { action, args } = world.name_step(step);
        format!("{action}, {}", args.join(", "))
    };
    (reading.steps[steps..].iter().map(show).collect(), reading.doubts)
}

/// How many paraphrases are read rightly, left unread in whole or in part, and misread.
fn tally(file: &str) -> [usize; 3] {
    let (world, mut counts) = (aladdin(), [0; 3]);
    for line in file.lines().filter(|it| !it.starts_with('#')) {
        let [steps, text, expected] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (events, _) = after(&world, steps.parse().unwrap(), text);
        let expected: Vec<_> = expected.split("; ").filter(|&it| it != "-").collect();
        let mut left = expected.iter();
        let verdict = match events.iter().all(|event| left.any(|it| event.starts_with(it))) {
            true => usize::from(events.len() < expected.len()),
            false => 2,
        };
        counts[verdict] += 1;
        if verdict > 0 {
            eprintln!("{}: {text} {events:?}", ["", "unread", "misread"][verdict]);
        }
    }
    counts
}

#[test]
fn the_paraphrases_are_read_as_well_as_the_manual_says() {
    let [tuned, unseen] =
        [include_str!("paraphrases.txt"), include_str!("paraphrases-held-out.txt")]
            .map(|file| tally(file).map(|it| it.to_string()).join(" | "));
    for row in [format!("| Used in tuning | {tuned} |"), format!("| Held out | {unseen} |")] {
        assert!(include_str!("../../../../docs/reading.md").contains(&row), "{row}");
    }
}

#[test]
fn wishes_orders_denials_and_statements_are_understood_and_are_not_events() {
    let world = aladdin();
    for text in [
        "Aladdin wanted to slay the dragon and cut the dragon down.",
        "Aladdin did not slay the dragon.",
        "Aladdin didn't slay the dragon.",
        "Aladdin will slay the dragon.",
        "Aladdin planned to draw his sword, slay the dragon and take the lamp.",
        "The dragon guarded the lamp.",
        "Would Aladdin slay the dragon?",
    ] {
        assert_eq!(after(&world, 3, text), (vec![], vec![]), "{text}");
    }
}

#[test]
fn what_only_resembles_an_event_is_never_taken_for_it() {
    let world = aladdin();
    for text in [
        "\"Slay the dragon!\" cried Aladdin.",
        "\"Listen. Aladdin slew the dragon. It is true.\"",
        "Slay the dragon.",
        "A friend of Aladdin slew the dragon.",
        "Aladdin's brother slew the dragon.",
        "Aladdin slew the dragon's pet.",
        "Aladdin slew a wolf.",
        "Aladdin slew no dragon.",
        "No knight slew the dragon.",
        "Aladdin slew the dragon in a dream.",
        "Aladdin drew his sword.",
        "Aladdin cut the dragon's hair.",
        "Aladdin played with the dragon.",
        "Aladdin rode past the castle.",
        "Aladdin pretended to slay the dragon.",
        "Aladdin either slew the dragon or rode to the castle.",
        "Nobody believed that Aladdin slew the dragon and rode to the castle.",
        "Aladdin hid, and a stranger slew the dragon.",
        "Aladdin hid without slaying the dragon.",
        "The king was bored. He slew the dragon.",
        "The dragon slew Aladdin.",
    ] {
        assert_eq!(after(&world, 3, text).0, [""; 0], "{text}");
    }
}

#[test]
fn hearsay_suppositions_and_other_things_of_the_same_kind_are_not_events() {
    let world = aladdin();
    for text in [
        "Aladdin slew the dragon, they say.",
        "Aladdin slew the dragon, he thought.",
        "Aladdin slew the dragon, perhaps.",
        "Aladdin killed the dragon, but only in a dream.",
        "Aladdin slew the dragon in his mind.",
        "In his fantasies Aladdin slew the dragon.",
        "Aladdin reportedly killed the dragon.",
        "Aladdin practically killed the dragon.",
        "Suppose Aladdin killed the dragon.",
        "Tomorrow Aladdin kills the dragon.",
        "Aladdin considered riding to the castle and killing the dragon.",
        "Aladdin will rest when he kills the dragon.",
        "When Aladdin kills the dragon and rides to the castle, he will rest.",
        "Once Aladdin killed the dragon, he would rest.",
        "Aladdin acted as though he had killed the dragon.",
        "According to some, Aladdin slew the dragon.",
        "Aladdin killed all day beside the dragon.",
        "Aladdin had killed the dragon, had he been braver.",
        "Aladdin killed a toy dragon.",
        "Aladdin killed another dragon.",
        "Aladdin reached for the castle.",
        "Everyone but Hassan rode to the mountains.",
        "Everyone except Hassan rode to the mountains.",
        "A man like Hassan rode to the mountains.",
    ] {
        let text = format!("There was a dragon. {text}");
        assert_eq!(after(&world, 3, &text).0, [""; 0], "{text}");
    }
    for text in [
        "Like a flash, Aladdin slew the dragon.",
        "When Aladdin slew the dragon, he wept.",
        "Aladdin slew the dragon, which would never fly again.",
        "Aladdin finished the dragon off.",
    ] {
        assert_eq!(after(&world, 3, text).0.len(), 1, "{text}");
    }
}

#[test]
fn what_is_unmatched_ambiguous_or_impossible_is_reported_with_its_line() {
    let world = aladdin();
    let text = "It rained\nfrogs.\r\n\r\nThe knight rode to the mountains.\nAladdin slew the dragon. Hassan\n\
                rode to the mountains and burnt the village.";
    let reading = read(&mut Reader::new(&world, &[]).unwrap(), text);
    let found = reading.doubts.iter().map(|it| (reading.lines[it.sentence], it.trouble));
    use Trouble::*;
    assert_eq!(
        Vec::from_iter(found),
        [(1, Unmatched), (4, Ambiguous), (5, Impossible), (5, Unmatched)]
    );
    assert_tells(&reading.doubts[1].message, &["fits both (travel Aladdin", "(travel Zahra"]);
    assert_tells(
        &reading.doubts[2].message,
        &["(slay Aladdin \"the dragon\"", "cannot happen: it needs (at "],
    );
    assert_tells(&reading.doubts[3].message, &["\"burnt the village\" matches nothing"]);
    assert_eq!((reading.steps.len(), reading.understood()), (1, 1));
}

#[test]
fn a_pronoun_with_two_possible_meanings_is_reported() {
    let (events, doubts) =
        after(&aladdin(), 0, "Aladdin and Hassan lived in the castle. He rode to the mountains.");
    assert!(events.is_empty() && doubts[0].trouble == Trouble::Ambiguous, "{doubts:?}");
}

#[test]
fn a_world_can_list_wordings_that_are_only_read() {
    let world = lua("local who = kind 'Person' local ada = who.named 'Ada' who = who 'who'
        action 'sail' { who, by = who, says = '{who} [sail]', reads = '{who} [weigh] anchor' } ending {}");
    assert_eq!(read(&mut Reader::new(&world, &[]).unwrap(), "Ada weighs anchor.").steps.len(), 1);
}

#[test]
fn the_next_sentence_takes_up_the_texts_tense_names_and_pronouns() {
    let (world, style) = (aladdin(), stock("tale"));
    let reading = read(&mut Reader::new(&world, &[]).unwrap(), "Aladdin rides to the mountains.");
    for seed in 0..10 {
        let next = Narrator::new(&world, &style).go_on(&reading, &papers(&world, CONTROL), 1, seed);
        assert_tells(
            &next.text,
            &["He |he ", "slays a dragon|draws his sword and cuts a dragon down"],
        );
    }
}

#[test]
fn no_jumble_of_words_makes_it_panic_or_read_an_event_that_cannot_happen() {
    use rand::{SeedableRng, seq::IndexedRandom};

    let (world, style) = (aladdin(), stock("tale"));
    let told = Narrator::new(&world, &style).narrate(&papers(&world, MOTIVATED), seeded(0)).text();
    let odd = "' 's \" n't ; ( ) ? who that , , and and of then to having been by they her İ é's managed after before";
    let words: Vec<_> = told.split_whitespace().chain(odd.split(' ').cycle().take(150)).collect();
    let (mut reader, random) =
        (Reader::new(&world, &[]).unwrap(), &mut rand_chacha::ChaCha8Rng::seed_from_u64(0));
    for length in (1..40).cycle().take(3000) {
        let text = Vec::from_iter((0..length).map(|_| *words.choose(random).unwrap())).join(" ");
        let steps = read(&mut reader, &text).steps;
        assert!(
            steps.is_empty()
                || Validator::new(&world, Rules::Causal).unwrap().begin(&steps).is_ok()
        );
    }
}

#[test]
fn the_condition_of_a_template_settles_an_argument_that_it_does_not_name() {
    let world = lua("local Person, Tool = kind 'Person', kind 'Tool'
        local who, tool = Person 'who', Tool 'tool'
        local ada, axe, saw = Person.named 'Ada', Tool.named 'axe', Tool.named 'saw'
        action 'fell' { who, tool, by = who, says = {
          when(same(tool, axe)) '{who} [chop] all day', when(same(tool, saw)) '{who} [rasp] away',
        } }
        ending {}");
    let reading =
        read(&mut Reader::new(&world, &[]).unwrap(), "Ada rasped away. Ada chopped all day.");
    let tools = Vec::from_iter(reading.steps.iter().map(|it| world.name_step(it).args.remove(1)));
    assert_eq!(tools, ["saw", "axe"], "{:?}", reading.doubts);
}

#[test]
fn a_plural_subject_in_a_templates_own_words_is_read_in_the_present_tense() {
    let world =
        lua("local Person = kind 'Person' local who, ada = Person 'who', Person.named 'Ada'
        happening 'swarm' { who, says = 'the bees [wake] early, [desert] {who} and [swarm] away' }
        ending {}");
    let text = "The bees wake early, desert Ada and swarm away.";
    let reading = read(&mut Reader::new(&world, &[]).unwrap(), text);
    assert_eq!((reading.steps.len(), reading.doubts), (1, Vec::new()));
}
