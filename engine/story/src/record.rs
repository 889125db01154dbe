//! A plan by name, as `tell --json` prints it.

use serde::Serialize;

use crate::{NamedStep, Plan, World};

/// A plan with every id replaced by a name. Steps are referred to by index.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PlanRecord {
    /// In story order.
    pub steps: Vec<StepRecord>,
    /// The causal links.
    pub links: Vec<LinkRecord>,
    /// The frames of commitment.
    pub frames: Vec<FrameRecord>,
    /// The partial order, as pairs of steps.
    pub orderings: Vec<(usize, usize)>,
}

/// An [`Event`](crate::Event) by name.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StepRecord {
    /// The action and its arguments.
    #[serde(flatten)]
    pub step: NamedStep,
    /// Who does it.
    pub actors: Vec<String>,
    /// Whether it takes place.
    pub happens: bool,
    /// If it does not, the number of its branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<usize>,
}

/// A [`CausalLink`](crate::CausalLink) by name.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LinkRecord {
    /// The supplier, or `None` for the start.
    pub from: Option<usize>,
    /// The consumer, or `None` for the ending.
    pub to: Option<usize>,
    /// The literal, as an s-expression.
    pub fact: String,
}

/// A [`Frame`](crate::Frame) by name.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FrameRecord {
    /// The character.
    pub actor: String,
    /// The goal, as an s-expression.
    pub goal: String,
    /// The motivating step, or `None` for the start.
    pub motive: Option<usize>,
    /// The members, the final step last.
    pub steps: Vec<usize>,
}

impl PlanRecord {
    /// Names a plan of this world.
    pub fn new(world: &World, plan: &Plan) -> Self {
        let steps = plan.events.iter().map(|event| StepRecord {
            step: world.name_step(&event.step),
            actors: event.actors.iter().map(|&actor| world[actor].name.clone()).collect(),
            happens: event.branch.is_none(),
            branch: event.branch,
        });
        let links = plan.links.iter().map(|link| LinkRecord {
            from: link.from,
            to: link.to,
            fact: world.show_literal(&link.literal),
        });
        let frames = plan.frames.iter().map(|frame| FrameRecord {
            actor: world[frame.actor].name.clone(),
            goal: world.show_goal(&frame.goal),
            motive: frame.motive,
            steps: frame.steps.clone(),
        });
        Self {
            steps: steps.collect(),
            links: links.collect(),
            frames: frames.collect(),
            orderings: plan.orderings.clone(),
        }
    }
}
