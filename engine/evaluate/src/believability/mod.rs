//! Riedl and Young's study of believability: questionnaires out, ratings in, and their analysis.
//!
//! A [`Key`] lists each condition's question-answer pairs with QUEST's labels. [`forms`] gives each
//! rater a condition and an order, [`Ratings`] collects what they said, and [`analyse`] compares.

mod analysis;
mod forms;
mod key;
mod ratings;
mod scale;
mod sheets;
mod tables;
#[cfg(test)]
mod tests;

pub use analysis::{Analysis, Cell, Comparison, Group, PairSet, analyse};
pub(crate) use forms::{ADVICE, EXAMPLES};
pub use forms::{Form, forms, materials};
pub use key::{Condition, Item, Key, MOST_PAIRS, Pair, Treatment};
pub use ratings::{Rater, Ratings};
pub use scale::Goodness;
pub(crate) use tables::Figures;
