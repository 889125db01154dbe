//! As much English grammar as reranking and adaptation need, by word lists and position.

mod form;
pub mod lists;
mod sentence;
pub mod verbs;

pub use form::Form;
pub use sentence::{Sentence, Token, pass};
pub use storyloom_text::{
    english::{Case, Person},
    quotes::{Quote, Speech},
};
