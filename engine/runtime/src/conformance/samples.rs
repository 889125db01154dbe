//! The world, corpus, models and requests that a plugin is checked with.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use storyloom_script::{Options, Script, load_world};
use storyloom_sdk::{Declaration, OptionType, OptionValue, Request, RequestKind};
use storyloom_story::{NamedStep, Rules, World};

use crate::{
    Error, Result, Stories,
    model::{Manifest, Model},
};

const OPENING: &str = "Ada lived by the mill.";

/// A request, and what a finding calls it.
#[derive(Clone)]
pub struct Sample {
    pub about: String,
    pub request: Request,
    /// An option that it sets.
    pub option: Option<(String, OptionValue)>,
    pub seed: u64,
}

impl Sample {
    fn new(about: &str, request: Request) -> Self {
        let about = format!("`{}` {about}", request.kind().name());
        Self { about, request, option: None, seed: 1 }
    }
}

pub fn world() -> Result<World> {
    let script = Script::embedded("fair.lua", include_str!("fair.lua"));
    Ok(load_world(&script, &Options::default()).world?)
}

pub fn corpus() -> Stories {
    Stories::Texts((0..40).map(story).collect())
}

/// Copies a model with this share of each of its files, or with none of them.
pub fn damage(model: &Model, copy: &Path, kept: Option<f64>) -> Result<()> {
    let write = || {
        fs::create_dir(copy)?;
        fs::copy(model.folder.join(Manifest::FILE), copy.join(Manifest::FILE))?;
        let Some(kept) = kept else { return Ok(()) };
        // The list comes with the model, which may be a stranger's.
        let is_inside =
            |file: &&PathBuf| file.components().all(|it| matches!(it, Component::Normal(_)));
        for file in model.files.iter().filter(is_inside) {
            let (whole, file) = (File::open(model.folder.join(file))?, copy.join(file));
            fs::create_dir_all(file.parent().unwrap_or(copy))?;
            let length = (whole.metadata()?.len() as f64 * kept) as u64;
            io::copy(&mut whole.take(length), &mut File::create(file)?)?;
        }
        Ok(())
    };
    write().map_err(Error::file(copy))
}

fn story(number: usize) -> String {
    let who = ["Ada", "Tom", "Zoë", "The old fox", "Mary"][number % 5];
    let home = ["mill", "ford", "wood"][number % 3];
    let prize = ["ring", "goose", "lantern", "key", "drum", "map", "loaf"][number % 7];
    format!(
        "{who} lived by the {home}. One day a {prize} went missing. \"I want my {prize}!\" \
         said the miller.\n\n{who} walked to the fair and found the {prize} there. \
         Everyone at the {home} was glad."
    )
}

/// One request of each kind that the plugin answers, for `count` answers about this text.
fn requests(plugin: &Declaration, about: &str, text: &str, count: usize) -> Vec<Sample> {
    let texts = Vec::from_iter((0..count).map(|it| [text, &story(it)][it.min(1)].to_owned()));
    let request = |kind: &RequestKind| match kind {
        RequestKind::Plan => Some(plan(count, Vec::new())),
        RequestKind::Continue => Some(gap(text, "", count)),
        RequestKind::Score => {
            Some(Request::Score { after: Some(OPENING.into()), texts: texts.clone() })
        }
        RequestKind::Embed => Some(Request::Embed { texts: texts.clone() }),
        RequestKind::Train => None,
    };
    plugin.requests.iter().filter_map(request).map(|it| Sample::new(about, it)).collect()
}

fn plan(count: usize, history: Vec<NamedStep>) -> Request {
    Request::Plan { rules: Rules::Intentional, count, history, budget: None, situation: None }
}

fn gap(after: &str, before: &str, count: usize) -> Request {
    Request::Continue { after: after.into(), before: before.into(), count }
}

/// Requests for this many answers.
pub fn counted(plugin: &Declaration, count: usize) -> Vec<Sample> {
    requests(plugin, &format!("for {count}"), OPENING, count)
}

/// Requests that any plugin should be able to answer.
pub fn usual(plugin: &Declaration) -> Vec<Sample> {
    let mut samples = counted(plugin, 1);
    let args = ["Ada", "the mill", "the ford"].map(String::from).into();
    let others = [
        ("after a history", plan(1, vec![NamedStep { action: "walk".into(), args }])),
        ("with no text, to open a story", gap("", "", 1)),
    ];
    let is_declared = |(_, request): &(_, Request)| plugin.requests.contains(&request.kind());
    samples.extend(others.into_iter().filter(is_declared).map(|it| Sample::new(it.0, it.1)));
    samples
}

/// Requests that the engine may well send, and that a plugin may refuse.
pub fn odd(plugin: &Declaration) -> Vec<Sample> {
    let texts = [
        ("with an empty text", ""),
        ("with a blank text", " \r\n\t\n"),
        ("with half a sentence", "Ada lived by th"),
        ("with words that it has never seen", "Qwfp zxcv jluy."),
        ("with marks, escapes and other scripts", "\"Ö\" \\n %s%n {0} \0 \u{2028} 物語 🦊?!"),
        ("with one word of 5,000 letters", &"é".repeat(5000)),
        ("with a text of 20,000 characters", &story(0).repeat(120)),
    ];
    let mut samples =
        Vec::from_iter(texts.iter().flat_map(|(about, text)| requests(plugin, about, text, 1)));
    samples.retain(|sample| sample.request.kind() != RequestKind::Plan);
    if plugin.requests.contains(&RequestKind::Score) {
        let whole = Request::Score { after: None, texts: vec![story(1)] };
        samples.push(Sample::new("with no context", whole));
    }
    if plugin.looks_back {
        let before = gap("", "One day a ring went missing.", 1);
        samples.push(Sample::new("before a text", before));
    }
    let seeded = requests(plugin, "with the largest seed", OPENING, 1);
    samples.extend(seeded.into_iter().map(|it| Sample { seed: u64::MAX, ..it }));
    for option in &plugin.options {
        // An option's greatest value may well ask for more time or memory than there is.
        let values = match &option.accepts {
            OptionType::Boolean => [false, true].map(OptionValue::Boolean).into(),
            OptionType::Integer { min, .. } => vec![OptionValue::Integer(*min)],
            OptionType::Number { min, .. } => vec![OptionValue::Number(*min)],
            OptionType::Choice { choices } | OptionType::List { choices } => {
                choices.iter().cloned().map(OptionValue::Text).collect()
            }
            OptionType::Text => Vec::new(),
        };
        for value in values {
            let mut set = requests(plugin, &format!("with {}={value}", option.name), OPENING, 1);
            set.retain(|sample| option.requests.contains(&sample.request.kind()));
            let option = Some((option.name.clone(), value));
            samples.extend(set.into_iter().map(|it| Sample { option: option.clone(), ..it }));
        }
    }
    samples
}
