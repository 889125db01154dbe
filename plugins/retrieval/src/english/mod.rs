//! As much English grammar as reranking and adaptation need, by word lists and position.

mod form;
pub mod lists;
mod pronouns;
mod quotes;
mod sentence;
pub mod verbs;

pub use form::Form;
pub use pronouns::{Case, Person};
pub use quotes::{Quote, Speech, closer};
pub use sentence::{Sentence, Token};
