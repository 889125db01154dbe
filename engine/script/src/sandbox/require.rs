//! Reads and compiles a script and the modules that it requires.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    path::Path,
    rc::Rc,
    sync::Arc,
};

use mlua::{Error, Function, Lua, Table, Value, chunk::ChunkMode};
use storyloom_story::{Origin, Problem, Problems, did_you_mean};

use super::{errors, library, strict, tested};
use crate::{Script, Sources};

/// The stock library.
const STOCK: &[(&str, &str)] = &[
    ("combat", include_str!("../../../../scripts/lib/combat.lua")),
    ("command", include_str!("../../../../scripts/lib/command.lua")),
    ("courtship", include_str!("../../../../scripts/lib/courtship.lua")),
    ("kit", include_str!("../../../../scripts/lib/kit.lua")),
    ("possessions", include_str!("../../../../scripts/lib/possessions.lua")),
    ("study_tables", include_str!("../../../../scripts/lib/study_tables.lua")),
    ("baselines", include_str!("../../../../scripts/lib/baselines.lua")),
    ("plots", include_str!("../../../../scripts/lib/plots.lua")),
    ("travel", include_str!("../../../../scripts/lib/travel.lua")),
];

/// The registry's key for the table that holds a script's own globals.
const ENVIRONMENT: &str = "storyloom.environment";

/// The files of one sandbox.
pub(super) struct Loader {
    script: Script,
    sources: RefCell<Sources>,
    /// The text of each of the user's chunks, by name.
    texts: RefCell<BTreeMap<Arc<str>, String>>,
    /// What each module returned, or `None` while it is still running.
    modules: RefCell<HashMap<String, Option<Value>>>,
}

impl Loader {
    pub fn install(lua: &Lua, script: &Script) -> mlua::Result<Rc<Self>> {
        let loader = Rc::new(Self {
            script: script.clone(),
            sources: RefCell::default(),
            texts: RefCell::default(),
            modules: RefCell::default(),
        });
        lua.set_named_registry_value(ENVIRONMENT, strict::environment(lua, loader.clone())?)?;
        let this = loader.clone();
        let require = lua.create_function(move |lua, name: String| this.require(lua, &name))?;
        lua.globals().set("require", require)?;
        Ok(loader)
    }

    pub fn script(&self) -> &Script {
        &self.script
    }

    pub fn sources(&self) -> Sources {
        self.sources.borrow().clone()
    }

    /// The script itself, compiled.
    pub fn main(&self, lua: &Lua) -> Result<Function, Problems> {
        let text = match &self.script {
            Script::File(path) => self.sources.borrow_mut().read(path)?,
            Script::Embedded { source, .. } => source.trim_start_matches('\u{feff}').to_owned(),
        };
        self.compile(lua, self.script.name(), text)
    }

    /// The user's file that Lua's messages call `short`; they keep only the end of a long name.
    pub fn file_called(&self, short: &str) -> Option<Arc<str>> {
        let end = short.strip_prefix("...").map(|end| end.trim_start_matches('\u{fffd}'));
        let texts = self.texts.borrow();
        let fits = |file: &str| file == short || end.is_some_and(|end| file.ends_with(end));
        texts.keys().find(|file| fits(file)).cloned()
    }

    /// The names that a file declares with `local` up to a line. Only the debug library could ask Lua.
    pub fn locals(&self, at: &Origin) -> Vec<String> {
        let texts = self.texts.borrow();
        let lines = texts.get(&at.file).into_iter().flat_map(|text| text.lines().take(at.line));
        lines
            .filter_map(|line| line.split("--").next()?.split_once("local ")?.1.split('=').next())
            .flat_map(|names| names.split(|c: char| !c.is_alphanumeric() && c != '_'))
            .filter(|name| !name.is_empty() && *name != "function")
            .map(str::to_owned)
            .collect()
    }

