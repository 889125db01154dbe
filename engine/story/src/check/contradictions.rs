//! Constraints that plainly no story can meet.

use crate::{
    Demand, MOST_STEPS, Moment, Problem,
    ground::{Formula, Simulator},
};

/// Finds a least length that is above the greatest.
pub(super) fn crossed_lengths(simulator: &Simulator) -> Option<Problem> {
    let lengths = &simulator.monitor().lengths;
    let (least, most) = (*lengths.start(), *lengths.end());
    let crossed = simulator.world().constraints.iter().filter(|it| {
        least > most && (it.demand == Demand::AtLeast(least) || it.demand == Demand::AtMost(most))
    });
    let origin = crossed.map(|it| it.origin.clone()).max_by_key(Option::is_some)?;
    let message = format!("no story can have at least {least} steps and at most {most}");
    Some(Problem { message, origin })
}

/// Finds each sequence that has a moment which cannot first occur after an
/// earlier one, because it is the same or includes it.
pub(super) fn repeated_moments(simulator: &Simulator) -> Vec<Problem> {
    let world = simulator.world();
    let repeat = |(constraint, moments): &(usize, Vec<Moment<Formula>>)| {
        let origin = world.constraints[*constraint].origin.clone();
        if moments.len() > MOST_STEPS {
            let message = format!("an order has at most {MOST_STEPS} moments");
            return Some(Problem { message, origin });
        }
        let (earlier, later) = moments.iter().enumerate().find_map(|(index, later)| {
            Some((moments[..index].iter().find(|earlier| includes(later, earlier))?, later))
        })?;
        let [earlier, later] = [earlier, later].map(|it| simulator.show_moment(it));
        let clash = match earlier == later {
            true => format!("{later} cannot come after itself"),
            false => format!("{later} cannot come after {earlier}, which is a case of it"),
        };
        Some(Problem { message: format!("an order is of first occurrences, so {clash}"), origin })
    };
    simulator.monitor().sequences.iter().filter_map(repeat).collect()
}

/// Whether `wide` plainly occurs whenever `narrow` does.
fn includes(wide: &Moment<Formula>, narrow: &Moment<Formula>) -> bool {
    match (wide, narrow) {
        (Moment::Event(wide), Moment::Event(narrow)) => {
            let fits = |(index, arg): (usize, &Option<_>)| {
                arg.is_none() || narrow.args.get(index) == Some(arg)
            };
            wide.action == narrow.action && wide.args.iter().enumerate().all(fits)
        }
        (Moment::State(wide), Moment::State(narrow)) => {
            wide.conjuncts().iter().all(|part| narrow.conjuncts().contains(part))
        }
        _ => false,
    }
}
