//! Each feature as a Rust program has it, with its world and generator already open.

use std::{fs, hint::black_box, path::Path, sync::Arc};

use anyhow::{Context, Result, bail, ensure};
use storyloom_author::{
    export::{Export, Format, Shape},
    testing::{Tester, Trials},
};
use storyloom_evaluate::{
    Evaluation,
    believability::{self, Key, Ratings},
};
use storyloom_play::{
    Game, Save, Stage,
    protocol::{self, Reply},
};
use storyloom_runtime::{
    Engine, Generator, Params, Silent, Start, Stories, Tell, Training, Workers, quest_of,
};
use storyloom_story::{Plan, World};

use crate::{
    Work,
    common::engine::{self, engine},
    inputs::{KEY, NETWORK},
};

const STORY: &str = "story.json";

/// Keeps the compiler from dropping work whose result is not used.
fn timed<T>(mut work: impl FnMut() -> Result<T> + 'static) -> Result<Work> {
    Ok(Box::new(move || work().map(|result| drop(black_box(result)))))
}

fn world(engine: &Engine, file: &str) -> Result<World> {
    Ok(engine.world(file.as_ref(), None, &Default::default()).world?)
}

fn planner(engine: &Engine, file: &str) -> Result<Generator> {
    Ok(engine.open("ipocl", Some(Arc::new(world(engine, file)?)))?)
}

fn plan(engine: &Engine, world: &World) -> Result<Plan> {
    Ok(engine.plan_in(world, STORY.as_ref(), world.rules, &Silent)?)
}

fn stories(file: &str) -> Result<Stories> {
    Ok(Stories::Files(engine()?.corpus(&[file], &Default::default())?))
}

pub fn tell(file: &str, is_broken: bool) -> Result<Work> {
    let engine = engine()?;
    let (planner, tell, params) = (planner(&engine, file)?, Tell::default(), engine.params());
    timed(move || {
        let diagnosis = storyloom_author::tell(&engine, &planner, &tell, &params, &Silent, drop)?;
        ensure!(diagnosis.is_some() == is_broken, "the diagnosis is {diagnosis:?}");
        Ok(())
    })
}

pub fn check() -> Result<Work> {
    let engine = engine()?;
    let world = world(&engine, "crowd.lua")?;
    let trials = Trials { stories: Some(2), games: Some(2), turns: 10, ..Trials::default() };
    timed(move || {
        let review = storyloom_author::review(&engine, &world, &Silent)?;
        Ok((review, Tester::new(&engine, &world, &trials, &Silent)?.run()?))
    })
}

pub fn judge() -> Result<Work> {
    let engine = engine()?;
    let world = world(&engine, "world.lua")?;
    timed(move || plan(&engine, &world))
}

pub fn quest() -> Result<Work> {
    let engine = engine()?;
    let world = world(&engine, "world.lua")?;
    let plan = plan(&engine, &world)?;
    timed(move || {
        let quest = quest_of(&world, &plan);
        let node = quest.structure().numbered(1).context("there is no node")?;
        Ok(quest.svg(Some(&quest.question(storyloom_quest::Category::Why, node))))
    })
}

pub fn stage(file: &str) -> Result<Arc<Stage>> {
    let engine = engine()?;
    Ok(Stage::new(Arc::new(planner(&engine, file)?), &engine.params(), Stage::BUDGET)?)
}

/// A new game, after a file of requests.
pub fn played(stage: &Arc<Stage>, requests: &str) -> Result<Game> {
    let mut game = Game::new(stage, None, 0)?;
    for line in fs::read_to_string(requests)?.lines() {
        if let Reply::Error { message } = protocol::answer(&mut game, &serde_json::from_str(line)?)
        {
            bail!(message);
        }
    }
    Ok(game)
}

pub fn play(file: &str, requests: &'static str) -> Result<Work> {
    let stage = stage(file)?;
    timed(move || played(&stage, requests))
}

pub fn load() -> Result<Work> {
    let stage = stage("usual.lua")?;
    timed(move || Ok(Game::load(&stage, &Save::read("save.json".as_ref())?)?))
}

pub fn export(format: Format) -> Result<Work> {
    let engine = engine()?;
    let planner =
        Arc::new(planner(&engine, if format.has_branches() { "crowd.lua" } else { "world.lua" })?);
    timed(move || {
        let export = Export {
            engine: &engine,
            planner: planner.clone(),
            params: engine.params(),
            story: (!format.has_branches()).then_some(Path::new(STORY)),
            ending: None,
            player: None,
            shape: Shape { depth: 2, ..Shape::default() },
            budget: Stage::BUDGET,
        };
        Ok(export.write(format, &Silent)?)
    })
}

pub fn survey() -> Result<Work> {
    let engine = engine()?;
    timed(move || Ok(engine.corpus(&["corpus.jsonl"], &Default::default())?.survey(3)?))
}

pub fn train(plugin: &'static str, file: &str) -> Result<Work> {
    let (train, out) = (stories(file)?, format!("library-{plugin}").into());
    let training = Training { train, valid: None, out, from: None, start: Start::Fresh };
    let options = NETWORK.iter().filter(|_| plugin == "rnn");
    let options = Vec::from_iter(options.map(|(name, value)| format!("{name}={value}")));
    let (engine, params) = (engine()?, engine::params(&options, 0)?);
    timed(move || Ok(engine.train(plugin, &training, &params, &Silent)?))
}

pub fn suggest(name: &str, file: &str) -> Result<Work> {
    let generator = match name {
        "ipocl" => planner(&engine()?, "world.lua")?,
        model => engine::open(model.as_ref())?,
    };
    let text = fs::read_to_string(file)?;
    timed(move || engine::suggest(&generator, &text, 1, &Params::default()))
}

pub fn score() -> Result<Work> {
    let (model, stories) = (engine::open("network".as_ref())?, stories("sample.jsonl")?);
    timed(move || Ok(model.score_stories(None, &stories, &Params::default(), &Silent)?))
}

pub fn embed() -> Result<Work> {
    let (model, stories) = (engine::open("network".as_ref())?, stories("sample.jsonl")?);
    timed(move || Ok(model.embed_stories(&stories, &Params::default(), &Silent, |_, _| Ok(()))?))
}

pub fn evaluate() -> Result<Work> {
    let engine = engine()?;
    let program = engine::command("worker", &[]).get_program().into();
    let workers = Workers::new(program, vec!["worker".into()], None);
    timed(move || {
        let evaluation = Evaluation::new("index.lua".into(), workers.clone());
        Ok(storyloom_evaluate::evaluate(&engine, &evaluation, &Silent).result?)
    })
}

pub fn ratings() -> Result<Work> {
    timed(|| {
        let (key, mut ratings) = (Key::read(KEY.as_ref(), Default::default())?, Ratings::default());
        ratings.read(&key, "ratings.csv".as_ref(), Default::default())?;
        Ok(believability::analyse(&key, &ratings).tables())
    })
}

pub fn edits() -> Result<Work> {
    use storyloom_evaluate::edits::{analyse, read};
    timed(|| Ok(analyse(&read("edits.csv".as_ref(), Default::default())?).tables()))
}
