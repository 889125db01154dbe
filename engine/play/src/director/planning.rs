//! What the planner is asked, and how a turn's budget is shared among the questions.

use std::sync::atomic::Ordering::Relaxed;

use rand::{Rng, seq::SliceRandom};
use storyloom_runtime::{Params, Replanned, Result};
use storyloom_story::{Atom, Part, Rules, Situation, Step, Target, ground::State};

use super::{Course, Director, ERRAND_SHARE, PATIENCE, Round};
use crate::Position;

/// How many characters are given a chance to plan for their own goals in one turn.
const ERRANDS: usize = 2;

/// What came of a question.
enum Answer {
    Found(Course),
    Impossible,
    Unknown,
}

impl Director {
    /// Looks for a course to each open ending that is better than the one in hand, best first.
    ///
    /// A story in which the player's character has motives comes first, since it gives the player
    /// something to want.
    pub(super) fn seek_ending(&mut self, round: &mut Round) -> Result<()> {
        let better = 0..self.heading().unwrap_or(round.stage.world().endings.len());
        let open = Vec::from_iter(better.filter(|ending| !self.closed.contains(ending)));
        let parts = match round.stage.rules {
            Rules::Causal => &[Part::Free][..],
            Rules::Intentional | Rules::Conflict => &[Part::Motivated, Part::Free],
        };
        for &ending in &open {
            for &part in parts {
                let is_last = part == Part::Free && open.last() == Some(&ending);
                let share = if is_last { round.budget } else { round.budget - round.budget / 3 };
                match ask(round, Target::Ending(ending), part, &self.earlier, share)? {
                    Answer::Found(course) => {
                        self.adopt(course);
                        return Ok(());
                    }
                    Answer::Impossible if part == Part::Free => _ = self.closed.insert(ending),
                    Answer::Impossible | Answer::Unknown => {}
                }
            }
        }
        Ok(())
    }

    /// A course to an ending, in which the player does anything. It is not adopted.
    pub fn way_to(&self, ending: usize, round: &mut Round) -> Result<Option<Course>> {
        if self.closed.contains(&ending) {
            return Ok(None);
        }
        Ok(match ask(round, Target::Ending(ending), Part::Free, &[], round.budget)? {
            Answer::Found(course) => Some(course),
            Answer::Impossible | Answer::Unknown => None,
        })
    }

    pub(super) fn is_out_of_reach(&self, ending: usize, round: &mut Round) -> Result<bool> {
        let answer = ask(round, Target::Ending(ending), Part::Free, &[], round.stage.budget)?;
        Ok(matches!(answer, Answer::Impossible))
    }

    /// Now and then, while the story waits for the player, looks for another way to its ending.
    pub(super) fn do_without_player(&mut self, round: &mut Round) -> Result<()> {
        let is_due = self.is_stalled() && self.clock.stalled.is_multiple_of(PATIENCE);
        let Some(story) = self.story.as_ref().filter(|it| is_due && it.involves(round.player))
        else {
            return Ok(());
        };
        let (target, earlier) = (story.target.clone(), story.plain_steps());
        if let Answer::Found(course) = ask(round, target, Part::Absent, &earlier, round.budget)? {
            self.adopt(course);
        }
        Ok(())
    }

    /// Another course to the story's ending, from where a step that spoils this one would lead.
    pub(super) fn way_round(&self, round: &mut Round, spoilt: &Position) -> Result<Option<Course>> {
        let Some(story) = &self.story else { return Ok(None) };
        let question = (story.target.clone(), Part::Free);
        Ok(match ask_from(round, spoilt, question, &story.plain_steps(), round.budget)? {
            Answer::Found(course) => Some(course),
            Answer::Impossible | Answer::Unknown => None,
        })
    }

    /// Plans for a few of the unmet goals of characters who have nothing to do.
    pub(super) fn send_errands(&mut self, round: &mut Round) -> Result<()> {
        let state = &round.draft.position.state;
        let mut wishes = round.stage.with(|machine| {
            let held = machine.simulator.minds().intentions().iter();
            let unmet = held.filter(|it| state.holds(it.lit) && !state.holds_all(&it.goal));
            machine.literals(unmet.filter(|it| it.actor != round.player).map(|it| it.lit))
        });
        wishes.shuffle(&mut round.random);
        let mut asked = 0;
        for wish in wishes {
            let Atom::Intends { who, goal } = wish.atom else { continue };
            let mut courses = self.story.iter().filter(|_| !self.is_stalled()).chain(&self.errands);
            if asked == ERRANDS || courses.any(|course| course.involves(who)) {
                continue;
            }
            asked += 1;
            let (target, share) = (Target::Goal(goal), round.stage.budget / ERRAND_SHARE);
            if self.errands.iter().all(|errand| errand.target != target)
                && let Answer::Found(errand) = ask(round, target, Part::Absent, &[], share)?
            {
                self.errands.push(errand);
            }
        }
        Ok(())
    }

    fn adopt(&mut self, course: Course) {
        if self.clock.nearest == 0 {
            self.clock.nearest = course.steps.len();
        }
        (self.story, self.earlier) = (Some(course), Vec::new());
    }
}

fn ask(
    round: &mut Round,
    target: Target,
    part: Part,
    earlier: &[Step],
    share: u64,
) -> Result<Answer> {
    let now = round.draft.position.clone();
    ask_from(round, &now, (target, part), earlier, share)
}

fn ask_from(
    round: &mut Round,
    now: &Position,
    (target, part): (Target, Part),
    earlier: &[Step],
    share: u64,
) -> Result<Answer> {
    let (stage, player) = (round.stage, round.player);
    let (changes, holding) = stage.with(|machine| {
        let holds =
            |state: &State| Vec::from_iter(machine.endings.iter().map(|it| it.holds(state)));
        (machine.changes(&now.state, &stage.start.state), holds(&now.state))
    });
    let avoided = match target {
        // A lesser ending ends a game by coming true, so one that is true already never will.
        Target::Ending(ending) if ending > 0 && holding[ending] => return Ok(Answer::Impossible),
        Target::Ending(ending) => (ending + 1..holding.len()).filter(|&it| !holding[it]).collect(),
        Target::Goal(_) => Vec::new(),
    };
    let share = share.min(round.budget);
    if share == 0 {
        return Ok(Answer::Unknown);
    }
    let situation = Situation {
        changes,
        imposed: round.draft.imposed.to_vec(),
        passed: now.passed.counts().to_vec(),
        target: target.clone(),
        avoided,
        player,
        part,
        earlier: earlier.iter().map(|step| stage.world().name_step(step)).collect(),
    };
    let params = Params { seed: round.random.next_u64(), ..stage.params.clone() };
    let (replanned, spent) = stage.planner.replan(&situation, share, &params)?;
    round.budget -= spent;
    stage.spent.fetch_add(spent, Relaxed);
    match replanned {
        Replanned::Found(plan) => stage.with(|machine| {
            let course = Course::new(&plan, target, part, player, machine, now);
            Ok(course.followed(machine, now)?.map_or(Answer::Unknown, Answer::Found))
        }),
        Replanned::Impossible => Ok(Answer::Impossible),
        Replanned::Unknown => Ok(Answer::Unknown),
    }
}
