//! The files of one scale, in the working directory. `docs/speed.md` gives their sizes.

use std::{fmt::Write, fs, path::Path};

use anyhow::{Context, Result, ensure};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use storyloom_evaluate::believability::{Condition, Key};

use crate::{command, common, features::Feature, library};

const WEAVERS: usize = 3;
const SHORT_GAME: usize = 10;
const LONG_GAME: usize = 100;
const STORIES: usize = 500;
/// The stories that a network learns, scores and embeds.
const SAMPLE: usize = 50;
const TEXT_WORDS: usize = 1_000;
const RATERS: usize = 16;
pub const WRITERS: usize = 10;
pub const REQUESTS_EACH: usize = 20;
pub const KEY: &str = "study/study/key.csv";

/// Small, so that the engine's part in each time shows.
pub const NETWORK: [(&str, u32); 4] =
    [("epochs", 1), ("layers", 1), ("embedding", 64), ("hidden", 64)];

/// Those that take work are made only if a feature's command names them.
pub fn make(scale: usize, seed: u64, corpus: Option<&Path>, features: &[&Feature]) -> Result<()> {
    let is_needed = |name| features.iter().any(|it| it.command.contains(name));
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    fs::write("weavers.lua", include_str!("weavers.lua"))?;
    let all = WEAVERS * scale;
    fs::write("usual.lua", format!("require('weavers')({WEAVERS}, {WEAVERS})"))?;
    fs::write("crowd.lua", format!("require('weavers')({all}, {WEAVERS})"))?;
    fs::write("world.lua", format!("require('weavers')({all}, {all})"))?;
    fs::write("broken.lua", format!("require('weavers')({all}, {all}, true)"))?;
    fs::write("short.jsonl", pacing(SHORT_GAME))?;
    fs::write("long.jsonl", pacing(LONG_GAME * scale))?;
    if is_needed("story.json") || is_needed("half.txt") {
        story()?;
    }
    if is_needed("save.json") {
        library::played(&library::stage("usual.lua")?, "long.jsonl")?
            .save()
            .write("save.json".as_ref())?;
    }

    texts(scale, corpus, &mut random)?;
    if is_needed("index") || is_needed("edits.csv") {
        command("train retrieval corpus.jsonl --out index", 0)?;
    }
    if is_needed("network") {
        command("train rnn ../1/sample.jsonl --out network $NETWORK", 0)?;
    }
    fs::write(
        "index.lua",
        format!(
            "experiment {{ items = passages('corpus.jsonl', {{ count = {} }}), corpus = 'corpus.jsonl',
               generators = {{ generator 'index' }}, metrics = {{ 'edit_rate', 'entities', 'copied' }} }}",
            SAMPLE * scale
        ),
    )?;
    if is_needed("ratings.csv") {
        ratings(RATERS * scale, &mut random)?;
    }
    edits(WRITERS * scale, &mut random)
}

pub fn save() -> Result<Value> {
    Ok(serde_json::from_slice(&fs::read("save.json")?)?)
}

/// The moves of a player who walks to and fro, and so never ends the game.
fn pacing(turns: usize) -> String {
    let moves = [["Weaver1", "Croft1", "Croft2"], ["Weaver1", "Croft2", "Croft1"]]
        .map(|args| format!("{}\n", json!({ "do": "move", "action": "travel", "args": args })));
    moves.into_iter().cycle().take(turns).collect()
}

/// The world's story, and the first half of its prose.
fn story() -> Result<()> {
    let mut tell = common::engine::command("tell", &[]);
    let told = common::process::run(tell.args(["world.lua", "--json"]))?.out;
    let story: Value = serde_json::from_str(&told)?;
    let sentences = story["sentences"].as_array().context("the story has no sentences")?;
    let half = sentences[..sentences.len() / 2].iter().filter_map(|it| it["text"].as_str());
    fs::write("half.txt", Vec::from_iter(half).join(" "))?;
    Ok(fs::write("story.json", told)?)
}

fn texts(scale: usize, corpus: Option<&Path>, random: &mut ChaCha8Rng) -> Result<()> {
    let count = STORIES * scale;
    let stories: Vec<String> = match corpus {
        Some(path) => {
            let corpus = common::engine::engine()?.corpus(&[path], &Default::default())?;
            corpus.stories().take(count).map(|it| Ok(it?.text)).collect::<Result<_>>()?
        }
        None => (0..count).map(|_| made_up(random)).collect(),
    };
    ensure!(!stories.is_empty(), "the corpus has no stories");
    let lines = || stories.iter().cycle().map(|text| format!("{}\n", json!({ "text": text })));
    fs::write("corpus.jsonl", String::from_iter(lines().take(count)))?;
    fs::write("sample.jsonl", String::from_iter(lines().take(SAMPLE * scale)))?;
    let mut words = 0;
    let text = stories.iter().cycle().take_while(|story| {
        let is_short = words < TEXT_WORDS * scale;
        words += story.split_whitespace().count();
        is_short
    });
    Ok(fs::write("text.txt", Vec::from_iter(text.map(String::as_str)).join(" "))?)
}

/// Twelve sentences with English function words, two names, and other words of Zipf's frequencies.
fn made_up(random: &mut ChaCha8Rng) -> String {
    const FORMS: [&str; 5] = [
        "@ _ed the _ in the _ _.",
        "The _ was _, and she _ed a _.",
        "\"I have no _ for your _,\" said @.",
        "When he _ed to the _, @ had _ed it.",
        "They _ed with a _ of _s.",
    ];
    let names = [(); 2].map(|()| format!("Va{}", word(random.random_range(1..100))));
    let forms = [(); 12].map(|()| FORMS[random.random_range(0..FORMS.len())]).join(" ");
    let fill = |mark| match mark {
        '@' => names[random.random_range(0..2)].clone(),
        '_' => word(5_000_f64.powf(random.random()) as usize),
        letter => letter.to_string(),
    };
    forms.chars().map(fill).collect()
}

/// A syllable for each digit, so that common words are short.
fn word(rank: usize) -> String {
    const SYLLABLES: [&str; 10] =
        ["bal", "dor", "fen", "gil", "hu", "kam", "lo", "mir", "pol", "rut"];
    rank.to_string().bytes().map(|digit| SYLLABLES[usize::from(digit - b'0')]).collect()
}

fn ratings(raters_each: usize, random: &mut ChaCha8Rng) -> Result<()> {
    command("eval believability --out study --set raters=2", 0)?;
    let key = Key::read(KEY.as_ref(), Default::default())?;
    let mut rows = "rater,pair,rating\n".to_owned();
    for (rater, condition) in Condition::BOTH.into_iter().cycle().take(2 * raters_each).enumerate()
    {
        for (pair, _) in key.pairs(condition) {
            writeln!(rows, "simulated-{rater},{pair},{}", random.random_range(1..=4))?;
        }
    }
    Ok(fs::write("ratings.csv", rows)?)
}

fn edits(writers: usize, random: &mut ChaCha8Rng) -> Result<()> {
    let mut rows = "writer,generator,fate,edit_rate\n".to_owned();
    for request in 0..writers * REQUESTS_EACH {
        let fate = ["kept,0", "edited,0.3", "deleted,1"].choose(random).context("no fates")?;
        writeln!(rows, "simulated-{},model-{},{fate}", request / REQUESTS_EACH, request % 2)?;
    }
    Ok(fs::write("edits.csv", rows)?)
}
