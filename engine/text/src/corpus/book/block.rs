//! A book's text as unwrapped blocks, each judged by its own look.

use crate::marks::{is_quote, is_stop};

/// How a heading begins that has no story under it.
const APPARATUS: &[&str] = &[
    "acknowledgements",
    "acknowledgments",
    "advertisements",
    "anmerkungen",
    "appendix",
    "bibliography",
    "dedication",
    "einleitung",
    "footnote",
    "footnotes",
    "foreword",
    "glossary",
    "index",
    "introduction",
    "introductory",
    "note",
    "notes",
    "préface",
    "preface",
    "vorwort",
];
/// The headings of lists.
const LISTS: &[&str] = &[
    "contents",
    "table of contents",
    "illustrations",
    "list of illustrations",
    "inhalt",
    "inhaltsverzeichnis",
    "table des matières",
    "índice",
    "indice",
];
/// How a paragraph begins that is about the making of the file.
const CREDITS: &[&str] =
    &["produced by", "transcribed from", "transcriber", "e-text prepared", "etext prepared"];
/// How an editor's remark in square brackets begins.
const REMARKS: &[&str] = &["Illustration", "Picture", "Footnote", "Sidenote", "Transcriber"];

/// Lines with no blank one between them.
pub struct Block {
    /// On one line, without italics and an editor's remarks.
    pub text: String,
    /// How many blank lines stand before it.
    pub gap: usize,
    pub look: Look,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// A paragraph, or anything else.
    Text,
    /// Short, and no sentence.
    Heading,
    /// The heading of a preface, notes or the like.
    Apparatus,
    /// The heading of the contents or the illustrations.
    List,
    /// A row of stars.
    Rule,
}

pub fn blocks(text: &str) -> Vec<Block> {
    let text = without_remarks(text);
    let (mut blocks, mut lines) = (Vec::new(), Vec::new());
    // The widest gap around a picture that was dropped is the gap before the next block.
    let (mut gap, mut widest) = (0, usize::MAX);
    for line in text.lines().map(str::trim).chain([""]) {
        if !line.is_empty() {
            widest = widest.max(std::mem::take(&mut gap));
            lines.push(line);
            continue;
        }
        gap += 1;
        let text = clean(&lines.join(" "));
        if !text.is_empty() && !is_aside(&text) {
            let look = look(&text, lines.len());
            blocks.push(Block { text, gap: std::mem::take(&mut widest), look });
        }
        lines.clear();
    }
    blocks
}

/// Puts `_`, which is later cleaned away, in place of each remark and each mark of a footnote.
fn without_remarks(text: &str) -> String {
    const LONGEST: usize = 5000;
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('[') {
        kept.push_str(before);
        let is_remark = REMARKS.iter().any(|remark| after.starts_with(remark));
        let mut depth = 1;
        let end = after.bytes().take(if is_remark { LONGEST } else { 4 }).position(|byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        });
        // A mark that opens a line is the footnote's own, and shows the paragraph for what it is.
        let is_mark = |&end: &usize| {
            is_note_mark(&after[..end]) && !before.trim_end_matches(' ').ends_with('\n')
        };
        let end = end.filter(|end| is_remark || is_mark(end));
        kept.push(if end.is_some() { '_' } else { '[' });
        rest = end.map_or(after, |end| &after[end + 1..]);
    }
    kept + rest
}

fn is_note_mark(text: &str) -> bool {
    (1..=3).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'*')
}

/// Drops italics, and the mark of a footnote that touches a word, as in `end.(1)`.
fn clean(text: &str) -> String {
    fn unmarked(word: &str) -> &str {
        let parts = word.strip_suffix(')').and_then(|word| word.rsplit_once('('));
        parts.filter(|(word, mark)| !word.is_empty() && is_note_mark(mark)).map_or(word, |it| it.0)
    }
    Vec::from_iter(text.replace('_', "").split_whitespace().map(unmarked)).join(" ")
}

/// Whether it is a footnote, a credit or a closing formula.
fn is_aside(text: &str) -> bool {
    let lower = text.to_lowercase();
    let mark = text.strip_prefix(['[', '(']).and_then(|rest| rest.split_once([']', ')']));
    mark.is_some_and(|(mark, _)| is_note_mark(mark))
        || CREDITS.iter().any(|credit| lower.starts_with(credit))
        || (lower.contains("gutenberg") && (lower.contains("project") || lower.contains("projekt")))
        || matches!(text.trim_end_matches('.'), "THE END" | "The End" | "FINIS")
}

fn look(text: &str, lines: usize) -> Look {
    if !text.contains(char::is_alphanumeric) {
        return if text.contains(['*', '-', '=']) { Look::Rule } else { Look::Text };
    }
    if lines > 3 || text.len() > 160 {
        return Look::Text;
    }
    let lower = text.to_lowercase();
    let words: Vec<&str> = crate::words(&lower).collect();
    if LISTS.contains(&&*words.join(" ")) {
        return Look::List;
    }
    let is_capitals = !text.contains(char::is_lowercase);
    let is_title_case = !crate::words(text)
        .any(|it| it.len() > 4 && it.starts_with(char::is_lowercase))
        && crate::words(text).last().is_some_and(|it| !it.starts_with(char::is_lowercase));
    let is_open = lines == 1 && text.ends_with(|c: char| c.is_alphanumeric() || c == ')');
    let is_heading = !text.starts_with(char::is_lowercase)
        && !text.ends_with([',', ';'])
        && (is_capitals || (!text.starts_with(is_quote) && (is_title_case || is_open)));
    let is_apparatus = match words[..] {
        [owner, "note" | "notes" | "preface"] if owner.ends_with("'s") || owner.ends_with("’s") => {
            true
        }
        [first, ..] => APPARATUS.contains(&first),
        [] => false,
    };
    match (is_heading, is_apparatus) {
        (true, true) => Look::Apparatus,
        (true, false) => Look::Heading,
        (false, _) => Look::Text,
    }
}

impl Block {
    /// Whether it is running text, and not a list of titles or a line of a title page.
    pub fn is_prose(&self) -> bool {
        let words = || crate::words(&self.text);
        let capitals = words()
            .filter(|word| word.starts_with(|c: char| c.is_uppercase() || c.is_numeric()))
            .count();
        self.look == Look::Text
            && self.text.contains(is_stop)
            && words().count() >= 8.max(capitals * 2)
    }

    /// The 12 of `12. Rapunzel`.
    pub fn number(&self) -> Option<u32> {
        self.text.split([' ', '.']).next()?.parse().ok()
    }
}
