//! `tell`, and the memory of its last stories, about which a page goes on to ask.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use axum::{Json, extract::State};
use serde::Deserialize;
use serde_json::{Value, json};
use storyloom_author::Diagnosis;
use storyloom_runtime::{Constraints, Engine, History, Params, Story, StoryRecord, Tell};
use storyloom_story::{NamedStep, Plan, Rules, World};

use super::{counted, params};
use crate::{
    limits,
    live::{Choices, Edition},
    reply::{Refusal, Result, Sent, at_most},
    studio::{Shared, Studio},
};

/// How many answers are remembered.
const REMEMBERED: usize = 32;

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Telling {
    generator: Option<String>,
    options: Choices,
    count: Option<usize>,
    seed: Option<u64>,
    time_limit: Option<f64>,
    rules: Option<Rules>,
    ending: Option<String>,
    style: Option<String>,
    must: Vec<String>,
    never: Vec<String>,
    order: Vec<String>,
    length: Option<String>,
    history: Vec<NamedStep>,
    opening: String,
    max_sentences: Option<usize>,
}

/// What came of a [`Telling`]. It does not hold its edition, whose workers would outlive a reload.
pub struct Told {
    generator: String,
    edition: u64,
    world: Option<Arc<World>>,
    pub params: Params,
    pub stories: Vec<Story>,
    pub diagnosis: Option<Diagnosis>,
    pub log: Vec<String>,
}

/// The latest first.
#[derive(Default)]
pub struct Recent(Mutex<VecDeque<(Telling, Arc<Told>)>>);

impl Recent {
    fn lock(&self) -> MutexGuard<'_, VecDeque<(Telling, Arc<Told>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub async fn answer(
    State(studio): State<Shared>,
    Sent(asked): Sent<Telling>,
) -> Result<Json<Value>> {
    let told = asked.run(&studio, &studio.live.edition()).await?;
    let stories = told.stories.iter().map(|it| StoryRecord::new(it.clone(), told.world.as_deref()));
    Ok(Json(json!({
        "generator": told.generator,
        "edition": told.edition,
        "stories": Vec::from_iter(stories),
        "diagnosis": told.diagnosis.as_ref().map(storyloom_author::record::diagnosis),
        "log": told.log,
    })))
}

impl Telling {
    /// The stories that this edition has just told, or else new ones.
    pub async fn recall(self, studio: &Studio, edition: &Edition) -> Result<Arc<Told>> {
        let is_same = |it: &&(Self, Arc<Told>)| it.1.edition == edition.number && it.0 == self;
        let found = studio.told.lock().iter().find(is_same).map(|it| it.1.clone());
        match found {
            Some(told) => Ok(told),
            None => self.run(studio, edition).await,
        }
    }

    async fn run(self, studio: &Studio, edition: &Edition) -> Result<Arc<Told>> {
        let offered = edition.planner(self.generator.as_deref())?;
        let mut params = params(edition, &offered, &self.options, self.seed, self.time_limit)?;
        params.style = self.style.as_deref().map(Engine::stock_style).transpose()?.or(params.style);
        let (tell, engine) = (self.clone().checked()?, edition.engine.clone());
        let told = offered.telling.take_turn(params.clone(), move |turn| {
            let mut stories = Vec::new();
            let keep = |story| stories.push(story);
            let diagnosis =
                storyloom_author::tell(&engine, turn.generator, &tell, &turn.params, turn, keep)?;
            Ok((stories, diagnosis))
        });
        let ((stories, diagnosis), log) = told.await?;
        let (generator, world) = (offered.id.clone(), edition.world.clone());
        let edition = edition.number;
        let told = Arc::new(Told { generator, edition, world, params, stories, diagnosis, log });
        if offered.plans() && !told.stories.is_empty() {
            let mut recent = studio.told.lock();
            recent.push_front((self, told.clone()));
            recent.truncate(REMEMBERED);
        }
        Ok(told)
    }

    fn checked(self) -> Result<Tell> {
        let Self { rules, ending, must, never, order, history, opening, .. } = self;
        at_most(must.len() + never.len() + order.len(), limits::CONSTRAINTS, "constraints")?;
        at_most(opening.chars().count(), limits::STORY_CHARACTERS, "characters in a story")?;
        let length = self.length.map(|it| it.parse()).transpose().map_err(Refusal::invalid)?;
        let max_sentences = self.max_sentences.unwrap_or(Tell::default().max_sentences);
        Ok(Tell {
            count: counted("count", self.count.unwrap_or(1), limits::COUNT)?,
            rules,
            ending,
            constraints: Constraints { must, never, order, length: length.unwrap_or_default() },
            history: History::Steps(history),
            opening,
            max_sentences: counted("max_sentences", max_sentences, limits::SENTENCES)?,
        })
    }
}

impl Told {
    /// The story with this index, its plan, and its world.
    pub fn planned(&self, index: usize) -> Result<(&Story, &Plan, &World)> {
        let story = self.stories.get(index).ok_or_else(|| {
            Refusal::invalid(match (&self.diagnosis, self.stories.len()) {
                (Some(diagnosis), 0) => diagnosis.to_string(),
                (_, count) => format!("`story` counts from 0, and {count} were told"),
            })
        })?;
        let planned = story.plan.as_ref().zip(self.world.as_deref());
        let (plan, world) = planned.ok_or_else(|| Refusal::invalid("that story has no plan"))?;
        Ok((story, plan, world))
    }
}
