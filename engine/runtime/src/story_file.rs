//! Reads the stories in a file: `tell`'s JSON, a Glaive solution, or prose.

use std::{collections::BTreeMap, path::Path};

use serde::Deserialize;
use storyloom_story::{Branch, NamedStep, Origin, Problem, Story, World, pddl};

use crate::{Result, Settings, error::line_at, host::Job, prose};

/// The line that `tell` puts between two stories.
const BETWEEN: &str = "* * *";

/// One story of a file.
pub(crate) struct Found {
    /// Where it begins.
    pub origin: Origin,
    /// Its steps, if their names are the world's.
    pub story: std::result::Result<Story, Problem>,
    /// In prose, where each step is told, and what could not be read.
    pub places: Vec<Origin>,
    pub doubts: Vec<Problem>,
}

impl Found {
    fn new(origin: Origin, story: std::result::Result<Story, Problem>) -> Self {
        Self { origin, story, places: Vec::new(), doubts: Vec::new() }
    }
}

pub(crate) fn read(
    path: &Path,
    world: &World,
    settings: &Settings,
    job: &Job,
) -> Result<Vec<Found>> {
    let text = storyloom_text::read_text(path, settings.encoding.unwrap_or_default())?;
    let source = pddl::Source { file: &path.to_string_lossy(), text: &text };
    let top = Origin { file: source.file.into(), line: 1 };
    let found = match source.text.trim_start().chars().next() {
        Some('{') => read_json(source, world)?,
        Some('(' | ';') => {
            vec![Found::new(top.clone(), Ok(pddl::read_solution(source, world)?.into()))]
        }
        _ => read_prose(source, world, settings, job)?,
    };
    if found.is_empty() {
        let message = "a story is prose, the output of `tell --json` or a Glaive solution, and this has no words";
        return Err(Problem::at(&top, message).into());
    }
    Ok(found)
}

fn read_prose(
    source: pddl::Source,
    world: &World,
    settings: &Settings,
    job: &Job,
) -> Result<Vec<Found>> {
    let mut reader = prose::reader(world, &*settings.open_style()?)?;
    let lines: Vec<_> = source.text.lines().collect();
    let (mut stories, mut before) = (Vec::new(), 0);
    for lines in lines.split(|line| line.trim() == BETWEEN) {
        let reading = prose::read(&mut reader, &lines.join("\n"), job)?;
        let at = |sentence: usize| Origin {
            file: source.file.into(),
            line: before + reading.lines[sentence],
        };
        let sentences = reading.narration.sentences.iter().enumerate();
        if lines.iter().any(|line| line.contains(char::is_alphanumeric)) {
            stories.push(Found {
                places: sentences.flat_map(|(index, it)| vec![at(index); it.steps.len()]).collect(),
                doubts: reading
                    .doubts
                    .iter()
                    .map(|it| Problem::at(&at(it.sentence), &it.message))
                    .collect(),
                ..Found::new(at(0), Ok(reading.steps.clone().into()))
            });
        }
        before += lines.len() + 1;
    }
    Ok(stories)
}

/// The objects may be one to a line or spread over many.
fn read_json(pddl::Source { file, text }: pddl::Source, world: &World) -> Result<Vec<Found>> {
    let at = |line| Origin { file: file.into(), line };
    let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Told>();
    let (mut stories, mut line, mut counted) = (Vec::new(), 1, 0);
    loop {
        let start = text.len() - text[objects.byte_offset()..].trim_start().len();
        line += line_at(&text[counted..], start - counted) - 1;
        counted = start;
        let told = objects.next().transpose().map_err(|error| {
            let line = if error.is_eof() { line } else { error.line() };
            Problem::at(&at(line), format!("this is not the JSON of a story: {error}"))
        })?;
        let Some(told) = told else { return Ok(stories) };
        // A story may be one long line, so a wrong name is placed by its step.
        let story = told.story().try_map(|(index, step)| {
            world.parse_step(step).map_err(|problem| Problem {
                message: format!("step {}: {}", index + 1, problem.message),
                ..problem
            })
        });
        stories.push(Found::new(at(line), story));
    }
}

/// The part of `tell`'s JSON that says what happens. The rest is derived again.
#[derive(Deserialize)]
struct Told {
    steps: Vec<ToldStep>,
}

#[derive(Deserialize)]
struct ToldStep {
    #[serde(flatten)]
    step: NamedStep,
    happens: Option<bool>,
    branch: Option<usize>,
}

impl Told {
    /// Imagined steps fork from the real ones before them. Unless numbered, a run is one branch.
    /// Each step keeps its index in the file.
    fn story(self) -> Story<(usize, NamedStep)> {
        let (mut steps, mut branches) = (Vec::new(), BTreeMap::new());
        for (index, ToldStep { step, happens, branch }) in self.steps.into_iter().enumerate() {
            let step = (index, step);
            if happens == Some(false) {
                let fork = steps.len();
                let new = Branch { fork, steps: Vec::new() };
                branches.entry((fork, branch)).or_insert(new).steps.push(step);
            } else {
                steps.push(step);
            }
        }
        Story { steps, branches: branches.into_values().collect() }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn imagined_steps_fork_where_they_stand_and_a_run_without_numbers_is_one_branch() {
        let step = |action: &str, happens: bool, branch: Option<usize>| json!({"action": action, "args": [], "happens": happens, "branch": branch});
        let steps = [
            step("a", true, None),
            step("b", false, None),
            step("c", false, None),
            step("d", true, None),
            step("e", false, None),
            step("f", true, None),
            step("g", false, Some(0)),
            step("h", false, Some(1)),
        ];
        let story = serde_json::from_value::<Told>(json!({"steps": steps})).unwrap().story();
        let word =
            |steps: &[(_, NamedStep)]| String::from_iter(steps.iter().map(|it| &*it.1.action));
        let branches = story.branches.iter().map(|it| format!("{} {}", it.fork, word(&it.steps)));
        assert_eq!(word(&story.steps), "adf");
        assert_eq!(Vec::from_iter(branches), ["1 bc", "2 e", "3 g", "3 h"]);
    }
}
