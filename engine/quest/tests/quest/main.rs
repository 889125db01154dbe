//! Structures and their search, against what Riedl and Young report.

mod planned;
mod written;

use storyloom_quest::{Category, Structure};

/// The legal answers' numbers, each with its distance, nearest first.
fn search(structure: &Structure, category: Category, number: u32) -> Vec<(u32, usize)> {
    let found = structure.search(category, structure.numbered(number).unwrap());
    let mut found = Vec::from_iter(found.into_iter().map(|(it, far)| (structure[it].number, far)));
    found.sort_by_key(|it| it.1);
    found
}
