//! From the validator's reading of a story to its [`Plan`].

use super::{Reading, Run, RunFrame};
use crate::{
    Atom, CausalLink, Event, Frame, Literal, Plan,
    ground::{Lit, Simulator, State},
};

/// Lays the imagined steps among the real ones, each branch straight after its fork.
pub(super) fn plan(simulator: &Simulator, reading: &Reading, orderings: &[(usize, usize)]) -> Plan {
    let run = &reading.run;
    let start = literals(simulator, run.before(0).changes_from(&State::default()));
    let plan = Plan {
        start,
        events: Vec::new(),
        links: Vec::new(),
        frames: Vec::new(),
        orderings: Vec::new(),
    };
    let mut builder = Builder { simulator, plan };
    let mut places = Vec::new();
    let mut branches = 0..;
    for step in 0..run.len() {
        builder.event(run, &mut places, None);
        for frame in reading.frames.iter().filter(|frame| frame.last == step) {
            builder.frame(frame, &places, |_| true);
        }
        for thwarted in reading.thwarted.iter().filter(|it| it.fork == step + 1) {
            let (mut places, number) = (places.clone(), branches.next());
            while places.len() < thwarted.run.len() {
                builder.event(&thwarted.run, &mut places, number);
            }
            let imagined = thwarted.frames.iter().enumerate().filter(|(_, it)| it.last > step);
            for (index, frame) in imagined {
                let explained = |member| thwarted.explained.contains(&(member, index));
                builder.frame(frame, &places, |member| member > step || explained(member));
            }
        }
    }
    let mut needs = Vec::new();
    simulator.ending().needs(run.last(), &mut needs);
    needs.retain(|&lit| run.last().holds(lit));
    needs.sort_unstable();
    needs.dedup();
    builder.links(run, &needs, &places, None);
    builder.plan.orderings = orderings.iter().map(|&(a, b)| (places[a], places[b])).collect();
    builder.plan
}

fn literals(simulator: &Simulator, lits: impl IntoIterator<Item = Lit>) -> Vec<Literal> {
    lits.into_iter().map(|lit| simulator.literal(lit)).collect()
}

/// In each method, `places` has the index in the plan of each step of the run so far.
struct Builder<'a> {
    simulator: &'a Simulator<'a>,
    plan: Plan,
}

impl Builder<'_> {
    fn event(&mut self, run: &Run, places: &mut Vec<usize>, branch: Option<usize>) {
        let (step, place) = (places.len(), self.plan.events.len());
        let (operator, scene) = (run.operator(step), run.scene(step));
        self.links(run, &scene.needs, places, Some(place));
        self.plan.events.push(Event {
            step: operator.step.clone(),
            actors: operator.actors.clone(),
            needs: literals(self.simulator, scene.needs.iter().copied()),
            asserts: literals(self.simulator, scene.asserts.iter().copied()),
            changes: literals(self.simulator, scene.after.changes_from(run.before(step))),
            branch,
        });
        places.push(place);
    }

    /// Links each need of the next step, or of the ending, to its latest supplier.
    fn links(&mut self, run: &Run, needs: &[Lit], places: &[usize], to: Option<usize>) {
        self.plan.links.extend(needs.iter().map(|&lit| CausalLink {
            from: run.suppliers(lit, places.len()).next().flatten().map(|step| places[step]),
            to,
            literal: self.simulator.literal(lit),
        }));
    }

    fn frame(&mut self, frame: &RunFrame, places: &[usize], shown: impl Fn(usize) -> bool) {
        let members: Vec<_> = frame.members.iter().copied().filter(|&it| shown(it)).collect();
        // Of several motives that precede every member, a reader thinks of the latest.
        let motive = frame.motives.iter().find(|&&it| it < members.first().copied());
        if let Atom::Intends { who, goal } =
            self.simulator.literal(frame.fulfilment.intention.lit).atom
        {
            self.plan.frames.push(Frame {
                actor: who,
                goal,
                motive: motive.copied().flatten().map(|step| places[step]),
                steps: members.into_iter().map(|step| places[step]).collect(),
            });
        }
    }
}
