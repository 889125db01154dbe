//! `reading_study` and `writing_study`, which define what `storyloom serve --study` offers, and
//! what goes with them: `read_text` and `analyse_edits`.

use storyloom_runtime::Error as Failure;
use storyloom_script::mlua::{Error, Lua, Result, Table, Value};

use super::{
    Session,
    arguments::{Count, Named, Texts, Whole, read},
    findings,
    study::{MOST_PAIR_BYTES, Raters, treatments},
};
use crate::{
    believability::{self, Key},
    edits,
    study::{self, Check, Materials, Question, Study, Task, Terms},
};

/// The keys that both kinds of study take.
const COMMON: [&str; 8] =
    ["title", "consent", "instructions", "checks", "may_fail", "code", "redirect", "declined"];
/// Of checks, of examples, and of prompts.
const MOST_LISTED: usize = 100;
/// Each has a digit's key.
const MOST_CHOICES: usize = 9;
const MOST_MIB: usize = 16;

/// What a study has if its protocol does not say.
struct Usual {
    title: &'static str,
    consent: String,
    instructions: String,
}

impl Session<'_> {
    pub(super) fn reading_study(&self, lua: &Lua, given: Value) -> Result<bool> {
        let keys = [&["test", "control", "raters", "examples"][..], &COMMON].concat();
        let given = Named::new(&given, "`reading_study`", &keys)?;
        let treatments = treatments(&given)?;
        self.perform(lua, || Key::new(&treatments))?;
        let example =
            |value: &Value| pair(&Named::new(value, "an example", &["question", "answer"])?);
        let examples = match listed(&given, "examples")? {
            Some(examples) => examples.iter().map(example).collect::<Result<_>>()?,
            None => believability::EXAMPLES
                .map(|(question, answer)| Question::pair(question, answer))
                .into(),
        };
        let usual = Usual {
            title: "Questions about a story",
            consent: study::consent(
                "read a short story, and rate answers to questions about it",
                "your ratings",
            ),
            instructions: format!(
                "You will read a short story, and then see questions about it, each with one answer. \
                 Please say how good each answer is.\n\n{}",
                believability::ADVICE
            ),
        };
        let wanted = 2 * given.get::<Raters>("raters")?.0.get();
        self.define(&given, Task::Reading { treatments, examples }, wanted, usual)
    }

    pub(super) fn writing_study(&self, _: &Lua, given: Value) -> Result<bool> {
        let keys = [&["prompts", "writers", "words", "requests", "another"][..], &COMMON].concat();
        let given = Named::new(&given, "`writing_study`", &keys)?;
        let prompts = given.get::<Texts>("prompts")?.0;
        if !(1..=MOST_LISTED).contains(&prompts.len()) {
            return Err(Error::runtime(format!("a study has from 1 to {MOST_LISTED} prompts")));
        }
        let task = Task::Writing {
            prompts,
            words: given.get::<Option<Whole<10_000>>>("words")?.map_or(0, |it| it.0),
            requests: given.get::<Option<Whole<1000>>>("requests")?.map_or(0, |it| it.0),
            another: given.get::<Option<bool>>("another")?.unwrap_or(true),
        };
        let usual = Usual {
            title: "Write a story",
            consent: study::consent(
                "write a short story, with suggestions from a computer, which may be odd or in poor taste",
                "your story, the suggestions and what you do with them",
            ),
            instructions: study::WRITING_INSTRUCTIONS.into(),
        };
        self.define(&given, task, given.get::<Count<10_000>>("writers")?.0.get(), usual)
    }

    /// Returns whether the study will be served.
    fn define(&self, given: &Named, task: Task, wanted: usize, usual: Usual) -> Result<bool> {
        let is_reading = matches!(task, Task::Reading { .. });
        let checks = listed(given, "checks")?.unwrap_or_default();
        let materials = Materials {
            title: text(given, "title")?.unwrap_or(usual.title.into()),
            consent: text(given, "consent")?.unwrap_or(usual.consent),
            instructions: text(given, "instructions")?.unwrap_or(usual.instructions),
            checks: checks.iter().map(|it| check(it, is_reading)).collect::<Result<_>>()?,
            may_fail: given.get::<Option<Whole<MOST_LISTED>>>("may_fail")?.map_or(0, |it| it.0),
            task,
        };
        let (redirect, declined) = (address(given, "redirect")?, address(given, "declined")?);
        let terms = Terms { wanted, code: text(given, "code")?, redirect, declined };
        if serde_json::to_vec(&(&materials, &terms)).map_err(Error::external)?.len()
            > MOST_MIB << 20
        {
            return Err(Error::runtime(format!("a study has at most {MOST_MIB} MiB of text")));
        }
        match self.study.replace(Some(Study { materials, terms })) {
            Some(_) => Err(Error::runtime("a protocol defines one study")),
            None => Ok(self.evaluation.served),
        }
    }

    pub(super) fn read_text(&self, lua: &Lua, name: Value) -> Result<String> {
        let name: String = read(&name, "the name of a text file")?;
        let encoding = self.engine.settings().encoding.unwrap_or_default();
        self.perform(lua, || Ok(storyloom_text::read_text(&self.sheet(&name, None)?, encoding)?))
    }

    pub(super) fn analyse_edits(&self, lua: &Lua, name: Value) -> Result<Table> {
        let name: String = read(&name, "the name of a file of suggestions")?;
        let encoding = self.engine.settings().encoding.unwrap_or_default();
        let analysis =
            self.perform(lua, || match &edits::read(&self.sheet(&name, None)?, encoding)?[..] {
                [] => Err(Failure::input(format!("there are no suggestions in {name}"))),
                requests => Ok(edits::analyse(requests)),
            })?;
        findings::of_edits(lua, &analysis)
    }
}

