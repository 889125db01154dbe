//! Markdown to the prose in it. Each top heading begins a story.

use std::collections::VecDeque;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::{Reader, Separator, Story, plain::Plain};
use crate::{Error, decode::Lines};

/// A list item such as `Author: Ada` is a credit if it begins with one of these.
const CREDITS: &[&str] =
    &["author", "copyright", "illustrat", "language", "licen", "source", "text", "translat"];

pub struct Markdown {
    parts: Plain,
    /// The level of the headings that begin stories, if the user has said.
    level: Option<HeadingLevel>,
    stories: VecDeque<Story>,
}

impl Markdown {
    pub fn new(separator: Option<Separator>) -> Self {
        let level = match &separator {
            Some(Separator::Mark(mark)) if mark.bytes().all(|it| it == b'#') => {
                mark.len().try_into().ok()
            }
            _ => None,
        };
        Self { parts: Plain::new(separator), level, stories: VecDeque::new() }
    }
}

impl Reader for Markdown {
    fn read(&mut self, lines: &mut Lines) -> Result<Option<Story>, Error> {
        if self.stories.is_empty()
            && let Some((line, text)) = self.parts.part(lines)?
        {
            self.stories = stories(lines.place(line), text.trim_start(), self.level);
        }
        Ok(self.stories.pop_front())
    }

    fn method(&self) -> String {
        format!("Markdown{}", self.parts.parting())
    }
}

/// Drops the markup, headings, images, front matter, fenced code, tables, footnotes and credits.
fn stories(name: String, markdown: &str, level: Option<HeadingLevel>) -> VecDeque<Story> {
    let mut options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_WIKILINKS;
    // The parser would also strike out `~sigh~`.
    options.set(Options::ENABLE_STRIKETHROUGH, markdown.contains("~~"));
    let mut events = Parser::new_ext(markdown, options);
    let top = level.unwrap_or(HeadingLevel::H1);
    let (mut stories, mut story) = (VecDeque::new(), Story { name, text: String::new() });
    let mut items = Vec::new();
    while let Some(event) = events.next() {
        match event {
            Event::Start(
                tag @ (Tag::Heading { .. }
                | Tag::Image { .. }
                | Tag::Table(_)
                | Tag::FootnoteDefinition(_)
                | Tag::Strikethrough
                | Tag::MetadataBlock(_)
                | Tag::CodeBlock(CodeBlockKind::Fenced(_))),
            ) => {
                let end = Event::End(tag.to_end());
                let mut name = String::new();
                events.by_ref().take_while(|e| *e != end).for_each(|e| append(&mut name, e));
                if matches!(tag, Tag::Heading { level, .. } if level <= top) && !name.is_empty() {
                    stories.push_back(std::mem::replace(
                        &mut story,
                        Story { name, text: String::new() },
                    ));
                    items.clear();
                }
            }
            Event::Start(Tag::Item) => items.push(story.text.len()),
            Event::End(TagEnd::Item)
                if let Some(start) =
                    items.pop().filter(|&start| is_credit(&story.text[start..])) =>
            {
                story.text.truncate(start);
            }
            event => append(&mut story.text, event),
        }
    }
    stories.push_back(story);
    stories
}

fn is_credit(item: &str) -> bool {
    let start = &item[..item.floor_char_boundary(20)];
    start.split_once(':').is_some_and(|(label, _)| {
        CREDITS.iter().any(|credit| label.to_lowercase().starts_with(credit))
    })
}

fn append(text: &mut String, event: Event) {
    match event {
        Event::Text(words) | Event::Code(words) => text.push_str(&words),
        Event::SoftBreak | Event::HardBreak => text.push('\n'),
        Event::InlineHtml(tag) if tag.starts_with("<br") => text.push('\n'),
        Event::Start(Tag::List(_))
        | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::CodeBlock)
            if !text.ends_with("\n\n") =>
        {
            text.push_str("\n\n")
        }
        _ => {}
    }
}
