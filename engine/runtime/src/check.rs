//! `check`: whether the stories in a file are stories of a world.

use std::{collections::BTreeMap, path::Path};

use serde::Deserialize;
use storyloom_story::{
    Branch, Effort, NamedStep, Origin, Problem, Problems, Rejection, Story, Validator, World, pddl,
};

use crate::{
    Engine, Error, Observer, Result,
    error::line_at,
    host::{Job, SEARCH_LIMIT},
};

/// A story of a file, if its names are the world's, and where it begins.
type Found = (Origin, std::result::Result<Story, Problem>);

impl Engine {
    /// Judges each story in `tell`'s JSON or a Glaive solution file, and returns how many there are.
    ///
    /// If any is invalid, the error has the problems of all.
    pub fn check(&self, world: &World, path: &Path, observer: &dyn Observer) -> Result<usize> {
        let text = storyloom_text::read_text(path, self.settings.encoding.unwrap_or_default())?;
        let stories = read(pddl::Source { file: &path.to_string_lossy(), text: &text }, world)?;
        let count = stories.len();
        let job = Job::new(observer, self.settings.time_limit.or(Some(SEARCH_LIMIT)));
        let mut validator = Validator::new(world, self.settings.rules_for(world))?;
        let mut problems = Vec::new();
        for (origin, story) in stories {
            let story = story.map_err(|problem| Rejection::Invalid(problem.into()));
            let stop = || job.go_on().is_err();
            match story.and_then(|story| validator.validate(&story, &mut Effort::new(&stop))) {
                Ok(_) => {}
                Err(Rejection::Invalid(found)) => {
                    problems.extend(found.0.into_iter().map(|it| locate(it, &origin, count)));
                }
                Err(Rejection::Undecided(problem)) if problems.is_empty() => {
                    observer.log(&locate(problem, &origin, count).to_string());
                    job.go_on()?;
                    return Err(Error::Limit("the story could not be judged".to_owned()));
                }
                // One invalid story has settled the verdict.
                Err(Rejection::Undecided(_)) => break,
            }
        }
        if problems.is_empty() { Ok(count) } else { Err(Problems(problems).into()) }
    }
}

/// A problem's own place is in the world, which does not say which of several stories has it.
fn locate(problem: Problem, story: &Origin, count: usize) -> Problem {
    match problem.origin {
        None => Problem::at(story, problem.message),
        Some(_) if count == 1 => problem,
        Some(_) => Problem { message: format!("{} (in {story})", problem.message), ..problem },
    }
}

fn read(source: pddl::Source, world: &World) -> Result<Vec<Found>> {
    let top = Origin { file: source.file.into(), line: 1 };
    match source.text.trim_start().chars().next() {
        Some('{') => read_json(source, world),
        Some('(' | ';') => Ok(vec![(top, Ok(pddl::read_solution(source, world)?.into()))]),
        first => {
            let found = if first.is_none() { "empty" } else { "neither" };
            let message = format!(
                "a story is the output of `tell --json` or a Glaive solution, and this is {found}"
            );
            Err(Problem::at(&top, message).into())
        }
    }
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
        stories.push((at(line), told.story().try_map(|step| world.parse_step(step))));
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
    #[serde(default)]
    branch: usize,
}

impl Told {
    fn story(self) -> Story<NamedStep> {
        let (mut steps, mut branches) = (Vec::new(), BTreeMap::new());
        for ToldStep { step, happens, branch } in self.steps {
            if happens == Some(false) {
                let fork = Branch { fork: steps.len(), steps: Vec::new() };
                branches.entry(branch).or_insert(fork).steps.push(step);
            } else {
                steps.push(step);
            }
        }
        Story { steps, branches: branches.into_values().collect() }
    }
}
