//! What story tests have found, as JSON and in words.

use std::fmt;

use serde::Serialize;
use storyloom_story::{Assertion, Origin, Problem, Trial};

use crate::words::list;

/// How many of an example's last steps are printed, and how many sorts of dead end.
const SHOWN_STEPS: usize = 8;
const SHOWN_DEAD_ENDS: usize = 5;

/// What story tests have found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// The source of all their chance.
    pub seed: u64,
    /// How many different stories were told, and how many games played.
    #[serde(flatten)]
    pub tried: Count,
    /// The character who was played.
    pub player: Option<String>,
    /// For each of the world's assertions.
    pub assertions: Vec<AssertionReport>,
    /// For each of its endings.
    pub endings: Vec<EndingReport>,
    /// The names of the actions and happenings that were in no story or game.
    pub unused_actions: Vec<String>,
    /// Games from which no plan reaches an ending, the commonest first.
    pub dead_ends: Vec<DeadEnd>,
    /// Games that ran out of turns, or were long without a plan.
    pub unfinished: Incident,
    /// Games that an error stopped.
    pub broken: Incident,
}

/// So many of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Count {
    /// Planned stories.
    pub stories: usize,
    /// Games.
    pub games: usize,
}

/// How an assertion fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AssertionReport {
    /// Its name.
    pub name: String,
    /// Where it was written.
    #[serde(flatten)]
    pub origin: Origin,
    /// How often it had something to say.
    pub applied: Count,
    /// How often it was false.
    pub failed: Count,
    /// The failure that shows in the fewest steps.
    pub example: Option<Example>,
    /// Why it never applied, if it never did.
    pub vacuous: Option<String>,
}

/// How often an ending came.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EndingReport {
    /// Its name.
    pub name: String,
    /// How often.
    #[serde(flatten)]
    pub reached: Count,
}

/// The dead ends that one action's moves led to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DeadEnd {
    /// Its name, or none where the player made no move.
    pub action: Option<String>,
    /// The games.
    #[serde(flatten)]
    pub incident: Incident,
}

/// Games that went wrong in one way.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Incident {
    /// How many.
    pub games: usize,
    /// The shortest.
    pub example: Option<Example>,
}

/// A story or a game that shows something.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Example {
    /// Its [`Case`](super::Case).
    pub case: String,
    /// Its steps in words, as far as they are needed.
    pub steps: Vec<String>,
    /// What they show.
    pub why: String,
    /// The command that runs it again.
    pub replay: String,
}

impl Count {
    pub(super) fn add(&mut self, sort: Trial) {
        match sort {
            Trial::Stories => self.stories += 1,
            Trial::Playthroughs => self.games += 1,
        }
    }

    /// `3 of 20 stories and 1 of 60 games`, or with no `whole` just the counts.
    fn among(self, whole: Option<Self>) -> String {
        let part = |count: usize, all: Option<usize>, [one, many]: [&str; 2]| {
            let noun = if all.unwrap_or(count) == 1 { one } else { many };
            let all = all.map_or_else(String::new, |all| format!(" of {all}"));
            (count > 0).then(|| format!("{count}{all} {noun}"))
        };
        let stories = part(self.stories, whole.map(|it| it.stories), ["story", "stories"]);
        let games = part(self.games, whole.map(|it| it.games), ["game", "games"]);
        list(stories.into_iter().chain(games), "and")
    }
}

impl AssertionReport {
    pub(super) fn new(assertion: &Assertion) -> Self {
        let (name, origin) = (assertion.name.clone(), assertion.origin.clone());
        let (applied, failed, example, vacuous) = Default::default();
        Self { name, origin, applied, failed, example, vacuous }
    }
}

impl Report {
    /// Each assertion that failed, and an error that stopped a game.
    pub fn problems(&self) -> Vec<Problem> {
        let failed = self.assertions.iter().filter_map(|it| {
            let (name, often) = (&it.name, it.failed.among(Some(it.applied)));
            let Example { why, replay, .. } = it.example.as_ref()?;
            let message = format!("the test \"{name}\" fails in {often}: {why}; see `{replay}`");
            Some(Problem::at(&it.origin, message))
        });
        let broken = self.broken.example.iter().map(|Example { why, replay, .. }| Problem {
            message: format!("a game broke off: {why}; see `{replay}`"),
            origin: None,
        });
        failed.chain(broken).collect()
    }

