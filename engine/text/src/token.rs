//! Text to words and marks.

use unicode_segmentation::UnicodeSegmentation;

use crate::marks::is_unspaced;

/// The words and marks of a text, as they are spelt there. Only white space is left out.
///
/// `don't`, `step-mother` and `1,000.50` are one word each, and `...` and `--` one mark each. In
/// scripts written without spaces, each character is a token.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    Tokens { text, at: 0 }
}

#[derive(Clone)]
struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let bytes = self.text.as_bytes();
        let start = self.at + usize::from(*bytes.get(self.at)? == b' ');
        // Most tokens are a few ASCII letters or one mark, and this finds them without a loop.
        if let Some(&window) = bytes[start..].first_chunk::<16>() {
            let letters = leading_letters(window);
            let is_whole = match (letters, window.get(letters)) {
                (0, _) => matches!(window, [b',' | b'.' | b';' | b'"', b' ' | b'A'..=b'z', ..]),
                (_, next) => matches!(next, Some(b' ' | b',' | b'.' | b';' | b'!' | b'?')),
            };
            if is_whole {
                self.at = start + letters.max(1);
                return Some(&self.text[start..self.at]);
            }
        }
        let rest = self.text[start..].trim_start();
        let length = token_length(rest);
        self.at = self.text.len() - rest.len() + length;
        (length > 0).then(|| &rest[..length])
    }
}

/// How many of the bytes, from the first, are ASCII letters.
#[inline]
fn leading_letters(bytes: [u8; 16]) -> usize {
    const ONES: u128 = u128::MAX / 0xff;
    let bytes = u128::from_le_bytes(bytes);
    let lower = (bytes | (ONES * 0x20)) & (ONES * 0x7f);
    // Each sum carries into a byte's top bit if the byte has reached that letter.
    let (from_a, past_z) = (lower + ONES * (0x80 - 0x61), lower + ONES * (0x80 - 0x7b));
    ((!from_a | past_z | bytes) & (ONES * 0x80)).trailing_zeros() as usize / 8
}

fn token_length(text: &str) -> usize {
    match text.chars().next() {
        None => 0,
        Some(mark @ ('.' | '-')) => text.len() - text.trim_start_matches(mark).len(),
        Some(first) if is_letter(first) => word_length(text),
        Some(_) => grapheme_length(text),
    }
}

/// Whether a token is a word or a number, and not a mark.
#[inline]
pub fn is_word(token: &str) -> bool {
    token.starts_with(char::is_alphanumeric)
}

/// The [`tokens`] of a text without its marks.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    tokens(text).filter(|token| is_word(token))
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}

fn word_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut end = 0;
    loop {
        end += bytes[end..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let mut chars = text[end..].chars();
        match chars.next() {
            None | Some(' ') => return end,
            Some(c @ ('\'' | '’' | '-')) if chars.next().is_some_and(is_letter) => {
                end += c.len_utf8();
            }
            // `will-o'-the-wisp`
            Some(c @ ('\'' | '’'))
                if text[end + c.len_utf8()..]
                    .strip_prefix('-')
                    .is_some_and(|it| it.starts_with(is_letter)) =>
            {
                end += c.len_utf8() + 1;
            }
            Some('.' | ',' | ':')
                if bytes[end - 1].is_ascii_digit()
                    && bytes.get(end + 1).is_some_and(u8::is_ascii_digit) =>
            {
                end += 1;
            }
            Some(c) if c.is_ascii() => return end,
            Some(c) if is_letter(c) => end += grapheme_length(&text[end..]),
            // An accent that was typed apart from its ASCII letter.
            Some(_) if bytes[end - 1].is_ascii() && grapheme_length(&text[end - 1..]) > 1 => {
                end += grapheme_length(&text[end - 1..]) - 1;
            }
            Some(_) => return end,
        }
    }
}

fn grapheme_length(text: &str) -> usize {
    match text.as_bytes() {
        [first, second, ..] if first.is_ascii() && second.is_ascii() => 1,
        // Curly quotes and dashes, before ASCII.
        [0xe2, 0x80, 0x90..=0xa7, next, ..] if next.is_ascii() => 3,
        _ => text.graphemes(true).next().map_or(0, str::len),
    }
}
