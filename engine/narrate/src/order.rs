//! Puts a partial-order plan's events in one of the orders that it allows.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_story::Plan;

/// How to choose among the orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// A character's thread goes on for as long as it can, and a happening waits until it matters.
    Threads,
    /// Each next event is drawn by this seed from those that may come next.
    Shuffled(u64),
}

/// The same plan with its events in another legal order, and all indices to match.
pub fn arrange(plan: &Plan, order: Order) -> Plan {
    let count = plan.events.len();
    let (mut later, mut waiting) = (vec![Vec::new(); count], vec![0; count]);
    for &(first, second) in &plan.orderings {
        later[first].push(second);
        waiting[second] += 1;
    }
    // The event to follow each: the next of its frames, and then any that it makes possible.
    let mut thread = vec![Vec::new(); count];
    for pair in plan.frames.iter().flat_map(|frame| frame.steps.windows(2)) {
        thread[pair[0]].push(pair[1]);
    }
    for frame in &plan.frames {
        if let Some((motive, &first)) = frame.motive.zip(frame.steps.first()) {
            thread[motive].push(first);
        }
    }
    let is_real = |event: usize| plan.events.get(event).is_none_or(|it| it.branch.is_none());
    let turn = |event: usize| match later[event].iter().min() {
        Some(&needed) if plan.events[event].actors.is_empty() => (needed, event),
        _ => (event, event),
    };
    let mut ready: BTreeSet<_> =
        (0..count).filter(|&it| is_real(it) && waiting[it] == 0).map(turn).collect();
    let mut random = match order {
        Order::Threads => None,
        Order::Shuffled(seed) => Some(ChaCha8Rng::seed_from_u64(seed)),
    };
    let (mut told, mut last) = (Vec::with_capacity(count), None::<usize>);
    while let Some(&earliest) = ready.first() {
        let next = match &mut random {
            Some(random) => ready.iter().nth(random.random_range(0..ready.len())).copied(),
            None => last.and_then(|last| {
                let actors = |event: usize| &plan.events[event].actors;
                let own = later[last]
                    .iter()
                    .filter(|&&it| actors(it).iter().any(|actor| actors(last).contains(actor)));
                thread[last].iter().chain(own).map(|&it| turn(it)).find(|it| ready.contains(it))
            }),
        };
        let next @ (_, event) = next.unwrap_or(earliest);
        ready.remove(&next);
        for &after in &later[event] {
            waiting[after] -= 1;
            ready.extend((waiting[after] == 0).then(|| turn(after)));
        }
        // A branch stays at its fork, and the plan fixes the order of all before that.
        told.extend([event].into_iter().chain((event + 1..).take_while(|&it| !is_real(it))));
        last = Some(event);
    }
    renumbered(plan, &told)
}

fn renumbered(plan: &Plan, order: &[usize]) -> Plan {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &event)| places[event] = place);
    let events = order.iter().map(|&event| plan.events[event].clone()).collect();
    let (start, links, frames) = (plan.start.clone(), plan.links.clone(), plan.frames.clone());
    let mut plan = Plan { start, events, links, frames, orderings: plan.orderings.clone() };
    let links = plan.links.iter_mut().flat_map(|it| it.from.iter_mut().chain(&mut it.to));
    let frames = plan.frames.iter_mut().flat_map(|it| it.motive.iter_mut().chain(&mut it.steps));
    let orderings = plan.orderings.iter_mut().flat_map(|(first, second)| [first, second]);
    links.chain(frames).chain(orderings).for_each(|event| *event = places[*event]);
    plan.links.sort_by_key(|link| link.to.unwrap_or(usize::MAX));
    plan.frames.iter_mut().for_each(|frame| frame.steps.sort_unstable());
    plan.frames.sort_by_key(|frame| frame.steps.last().copied());
    plan.orderings.sort_by_key(|&(first, second)| (second, first));
    plan
}
