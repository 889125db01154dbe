//! The classes of character that splitting and spacing share.

/// Whether it can end a sentence.
pub fn is_stop(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '…' | '‽' | '।' | '॥' | '؟' | '۔' | '։' | '።') || is_wide_stop(c)
}

/// Whether a byte of UTF-8 can be the first of a stop. It spares decoding all the others.
#[inline]
pub fn may_begin_stop(byte: u8) -> bool {
    (byte == b'.') | (byte == b'!') | (byte == b'?') | (byte >= 0xd6)
}

/// Whether it ends a sentence with no space after it.
pub fn is_wide_stop(c: char) -> bool {
    matches!(c, '。' | '！' | '？')
}

/// Whether it is a quotation mark, which by itself may open or close.
pub fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '‘' | '’' | '«' | '»' | '‹' | '›')
}

/// Whether it opens something, and so takes no space after it.
pub fn is_opener(c: char) -> bool {
    matches!(
        c,
        '(' | '[' | '{' | '“' | '‘' | '„' | '‚' | '«' | '‹' | '¿' | '¡' | '「' | '『' | '（'
    )
}

/// Whether it closes something, and so takes no space before it.
pub fn is_closer(c: char) -> bool {
    matches!(c, ')' | ']' | '}' | '”' | '’' | '»' | '›' | '」' | '』' | '）')
}

/// Whether it is written against the word before it.
pub fn is_trailing(c: char) -> bool {
    is_stop(c) || is_closer(c) || matches!(c, ',' | ';' | ':' | '%' | '،' | '؛')
}

/// Whether it belongs to a script that is written without spaces between words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0e00}'..='\u{0eff}' // Thai, Lao
        | '\u{1000}'..='\u{109f}' // Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3001}'..='\u{30ff}' // CJK punctuation, kana
        | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' // Han
        | '\u{ff01}'..='\u{ff9f}' // full-width and half-width forms
    )
}
