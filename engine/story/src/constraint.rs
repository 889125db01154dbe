//! What an author asks of a story besides its ending.

use serde::{Deserialize, Serialize};

use crate::{ActionId, Condition, Origin, Step, Value};

/// One demand on the course of a story. Steps that are only imagined do not count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Constraint {
    /// What is demanded.
    pub demand: Demand,
    /// Where it was written, unless it came from the caller.
    pub origin: Option<Origin>,
}

/// The kinds of constraint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Demand {
    /// Each of these occurs, and first does so strictly after the one before it.
    InOrder(Vec<Moment>),
    /// This never occurs.
    Never(Moment),
    /// The story has at least this many steps.
    AtLeast(usize),
    /// The story has at most this many steps.
    AtMost(usize),
}

/// Something that can occur in a story. `C` is how a state is described.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Moment<C = Condition> {
    /// A step is taken.
    Event(StepPattern),
    /// A condition holds, at the start or after a step.
    State(C),
}

/// The steps of one action that have certain arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepPattern {
    /// The action.
    pub action: ActionId,
    /// Its first few arguments; `None` matches any.
    pub args: Vec<Option<Value>>,
}

impl<C> Moment<C> {
    /// The same moment, with its state borrowed.
    pub fn as_ref(&self) -> Moment<&C> {
        match self {
            Self::Event(pattern) => Moment::Event(pattern.clone()),
            Self::State(state) => Moment::State(state),
        }
    }
}

impl StepPattern {
    /// Whether this is one of the steps.
    pub fn matches(&self, step: &Step) -> bool {
        let fits = |(wanted, arg): (&Option<Value>, _)| wanted.as_ref().is_none_or(|it| it == arg);
        self.action == step.action && self.args.iter().zip(&step.args).all(fits)
    }
}

impl Demand {
    /// The moments that it speaks of.
    pub fn moments(&self) -> &[Moment] {
        match self {
            Self::InOrder(moments) => moments,
            Self::Never(moment) => std::slice::from_ref(moment),
            Self::AtLeast(_) | Self::AtMost(_) => &[],
        }
    }
}
