//! Stories in the database. Each function finds only the stories of the writer that it is given.

use axum::http::StatusCode;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::{
    StoryId, SuggestionId, WriterId,
    runs::{Runs, with_plain_line_ends},
    suggestions::{self, Suggestion},
};
use crate::{
    folder::random_name,
    limits,
    reply::{Refusal, Result, at_most},
};

const OPENING_CHARACTERS: usize = 80;
const EDITOR_BYTES: usize = 64;
/// How many editors' last saves are remembered for one story.
const EDITORS: usize = 100;

#[derive(Serialize)]
pub struct Story {
    pub id: StoryId,
    pub title: String,
    pub revision: u32,
    pub runs: Runs,
}

#[derive(Serialize)]
pub struct Listed {
    id: StoryId,
    title: String,
    opening: String,
    words: usize,
    updated: f64,
}

/// A story's text, as one editor has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    /// All of the text, or what takes the place of `part`.
    runs: Runs,
    part: Option<Part>,
    /// The last revision that the editor has seen.
    revision: u32,
    /// A name that the editor has made up for itself.
    editor: String,
    /// It rises with each of that editor's changes.
    sequence: u32,
    /// Suggestions that have been in the text, even if none of them is left.
    #[serde(default)]
    shown: Vec<SuggestionId>,
}

/// A range of the text, as it was in one of the same editor's saves.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    /// That save's `sequence`.
    of: u32,
    start: usize,
    end: usize,
}

pub struct Saved {
    pub revision: u32,
    /// The suggestions that the save has changed.
    pub changed: Vec<Suggestion>,
}

pub fn create(db: &Connection, writer: WriterId, title: &str) -> Result<StoryId> {
    let sql = "SELECT count(*) FROM stories WHERE writer = ?";
    let count: usize = db.query_row(sql, [writer.0], |row| row.get(0))?;
    at_most(count + 1, limits::STORIES_A_WRITER, "stories")?;
    let id = StoryId(random_name().map_err(Refusal::fault)?);
    let sql = "INSERT INTO stories (id, writer, title) VALUES (?, ?, ?)";
    db.execute(sql, params![id.0, writer.0, checked(title)?])?;
    Ok(id)
}

/// The last to be changed comes first.
pub fn list(db: &Connection, writer: WriterId) -> Result<Vec<Listed>> {
    let mut query = db.prepare(
        "SELECT id, title, opening, words, updated FROM stories WHERE writer = ?
         ORDER BY updated DESC, rowid DESC",
    )?;
    let rows = query.query_map([writer.0], |row| {
        let (id, title, opening, words, updated) = row.try_into()?;
        Ok(Listed { id: StoryId(id), title, opening, words, updated })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

/// A story's revision. Like all else here, it refuses a story that is not the writer's.
pub fn revision(db: &Connection, writer: WriterId, id: &StoryId) -> Result<u32> {
    let sql = "SELECT revision FROM stories WHERE id = ? AND writer = ?";
    let found = db.query_row(sql, params![id.0, writer.0], |row| row.get(0)).optional()?;
    found.ok_or_else(|| Refusal::not_found("story"))
}

pub fn read(db: &Connection, writer: WriterId, id: &StoryId) -> Result<Story> {
    let revision = revision(db, writer, id)?;
    let sql = "SELECT title, runs FROM stories WHERE id = ?";
    let (title, runs): (_, String) = db.query_row(sql, [&id.0], |row| row.try_into())?;
    let runs = serde_json::from_str(&runs).map_err(Refusal::fault)?;
    Ok(Story { id: id.clone(), title, revision, runs })
}

pub fn rename(db: &Connection, writer: WriterId, id: &StoryId, title: &str) -> Result<()> {
    revision(db, writer, id)?;
    db.execute("UPDATE stories SET title = ? WHERE id = ?", [checked(title)?, &id.0])?;
    Ok(())
}

pub fn delete(db: &Connection, writer: WriterId, id: &StoryId) -> Result<()> {
    revision(db, writer, id)?;
    db.execute("DELETE FROM stories WHERE id = ?", [&id.0])?;
    Ok(())
}

/// Replaces a story's text, unless that would lose a change that the editor has not seen.
///
/// An editor may never hear that a save arrived. So one that comes again, or late, does nothing;
/// and an editor's own saves count as seen.
pub fn save(db: &Connection, writer: WriterId, id: &StoryId, mut save: Save) -> Result<Saved> {
    at_most(save.editor.len(), EDITOR_BYTES, "bytes in an editor's name")?;
    let present = revision(db, writer, id)?;
    let sql = "SELECT sequence, revision FROM saves WHERE story = ? AND editor = ?";
    let last = db.query_row(sql, [&id.0, &save.editor], |row| <(u32, u32)>::try_from(row));
    let last = last.optional()?;
    let seen = match last {
        Some((sequence, revision)) if sequence >= save.sequence => {
            return Ok(Saved { revision, changed: suggestions::of_story(db, id)? });
        }
        Some((_, revision)) => revision.max(save.revision),
        None => save.revision,
    };
    if seen != present {
        return Err(Refusal::new(StatusCode::CONFLICT, "the story has been changed elsewhere"));
    }

    if let Some(Part { of, start, end }) = save.part {
        if last != Some((of, present)) {
            let message = "that save is not the story's latest, so send the whole text";
            return Err(Refusal::new(StatusCode::CONFLICT, message));
        }
        let whole = read(db, writer, id)?.runs.splice(start..end, save.runs);
        save.runs = whole.ok_or_else(|| Refusal::invalid("the story has no such part"))?;
    }
    at_most(save.runs.0.len(), limits::STORY_RUNS, "runs in a story")?;
    save.runs.0.iter_mut().for_each(|run| run.text = with_plain_line_ends(&run.text));
    let text = save.runs.text();
    at_most(text.chars().count(), limits::STORY_CHARACTERS, "characters in a story")?;
    let opening = String::from_iter(text.trim_start().chars().take(OPENING_CHARACTERS));
    let runs = serde_json::to_string(&save.runs).map_err(Refusal::fault)?;
    let revision = present + 1;
    db.execute(
        "UPDATE stories SET runs = ?, opening = ?, words = ?, revision = ?,
         updated = unixepoch('subsec') WHERE id = ?",
        params![runs, opening, text.split_whitespace().count(), revision, id.0],
    )?;
    let sql = "INSERT OR REPLACE INTO saves VALUES (?, ?, ?, ?)";
    db.execute(sql, params![id.0, save.editor, save.sequence, revision])?;
    db.execute(
        "DELETE FROM saves WHERE story = ?1 AND revision <=
         (SELECT revision FROM saves WHERE story = ?1 ORDER BY revision DESC LIMIT 1 OFFSET ?2)",
        params![id.0, EDITORS],
    )?;
    Ok(Saved { revision, changed: suggestions::track(db, id, &save.runs, &save.shown)? })
}

fn checked(title: &str) -> Result<&str> {
    at_most(title.chars().count(), limits::TITLE_CHARACTERS, "characters in a title")?;
    Ok(title.trim())
}
