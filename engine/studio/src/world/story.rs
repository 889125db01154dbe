//! One story with the chart of its plan, and what ties the two to each other and to the Lua.

use std::{collections::BTreeMap, time::Instant};

use axum::{Json, extract::State};
use serde::Deserialize;
use serde_json::{Value, json};
use storyloom_author::{Diagnosis, chart::Chart, record};
use storyloom_narrate::Narrator;
use storyloom_runtime::{Silent, Story, StoryRecord};
use storyloom_story::{Effort, Plan, Problem, Rejection, Rules, Validator, World};

use crate::{
    game::{Telling, Told},
    limits,
    live::{Edition, Texts},
    reply::{Result, Sent, blocking},
    studio::Shared,
};

/// In pixels.
const WIDTH: u16 = 720;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Viewing {
    tell: Telling,
    story: usize,
    trimmed: bool,
    motives: bool,
    width: Option<u16>,
}

/// A story that has a plan.
struct Viewed<'a> {
    story: Story,
    plan: Plan,
    world: &'a World,
}

impl Viewing {
    /// Tells the stories, and does `work` on them off the threads that answer requests.
    async fn answer(
        mut self,
        studio: Shared,
        work: fn(&Self, &Told, &Edition) -> Result<Value>,
    ) -> Result<Json<Value>> {
        let edition = studio.live.edition();
        let told = std::mem::take(&mut self.tell).recall(&studio, &edition).await?;
        blocking(move || work(&self, &told, &edition).map(Json)).await
    }

    fn view<'a>(&self, told: &'a Told, edition: &Edition) -> Result<Viewed<'a>> {
        let (story, plan, world) = told.planned(self.story)?;
        if !self.trimmed {
            return Ok(Viewed { story: story.clone(), plan: plan.clone(), world });
        }
        let toward = world.toward(story.ending.unwrap_or_default());
        let plan = edition.engine.without_motives(&toward, plan, &Silent)?;
        let style = told.params.style.clone().unwrap_or_default();
        let narration = Narrator::new(&toward, &style).narrate(&plan, Default::default());
        let trimmed = Story::told(plan.clone(), narration, BTreeMap::new());
        Ok(Viewed { story: Story { ending: story.ending, ..trimmed }, plan, world })
    }
}

pub async fn beside_plan(
    State(studio): State<Shared>,
    Sent(viewing): Sent<Viewing>,
) -> Result<Json<Value>> {
    let work = |viewing: &Viewing, told: &Told, edition: &Edition| {
        let diagnosis = told.diagnosis.as_ref().map(|it| shown(it, &edition.texts));
        if told.stories.is_empty() {
            return Ok(json!({ "story": null, "diagnosis": diagnosis, "log": told.log }));
        }
        let Viewed { story, plan, world } = viewing.view(told, edition)?;
        let chart = Chart::new(world, &plan, story.ending);
        let references = Vec::from_iter(story.sentences.iter().map(|it| chart.reference(it)));
        let sources = chart.rows.iter().map(|row| edition.texts.definition(row.origin.as_ref()?));
        let unmotivated = viewing.motives.then(|| unmotivated(world, &plan));
        Ok(json!({
            "story": StoryRecord::new(story, Some(world)),
            "chart": chart,
            "references": references,
            "sources": Vec::from_iter(sources),
            "drawing": chart.drawing(viewing.width.unwrap_or(WIDTH)),
            "unmotivated": unmotivated.as_deref().map(record::problems),
            "diagnosis": diagnosis,
            "log": told.log,
        }))
    };
    viewing.answer(studio, work).await
}

pub async fn files(
    State(studio): State<Shared>,
    Sent(viewing): Sent<Viewing>,
) -> Result<Json<Value>> {
    let work = |viewing: &Viewing, told: &Told, edition: &Edition| {
        let Viewed { story, plan, world } = viewing.view(told, edition)?;
        let chart = Chart::new(world, &plan, story.ending);
        Ok(json!({ "svg": chart.svg(), "dot": chart.dot() }))
    };
    viewing.answer(studio, work).await
}

fn shown(diagnosis: &Diagnosis, texts: &Texts) -> Value {
    let mut record = json!(record::diagnosis(diagnosis));
    record["notes"] = json!(texts.problems(&diagnosis.notes));
    record
}

/// What keeps the steps that happen from being a story in which everyone has a motive.
fn unmotivated(world: &World, plan: &Plan) -> Vec<Problem> {
    let real = plan.events.iter().filter(|event| event.branch.is_none());
    let steps = Vec::from_iter(real.map(|event| event.step.clone()));
    let rules = if world.rules == Rules::Causal { Rules::Intentional } else { world.rules };
    let began = Instant::now();
    let is_late = || began.elapsed() > limits::GENERATING;
    let judged = Validator::new(world, rules)
        .map(|mut it| it.validate(&steps.into(), &mut Effort::new(&is_late)));
    match judged {
        Ok(Ok(_)) => Vec::new(),
        Ok(Err(Rejection::Invalid(problems))) => problems.0,
        Ok(Err(Rejection::Undecided(problem))) | Err(problem) => vec![problem],
    }
}
