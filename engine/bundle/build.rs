//! Builds the stock plugins, and writes the expressions that embed them, the worlds, the scripts and
//! the SDK's sources.
//!
//! Cargo cannot make one package depend on another's dynamic library, and `cargo install` installs
//! none, so this runs Cargo again.

use std::{
    env,
    error::Error,
    fs,
    hash::{DefaultHasher, Hasher},
    path::{Path, PathBuf},
    process::Command,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// All that a plugin is built from, and all that is embedded as it stands.
const SOURCES: [&str; 8] = [
    "Cargo.lock",
    "Cargo.toml",
    "engine/sdk",
    "engine/story",
    "engine/text",
    "plugins",
    "scripts",
    "worlds",
];

fn main() -> Result<()> {
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = package.ancestors().nth(2).ok_or("the bundle is outside its workspace")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }

    let mut names = Vec::new();
    for folder in list(&root.join("plugins"))? {
        if folder.join("Cargo.toml").is_file() {
            names.push(stem(&folder)?);
        }
    }
    let built = build(root, &names, &out)?;
    let plugins: Result<String> = names.iter().map(|name| plugin(name, &built, &out)).collect();
    let bundle = format!(
        "Bundle {{ plugins: &[{}], worlds: &[{}], scripts: &[{}] }}",
        plugins?,
        lua_files(&root.join("worlds"))?,
        lua_files(&root.join("scripts"))?,
    );
    let sdk = sources(&root.join("engine/sdk/src"), "src")?
        + &sources(&root.join("engine/story/src"), "story/src")?;
    fs::write(out.join("sdk.rs"), format!("&[{sdk}]"))?;
    Ok(fs::write(out.join("bundle.rs"), bundle)?)
}

/// Each file under a folder, with the path that it has in a copy of the SDK.
fn sources(folder: &Path, copy: &str) -> Result<String> {
    let embed = |path: PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let copy = format!("{copy}/{name}");
        if name.starts_with('.') {
            Ok(String::new())
        } else if path.is_dir() {
            sources(&path, &copy)
        } else {
            Ok(format!("({copy:?}, include_str!({path:?})),"))
        }
    };
    list(folder)?.into_iter().map(embed).collect()
}

/// Builds the plugins, and returns the folder that holds their libraries.
///
/// They are always optimised, and every profile of the outer build shares the one target folder.
fn build(root: &Path, names: &[String], out: &Path) -> Result<PathBuf> {
    // `out` is under TARGET/PROFILE/build.
    let mut above = out.ancestors().skip_while(|folder| !folder.ends_with("build"));
    let nested = above.nth(2).unwrap_or(out).join("bundled-plugins");
    let triple = env::var("TARGET")?;

    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.current_dir(root).args(["build", "--release", "--lib", "--target", &triple]);
    cargo.args(names.iter().map(|name| format!("--package=storyloom-{name}")));
    // The outer Cargo holds the lock on its own folders.
    cargo.env("CARGO_TARGET_DIR", &nested).env("CARGO_BUILD_BUILD_DIR", &nested);
    // Clippy's wrapper and the outer profile's settings would make the inner build differ.
    let outer = ["RUSTC_WORKSPACE_WRAPPER", "CLIPPY_", "CARGO_CFG_", "CARGO_FEATURE_"];
    for (name, _) in env::vars_os() {
        if outer.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(name);
        }
    }
    if !cargo.status()?.success() {
        return Err("the stock plugins did not build".into());
    }
    Ok(nested.join(triple).join("release"))
}

fn plugin(name: &str, built: &Path, out: &Path) -> Result<String> {
    let file = match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
        "windows" => format!("storyloom_{name}.dll"),
        "macos" => format!("libstoryloom_{name}.dylib"),
        _ => format!("libstoryloom_{name}.so"),
    };
    // A build under another profile may replace the library before this one has embedded it.
    let library = fs::read(built.join(&file))?;
    let copy = out.join(file);
    fs::write(&copy, &library)?;
    let mut hasher = DefaultHasher::new();
    hasher.write(&library);
    Ok(format!(
        "storyloom_runtime::BundledPlugin {{ name: {name:?}, hash: \"{:016x}\", \
         library: include_bytes!({copy:?}) }},",
        hasher.finish()
    ))
}

fn lua_files(folder: &Path) -> Result<String> {
    let is_lua = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "lua");
    let embed = |file: PathBuf| {
        let name = stem(&file)?;
        Ok(format!(
            "storyloom_runtime::BundledScript {{ name: {name:?}, text: include_str!({file:?}) }},"
        ))
    };
    list(folder)?.into_iter().filter(is_lua).map(embed).collect()
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> Result<String> {
    let stem = path.file_stem().and_then(|stem| stem.to_str());
    Ok(stem.ok_or_else(|| format!("{} has no UTF-8 name", path.display()))?.to_owned())
}
