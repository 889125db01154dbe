//! The plugins, worlds and protocols that a program carries inside itself.

use std::path::Path;

use storyloom_script::Script;

use crate::{Error, Result, error::hint};

/// What a program has embedded. `storyloom-bundle` has the stock one.
#[derive(Clone, Copy, Default)]
pub struct Bundle {
    /// Used when no plugin folder has one of the same name.
    pub plugins: &'static [BundledPlugin],
    /// Lua worlds.
    pub worlds: &'static [BundledScript],
    /// Lua protocols.
    pub scripts: &'static [BundledScript],
}

/// An embedded dynamic library.
#[derive(Clone, Copy)]
pub struct BundledPlugin {
    /// The plugin's name.
    pub name: &'static str,
    /// A hash of `library`, which names its file in the cache.
    pub hash: &'static str,
    /// The library's file.
    pub library: &'static [u8],
}

/// An embedded Lua file.
#[derive(Clone, Copy, Debug)]
pub struct BundledScript {
    /// The file's name, without `.lua`.
    pub name: &'static str,
    /// Its source.
    pub text: &'static str,
}

impl Bundle {
    /// The bundled world of this name, in any letter case.
    pub fn world(&self, name: &str) -> Result<BundledScript> {
        named(name, self.worlds).ok_or_else(|| {
            Error::input(format!(
                "no bundled world is called `{name}`{}",
                nearest(name, self.worlds, "world")
            ))
        })
    }
}

fn named(name: &str, bundled: &[BundledScript]) -> Option<BundledScript> {
    bundled.iter().copied().find(|script| script.name.eq_ignore_ascii_case(name))
}

fn nearest(name: &str, bundled: &[BundledScript], what: &str) -> String {
    let known: Vec<_> = bundled.iter().map(|script| script.name).collect();
    hint(name, &known, &format!("bundled {what}s"))
}

/// An existing file wins over a bundled script. `what` is `world` or `protocol`.
pub(crate) fn find_script(name: &Path, bundled: &[BundledScript], what: &str) -> Result<Script> {
    let is_folder = name.is_dir();
    if name.exists() && !is_folder {
        return Ok(Script::File(name.to_owned()));
    }
    let name = name.to_string_lossy();
    if let Some(script) = named(&name, bundled) {
        return Ok(Script::embedded(script.name, script.text));
    }
    let file = format!("{name}.lua");
    if Path::new(&file).is_file() {
        return Err(Error::input(format!("there is no {what} `{name}`; did you mean `{file}`?")));
    }
    if is_folder {
        return Err(Error::input(format!("{name} is a folder; name the {what}'s file")));
    }
    let hint = nearest(&name, bundled, what);
    Err(Error::input(format!("there is no file or bundled {what} called `{name}`{hint}")))
}
