//! From a plan to its structure: Christian and Young's mapping, as Riedl extended it to frames.

use storyloom_story::{Frame, Plan, ThingId};

use crate::{Arc, ArcKind, Node, NodeId, NodeKind, Source, Structure};

impl Structure {
    /// Each step has a goal for each of its actors and, if it happens, an event that is their
    /// outcome. They are numbered from 1 in the story's order.
    pub fn of_plan(plan: &Plan) -> Self {
        let mut mapping = Mapping::new(plan);
        mapping.consequences();
        if plan.frames.is_empty() {
            mapping.reasons_without_frames();
        }
        plan.frames.iter().for_each(|frame| mapping.frame(frame));
        Self::new(mapping.nodes, mapping.arcs)
    }
}

struct Mapping<'a> {
    plan: &'a Plan,
    nodes: Vec<Node>,
    arcs: Vec<Arc>,
    /// For each step, its first node.
    firsts: Vec<usize>,
    /// For each step, the steps that its causal links lead to.
    supplied: Vec<Vec<usize>>,
    /// For each step, the final steps of the frames that it motivates.
    motivated: Vec<Vec<usize>>,
}

impl<'a> Mapping<'a> {
    fn new(plan: &'a Plan) -> Self {
        let (mut nodes, mut arcs, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
        for (step, event) in plan.events.iter().enumerate() {
            let (first, happens) = (nodes.len(), event.branch.is_none());
            firsts.push(first);
            let goals = event.actors.iter().map(|&actor| (NodeKind::Goal, Some(actor)));
            for (kind, actor) in goals.chain(happens.then_some((NodeKind::Event, None))) {
                let source = Some(Source { step, actor });
                nodes.push(Node { number: nodes.len() as u32 + 1, kind, source });
            }
            if happens {
                let to = NodeId(nodes.len() - 1);
                let outcome = |goal| Arc { from: NodeId(goal), to, kind: ArcKind::Outcome };
                arcs.extend((first..to.0).map(outcome));
            }
        }
        let mut supplied = vec![Vec::new(); plan.events.len()];
        for (from, to) in plan.links.iter().filter_map(|link| link.from.zip(link.to)) {
            supplied[from].push(to);
        }
        let mut motivated = vec![Vec::new(); plan.events.len()];
        for (motive, &last) in plan.frames.iter().filter_map(|it| it.motive.zip(it.steps.last())) {
            motivated[motive].push(last);
        }
        Self { plan, nodes, arcs, firsts, supplied, motivated }
    }

    fn goal(&self, step: usize, actor: ThingId) -> Option<NodeId> {
        let place = self.plan.events[step].actors.iter().position(|&it| it == actor)?;
        Some(NodeId(self.firsts[step] + place))
    }

    fn event(&self, step: usize) -> Option<NodeId> {
        let event = &self.plan.events[step];
        event.branch.is_none().then_some(NodeId(self.firsts[step] + event.actors.len()))
    }

    /// Adds an arc, if both nodes exist.
    fn join(&mut self, from: Option<NodeId>, kind: ArcKind, to: Option<NodeId>) {
        self.arcs.extend(from.zip(to).map(|(from, to)| Arc { from, to, kind }));
    }

    fn consequences(&mut self) {
        for (from, to) in self.plan.links.iter().filter_map(|link| link.from.zip(link.to)) {
            self.join(self.event(from), ArcKind::Consequence, self.event(to));
        }
    }

    /// With no frames, all that one character does counts as one interval.
    fn reasons_without_frames(&mut self) {
        let plan = self.plan;
        for (from, to) in plan.links.iter().filter_map(|link| link.from.zip(link.to)) {
            for &actor in &plan.events[from].actors {
                self.join(self.goal(from, actor), ArcKind::Reason, self.goal(to, actor));
            }
        }
    }

    fn frame(&mut self, &Frame { actor, motive, ref steps, .. }: &Frame) {
        // Under the conflict rules the final step may be a delegate's, in which the actor has no goal.
        let own =
            Vec::from_iter(steps.iter().copied().filter(|&it| self.goal(it, actor).is_some()));
        let Some((&last, earlier)) = own.split_last() else { return };
        self.join(motive.and_then(|it| self.event(it)), ArcKind::Initiate, self.goal(last, actor));

        let is_member = |step: &usize| own.binary_search(step).is_ok();
        for &step in earlier {
            // The members that a frame motivated by this step is in service of.
            let served = self.motivated[step].iter().flat_map(|&last| &self.supplied[last]);
            let served = Vec::from_iter(served.copied().filter(is_member));
            for &member in &served {
                self.join(self.event(step), ArcKind::Consequence, self.event(member));
            }
            let mut reasons = served;
            reasons.extend(self.supplied[step].iter().copied().filter(is_member));
            // A step that makes one part of a goal of several parts has no link to the final one.
            if reasons.is_empty() {
                reasons.push(last);
            }
            for member in reasons {
                self.join(self.goal(step, actor), ArcKind::Reason, self.goal(member, actor));
            }
        }
    }
}
