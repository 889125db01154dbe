//! Strangers' names become those of the writer's cast, or pronouns.

use std::ops::{Range, RangeInclusive};

use storyloom_text::{
    english::{among, capitalised},
    names::{Character, Kind, Lexicon},
};

use super::{persons, rewrite::Rewrite};
use crate::{
    case::Case,
    draft::{Member, Side, Voice},
    english::{
        self, Person, Sentence, Token,
        lists::{COMMON_VERBS, FUNCTION_WORDS, PREPOSITIONS, SPEECH_VERBS},
        verbs::{is_past, is_present},
    },
    terms::Term,
};

/// A member of the cast who is less salient has dropped out of the story.
const REMEMBERED: f32 = 0.1;

/// The more roles are recast, the less chance that all of them stand as they did to one another.
const MOST_ROLES: usize = 2;

/// A name after one of these is its subject: `Last of all walked Mary`.
const INTRANSITIVE: &str = "appeared came comes fell flew goes is lay lived lives ran rode rose sat \
    sits slept spoke sprang stands stood walked was went";

/// The first and last tokens of a name.
type Span = RangeInclusive<usize>;

/// Someone whom the case names.
struct Role {
    mentions: Vec<Span>,
    person: Option<Person>,
}

pub fn recast(rewrite: &mut Rewrite, case: &Case, voice: &Voice, lexicon: &Lexicon) {
    let sentence = rewrite.sentence;
    capitalise_roles(rewrite, voice);
    if sentence
        .words()
        .all(|it| !it.is_capitalised() || it.text == "I" || FUNCTION_WORDS.has(it.stem))
    {
        return;
    }
    // The neighbours often show a gender that the sentence does not.
    let [earlier, later] = [Side::Earlier, Side::Later].map(|side| case.neighbour(side, 0));
    let cast = lexicon.cast([earlier.unwrap_or_default(), case.text(), later.unwrap_or_default()]);
    for other in cast.others.iter().filter(|other| other.passage == 1) {
        for at in span(sentence, &other.range).into_iter().flatten() {
            let token = &sentence.tokens[at];
            match voice.capitals.get(&token.stem) {
                Some(None) if other.kind == Kind::Role => {
                    rewrite.set(at, &token.text.to_lowercase())
                }
                None if token.is_capitalised() && !voice.awaits(token) => rewrite.flaws += 1,
                _ => {}
            }
        }
    }

    let role = |(number, character): (usize, &Character)| {
        let own = cast.mentions.iter().filter(|it| it.passage == 1 && it.character.0 == number);
        let mentions = Vec::from_iter(own.filter_map(|mention| span(sentence, &mention.range)));
        (!mentions.is_empty()).then(|| Role { mentions, person: character.gender.map(Into::into) })
    };
    let mut roles = Vec::from_iter(cast.characters.iter().enumerate().filter_map(role));
    roles.sort_by_key(|role| *role.mentions[0].start());
    let alone = roles.len() == 1;
    let is_known = |token: &Token| {
        !token.is_capitalised()
            || token.is_determiner()
            || voice.capitals.get(&token.stem).is_some_and(Option::is_some)
    };
    roles.retain(|role| {
        let tokens = || role.mentions.iter().flat_map(|it| &sentence.tokens[it.clone()]);
        let stays = tokens().all(|token| is_known(token) || voice.awaits(token));
        if stays && !tokens().all(is_known) {
            // A regular who is new to the draft brings their own pronouns.
            for person in [Person::He, Person::She] {
                rewrite.settled[person as usize] |= role.person.is_none_or(|own| own == person);
            }
        }
        !stays
    });
    let is_named = |member: &Member| {
        let mut words = member.name.split(' ').filter(|word| word.starts_with(char::is_uppercase));
        words.any(|word| sentence.words().any(|token| token.bare() == word.trim_end_matches('.')))
    };
    // Regulars play only themselves, so in their world no part goes to a `he` who may be one.
    let is_regular =
        |member: &Member| member.words().all(|word| voice.regulars.contains(&Term::new(word)));
    let has_regulars = !voice.regulars.is_empty();
    let mut free = Vec::from_iter(voice.cast.iter().filter(|member| {
        member.salience > REMEMBERED && !is_named(member) && !(has_regulars && is_regular(member))
    }));
    rewrite.flaws += roles.len().saturating_sub(MOST_ROLES);
    for role in &roles {
        // What is said of Winter or Rabbit is seldom true of a person.
        let personified = lexicon.is_ordinary(sentence.tokens[*role.mentions[0].end()].bare());
        let fitted = !personified
            && role.mentions.iter().all(|mention| stands_free(sentence, mention))
            && (rename(rewrite, role, &mut free, voice, alone)
                || !has_regulars && make_pronoun(rewrite, role, voice));
        rewrite.flaws += usize::from(!fitted);
        rewrite.mended = true;
    }
}

