//! Tables, and the forms that they are given in. In each form, a user's text stays text.

pub mod csv;
mod html;
mod markup;
mod plot;
mod table;
mod terminal;
#[cfg(test)]
mod tests;

pub use html::page;
pub use table::{Cell, Column, Figure, Role, Table, json_line};

/// A generator's text must neither break a layout nor command a terminal.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
