//! Prose as the engine and its plugins see it: files → stories → paragraphs → sentences → tokens,
//! and from tokens back to prose.

#![forbid(unsafe_code)]

mod compose;
mod corpus;
mod decode;
mod duplicates;
pub mod english;
mod error;
mod marks;
mod mix;
pub mod names;
pub mod quotes;
mod sentence;
mod source;
mod spacing;
mod split;
mod survey;
mod token;

pub use compose::composed;
pub use corpus::{Corpus, Format, Layout, Separator, Sheet, Stories, Story, csv};
pub use decode::{Encoding, MAX_TEXT_BYTES, read_standard_input, read_text, read_text_up_to};
pub use duplicates::{Duplicates, MAX_SKETCHES, Overlap};
pub use english::is_function_word;
pub use error::Error;
pub use mix::mix;
pub use sentence::{ends_sentence, for_each_paragraph, paragraphs, sentences};
pub use spacing::{detokenise, join};
pub use split::Shares;
pub use survey::{Lengths, Sample, Survey};
pub use token::{is_word, tokens, words};
