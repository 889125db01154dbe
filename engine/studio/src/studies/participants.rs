//! Participants in the database: who is let in, where they are seated, and whether they count.

use axum::http::StatusCode;
use constant_time_eq::constant_time_eq;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rusqlite::{Connection, Params, params};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use storyloom_evaluate::{
    SIMULATED, is_simulated,
    study::{Seat, Task},
};

use super::{
    answers,
    versions::{Version, VersionId, parsed},
};
use crate::{
    limits,
    reply::{Refusal, Result, at_most},
    writing::{StoryId, WriterId, stories},
};

/// A shorter session id could be guessed, and so proves nothing. Prolific's have 24 characters.
const SECRET_BYTES: usize = 16;
const TOKEN_DIGITS: usize = 32;

/// What a browser says of itself. An id that its link does not have is empty.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Arrival {
    /// The browser makes it up, so that a request which is sent twice begins one visit.
    pub token: String,
    pub prolific_pid: String,
    pub study_id: String,
    pub session_id: String,
    /// The version whose consent text has been agreed to. With none, nothing is recorded.
    pub consents_to: Option<VersionId>,
}

impl Arrival {
    pub fn check(&self) -> Result<()> {
        if self.token.len() != TOKEN_DIGITS || !self.token.bytes().all(|it| it.is_ascii_hexdigit())
        {
            return Err(Refusal::invalid(format!(
                "a token is {TOKEN_DIGITS} random hexadecimal digits"
            )));
        }
        for id in [&self.prolific_pid, &self.study_id, &self.session_id] {
            at_most(id.chars().count(), limits::ID_CHARACTERS, "characters in an id")?;
            // All who had a link with `{{%PROLIFIC_PID%}}` left in it would be one person.
            if id.contains(|it: char| it.is_control() || "{}%".contains(it)) {
                let message = "the ids in this link have not been filled in; open it from the site that sent you";
                return Err(Refusal::invalid(message));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Counted,
    UnderWay,
    /// Has been away for too long to hold a seat, but can still come back and finish.
    DroppedOut,
    Inattentive,
}

impl Standing {
    const ALL: [Self; 4] = [Self::Counted, Self::UnderWay, Self::DroppedOut, Self::Inattentive];

    pub fn name(self) -> &'static str {
        ["counted", "under_way", "dropped_out", "inattentive"][self as usize]
    }

    /// Why results leave such a participant out, if they do.
    pub fn left_out(self) -> Option<&'static str> {
        match self {
            Self::Counted => None,
            Self::UnderWay | Self::DroppedOut => Some("unfinished"),
            Self::Inattentive => Some("failed attention checks"),
        }
    }

    /// How many have each.
    pub fn tally<'a>(people: impl Iterator<Item = &'a Participant> + Clone) -> Value {
        let count = |standing| people.clone().filter(|it| it.standing == standing).count();
        Value::from_iter(Self::ALL.map(|standing| (standing.name(), count(standing))))
    }
}

/// What someone is given for finishing. It stays as it was then, whatever later ones are given.
#[derive(Serialize, Deserialize)]
pub struct Farewell {
    code: String,
    redirect: Option<String>,
}

pub struct Participant {
    pub writer: WriterId,
    pub version: VersionId,
    pub prolific_pid: String,
    pub study_id: String,
    pub session_id: String,
    pub preview: bool,
    pub seat: Seat,
    pub standing: Standing,
    /// In ISO 8601.
    pub started: String,
    /// From consent to finishing.
    pub seconds: Option<u64>,
    pub failed_checks: Option<usize>,
    pub farewell: Option<Farewell>,
    /// In a writing study.
    pub story: Option<StoryId>,
    token: String,
}

impl Participant {
    /// What files of results call them, which is not their id.
    pub fn name(&self) -> String {
        let mark =
            if is_simulated(&self.prolific_pid) { format!("{SIMULATED}-") } else { String::new() };
        format!("{mark}p{}", self.writer.0)
    }
}

