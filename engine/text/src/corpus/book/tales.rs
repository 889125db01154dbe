//! Finds the headings that begin tales, and leaves out the rest of the book.

use super::block::{Block, Look};

/// Project Gutenberg puts this many blank lines before a chapter, and two before a part of one.
const CHAPTER_GAP: usize = 4;

/// Each tale's title, if it has one, and its text.
pub fn split(blocks: &[Block]) -> Vec<(Option<String>, String)> {
    let blocks = without_afterword(from_contents(blocks));
    let level = level(blocks);
    let mut sections: Vec<(Option<&Block>, Vec<&Block>)> = vec![(None, Vec::new())];
    for (at, block) in blocks.iter().enumerate() {
        let last = sections.len() - 1;
        let (heading, body) = &mut sections[last];
        let in_list = heading.is_some_and(|it| it.look == Look::List);
        let is_next = || {
            heading.and_then(Block::number).is_some_and(|it| block.number() == it.checked_add(1))
        };
        let opens_prose = || blocks.get(at + 1).is_some_and(Block::is_prose);
        let is_apart = block.gap >= level.min(2);
        let begins = match block.look {
            Look::Heading => {
                block.gap >= level || (is_apart && is_next()) || (in_list && opens_prose())
            }
            Look::Apparatus => is_apart || (in_list && opens_prose()),
            Look::List => true,
            Look::Text | Look::Rule => false,
        };
        // A list with no heading after it must not swallow the story.
        let ends_list = in_list && block.is_prose() && block.gap >= 2 && opens_prose();
        // A heading inside a tale, or a subtitle, is no part of its prose.
        let is_subheading = is_apart || (body.is_empty() && !crate::ends_sentence(&block.text));
        if begins {
            sections.push((Some(block), Vec::new()));
        } else if ends_list {
            sections.push((None, vec![block]));
        } else if block.look == Look::Text || (block.look != Look::Rule && !is_subheading) {
            body.push(block);
        }
    }
    sections.retain(|(heading, body)| {
        heading.is_none_or(|it| it.look == Look::Heading) && body.iter().any(|it| it.is_prose())
    });
    let tale = |(heading, body): (Option<&Block>, Vec<&Block>)| {
        let text = Vec::from_iter(body.iter().map(|block| &*block.text)).join("\n\n");
        (heading.map(|it| it.text.trim_end_matches('.').to_owned()), text)
    };
    sections.into_iter().map(tale).collect()
}

/// The gap before this book's tales: the widest that a fair share of its headings have.
fn level(blocks: &[Block]) -> usize {
    let headings = || {
        let has_text = |at: usize| blocks[at + 1..].iter().take(3).any(Block::is_prose);
        (1..blocks.len()).filter(move |&at| blocks[at].look == Look::Heading && has_text(at))
    };
    let gaps: Vec<usize> = headings().map(|at| blocks[at].gap).collect();
    let count = |gap: usize| gaps.iter().filter(|&&it| it >= gap).count();
    let is_common = |&gap: &usize| count(gap) > 0 && count(gap) * 10 >= count(2);
    // Where no gap is wider than another, only several headings in capitals are to be trusted.
    let in_capitals =
        headings().filter(|&at| !blocks[at].text.contains(char::is_lowercase)).count();
    let even = if in_capitals > 2 && in_capitals * 2 > gaps.len() { 1 } else { CHAPTER_GAP };
    (2..=CHAPTER_GAP).rev().find(is_common).unwrap_or(even)
}

/// What stands before the contents is the title page and the prefaces.
fn from_contents(blocks: &[Block]) -> &[Block] {
    let length = |blocks: &[Block]| blocks.iter().map(|block| block.text.len()).sum::<usize>();
    let list = blocks.iter().position(|block| block.look == Look::List);
    &blocks[list.filter(|&at| length(&blocks[..at]) * 10 < length(blocks)).unwrap_or(0)..]
}

/// A few lines that follow a last rule and give dates are the editor's or the printer's.
fn without_afterword(blocks: &[Block]) -> &[Block] {
    const LONGEST: usize = 4;
    let is_year = |word: &str| word.parse().is_ok_and(|year: u32| (1450..2100).contains(&year));
    let is_note = |block: &Block| {
        crate::words(&block.text).any(is_year) || block.text.to_lowercase().starts_with("printed ")
    };
    let rule = blocks.iter().rposition(|block| block.look == Look::Rule);
    let rule =
        rule.filter(|&at| blocks.len() - at <= LONGEST && blocks.get(at + 1).is_some_and(is_note));
    &blocks[..rule.unwrap_or(blocks.len())]
}
