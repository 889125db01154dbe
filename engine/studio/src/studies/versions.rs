//! Studies in the database. Materials that have been stored never change: others are another version.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension, Params, Row, params, types::Type};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;
use storyloom_evaluate::study::{Materials, Study, Task, Terms};

use crate::{
    folder::random_name,
    reply::{Refusal, Result},
};

const CODE_CHARACTERS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VersionId(pub i64);

/// By each generator's id, all that its suggestions depend on.
pub type Identities = BTreeMap<String, serde_json::Value>;

/// One version, with what it has from its study.
pub struct Version {
    pub id: VersionId,
    pub name: String,
    pub link: String,
    pub number: u32,
    pub is_latest: bool,
    pub closed: bool,
    pub declined: usize,
    pub terms: Terms,
    pub generators: Identities,
    pub materials: Materials,
    made_up_code: String,
}

impl Version {
    pub fn code(&self) -> &str {
        self.terms.code.as_ref().unwrap_or(&self.made_up_code)
    }

    pub fn kind(&self) -> &'static str {
        match self.materials.task {
            Task::Reading { .. } => "reading",
            Task::Writing { .. } => "writing",
        }
    }
}

/// Makes these the study's latest materials. Returns their version, and whether it is new.
pub fn freeze(
    db: &Connection,
    name: &str,
    Study { materials, terms }: &Study,
    generators: &Identities,
) -> Result<(Version, bool)> {
    let [link, code] = [random_name(), random_name()].map(|it| it.map_err(Refusal::fault));
    let code = code?[..CODE_CHARACTERS].to_uppercase();
    db.execute(
        "INSERT OR IGNORE INTO studies (name, link, code) VALUES (?, ?, ?)",
        [name, &link?, &code],
    )?;
    let study: i64 =
        db.query_row("SELECT id FROM studies WHERE name = ?", [name], |it| it.get(0))?;

    let [materials, generators, terms] =
        [json!(materials), json!(generators), json!(terms)].map(|it| it.to_string());
    let sql = "SELECT id FROM versions WHERE study = ? AND materials = ? AND generators = ?";
    let known =
        db.query_row(sql, params![study, materials, generators], |it| it.get(0)).optional()?;
    // Drafts that nobody has taken part in would only be clutter.
    let unused = "study = ?1 AND v.id IS NOT ?2 AND declined = 0
                  AND NOT EXISTS (SELECT 1 FROM participants WHERE version = v.id AND NOT preview)";
    select(db, unused, params![study, known])?.iter().try_for_each(|it| clear(db, it.id))?;
    if known.is_none() {
        db.execute(
            "INSERT INTO versions (study, number, terms, generators, materials)
             SELECT ?1, coalesce(max(number), 0) + 1, '', ?2, ?3 FROM versions WHERE study = ?1",
            params![study, generators, materials],
        )?;
    }
    let id = known.unwrap_or_else(|| db.last_insert_rowid());
    db.execute("UPDATE versions SET terms = ? WHERE id = ?", params![terms, id])?;
    db.execute("UPDATE studies SET latest = ? WHERE id = ?", [id, study])?;
    Ok((read(db, VersionId(id))?, known.is_none()))
}

/// Each study's latest version comes before any earlier one, and otherwise the newest first.
pub fn all(db: &Connection) -> Result<Vec<Version>> {
    select(db, "TRUE", [])
}

pub fn exist(db: &Connection) -> Result<bool> {
    Ok(db.query_row("SELECT EXISTS (SELECT 1 FROM versions)", [], |row| row.get(0))?)
}

pub fn read(db: &Connection, id: VersionId) -> Result<Version> {
    select(db, "v.id = ?", [id.0])?.pop().ok_or_else(|| Refusal::not_found("study"))
}

/// The version that a link leads to.
pub fn linked(db: &Connection, link: &str) -> Result<Version> {
    let condition =
        "link = ? AND v.id = coalesce(latest, (SELECT max(id) FROM versions WHERE study = s.id))";
    select(db, condition, [link])?.pop().ok_or_else(|| Refusal::not_found("study"))
}

pub fn set_closed(db: &Connection, id: VersionId, closed: bool) -> Result<()> {
    db.execute(
        "UPDATE studies SET closed = ? WHERE link = ?",
        params![closed, read(db, id)?.link],
    )?;
    Ok(())
}

pub fn count_decline(db: &Connection, id: VersionId) -> Result<()> {
    db.execute("UPDATE versions SET declined = declined + 1 WHERE id = ?", [id.0])?;
    Ok(())
}

/// With its participants, and with its study if that has no other version.
pub fn delete(db: &Connection, id: VersionId) -> Result<()> {
    clear(db, read(db, id)?.id)?;
    db.execute("DELETE FROM studies WHERE id NOT IN (SELECT study FROM versions)", [])?;
    Ok(())
}

fn clear(db: &Connection, id: VersionId) -> Result<()> {
    db.execute(
        "DELETE FROM writers WHERE id IN (SELECT writer FROM participants WHERE version = ?)",
        [id.0],
    )?;
    db.execute("DELETE FROM versions WHERE id = ?", [id.0])?;
    Ok(())
}

fn select(db: &Connection, condition: &'static str, params: impl Params) -> Result<Vec<Version>> {
    let mut query = db.prepare(&format!(
        "SELECT v.*, name, link, code, closed, latest IS v.id AS is_latest
         FROM versions v JOIN studies s ON s.id = study WHERE {condition}
         ORDER BY is_latest DESC, v.id DESC"
    ))?;
    let rows = query.query_map(params, |row| {
        Ok(Version {
            id: VersionId(row.get("id")?),
            name: row.get("name")?,
            link: row.get("link")?,
            number: row.get("number")?,
            is_latest: row.get("is_latest")?,
            closed: row.get("closed")?,
            declined: row.get("declined")?,
            terms: parsed(row, "terms")?,
            generators: parsed(row, "generators")?,
            materials: parsed(row, "materials")?,
            made_up_code: row.get("code")?,
        })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

/// A column of JSON, in which NULL is `null`.
pub(super) fn parsed<T: DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    let at = row.as_ref().column_index(column)?;
    serde_json::from_str(row.get_ref(at)?.as_str_or_null()?.unwrap_or("null"))
        .map_err(|cause| rusqlite::Error::FromSqlConversionFailure(at, Type::Text, cause.into()))
}
