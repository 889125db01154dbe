//! Articles, possessives, pronouns and agreement.

use crate::*;

/// The words for one happening with three things.
fn sentence(things: [&str; 3], template: &str) -> String {
    let [a, b, c] = things.map(|thing| format!("Any.named {thing}"));
    let world = lua(&format!(
        "local Any = kind 'Any'
         local _ = {{ {a}, {b}, {c} }}
         happening 'it' {{ Any 'a', Any 'b', Any 'c', says = [==[{template}]==] }}
         ending {{}}"
    ));
    let names: Vec<_> = world.things.iter().map(|thing| thing.name.as_str()).collect();
    tell(&world, &[&format!("it, {}", names.join(", "))], Rules::Causal)
}

#[test]
fn articles_go_by_sound_and_the_author_can_override_them() {
    let template = "{a}, {b} and {c} [pass], and nobody saw {a} again";
    assert_eq!(
        sentence(["'useful key'", "'hour'", "'unicorn'"], template),
        "A useful key, an hour and a unicorn passed, and nobody saw the useful key again."
    );
    assert_eq!(
        sentence(
            ["'herb' { first = 'an herb' }", "'coins'", "'uninvited guest'"],
            "{a} [fall] on {b} by {c}"
        ),
        "An herb fell on some coins by an uninvited guest."
    );
}

#[test]
fn possessives_suit_the_name_and_the_author_can_override_them() {
    let things = ["'James'", "'the guards'", "'Moses' { possessive = \"Moses'\" }"];
    assert_eq!(
        sentence(things, "{a's} dog [bite] {b}'s horse and {c’s} cat"),
        "James's dog bit the guards' horse and Moses' cat."
    );
}

#[test]
fn a_pronoun_is_used_only_where_it_can_mean_one_thing() {
    let things =
        ["'Ada' { pronoun = 'she' }", "'Bram' { pronoun = 'he' }", "'Cy' { pronoun = 'he' }"];
    for (template, expected) in [
        ("{a} [see] {b} and [give] {b} {a's} hat", "Ada saw Bram and gave him her hat."),
        ("{b} [see] {c} and [lose] {b's} hat", "Bram saw Cy and lost Bram's hat."),
        ("{a} [meet] {b} and {c}, and [kiss] {c}", "Ada met Bram and Cy, and kissed Cy."),
        ("{b} [blame] {b}", "Bram blamed himself."),
        ("{b} [ask] {c} to help {b}", "Bram asked Cy to help him."),
        ("{a} [see] {b} and [thank] {b}, who bowed", "Ada saw Bram and thanked Bram, who bowed."),
    ] {
        assert_eq!(sentence(things, template), expected);
    }
}

#[test]
fn verbs_agree_and_can_be_denied_or_overridden() {
    let things = ["'Ada'", "'the guards'", "'Cy'"];
    for (template, expected) in [
        ("{b} [be] asleep, but {a} [not be]", "The guards were asleep, but Ada was not."),
        ("{a} and {c} [be] late.", "Ada and Cy were late."),
        ("{a} [not know] and [dive|dove] in!", "Ada did not know and dove in!"),
        ("{a} [write] {{this}} and [[that]]", "Ada wrote {this} and [that]."),
    ] {
        assert_eq!(sentence(things, template), expected);
    }
}

