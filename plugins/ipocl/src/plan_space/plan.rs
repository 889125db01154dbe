//! A partial plan: steps, orderings, causal links and frames of commitment, with its open flaws.

use std::rc::Rc;

use storyloom_story::{
    ThingId,
    ground::{AimId, Formula, Lit, OpId},
};

use super::schema::Schema;
use crate::relaxation::Steps;

/// A position in [`PartialPlan::steps`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepId(pub u8);

pub const START: StepId = StepId(0);
pub const END: StepId = StepId(1);

impl StepId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    pub fn bit(self) -> Steps {
        1 << self.0
    }
}

#[derive(Clone)]
pub struct Step {
    /// What happens; nothing for the start, the end, and a point at which a state is observed.
    pub schema: Option<Rc<Schema>>,
    /// The steps that must come after it.
    later: Steps,
}

/// A literal that must stay true from one step until another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CausalLink {
    pub from: StepId,
    pub to: StepId,
    pub lit: Lit,
}

/// A step's place in a frame of commitment. A frame is a final step and all that leads to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Member {
    pub step: StepId,
    pub aim: AimId,
    /// The member that it serves, or itself if it is the final step. `None` until its intent flaw
    /// is repaired.
    pub serves: Option<StepId>,
}

/// What stands between a partial plan and a story.
#[derive(Clone, PartialEq)]
pub enum Flaw {
    /// Nothing yet supplies this precondition.
    OpenCondition(StepId, Lit),
    /// One of these preconditions must be chosen.
    OpenChoice(StepId, Rc<[Formula]>),
    /// This step could undo a link.
    CausalThreat(StepId, CausalLink),
    /// Nothing yet gives the actor the goal of this step's frame.
    OpenMotivation(StepId, Lit),
    /// This step is in none of this actor's frames.
    Orphan(StepId, ThingId),
    /// This member does not yet lead to its frame's goal.
    Intent(StepId, AimId),
    /// A member has motivated a frame whose final step does not yet supply the member's own frame.
    Service { member: StepId, aim: AimId, last: StepId },
    /// Two frames of one actor, each a set of steps with its final step, have opposite goals.
    IntentionalThreat([(Steps, StepId); 2]),
    /// A moment of one of the author's sequences has no step.
    Awaited(usize, usize),
    /// This step could bring about a moment of a sequence before the one that precedes it.
    Early(StepId, usize, usize),
    /// The author wants more steps.
    Short,
}

#[derive(Clone)]
pub struct PartialPlan {
    pub steps: Vec<Step>,
    pub links: Vec<CausalLink>,
    pub members: Vec<Member>,
    /// The step at which each moment of a sequence occurs.
    pub anchors: Vec<((usize, usize), StepId)>,
    pub flaws: Vec<Flaw>,
}

impl PartialPlan {
    /// The plan with only a start and an end.
    pub fn new() -> Self {
        let steps = [END.bit(), 0].map(|later| Step { schema: None, later }).into();
        Self {
            steps,
            links: Vec::new(),
            members: Vec::new(),
            anchors: Vec::new(),
            flaws: Vec::new(),
        }
    }

    /// The steps at which something happens.
    pub fn events(&self) -> impl Iterator<Item = (StepId, &Rc<Schema>)> {
        let steps = self.steps.iter().enumerate();
        steps.filter_map(|(index, step)| Some((StepId(index as u8), step.schema.as_ref()?)))
    }

    pub fn schema(&self, step: StepId) -> Option<&Rc<Schema>> {
        self.steps[step.index()].schema.as_ref()
    }

    pub fn op(&self, step: StepId) -> Option<OpId> {
        self.schema(step).map(|schema| schema.op)
    }

    /// The steps that could come before this one.
    pub fn possibly_before(&self, step: StepId) -> Steps {
        !(self.steps[step.index()].later | step.bit())
    }

    /// The steps that must come before this one.
    pub fn before(&self, step: StepId) -> Steps {
        let earlier = self.steps.iter().enumerate().filter(|(_, it)| it.later & step.bit() != 0);
        earlier.fold(0, |all, (index, _)| all | 1 << index)
    }

    /// Whether one step must come before another.
    pub fn precedes(&self, first: StepId, second: StepId) -> bool {
        self.steps[first.index()].later & second.bit() != 0
    }

    /// Whether one step could come before another.
    pub fn may_precede(&self, first: StepId, second: StepId) -> bool {
        first != second && !self.precedes(second, first)
    }

    /// Like every change, this gives `None` if it makes the plan inconsistent.
    pub fn order(&mut self, first: StepId, second: StepId) -> Option<()> {
        self.may_precede(first, second).then_some(())?;
        let later = self.steps[second.index()].later | second.bit();
        for (index, step) in self.steps.iter_mut().enumerate() {
            if index == first.index() || step.later & first.bit() != 0 {
                step.later |= later;
            }
        }
        Some(())
    }

