//! Steps, literals and goals by name, in both directions.

mod parse;
mod show;

/// In a pattern of steps, any argument.
const ANY: &str = "_";
