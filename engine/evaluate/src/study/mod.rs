//! A study that people take part in through a browser, as a protocol defines it.
//!
//! Its [`Materials`] are all that could sway an answer, so data belong to one set of them. Its
//! [`Terms`] can change at any time. `assignment` gives each participant a [`Seat`] and an order.

mod assignment;
mod stock;

pub use assignment::{Seat, Slot};
use serde::{Deserialize, Serialize};
pub(crate) use stock::{WRITING_INSTRUCTIONS, consent};

use crate::believability::{Condition, Goodness, Pair, Treatment};

/// What `reading_study` or `writing_study` was given.
#[derive(Clone, Debug)]
pub struct Study {
    /// What participants are shown and asked.
    pub materials: Materials,
    /// How they are recruited and sent back.
    pub terms: Terms,
}

/// What participants are shown and asked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Materials {
    /// The heading of their pages.
    pub title: String,
    /// What they agree to.
    pub consent: String,
    /// What they read next.
    pub instructions: String,
    /// The attention checks.
    pub checks: Vec<Check>,
    /// How many of those someone can fail and still be counted.
    pub may_fail: usize,
    /// What they do.
    pub task: Task,
}

/// What a study's participants do.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Task {
    /// They read a story and rate answers to questions about it.
    Reading {
        /// In the order of [`Condition::BOTH`].
        treatments: [Treatment; 2],
        /// Pairs that are shown with the instructions, and not rated.
        examples: Vec<Question>,
    },
    /// They write a story, with suggestions.
    Writing {
        /// Each gets one of these.
        prompts: Vec<String>,
        /// The fewest words of a finished story.
        words: usize,
        /// The fewest requests for help.
        requests: usize,
        /// Whether they can ask for a suggestion in place of another.
        another: bool,
    },
}

/// Something to be answered by a choice. It has nothing that a participant may not see.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question {
    /// In words.
    pub question: String,
    /// The answer to be rated, if this is a pair.
    pub answer: Option<String>,
    /// They are counted from 1.
    pub choices: Vec<String>,
}

/// An attention check.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    /// What is asked.
    pub asks: Question,
    /// The choices that pass it.
    pub passes: Vec<usize>,
}

/// How participants are recruited and sent back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terms {
    /// How many are to be counted, in all.
    pub wanted: usize,
    /// The completion code, unless one is to be made up.
    pub code: Option<String>,
    /// Where those who finish are sent.
    pub redirect: Option<String>,
    /// Where those who decline can go.
    pub declined: Option<String>,
}

impl Question {
    /// A pair, to be rated on the four-point scale.
    pub fn pair(question: &str, answer: &str) -> Self {
        let choices = Goodness::ALL.map(|it| format!("{} answer", it.words())).into();
        Self { question: question.into(), answer: Some(answer.into()), choices }
    }
}

impl Materials {
    /// The name of each group that participants are divided into.
    pub fn arms(&self) -> Vec<String> {
        match &self.task {
            Task::Reading { .. } => Condition::BOTH.map(|it| it.name().to_owned()).into(),
            Task::Writing { prompts, .. } => {
                (1..=prompts.len()).map(|number| format!("prompt {number}")).collect()
            }
        }
    }

    /// Whether there is such a seat.
    pub fn has_seat(&self, Seat { arm, telling }: Seat) -> bool {
        arm < self.arms().len() && telling < self.texts(arm).len()
    }

    /// Whether there is such a question for one who has this seat.
    pub fn has_question(&self, seat: Seat, slot: Slot) -> bool {
        match slot {
            Slot::Check(index) => index < self.checks.len(),
            Slot::Pair(index) => index < self.pairs(seat.arm).len(),
        }
    }

    /// The story to read, or the prompt to write to.
    pub fn text(&self, Seat { arm, telling }: Seat) -> &str {
        &self.texts(arm)[telling]
    }

    /// What is asked in one place of a participant's order.
    pub fn question(&self, seat: Seat, slot: Slot) -> Question {
        match slot {
            Slot::Check(index) => self.checks[index].asks.clone(),
            Slot::Pair(index) => {
                let pair = &self.pairs(seat.arm)[index];
                Question::pair(&pair.question, &pair.answer)
            }
        }
    }

    fn texts(&self, arm: usize) -> &[String] {
        match &self.task {
            Task::Reading { treatments, .. } => &treatments[arm].tellings,
            Task::Writing { prompts, .. } => &prompts[arm..=arm],
        }
    }

    fn pairs(&self, arm: usize) -> &[Pair] {
        match &self.task {
            Task::Reading { treatments, .. } => &treatments[arm].pairs,
            Task::Writing { .. } => &[],
        }
    }
}
