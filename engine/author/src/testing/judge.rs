//! What a world's assertions say of one story or game.

use storyloom_story::{
    Assertion, Claim, Condition, Moment, Problem, Step, Trial, World,
    ground::{Formula, Simulator, State},
};

use crate::words::Words;

/// What an assertion says of a story, from the least that it can to the most.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    /// Its `only` rules the story out.
    OtherSort,
    /// Its `ending` does.
    OtherEnding,
    /// Its `given` does.
    NotGiven,
    /// Each of its claims is about a moment or an ending that did not come.
    Untouched,
    /// It applies, and holds.
    Holds,
    /// It is false, as can be seen after so many `steps`.
    Fails {
        /// The fewest that show it.
        steps: usize,
        /// In the world's words.
        why: String,
    },
}

/// Reads stories against a world's assertions.
pub struct Judge<'w> {
    world: &'w World,
    simulator: Simulator<'w>,
    pub(super) words: Words<'w>,
    /// Each condition of the assertions, ground once.
    formulas: Vec<(&'w Condition, Formula)>,
}

/// A story's steps, and its states from the first on.
struct Trace<'a> {
    steps: &'a [Step],
    states: Vec<State>,
    has_ended: bool,
}

impl<'w> Judge<'w> {
    /// For the assertions of this world.
    pub fn new(world: &'w World) -> Result<Self, Problem> {
        let mut simulator = Simulator::for_game(world)?;
        let moments = world.assertions.iter().flat_map(Assertion::moments);
        let formulas = moments.filter_map(|moment| match moment {
            Moment::State(condition) => Some((condition, simulator.formula(condition))),
            Moment::Event(_) => None,
        });
        Ok(Self { formulas: formulas.collect(), world, simulator, words: Words::new(world) })
    }

    /// A finding for each assertion, given steps that can happen and the ending that they reach.
    pub fn read(
        &mut self,
        sort: Trial,
        steps: &[Step],
        ending: Option<usize>,
    ) -> Result<Vec<Finding>, Problem> {
        let mut states = vec![self.simulator.start().clone()];
        for (index, step) in steps.iter().enumerate().filter(|_| !self.formulas.is_empty()) {
            let operator = self.simulator.shared_operator(step);
            states.push(self.simulator.apply(&operator, &states[index])?.after);
        }
        let trace = Trace { steps, states, has_ended: ending.is_some() };
        let ending = ending.map(|index| &self.world.endings[index].name);
        let finding = |it: &Assertion| {
            if it.only.is_some_and(|only| only != sort) {
                Finding::OtherSort
            } else if !it.endings.is_empty() && !it.endings.iter().any(|it| Some(it) == ending) {
                Finding::OtherEnding
            } else if it.given.iter().any(|moment| self.first(moment, &trace).is_none()) {
                Finding::NotGiven
            } else {
                let all = Vec::from_iter(it.claims.iter().map(|claim| self.claim(claim, &trace)));
                let failure = all.iter().filter(|it| matches!(it, Finding::Fails { .. })).min();
                failure.or(all.iter().max()).cloned().unwrap_or(Finding::Untouched)
            }
        };
        Ok(self.world.assertions.iter().map(finding).collect())
    }

    fn claim(&self, claim: &Claim, trace: &Trace) -> Finding {
        let end = trace.steps.len();
        let say = |moment| self.say(moment);
        let failure = match claim {
            Claim::Before(first, second) => {
                let Some(at) = self.first(second, trace) else { return Finding::Untouched };
                self.first(first, trace).is_none_or(|earlier| earlier >= at).then(|| {
                    (
                        at,
                        format!(
                            "{} comes {}, with no {} before it",
                            say(second),
                            when(at),
                            say(first)
                        ),
                    )
                })
            }
            Claim::Never(moment) => self
                .first(moment, trace)
                .map(|at| (at, format!("{} comes {}", say(moment), when(at)))),
            Claim::Always(condition) => (0..=end).find_map(|at| {
                Some((at, format!("{} {}", self.lack(condition, trace, at)?, when(at))))
            }),
            Claim::Sometime(_) | Claim::Finally(_) if !trace.has_ended => {
                return Finding::Untouched;
            }
            Claim::Sometime(moment) => (self.first(moment, trace).is_none())
                .then(|| (end, format!("it ends, and {} has not come", say(moment)))),
            Claim::Finally(condition) => {
                self.lack(condition, trace, end).map(|lack| (end, format!("{lack} at the end")))
            }
        };
        failure.map_or(Finding::Holds, |(steps, why)| Finding::Fails { steps, why })
    }

    /// After how many steps a moment first occurs. An event and the state after it are at one time.
    fn first(&self, moment: &Moment, trace: &Trace) -> Option<usize> {
        match moment {
            Moment::Event(pattern) => {
                Some(trace.steps.iter().position(|it| pattern.matches(it))? + 1)
            }
            Moment::State(condition) => {
                let formula = self.formula(condition);
                trace.states.iter().position(|state| formula.holds(state))
            }
        }
    }

    /// The part of a condition that is false after so many steps, if any is.
    fn lack(&self, condition: &Condition, trace: &Trace, at: usize) -> Option<String> {
        let parts = self.formula(condition).conjuncts();
        let part = parts.iter().find(|part| !part.holds(&trace.states[at]))?;
        Some(format!("{} is false", self.show(part)))
    }

    fn say(&self, moment: &Moment) -> String {
        match moment {
            Moment::Event(pattern) => self.words.event(pattern),
            Moment::State(condition) => {
                self.words.state(condition).unwrap_or_else(|| self.show(self.formula(condition)))
            }
        }
    }

    fn show(&self, formula: &Formula) -> String {
        let literal = match formula {
            Formula::Lit(lit) => Some(self.simulator.literal(*lit)),
            Formula::All(_) | Formula::Any(_) => None,
        };
        literal.and_then(|it| self.words.fact(&it)).unwrap_or_else(|| self.simulator.show(formula))
    }

    fn formula(&self, condition: &Condition) -> &Formula {
        let known = self.formulas.iter().find(|it| std::ptr::eq(it.0, condition));
        &known.expect("it is a condition of one of the assertions").1
    }
}

fn when(steps: usize) -> String {
    if steps == 0 { "at the start".to_owned() } else { format!("at step {steps}") }
}
