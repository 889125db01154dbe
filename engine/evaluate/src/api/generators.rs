//! `train`, `tell`, `suggest`, `score` and `embed`: the requests that go to generators.

use std::path::Path;

use serde_json::json;
use storyloom_runtime::{Gap, Story, Tell};
use storyloom_script::{
    make_strict,
    mlua::{Error, Lua, Result, Table, UserDataRef, Value},
};
use storyloom_sdk::{Continuation, Score, Spacing};

use super::{
    Session,
    arguments::{Count, Named, Text, Texts, read},
    inputs::{Generator, layout},
    results::{record, set_or_false},
    shaping, story,
};
use crate::{
    experiment::announce_device,
    folder::STORIES,
    models::{Provenance, Recipe},
};

/// As many numbers as the sandbox can hold.
const MOST_EMBEDDED: usize = 1 << 24;

impl Session<'_> {
    pub(super) fn train(&self, lua: &Lua, (plugin, given): (Value, Value)) -> Result<Generator> {
        let name: String = read(&plugin, "the name of the plugin to train")?;
        let given = Named::new(
            &given,
            "`train`",
            &["stories", "valid", "layout", "from", "seed", "options"],
        )?;
        let (train, valid) = (given.get("stories")?, given.get::<Option<_>>("valid")?);
        let layout = layout(&given.get("layout")?)?;
        let from = given.get::<Option<UserDataRef<Generator>>>("from")?;
        if from.as_ref().is_some_and(|from| from.0.model().is_none()) {
            return Err(Error::runtime("`from` of `train` must be a generator with a model"));
        }
        let plugin = self.perform(lua, || self.engine.plugin(&name))?;
        let mut params = self.plugin_options(lua, &plugin, &given)?;
        // A model's seed does not depend on what came before, so that it is found again.
        params.seed =
            given.get::<Option<i64>>("seed")?.map_or(params.seed, |it| self.seed_of(it as u64));
        self.perform(lua, || {
            let recipe = Recipe {
                plugin: &name,
                train: self.stories(train, &layout)?,
                valid: valid.map(|valid| self.stories(valid, &layout)).transpose()?,
                from: from.as_ref().map(|from| &from.0),
                params,
            };
            let (model, Provenance { inputs, log }) =
                recipe.model(self.engine, self.folder, self.observer)?;
            let devices = log
                .iter()
                .filter_map(|line| announce_device(line, &self.harness.devices, self.observer));
            let made = json!({ "inputs": inputs, "devices": Vec::from_iter(devices) });
            let name = model.file_name().unwrap_or_default().display().to_string();
            self.record.borrow_mut().models.insert(name, made);
            self.engine.open(&model.to_string_lossy(), None).map(Generator)
        })
    }

    pub(super) fn tell(&self, lua: &Lua, (generator, given): (Value, Value)) -> Result<Vec<Table>> {
        let generator: UserDataRef<Generator> = read(&generator, "the first argument of `tell`")?;
        let keys = [
            "count",
            "rules",
            "must",
            "never",
            "order",
            "length",
            "history",
            "opening",
            "max_sentences",
            "style",
            "seed",
            "options",
        ];
        let given = Named::new(&given, "`tell`", &keys)?;

        let usual = Tell::default();
        let tell = Tell {
            ending: None,
            count: count(&given, "count", usual.count)?,
            rules: given.parsed("rules")?,
            constraints: shaping::constraints(&given)?,
            history: self.history(lua, &given)?,
            opening: given.get::<Option<Text>>("opening")?.map_or(usual.opening, |text| text.0),
            max_sentences: count(&given, "max_sentences", usual.max_sentences)?,
        };
        let params = self.params(lua, &generator.0.plugin(), &given)?;
        let mut told = Vec::new();
        self.perform(lua, || {
            let outcome = generator.0.tell(&tell, &params, self.observer, |story| told.push(story));
            let file = Path::new(STORIES).join(format!("{}.jsonl", generator.name()));
            let line =
                |story: &Story| json!({ "request": self.requests.get(), "text": story.text });
            self.folder
                .write(file, &String::from_iter(told.iter().map(|it| format!("{}\n", line(it)))))?;
            outcome
        })?;
        told.into_iter().map(|it| story::to_lua(lua, it, generator.0.shared_world())).collect()
    }

    pub(super) fn suggest(
        &self,
        lua: &Lua,
        (generator, given): (Value, Value),
    ) -> Result<Vec<Table>> {
        let generator: UserDataRef<Generator> =
            read(&generator, "the first argument of `suggest`")?;
        let given = Named::new(
            &given,
            "`suggest`",
            &["after", "before", "count", "style", "seed", "options"],
        )?;
        let before = given.get::<Option<Text>>("before")?.map(|text| text.0);
        // A nil is more often a slip than a wish for an opening, which `after = ""` asks for.
        let after = match before {
            Some(_) => given.get::<Option<Text>>("after")?.map_or_else(String::new, |text| text.0),
            None => given.get::<Text>("after")?.0,
        };
        let gap = Gap { after: &after, before: before.as_deref().unwrap_or_default() };
        let count = count(&given, "count", 1)?;
        let params = self.params(lua, &generator.0.plugin(), &given)?;
        let mut found = Vec::new();
        self.perform(lua, || {
            generator.0.suggest(gap, count, &params, self.observer, |one| found.push(one))
        })?;
        let to_lua = |suggestion: Continuation| {
            let table = lua.create_table_from([("text", suggestion.text)])?;
            table.set("score", suggestion.score)?;
            table.set("ends_story", suggestion.ends_story)?;
            let spacing = suggestion.spacing.map(|Spacing { leading, trailing }| {
                record(
                    lua,
                    "a suggestion's spacing",
                    [("leading", leading), ("trailing", trailing)],
                )
            });
            set_or_false(&table, "spacing", spacing.transpose()?)?;
            let (story, original) = suggestion.source.map(|it| (it.story, it.original)).unzip();
            set_or_false(&table, "source", story)?;
            set_or_false(&table, "original", original)?;
            make_strict(lua, &table, "a suggestion").map(|()| table)
        };
        found.into_iter().map(to_lua).collect()
    }

    pub(super) fn score(
        &self,
        lua: &Lua,
        (generator, given): (Value, Value),
    ) -> Result<Vec<Table>> {
        let generator: UserDataRef<Generator> = read(&generator, "the first argument of `score`")?;
        let given = Named::new(&given, "`score`", &["texts", "after", "seed", "options"])?;
        let (Texts(texts), after) = (given.get("texts")?, given.get::<Option<Text>>("after")?);
        let after = after.as_ref().map(|text| text.0.as_str());
        let params = self.params(lua, &generator.0.plugin(), &given)?;
        let scores =
            self.perform(lua, || generator.0.score(after, texts, &params, self.observer))?;
        let to_lua = |score: Score| {
            let table = lua.create_table_from([("score", score.score)])?;
            set_or_false(&table, "tokens", score.tokens)?;
            set_or_false(&table, "unknown", score.unknown)?;
            make_strict(lua, &table, "a score").map(|()| table)
        };
        scores.into_iter().map(to_lua).collect()
    }

    pub(super) fn embed(
        &self,
        lua: &Lua,
        (generator, given): (Value, Value),
    ) -> Result<Vec<Vec<f32>>> {
        let generator: UserDataRef<Generator> = read(&generator, "the first argument of `embed`")?;
        let given = Named::new(&given, "`embed`", &["texts", "seed", "options"])?;
        let Texts(texts) = given.get("texts")?;
        let params = self.params(lua, &generator.0.plugin(), &given)?;
        let (count, mut vectors) = (texts.len(), Vec::new());
        let keep = |vector: Vec<f32>| {
            if vector.len().saturating_mul(count) > MOST_EMBEDDED {
                return Err(storyloom_runtime::Error::input(format!(
                    "`embed` gives at most {MOST_EMBEDDED} numbers at once; give it fewer texts"
                )));
            }
            vectors.push(vector);
            Ok(())
        };
        self.perform(lua, || generator.0.embed(texts, &params, self.observer, keep))?;
        Ok(vectors)
    }
}

fn count(given: &Named, key: &str, usual: usize) -> Result<usize> {
    Ok(given.get::<Option<Count>>(key)?.map_or(usual, |count| count.0.get()))
}
