//! `world`, `corpus` and `generator`: what a protocol opens by name.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
};

use storyloom_runtime::{Error, Result};
use storyloom_script::mlua::{self, Lua, Table, UserData, UserDataFields, UserDataRef, Value};
use storyloom_sdk::RequestKind;
use storyloom_text::{Corpus, Layout};

use super::{
    Session,
    arguments::{Handle, Named, read},
    quiet::Quiet,
};
use crate::access::out_of_reach;

pub struct World(pub Arc<storyloom_story::World>);

impl UserData for World {}

impl Handle for World {
    const EXPECTED: &str = "what `world` gives";
}

pub struct Generator(pub storyloom_runtime::Generator);

impl Generator {
    /// The name of its plugin.
    pub fn name(&self) -> &str {
        &self.0.plugin().declaration().name
    }
}

impl UserData for Generator {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("name", |_, this| Ok(this.name().to_owned()));
    }
}

impl Handle for Generator {
    const EXPECTED: &str = "what `generator` or `train` gives";
}

/// The `{ format, field, separator }` of a corpus.
pub(super) fn layout(given: &Value) -> mlua::Result<Layout> {
    fn parsed<T: FromStr<Err: Display>>(given: &Named, key: &str) -> mlua::Result<Option<T>> {
        let text: Option<String> = given.get(key)?;
        text.map(|text| text.parse().map_err(mlua::Error::runtime)).transpose()
    }
    let given = Named::new(given, "a corpus's layout", &["format", "field", "separator"])?;
    Ok(Layout {
        format: parsed(&given, "format")?,
        field: given.get("field")?,
        separator: parsed(&given, "separator")?,
    })
}

impl Session<'_> {
    pub(super) fn world(
        &self,
        lua: &Lua,
        (name, problem, words): (Value, Value, Value),
    ) -> mlua::Result<World> {
        let name: String = read(&name, "the name of a world")?;
        let problem: Option<String> = read(&problem, "the name of a PDDL problem")?;
        let words: Option<String> = read(&words, "the name of a file of words")?;
        self.perform(lua, || {
            let words = words.map(|name| self.access.path(&name)).transpose()?;
            let problem = problem.map(|name| self.access.path(&name)).transpose()?;
            let opened =
                self.engine.world(&self.script(&name)?, problem.as_deref(), &self.for_worlds);
            let opened = opened.with_words(words.as_deref(), &self.for_worlds);
            self.sources.borrow_mut().extend(opened.sources);
            Ok(World(Arc::new(opened.world?)))
        })
    }

    pub(super) fn corpus(&self, lua: &Lua, (name, given): (Value, Value)) -> mlua::Result<Table> {
        let name: String = read(&name, "the name of a corpus")?;
        let layout = layout(&given)?;
        let corpus = self.perform(lua, || self.open_corpus(&name, &layout))?;
        let texts = lua.create_table()?;
        let mut stories = corpus.stories();
        // One at a time, so that Lua's memory limit stops a corpus that is too large.
        while let Some(story) = self.perform(lua, || Ok(stories.next().transpose()?))? {
            texts.raw_push(story.text)?;
        }
        Ok(texts)
    }

    pub(super) fn generator(
        &self,
        lua: &Lua,
        (name, world): (Value, Value),
    ) -> mlua::Result<Generator> {
        let name: String = read(&name, "the name of a generator")?;
        let world: Option<UserDataRef<World>> = read(&world, "a generator's world")?;
        self.perform(lua, || {
            let name = match self.find(&name, Path::is_dir)? {
                Some(model) => model.display().to_string(),
                None if self.engine.plugin(&name)?.answers(RequestKind::Train) => {
                    let advice =
                        format!("{name} needs a model: `train(\"{name}\", ...)` makes one");
                    return Err(Error::input(advice));
                }
                None => name,
            };
            self.open_generator(&name, world.map(|world| world.0.clone()))
        })
    }

    /// Opens it in full now, so that the time this takes is not the first request's.
    pub(super) fn open_generator(
        &self,
        name: &str,
        world: Option<Arc<storyloom_story::World>>,
    ) -> Result<Generator> {
        let generator = self.engine.open(name, world)?;
        let quiet = Quiet::new(self.observer);
        let prepared = generator.prepare(&quiet);
        for line in quiet.into_lines() {
            if self.announced.borrow_mut().insert(line.clone()) {
                self.observer.log(&line);
            }
        }
        prepared.map(|()| Generator(generator))
    }

    pub(super) fn open_corpus(&self, name: &str, layout: &Layout) -> Result<Corpus> {
        let path = self.access.path(name)?;
        self.sources.borrow_mut().note(&path);
        // Only the user can hand a protocol standard input or a pipe, which may never end.
        let is_pipe =
            path == Path::new("-") || (path.exists() && !path.is_file() && !path.is_dir());
        if is_pipe && !self.access.is_named(name) {
            return Err(out_of_reach(name));
        }
        let corpus = self.engine.corpus(&[path], layout)?;
        for file in corpus.files() {
            self.access.confine(name, file)?;
            self.folder.spare(file)?;
            self.sources.borrow_mut().note(file);
        }
        Ok(corpus)
    }

    /// The file of a world or a style, or else the name of one that the engine has.
    pub(super) fn script(&self, name: &str) -> Result<PathBuf> {
        match self.find(name, Path::is_file)? {
            Some(file) => Ok(file),
            // The engine would take a file in the working directory for one of its own.
            None if Path::new(name).is_file() => Err(out_of_reach(name)),
            None => Ok(name.into()),
        }
    }

    /// The file or folder that a name means, or none if it is to be one of the engine's own names.
    fn find(&self, name: &str, is_there: fn(&Path) -> bool) -> Result<Option<PathBuf>> {
        let Some(path) = self.access.locate(name)? else { return Ok(None) };
        self.folder.spare(&path)?;
        let is_path = name.contains(['.', '/', '\\']);
        Ok((is_path || is_there(&path)).then_some(path))
    }
}
