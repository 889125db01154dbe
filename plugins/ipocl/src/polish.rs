//! Cuts from a story all that it can do without.

use storyloom_story::{Branch, Effort, Halt, Step, Story, Validator};

/// The work allowed for deciding whether thwarted plans make a step spare. If it runs out, the step
/// stays.
const CUT: u64 = 3_000_000;

/// A valid story from which no single step can be removed, and in which no run of one actor's steps
/// can be left out with the rest still happening and the last state unchanged.
///
/// Gives `None` if the steps are no story, or if such a run is all that motivates some other step.
pub fn polish(
    validator: &mut Validator,
    story: &Story,
    effort: &mut Effort,
) -> Result<Option<Story>, Halt> {
    let Some(mut story) = validator.accept(story, effort)? else { return Ok(None) };
    loop {
        let length = story.steps.len();
        for step in (validator.history..length).rev() {
            story = cut(validator, &story, &[step], effort)?.unwrap_or(story);
        }
        if story.steps.len() < length {
            continue;
        }
        let idle = idle_runs(validator, &story, effort)?;
        match idle.iter().find_map(|run| cut(validator, &story, run, effort).transpose()) {
            Some(shorter) => story = shorter?,
            None => return Ok(idle.is_empty().then_some(story)),
        }
    }
}

/// The story with one step in the place of two that make a detour, if there are such: a journey from
/// A to B and the traveller's next, from B to C, become one from A to C.
pub fn straighten(
    validator: &mut Validator,
    story: &Story,
    is_allowed: impl Fn(&Step) -> bool,
    effort: &mut Effort,
) -> Result<Option<Story>, Halt> {
    let steps =
        Vec::from_iter(story.steps.iter().map(|it| validator.simulator.shared_operator(it)));
    for (first, outward) in steps.iter().enumerate().skip(validator.history) {
        let next = (first + 1..steps.len()).find(|&it| steps[it].actors == outward.actors);
        let Some(next) = next.filter(|&it| steps[it].step.action == outward.step.action) else {
            continue;
        };
        let (outward, onward) = (&outward.step, &steps[next].step);
        let args = outward.args.iter().zip(&onward.args);
        let args = args.map(|(old, new)| if outward.args.contains(new) { old } else { new });
        let direct = Step { action: outward.action, args: args.cloned().collect() };
        if direct == *outward || direct == *onward || !is_allowed(&direct) {
            continue;
        }
        for (kept, dropped) in [(next, first), (first, next)] {
            let mut story = story.clone();
            story.steps[kept] = direct.clone();
            if let Some(story) = cut(validator, &story, &[dropped], effort)? {
                return Ok(Some(story));
            }
        }
    }
    Ok(None)
}

/// The story without these steps, if it is still one.
fn cut(
    validator: &mut Validator,
    story: &Story,
    steps: &[usize],
    effort: &mut Effort,
) -> Result<Option<Story>, Halt> {
    effort.spend(5 * story.steps.len())?;
    Ok(effort.within(CUT, |effort| validator.accept(&without(story, steps), effort))?.flatten())
}

/// The runs of one actor's steps that change nothing in the end.
fn idle_runs(
    validator: &mut Validator,
    story: &Story,
    effort: &mut Effort,
) -> Result<Vec<Vec<usize>>, Halt> {
    let last = validator.outcome(&story.steps)?;
    let simulator = &mut validator.simulator;
    let steps = Vec::from_iter(story.steps.iter().map(|step| simulator.shared_operator(step)));
    let (mut runs, mut before) = (Vec::new(), simulator.start().clone());
    for (first, operator) in steps.iter().enumerate() {
        for actor in operator.actors.iter().filter(|_| first >= validator.history) {
            // The run grows by each of the actor's steps in turn, while those of others happen.
            let (mut run, mut state) = (Vec::new(), Some(before.clone()));
            for (index, step) in steps.iter().enumerate().skip(first) {
                let Some(now) = state else { break };
                effort.spend(10)?;
                if !step.actors.contains(actor) {
                    state = simulator.attempt(step, &now)?.map(|it| it.after);
                    continue;
                }
                run.push(index);
                let mut end = Some(now.clone());
                for step in &steps[index + 1..] {
                    let Some(state) = &end else { break };
                    end = simulator.attempt(step, state)?.map(|it| it.after);
                }
                runs.extend((end == last).then(|| run.clone()));
                state = Some(now);
            }
        }
        before = simulator.apply(operator, &before)?.after;
    }
    // A run that a constraint of the author's needs is not idle.
    let mut idle = Vec::new();
    for run in runs {
        effort.spend(5 * story.steps.len())?;
        idle.extend(validator.outcome(&without(story, &run).steps)?.map(|_| run));
    }
    Ok(idle)
}

/// The story less the steps at these indices, with each branch still at its place.
fn without(story: &Story, cut: &[usize]) -> Story {
    let kept = story.steps.iter().enumerate().filter(|(index, _)| !cut.contains(index));
    let moved = |branch: &Branch| Branch {
        fork: branch.fork - cut.iter().filter(|&&index| index < branch.fork).count(),
        steps: branch.steps.clone(),
    };
    Story {
        steps: kept.map(|(_, step)| step.clone()).collect(),
        branches: story.branches.iter().map(moved).collect(),
    }
}
