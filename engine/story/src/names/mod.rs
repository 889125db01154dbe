//! Steps, literals and goals by name, in both directions.

mod numbers;
mod parse;
mod show;

pub(crate) use parse::position;

/// In a pattern of steps, any argument.
const ANY: &str = "_";
