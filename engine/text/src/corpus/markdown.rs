//! Markdown to the prose in it.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::Story;

/// Drops the markup, headings, images, front matter and fenced code. The title names the story.
pub fn strip(story: Story) -> Story {
    let mut events = Parser::new_ext(&story.text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    let (mut title, mut text) = (None, String::new());
    while let Some(event) = events.next() {
        match event {
            Event::Start(
                tag @ (Tag::Heading { .. }
                | Tag::Image { .. }
                | Tag::MetadataBlock(_)
                | Tag::CodeBlock(CodeBlockKind::Fenced(_))),
            ) => {
                let end = Event::End(tag.to_end());
                let mut inside = String::new();
                events.by_ref().take_while(|e| *e != end).for_each(|e| append(&mut inside, e));
                if matches!(tag, Tag::Heading { level: HeadingLevel::H1, .. }) && !inside.is_empty()
                {
                    title.get_or_insert(inside);
                }
            }
            event => append(&mut text, event),
        }
    }
    Story { name: title.unwrap_or(story.name), text: text.trim().to_owned() }
}

fn append(text: &mut String, event: Event) {
    match event {
        Event::Text(words) | Event::Code(words) => text.push_str(&words),
        Event::SoftBreak | Event::HardBreak => text.push('\n'),
        Event::InlineHtml(tag) if tag.starts_with("<br") => text.push('\n'),
        Event::Start(Tag::List(_))
        | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::CodeBlock) => text.push_str("\n\n"),
        _ => {}
    }
}
