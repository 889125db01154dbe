//! Plain text: one story a file, or stories with a separator between them.

use std::collections::VecDeque;

use super::{Reader, Separator, Story};
use crate::{Error, decode::Lines};

const END_OF_TEXT: &str = "<|endoftext|>";

pub struct Plain {
    separator: Option<Separator>,
    /// What follows each separator in the line last read.
    rest: VecDeque<String>,
}

impl Plain {
    pub fn new(separator: Option<Separator>) -> Self {
        Self { separator, rest: VecDeque::new() }
    }

    /// Reads up to the next separator. Gives the text, and the line of its first word.
    pub fn part(&mut self, lines: &mut Lines) -> Result<Option<(u64, String)>, Error> {
        let mut text = self.rest.pop_front().unwrap_or_default();
        let mut first_line = (!text.trim().is_empty()).then_some(lines.line);
        let mut separated = !self.rest.is_empty();
        while !separated {
            let start = text.len();
            if !lines.append_to(&mut text)? {
                break;
            }
            if let Some(kept) = self.cut(&text[start..]) {
                text.truncate(start + kept);
                separated = true;
            }
            if first_line.is_none() && !text[start..].trim().is_empty() {
                first_line = Some(lines.line);
            }
        }
        Ok(first_line.or(separated.then_some(lines.line)).map(|line| (line, text)))
    }

    /// If a line ends a story, how much of it belongs to that story.
    fn cut(&mut self, line: &str) -> Option<usize> {
        let (tag, kept) = match &self.separator {
            // Only a tag is sure to be no part of the prose around it.
            Some(Separator::Mark(tag)) if tag.starts_with('<') && line.contains(tag) => {
                (&**tag, None)
            }
            Some(Separator::Mark(mark)) if line.trim() == mark => return Some(0),
            Some(Separator::Blank) if line.trim().is_empty() => return Some(0),
            Some(Separator::Line) => (END_OF_TEXT, Some(line.len())),
            _ => (END_OF_TEXT, None),
        };
        let Some(at) = line.contains('<').then(|| line.find(tag)).flatten() else { return kept };
        self.rest.extend(line[at..].split(tag).skip(1).map(str::to_owned));
        self.rest.extend(kept.map(|_| String::new()));
        Some(at)
    }

    /// What parts its stories, as the end of a description.
    pub fn parting(&self) -> String {
        self.separator
            .as_ref()
            .map_or_else(String::new, |it| format!(", with {it} between stories"))
    }
}

impl Reader for Plain {
    fn read(&mut self, lines: &mut Lines) -> Result<Option<Story>, Error> {
        Ok(self.part(lines)?.map(|(line, text)| Story { name: lines.place(line), text }))
    }

    fn method(&self) -> String {
        format!("plain text{}", self.parting())
    }
}
