//! Cuts from a story all that it can do without.

use storyloom_story::{Branch, Effort, Halt, Story, Validator};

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
    let mut by_actor = std::collections::BTreeMap::<_, Vec<usize>>::new();
    for (index, step) in story.steps.iter().enumerate().skip(validator.history) {
        for &actor in &validator.simulator.bounded(step).operator.actors {
            by_actor.entry(actor).or_default().push(index);
        }
    }
    let mut idle = Vec::new();
    for own in by_actor.values() {
        for run in (1..=own.len()).flat_map(|length| own.windows(length)) {
            effort.spend(3 * story.steps.len())?;
            if validator.outcome(&without(story, run).steps)? == last {
                idle.push(run.to_vec());
            }
        }
    }
    Ok(idle)
}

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
