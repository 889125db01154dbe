//! Counts what the runs show, and keeps the shortest example of each thing that went wrong.

use indexmap::IndexMap;
use storyloom_runtime::Result;
use storyloom_story::{ActionId, Assertion, Claim, Step, ThingId, Trial, World};

use super::{
    AssertionReport, Case, Count, DeadEnd, EndingReport, Example, Fate, Finding, Incident, Judge,
    Report, Run, Tester,
};
use crate::words::{Words, list};

pub struct Tally<'a> {
    world: &'a World,
    command: &'a str,
    judge: Judge<'a>,
    report: Report,
    is_used: Vec<bool>,
    /// For each assertion, the most that it has said of any run.
    furthest: Vec<Finding>,
    /// By the action of the move that led there.
    dead_ends: IndexMap<Option<ActionId>, DeadEnd>,
}

impl<'a> Tally<'a> {
    pub fn new(tester: &Tester<'a>) -> Result<Self> {
        let world = tester.world;
        let ending = |name: &String| EndingReport { name: name.clone(), reached: Count::default() };
        let report = Report {
            seed: tester.params.seed,
            endings: world.endings.iter().map(|it| ending(&it.name)).collect(),
            assertions: world.assertions.iter().map(AssertionReport::new).collect(),
            ..Report::default()
        };
        Ok(Self {
            world,
            command: &tester.trials.command,
            judge: Judge::new(world)?,
            report,
            is_used: vec![false; world.actions.len()],
            furthest: vec![Finding::OtherSort; world.assertions.len()],
            dead_ends: IndexMap::new(),
        })
    }

    pub fn played_as(&mut self, player: ThingId) {
        self.report.player.get_or_insert_with(|| self.world[player].name.clone());
    }

    pub fn add(&mut self, Run { case, steps, fate }: Run) -> Result<()> {
        let ending = if let Fate::Ended(ending) = fate { Some(ending) } else { None };
        let findings = self.judge.read(case.sort, &steps, ending)?;
        let (report, words) = (&mut self.report, &self.judge.words);
        let witness = Witness { case, steps: &steps, words, command: self.command };
        report.tried.add(case.sort);
        steps.iter().for_each(|step| self.is_used[step.action.0] = true);
        let assertions = report.assertions.iter_mut().zip(&mut self.furthest);
        for ((assertion, furthest), finding) in assertions.zip(findings) {
            if finding >= Finding::Holds {
                assertion.applied.add(case.sort);
            }
            if let Finding::Fails { steps, why } = &finding {
                assertion.failed.add(case.sort);
                witness.offer(&mut assertion.example, *steps, why);
            }
            *furthest = finding.max(furthest.clone());
        }
        let mut dead_end = |action, length, why: &str| {
            let name = |action: ActionId| self.world[action].name.clone();
            let new =
                || DeadEnd { action: Option::map(action, name), incident: Incident::default() };
            witness.count(
                &mut self.dead_ends.entry(action).or_insert_with(new).incident,
                length,
                why,
            );
        };
        match fate {
            Fate::Ended(ending) => report.endings[ending].reached.add(case.sort),
            Fate::DeadEnd { after, steps } => {
                let deed =
                    after.as_ref().map_or("the player waits".to_owned(), |it| words.step(it));
                dead_end(
                    after.map(|it| it.action),
                    steps,
                    &format!("no plan is left after {deed}"),
                );
            }
            Fate::Stillborn => dead_end(None, 0, "there is no plan from the start"),
            Fate::Unfinished => {
                witness.count(&mut report.unfinished, steps.len(), "no ending came")
            }
            Fate::Broken(error) => {
                witness.count(&mut report.broken, steps.len(), &error.to_string())
            }
        }
        Ok(())
    }

    pub fn report(self) -> Report {
        let Self { world, judge, mut report, is_used, furthest, dead_ends, .. } = self;
        let unused = world.actions.iter().zip(is_used).filter(|it| !it.1);
        report.unused_actions = unused.map(|it| it.0.name.clone()).collect();
        report.dead_ends = dead_ends.into_values().collect();
        report.dead_ends.sort_by_key(|it| std::cmp::Reverse(it.incident.games));
        for (index, assertion) in world.assertions.iter().enumerate() {
            report.assertions[index].vacuous = vacuity(assertion, &furthest[index], &judge.words);
        }
        report
    }
}

/// A run, as an example of what it shows.
struct Witness<'a> {
    case: Case,
    steps: &'a [Step],
    words: &'a Words<'a>,
    command: &'a str,
}

impl Witness<'_> {
    /// Takes the place of an example that is longer than its first `length` steps.
    fn offer(&self, place: &mut Option<Example>, length: usize, why: &str) {
        if place.as_ref().is_none_or(|it| length < it.steps.len()) {
            *place = Some(Example {
                case: self.case.to_string(),
                steps: self.steps[..length].iter().map(|it| self.words.step(it)).collect(),
                why: why.to_owned(),
                replay: format!("{} --replay {}", self.command, self.case),
            });
        }
    }

    fn count(&self, incident: &mut Incident, length: usize, why: &str) {
        incident.games += 1;
        self.offer(&mut incident.example, length, why);
    }
}

/// Why an assertion never applied, if it never did.
fn vacuity(assertion: &Assertion, furthest: &Finding, words: &Words) -> Option<String> {
    Some(match furthest {
        Finding::Holds | Finding::Fails { .. } => return None,
        Finding::OtherSort => match assertion.only {
            Some(Trial::Playthroughs) => "no game was played".to_owned(),
            Some(Trial::Stories) => "no story was told".to_owned(),
            None => "nothing was told or played".to_owned(),
        },
        Finding::OtherEnding => {
            let names = assertion.endings.iter().map(|name| format!("`{name}`"));
            format!("nothing ended in {}", list(names, "or"))
        }
        Finding::NotGiven => {
            let moments = assertion.given.iter().map(|it| words.moment(it));
            format!("nothing had {}", list(moments, "with"))
        }
        Finding::Untouched => {
            let awaited = assertion.claims.iter().map(|claim| match claim {
                Claim::Before(_, second) => words.moment(second),
                _ => "an ending".to_owned(),
            });
            format!("nothing came to {}", list(awaited, "or"))
        }
    })
}
