//! Hints toward an ending of the player's own choice.

use storyloom_runtime::Result;
use storyloom_story::Step;

use crate::{Game, director::Course, turn::Draft};

/// An ending that a player is after. The others know nothing of it, and keep to their own plan.
///
/// It remembers a way there, so it serves one game as that goes forward.
#[derive(Clone, Debug)]
pub struct Aim {
    ending: usize,
    course: Option<Course>,
    /// How many events the course has been brought past.
    seen: usize,
}

impl Aim {
    /// At the ending with this index.
    pub fn new(ending: usize) -> Self {
        Self { ending, course: None, seen: 0 }
    }

    /// Whether the last hint knew a way to the ending.
    pub fn is_in_sight(&self) -> bool {
        self.course.is_some()
    }
}

impl Game {
    /// As [`hint`](Self::hint), but toward the aim. If its way is lost, a turn's budget goes into
    /// finding another.
    pub fn hint_toward(&self, aim: &mut Aim) -> Result<Option<Step>> {
        for event in self.events().skip(aim.seen) {
            let Some(course) = &aim.course else { break };
            let (step, now) = (event.deed.step(), &event.position);
            aim.course = self.stage.with(|machine| course.after(step, machine, now))?;
        }
        aim.seen = self.turn.count;
        if aim.course.is_none() && self.turn.ending.is_none() {
            let mut draft = Draft::after(&self.turn);
            aim.course = self.turn.director.way_to(aim.ending, &mut self.round(&mut draft))?;
        }
        let step = self.stage.with(|machine| self.next_move(aim.course.as_ref(), machine))?;
        let Some(step) = step else { return Ok(None) };
        Ok(self.legal_steps()?.contains(&step).then_some(step))
    }
}
