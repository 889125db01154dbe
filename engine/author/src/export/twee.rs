//! A branching story as Twee 3, in the markup of Harlowe, which is Twine's default story format.

use indexmap::IndexSet;
use serde_json::json;
use storyloom_runtime::Digest;

use super::{Branching, Passage, one_line};

const HARLOWE: &str = "3.3.9";
/// The distance between passages on Twine's map, on which each is 100 wide and high.
const SPACING: (usize, usize) = (150, 200);

pub fn write(story: &Branching) -> String {
    let start = name(&story.passages[0]);
    let data = json!({"ifid": ifid(story), "format": "Harlowe", "format-version": HARLOWE, "start": start});
    let mut twee = format!(":: StoryTitle\n{}\n\n:: StoryData\n{data:#}\n", title(&story.title));
    for level in story.passages.chunk_by(|a, b| a.depth == b.depth) {
        for (index, passage) in level.iter().enumerate() {
            let paragraphs = passage.paragraphs();
            let tags = paragraphs.iter().flat_map(|it| &it.tags);
            let tags = tags.map(|(name, value)| format!("{}:{}", word(name), word(value)));
            let tags = Vec::from_iter(IndexSet::<String>::from_iter(tags)).join(" ");
            let tags = if tags.is_empty() { tags } else { format!(" [{tags}]") };
            let (x, y) = (100 + index * SPACING.0, 100 + passage.depth * SPACING.1);
            twee += &format!("\n:: {}{tags} {{\"position\":\"{x},{y}\"}}\n", name(passage));

            let links = passage.choices.iter().map(|choice| {
                format!("[[{}->{}]]", escape(&choice.label), name(&story.passages[choice.to]))
            });
            let mut blocks = Vec::from_iter(paragraphs.iter().map(|it| escape(&it.text)));
            blocks.push(Vec::from_iter(links).join("\n"));
            blocks.retain(|block| !block.is_empty());
            twee += &(blocks.join("\n\n") + "\n");
        }
    }
    twee
}

/// Harlowe reads `_word` as a variable, even in a link's target.
fn name(passage: &Passage) -> String {
    passage.name.replace('_', " ")
}

/// A UUID of version 4, as the Treaty of Babel asks. It outlasts edits, since Twine and its story
/// formats know a story by it.
fn ifid(story: &Branching) -> String {
    let hex = Digest::of(&(&story.title, &story.player)).to_string().to_uppercase();
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

/// Punctuation becomes a character reference, except where it can be no part of any markup.
fn escape(line: &str) -> String {
    let chars = Vec::from_iter(line.chars());
    let is_word = |at: usize| chars.get(at).is_some_and(|c| c.is_alphanumeric());
    let piece = |(at, &c): (usize, &char)| {
        let previous = at.checked_sub(1);
        let is_plain = match c {
            ',' | ';' | '!' | '"' | ')' => true,
            // `::` would begin a passage, `0.` a list, `''` bold type and `?name` a hook's name.
            ':' => at > 0,
            '.' => !line.starts_with("0.") || at > 1,
            '\'' => previous.is_none_or(|it| chars[it] != '\''),
            '?' => !is_word(at + 1),
            '-' => previous.is_some_and(is_word) && is_word(at + 1),
            _ => !c.is_ascii_punctuation(),
        };
        if is_plain { c.to_string() } else { format!("&#{};", u32::from(c)) }
    };
    chars.iter().enumerate().map(piece).collect()
}

/// A tag has no spaces, so it is percent-encoded. With its colon it is none of the special tags.
fn word(text: &str) -> String {
    let piece = |c: char| match c.is_alphanumeric() || "-_./".contains(c) {
        true => c.to_string(),
        false => c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
    };
    text.chars().map(piece).collect()
}

/// A title has no escapes, and compilers paste it into the page, so what could be markup there is
/// set in its full-width form.
fn title(text: &str) -> String {
    let wide = |(at, c): (usize, char)| match "<>{}$".contains(c) || (at, c) == (0, ':') {
        true => char::from_u32(u32::from(c) + 0xfee0).unwrap_or(c),
        false => c,
    };
    let title = String::from_iter(one_line(text).trim().char_indices().map(wide));
    if title.is_empty() { "Untitled".to_owned() } else { title }
}
