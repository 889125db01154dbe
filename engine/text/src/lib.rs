//! Prose as the engine and its plugins see it: files → stories → paragraphs → sentences → tokens,
//! and from tokens back to prose.

#![forbid(unsafe_code)]

mod corpus;
mod decode;
mod english;
mod error;
mod marks;
pub mod names;
mod sentence;
mod spacing;
mod token;

pub use corpus::{Corpus, Counts, Stories, Story};
pub use decode::{Encoding, MAX_TEXT_BYTES, read_text};
pub use error::Error;
pub use sentence::{ends_sentence, paragraphs, sentences};
pub use spacing::{detokenise, join};
pub use token::{is_word, tokens, words};