/// The token of the visit that an arrival has already begun, if any.
///
/// An id is no secret, so alone it lets nobody in. Nor does it begin a second visit, in any version.
pub fn resume(db: &Connection, link: &str, arrival: &Arrival) -> Result<Option<String>> {
    if let Some(known) = select(db, "token = ?", [&arrival.token])?.pop() {
        return Ok(Some(known.token));
    }
    let condition = "prolific_pid = ? AND prolific_pid != '' AND version IN
                     (SELECT v.id FROM versions v JOIN studies s ON s.id = study WHERE link = ?)";
    let Some(known) = select(db, condition, [arrival.prolific_pid.trim(), link])?.pop() else {
        return Ok(None);
    };
    let [stored, given] = [&known.session_id, arrival.session_id.trim()].map(str::as_bytes);
    if stored.len() >= SECRET_BYTES && constant_time_eq(stored, given) {
        return Ok(Some(known.token));
    }
    let message = "this study has already been begun with your id, in another browser; please go on \
                   there, or tell whoever sent you the link";
    Err(Refusal::new(StatusCode::CONFLICT, message))
}

/// Seats someone who has consented. All work on the database takes turns, so each sees the last.
pub fn admit(db: &Connection, version: &Version, arrival: &Arrival) -> Result<()> {
    let people = of_version(db, version.id)?;
    at_most(people.len() + 1, limits::PARTICIPANTS, "participants in a study")?;
    let seated =
        people.iter().filter(|it| matches!(it.standing, Standing::Counted | Standing::UnderWay));
    insert(db, version, arrival, &Vec::from_iter(seated.map(|it| it.seat)), None, false)
}

/// Begins a visit that counts for nothing, in place of the last such in that arm.
pub fn preview(
    db: &Connection,
    version: &Version,
    arrival: &Arrival,
    arm: Option<usize>,
) -> Result<()> {
    insert(db, version, arrival, &[], arm, true)?;
    db.execute(
        "DELETE FROM writers WHERE id IN (SELECT old.writer FROM participants old
         JOIN participants new USING (version, arm, preview) WHERE new.token = ?1 AND old.token != ?1)",
        [&arrival.token],
    )?;
    Ok(())
}

fn insert(
    db: &Connection,
    Version { id, materials, .. }: &Version,
    Arrival { token, prolific_pid, study_id, session_id, .. }: &Arrival,
    taken: &[Seat],
    arm: Option<usize>,
    preview: bool,
) -> Result<()> {
    let (seat, order) = materials.assign(taken, arm, getrandom::u64().map_err(Refusal::fault)?);
    db.execute("INSERT INTO writers DEFAULT VALUES", [])?;
    let writer = WriterId(db.last_insert_rowid());
    let [pid, study, session] = [prolific_pid, study_id, session_id].map(|it| it.trim());
    db.execute(
        "INSERT INTO participants
         (writer, version, token, prolific_pid, study_id, session_id, preview, arm, telling)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![writer.0, id.0, token, pid, study, session, preview, seat.arm, seat.telling],
    )?;
    if let Task::Writing { .. } = materials.task {
        stories::create(db, writer, "")?;
    }
    let choices = |slot| (slot, materials.question(seat, slot).choices.len());
    answers::lay_out(db, writer, order.into_iter().map(choices))
}

pub fn find(db: &Connection, token: &str) -> Result<Participant> {
    select(db, "token = ?", [token])?.pop().ok_or_else(|| Refusal::not_found("visit"))
}

/// The same for one who is to change something, and so is still here.
pub fn at_work(db: &Connection, token: &str) -> Result<Participant> {
    let participant = find(db, token)?;
    if participant.farewell.is_some() {
        return Err(Refusal::new(StatusCode::GONE, "you have already finished"));
    }
    db.execute("UPDATE participants SET seen = unixepoch('subsec') WHERE token = ?", [token])?;
    Ok(participant)
}

pub fn finish(
    db: &Connection,
    version: &Version,
    who: &Participant,
    failed_checks: usize,
) -> Result<()> {
    let id = utf8_percent_encode(&who.prolific_pid, NON_ALPHANUMERIC).to_string();
    let redirect = version.terms.redirect.as_ref().map(|url| url.replace("{id}", &id));
    let farewell = json!(Farewell { code: version.code().into(), redirect }).to_string();
    db.execute(
        "UPDATE participants SET finished = unixepoch('subsec'), failed_checks = ?, inattentive = ?,
         farewell = ? WHERE writer = ?",
        params![failed_checks, failed_checks > version.materials.may_fail, farewell, who.writer.0],
    )?;
    Ok(())
}

