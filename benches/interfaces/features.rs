//! What is timed, in each way that has it. The files are those that `inputs` makes, and
//! `$NETWORK` stands for its options for the RNN.

use anyhow::Result;
use serde_json::json;
use storyloom_author::export::Format;

use crate::{Work, http, inputs, library};

/// Gets ready to work at a scale.
type Open = fn(usize) -> Result<Work>;

pub struct Feature {
    pub name: &'static str,
    pub command: &'static str,
    pub exit: i32,
    /// A protocol.
    pub lua: Option<&'static str>,
    pub http: Option<Open>,
    pub library: Open,
}

impl Feature {
    const fn new(name: &'static str, command: &'static str, library: Open) -> Self {
        Self { name, command, exit: 0, lua: None, http: None, library }
    }

    const fn exits(self, exit: i32) -> Self {
        Self { exit, ..self }
    }

    const fn lua(self, script: &'static str) -> Self {
        Self { lua: Some(script), ..self }
    }

    const fn http(self, open: Open) -> Self {
        Self { http: Some(open), ..self }
    }
}

#[rustfmt::skip]
pub const FEATURES: &[Feature] = &[
    Feature::new("tell", "tell world.lua", |_| library::tell("world.lua", false))
        .lua("tell(generator('ipocl', world 'world.lua'))")
        .http(|_| http::post("world.lua", "tell", json!({}))),
    Feature::new("check, with story tests", "check crowd.lua --stories 2 --games 2 --turns 10", |_| library::check()),
    Feature::new("check a story", "check world.lua --story story.json", |_| library::judge())
        .lua("story_in(world 'world.lua', 'story.json')"),
    Feature::new("diagnosis", "tell broken.lua", |_| library::tell("broken.lua", true))
        .exits(3)
        .http(|_| http::post("broken.lua", "tell", json!({}))),
    Feature::new("quest", "quest world.lua --story story.json --node 1 --graph svg", |_| library::quest())
        .lua("quest(story_in(world 'world.lua', 'story.json'))")
        .http(|_| http::about_story("quest", json!({ "node": 1 }))),
    Feature::new("play, by world", "play crowd.lua --json < short.jsonl", |_| library::play("crowd.lua", "short.jsonl"))
        .http(|_| http::play("crowd.lua", "short.jsonl")),
    Feature::new("play, by turns", "play usual.lua --json < long.jsonl", |_| library::play("usual.lua", "long.jsonl"))
        .http(|_| http::play("usual.lua", "long.jsonl")),
    Feature::new("load a game", "play usual.lua --json --load save.json", |_| library::load())
        .http(|_| http::post("usual.lua", "play", json!({ "save": inputs::save()? }))),
    Feature::new("export json", "export crowd.lua --format json --depth 2", |_| library::export(Format::Json)),
    Feature::new("export ink", "export crowd.lua --format ink --depth 2", |_| library::export(Format::Ink)),
    Feature::new("export twee", "export crowd.lua --format twee --depth 2", |_| library::export(Format::Twee)),
    Feature::new("export svg", "export world.lua --format svg --story story.json", |_| library::export(Format::Svg))
        .http(|_| http::about_story("world/plan", json!({}))),
    Feature::new("export dot", "export world.lua --format dot --story story.json", |_| library::export(Format::Dot)),
    Feature::new("corpus", "corpus corpus.jsonl", |_| library::survey()),
    Feature::new("train retrieval", "train retrieval corpus.jsonl --out trained", |_| library::train("retrieval", "corpus.jsonl"))
        .lua("train('retrieval', { stories = 'corpus.jsonl' })")
        .http(|_| http::train("retrieval", "corpus.jsonl")),
    Feature::new("train rnn", "train rnn sample.jsonl --out trained-rnn $NETWORK", |_| library::train("rnn", "sample.jsonl"))
        .lua("train('rnn', { stories = 'sample.jsonl', options = { $NETWORK } })")
        .http(|_| http::train("rnn", "sample.jsonl")),
    Feature::new("suggest, ipocl", "suggest --world world.lua --after-file half.txt", |_| library::suggest("ipocl", "half.txt"))
        .lua("suggest(generator('ipocl', world 'world.lua'), { after = read_text 'half.txt' })")
        .http(|_| http::suggest("world.lua", "half.txt")),
    Feature::new("suggest, retrieval", "suggest -g index --after-file text.txt", |_| library::suggest("index", "text.txt"))
        .lua("suggest(generator 'index', { after = read_text 'text.txt' })")
        .http(|_| http::suggest("-g index", "text.txt")),
    Feature::new("suggest, rnn", "suggest -g network --after-file text.txt", |_| library::suggest("network", "text.txt"))
        .lua("suggest(generator 'network', { after = read_text 'text.txt' })")
        .http(|_| http::suggest("-g network", "text.txt")),
    Feature::new("score", "score -g network sample.jsonl", |_| library::score())
        .lua("score(generator 'network', { texts = corpus 'sample.jsonl' })"),
    Feature::new("embed", "embed -g network sample.jsonl", |_| library::embed())
        .lua("embed(generator 'network', { texts = corpus 'sample.jsonl' })"),
    Feature::new("eval", "eval index.lua", |_| library::evaluate()),
    Feature::new("results of ratings", "eval believability --set key=study/study/key.csv --set ratings=ratings.csv", |_| library::ratings()),
    Feature::new("results of edits", "eval writing --set suggestions=edits.csv", |_| library::edits())
        .http(http::edits),
];
