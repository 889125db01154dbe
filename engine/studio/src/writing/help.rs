//! Answers a writer's call for help with one suggestion, wherever in the story it is made.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use storyloom_runtime::{Error, Gap, Params};
use storyloom_sdk::{Continuation, Source, Spacing};
use storyloom_text::{ends_sentence, join};

use super::{
    StoryId, SuggestionId, WriterId,
    runs::with_plain_line_ends,
    stories,
    suggestions::{self, Issued},
};
use crate::{
    limits,
    live::{Choices, Offered, Turn},
    reply::{Refusal, Result, at_most},
    studio::Studio,
};

/// How many of the suggestions that a writer has turned down in a row are not made again.
const REMEMBERED: usize = 7;

/// What the editor sends.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ask {
    /// The text that the suggestion comes after.
    pub after: String,
    /// The text that it comes before.
    pub before: String,
    /// The suggestion that the writer wants another in place of.
    pub replaces: Option<SuggestionId>,
}

/// All but `suggestion` can give the generator away.
#[derive(Serialize)]
pub struct Help {
    /// None if the generator has nothing to add.
    pub suggestion: Option<Suggested>,
    /// For the writer: how it falls short of what was asked.
    pub note: Option<String>,
    pub source: Option<Source>,
    pub log: Vec<String>,
}

#[derive(Serialize)]
pub struct Suggested {
    id: SuggestionId,
    text: String,
    spacing: Spacing,
}

/// Where in a story help is asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Opening,
    Top,
    MidSentence,
    Gap,
    End,
}

impl Place {
    fn of(Gap { after, before }: Gap) -> Self {
        match (after.trim(), before.trim()) {
            ("", "") => Self::Opening,
            ("", _) => Self::Top,
            _ if !ends_sentence(after) => Self::MidSentence,
            (_, "") => Self::End,
            _ => Self::Gap,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Top => "top",
            Self::MidSentence => "mid_sentence",
            Self::Gap => "gap",
            Self::End => "end",
        }
    }
}

/// Asks a generator for a suggestion, and records it as one of the story's.
pub async fn give(
    studio: &Studio,
    writer: WriterId,
    story: StoryId,
    Ask { after, before, replaces }: Ask,
    offered: &Offered,
    usual: Params,
    options: Choices,
) -> Result<Help> {
    let (started, position) = (Instant::now(), after.chars().count());
    at_most(position + before.chars().count(), limits::STORY_CHARACTERS, "characters in a story")?;
    let seed = getrandom::u32().map_err(Refusal::fault)?;
    let params = Params { options: offered.assignments(&options)?, seed: seed.into(), ..usual };
    let id = story.clone();
    let refused = studio.store.run(move |db| {
        stories::revision(db, writer, &id)?;
        replaces.map_or(Ok(Vec::new()), |last| suggestions::lineage(db, &id, last, REMEMBERED))
    });
    let refused = refused.await?;
    let _turn = studio.asking.wait(&story, &offered.id).await?;

    let place = Place::of(Gap { after: &after, before: &before });
    let work = move |turn: &Turn| find(turn, Gap { after: &after, before: &before }, &refused);
    let (found, log) = offered.suggesting.take_turn(params, work).await?;
    let note = shortfall(found.as_ref(), place, replaces.is_some());
    let note = note.map(|note| format!("This generator {note}."));
    let Some(Found { text, spacing, source, .. }) = found else {
        return Ok(Help { suggestion: None, note, source: None, log });
    };

    let issued = Issued {
        generator: offered.id.clone(),
        options,
        seed,
        milliseconds: started.elapsed().as_millis().try_into().unwrap_or(u32::MAX),
        place: place.name(),
        position,
        replaces,
        original: text.clone(),
    };
    let id = studio.store.run(move |db| {
        stories::revision(db, writer, &story)?;
        suggestions::issue(db, &story, &issued)
    });
    Ok(Help { suggestion: Some(Suggested { id: id.await?, text, spacing }), note, source, log })
}

struct Found {
    text: String,
    spacing: Spacing,
    source: Option<Source>,
    stands_alone: bool,
    /// Whether text follows the gap which the generator could not take into account.
    is_blind: bool,
}

/// The best suggestion that the writer has not `refused`.
fn find(turn: &Turn, gap: Gap, refused: &[String]) -> storyloom_runtime::Result<Option<Found>> {
    let count = refused.len() + 1;
    let is_followed = !gap.before.trim().is_empty();
    let looks_back = !turn.generator.plans() && turn.generator.plugin().declaration().looks_back;
    let blindly = || turn.suggest(Gap { before: "", ..gap }, count);
    let (found, is_blind) = if is_followed && !looks_back {
        (blindly()?, true)
    } else {
        match turn.suggest(gap, count) {
            // A plugin that can look back may have a model that cannot, which only asking shows.
            Err(Error::Unsupported { .. }) if is_followed => (blindly()?, true),
            found => (found?, false),
        }
    };
    Ok(found.into_iter().find_map(
        |Continuation { text, spacing, source, stands_alone, .. }| {
            let text = with_plain_line_ends(text.trim());
            let mut spacing = spacing?;
            if is_blind {
                spacing.trailing = join(&text, gap.before).len() > text.len() + gap.before.len();
            }
            let is_new = !text.is_empty() && !refused.contains(&text);
            is_new.then_some(Found { text, spacing, source, stands_alone, is_blind })
        },
    ))
}

/// What to say of the generator, where it has not done all that was asked.
fn shortfall(found: Option<&Found>, place: Place, is_another: bool) -> Option<&'static str> {
    Some(match (found, place) {
        (None, _) if is_another => "has no other suggestion for this place",
        (None, Place::End) => "has nothing to add: the story could end here",
        (None, _) => "has nothing to add here",
        (Some(Found { stands_alone: true, .. }), Place::MidSentence) => {
            "writes whole sentences, so it has left yours unfinished"
        }
        (Some(Found { is_blind: false, .. }), _) => return None,
        (Some(_), Place::Top) => {
            "cannot look back from your text, so this is an opening of its own"
        }
        (Some(_), _) => "cannot look back, so this follows only from the text above it",
    })
}
