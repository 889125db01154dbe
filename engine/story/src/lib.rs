//! Story worlds as plain data, and what counts as a story in one.
//!
//! A reader (Lua in `storyloom-script`, or PDDL) yields a [`World`]. A list of steps in that
//! world is judged by the validator, which gives a [`Plan`] with its causal links and frames.
#![forbid(unsafe_code)]

mod assertion;
mod check;
mod constraint;
mod effort;
mod ending;
mod formula;
pub mod ground;
mod ids;
mod literal;
mod names;
mod number;
pub mod pddl;
mod plan;
mod problem;
mod record;
mod sexp;
mod situation;
mod state;
mod survey;
mod tag;
pub mod validate;
mod wording;
mod world;

pub use assertion::{Assertion, Claim, Trial};
pub use constraint::{Constraint, Demand, Moment, StepPattern};
pub use effort::{Effort, Halt};
pub use ending::Ending;
pub use formula::{AtomPattern, Condition, Effect, GoalPattern, Term, Variable};
pub use ids::{ActionId, KindId, NumberId, PredicateId, ThingId};
pub use literal::{Atom, Fact, Goal, Literal, Value};
pub use number::{Bound, Number, Quantity};
pub use plan::{Branch, CausalLink, Event, Frame, NamedStep, Plan, Step, Story};
pub use problem::{Origin, Problem, Problems, did_you_mean};
pub use record::{FrameRecord, LinkRecord, PlanRecord, StepRecord};
pub use situation::{Part, Situation, Target};
pub use state::Status;
pub use tag::{Tag, Tags};
pub use validate::{MOST_STEPS, Rejection, Validator, validate};
pub use wording::{Case, Opening, Pronoun, StyleEntry, StyleSheet, ThingWording, Wording};
pub use world::{Action, Domain, Kind, Param, Predicate, Rules, Thing, Trigger, World};
