//! The ways of repairing each kind of flaw.
//!
//! The paper's intent flaw asks whether an existing step joins a frame, and finds orphans only at
//! the end. That is slow, and misses any frame whose final step the ending does not need. Here each
//! step is given a goal for each actor when it is added, and its intent flaw stays open until it
//! finishes that goal, supplies an existing or new member of the frame, or delegates in its service.

use std::{
    cell::{Cell, OnceCell},
    rc::Rc,
};

use storyloom_story::{
    Moment, Rules,
    ground::{AimId, Asset, Formula, Lit, Monitor, OpId, Passed},
};

use super::{
    plan::{CausalLink, END, Flaw, Member, PartialPlan, START, StepId},
    schema::Schema,
};
use crate::{grounding::Grounding, relaxation::Steps};

/// Makes the children of a partial plan.
pub struct Repairer<'a> {
    pub grounding: &'a Grounding,
    pub monitor: &'a Monitor,
    pub passed: &'a Passed,
    /// For each operator, whether it can be reached and is not ruled out.
    pub available: Vec<bool>,
    pub schemas: Vec<OnceCell<Rc<Schema>>>,
    /// The most events that a plan may have, and whether a repair was left out for that.
    pub most: usize,
    pub cramped: Cell<bool>,
    /// Whether one was left out because a plan could not hold another step.
    pub overflowed: Cell<bool>,
}

