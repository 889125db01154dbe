//! A participant's story, and help with it from a generator that is drawn at random and not named.

use std::{path::Path as FilePath, sync::Arc, time::SystemTime};

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use rusqlite::{Connection, params};
use serde_json::{Value, json};
use storyloom_evaluate::study::Task;
use storyloom_runtime::{Digest, Error, Generator, Params};
use storyloom_sdk::RequestKind;

use super::{
    answers::{self, Progress},
    participants::{self, Participant},
    versions::{self, Identities},
};
use crate::{
    Config, limits,
    live::{Choices, Edition, Offered},
    reply::{Refusal, Result, Sent, at_most, blocking},
    studio::Shared,
    writing::{
        StoryId,
        help::{self, Ask},
        stories::{self, Save},
        suggestions,
    },
};

/// The refusals that a writer's own request brings about, which say nothing of a generator.
const OWN_FAULTS: [StatusCode; 3] =
    [StatusCode::NOT_FOUND, StatusCode::PAYLOAD_TOO_LARGE, StatusCode::TOO_MANY_REQUESTS];

/// A writing study's generators as they were at the start. No later save of the world reaches them.
pub struct Panel(Vec<Arc<Member>>);

struct Member {
    offered: Arc<Offered>,
    params: Params,
    identity: Value,
    stamp: Stamp,
}

/// It changes if a plugin is rebuilt or a model is trained again, and is quick to find.
type Stamp = (Digest, Option<SystemTime>);

impl Panel {
    /// Of the generators that were named, or with none named, of all that are on offer.
    pub fn new(config: &Config, edition: &Edition) -> storyloom_runtime::Result<Self> {
        if !edition.problems.is_empty() {
            return Err(Error::input("a writing study cannot open while the world has mistakes"));
        }
        let count = if config.generators.is_empty() { usize::MAX } else { config.generators.len() };
        let member = |offered: &Arc<Offered>| {
            let (generator, params) = (&offered.suggesting.generator, edition.params());
            // A model that cannot be read would fail each participant, who is not told why.
            if !generator.plans() {
                generator.prepare(config)?;
            }
            let (identity, stamp) = (identity(generator, &params)?, stamp(generator));
            Ok(Arc::new(Member { offered: offered.clone(), params, identity, stamp }))
        };
        let members = edition.generators.iter().take(count).map(member);
        match members.collect::<storyloom_runtime::Result<Vec<_>>>()? {
            none if none.is_empty() => {
                Err(Error::Usage("a writing study needs generators: name each with `-g`".into()))
            }
            members => Ok(Self(members)),
        }
    }

    pub fn identities(&self) -> Identities {
        self.0.iter().map(|it| (it.offered.id.clone(), it.identity.clone())).collect()
    }

    fn draw(&self) -> Result<Arc<Member>> {
        let draw = getrandom::u32().map_err(Refusal::fault)?;
        Ok(self.0[draw as usize % self.0.len()].clone())
    }
}

impl Member {
    /// Fails if its suggestions would be another generator's under the same name.
    fn check_is_unchanged(&self) -> Result<()> {
        let generator = &self.offered.suggesting.generator;
        if stamp(generator) == self.stamp || identity(generator, &self.params)? == self.identity {
            return Ok(());
        }
        Err(Refusal::fault(
            "its plugin or model has changed; start the server again for a new version",
        ))
    }
}

/// It leaves out the engine's build and the device, so that a study can move to another machine.
fn identity(generator: &Generator, params: &Params) -> storyloom_runtime::Result<Value> {
    let request = if generator.plans() { RequestKind::Plan } else { RequestKind::Continue };
    let mut identity = json!(generator.identity(request, params)?);
    if let Some(fields) = identity.as_object_mut() {
        fields.retain(|name, _| !["engine", "device"].contains(&name.as_str()));
    }
    // As the database will give it back: reading JSON can change a number's last digit.
    Ok(identity.to_string().parse().unwrap_or(identity))
}

fn stamp(generator: &Generator) -> Stamp {
    let modified = |folder: &FilePath| folder.metadata().ok()?.modified().ok();
    (generator.plugin().digest(), generator.model().and_then(modified))
}

