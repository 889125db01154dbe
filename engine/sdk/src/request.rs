//! What the engine asks of a generator, and what comes back.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};
use storyloom_story::{Branch, NamedStep, Rules, Situation, World};

use crate::{Options, RequestKind};

/// What a planner counts when it says how much of a budget it has spent.
pub const BUDGET_UNIT: &str = "nodes";

/// What an instance is opened on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setup {
    /// A folder that this plugin's training wrote.
    pub model: Option<PathBuf>,
    /// The world to plan in. The engine has checked it.
    pub world: Option<World>,
}

/// One request, with what every request has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    /// What is asked.
    #[serde(flatten)]
    pub request: Request,
    /// The options that this request reads.
    pub options: Options,
    /// The same call with the same seed gives the same answers.
    pub seed: u64,
}

/// The things that a generator can be asked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "request", rename_all = "snake_case")]
pub enum Request {
    /// Find different stories of the world, each an [`Answer::Plan`].
    Plan {
        /// What counts as a story.
        rules: Rules,
        /// How many to find.
        count: usize,
        /// What has happened so far. Each answer begins with these steps, which need no motives.
        /// The engine has checked that they can happen.
        #[serde(default)]
        history: Vec<NamedStep>,
        /// The most nodes to expand before giving up with [`Failure::Limit`](crate::Failure). A
        /// planner that heeds it ends the call with a [`Progress`](crate::Progress) in
        /// [`BUDGET_UNIT`], whose `done` is how many it has spent.
        #[serde(default)]
        budget: Option<u64>,
        /// The state of a game to plan from, with one story asked for and no history. Always none
        /// unless the plugin [`replans`](crate::Declaration::replans).
        #[serde(default)]
        situation: Option<Box<Situation>>,
    },
    /// Suggest different sentences for one place in a story, best first, each an
    /// [`Answer::Continuation`].
    Continue {
        /// The story so far; empty to open one. It may stop in mid-sentence.
        after: String,
        /// The text that the sentence is to lead into. With this alone, the sentence is the one
        /// just before it; with `after` too, one for the gap between them. Always empty unless the
        /// plugin [`looks_back`](crate::Declaration::looks_back).
        #[serde(default)]
        before: String,
        /// How many to suggest.
        count: usize,
    },
    /// Judge texts, with one [`Answer::Score`] each, in order.
    Score {
        /// The context that each text follows. With none, each text is a whole story.
        after: Option<String>,
        /// The texts.
        texts: Vec<String>,
    },
    /// Give the state after each text, with one [`Answer::Embedding`] each, in order.
    Embed {
        /// The texts.
        texts: Vec<String>,
    },
    /// Learn from the [`corpus`](crate::corpus) service.
    ///
    /// However the call ends, the engine keeps the folder if there is anything in it, so the
    /// plugin leaves it either empty or a model that opens.
    Train {
        /// The folder for the model's files, empty unless `resume` is set. The names `model.toml`,
        /// `loss.csv` and `loss.svg` are the engine's.
        out: PathBuf,
        /// An earlier model of this plugin, to go on from with the new text. It is only read, and
        /// is never `out`. Always none unless the plugin [`extends`](crate::Declaration::extends).
        #[serde(default)]
        from: Option<PathBuf>,
        /// Whether `out` holds what the plugin had left there when this run was stopped or killed,
        /// which is never nothing. The seed and `from` are that run's; the plugin checks that the
        /// corpus and the options are. Always false unless the plugin
        /// [`resumes`](crate::Declaration::resumes).
        #[serde(default)]
        resume: bool,
    },
}

impl Request {
    /// Which request this is.
    pub fn kind(&self) -> RequestKind {
        match self {
            Self::Plan { .. } => RequestKind::Plan,
            Self::Continue { .. } => RequestKind::Continue,
            Self::Score { .. } => RequestKind::Score,
            Self::Embed { .. } => RequestKind::Embed,
            Self::Train { .. } => RequestKind::Train,
        }
    }
}

/// One result of a call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// To [`Request::Plan`].
    Plan(Plotted),
    /// To [`Request::Continue`].
    Continuation(Continuation),
    /// To [`Request::Score`].
    Score(Score),
    /// To [`Request::Embed`]: finite numbers, as many for every text.
    Embedding(Vec<f32>),
}

/// A story's steps. The engine validates them, and derives the links and frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plotted {
    /// In story order.
    pub steps: Vec<NamedStep>,
    /// Under [`Rules::Conflict`], thwarted plans that explain some of the steps. The engine
    /// searches for any that are left out.
    #[serde(default)]
    pub branches: Vec<Branch<NamedStep>>,
    /// Counts of the work done, such as nodes expanded.
    #[serde(default)]
    pub stats: BTreeMap<String, u64>,
}

/// A suggested sentence, or the rest of an unfinished one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Continuation {
    /// The new text alone, with no space around it.
    pub text: String,
    /// Higher is better. Scales differ between generators.
    pub score: f64,
    /// Whether the story is over after this text, which may then be empty.
    #[serde(default)]
    pub ends_story: bool,
    /// Whether it is a sentence of its own even after an unfinished one, and not the rest of that.
    #[serde(default)]
    pub stands_alone: bool,
    /// Where it needs spaces. With none, the engine goes by the punctuation.
    #[serde(default)]
    pub spacing: Option<Spacing>,
    /// Where it was found, if it was not made up.
    #[serde(default)]
    pub source: Option<Source>,
}

/// Whether a space parts a suggestion from the text on each side. The end of a word has none before
/// it, and nor has a comma.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spacing {
    /// At the suggestion's start.
    pub leading: bool,
    /// At its end.
    pub trailing: bool,
}

/// The place in a corpus that a suggestion came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// The story's name.
    pub story: String,
    /// The sentence there that matched the writer's; none for an opening.
    pub matched: Option<String>,
    /// The suggested sentence as the corpus has it, before any adaptation.
    pub original: String,
}

/// How well one text follows its context.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// Higher is better. From a language model, the text's log-probability in nats.
    pub score: f64,
    /// From a language model, how many tokens it predicted.
    #[serde(default)]
    pub tokens: Option<u64>,
    /// From a language model, how many of those were outside its vocabulary.
    #[serde(default)]
    pub unknown: Option<u64>,
}