/// `the fox` is `the Fox` to a writer who spells it so.
fn capitalise_roles(rewrite: &mut Rewrite, voice: &Voice) {
    let sentence = rewrite.sentence;
    for (at, token) in sentence.tokens.iter().enumerate() {
        if voice.capitals.get(&token.stem) == Some(&Some(Kind::Role))
            && sentence.word(at, -1).is_some_and(|word| word.text.eq_ignore_ascii_case("the"))
            && ends_phrase(sentence, at)
        {
            rewrite.set(at, &capitalised(token.text));
        }
    }
}

/// Whether a word ends its noun phrase: `old` in `the old mill` does not.
fn ends_phrase(sentence: &Sentence, at: usize) -> bool {
    !sentence.tokens[at].clitic.is_empty() || sentence.word(at, 1).is_none_or(is_verb_or_function)
}

fn is_verb_or_function(word: &Token) -> bool {
    FUNCTION_WORDS.has(word.stem)
        || SPEECH_VERBS.has(word.stem)
        || is_past(word.text)
        || is_present(word.text)
}

fn span(sentence: &Sentence, bytes: &Range<usize>) -> Option<Span> {
    let inside = |token: &Token| bytes.contains(&token.start);
    Some(sentence.tokens.iter().position(inside)?..=sentence.tokens.iter().rposition(inside)?)
}

/// Whether a name comes with no description, which would be untrue of another: not `his son Jack`,
/// `a boy called Jack` or `Jack, the miller`.
fn stands_free(sentence: &Sentence, name: &Span) -> bool {
    let (first, last) = (*name.start(), *name.end());
    let described = sentence.word(first, -1).is_some_and(|word| {
        let is_verb = word.text.ends_with("ing") || COMMON_VERBS.has(word.stem);
        word.is_determiner() && word.text != "that"
            || matches!(word.text, "named" | "called" | "of" | "in")
            || !is_verb_or_function(word) && !is_verb
    });
    let comma = |at: Option<usize>| {
        at.and_then(|at| sentence.tokens.get(at)).is_some_and(|it| it.text == ",")
    };
    let apposed = comma(Some(last + 1)) && sentence.word(last, 2).is_some_and(Token::is_determiner)
        || comma(Some(last + 1))
            && comma(first.checked_sub(1))
            && sentence.tokens[first].depth == 0
        || sentence.word(last, 1).is_some_and(|word| word.text == "of");
    let christened = sentence.words().any(|word| word.text == "name");
    !described && !apposed && !christened
}

