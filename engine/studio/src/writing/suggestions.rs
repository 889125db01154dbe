//! What has become of each suggestion, measured as Creative Help did (Roemmele and Gordon 2015).

use std::collections::HashSet;

use rusqlite::{Connection, Params, params};
use serde::Serialize;
use storyloom_evaluate::metrics::edit_rate;

use super::{StoryId, SuggestionId, WriterId, runs::Runs};
use crate::{
    limits,
    live::Choices,
    reply::{Refusal, Result, at_most},
};

/// A suggestion that was edited down to fewer characters than this counts as deleted.
const FEWEST_KEPT: usize = 10;

/// A suggestion that has been in a story.
#[derive(Clone, Debug, Serialize)]
pub struct Suggestion {
    pub id: SuggestionId,
    pub writer: WriterId,
    pub generator: String,
    /// The name of a [`Place`](super::help::Place).
    pub place: String,
    /// How many characters came before it when it was asked for.
    pub position: usize,
    pub original: String,
    /// What is left of it, with no space around it.
    pub present: String,
    /// Whether it is gone because the writer asked for another.
    pub replaced: bool,
}

impl Suggestion {
    pub fn is_deleted(&self) -> bool {
        self.present != self.original && self.present.chars().count() < FEWEST_KEPT
    }

    /// From 0 for one that is untouched to 1 for one that is deleted.
    pub fn edit_rate(&self) -> f64 {
        if self.is_deleted() { 1.0 } else { edit_rate(&self.original, &self.present) }
    }
}

/// A suggestion that is about to be sent to a writer.
pub struct Issued {
    pub generator: String,
    pub options: Choices,
    pub seed: u32,
    pub milliseconds: u32,
    pub place: &'static str,
    pub position: usize,
    pub replaces: Option<SuggestionId>,
    pub original: String,
}

pub fn issue(db: &Connection, story: &StoryId, new: &Issued) -> Result<SuggestionId> {
    let sql = "SELECT count(*) FROM suggestions WHERE story = ?";
    let count: usize = db.query_row(sql, [&story.0], |row| row.get(0))?;
    at_most(count + 1, limits::SUGGESTIONS_A_STORY, "suggestions for a story")?;
    let Issued { generator, seed, milliseconds, place, position, original, .. } = new;
    let options = serde_json::to_string(&new.options).map_err(Refusal::fault)?;
    let replaces = new.replaces.map(|id| id.0);
    db.execute(
        "INSERT INTO suggestions
         (story, generator, options, seed, milliseconds, place, position, replaces, original)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            story.0,
            generator,
            options,
            seed,
            milliseconds,
            place,
            position,
            replaces,
            original
        ],
    )?;
    Ok(SuggestionId(db.last_insert_rowid()))
}

/// The texts of a suggestion and of those that it replaced, the latest first, up to `most`.
pub fn lineage(
    db: &Connection,
    story: &StoryId,
    last: SuggestionId,
    most: usize,
) -> Result<Vec<String>> {
    let mut query = db.prepare(
        "WITH RECURSIVE line AS (
             SELECT original, replaces FROM suggestions WHERE id = ? AND story = ?
             UNION ALL
             SELECT s.original, s.replaces FROM suggestions s JOIN line ON s.id = line.replaces
             LIMIT ?
         ) SELECT original FROM line",
    )?;
    let texts = query.query_map(params![last.0, story.0, most], |row| row.get(0))?;
    let texts = texts.collect::<rusqlite::Result<Vec<_>>>()?;
    if texts.is_empty() { Err(Refusal::not_found("suggestion")) } else { Ok(texts) }
}

/// Brings a story's suggestions up to date with its text, and returns those that have changed.
pub(super) fn track(
    db: &Connection,
    story: &StoryId,
    runs: &Runs,
    shown: &[SuggestionId],
) -> Result<Vec<Suggestion>> {
    let (texts, shown) = (runs.suggested(), HashSet::<_>::from_iter(shown));
    let mut query = db.prepare("SELECT id, present FROM suggestions WHERE story = ?")?;
    let rows = query.query_map([&story.0], |row| <(i64, Option<String>)>::try_from(row))?;
    let mut changed = HashSet::new();
    for (id, stored) in rows.collect::<rusqlite::Result<Vec<_>>>()? {
        let id = SuggestionId(id);
        let gone = (stored.is_some() || shown.contains(&id)).then_some("");
        let present = texts.get(&id).map(|text| text.trim()).or(gone);
        if present != stored.as_deref() {
            db.execute("UPDATE suggestions SET present = ? WHERE id = ?", params![present, id.0])?;
            changed.insert(id);
        }
    }
    let all = if changed.is_empty() { Vec::new() } else { of_story(db, story)? };
    Ok(all.into_iter().filter(|it| changed.contains(&it.id)).collect())
}

pub fn of_story(db: &Connection, story: &StoryId) -> Result<Vec<Suggestion>> {
    select(db, "stories.id = ?", [&story.0])
}

/// The suggestions of the stories that meet an SQL condition, oldest first. One that never reached
/// its story, as when the tab had closed, is left out.
pub fn select(
    db: &Connection,
    condition: &'static str,
    params: impl Params,
) -> Result<Vec<Suggestion>> {
    let mut query = db.prepare(&format!(
        "SELECT s.id, writer, generator, place, position, original, present, present = '' AND EXISTS
             (SELECT 1 FROM suggestions later WHERE later.replaces = s.id AND later.present NOTNULL)
         FROM suggestions s JOIN stories ON stories.id = s.story
         WHERE present NOTNULL AND ({condition}) ORDER BY s.id"
    ))?;
    let rows = query.query_map(params, |row| {
        let (id, writer, generator, place, position, original, present, replaced) =
            row.try_into()?;
        let (id, writer) = (SuggestionId(id), WriterId(writer));
        Ok(Suggestion { id, writer, generator, place, position, original, present, replaced })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}
