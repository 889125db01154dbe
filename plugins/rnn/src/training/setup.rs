//! What a run starts from: the options, and any earlier model or checkpoint that they must fit.

use serde::Serialize;
use storyloom_sdk::{
    Failure, Host, OptionValue, Options, Result,
    network::{Cell, Description, Network, Part, Weight},
};

use super::{
    recipe::{Recipe, Size},
    survey::Survey,
};
use crate::{
    files::Tensors,
    model::Origin,
    options::{Names, Softmax, Training},
    text::{Directions, Level, Scheme, Unit, Usage},
};

/// With fewer characters than this, a corpus is about those, and the model should know them.
const OPEN_CAST: usize = 50;
/// Multiplies the engine's first embedding, which is too faint to leave a lasting trace in the state.
const LOUDNESS: f32 = 4.0;
/// For about how many tokens a new network's slowest gates remember.
const SPAN: f32 = 12.0;

/// The scheme that the options ask for. For a new model, [`has_slots`] completes it.
pub fn scheme(options: &Training, earlier: Option<&Scheme>) -> Result<Scheme> {
    let marks = options.marks.as_deref().map(Level::list).transpose()?;
    let slots = (options.names != Names::Auto).then_some(options.names == Names::On);
    if let Some(earlier) = earlier {
        kept("unit", options.unit, earlier.unit)?;
        kept("marks", marks.as_ref(), &earlier.marks)?;
        let word = |slots| if slots { "on" } else { "off" };
        kept("names", slots.map(word), word(earlier.slots))?;
        let directions = options.direction.unwrap_or(earlier.directions);
        return Ok(Scheme { directions, ..earlier.clone() });
    }
    let unit = options.unit.unwrap_or(Unit::Word);
    if unit == Unit::Token && slots == Some(true) {
        return Err(Failure::error(
            "`unit=token` leaves the text unchanged, so `names` cannot be on",
        ));
    }
    Ok(Scheme {
        unit,
        marks: marks.unwrap_or([Level::Sentence, Level::Story].into()),
        directions: options.direction.unwrap_or(Directions::Forward),
        slots: false,
    })
}

pub fn has_slots(options: &Training, unit: Unit, survey: &Survey, usage: &Usage) -> bool {
    let suits =
        || unit != Unit::Token && !survey.is_formulaic && usage.lexicon.people().len() >= OPEN_CAST;
    options.names == Names::On || (options.names == Names::Auto && suits())
}

pub fn same_shape(earlier: &Description, options: &Training) -> Result<()> {
    kept("cell", options.cell, earlier.cell)?;
    kept("layers", options.layers, earlier.layers)?;
    kept("embedding", options.embedding, earlier.embedding)?;
    kept("hidden", options.hidden, earlier.hidden)?;
    kept("tied", options.tied, earlier.tied)?;
    let asked =
        (options.softmax != Softmax::Auto).then(|| softmax(options.softmax == Softmax::Full));
    kept("softmax", asked, softmax(earlier.cutoffs.is_empty()))
}

fn kept<T: PartialEq + Serialize>(name: &str, asked: Option<T>, own: T) -> Result<()> {
    match asked.filter(|asked| *asked != own) {
        None => Ok(()),
        Some(asked) => Err(Failure::Error(format!(
            "the model was begun with `{name}={}`, which cannot change to `{}`",
            shown(own),
            shown(asked)
        ))),
    }
}

pub fn same_options(first: &Options, now: &Options) -> Result<()> {
    let show = |name, value: Option<&OptionValue>| match value {
        Some(value) => format!("`{name}={value}`"),
        None => format!("no `{name}`"),
    };
    let names = first.0.keys().chain(now.0.keys().filter(|&name| !first.0.contains_key(name)));
    let values = names.map(|name| (name, first.0.get(name), now.0.get(name)));
    let changes: Vec<_> = (values.filter(|(_, first, now)| first != now))
        .map(|(name, first, now)| {
            format!("{} where this has {}", show(name, first), show(name, now))
        })
        .collect();
    if changes.is_empty() {
        return Ok(());
    }
    Err(Failure::Error(format!(
        "the stopped run had {}; resume it with its own options, or `--restart`",
        changes.join(", and ")
    )))
}

