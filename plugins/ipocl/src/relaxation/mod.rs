//! The one relaxation that guides both searches: steps undo nothing, but need motives.

mod chain;
mod costs;
mod graph;
mod relaxed_plan;

pub use chain::Goals;
pub use costs::{Cost, Costs, NEVER};
pub use graph::{Graph, Node};
pub use relaxed_plan::{RelaxedPlan, Steps};