/// In the order of their coming, without previews.
pub fn of_version(db: &Connection, version: VersionId) -> Result<Vec<Participant>> {
    select(db, "version = ? AND NOT preview", [version.0])
}

/// The same, with previews.
pub fn with_previews(db: &Connection, version: VersionId) -> Result<Vec<Participant>> {
    select(db, "version = ?", [version.0])
}

pub fn delete(db: &Connection, version: VersionId, writer: WriterId) -> Result<()> {
    let sql = "DELETE FROM writers WHERE id = (SELECT writer FROM participants WHERE writer = ? AND version = ?)";
    match db.execute(sql, [writer.0, version.0])? {
        0 => Err(Refusal::not_found("participant")),
        _ => Ok(()),
    }
}

fn select(
    db: &Connection,
    condition: &'static str,
    params: impl Params,
) -> Result<Vec<Participant>> {
    let mut query = db.prepare(&format!(
        "SELECT p.*, stories.id AS story, unixepoch() - seen AS away,
             strftime('%Y-%m-%dT%H:%M:%SZ', started, 'unixepoch') AS began,
             CAST(round(max(finished - started, 0)) AS INTEGER) AS seconds
         FROM participants p LEFT JOIN stories USING (writer) WHERE {condition} ORDER BY p.writer"
    ))?;
    let rows = query.query_map(params, |row| {
        let standing = match row.get("inattentive")? {
            Some(true) => Standing::Inattentive,
            Some(false) => Standing::Counted,
            None if row.get::<_, f64>("away")? > limits::AWAY.as_secs_f64() => Standing::DroppedOut,
            None => Standing::UnderWay,
        };
        Ok(Participant {
            writer: WriterId(row.get("writer")?),
            version: VersionId(row.get("version")?),
            prolific_pid: row.get("prolific_pid")?,
            study_id: row.get("study_id")?,
            session_id: row.get("session_id")?,
            preview: row.get("preview")?,
            seat: Seat { arm: row.get("arm")?, telling: row.get("telling")? },
            standing,
            started: row.get("began")?,
            seconds: row.get("seconds")?,
            failed_checks: row.get("failed_checks")?,
            farewell: parsed(row, "farewell")?,
            story: row.get::<_, Option<String>>("story")?.map(StoryId),
            token: row.get("token")?,
        })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

#[cfg(test)]
mod tests {
    use storyloom_evaluate::study::{Materials, Study, Terms};

    use super::*;
    use crate::{store::Store, studies::versions};

    #[test]
    fn the_seats_of_those_who_drop_out_or_fail_the_checks_are_filled_first() {
        let task =
            Task::Writing { prompts: vec![String::new(); 3], words: 0, requests: 0, another: true };
        let (title, consent, instructions, checks) = Default::default();
        let materials = Materials { title, consent, instructions, checks, may_fail: 0, task };
        let study = Study {
            materials,
            terms: Terms { wanted: 9, code: None, redirect: None, declined: None },
        };
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("db")).unwrap();
        let arms = store.run(move |db| {
            let (version, _) = versions::freeze(db, "trial", &study, &Default::default())?;
            let come = |number: usize| {
                admit(db, &version, &Arrival { token: number.to_string(), ..Arrival::default() })
            };
            (0..9).try_for_each(come)?;
            db.execute("UPDATE participants SET seen = seen - 1900 WHERE arm = 1", [])?;
            (9..12).try_for_each(come)?;
            let people = of_version(db, version.id)?;
            people
                .iter()
                .filter(|it| it.seat.arm == 2)
                .try_for_each(|it| finish(db, &version, it, 1))?;
            (12..15).try_for_each(come)?;
            Ok(Vec::from_iter(of_version(db, version.id)?.iter().map(|it| it.seat.arm)))
        });
        let arms = tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(arms);
        assert_eq!(arms.unwrap()[9..], [1, 1, 1, 2, 2, 2]);
    }
}
