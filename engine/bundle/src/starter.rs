//! Writes a new generator's folder, with all that it needs from this repository.

use std::{
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    fs,
    path::{self, Path},
    str::FromStr,
};

use storyloom_runtime::{Error, Result};

use crate::{BUNDLE, sdk};

const LONGEST_NAME: usize = 40;

/// What a new generator is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// A library, with a copy of the SDK.
    Rust,
    /// A library, with the header.
    C,
    /// A worker.
    Python,
}

impl FromStr for Language {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "rust" => Ok(Self::Rust),
            "c" => Ok(Self::C),
            "python" => Ok(Self::Python),
            _ => Err("the languages are rust, c and python"),
        }
    }
}

/// Writes a working generator into a new or empty folder, whose name becomes the generator's.
/// Returns the commands, to be run there, that build, check and compare it.
pub fn new_plugin(folder: &Path, language: Language) -> Result<Vec<String>> {
    let folder = &path::absolute(folder).map_err(Error::file(folder))?;
    let name = checked_name(folder)?;
    let file = |path: &str, text: &str| (path.to_owned(), text.replace("@NAME@", &name));
    let (mut files, build, plugin, notes) = match language {
        Language::Rust => {
            let mut files = vec![
                file("src/lib.rs", include_str!("../starter/lib.rs")),
                file(".gitignore", "/target\n"),
            ];
            let mut manifest = include_str!("../starter/manifest.toml").to_owned();
            let mut build = "cargo build --release".to_owned();
            if is_member(folder) {
                build += " --target-dir target";
            } else {
                manifest += "\n# This crate is no part of any workspace around it.\n[workspace]\n";
                // Cargo keeps the versions that the SDK is tested with, and drops the rest.
                files.push(file("Cargo.lock", include_str!("../../../Cargo.lock")));
            }
            files.push(file("Cargo.toml", &manifest));
            files
                .extend(sdk::files().into_iter().map(|(path, text)| (format!("sdk/{path}"), text)));
            let notes = "It is all in `src/lib.rs`, and `cargo test` runs its test.\n\n`sdk` is a \
                         copy of the plugin SDK, which `cargo doc -p storyloom-sdk --open` \
                         describes.\nTo update it, delete it and run `storyloom plugins sdk sdk`.";
            (files, Some(build), "target/release".to_owned(), notes)
        }
        Language::C => {
            let source = include_str!("../../../examples/generators/ngram.c");
            let source = source.replace("\"ngram\"", "\"@NAME@\"");
            let files = vec![file(&format!("{name}.c"), &source), file("storyloom.h", sdk::HEADER)];
            let library = format!("{DLL_PREFIX}storyloom_{name}{DLL_SUFFIX}");
            let build = format!("cc -O2 -shared -fPIC {name}.c -o {library} -ljansson -lm");
            let notes = "It needs Jansson, which is `libjansson-dev` in Debian and `jansson` in \
                         Homebrew.";
            (files, Some(build), library, notes)
        }
        Language::Python => {
            let script = format!("storyloom-{name}.py");
            let source = include_str!("../starter/chain.py");
            (vec![file(&script, source)], None, script, "It needs Python 3.10 or later.")
        }
    };
    let check = format!("storyloom plugins check {plugin}");
    let compare = format!("storyloom eval compare --plugin-dir {plugin}");
    let commands = Vec::from_iter(build.into_iter().chain([check, compare]));
    let readme = include_str!("../starter/README.md").replace("@COMMANDS@", &commands.join("\n"));
    files.push(file("README.md", &readme.replace("@PLUGIN@", &plugin).replace("@NOTES@", notes)));
    write(folder, &files).map(|()| commands)
}

/// Writes the SDK's crates and the C header into a new or empty folder.
pub fn write_sdk(folder: &Path) -> Result<()> {
    write(folder, &sdk::files())
}

/// The name is part of a crate's, a file's and an option's, so it keeps to what all of them take.
fn checked_name(folder: &Path) -> Result<String> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_plain = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '_');
    let why = if !name.starts_with(|it: char| it.is_ascii_lowercase())
        || !name.chars().all(is_plain)
    {
        "a name is a small letter and then small letters, digits and `_`, such as `my_model2`"
            .into()
    } else if name.len() > LONGEST_NAME {
        format!("a name has at most {LONGEST_NAME} letters")
    } else if BUNDLE.plugins.iter().any(|stock| stock.name == name) {
        "it would hide the bundled plugin of that name".into()
    } else if ["sdk", "story", "none"].contains(&name.as_str()) || name.starts_with("storyloom_") {
        "that name is reserved".to_owned()
    } else {
        return Ok(name);
    };
    Err(Error::input(format!("a plugin cannot be called `{name}`: {why}")))
}

/// Whether a Cargo workspace above claims the folder, as by `crates/*`. A workspace of its own
/// would then break that one.
fn is_member(folder: &Path) -> bool {
    let claim = |root: &Path| {
        let manifest: toml::Table =
            fs::read_to_string(root.join("Cargo.toml")).ok()?.parse().ok()?;
        let (workspace, path) = (manifest.get("workspace")?, folder.strip_prefix(root).ok()?);
        let list = |key| {
            let entries = workspace.get(key).and_then(toml::Value::as_array).into_iter().flatten();
            entries.filter_map(toml::Value::as_str).map(|entry| entry.trim_start_matches("./"))
        };
        let options = glob::MatchOptions { require_literal_separator: true, ..Default::default() };
        let matches = |member: &str| {
            let pattern = glob::Pattern::new(member.trim_end_matches('/'));
            pattern.is_ok_and(|it| it.matches_path_with(path, options))
        };
        Some(list("members").any(matches) && !list("exclude").any(|it| path.starts_with(it)))
    };
    folder.ancestors().skip(1).find_map(claim).unwrap_or(false)
}

fn write(folder: &Path, files: &[(String, String)]) -> Result<()> {
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        let folder = folder.display();
        return Err(Error::input(format!("{folder} exists already, and nothing is written over")));
    }
    files.iter().try_for_each(|(path, text)| {
        let path = folder.join(path);
        let made = fs::create_dir_all(path.parent().unwrap_or(folder));
        made.and_then(|()| fs::write(&path, text)).map_err(Error::file(path))
    })
}
