//! Which of a story's steps must stay in order: its partial order.
//!
//! Two steps stay in order if one may write an atom that the other may read or write. A member of a
//! frame also reads its intention, and a final step its goal. Then each step meets the same facts,
//! from the same suppliers, in every order that is allowed, and so every such order is a story.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Reading, Validator};
use crate::{Moment, ground::Lit};

/// Stands in for an atom that every step that concerns a constraint writes.
const CONSTRAINED: usize = usize::MAX;

/// Pairs of steps of the run, without those that follow from the others. The history, and the story
/// up to its last branch, keep their order, since a branch rests on all that came before it.
pub(super) fn orderings(validator: &mut Validator, reading: &Reading) -> Vec<(usize, usize)> {
    let (simulator, run) = (&mut validator.simulator, &reading.run);
    let fixed = reading.thwarted.iter().map(|it| it.fork).fold(validator.history, usize::max);
    let monitor = simulator.monitor().clone();
    let moments = monitor.sequences.iter().flat_map(|(_, all)| all);
    let (mut events, mut watched) = (Vec::new(), Vec::new());
    for moment in moments.chain(monitor.never.iter().map(|(_, it)| it)) {
        match moment {
            Moment::Event(pattern) => events.push(pattern),
            Moment::State(formula) => formula.lits(&mut watched),
        }
    }

    // For each atom, its last writer and its readers since.
    let mut uses = FxHashMap::<usize, (Option<usize>, Vec<usize>)>::default();
    let mut ancestors: Vec<FixedBitSet> = Vec::new();
    let mut orderings = Vec::new();
    for (index, operator) in run.operators().enumerate() {
        let step = simulator.bounded(&operator.step);
        let mut reads = step.may_need.clone();
        for frame in reading.frames.iter().filter(|it| it.members.contains(&index)) {
            reads.push(frame.fulfilment.intention.lit);
            if frame.last == index {
                reads.extend(frame.fulfilment.intention.goal.iter());
                reads.extend(
                    simulator.minds().delegations(&frame.fulfilment.intention).map(|it| it.lit),
                );
            }
        }
        let mut writes = Vec::from_iter(step.may_assert.iter().copied().map(Lit::atom));
        if watched.iter().any(|it| writes.contains(&it.atom()))
            || events.iter().any(|it| it.matches(&operator.step))
        {
            writes.push(CONSTRAINED);
        }

        let mut earlier = FixedBitSet::from_iter(index.min(fixed).checked_sub(1));
        for lit in reads {
            let (writer, readers) = uses.entry(lit.atom()).or_default();
            earlier.extend(*writer);
            readers.push(index);
        }
        for atom in writes {
            let (writer, readers) =
                uses.insert(atom, (Some(index), Vec::new())).unwrap_or_default();
            earlier.extend(readers.into_iter().chain(writer).filter(|&it| it != index));
        }
        let mut implied = FixedBitSet::new();
        earlier.ones().for_each(|it| implied.union_with(&ancestors[it]));
        orderings.extend(earlier.difference(&implied).map(|it| (it, index)));
        implied.union_with(&earlier);
        ancestors.push(implied);
    }
    orderings
}
