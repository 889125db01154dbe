//! Which flaw to repair next, and what all the repairs will cost.

use storyloom_story::{
    Rules,
    ground::{Asset, Formula, Lit},
};

use super::{
    plan::{Flaw, PartialPlan, START, StepId},
    repair::Repairer,
};
use crate::relaxation::{Cost, Goals, RelaxedPlan, Steps};

impl Repairer<'_> {
    /// The index of the flaw to repair next: forced flaws, the author's moments, goal choices,
    /// threats, the dearest open condition, and intent flaws last.
    pub fn choose(&self, plan: &PartialPlan, relaxed: &RelaxedPlan) -> Option<usize> {
        let rank = |flaw: &Flaw| match *flaw {
            Flaw::OpenCondition(step, lit) | Flaw::OpenMotivation(step, lit) => {
                if self.grounding.motives.achievers(lit).is_empty() {
                    return (0, 0);
                }
                let cost = relaxed.costs.of(self.grounding.graph.lit(lit));
                (5, -i64::from(cost) - i64::from(!self.is_reusable(plan, step, lit)))
            }
            Flaw::CausalThreat(step, link) => {
                let forced = plan.precedes(link.from, step) || plan.precedes(step, link.to);
                (if forced { 0 } else { 4 }, 0)
            }
            Flaw::Awaited(..) => (1, 0),
            Flaw::Early(..) => (2, 0),
            Flaw::Orphan(..) => (3, 0),
            Flaw::OpenChoice(..) => (5, -1),
            Flaw::Intent(..) | Flaw::Service { .. } | Flaw::IntentionalThreat(_) | Flaw::Short => {
                (6, 0)
            }
        };
        (0..plan.flaws.len()).min_by_key(|&index| rank(&plan.flaws[index]))
    }

    /// The cost of a relaxed plan that reuses the plan's steps and repairs its flaws, or `None` if
    /// some flaw has no repair.
    pub fn estimate(&self, plan: &PartialPlan, relaxed: &mut RelaxedPlan) -> Option<Cost> {
        let (graph, motives) = (&self.grounding.graph, &self.grounding.motives);
        relaxed.clear();
        for (step, schema) in plan.events() {
            relaxed.offer(graph.op(schema.op), step.bit());
            schema.effects().for_each(|lit| relaxed.offer(graph.lit(lit), step.bit()));
        }
        for member in plan.members.iter().filter(|member| member.serves.is_some()) {
            relaxed.note_explained(plan.op(member.step)?, member.aim);
        }
        relaxed.followers = 0;
        for flaw in &plan.flaws {
            match *flaw {
                Flaw::OpenCondition(step, lit) | Flaw::OpenMotivation(step, lit) => {
                    relaxed.suppliers = plan.possibly_before(step);
                    (self.is_reusable(plan, step, lit) || relaxed.achieve(lit)).then_some(())?;
                }
                Flaw::OpenChoice(step, ref branches) => {
                    relaxed.suppliers = plan.possibly_before(step);
                    relaxed.support_formula(&Formula::Any(branches.to_vec()));
                }
                Flaw::Awaited(sequence, index) => relaxed.support(graph.moments[sequence][index]),
                _ => {}
            }
        }
        relaxed.suppliers = Steps::MAX;
        for flaw in &plan.flaws {
            if let Flaw::Orphan(step, _)
            | Flaw::Intent(step, _)
            | Flaw::Service { last: step, .. } = *flaw
            {
                relaxed.followers = !plan.before(step);
            }
            let actor = |aim| motives.aim(aim).intention.actor;
            let closed = match *flaw {
                Flaw::Orphan(step, actor) => relaxed.explain(plan.op(step)?, actor, Goals::Any, 0),
                Flaw::Intent(step, aim) => {
                    relaxed.explain(plan.op(step)?, actor(aim), Goals::Held(&[aim]), 0)
                }
                Flaw::Service { aim, last, .. } => {
                    let assets = Vec::from_iter(plan.schema(last)?.effects().map(Asset::Fact));
                    relaxed.close(&assets, actor(aim), Goals::Held(&[aim]), 0)
                }
                _ => true,
            };
            closed.then_some(())?;
        }
        relaxed.followers = Steps::MAX;
        if self.grounding.rules != Rules::Causal {
            relaxed.explain_all(0);
        }
        Some(relaxed.cost)
    }

    /// Whether the start or a step of the plan could supply a literal: one that is not already
    /// clobbered, nor used up by another step when this one would use it up too.
    fn is_reusable(&self, plan: &PartialPlan, consumer: StepId, lit: Lit) -> bool {
        let undoes = |step| plan.schema(step).is_some_and(|schema| schema.always_asserts(!lit));
        let start = self.grounding.task.start.holds(lit).then_some(START);
        let steps = plan.events().filter(|(_, schema)| schema.asserts(lit).is_some());
        start.into_iter().chain(steps.map(|(step, _)| step)).any(|supplier| {
            let clobbers = |step| {
                plan.precedes(supplier, step) && plan.precedes(step, consumer) && undoes(step)
            };
            let mut links =
                plan.links.iter().filter(|link| link.from == supplier && link.lit == lit);
            plan.may_precede(supplier, consumer)
                && !plan.events().any(|(step, _)| clobbers(step))
                && !(undoes(consumer) && links.any(|link| link.to != consumer && undoes(link.to)))
        })
    }
}
