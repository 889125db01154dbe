//! What has happened so far, for planning and judging from the middle of a story.

use std::path::PathBuf;

use storyloom_story::{NamedStep, Origin, Problem, Problems, Rules, Step, Validator, World};

use crate::{Result, Settings, Silent, host::Job, story_file};

/// The steps that a story must begin with. They must be able to happen, but need no motives.
#[derive(Clone, Debug, PartialEq)]
pub enum History {
    /// These steps. The default is none.
    Steps(Vec<NamedStep>),
    /// The steps that happen in the one story of this file, which is read as `check` reads it.
    File(PathBuf),
}

impl Default for History {
    fn default() -> Self {
        Self::Steps(Vec::new())
    }
}

impl History {
    /// The steps, if each can happen in this world and none breaks a constraint.
    pub fn steps(&self, world: &World, settings: &Settings) -> Result<Vec<Step>> {
        let (origin, steps) = match self {
            Self::Steps(steps) if steps.is_empty() => return Ok(Vec::new()),
            Self::Steps(steps) => (None, steps.iter().map(|it| world.parse_step(it)).collect()),
            Self::File(path) => {
                let mut stories =
                    story_file::read(path, world, settings, &Job::new(&Silent, None))?;
                if let Some(second) = stories.get(1) {
                    let message = "a history is one story, and a second begins here";
                    return Err(Problem::at(&second.origin, message).into());
                }
                let Some(found) = stories.pop() else { return Ok(Vec::new()) };
                if !found.doubts.is_empty() {
                    return Err(Problems(found.doubts).into());
                }
                (Some(found.origin), found.story.map(|story| story.steps))
            }
        };
        let steps: Vec<_> = steps.map_err(|problem| blame(problem, &origin))?;
        match Validator::new(world, Rules::Causal)?.begin(&steps) {
            Ok(_) => Ok(steps),
            Err(found) => {
                Err(Problems(found.0.into_iter().map(|it| blame(it, &origin)).collect()).into())
            }
        }
    }
}

/// The place to mend is the history. The world's rule comes second.
fn blame(problem: Problem, history: &Option<Origin>) -> Problem {
    let rule = problem.origin.map_or_else(String::new, |origin| format!(" (see {origin})"));
    Problem {
        message: format!("in the history, {}{rule}", problem.message),
        origin: history.clone(),
    }
}

/// Whether a story's steps begin with the history's.
pub(crate) fn continues(
    world: &World,
    steps: &[Step],
    history: &[Step],
) -> std::result::Result<(), Problem> {
    let Some(index) = (0..history.len()).find(|&it| steps.get(it) != Some(&history[it])) else {
        return Ok(());
    };
    let found = steps.get(index).map_or("missing".to_owned(), |step| world.show_step(step));
    let message = format!(
        "the story does not begin with the history: step {} is {found}, and should be {}",
        index + 1,
        world.show_step(&history[index])
    );
    Err(Problem { message, origin: None })
}