#[test]
fn every_bad_template_is_reported_with_its_line() {
    let world = lua("local who = kind 'Person' 'who'
        happening 'a' { who, says = { '{woh} [go]', '{who [go]', '{who} go]', '{who} [set out]' } }
        fact 'b' { who, says = '{who} [is] here', aims = 'being here' }
        ending {}");
    assert_tells(
        &check(&world).unwrap_err().to_string(),
        &[
            "test.lua:3: ",
            "plain form",
            "an aim starts with",
            "test.lua:2: in the template \"{woh} [go]\", there is no variable `woh`; did you mean `who`?",
            "a `{` is not closed",
            "a `]` closes nothing",
            "should hold one verb",
        ],
    );
}

#[test]
fn a_name_drops_its_article_where_the_template_supplies_one() {
    let things = ["'Ada' { pronoun = 'she' }", "'old knife'", "'the king'"];
    for (template, expected) in [
        ("{a} [draw] {a's} {b} and [drop] {b}", "Ada drew her old knife and dropped it."),
        (
            "{a} [see] {b} and [take] {c's} {b}",
            "Ada saw an old knife and took the king's old knife.",
        ),
        ("The {c} [find] a {b}", "The king found an old knife."),
        ("{a} [take] the {c's} crown", "Ada took the king's crown."),
        ("{c} [give] her {b}", "The king gave her an old knife."),
    ] {
        assert_eq!(sentence(things, template), expected);
    }
}

#[test]
fn a_verb_that_is_already_inflected_is_refused_and_one_that_looks_so_is_not() {
    for verb in ["arrests", "walked", "took", "goes", "were"] {
        let world = lua(&format!("happening 'a' {{ says = 'it [{verb}]' }} ending {{}}"));
        assert!(check(&world).unwrap_err().to_string().contains("plain form"), "{verb}");
    }
    assert_eq!(
        sentence(["'A'", "'B'", "'C'"], "{a} [need], [kiss], [shed], [lay], [wound], [focus]"),
        "A needed, kissed, shed, laid, wounded, focused."
    );
}

#[test]
fn in_the_present_tense_each_verb_agrees_with_its_own_subject() {
    let world = lua("local Any = kind 'Any'
        Any.named 'Ada' { pronoun = 'she' } Any.named 'the guards' Any.named 'Sam' { pronoun = 'they' }
        happening 'a' { Any 'a', Any 'b', says = '{a} [watch] {b}, who [carry] torches that [go] out, and the bell [not ring]' }
        happening 'b' { Any 'a', says = '{a} [try] the door, but {a} [be] too late and there [be] wolves about' }
        ending {}");
    let step = |action: &str, args: &[&str]| NamedStep {
        action: action.into(),
        args: args.iter().map(|&it| it.into()).collect(),
    };
    let plan =
        judge(&world, &[step("a", &["Ada", "the guards"]), step("b", &["Sam"])], Rules::Causal);
    let style = try_style("choose { tense = 'present' }").unwrap();
    assert_eq!(
        Narrator::new(&world, &style).narrate(&plan, seeded(0)).text(),
        "Ada watches the guards, who carry torches that go out, and the bell does not ring. \
         Sam tries the door, but they are too late and there are wolves about."
    );
}

#[test]
fn a_description_never_takes_a_possessive() {
    let things = ["'Bram' { pronoun = 'he', first = 'a smith named Bram' }", "'Ada'", "'anvil'"];
    assert_eq!(
        sentence(things, "{b} [break] {a's} {c}"),
        "There was a smith named Bram. Ada broke his anvil."
    );
}

#[test]
fn a_plural_name_that_is_called_they_is_a_group() {
    let things =
        ["raiders", "the Harkers", "James"].map(|it| format!("'{it}' {{ pronoun = 'they' }}"));
    let world = lua(&format!(
        "local Person = kind 'Person' local _ = {{ Person.named {} }}
         local who = Person 'who'
         action 'nap' {{ who, by = who, says = '{{who}} [be] idle' }} ending {{}}",
        things.join(", Person.named ")
    ));
    let told = ["raiders", "the Harkers", "James"]
        .map(|who| tell(&world, &[&format!("nap, {who}")], Rules::Causal));
    assert_eq!(told, ["Some raiders were idle.", "The Harkers were idle.", "James was idle."]);
}

#[test]
fn there_is_and_there_are_agree_with_an_amount() {
    let world = lua("local water = number 'water' { max = 3, default = 3 }
        happening 'dry' { makes = subtract(water, 1), says = 'there [be] {water|cask} left' }
        ending {}");
    let told = tell(&world, &["dry"; 3], Rules::Causal).to_lowercase();
    for words in ["there were two casks", "there was one cask", "there were no casks"] {
        assert!(told.contains(words), "{told}");
    }
}
