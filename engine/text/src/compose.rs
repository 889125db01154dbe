//! One spelling for an accented letter, which Unicode allows as one character or as two.

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The text in normalisation form C.
pub fn composed(text: impl Into<String>) -> String {
    let text = text.into();
    if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() }
}