/// A blank text is none, so that an option's empty default can be passed on.
fn text(given: &Named, key: &str) -> Result<Option<String>> {
    let text = given.get::<Option<String>>(key)?.unwrap_or_default();
    Ok(Some(Vec::from_iter(text.trim().lines()).join("\n")).filter(|it| !it.is_empty()))
}

/// A browser would run a `javascript:` address, and look for a bare name on the studio's own site.
fn address(given: &Named, key: &str) -> Result<Option<String>> {
    let is_web = |url: &String| {
        url.split_once("://").is_some_and(|(scheme, rest)| {
            ["http", "https"].iter().any(|it| it.eq_ignore_ascii_case(scheme))
                && !rest.is_empty()
                && !rest.contains(char::is_whitespace)
        })
    };
    match text(given, key)? {
        Some(url) if !is_web(&url) => Err(Error::runtime(format!(
            "`{key}` must be an address that begins with https:// or http://"
        ))),
        url => Ok(url),
    }
}

fn listed(given: &Named, key: &str) -> Result<Option<Vec<Value>>> {
    match given.get::<Option<Vec<Value>>>(key)? {
        Some(list) if list.len() > MOST_LISTED => {
            Err(Error::runtime(format!("a study has at most {MOST_LISTED} {key}")))
        }
        list => Ok(list),
    }
}

fn pair(given: &Named) -> Result<Question> {
    Ok(Question::pair(&short(given.get("question")?)?, &short(given.get("answer")?)?))
}

fn short(text: String) -> Result<String> {
    if text.len() <= MOST_PAIR_BYTES {
        return Ok(text);
    }
    Err(Error::runtime(format!(
        "a question, an answer or a choice has at most {MOST_PAIR_BYTES} bytes"
    )))
}

/// Among pairs a check is a pair, and elsewhere it has choices of its own.
fn check(value: &Value, is_pair: bool) -> Result<Check> {
    let keys = ["question", if is_pair { "answer" } else { "choices" }, "passes"];
    let given = Named::new(value, "a check", &keys)?;
    let asks = if is_pair {
        pair(&given)?
    } else {
        let choices =
            given.get::<Vec<String>>("choices")?.into_iter().map(short).collect::<Result<_>>()?;
        Question { question: short(given.get("question")?)?, answer: None, choices }
    };
    let count = asks.choices.len();
    if !(2..=MOST_CHOICES).contains(&count) {
        return Err(Error::runtime(format!("a check has from 2 to {MOST_CHOICES} choices")));
    }
    let passes = Vec::from_iter(given.get::<Vec<Count>>("passes")?.iter().map(|it| it.0.get()));
    if passes.is_empty() || passes.iter().any(|&choice| choice > count) {
        return Err(Error::runtime(format!("`passes` of a check lists numbers from 1 to {count}")));
    }
    Ok(Check { asks, passes })
}
