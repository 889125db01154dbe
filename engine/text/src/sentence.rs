//! Text to paragraphs and sentences. The word lists are English; the marks are those of any script.

use crate::marks::{is_closer, is_opener, is_quote, is_stop, is_wide_stop};

/// Abbreviations that stand before a name, and so never end a sentence.
const TITLES: &[&str] = &[
    "capt", "col", "dr", "fr", "gen", "gov", "hon", "lt", "messrs", "mlle", "mme", "mr", "mrs",
    "ms", "mt", "prof", "rev", "sgt", "ste",
];

/// Abbreviations that may or may not end one.
const ABBREVIATIONS: &[&str] = &[
    "approx", "ave", "bros", "cf", "ch", "co", "corp", "dept", "esq", "etc", "ft", "inc", "jr",
    "lb", "lbs", "ltd", "oz", "pp", "rd", "sr", "st", "viz", "vol", "vs",
];

/// Words that have a capital only at the start of a sentence.
const STARTERS: &[&str] = &[
    "A", "After", "And", "Are", "As", "At", "But", "Did", "Do", "For", "He", "Her", "His", "How",
    "If", "In", "Is", "It", "My", "No", "Now", "On", "She", "So", "That", "The", "Then", "There",
    "They", "This", "We", "What", "When", "Where", "Who", "Why", "Yes", "You",
];

/// Verbs that tie a speaker to the speech before: `"Run!" Ada cried.`
const SPEECH_VERBS: &[&str] = &[
    "added",
    "answered",
    "asked",
    "asks",
    "called",
    "cried",
    "demanded",
    "exclaimed",
    "inquired",
    "muttered",
    "replied",
    "said",
    "says",
    "screamed",
    "shouted",
    "whispered",
    "yelled",
];

/// Splits a text into paragraphs at blank lines, and each into sentences. None of these is empty.
///
/// Hard wraps are undone: each run of white space becomes one space.
pub fn paragraphs(text: &str) -> Vec<Vec<String>> {
    let mut paragraphs = Vec::new();
    let mut paragraph = String::new();
    for line in text.lines().map(str::trim).chain([""]) {
        if !line.is_empty() {
            append_words(&mut paragraph, line);
        } else if !paragraph.is_empty() {
            paragraphs.push(split(&paragraph));
            paragraph.clear();
        }
    }
    paragraphs
}

/// The sentences of all of a text's [`paragraphs`].
pub fn sentences(text: &str) -> Vec<String> {
    paragraphs(text).into_iter().flatten().collect()
}

/// Whether a text stops at the end of a sentence or paragraph, and not in mid-sentence.
///
/// An empty text does, since it leaves nothing unfinished.
pub fn ends_sentence(text: &str) -> bool {
    let body = text.trim_end();
    if body.is_empty() || text[body.len()..].matches('\n').count() > 1 {
        return true;
    }
    let stopped = body.trim_end_matches(may_close);
    let before = stopped.trim_end_matches(is_stop);
    match &body[before.len()..] {
        "." => !is_title(last_word(before)) && last_word(before) != "St",
        _ => before.len() < stopped.len(),
    }
}

fn append_words(paragraph: &mut String, line: &str) {
    let mut append = |words: &str| {
        if !paragraph.is_empty() {
            paragraph.push(' ');
        }
        paragraph.push_str(words);
    };
    // Most lines are spaced rightly already, and can be copied whole.
    if line.contains("  ") || line.contains(|c: char| c != ' ' && c.is_whitespace()) {
        line.split_whitespace().for_each(append);
    } else {
        append(line);
    }
}

/// Splits a paragraph whose words are one space apart.
fn split(paragraph: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    let (mut start, mut at) = (0, 0);
    while let Some(found) = paragraph[at..].find(is_stop) {
        let (before, rest) = paragraph[start..].split_at(at + found - start);
        let ending = Ending::read(before, rest);
        at = paragraph.len() - ending.after.len();
        if ending.is_boundary() {
            sentences.push(paragraph[start..at].trim_start().to_owned());
            start = at;
        }
    }
    if start < paragraph.len() {
        sentences.push(paragraph[start..].trim_start().to_owned());
    }
    sentences
}

