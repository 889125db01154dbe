//! A participant's questions in the database, in the order that was drawn, with what they chose.

use rusqlite::{Connection, params};
use serde::Serialize;
use storyloom_evaluate::study::Slot;

use crate::{
    reply::{Refusal, Result},
    writing::WriterId,
};

pub struct Answer {
    pub slot: Slot,
    /// How many there are to choose from.
    pub choices: usize,
    /// From 1.
    pub choice: Option<usize>,
    /// From their consent to their last change of it.
    pub seconds: Option<f64>,
}

/// How far someone has got.
#[derive(Serialize)]
pub struct Progress {
    pub questions: usize,
    pub answered: usize,
    /// These two are of their story, if they write one.
    pub words: usize,
    pub requests: usize,
}

/// Records an order, with how many choices each question has.
pub fn lay_out(
    db: &Connection,
    who: WriterId,
    order: impl Iterator<Item = (Slot, usize)>,
) -> Result<()> {
    let mut insert = db.prepare("INSERT INTO answers VALUES (?, ?, ?, ?, ?, NULL, NULL)")?;
    for (position, (slot, choices)) in (1_u32..).zip(order) {
        let (Slot::Pair(item) | Slot::Check(item)) = slot;
        insert.execute(params![who.0, position, matches!(slot, Slot::Check(_)), item, choices])?;
    }
    Ok(())
}

pub fn record(db: &Connection, who: WriterId, position: u32, choice: u32) -> Result<()> {
    let sql = "UPDATE answers SET choice = ?3, answered = unixepoch('subsec')
               WHERE participant = ?1 AND position = ?2 AND ?3 BETWEEN 1 AND choices";
    match db.execute(sql, params![who.0, position, choice])? {
        0 => {
            Err(Refusal::invalid(format!("there is no question {position} with a choice {choice}")))
        }
        _ => Ok(()),
    }
}

pub fn of(db: &Connection, who: WriterId) -> Result<Vec<Answer>> {
    let mut query = db.prepare(
        "SELECT is_check, item, choices, choice, answered - started FROM answers
         JOIN participants ON writer = participant WHERE participant = ? ORDER BY position",
    )?;
    let rows = query.query_map([who.0], |row| {
        let (is_check, item, choices, choice, seconds) = row.try_into()?;
        Ok(Answer {
            slot: if is_check { Slot::Check(item) } else { Slot::Pair(item) },
            choices,
            choice,
            seconds,
        })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

pub fn progress(db: &Connection, who: WriterId) -> Result<Progress> {
    let sql = "WITH own AS (SELECT id, words FROM stories WHERE writer = ?1)
               SELECT count(*), count(choice), coalesce((SELECT words FROM own), 0),
                   (SELECT count(*) FROM suggestions JOIN own ON story = own.id)
                   + (SELECT count(*) FROM misses JOIN own ON story = own.id)
               FROM answers WHERE participant = ?1";
    let (questions, answered, words, requests) =
        db.query_row(sql, [who.0], |row| row.try_into())?;
    Ok(Progress { questions, answered, words, requests })
}
