//! The results of a writing study, or of the author's own writing.

use rusqlite::Connection;
use storyloom_evaluate::{
    edits::{Analysis, Fate, Measure, Rates, Request, analyse},
    statistics::Total,
};
use storyloom_text::csv;

use super::{Findings, Plot, Strip, cell, ends};
use crate::{
    reply::Result,
    studies::participants::Participant,
    writing::{
        StoryId, WriterId,
        stories::{self, Story},
        suggestions::{self, Suggestion},
    },
};

/// After those that `eval` reads.
const DETAILS: [&str; 5] = ["place", "position", "original", "present", "error"];

/// A story, and each request for help with it.
pub struct Written {
    writer: String,
    left_out: Option<&'static str>,
    story: Story,
    suggestions: Vec<Suggestion>,
    /// Those that put nothing in it, each with its generator and any error.
    others: Vec<(String, Fate, Option<String>)>,
}

pub fn own(db: &Connection) -> Result<Vec<Written>> {
    let mut query = db.prepare("SELECT id FROM stories WHERE writer = ? ORDER BY created")?;
    let ids = query.query_map([WriterId::AUTHOR.0], |row| row.get(0).map(StoryId))?;
    ids.map(|id| Written::read(db, WriterId::AUTHOR, &id?, "author".into(), None)).collect()
}

pub fn of_participant(db: &Connection, who: &Participant) -> Option<Result<Written>> {
    Some(Written::read(db, who.writer, who.story.as_ref()?, who.name(), who.standing.left_out()))
}

impl Written {
    fn read(
        db: &Connection,
        whose: WriterId,
        id: &StoryId,
        writer: String,
        left_out: Option<&'static str>,
    ) -> Result<Self> {
        let mut query = db.prepare(
            "SELECT generator, TRUE, NULL FROM suggestions WHERE story = ?1 AND present ISNULL
             UNION ALL SELECT generator, FALSE, error FROM misses WHERE story = ?1",
        )?;
        let others = query.query_map([&id.0], |row| {
            Ok(match row.try_into()? {
                (generator, true, _) => (generator, Fate::Unseen, None),
                (generator, false, None) => (generator, Fate::Empty, None),
                (generator, false, error) => (generator, Fate::Failed, error),
            })
        })?;
        let others = others.collect::<rusqlite::Result<_>>()?;
        let (story, suggestions) = (stories::read(db, whose, id)?, suggestions::of_story(db, id)?);
        Ok(Self { writer, left_out, story, suggestions, others })
    }

    /// Each with its [`DETAILS`].
    fn requests(&self) -> impl Iterator<Item = (Request, [String; 5])> {
        let request = |generator: &str, fate, edit_rate| Request {
            writer: self.writer.clone(),
            story: self.story.id.0.clone(),
            generator: generator.into(),
            fate,
            edit_rate,
            left_out: self.left_out.map(String::from),
        };
        let seen = self.suggestions.iter().map(move |it| {
            let fate = match it {
                Suggestion { replaced: true, .. } => Fate::Replaced,
                _ if it.is_deleted() => Fate::Deleted,
                _ if it.present == it.original => Fate::Kept,
                _ => Fate::Edited,
            };
            let details = [&it.place, &it.position.to_string(), &it.original, &it.present, ""];
            (request(&it.generator, fate, Some(it.edit_rate())), details.map(String::from))
        });
        seen.chain(self.others.iter().map(move |(generator, fate, error)| {
            let details = ["", "", "", "", error.as_deref().unwrap_or_default()];
            (request(generator, *fate, None), details.map(String::from))
        }))
    }
}

pub fn suggestions_csv(stories: &[Written]) -> String {
    let header = Request::COLUMNS.into_iter().chain(DETAILS).map(String::from).collect();
    let rows = stories.iter().flat_map(Written::requests);
    csv([header]
        .into_iter()
        .chain(rows.map(|(request, details)| [&request.cells()[..], &details].concat())))
}

pub fn stories_csv(stories: &[Written]) -> String {
    let row = |Written { writer, left_out, story, .. }: &Written| {
        [writer.clone(), story.id.0.clone(), cell(*left_out), story.runs.text()]
    };
    csv([["writer", "story", "left_out", "text"].map(String::from)]
        .into_iter()
        .chain(stories.iter().map(row)))
}

pub fn findings(stories: &[Written]) -> Findings {
    let analysis =
        analyse(&Vec::from_iter(stories.iter().flat_map(Written::requests).map(|it| it.0)));
    if analysis.generators.is_empty() {
        return Findings::default();
    }
    let plots = Measure::BOTH.map(|measure| plot(&analysis, measure)).into();
    Findings { simulated: analysis.simulated, tables: analysis.tables(), plots }
}

fn plot(analysis: &Analysis, measure: Measure) -> Plot {
    let strip = |rates: &Rates| Strip {
        group: "",
        label: rates.generator.clone(),
        series: 0,
        mean: rates.mean(measure),
        interval: rates.interval(measure).ok().map(ends),
        points: rates.clusters(measure).filter_map(Total::mean).collect(),
    };
    let (title, scale) = match measure {
        Measure::Edits => ("Edit rate", "From 0, kept as it was, to 1, deleted."),
        Measure::Deletions => ("Deletion rate", "The share that was deleted or replaced."),
    };
    let about = format!(
        "{scale} Each small dot is a {}.",
        if analysis.by_story { "story" } else { "writer" }
    );
    Plot {
        title,
        about,
        ticks: &[0.0, 0.25, 0.5, 0.75, 1.0],
        rows: analysis.generators.iter().map(strip).collect(),
    }
}
