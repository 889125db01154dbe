//! Whether a stop ends its sentence.

use crate::{
    english::Class,
    marks::{is_closer, is_opener, is_quote, is_stop, is_unspaced, is_wide_stop},
};

/// A place where a sentence may end.
pub struct Ending<'a> {
    /// The sentence so far.
    before: &'a str,
    /// One or more stops, such as `?!` or `. . .`.
    stops: &'a str,
    /// The quotes and brackets that close after them.
    closers: &'a str,
    /// The rest of the paragraph.
    pub after: &'a str,
}

impl<'a> Ending<'a> {
    pub fn read(before: &'a str, rest: &'a str) -> Self {
        // In `word. . . . Next`, the first dot is a full stop and the others open the next sentence.
        if before.ends_with(char::is_alphanumeric)
            && rest.strip_prefix(". . . . ").is_some_and(|it| it.starts_with(char::is_uppercase))
        {
            return Self { before, stops: ".", closers: "", after: &rest[1..] };
        }
        let mut tail = rest.trim_start_matches(is_stop);
        while let Some(more) = tail.strip_prefix(" .") {
            tail = more.trim_start_matches(is_stop);
        }
        let stops = &rest[..rest.len() - tail.len()];
        // With no space to go by, only a mark that always closes can be taken to.
        let closes = if stops.ends_with(is_wide_stop) { is_closer } else { may_close };
        let mut after = tail.trim_start_matches(closes);
        // French sets its closing quote apart, and so do nested quotes.
        while let Some(more) = after.strip_prefix(' ').and_then(|rest| rest.strip_prefix(may_close))
            && (more.is_empty() || more.starts_with(' '))
            && !after.starts_with(" «")
        {
            after = more;
        }
        Self { before, stops, closers: &tail[..tail.len() - after.len()], after }
    }

    pub fn is_boundary(&self) -> bool {
        let Some(next) = self.after.strip_prefix(' ') else {
            // Japanese ties a speech to its verb with one of these.
            let is_quoted = !self.closers.is_empty() && self.after.starts_with(['と', 'っ']);
            return self.stops.ends_with(is_wide_stop)
                && !is_quoted
                && (self.before.ends_with(is_unspaced) || self.after.starts_with(is_unspaced));
        };
        let next = next.trim_start_matches(|c| is_opener(c) || is_quote(c));
        if self.stops == "." && self.closers.is_empty() {
            return self.is_full_stop(next);
        }
        let trails_off = matches!(self.stops, "..." | ". . ." | "…") && self.closers.is_empty();
        let is_speech = self.closers.contains(is_quote) && !self.stops.ends_with('.');
        // `[...]` and `(?)` are remarks inside a sentence.
        !(self.before.chars().next_back().is_none_or(is_opener)
            || matches!(self.before, "\"" | "'")
            || next
                .strip_prefix(['—', '–'])
                .map_or(next, str::trim_start)
                .starts_with(char::is_lowercase)
            || (trails_off && first_word(next) == "I")
            || (is_speech && names_speaker(next)))
    }

    /// Whether a lone dot is more than the mark of an abbreviation.
    fn is_full_stop(&self, next: &str) -> bool {
        let word = last_word(self.before);
        let class = Class::of(word);
        if class.contains(Class::ABBREVIATED) || word == "Mt" {
            false
        } else if word == "I" {
            // The pronoun, unless it follows a name.
            last_word(self.before[..self.before.len() - 1].trim_end())
                .starts_with(char::is_lowercase)
                || begins_sentence(next)
        } else if class.contains(Class::ABBREVIATION) || word.split('.').all(is_initial) {
            begins_sentence(next) && !is_opening_phrase(self.before)
        } else if class.contains(Class::NUMBERING) || self.before.ends_with(['°', 'º']) {
            !next.starts_with(|c: char| c.is_ascii_digit())
        } else {
            // The number of a list's item, or a dot with nothing before it.
            !self.before.is_empty() && (self.before.len() > 3 || word.parse::<u8>().is_err())
        }
    }
}

pub fn may_close(c: char) -> bool {
    is_closer(c) || is_quote(c) || matches!(c, '_' | '*')
}

/// The word that a text ends with, and the stops inside it: `U.S` of `the U.S`.
pub fn last_word(text: &str) -> &str {
    // No abbreviation is longer, and the bound keeps a text without spaces from taking long.
    const LONGEST: usize = 16;
    let inside = |&(_, c): &(usize, char)| c.is_alphanumeric() || matches!(c, '.' | '\'' | '’');
    let start = text.char_indices().rev().take(LONGEST).take_while(inside).last();
    start.map_or("", |(start, _)| text[start..].trim_start_matches(['\'', '’']))
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()
}

fn is_initial(part: &str) -> bool {
    let mut chars = part.chars();
    chars.next().is_some_and(|c| c.is_uppercase() || c.is_lowercase()) && chars.next().is_none()
}

/// Whether a text opens with a title, or with a word that has a capital only to begin a sentence.
fn begins_sentence(text: &str) -> bool {
    let word = first_word(text);
    // `A.` is another initial.
    let class =
        if text[word.len()..].starts_with('.') { Class::ABBREVIATED } else { Class::STARTER };
    word.starts_with(char::is_uppercase) && Class::of(word).contains(class)
}

/// Whether it is only a few words such as `At 5 a.m`, which cannot be a sentence.
fn is_opening_phrase(text: &str) -> bool {
    const LONGEST: usize = 16;
    text.len() <= LONGEST && Class::of(first_word(text)).contains(Class::PREPOSITION)
}

/// Whether a text begins with a name of up to three words and a verb that looks back to speech.
fn names_speaker(text: &str) -> bool {
    let first = first_word(text);
    let mut words = text.split(' ');
    let verb = words.by_ref().take(4).find(|word| !word.starts_with(char::is_uppercase));
    let opens_speech = |word: &str| {
        word.strip_prefix(is_quote).is_some_and(|it| it.starts_with(char::is_uppercase))
    };
    (first == "I" || !Class::of(first).contains(Class::STARTER))
        && verb.is_some_and(|verb| {
            Class::of(first_word(verb)).contains(Class::SPEECH)
                && !(verb.ends_with([',', ':']) && words.next().is_some_and(opens_speech))
        })
}
