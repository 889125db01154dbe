//! A plan by name, as `tell --json` prints it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Atom, CausalLink, Event, NamedStep, Plan, Tags, Value, World};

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
    /// Its action's tags, filled in.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tags: Tags,
    /// The tags of each of its actors and arguments that has any, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub things: BTreeMap<String, Tags>,
}

impl StepRecord {
    /// Names an event of this world.
    pub fn new(world: &World, event: &Event) -> Self {
        let things = event.step.args.iter().filter_map(Value::thing).chain(event.actors.clone());
        let tagged = things.map(|thing| &world[thing]).filter(|thing| !thing.tags.is_empty());
        Self {
            step: world.name_step(&event.step),
            actors: event.actors.iter().map(|&actor| world[actor].name.clone()).collect(),
            happens: event.branch.is_none(),
            branch: event.branch,
            tags: world.tags_of(&event.step),
            things: tagged.map(|thing| (thing.name.clone(), thing.tags.clone())).collect(),
        }
    }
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
        let steps = plan.events.iter().map(|event| StepRecord::new(world, event));
        let links = plan.plain_links(world).map(|link| LinkRecord {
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

impl Plan {
    /// The links that a reader would expect. Of those that bound one number for one step, that
    /// leaves out each that a tighter one from the same supplier implies.
    pub fn plain_links<'a>(&'a self, world: &'a World) -> impl Iterator<Item = &'a CausalLink> {
        let outdoes = |one: &CausalLink, other: &CausalLink| {
            matches!((&one.literal.atom, &other.literal.atom), (Atom::Fact(tight), Atom::Fact(loose))
                if one.from == other.from
                    && world.outdoes((tight, one.literal.positive), (loose, other.literal.positive)))
        };
        self.links.chunk_by(|a, b| a.to == b.to).flat_map(move |links| {
            let counts = |link: &&CausalLink| {
                world.numbers.is_empty() || !links.iter().any(|other| outdoes(other, link))
            };
            links.iter().filter(counts).collect::<Vec<_>>()
        })
    }
}
