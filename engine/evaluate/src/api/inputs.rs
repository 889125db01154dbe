//! `world`, `corpus`, `records` and `generator`: what a protocol opens by name.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use storyloom_runtime::{Digest, Error, Result, Stories};
use storyloom_script::mlua::{self, Lua, Table, UserData, UserDataFields, UserDataRef, Value};
use storyloom_sdk::RequestKind;
use storyloom_text::{Corpus, Layout, Sheet};

use super::{
    Session,
    arguments::{Argument, Count, Handle, Named, Texts, read},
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
    pub fn name(&self) -> String {
        self.0.plugin().declaration().name.clone()
    }
}

impl UserData for Generator {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("name", |_, this| Ok(this.name()));
    }
}

impl Handle for Generator {
    const EXPECTED: &str = "what `generator` or `train` gives";
}

/// Stories, as a protocol gives them.
pub enum Material {
    /// The name of a corpus file or folder.
    Corpus(String),
    Texts(Texts),
}

impl Argument for Material {
    fn expected() -> String {
        format!("the name of a corpus, or {}", Texts::expected())
    }

    fn read(value: &Value) -> Option<Self> {
        String::read(value).map(Self::Corpus).or_else(|| Texts::read(value).map(Self::Texts))
    }
}

/// The `{ format, field, separator }` of a corpus.
pub(super) fn layout(given: &Value) -> mlua::Result<Layout> {
    layout_in(&Named::new(given, "a corpus's layout", &["format", "field", "separator"])?)
}

fn layout_in(given: &Named) -> mlua::Result<Layout> {
    Ok(Layout {
        format: given.parsed("format")?,
        field: given.get("field")?,
        separator: given.parsed("separator")?,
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
            let world = opened.world?;
            self.record.borrow_mut().worlds.insert(name.clone(), Digest::of_world(&world));
            Ok(World(Arc::new(world)))
        })
    }

    pub(super) fn corpus(&self, lua: &Lua, (name, given): (Value, Value)) -> mlua::Result<Table> {
        let name: String = read(&name, "the name of a corpus")?;
        let given = Named::new(&given, "`corpus`", &["format", "field", "separator", "most"])?;
        let (layout, most) = (layout_in(&given)?, given.get::<Option<Count>>("most")?);
        let corpus = self.perform(lua, || self.open_corpus(&name, &layout))?;
        let all = self.perform(lua, || Ok(most.map_or(1, |_| corpus.stories().count())))?;
        let most = most.map_or(all, |most| most.0.get().min(all));
        let texts = lua.create_table()?;
        let is_kept = |(at, story): &(usize, std::result::Result<_, _>)| {
            story.is_err() || at * most % all < most
        };
        let mut stories = corpus.stories().enumerate().filter(is_kept).map(|it| it.1);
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
            self.engine.open(&name, world.map(|world| world.0.clone())).map(Generator)
        })
    }

    /// The rows of a table, each with the cells of these columns, none of which may be blank.
    pub(super) fn records(
        &self,
        lua: &Lua,
        (name, columns): (Value, Value),
    ) -> mlua::Result<Vec<Table>> {
        let name: String = read(&name, "the name of a table")?;
        let columns: Vec<String> = read(&columns, "the columns of `records`")?;
        let (mut sheet, places) = self.perform(lua, || {
            let (file, encoding) = (self.sheet(&name, None)?, self.engine.settings().encoding);

            let known =
                |cells: &[String]| columns.iter().filter_map(|it| Sheet::column(cells, it)).count();
            let sheet = Sheet::open(&file, encoding.unwrap_or_default(), known)?;
            let lacks = |column: &str| Error::input(format!("{name} has no column `{column}`"));
            let sheet = sheet.ok_or_else(|| lacks(columns.first().map_or("", |it| it)))?;
            let places =
                columns.iter().map(|it| Sheet::column(&sheet.header, it).ok_or_else(|| lacks(it)));
            let places = places.collect::<Result<Vec<_>>>()?;
            self.record.borrow_mut().corpora.insert(name.clone(), Digest::of_file(&file)?);
            Ok((sheet, places))
        })?;
        let mut next = || {
            let Some((line, cells)) = sheet.row()? else { return Ok(None) };
            match columns.iter().zip(&places).find(|(_, at)| cells[**at].is_empty()) {
                Some((column, _)) => {
                    Err(sheet.problem(line, format!("`{column}` is blank")).into())
                }
                None => Ok(Some(Vec::from_iter(places.iter().map(|&at| cells[at].clone())))),
            }
        };
        let mut rows = Vec::new();
        while let Some(cells) = self.perform(lua, &mut next)? {
            rows.push(lua.create_table_from(columns.iter().map(String::as_str).zip(cells))?);
        }
        Ok(rows)
    }

    pub(super) fn stories(&self, material: Material, layout: &Layout) -> Result<Stories> {
        match material {
            Material::Corpus(name) => self.open_corpus(&name, layout).map(Stories::Files),
            Material::Texts(texts) => Ok(Stories::Texts(texts.0.into())),
        }
    }

    fn open_corpus(&self, name: &str, layout: &Layout) -> Result<Corpus> {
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
        if self.folder.is_kept() && !self.record.borrow().corpora.contains_key(name) {
            let digest = Digest::of_stories(&Stories::Files(corpus.clone()))?;
            self.record.borrow_mut().corpora.insert(name.to_owned(), digest);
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
