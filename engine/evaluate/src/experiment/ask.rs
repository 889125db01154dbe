//! One request to one generator, and what came of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use storyloom_runtime::{
    Error, Gap, Generator, History, Identity, Observer, Params, Result, Story, Tell, Workers,
};
use storyloom_sdk::{RequestKind, Score};
use storyloom_story::NamedStep;

use super::Item;

/// What an experiment asks of each generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Suggest,
    Tell,
    Score,
    Embed,
}

impl Task {
    pub const NAMES: [(&str, Self); 4] = [
        ("suggest", Self::Suggest),
        ("tell", Self::Tell),
        ("score", Self::Score),
        ("embed", Self::Embed),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    Suggest { after: String, before: String },
    Tell { opening: String, history: Vec<NamedStep>, max_sentences: usize },
    Score { after: Option<String>, texts: Vec<String> },
    Embed { text: String },
}

impl Ask {
    /// Scores an item's truth, and then its foils.
    pub fn choices(item: &Item, after: Option<String>) -> Self {
        Self::Score { after, texts: item.truth.iter().chain(&item.foils).cloned().collect() }
    }
}

/// A request with its seed, and the item that it is for.
pub struct Job {
    pub item: String,
    pub ask: Ask,
    pub seed: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Output {
    /// A suggestion, or what a protocol's own generator wrote.
    Text(String),
    /// What a text model added to a story's opening, and the space that it left between them.
    Added {
        space: String,
        text: String,
    },
    /// A planner's story. It tells the history anew, in an opening of its own.
    Planned {
        opening: String,
        text: String,
        steps: Vec<NamedStep>,
    },
    Scores(Vec<Score>),
    Vector(Vec<f32>),
    Failed(String),
    TimedOut(String),
}

impl Output {
    fn added(story: &str, opening: &str) -> Self {
        let added = story.strip_prefix(opening.trim()).unwrap_or(story);
        let (space, text) = added.split_at(added.len() - added.trim_start().len());
        Self::Added { space: space.into(), text: text.trim_end().into() }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Added { text, .. } | Self::Planned { text, .. } => Some(text),
            _ => None,
        }
    }

    /// What a told story's text goes on from.
    pub fn opening<'a>(&'a self, item: &'a Item) -> &'a str {
        if let Self::Planned { opening, .. } = self { opening } else { item.after.trim() }
    }

    /// The opening and the text, spaced as `tell` spaced them, or else by their punctuation.
    pub fn story(&self, item: &Item) -> String {
        match self {
            Self::Added { space, text } => format!("{}{space}{text}", self.opening(item)),
            _ => storyloom_text::join(self.opening(item), self.text().unwrap_or_default()),
        }
    }

    pub fn scores(&self) -> &[Score] {
        if let Self::Scores(scores) = self { scores } else { &[] }
    }

    pub fn failure(&self) -> Option<&str> {
        match self {
            Self::Failed(why) | Self::TimedOut(why) => Some(why),
            _ => None,
        }
    }
}

/// A generator with its options, for one task.
#[derive(Clone)]
pub struct Subject {
    /// Never opened itself: each thread makes one of its own.
    pub generator: Arc<Generator>,
    pub params: Params,
    pub identity: Identity,
}

impl Subject {
    pub fn new(
        generator: &Generator,
        task: Task,
        params: Params,
        workers: &Workers,
    ) -> Result<Self> {
        let request = match task {
            Task::Suggest | Task::Tell if generator.plans() => RequestKind::Plan,
            Task::Suggest | Task::Tell => RequestKind::Continue,
            Task::Score => RequestKind::Score,
            Task::Embed => RequestKind::Embed,
        };
        let identity = generator.identity(request, &params)?;
        Ok(Self { generator: Arc::new(generator.apart(workers)), params, identity })
    }
}

/// What is the generator's fault is an output. What is the protocol's or the user's is an error.
pub fn answer(
    generator: &Generator,
    ask: Ask,
    params: &Params,
    observer: &dyn Observer,
) -> Result<Output> {
    let mut output = None;
    let outcome = match ask {
        Ask::Suggest { after, before } => {
            let gap = Gap { after: &after, before: &before };
            generator.suggest(gap, 1, params, observer, |it| output = Some(Output::Text(it.text)))
        }
        Ask::Tell { opening, history, max_sentences } => {
            let (given, history) = (history.len(), History::Steps(history));
            let tell = Tell { opening, history, max_sentences, ..Tell::default() };
            generator.tell(&tell, params, observer, |story| {
                output = Some(told(generator, story, &tell.opening, given));
            })
        }
        Ask::Score { after, texts } => (generator.score(after.as_deref(), texts, params, observer))
            .map(|scores| output = Some(Output::Scores(scores))),
        Ask::Embed { text } => generator.embed(vec![text], params, observer, |vector| {
            output = Some(Output::Vector(vector));
            Ok(())
        }),
    };
    match outcome {
        Ok(()) => Ok(output.unwrap_or_else(|| Output::Failed("it gave no answer".into()))),
        // The generator's name is left out: it is a path, which differs between runs.
        Err(
            Error::Generator { cause, .. }
            | Error::Unsupported { cause, .. }
            | Error::Exhausted(cause),
        ) => Ok(Output::Failed(cause)),
        Err(Error::Limit(why)) => Ok(Output::TimedOut(why)),
        Err(error) => Err(error),
    }
}

/// `given` is how many steps the history has.
fn told(generator: &Generator, story: Story, opening: &str, given: usize) -> Output {
    let Some((world, plan)) = generator.world().zip(story.plan).filter(|_| generator.plans())
    else {
        return Output::added(&story.text, opening);
    };
    let real = plan.events.iter().enumerate().filter(|(_, event)| event.branch.is_none());
    let last_given = real.clone().take(given).last().map(|(at, _)| at);
    let retold =
        last_given.and_then(|last| story.sentences.iter().position(|it| it.steps.contains(&last)));
    let retold = &story.sentences[..retold.map_or(0, |last| last + 1)];
    let text = retold.iter().fold(story.text.as_str(), |rest, sentence| {
        rest.strip_prefix(&sentence.text).unwrap_or(rest).trim_start()
    });
    Output::Planned {
        opening: story.text[..story.text.len() - text.len()].trim().into(),
        text: text.into(),
        steps: real.map(|(_, event)| world.name_step(&event.step)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_story_is_judged_with_the_spacing_that_it_was_told_with() {
        for (opening, story, added) in [
            ("The king trav", "The king travelled.", "elled."),
            ("The king ", "The king travelled.", "travelled."),
            ("It ended.\n\n", "It ended.\n\nHe slept.", "He slept."),
            ("", "He slept.", "He slept."),
        ] {
            let item = Item { after: opening.into(), ..Item::default() };
            let output = Output::added(story, opening);
            assert_eq!((output.story(&item).as_str(), output.text()), (story, Some(added)));
        }
    }
}
