//! The text of the files that were read, so that a page can show the line of a step or a mistake.

use std::collections::BTreeMap;

use serde::Serialize;
use storyloom_runtime::Bundle;
use storyloom_script::Sources;
use storyloom_story::{Origin, Problem};
use storyloom_text::read_text;

/// How many lines are shown on each side of a mistake, and of a definition in all.
const AROUND: usize = 1;
const DEFINITION: usize = 14;
/// A longer line is cut short.
const CHARACTERS: usize = 300;

/// By the names that origins give them.
#[derive(Default)]
pub struct Texts(BTreeMap<String, String>);

/// Some lines of a file, the `first` of which has this number.
#[derive(Serialize)]
pub struct Excerpt<'a> {
    first: usize,
    lines: Vec<&'a str>,
}

/// A problem, with the lines about its place.
#[derive(Serialize)]
pub struct Shown<'a> {
    #[serde(flatten)]
    problem: storyloom_author::record::ProblemRecord<'a>,
    source: Option<Excerpt<'a>>,
}

impl Texts {
    pub(super) fn read(sources: &Sources, bundle: Bundle) -> Self {
        let bundled = bundle.worlds.iter().map(|it| (it.name.to_owned(), it.text.to_owned()));
        let files = sources.paths().filter(|path| path.is_file()).filter_map(|path| {
            Some((path.display().to_string(), read_text(path, Default::default()).ok()?))
        });
        Self(bundled.chain(files).collect())
    }

    /// From an origin to the next line that is blank, or is indented no deeper and begins a word.
    pub fn definition(&self, origin: &Origin) -> Option<Excerpt<'_>> {
        let mut excerpt = self.excerpt(origin, origin.line, DEFINITION)?;
        let depth = |line: &str| line.len() - line.trim_start().len();
        let own = depth(excerpt.lines[0]);
        let rest = excerpt.lines[1..].iter().take_while(|line| {
            let first = line.trim_start().chars().next();
            first.is_some_and(|it| depth(line) > own || "})".contains(it))
        });
        excerpt.lines.truncate(1 + rest.count());
        Some(excerpt)
    }

    pub fn problems<'a>(&'a self, problems: &'a [Problem]) -> Vec<Shown<'a>> {
        let around = |at: &Origin| {
            let first = at.line.saturating_sub(AROUND).max(1);
            self.excerpt(at, first, at.line + AROUND + 1 - first)
        };
        let records = storyloom_author::record::problems(problems).into_iter().zip(problems);
        let shown = records.map(|(record, problem)| Shown {
            problem: record,
            source: problem.origin.as_ref().and_then(around),
        });
        shown.collect()
    }

    fn excerpt(&self, origin: &Origin, first: usize, count: usize) -> Option<Excerpt<'_>> {
        let lines = self.0.get(&*origin.file)?.lines().skip(first.checked_sub(1)?).take(count);
        let lines = Vec::from_iter(lines.map(|it| &it[..it.floor_char_boundary(CHARACTERS)]));
        (!lines.is_empty()).then_some(Excerpt { first, lines })
    }
}
