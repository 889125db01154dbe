//! `storyloom new`.

use std::{
    fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use storyloom_runtime::{Error, Observer, Result};

use crate::{console::Console, flags};

macro_rules! scripts {
    ($($path:literal),*) => {
        [$(($path, include_str!(concat!("../../../../scripts/", $path)))),*]
    };
}

const WORLD: &str = include_str!("../../../../scripts/new/world.lua");
const LUARC: &str = include_str!("../../../../scripts/new/luarc.json");
/// Where the editor's definitions go. No module can be required from a name with a dot.
const FOLDER: &str = ".storyloom";
const DEFINITIONS: [(&str, &str); 9] = scripts![
    "types/sandbox.lua",
    "types/world.lua",
    "types/wording.lua",
    "lib/kit.lua",
    "lib/travel.lua",
    "lib/possessions.lua",
    "lib/combat.lua",
    "lib/courtship.lua",
    "lib/command.lua"
];

#[derive(clap::Args)]
#[command(after_help = flags::bundled("worlds", storyloom_bundle::BUNDLE.worlds))]
pub struct Args {
    /// The world's name, for NAME.lua, or the path of a Lua file
    #[arg(value_name = "NAME|FILE")]
    world: PathBuf,
    /// Start from a copy of this bundled world
    #[arg(long, value_name = "WORLD")]
    from: Option<String>,
}

pub fn run(args: &Args, console: &Arc<Console>) -> Result<()> {
    let given = args.world.to_string_lossy();
    if args.world.file_name().is_none()
        || given.ends_with(std::path::is_separator)
        || given.trim().is_empty()
    {
        return Err(Error::Usage(format!(
            "`{given}` is no name for a world; try `storyloom new my-town`"
        )));
    }
    let is_lua = args.world.extension().is_some_and(|it| it.eq_ignore_ascii_case("lua"));
    let file = if is_lua { args.world.clone() } else { args.world.with_added_extension("lua") };
    let name = file.display().to_string();
    let plain = name.chars().all(|it| it.is_alphanumeric() || "._-/".contains(it));
    let typed = if plain { name.clone() } else { format!("{name:?}") };
    let text = match &args.from {
        Some(bundled) => storyloom_bundle::BUNDLE.world(bundled)?.text.to_owned(),
        None => WORLD.replace("WORLD.lua", &typed),
    };
    if !create(&file, &text)? {
        return Err(Error::input(format!(
            "{name} already exists, and is left as it is; choose another name"
        )));
    }

    let folder = file.parent().unwrap_or(Path::new(""));
    for (path, text) in DEFINITIONS {
        let path = folder.join(FOLDER).join(path);
        if !create(&path, text)? && fs::read(&path).is_ok_and(|it| it != text.as_bytes()) {
            console.log(&format!(
                "{} differs from this version's, and is left as it is",
                path.display()
            ));
        }
    }
    let luarc = folder.join(".luarc.json");
    if !create(&luarc, LUARC)? && !fs::read_to_string(&luarc).is_ok_and(|it| it.contains(FOLDER)) {
        console.log(&format!(
            "{} is left as it is; for completion, add \"{FOLDER}/types\" and \"{FOLDER}/lib\" to its `workspace.library`",
            luarc.display()
        ));
    }
    console.print(&format!(
        "wrote {name}, with definitions for an editor beside it; now try\n  \
         storyloom tell {typed} --watch\n  storyloom check {typed}\n  storyloom play {typed}"
    ));
    Ok(())
}

/// Writes a file unless there is one, and says whether it did.
fn create(path: &Path, text: &str) -> Result<bool> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
    }
    match fs::File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        written => written.map(|()| true).map_err(Error::file(path)),
    }
}