/// A place where a sentence may end.
struct Ending<'a> {
    /// The sentence so far.
    before: &'a str,
    /// One or more stops, such as `?!` or `. . .`.
    stops: &'a str,
    /// The quotes and brackets that close after them.
    closers: &'a str,
    /// The rest of the paragraph.
    after: &'a str,
}

impl<'a> Ending<'a> {
    fn read(before: &'a str, rest: &'a str) -> Self {
        let mut tail = rest.trim_start_matches(is_stop);
        while let Some(more) = tail.strip_prefix(" .") {
            tail = more.trim_start_matches(is_stop);
        }
        let stops = &rest[..rest.len() - tail.len()];
        // With no space to go by, only a mark that always closes can be taken to.
        let mut after = tail.trim_start_matches(if stops.ends_with(is_wide_stop) {
            is_closer
        } else {
            may_close
        });
        // French sets its closing quote apart, and so do nested quotes.
        while let Some(more) = after.strip_prefix(' ').and_then(|rest| rest.strip_prefix(may_close))
            && (more.is_empty() || more.starts_with(' '))
            && !after.starts_with(" «")
        {
            after = more;
        }
        Self { before, stops, closers: &tail[..tail.len() - after.len()], after }
    }

    fn is_boundary(&self) -> bool {
        if self.stops.ends_with(is_wide_stop) {
            return true;
        }
        let Some(next) = self.after.strip_prefix(' ') else { return false };
        let next = next.trim_start_matches(|c| is_opener(c) || is_quote(c));
        let word = last_word(self.before);
        if self.stops == "." && self.closers.is_empty() {
            return match word {
                _ if is_title(word) => false,
                // The pronoun, unless it follows a name.
                "I" if last_word(self.before.trim_end_matches([' ', 'I']))
                    .starts_with(char::is_lowercase) =>
                {
                    true
                }
                _ if is_abbreviation(word) => begins_with_starter(next),
                "No" | "no" => !next.starts_with(|c: char| c.is_ascii_digit()),
                // The number of a list's item.
                _ => word != self.before.trim_start() || word.parse::<u8>().is_err(),
            };
        }
        let trails_off = matches!(self.stops, "..." | ". . ." | "…") && self.closers.is_empty();
        let is_speech = self.closers.contains(is_quote) && !self.stops.ends_with('.');
        !(self.before.is_empty()
            || next.starts_with(char::is_lowercase)
            || (trails_off && first_word(next) == "I")
            || (is_speech && names_speaker(next)))
    }
}

fn may_close(c: char) -> bool {
    is_closer(c) || is_quote(c) || matches!(c, '_' | '*')
}

/// The word that a text ends with, and the stops inside it: `U.S` of `the U.S`.
fn last_word(text: &str) -> &str {
    // No abbreviation is longer, and the bound keeps a text without spaces from taking long.
    const LONGEST: usize = 16;
    let inside = |&(_, c): &(usize, char)| c.is_alphanumeric() || matches!(c, '.' | '\'' | '’');
    let start = text.char_indices().rev().take(LONGEST).take_while(inside).last();
    start.map_or("", |(start, _)| text[start..].trim_start_matches(['\'', '’']))
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()
}

fn is_title(word: &str) -> bool {
    TITLES.iter().any(|title| title.eq_ignore_ascii_case(word))
}

fn is_abbreviation(word: &str) -> bool {
    let is_initial = |part: &str| {
        let mut chars = part.chars();
        chars.next().is_some_and(|c| c.is_uppercase() || c.is_lowercase()) && chars.next().is_none()
    };
    word.split('.').all(is_initial) || ABBREVIATIONS.iter().any(|a| a.eq_ignore_ascii_case(word))
}

fn begins_with_starter(text: &str) -> bool {
    let word = first_word(text);
    // `A.` is another initial.
    (STARTERS.contains(&word) || word == "I") && !text[word.len()..].starts_with('.')
}

/// Whether a text begins with a name of up to three words and then a verb of speech.
fn names_speaker(text: &str) -> bool {
    let is_name = |word: &&str| word.starts_with(char::is_uppercase);
    !STARTERS.contains(&first_word(text))
        && (text.split(' ').take(4).find(|word| !is_name(word)))
            .is_some_and(|verb| SPEECH_VERBS.contains(&first_word(verb)))
}
