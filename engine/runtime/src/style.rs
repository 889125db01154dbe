//! Opens a style of narration: a Lua file, or a stock one.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use storyloom_narrate::Style;
use storyloom_script::{Options, STYLES, Script, Sources, load_style};

use crate::{
    BundledScript, Engine, Error, Generator, Params, Result, Settings, bundled::find_script,
};

impl Engine {
    /// Reads the style of this file or stock name or, with none, that of the settings. The files
    /// that it reads are added to `sources`.
    pub fn style(
        &self,
        name: Option<&Path>,
        sandbox: &Options,
        sources: &mut Sources,
    ) -> Result<Arc<Style>> {
        open(name.or(self.settings.style.as_deref()), sandbox, sources)
    }

    /// The stock style of this name, whatever files there are.
    pub fn stock_style(name: &str) -> Result<Arc<Style>> {
        let found = STYLES.iter().position(|it| it.0.eq_ignore_ascii_case(name));
        stock(found.ok_or_else(|| {
            let known = STYLES.map(|it| it.0).join(", ");
            Error::input(format!("there is no such stock style; there are {known}"))
        })?)
    }
}

impl Generator {
    /// The style of a request.
    pub fn style(&self, params: &Params) -> Result<Arc<Style>> {
        params.style.clone().map_or_else(|| self.settings.open_style(), Ok)
    }
}

impl Settings {
    pub(crate) fn open_style(&self) -> Result<Arc<Style>> {
        open(self.style.as_deref(), &Options::default(), &mut Sources::default())
    }
}

fn open(name: Option<&Path>, sandbox: &Options, sources: &mut Sources) -> Result<Arc<Style>> {
    let Some(name) = name else { return stock(0) };
    sources.note(name);
    match find_script(name, &STYLES.map(|(name, text)| BundledScript { name, text }), "style")? {
        Script::Embedded { name, .. } => stock(STYLES.iter().take_while(|it| it.0 != name).count()),
        file => Ok(Arc::new(Style::new(&load_style(&file, sandbox, sources)?)?)),
    }
}

/// One of [`STYLES`], whose script is run only once.
pub(crate) fn stock(index: usize) -> Result<Arc<Style>> {
    static READ: [OnceLock<Arc<Style>>; STYLES.len()] = [const { OnceLock::new() }; STYLES.len()];
    if let Some(style) = READ[index].get() {
        return Ok(style.clone());
    }
    let script = Script::embedded(STYLES[index].0, STYLES[index].1);
    let style = Style::new(&load_style(&script, &Options::default(), &mut Sources::default())?)?;
    Ok(READ[index].get_or_init(|| Arc::new(style)).clone())
}