    fn compile(&self, lua: &Lua, file: String, mut text: String) -> Result<Function, Problems> {
        if text.starts_with("#!") {
            text.insert_str(0, "--");
        }
        let start = Origin { file: file.into(), line: 1 };
        let compiled = chunk(lua, format!("@{}", start.file), &text);
        if compiled.is_ok() {
            tested::note(lua, &start.file, &text);
        }
        self.texts.borrow_mut().insert(start.file.clone(), text);
        compiled.map_err(|error| errors::explain(&Value::Error(error.into()), Some(start), self))
    }

    fn require(&self, lua: &Lua, name: &str) -> mlua::Result<Value> {
        let name = name.strip_suffix(".lua").unwrap_or(name);
        let plain = |part: &str| {
            !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
        };
        if !name.split(['.', '/']).all(plain) {
            return Err(Error::runtime(format!(
                "cannot require `{name}`: a module lies in the script's own folder, \
                 and is named like `people` or `town.people`"
            )));
        }
        let name = name.replace('/', ".");
        match self.modules.borrow().get(&name) {
            Some(Some(module)) => return Ok(module.clone()),
            Some(None) => {
                return Err(Error::runtime(format!("`{name}` requires itself in a loop")));
            }
            None => {}
        }
        self.modules.borrow_mut().insert(name.clone(), None);
        let module = self.run_module(lua, &name);
        match &module {
            Ok(module) => self.modules.borrow_mut().insert(name, Some(module.clone())),
            Err(_) => self.modules.borrow_mut().remove(&name),
        };
        module
    }

    fn run_module(&self, lua: &Lua, name: &str) -> mlua::Result<Value> {
        let file = format!("{}.lua", name.replace('.', "/"));
        if let Some(module) = self.own_module(lua, &file)? {
            let value: Value = module.call(name)?;
            return Ok(if value.is_nil() { Value::Boolean(true) } else { value });
        }
        let Some((_, text)) = STOCK.iter().find(|(stock, _)| *stock == name) else {
            let hint = did_you_mean(name, self.module_names().iter().map(String::as_str));
            return Err(Error::runtime(format!(
                "there is no {file} in the script's folder or the stock library{hint}"
            )));
        };
        let module: Table = chunk(lua, format!("={} {file}", library::CHUNK), text)?.call(name)?;
        strict::make_strict(lua, &module, name)?;
        Ok(Value::Table(module))
    }

    fn folder(&self) -> Option<&Path> {
        match &self.script {
            Script::File(path) => path.parent(),
            Script::Embedded { .. } => None,
        }
    }

    fn own_module(&self, lua: &Lua, file: &str) -> mlua::Result<Option<Function>> {
        let Some(folder) = self.folder() else { return Ok(None) };
        let path = folder.join(file);
        let Ok(target) = path.canonicalize() else {
            self.sources.borrow_mut().note(&path);
            return Ok(None);
        };
        if !target.starts_with(folder.join(".").canonicalize()?) {
            return Err(Error::runtime(format!("{file} is a link out of the script's folder")));
        }
        let text = self.sources.borrow_mut().read(&path).map_err(Error::external::<Problem>)?;
        self.compile(lua, path.display().to_string(), text).map(Some).map_err(Error::external)
    }

    fn module_names(&self) -> Vec<String> {
        let entries = self.folder().and_then(|folder| folder.join(".").read_dir().ok());
        let files = entries.into_iter().flatten().flatten().map(|entry| entry.file_name());
        files
            .filter_map(|file| file.to_str()?.strip_suffix(".lua").map(str::to_owned))
            .chain(STOCK.iter().map(|&(name, _)| name.to_owned()))
            .collect()
    }
}

fn chunk(lua: &Lua, name: String, text: &str) -> mlua::Result<Function> {
    let environment = lua.named_registry_value(ENVIRONMENT)?;
    let chunk = lua.load(text).set_name(name).set_mode(ChunkMode::Text);
    chunk.set_environment(environment).into_function()
}
