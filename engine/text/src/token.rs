//! Text to words and marks.

use unicode_segmentation::UnicodeSegmentation;

use crate::marks::is_unspaced;

/// The words and marks of a text, as they are spelt there. Only white space is left out.
///
/// `don't`, `step-mother` and `1,000.50` are one word each, and `...` and `--` one mark each. In
/// scripts written without spaces, each character is a token.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let length = match rest.chars().next()? {
            mark @ ('.' | '-') => rest.len() - rest.trim_start_matches(mark).len(),
            first if is_letter(first) => word_length(rest),
            _ => grapheme_length(rest),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(token)
    })
}

/// Whether a token is a word or a number, and not a mark.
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
        _ => text.graphemes(true).next().map_or(0, str::len),
    }
}
