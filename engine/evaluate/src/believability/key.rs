//! The key of a study: which pairs there are, and which of them QUEST calls good.

use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use storyloom_runtime::{Digest, Error, Result};
use storyloom_text::{Encoding, Sheet, csv};

/// The most pairs in one condition, which is far more than anyone would rate.
pub const MOST_PAIRS: usize = 5000;
const COLUMNS: [&str; 5] = ["pair", "condition", "label", "question", "answer"];
/// After its letter. With so many, two of a study's ids are as good as never the same.
const ID_DIGITS: usize = 10;

/// Which story a rater reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The one that is meant to show its characters' intentions.
    Test,
    /// The one that it is held against.
    Control,
}

impl Condition {
    /// In the order of the paper's table. `condition as usize` is a place in this.
    pub const BOTH: [Self; 2] = [Self::Test, Self::Control];

    /// `test` or `control`.
    pub fn name(self) -> &'static str {
        ["test", "control"][self as usize]
    }
}

/// A question with one answer to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pair {
    /// The question, in words.
    pub question: String,
    /// The answer, in words.
    pub answer: String,
    /// QUEST's label.
    pub good: bool,
}

/// What the raters of one condition are given.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Treatment {
    /// The story, in one ordering of its events or several. A rater reads one.
    pub tellings: Vec<String>,
    /// What each rates.
    pub pairs: Vec<Pair>,
}

/// A pair in its condition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// Whose questionnaire has it.
    pub condition: Condition,
    /// The pair itself.
    pub pair: Pair,
}

/// Every item of a study, by its id.
///
/// An id is a hash of the item and its story. So it tells a rater nothing, and ratings that were
/// given in another study, or under other options, can never be matched to this one's labels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key(IndexMap<String, Item>);

impl Key {
    /// From the treatments, in the order of [`Condition::BOTH`].
    pub fn new(treatments: &[Treatment; 2]) -> Result<Self> {
        let mut items = IndexMap::new();
        for (condition, Treatment { tellings, pairs }) in
            Condition::BOTH.into_iter().zip(treatments)
        {
            let name = condition.name();
            if tellings.is_empty() || !(1..=MOST_PAIRS).contains(&pairs.len()) {
                return Err(Error::input(format!(
                    "a study needs a {name} story with from 1 to {MOST_PAIRS} question-answer \
                     pairs, and this one has {}",
                    pairs.len()
                )));
            }
            let story = Digest::of(&(name, tellings));
            for pair in pairs {
                let hash = Digest::of(&(story, &pair.question, pair.good, &pair.answer));
                let id = format!("q{hash:.ID_DIGITS$}");
                if items.insert(id, Item { condition, pair: pair.clone() }).is_some() {
                    let Pair { question, answer, .. } = pair;
                    return Err(Error::input(format!(
                        "a pair is there twice: {question} {answer}"
                    )));
                }
            }
        }
        Ok(Self(items))
    }

    /// Reads what [`Self::csv`] wrote.
    pub fn read(path: &Path, encoding: Encoding) -> Result<Self> {
        let has_all =
            |cells: &[String]| COLUMNS.iter().all(|name| Sheet::column(cells, name).is_some());
        let Some(mut sheet) = Sheet::open(path, encoding, |cells| has_all(cells).into())? else {
            let (path, columns) = (path.display(), COLUMNS.join(", "));
            return Err(Error::input(format!("{path} is not a key, whose columns are {columns}")));
        };
        let places = COLUMNS.map(|name| Sheet::column(&sheet.header, name).unwrap_or_default());
        let mut items = IndexMap::new();
        while let Some((line, cells)) = sheet.row()? {
            let [id, condition, good, question, answer] = places.map(|at| cells[at].clone());
            let fault = |cause: String| Error::from(sheet.problem(line, cause));
            let neither = |found: &str, a, b| fault(format!("`{found}` is neither {a} nor {b}"));
            let named =
                Condition::BOTH.into_iter().find(|it| it.name().eq_ignore_ascii_case(&condition));
            let condition = named.ok_or_else(|| neither(&condition, "test", "control"))?;
            let labelled =
                [true, false].into_iter().find(|&it| label(it).eq_ignore_ascii_case(&good));
            let good = labelled.ok_or_else(|| neither(&good, "good", "poor"))?;
            let id = id_in(&id).ok_or_else(|| fault(format!("`{id}` is not the id of a pair")))?;
            let item = Item { condition, pair: Pair { question, answer, good } };
            if items.insert(id.clone(), item).is_some() {
                return Err(fault(format!("the pair {id} is listed twice")));
            } else if items.len() > 2 * MOST_PAIRS {
                return Err(fault(format!("a key has at most {} pairs", 2 * MOST_PAIRS)));
            }
        }
        Ok(Self(items))
    }

    /// A row for each item.
    pub fn csv(&self) -> String {
        let rows = self.0.iter().map(|(id, Item { condition, pair })| {
            [id, condition.name(), label(pair.good), &pair.question, &pair.answer]
        });
        csv([COLUMNS].into_iter().chain(rows))
    }

    /// The item that has this id.
    pub fn get(&self, id: &str) -> Option<&Item> {
        self.0.get(id)
    }

    /// One condition's pairs, each with its id.
    pub fn pairs(&self, condition: Condition) -> impl Iterator<Item = (&str, &Pair)> {
        let own = self.0.iter().filter(move |(_, item)| item.condition == condition);
        own.map(|(id, item)| (id.as_str(), &item.pair))
    }
}

/// The one id among the words of a text, in lower case.
pub(super) fn id_in(text: &str) -> Option<String> {
    let is_id = |word: &&str| {
        let digits = word.strip_prefix(['q', 'Q']).filter(|it| it.len() == ID_DIGITS);
        digits.is_some_and(|it| it.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    let mut ids = text.split(|it: char| !it.is_alphanumeric()).filter(is_id);
    ids.next().filter(|_| ids.next().is_none()).map(str::to_lowercase)
}

fn label(good: bool) -> &'static str {
    if good { "good" } else { "poor" }
}