pub fn same_corpus(first: &Origin, now: &Origin) -> Result<()> {
    let changed = match () {
        _ if first.corpus != now.corpus => "corpus is",
        _ if first.valid != now.valid => "`--valid` stories are",
        _ => return Ok(()),
    };
    Err(Failure::Error(format!(
        "the {changed} not the same as in the stopped run; resume it with its own files, or \
         `--restart`"
    )))
}

/// Starts a new network as the unigram model, so that it has only context to learn, and with gates
/// that remember over a spread of spans (after Tallec and Ollivier's chrono initialisation).
pub fn initialise(network: &Network, counts: &[f32], host: &dyn Host) -> Result<()> {
    let description = network.description();
    let set = |weight, values: &[f32]| network.set_weights(host, weight, Part::Value, values);
    set(Weight::OutputBias, &description.unigram_bias(counts))?;
    let mut embedding = network.weights(host, Weight::Embedding, Part::Value)?;
    embedding.iter_mut().for_each(|value| *value *= LOUDNESS);
    set(Weight::Embedding, &embedding)?;

    let Description { cell, hidden, layers, .. } = *description;
    let keep = Vec::from_iter((0..hidden).map(|unit| SPAN.ln() * unit as f32 / hidden as f32));
    let (admit, zeros) = (Vec::from_iter(keep.iter().map(|keep| -keep)), vec![0.0; hidden]);
    let bias = match cell {
        Cell::Elman => return Ok(()),
        Cell::Gru => [&zeros[..], &keep, &zeros, &zeros].concat(),
        Cell::Lstm => [&admit[..], &keep, &zeros, &zeros].concat(),
    };
    (0..layers).try_for_each(|layer| set(Weight::Bias(layer), &bias))
}

/// Copies an earlier model's weights. New tokens come last, so their rows keep their random values.
pub fn inherit(
    network: &Network,
    earlier: &Description,
    mut tensors: Tensors,
    host: &dyn Host,
) -> Result<()> {
    for (weight, shape) in earlier.weights() {
        let mut values = network.weights(host, weight, Part::Value)?;
        let old = tensors.read(weight, shape)?;
        if weight == Weight::OutputBias {
            // A new token starts as likely as the last of the old.
            values.fill(old[old.len() - 1]);
        }
        values[..old.len()].copy_from_slice(&old);
        network.set_weights(host, weight, Part::Value, &values)?;
    }
    Ok(())
}

/// The run's options, as `--set` would give them.
pub fn summary(scheme: &Scheme, network: &Description, recipe: &Recipe, size: Size) -> String {
    let Description { cell, vocabulary, embedding, hidden, layers, tied, .. } = *network;
    let Recipe { rows, window, peak, .. } = *recipe;
    format!(
        "{} tokens of {vocabulary} kinds; unit={} marks={} direction={} names={} cell={} \
         layers={layers} embedding={embedding} hidden={hidden} tied={tied} softmax={} tokens={} \
         batch={rows} window={window} learning_rate={} dropout={} weight_decay={}",
        size.tokens,
        shown(scheme.unit),
        shown(&scheme.marks),
        shown(scheme.directions),
        if scheme.slots { "on" } else { "off" },
        shown(cell),
        softmax(network.cutoffs.is_empty()),
        recipe.tokens(recipe.steps),
        peak.learning_rate,
        peak.dropout,
        peak.weight_decay,
    )
}

fn softmax(is_full: bool) -> &'static str {
    if is_full { "full" } else { "adaptive" }
}

/// A value as it is written after `=`.
fn shown(value: impl Serialize) -> String {
    let json = serde_json::json!(value).to_string();
    if json == "[]" { "none".into() } else { json.replace(['"', '[', ']'], "") }
}
