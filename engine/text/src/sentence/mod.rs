//! Text to paragraphs and sentences. The word lists are English; the marks are those of any script.

mod ending;
mod list;

use ending::{Ending, last_word, may_close};

use crate::{
    english::Class,
    marks::{is_stop, is_unspaced, may_begin_stop},
};

/// Splits a text into paragraphs at blank lines, and each into sentences. None of these is empty.
///
/// Hard wraps are undone: each run of white space becomes one space.
pub fn paragraphs(text: &str) -> Vec<Vec<String>> {
    let mut paragraphs = Vec::new();
    for_each_paragraph(text, |sentences| {
        paragraphs.push(sentences.iter().map(|&sentence| sentence.to_owned()).collect());
    });
    paragraphs
}

/// The sentences of all of a text's [`paragraphs`].
pub fn sentences(text: &str) -> Vec<String> {
    let mut all = Vec::new();
    for_each_paragraph(text, |sentences| all.extend(sentences.iter().map(|&it| it.to_owned())));
    all
}

/// Lends out the sentences of each of a text's [`paragraphs`], and so saves copying them.
pub fn for_each_paragraph(text: &str, mut visit: impl FnMut(&[&str])) {
    let mut unwrapped = String::new();
    let (mut start, mut line_start) = (0, 0);
    let mut finish = |paragraph: &str| {
        let paragraph = single_spaced(paragraph.trim(), &mut unwrapped);
        if !paragraph.is_empty() {
            visit(&split(paragraph));
        }
    };
    for line_end in memchr::memchr_iter(b'\n', text.as_bytes()) {
        if text[line_start..line_end].trim_start().is_empty() {
            finish(&text[start..line_start]);
            start = line_end;
        }
        line_start = line_end + 1;
    }
    finish(&text[start..]);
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
    match (&body[before.len()..], last_word(before)) {
        (".", word) => {
            !Class::of(word).contains(Class::ABBREVIATED) && !matches!(word, "St" | "Mt")
        }
        _ => before.len() < stopped.len(),
    }
}

/// Whether a word or a dot that ends at a byte of a text would be read on from, as in mid-sentence.
pub(crate) fn runs_on(text: &str, end: usize) -> bool {
    match text[..end].strip_suffix('.') {
        Some(before) => !Ending::read(before, &text[before.len()..]).is_boundary(),
        None => text[..end].ends_with(char::is_alphanumeric),
    }
}

/// A paragraph with one space between its words. Most need no copying into `buffer`.
fn single_spaced<'a>(paragraph: &'a str, buffer: &'a mut String) -> &'a str {
    if !may_be_oddly_spaced(paragraph) {
        return paragraph;
    }
    buffer.clear();
    for line in paragraph.lines().map(str::trim) {
        // Chinese and Japanese are wrapped where there was no space.
        if line.starts_with(is_unspaced) && buffer.trim_end().ends_with(is_unspaced) {
            buffer.pop();
        }
        let mut append = |words: &str| buffer.extend([words, " "]);
        if may_be_oddly_spaced(line) {
            line.split_whitespace().for_each(&mut append);
        } else {
            append(line);
        }
    }
    buffer.trim_end()
}

/// Whether a trimmed text may have two spaces in a row, or any other white space.
fn may_be_oddly_spaced(text: &str) -> bool {
    let bytes = text.as_bytes();
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    // With no early exit and no branch, the compiler takes many bytes at a time.
    let narrow = pairs.fold(false, |odd, (&a, &b)| odd | (a < b' ') | ((a == b' ') & (b == b' ')));
    let is_wide = |at: usize| text[at..].starts_with(char::is_whitespace);
    narrow
        || !text.is_ascii()
            && (memchr::memchr3_iter(0xe1, 0xe2, 0xe3, bytes).any(is_wide)
                || memchr::memchr_iter(0xc2, bytes).any(is_wide))
}

/// Splits a paragraph whose words are one space apart.
fn split(paragraph: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    for (item, marker) in list::items(paragraph) {
        let (mut start, mut at) = (0, marker);
        while let Some(stop) = next_stop(item, at) {
            let ending = Ending::read(item[start..stop].trim_start(), &item[stop..]);
            at = item.len() - ending.after.len();
            if ending.is_boundary() {
                sentences.push(item[start..at].trim_start());
                start = at;
            }
        }
        if start < item.len() {
            sentences.push(item[start..].trim_start());
        }
    }
    sentences
}

fn next_stop(text: &str, from: usize) -> Option<usize> {
    const STRIDE: usize = 16;
    let bytes = text.as_bytes();
    let is_at = |&at: &usize| may_begin_stop(bytes[at]) && text[at..].starts_with(is_stop);
    let (strides, rest) = bytes[from..].as_chunks::<STRIDE>();
    let may_hold =
        |stride: &[u8; STRIDE]| stride.iter().fold(false, |any, &b| any | may_begin_stop(b));
    let mut starts = (from..).step_by(STRIDE).zip(strides).filter(|(_, stride)| may_hold(stride));
    (starts.find_map(|(start, _)| (start..start + STRIDE).find(is_at)))
        .or_else(|| (bytes.len() - rest.len()..bytes.len()).find(is_at))
}