    /// Adds a step between the start and the end, with the threats that it makes.
    pub fn add_step(&mut self, schema: Option<Rc<Schema>>) -> StepId {
        let step = StepId(self.steps.len() as u8);
        if let Some(schema) = &schema {
            let threatened = self.links.iter().filter(|link| schema.asserts(!link.lit).is_some());
            self.flaws.extend(threatened.map(|&link| Flaw::CausalThreat(step, link)));
        }
        self.steps[START.index()].later |= step.bit();
        self.steps.push(Step { schema, later: END.bit() });
        step
    }

    /// Whether the literal is already demanded just before a step.
    fn demands(&self, step: StepId, lit: Lit) -> bool {
        self.links.iter().any(|link| link.to == step && link.lit == lit)
            || self.flaws.iter().any(|flaw| flaw.open() == Some((step, lit)))
    }

    /// Makes a formula a precondition of a step.
    pub fn require(&mut self, step: StepId, formula: &Formula) -> Option<()> {
        match formula {
            Formula::Lit(lit) => self.open(Flaw::OpenCondition(step, *lit)),
            Formula::All(parts) => parts.iter().try_for_each(|part| self.require(step, part)),
            Formula::Any(parts) if parts.contains(&Formula::TRUE) => Some(()),
            Formula::Any(parts) => (!parts.is_empty())
                .then(|| self.flaws.push(Flaw::OpenChoice(step, parts[..].into()))),
        }
    }

    /// Adds an open condition or motivation, unless the plan has it.
    pub fn open(&mut self, flaw: Flaw) -> Option<()> {
        let (step, lit) = flaw.open()?;
        (!self.demands(step, !lit)).then_some(())?;
        if !self.demands(step, lit) {
            self.flaws.push(flaw);
        }
        Some(())
    }

    /// Has one step supply a literal to another.
    pub fn link(&mut self, link: CausalLink) -> Option<()> {
        if let Some(schema) = self.schema(link.from).cloned() {
            self.require(link.from, schema.asserts(link.lit)?)?;
        }
        self.protect(link)
    }

    /// Keeps a literal that is true after one step true until another.
    pub fn protect(&mut self, link: CausalLink) -> Option<()> {
        if self.links.contains(&link) {
            return Some(());
        }
        (!self.demands(link.to, !link.lit)).then_some(())?;
        self.order(link.from, link.to)?;
        self.flaws.retain(|flaw| flaw.open() != Some((link.to, link.lit)));
        let undoing = self.events().filter(|(_, schema)| schema.asserts(!link.lit).is_some());
        let threats = Vec::from_iter(undoing.map(|(step, _)| Flaw::CausalThreat(step, link)));
        self.flaws.extend(threats);
        self.links.push(link);
        Some(())
    }

    /// Has a step leave a literal alone.
    pub fn spare(&mut self, step: StepId, lit: Lit) -> Option<()> {
        match self.schema(step).and_then(|schema| schema.asserts(!lit)) {
            Some(undoing) => self.require(step, &!undoing),
            None => Some(()),
        }
    }

    /// Forgets the threats that the orderings have settled.
    pub fn settle(&mut self) {
        let mut flaws = std::mem::take(&mut self.flaws);
        flaws.retain(|flaw| match flaw {
            Flaw::CausalThreat(step, link) => {
                self.may_precede(link.from, *step) && self.may_precede(*step, link.to)
            }
            _ => true,
        });
        self.flaws = flaws;
    }

    /// The frames of a plan whose intent flaws are all repaired: aim, members and final step.
    pub fn frames(&self) -> Vec<(AimId, Steps, StepId)> {
        let mut frames: Vec<(AimId, Steps, StepId)> = Vec::new();
        for member in &self.members {
            let served = |step: StepId| {
                let own = self.members.iter().find(|it| it.step == step && it.aim == member.aim)?;
                own.serves.filter(|&next| next != step)
            };
            let chain = std::iter::successors(Some(member.step), |&step| served(step));
            let last = chain.last().unwrap_or(member.step);
            match frames.iter_mut().find(|it| it.0 == member.aim && it.2 == last) {
                Some(frame) => frame.1 |= member.step.bit(),
                None => frames.push((member.aim, member.step.bit(), last)),
            }
        }
        frames
    }

    /// The events in an order that the plan allows. Each comes as late as it can, just before the
    /// first step that waits for it, which keeps a thread of the story together.
    pub fn linearise(&self) -> Vec<OpId> {
        let mut order = Vec::new();
        self.place(END, &mut order);
        order.into_iter().filter_map(|step| self.op(step)).collect()
    }

    fn place(&self, step: StepId, order: &mut Vec<StepId>) {
        let all = (0..self.steps.len()).map(|index| StepId(index as u8));
        let mut earlier = Vec::from_iter(all.filter(|&it| self.precedes(it, step)));
        // The step that most depends on others goes first, and brings its own thread with it.
        earlier.sort_by_key(|&it| std::cmp::Reverse(self.before(it).count_ones()));
        for it in earlier {
            if !order.contains(&it) {
                self.place(it, order);
            }
        }
        order.push(step);
    }
}

impl Flaw {
    /// The step and literal of an open condition or motivation.
    pub fn open(&self) -> Option<(StepId, Lit)> {
        match *self {
            Self::OpenCondition(step, lit) | Self::OpenMotivation(step, lit) => Some((step, lit)),
            _ => None,
        }
    }
}
