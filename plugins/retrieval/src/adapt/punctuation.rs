//! Speech is opened and closed as the draft needs, with the writer's own marks.

use storyloom_text::quotes::Quotes;

use super::{Adapted, rewrite::Rewrite};
use crate::{
    draft::Voice,
    english::{Quote, Sentence},
};

pub fn finish(mut rewrite: Rewrite, voice: &Voice) -> Adapted {
    let sentence = rewrite.sentence;
    let own = sentence.before.open.first().map(|pair| pair.0).or_else(|| {
        let opening = sentence.tokens.iter().find(|token| token.quote == Some(Quote::Opens));
        opening.and_then(|token| token.text.chars().next())
    });
    let by_apostrophe = voice.apostrophe.map(|mark| if mark == '\'' { '"' } else { '“' });
    let outer = voice.opener.or(by_apostrophe).or(own).unwrap_or('"');
    // The marks at each depth.
    let opening = |depth: usize| if depth.is_multiple_of(2) { outer } else { inner(outer) };
    let closing = |depth: usize| Quotes::opened_by(opening(depth)).map_or(outer, |pair| pair.1);

    // The marks at the two ends are dropped, and written again as the draft needs them.
    let (first, last) = (sentence.words().next(), sentence.words().next_back());
    let (start, end) = (first.map_or(0, |it| it.depth), last.map_or(0, |it| it.depth));
    for (at, token) in sentence.tokens.iter().enumerate() {
        let leads = first.is_none_or(|word| token.start < word.start);
        let trails = last.is_none_or(|word| token.start > word.start);
        match token.quote {
            Some(Quote::Stray) => {
                rewrite.set(at, "");
                rewrite.flaws += 1;
            }
            Some(_) if leads || trails => rewrite.set(at, ""),
            Some(Quote::Opens) => rewrite.set(at, &opening(token.depth).to_string()),
            Some(Quote::Closes) => rewrite.set(at, &closing(token.depth).to_string()),
            None => {}
        }
    }
    let (open, to_leave) = (voice.speech.open.len(), usize::from(voice.leads_into_speech));
    let mut body = rewrite.text();
    if let Some(apostrophe) = voice.apostrophe.or(voice.opener.and_then(apostrophe_of)) {
        body = with_apostrophes(&body, apostrophe);
    } else if sentence.text.contains('’') {
        body = with_apostrophes(&body, '’');
    }
    let opened = String::from_iter((open..start).map(opening));
    let closed = String::from_iter((to_leave..end).rev().map(closing));
    let misplaced = start < open || end < to_leave;
    let balanced = sentence.before.open.len() == open && sentence.after.open.len() == to_leave;
    Adapted {
        text: [opened, body, closed].concat(),
        flaws: rewrite.flaws + usize::from(misplaced) + usize::from(!is_clean(sentence)),
        mended: rewrite.mended || !balanced,
    }
}

/// The mark that opens speech within speech.
fn inner(outer: char) -> char {
    match outer {
        '"' => '\'',
        '\'' => '"',
        '“' => '‘',
        '「' => '『',
        _ => '“',
    }
}

fn apostrophe_of(opener: char) -> Option<char> {
    match opener {
        '"' | '\'' => Some('\''),
        '“' | '‘' => Some('’'),
        _ => None,
    }
}

fn with_apostrophes(text: &str, apostrophe: char) -> String {
    let inside = |at: usize, c: char| {
        text[..at].ends_with(char::is_alphabetic)
            && text[at + c.len_utf8()..].starts_with(char::is_alphabetic)
    };
    let spelt = |(at, c)| if matches!(c, '\'' | '’') && inside(at, c) { apostrophe } else { c };
    text.char_indices().map(spelt).collect()
}

/// Whether it is a whole sentence of prose: no heading, note or fragment.
fn is_clean(sentence: &Sentence) -> bool {
    let text = sentence.text;
    let titles = sentence.words().all(|word| word.depth == 0 && word.is_capitalised());
    let shouts = |word: &str| word.len() > 3 && word.chars().all(char::is_uppercase);
    sentence.words().next().is_some_and(|word| !word.text.starts_with(char::is_lowercase))
        && !titles
        && storyloom_text::ends_sentence(text)
        && !text.contains(['[', ']', '{', '}', '_', '*'])
        && !text.split(' ').any(|word| word.ends_with('-') && !word.ends_with("--") && word != "-")
        && text.matches('(').count() == text.matches(')').count()
        && sentence.before.open.len() < 2
        && sentence.after.open.len() < 2
        && !sentence.words().any(|word| shouts(word.text))
}
