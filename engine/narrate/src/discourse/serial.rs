//! What to say in one instalment of a story that is told as it happens.

use storyloom_story::Literal;

use super::{Audience, Belief, Fabula, Motive, Speech, Truth, pursue};
use crate::{Instalment, Style};

/// The speech acts for a plan's events, to an audience that has heard the earlier instalments.
pub fn instalment<'p>(
    mut fabula: Fabula<'_, 'p>,
    style: &Style,
    earlier: &Instalment,
) -> Vec<Speech<'p>> {
    let (plan, mut audience) = (fabula.plan, Audience::default());
    earlier.known.iter().for_each(|&thing| audience.assume(Belief::Exists(thing)));
    for (index, frame) in plan.frames.iter().enumerate() {
        let motive = Motive::of(frame);
        if (earlier.has_heard)(&motive.literal()) && frame.motive.is_none() {
            audience.assume(Belief::Intends(motive));
        }
        // Nobody knows yet which motives will matter, so each is told.
        if let (Some(event), []) = (frame.motive, &frame.steps[..]) {
            fabula.threads[event].motivates.push(index);
        }
    }
    let needs = plan.events.iter().flat_map(|event| &event.needs);
    let is_new = |need: &Literal| plan.events.iter().any(|it| it.changes.contains(need));
    let heard = needs.filter(|need| !is_new(need) && (earlier.has_heard)(need));
    for truth in heard.filter_map(Truth::about_world) {
        audience.assume(fabula.count(truth, 0).unwrap_or(Belief::Holds(truth)));
    }

    let mut goals = Vec::from_iter((0..plan.events.len()).map(Belief::Episode));
    if earlier.is_last {
        match fabula.closing {
            Some(ending) => goals.push(Belief::Closing(ending)),
            None => goals.extend(fabula.ending.iter().map(|it| Belief::Outcome(it.0, it.1))),
        }
        goals.push(Belief::Over);
    }
    pursue(&fabula, style, audience, goals)
}
