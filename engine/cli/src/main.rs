//! The storyloom command.
fn main() {}
