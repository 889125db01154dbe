//! A story's events, with the causal links and frames of commitment between them.

use serde::{Deserialize, Serialize};

use crate::{ActionId, Goal, Literal, ThingId, Value};

/// An action with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    /// What is done.
    pub action: ActionId,
    /// One value for each of the action's parameters.
    pub args: Vec<Value>,
}

/// A step by name, as it is written in files and crosses the plugin ABI.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NamedStep {
    /// The action's name.
    pub action: String,
    /// Each is a thing's name, or a goal as an s-expression.
    pub args: Vec<String>,
}

/// Steps to be judged. `S` is [`Step`] or [`NamedStep`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Story<S = Step> {
    /// What happens, in order.
    pub steps: Vec<S>,
    /// Thwarted plans that may explain some of the steps. The validator looks for any others.
    #[serde(default = "Vec::new")]
    pub branches: Vec<Branch<S>>,
}

impl<S> From<Vec<S>> for Story<S> {
    fn from(steps: Vec<S>) -> Self {
        Self { steps, branches: Vec::new() }
    }
}

impl<S> Story<S> {
    /// The same story with each step converted.
    pub fn try_map<T, E>(
        &self,
        mut convert: impl FnMut(&S) -> Result<T, E>,
    ) -> Result<Story<T>, E> {
        let mut all = |steps: &[S]| steps.iter().map(&mut convert).collect::<Result<_, E>>();
        let steps = all(&self.steps)?;
        let branches =
            self.branches.iter().map(|it| Ok(Branch { fork: it.fork, steps: all(&it.steps)? }));
        Ok(Story { steps, branches: branches.collect::<Result<_, E>>()? })
    }
}

/// The steps that would have finished a thwarted plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch<S = Step> {
    /// How many steps have really happened before them.
    pub fork: usize,
    /// The imagined steps.
    pub steps: Vec<S>,
}

/// A step in its place in a story.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// What is done.
    pub step: Step,
    /// Who does it; nobody, for a happening.
    pub actors: Vec<ThingId>,
    /// Its preconditions, and the conditions of the effects and triggers that fire.
    pub needs: Vec<Literal>,
    /// Its effects and those of the triggers that it sets off, whether or not they were so already.
    pub asserts: Vec<Literal>,
    /// The part of `asserts` that was not so before.
    pub changes: Vec<Literal>,
    /// `None` if it happens. Otherwise it is imagined, and this numbers its branch, which forks
    /// after the last event before it that happens.
    pub branch: Option<usize>,
}

/// One event supplies what a later one needs, and nothing asserts the opposite in between.
#[derive(Clone, Debug, PartialEq)]
pub struct CausalLink {
    /// The supplier's index, or `None` for the start.
    pub from: Option<usize>,
    /// The consumer's index, or `None` for the ending.
    pub to: Option<usize>,
    /// What is supplied.
    pub literal: Literal,
}

/// A frame of commitment: what one character does for one goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// The character.
    pub actor: ThingId,
    /// What the character wants.
    pub goal: Goal,
    /// The index of the event that gave the character the goal, or `None` for the start.
    pub motive: Option<usize>,
    /// The interval of intentionality, in story order. The last event reaches the goal or, if
    /// it is imagined, would have. Under the `conflict` rules it may be a delegate's.
    pub steps: Vec<usize>,
}

/// A partial-order plan, with its events in one of the orders that it allows.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The atoms that are true at the start, as positive literals.
    pub start: Vec<Literal>,
    /// What happens, and what thwarted characters meant to do.
    pub events: Vec<Event>,
    /// Why it can.
    pub links: Vec<CausalLink>,
    /// Why the characters do it.
    pub frames: Vec<Frame>,
    /// Pairs of events that happen, the first before the second. Every order of those events that
    /// keeps all the pairs is a story too.
    pub orderings: Vec<(usize, usize)>,
}