impl Repairer<'_> {
    /// The plan in which all is still to be done.
    pub fn root(&self, ending: &Formula) -> Option<PartialPlan> {
        let mut plan = PartialPlan::new();
        plan.flaws.extend(
            self.monitor.awaited(self.passed).map(|(it, moment)| Flaw::Awaited(it, moment)),
        );
        plan.require(END, ending)?;
        Some(plan)
    }

    /// Every plan in which this flaw, which `plan` no longer lists, is repaired.
    pub fn repairs(&self, plan: &PartialPlan, flaw: &Flaw) -> Vec<PartialPlan> {
        let mut children = Children { plan, plans: Vec::new() };
        match *flaw {
            Flaw::OpenCondition(to, lit) | Flaw::OpenMotivation(to, lit) => {
                if self.grounding.task.start.holds(lit) {
                    children.with(|plan| plan.link(CausalLink { from: START, to, lit }));
                }
                self.with_step(
                    &mut children,
                    self.grounding.motives.achievers(lit),
                    |plan, from| plan.link(CausalLink { from, to, lit }),
                );
            }
            Flaw::OpenChoice(step, ref branches) => {
                branches.iter().for_each(|branch| children.with(|plan| plan.require(step, branch)));
            }
            Flaw::CausalThreat(step, link) => {
                children.with(|plan| plan.order(step, link.from));
                children.with(|plan| plan.order(link.to, step));
                if plan.schema(step).is_some_and(|schema| !schema.always_asserts(!link.lit)) {
                    children.with(|plan| plan.spare(step, link.lit));
                }
            }
            Flaw::Orphan(step, actor) => {
                let aims = plan
                    .op(step)
                    .into_iter()
                    .flat_map(|op| self.grounding.motives.served(op, actor));
                for aim in aims {
                    let intention = self.grounding.motives.aim(aim).intention.lit;
                    children.with(|plan| {
                        self.join(plan, step, aim);
                        plan.open(Flaw::OpenMotivation(step, intention))
                    });
                }
            }
            Flaw::Intent(step, aim) => {
                children.with(|plan| self.finish(plan, step, aim));
                self.supply(&mut children, step, aim, step);
                self.delegate(&mut children, step, aim);
            }
            Flaw::Service { member, aim, last } => self.supply(&mut children, member, aim, last),
            Flaw::IntentionalThreat(frames) => {
                for [(_, last), (later, _)] in [frames, [frames[1], frames[0]]] {
                    children
                        .with(|plan| members(later).try_for_each(|step| plan.order(last, step)));
                }
            }
            Flaw::Awaited(sequence, index) => self.anchor(&mut children, sequence, index),
            Flaw::Early(step, sequence, index) => {
                let previous = plan.anchors.iter().find(|(at, _)| *at == (sequence, index - 1));
                children.with(|plan| plan.order(previous?.1, step));
                if let (Moment::State(state), Some(schema)) =
                    (self.moment(sequence, index), plan.schema(step))
                {
                    children.with(|plan| plan.require(step, &schema.regress(&!state)));
                }
            }
            Flaw::Short => {
                self.with_new_step(
                    &mut children,
                    &Vec::from_iter(self.grounding.task.ops()),
                    |_, _| Some(()),
                );
            }
        }
        children.plans
    }

    fn moment(&self, sequence: usize, index: usize) -> &Moment<Formula> {
        &self.monitor.sequences[sequence].1[index]
    }

    /// Tries a change on each step of the plan that is one of these operators, and on a new step of
    /// each. The operators are in order.
    fn with_step(&self, children: &mut Children, ops: &[OpId], change: impl Change) {
        for (step, schema) in children.plan.events() {
            if ops.binary_search(&schema.op).is_ok() {
                children.with(|plan| change(plan, step));
            }
        }
        self.with_new_step(children, ops, change);
    }

    fn with_new_step(&self, children: &mut Children, ops: &[OpId], change: impl Change) {
        for &op in ops.iter().filter(|op| self.available[op.index()]) {
            if !self.has_room(children.plan, 1) {
                return;
            }
            children.with(|plan| self.add(plan, op).and_then(|step| change(plan, step)));
        }
    }

    /// Whether a plan can take one more step, of which `events` happen. If not, notes why.
    fn has_room(&self, plan: &PartialPlan, events: usize) -> bool {
        if plan.events().count() + events > self.most {
            self.cramped.set(true);
        } else if plan.steps.len() == Steps::BITS as usize {
            self.overflowed.set(true);
        } else {
            return true;
        }
        false
    }

    /// Adds a step with all the flaws that come with it.
    fn add(&self, plan: &mut PartialPlan, op: OpId) -> Option<StepId> {
        let operator = &self.grounding.task[op].operator;
        let schema =
            self.schemas[op.index()].get_or_init(|| Rc::new(Schema::new(op, &operator.rule)));
        let step = plan.add_step(Some(Rc::clone(schema)));
        plan.require(step, &operator.rule.condition)?;
        if self.grounding.rules != Rules::Causal {
            plan.flaws.extend(operator.actors.iter().map(|&actor| Flaw::Orphan(step, actor)));
        }
        for (_, moment) in &self.monitor.never {
            if let Moment::State(state) = moment
                && schema.touches(state)
            {
                plan.require(step, &schema.regress(&!state))?;
            }
        }
        let awaited = || self.monitor.awaited(self.passed);
        for (sequence, index) in
            awaited().filter(|&(it, index)| index > 0 && awaited().any(|at| at == (it, index - 1)))
        {
            if match self.moment(sequence, index) {
                Moment::Event(pattern) => pattern.matches(&operator.step),
                Moment::State(state) => schema.touches(state),
            } {
                plan.flaws.push(Flaw::Early(step, sequence, index));
            }
        }
        Some(step)
    }

    /// Finds a step at which one of the author's moments occurs.
    fn anchor(&self, children: &mut Children, sequence: usize, index: usize) {
        let anchor = |plan: &mut PartialPlan, step| {
            plan.anchors.push(((sequence, index), step));
            Some(())
        };
        match self.moment(sequence, index) {
            Moment::Event(pattern) => {
                let task = &self.grounding.task;
                let ops = Vec::from_iter(
                    task.ops().filter(|&op| pattern.matches(&task[op].operator.step)),
                );
                self.with_step(children, &ops, anchor);
            }
            Moment::State(state) if self.has_room(children.plan, 0) => children.with(|plan| {
                let observer = plan.add_step(None);
                plan.require(observer, state).and_then(|()| anchor(plan, observer))
            }),
            Moment::State(_) => {}
        }
    }

    /// Makes a step a member of a frame for this aim.
    fn join(&self, plan: &mut PartialPlan, step: StepId, aim: AimId) {
        let orphan = Flaw::Orphan(step, self.grounding.motives.aim(aim).intention.actor);
        plan.flaws.retain(|flaw| *flaw != orphan);
        if !plan.members.iter().any(|it| it.step == step && it.aim == aim) {
            plan.members.push(Member { step, aim, serves: None });
            plan.flaws.push(Flaw::Intent(step, aim));
        }
    }

    /// Closes a step's intent flaw, by naming the member of its frame that it serves.
    fn serve(plan: &mut PartialPlan, step: StepId, aim: AimId, served: StepId) -> Option<()> {
        plan.flaws.retain(|flaw| *flaw != Flaw::Intent(step, aim));
        plan.members.iter_mut().find(|it| it.step == step && it.aim == aim)?.serves = Some(served);
        Some(())
    }

    /// Makes a step the final step of a frame: the goal is false before it and true after.
    fn finish(&self, plan: &mut PartialPlan, step: StepId, aim: AimId) -> Option<()> {
        let schema = Rc::clone(plan.schema(step)?);
        self.grounding.motives.finishes(schema.op).contains(&aim).then_some(())?;
        self.join(plan, step, aim);
        Self::serve(plan, step, aim, step)?;
        let goal = &self.grounding.motives.aim(aim).intention.goal;
        let goal = Formula::all(goal.iter().map(|&lit| Formula::Lit(lit)));
        plan.require(step, &!&goal)?;
        plan.require(step, &schema.regress(&goal))
    }

    /// Has `supplier`, which is the member itself or a final step that it motivated, supply another
    /// member of the frame.
    fn supply(&self, children: &mut Children, member: StepId, aim: AimId, supplier: StepId) {
        let motives = &self.grounding.motives;
        let intention = &motives.aim(aim).intention;
        let pass = |plan: &mut PartialPlan, lit: Lit, to: StepId| {
            plan.link(CausalLink { from: supplier, to, lit })?;
            plan.spare(member, intention.lit)?;
            plan.protect(CausalLink { from: member, to, lit: intention.lit })?;
            self.join(plan, to, aim);
            Self::serve(plan, member, aim, to)
        };
        for lit in children.plan.schema(supplier).into_iter().flat_map(|schema| schema.effects()) {
            let consumers = motives.consumers(intention.actor, lit).iter().copied();
            let consumers = Vec::from_iter(consumers.filter(|&op| motives.serves(op, aim)));
            self.with_step(children, &consumers, |plan, to| {
                pass(plan, lit, to)?;
                plan.require(to, &plan.schema(to)?.needs(lit)?.clone())
            });
            if intention.goal.len() > 1 && intention.goal.contains(&lit) {
                let finals = &motives.aim(aim).finals;
                self.with_step(children, finals, |plan, to| {
                    pass(plan, lit, to).and_then(|()| self.finish(plan, to, aim))
                });
            }
        }
    }

    /// Has a member motivate a frame, whose final step must then supply the member's own.
    fn delegate(&self, children: &mut Children, member: StepId, aim: AimId) {
        let motives = &self.grounding.motives;
        for lit in children.plan.schema(member).into_iter().flat_map(|schema| schema.effects()) {
            let Some(inspired) = motives.aim_of(lit) else { continue };
            if motives.is_useful(Asset::Motive(inspired), aim) {
                let finals = &motives.aim(inspired).finals;
                self.with_step(children, finals, |plan, last| {
                    plan.link(CausalLink { from: member, to: last, lit })?;
                    plan.flaws.push(Flaw::Service { member, aim, last });
                    self.finish(plan, last, inspired)
                });
            }
        }
    }

    /// Two frames of one actor that have opposite goals and may overlap.
    pub fn intentional_threat(&self, plan: &PartialPlan) -> Option<Flaw> {
        let frames = plan.frames();
        let intention = |aim| &self.grounding.motives.aim(aim).intention;
        let apart = |last, later| members(later).all(|step| plan.precedes(last, step));
        let mut pairs =
            frames.iter().flat_map(|first| frames.iter().map(move |second| (first, second)));
        pairs.find_map(|(&(a, a_steps, a_last), &(b, b_steps, b_last))| {
            let (a, b) = (intention(a), intention(b));
            let opposed = a.actor == b.actor && a.goal.iter().any(|&lit| b.goal.contains(&!lit));
            (opposed && !apart(a_last, b_steps) && !apart(b_last, a_steps))
                .then_some(Flaw::IntentionalThreat([(a_steps, a_last), (b_steps, b_last)]))
        })
    }
}

fn members(steps: Steps) -> impl Iterator<Item = StepId> {
    (0..Steps::BITS as u8).map(StepId).filter(move |step| steps & step.bit() != 0)
}

/// A change to a plan that concerns one step.
trait Change: Fn(&mut PartialPlan, StepId) -> Option<()> {}

impl<F: Fn(&mut PartialPlan, StepId) -> Option<()>> Change for F {}

/// The consistent results of trying changes on one plan.
struct Children<'p> {
    plan: &'p PartialPlan,
    plans: Vec<PartialPlan>,
}

impl Children<'_> {
    fn with(&mut self, change: impl FnOnce(&mut PartialPlan) -> Option<()>) {
        let mut child = self.plan.clone();
        if change(&mut child).is_some() {
            child.settle();
            self.plans.push(child);
        }
    }
}
