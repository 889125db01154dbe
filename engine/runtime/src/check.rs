//! `check`: whether the stories in a file are stories of a world.

use std::path::Path;

use storyloom_sdk::Progress;
use storyloom_story::{
    Effort, Origin, Plan, Problem, Problems, Rejection, Rules, Validator, World,
};

use crate::{
    Engine, Error, History, Observer, Result,
    history::continues,
    host::{Job, SEARCH_LIMIT},
    story_file::{self, Found},
};

impl Engine {
    /// Judges each story in `tell`'s JSON, a Glaive solution or prose, and returns how many there are.
    /// Each must begin with the history.
    ///
    /// If any is invalid, the error has the problems of all.
    pub fn check(
        &self,
        world: &World,
        path: &Path,
        history: &History,
        observer: &dyn Observer,
    ) -> Result<usize> {
        self.judge_file(world, path, history, self.settings.rules_for(world), observer, drop)
    }

    /// The same under these rules, handing over each valid story's plan.
    pub(crate) fn judge_file(
        &self,
        world: &World,
        path: &Path,
        history: &History,
        rules: Rules,
        observer: &dyn Observer,
        mut each: impl FnMut(Plan),
    ) -> Result<usize> {
        let history = history.steps(world, &self.settings)?;
        let job = Job::new(observer, self.settings.time_limit.or(Some(SEARCH_LIMIT)));
        let stories = story_file::read(path, world, &self.settings, &job)?;
        let count = stories.len();
        let mut validator = Validator::new(world, rules)?;
        validator.history = history.len();
        let mut problems = Vec::new();
        for (index, Found { origin, story, places, doubts }) in stories.into_iter().enumerate() {
            problems.extend(doubts);
            validator.origins = places;
            let story = story.and_then(|it| continues(world, &it.steps, &history).map(|()| it));
            let story = story.map_err(|problem| Rejection::Invalid(problem.into()));
            let progress = Progress {
                stage: "judging".to_owned(),
                unit: "stories".to_owned(),
                done: index as u64,
                total: (count > 1).then_some(count as u64),
                ..Progress::default()
            };
            let stop = || {
                observer.progress(&progress);
                job.go_on().is_err()
            };
            match story.and_then(|story| validator.validate(&story, &mut Effort::new(&stop))) {
                Ok(plan) => each(plan),
                Err(Rejection::Invalid(found)) => {
                    problems.extend(found.0.into_iter().map(|it| locate(it, &origin, count)));
                }
                Err(Rejection::Undecided(problem)) if problems.is_empty() => {
                    let doubt = format!("undecided: {}", locate(problem, &origin, count));
                    return Err(match job.go_on() {
                        Ok(()) => Error::Limit(doubt),
                        Err(Error::Limit(limit)) => Error::Limit(format!("{doubt}\n{limit}")),
                        Err(interrupted) => interrupted,
                    });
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
        Some(ref own) if count == 1 || own.file == story.file => problem,
        Some(_) => Problem { message: format!("{} (in {story})", problem.message), ..problem },
    }
}
