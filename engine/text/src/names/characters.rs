//! Gathers the forms of each name into one character.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{
    Cast, Character, CharacterId, Kind, Mention, Other,
    gender::{self, Leaning},
    lexicon::Knowledge,
    phrase::{Phrase, Text},
};

/// How many characters who share a word are told apart by their other words.
const NAMESAKES: usize = 16;

/// One way of writing a name.
struct Form<'a> {
    spelling: &'a str,
    first: Phrase,
    count: usize,
    leaning: Leaning,
}

pub fn cast(text: &Text, names: &[(Phrase, Kind)], knowledge: &impl Knowledge) -> Cast {
    let mut cast = Cast::default();
    let (mut forms, mut places) = (Vec::new(), FxHashMap::default());
    let mut form_of_mention = Vec::new();
    for (index, &(phrase, kind)) in names.iter().enumerate() {
        if kind != Kind::Person {
            let (passage, range) = text.locate(phrase.start..phrase.end);
            cast.others.push(Other { kind, passage, range });
            continue;
        }
        let spelling = text.spelling(phrase.start..phrase.end);
        let form = *places.entry(spelling).or_insert_with(|| {
            let leaning = Leaning::of_name(text, phrase, knowledge);
            forms.push(Form { spelling, first: phrase, count: 0, leaning });
            forms.len() - 1
        });
        let animate = |name: &&(Phrase, Kind)| matches!(name.1, Kind::Person | Kind::Role);
        let free = names[..index].iter().rfind(animate).map_or(0, |name| name.0.end)
            ..names[index + 1..].iter().find(animate).map_or(usize::MAX, |name| name.0.start);
        forms[form].leaning.observe(text, phrase, free);
        forms[form].count += 1;
        form_of_mention.push((phrase, form));
    }

    let fullest = fullest_forms(text, &mut forms);
    let mut usual: Vec<usize> = (0..forms.len()).collect();
    for (index, form) in forms.iter().enumerate() {
        let rank = |form: &Form| (form.count, Reverse(form.spelling.len()));
        if rank(form) > rank(&forms[usual[fullest[index]]]) {
            usual[fullest[index]] = index;
        }
    }
    let mut ids = vec![None; forms.len()];
    for (phrase, form) in form_of_mention {
        let full = fullest[form];
        let character = *ids[full].get_or_insert_with(|| {
            let name = Vec::from_iter(forms[usual[full]].spelling.split_whitespace()).join(" ");
            let gender = forms[full].leaning.gender();
            cast.characters.push(Character { name, gender, count: 0, last: 0 });
            CharacterId(cast.characters.len() - 1)
        });
        cast.characters[character.0].count += 1;
        cast.characters[character.0].last = cast.mentions.len();
        let article = text.before(phrase.start, 1).eq_ignore_ascii_case("the");
        let (passage, range) = text.locate(phrase.start - usize::from(article)..phrase.end);
        let possessive = text.is_possessive(phrase);
        cast.mentions.push(Mention { character, passage, range, possessive });
    }
    cast
}

/// For each form, the fullest one of the same character, which takes over its evidence of gender.
fn fullest_forms(text: &Text, forms: &mut [Form]) -> Vec<usize> {
    let mut fullest: Vec<usize> = (0..forms.len()).collect();
    let mut order = fullest.clone();
    order.sort_by_key(|&index| {
        let Form { first, count, .. } = forms[index];
        Reverse((first.end - first.name, first.name > first.start, count))
    });
    let mut bearers = FxHashMap::<&str, Vec<usize>>::default();
    for index in order {
        let Form { first: short, leaning, .. } = forms[index];
        let title = gender::of_title(text, short);
        let fits = |&&other: &&usize| {
            let Form { first: full, leaning, .. } = forms[other];
            text.words(short).all(|word| text.words(full).any(|it| it == word))
                && title.zip(leaning.gender()).is_none_or(|(one, other)| one == other)
        };
        let namesakes = text.words(short).next().and_then(|word| bearers.get(word));
        let fitting = namesakes.into_iter().flatten().take(NAMESAKES).filter(fits);
        if let Some(&full) = fitting.min_by_key(|&&other| Reverse(forms[other].count)) {
            fullest[index] = full;
            forms[full].leaning.merge(leaning);
        } else {
            text.words(short).for_each(|word| bearers.entry(word).or_default().push(index));
        }
    }
    fullest
}
