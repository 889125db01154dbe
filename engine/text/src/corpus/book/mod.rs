//! Books as Project Gutenberg sets them: tales under headings, inside a licence.

mod block;
mod tales;

use std::collections::VecDeque;

use super::{Reader, Story};
use crate::{Error, decode::Lines};

/// Reads one book at a time, since the whole shows what its headings look like.
pub struct Book {
    /// Whether a mark says where the text starts. Otherwise it starts with the file.
    is_marked: bool,
    tales: VecDeque<Story>,
}

pub fn has_start_mark(head: &str) -> bool {
    head.contains("***") && head.split(['\n', '\r']).any(|line| is_mark(line, "START"))
}

/// Whether it is a line such as `*** START OF THE PROJECT GUTENBERG EBOOK ...`.
fn is_mark(line: &str, which: &str) -> bool {
    line.trim_start().strip_prefix("***").is_some_and(|rest| {
        let rest = rest.trim_start().to_uppercase();
        rest.starts_with(&format!("{which} OF TH")) && rest.contains("PROJECT GUTENBERG")
    })
}

/// Reads up to the next start mark, and through it.
fn skip_header(lines: &mut Lines) -> Result<(), Error> {
    let (mut text, mut start) = (String::new(), 0);
    while lines.append_to(&mut text)? && !is_mark(&text[start..], "START") {
        start = text.len();
    }
    // A long title takes the mark on to another line.
    while text[start..].trim_end().ends_with(|last| last != '*') {
        start = text.len();
        lines.append_to(&mut text)?;
    }
    Ok(())
}

impl Book {
    pub fn new(head: &str) -> Self {
        Self { is_marked: has_start_mark(head), tales: VecDeque::new() }
    }

    /// The text between the next pair of marks, and its first line.
    fn body(&self, lines: &mut Lines) -> Result<Option<(u64, String)>, Error> {
        if self.is_marked {
            skip_header(lines)?;
        }
        let (first_line, mut text) = (lines.line + 1, String::new());
        loop {
            let start = text.len();
            if !lines.append_to(&mut text)? {
                return Ok((start > 0).then_some((first_line, text)));
            }
            if is_mark(&text[start..], "END") {
                text.truncate(start);
                return Ok(Some((first_line, text)));
            }
        }
    }
}

impl Reader for Book {
    fn read(&mut self, lines: &mut Lines) -> Result<Option<Story>, Error> {
        while self.tales.is_empty()
            && let Some((first_line, text)) = self.body(lines)?
        {
            let tales = tales::split(&block::blocks(&text)).into_iter();
            let story = |(title, text): (Option<String>, String)| Story {
                name: title.unwrap_or_else(|| lines.place(first_line)),
                text,
            };
            self.tales.extend(tales.map(story));
        }
        Ok(self.tales.pop_front())
    }

    fn method(&self) -> String {
        "a book, with a story under each heading".into()
    }
}
