//! What the relaxation says of a node: how far it has to go, and which steps help.

use storyloom_story::{
    Effort, Halt, Rules,
    ground::{OpId, State},
};

use super::{Node, Search, Thwarting, commitment::Commitment};
use crate::relaxation::{Cost, Goals, NEVER, Node as Target};

/// What an open commitment adds to the estimate even if a branch seems in reach.
const UNSETTLED: Cost = 5;
/// In a greedy search, what one more deed weighs against the way to the nearest.
const DEED: Cost = 300;

impl Search<'_, '_, '_> {
    /// The cost of a relaxed plan that reaches the targets, keeps the open commitments, and closes
    /// the frames that it opens itself; or `None` if even that is impossible.
    pub(super) fn estimate(
        &mut self,
        node: &Node,
        state: &State,
        targets: &[Target],
    ) -> Option<Cost> {
        let relaxed = &mut self.relaxed;
        relaxed.clear();
        relaxed.costs.explore(state, relaxed.weights);
        node.key.commitments.iter().for_each(|it| relaxed.enlist(it.actor));
        for &target in targets {
            if relaxed.costs.of(target) == NEVER {
                return None;
            }
            relaxed.support(target);
        }
        let (forgiven, unsettled) = match self.variant.thwarting {
            Thwarting::Off => (0, 0),
            _ => (self.attempt.validator.simulator.world().imagination, UNSETTLED),
        };
        for Commitment { actor, aims, pursued, assets } in &node.key.commitments {
            let forgiven = if pursued.is_empty() { 0 } else { forgiven };
            relaxed.close(assets, *actor, Goals::Held(aims), forgiven).then_some(())?;
        }
        if self.attempt.grounding.rules != Rules::Causal {
            relaxed.explain_all(forgiven);
        }
        Some(relaxed.cost + unsettled * node.open.len() as Cost)
    }

    /// Narrows the relaxed plan to its nearest deed, which is any step but a move, and gives a
    /// priority: the fewer deeds the better, and then the nearer that one.
    pub(super) fn focus(&mut self, estimate: Cost) -> Cost {
        let (grounding, relaxed) = (self.attempt.grounding, &mut self.relaxed);
        let deeds = relaxed.ops.iter().filter(|op| !grounding.moves.contains(op.index()));
        let deeds = Vec::from_iter(deeds.map(|&op| grounding.graph.op(op)));
        let Some(&nearest) = deeds.iter().min_by_key(|&&it| relaxed.costs.of(it)) else {
            return estimate;
        };
        relaxed.clear();
        relaxed.support(nearest);
        DEED * deeds.len() as Cost + relaxed.costs.of(nearest)
    }

    /// The steps that can happen in the state that was last estimated, and whether each is helpful.
    pub(super) fn next_steps(&self, state: &State) -> Vec<(OpId, bool)> {
        let (grounding, weights) = (self.attempt.grounding, self.attempt.weights);
        let ready = grounding.task.ops().filter(|&op| {
            weights[op.index()] != NEVER
                && self.relaxed.costs.of(grounding.graph.op(op)) == weights[op.index()]
                && grounding.task[op].operator.rule.condition.holds(state)
        });
        ready.map(|op| (op, self.relaxed.contains(grounding.graph.op(op)))).collect()
    }

    /// Whether no story through this node is short enough. This overwrites the estimate's costs.
    pub(super) fn is_too_long(
        &mut self,
        node: &Node,
        state: &State,
        targets: &[Target],
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        let left = self.attempt.lengths.end() - node.length;
        if left == 0 || !self.is_bounded() {
            return Ok(left == 0);
        }
        let graph = &self.attempt.grounding.graph;
        let mut targets = Vec::from_iter(targets.iter().map(|&target| vec![target]));
        let due = node.key.commitments.iter().filter(|it| it.pursued.is_empty());
        targets.extend(due.map(|it| it.aims.iter().map(|&aim| graph.finals(aim)).collect()));
        let (exceeds, passes) =
            self.relaxed.costs.exceeds(state, self.attempt.weights, &targets, left);
        effort.spend(passes * graph.size())?;
        Ok(exceeds)
    }
}