/// Gives a role to the most salient member of the cast who can play it.
fn rename(
    rewrite: &mut Rewrite,
    role: &Role,
    free: &mut Vec<&Member>,
    voice: &Voice,
    alone: bool,
) -> bool {
    let sentence = rewrite.sentence;
    let first = *role.mentions[0].start();
    let gendered = || sentence.pronouns().filter(|(_, person, _)| person.is_third_singular());
    // The pronouns that mean this role, if any do.
    let later = gendered().find(|&(at, ..)| at > first).map(|(_, person, _)| person);
    let own = role.person.or(later).filter(|&own| gendered().any(|(_, person, _)| person == own));
    // In `He met Jack`, the member whom `he` would mean cannot also be Jack.
    let spoken = sentence.tokens[first].depth > 0;
    let taken = gendered().find(|&(at, ..)| at < first || spoken).map(|(_, person, _)| person);
    let meant = taken.and_then(|taken| {
        voice.cast.iter().find(|member| member.person.is_none_or(|person| person == taken))
    });
    let may = |member: &Member| meant.is_none_or(|meant| meant.name != member.name);
    let neutral = own.is_none()
        && !persons::has_noun(sentence, Person::He)
        && !persons::has_noun(sentence, Person::She);
    let wanted = role.person.or(own);
    let alike =
        |member: &&Member| may(member) && member.person.is_some() && member.person == wanted;
    let unlike = |member: &&Member| match (own, member.person) {
        (Some(from), Some(to)) => {
            may(member) && alone && taken.is_none() && persons::may_change(sentence, from, to)
        }
        _ => may(member) && neutral,
    };
    let Some(place) = free.iter().position(alike).or_else(|| free.iter().position(unlike)) else {
        return false;
    };
    let member = free.remove(place);
    for mention in &role.mentions {
        let ending = if is_possessive(rewrite, mention) {
            "'s"
        } else {
            sentence.tokens[*mention.end()].clitic
        };
        replace(rewrite, mention, &[&member.name, ending].concat());
    }
    match (own, member.person) {
        (Some(from), Some(to)) if from != to => rewrite.change_person(from, to),
        (Some(own), _) => rewrite.settled[own as usize] = true,
        _ => {}
    }
    true
}

/// Makes a role the narrator, or else whoever the story has lately called `he` or `she`.
fn make_pronoun(rewrite: &mut Rewrite, role: &Role, voice: &Voice) -> bool {
    let sentence = rewrite.sentence;
    let [mention] = &role.mentions[..] else { return false };
    let (first, last) = (*mention.start(), *mention.end());
    let from = role.person.unwrap_or(Person::He);
    let Some(to) = persons::stand_in(from, voice).or(role.person) else { return false };
    let joined = |word: Option<&Token>| word.is_some_and(|word| matches!(word.text, "and" | "or"));
    let rival = |(at, person, _): (usize, Person, english::Case)| {
        person == to && (at < first || to != from)
            || person == from && at < first
            || role.person.is_none() && person.is_third_singular()
    };
    if sentence.tokens[first].depth > 0
        || rewrite.settled[from as usize]
        || sentence.pronouns().any(rival)
        || to != from && !persons::may_change(sentence, from, to)
        || joined(sentence.word(last, 1))
        || sentence
            .word(last, 1)
            .or(sentence.word(last, 2))
            .is_some_and(|it| among("who whom whose", it.text))
        || first == 2 && joined(sentence.word(first, -1))
    {
        return false;
    }
    let is_object = |word: &Token| {
        PREPOSITIONS.has(word.stem)
            || (is_past(word.text) || is_present(word.text)) && !among(INTRANSITIVE, word.text)
    };
    let case = if is_possessive(rewrite, mention) {
        english::Case::Possessive
    } else if rewrite.is_subject(first, last, from) {
        rewrite.make_agree(first, last, from, to);
        english::Case::Subject
    } else if sentence.word(first, -1).is_some_and(is_object) {
        english::Case::Object
    } else {
        return false;
    };
    replace(rewrite, mention, to.pronoun(case));
    rewrite.change_person(from, to);
    true
}

fn is_possessive(rewrite: &Rewrite, name: &Span) -> bool {
    rewrite.sentence.tokens[*name.end()].clitic.ends_with('s')
        || bare_apostrophe(rewrite, name).is_some()
}

/// The apostrophe of `James' hat`.
fn bare_apostrophe(rewrite: &Rewrite, name: &Span) -> Option<usize> {
    let at = name.end() + 1;
    let next = rewrite.sentence.tokens.get(at)?;
    (matches!(next.text, "'" | "’") && next.quote.is_none()).then_some(at)
}

fn replace(rewrite: &mut Rewrite, name: &Span, text: &str) {
    for at in name.clone().chain(bare_apostrophe(rewrite, name)) {
        rewrite.set(at, if at == *name.start() { text } else { "" });
    }
}