fn story(who: &Participant) -> Result<&StoryId> {
    who.story.as_ref().ok_or_else(|| Refusal::not_found("story"))
}

pub async fn read(State(studio): State<Shared>, Path(token): Path<String>) -> Result<Json<Value>> {
    let story = studio.store.run(move |db| {
        let who = participants::find(db, &token)?;
        let story = stories::read(db, who.writer, story(&who)?)?;
        let suggestions = suggestions::of_story(db, &story.id)?;
        let originals =
            suggestions.iter().map(|it| json!({ "id": it.id, "original": it.original }));
        let Progress { words, requests, .. } = answers::progress(db, who.writer)?;
        Ok(json!({
            "revision": story.revision,
            "runs": story.runs,
            "suggestions": Vec::from_iter(originals),
            "words": words,
            "requests": requests,
        }))
    });
    story.await.map(Json)
}

pub async fn save(
    State(studio): State<Shared>,
    Path(token): Path<String>,
    Sent(save): Sent<Save>,
) -> Result<Json<Value>> {
    let saved = studio.store.run(move |db| {
        let who = participants::at_work(db, &token)?;
        let revision = stories::save(db, who.writer, story(&who)?, save)?.revision;
        let Progress { words, requests, .. } = answers::progress(db, who.writer)?;
        Ok(json!({ "revision": revision, "words": words, "requests": requests }))
    });
    saved.await.map(Json)
}

pub async fn ask(
    State(studio): State<Shared>,
    Path(token): Path<String>,
    Sent(ask): Sent<Ask>,
) -> Result<Json<Value>> {
    // It goes on if the writer gives up, or else a slow generator's requests would go unrecorded.
    tokio::spawn(answer(studio, token, ask)).await.map_err(Refusal::fault)?.map(Json)
}

async fn answer(studio: Shared, token: String, ask: Ask) -> Result<Value> {
    let found = studio.store.run(move |db| {
        let who = participants::at_work(db, &token)?;
        let requests = answers::progress(db, who.writer)?.requests;
        at_most(requests + 1, limits::SUGGESTIONS_A_STORY, "suggestions for a story")?;
        Ok((who.writer, story(&who)?.clone(), versions::read(db, who.version)?))
    });
    let (writer, story, version) = found.await?;
    if ask.replaces.is_some()
        && matches!(version.materials.task, Task::Writing { another: false, .. })
    {
        return Err(Refusal::invalid("this study gives no suggestion in place of another"));
    }
    let gone =
        || Refusal::new(StatusCode::GONE, "they have ended, but you can finish without them");
    let member = studio.studies.panel(&version.generators).ok_or_else(gone)?.draw()?;

    let help = async {
        let checked = member.clone();
        blocking(move || checked.check_is_unchanged()).await?;
        let (params, options) = (member.params.clone(), Choices::new());
        help::give(&studio, writer, story.clone(), ask, &member.offered, params, options).await
    };
    let error = match help.await.map(|help| help.suggestion) {
        Ok(Some(suggestion)) => return Ok(json!({ "suggestion": suggestion })),
        Ok(None) => None,
        Err(refusal) if OWN_FAULTS.contains(&refusal.status) => return Err(refusal),
        Err(refusal) => Some(refusal.message),
    };
    let (generator, failed) = (member.offered.id.clone(), error.is_some());
    error.iter().for_each(|it| {
        (studio.config.log)(&format!("in {}, {generator} failed: {it}", version.name))
    });
    studio.store.run(move |db| miss(db, &story, &generator, error)).await?;
    if failed {
        return Err(Refusal::new(StatusCode::BAD_GATEWAY, "that did not work; please ask again"));
    }
    Ok(json!({ "suggestion": null }))
}

fn miss(db: &Connection, story: &StoryId, generator: &str, error: Option<String>) -> Result<()> {
    let sql = "INSERT INTO misses (story, generator, error) VALUES (?, ?, ?)";
    db.execute(sql, params![story.0, generator, error])?;
    Ok(())
}