    /// Each assertion that never applied.
    pub fn warnings(&self) -> Vec<Problem> {
        let warning = |it: &AssertionReport| {
            let message =
                format!("the test \"{}\" never applied: {}", it.name, it.vacuous.as_ref()?);
            Some(Problem::at(&it.origin, message))
        };
        self.assertions.iter().filter_map(warning).collect()
    }

    /// All that went wrong, each with its example and an empty line before it.
    pub fn mishaps(&self) -> String {
        let games = |it: &Incident| Count { stories: 0, games: it.games }.among(Some(self.tried));
        let failed = self.assertions.iter().map(|it| {
            let often = it.failed.among(Some(it.applied));
            (format!("{}: \"{}\" fails in {often}", it.origin, it.name), &it.example)
        });
        let dead =
            self.dead_ends.iter().take(SHOWN_DEAD_ENDS).map(|DeadEnd { action, incident }| {
                let cause = action.as_ref().map_or("no move".to_owned(), |it| format!("`{it}`"));
                (format!("A dead end after {cause}, in {}", games(incident)), &incident.example)
            });
        let others = [("No ending", &self.unfinished), ("An error", &self.broken)]
            .map(|(what, it)| (format!("{what} in {}", games(it)), &it.example));
        let all = failed.chain(dead).chain(others);
        let mut text: String =
            all.filter_map(|(head, it)| Some(format!("\n\n{head}:\n{}", it.as_ref()?))).collect();
        if let Some(more @ [_, ..]) = self.dead_ends.get(SHOWN_DEAD_ENDS..) {
            text += &format!("\n\n`--json` has the dead ends after {} more actions.", more.len());
        }
        text
    }

    /// A row for each way in which a story or a game came to its end.
    fn table(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let dead = self.dead_ends.iter().map(|it| it.incident.games).sum();
        let stops = [("(dead end)", dead), ("(no ending)", self.unfinished.games)];
        let stops = stops.into_iter().chain([("(error)", self.broken.games)]).filter(|it| it.1 > 0);
        let endings =
            self.endings.iter().map(|it| (&*it.name, it.reached.stories, it.reached.games));
        let rows = Vec::from_iter(endings.chain(stops.map(|(name, games)| (name, 0, games))));
        let width = rows.iter().map(|it| it.0.chars().count()).fold("Ending".len(), usize::max);
        let all = self.tried.games;
        write!(f, "\n\n{:width$}  Stories{}", "Ending", if all > 0 { "    Games" } else { "" })?;
        for (name, stories, games) in rows {
            write!(f, "\n{name:width$}  {stories:7}")?;
            if all > 0 {
                write!(f, "  {games:7}  {:3.0}%", 100.0 * games as f64 / all as f64)?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.tried == Count::default() {
            return f.write_str("Nothing was tested; a larger `--budget` may find stories.");
        }
        let player = self.player.as_ref().map_or_else(String::new, |it| format!(" as {it}"));
        write!(f, "Tried {}{player}, with seed {}.", self.tried.among(None), self.seed)?;
        if !self.assertions.is_empty() {
            let held =
                self.assertions.iter().filter(|it| it.example.is_none() && it.vacuous.is_none());
            write!(f, " Tests passed: {} of {}.", held.count(), self.assertions.len())?;
        }
        self.table(f)?;
        if !self.unused_actions.is_empty() {
            write!(f, "\n\nActions never used: {}", self.unused_actions.join(", "))?;
        }
        f.write_str(&self.mishaps())
    }
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let skipped = self.steps.len().saturating_sub(SHOWN_STEPS);
        if skipped > 0 {
            writeln!(f, "  ...")?;
        }
        for (index, step) in self.steps.iter().enumerate().skip(skipped) {
            writeln!(f, "  {:3}. {step}", index + 1)?;
        }
        write!(f, "  So {}.\n  {}", self.why, self.replay)
    }
}
