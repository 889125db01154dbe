//! Stored seats and answers are places in a version's materials. This checks once that each place
//! exists, so that all else can rely on it.

use rusqlite::Connection;
use storyloom_evaluate::study::Seat;

use super::{
    answers::{self, Answer},
    participants,
    versions::{self, Version},
};
use crate::reply::{Refusal, Result};

pub fn check(db: &Connection) -> Result<()> {
    for Version { id, name, number, materials, .. } in versions::all(db)? {
        let unsound = |what| Err(Refusal::fault(format!("in version {number} of {name}, {what}")));
        let mut arms = 0..materials.arms().len().max(1);
        if !arms.all(|arm| materials.has_seat(Seat { arm, telling: 0 })) {
            return unsound("a story or a prompt is missing".to_owned());
        }
        for who in participants::with_previews(db, id)? {
            let fits = |&Answer { slot, choices, choice, .. }: &Answer| {
                materials.has_question(who.seat, slot)
                    && choices == materials.question(who.seat, slot).choices.len()
                    && choice.is_none_or(|it| (1..=choices).contains(&it))
            };
            if !(materials.has_seat(who.seat) && answers::of(db, who.writer)?.iter().all(fits)) {
                return unsound(format!("the record of {} does not fit the materials", who.name()));
            }
        }
    }
    Ok(())
}
