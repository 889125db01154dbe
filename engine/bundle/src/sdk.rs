//! The SDK's sources, as two crates that build outside this workspace.

use toml::{Table, Value};

/// Each file's path in the SDK's folder, and its text.
static SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));

const WORKSPACE: &str = include_str!("../../../Cargo.toml");

/// The C header.
pub const HEADER: &str = include_str!("../../sdk/include/storyloom.h");

pub fn files() -> Vec<(String, String)> {
    let sdk = standalone(include_str!("../../sdk/Cargo.toml"));
    let story = standalone(include_str!("../../story/Cargo.toml"));
    let others = [
        ("Cargo.toml", sdk.as_str()),
        ("story/Cargo.toml", story.as_str()),
        ("include/storyloom.h", HEADER),
        ("LICENSE-MIT", include_str!("../../../LICENSE-MIT")),
        ("LICENSE-APACHE", include_str!("../../../LICENSE-APACHE")),
    ];
    SOURCES.iter().chain(&others).map(|&(path, text)| (path.into(), text.into())).collect()
}

/// A manifest with the values that it inherits written out, and without the crate's own tests.
fn standalone(manifest: &str) -> String {
    let parse = |text: &str| text.parse::<Table>().expect("Cargo has read it");
    let (own, shared) = (parse(manifest), &parse(WORKSPACE)["workspace"]);
    let mut new = parse("lib = { test = false, doctest = false }");
    for section in ["package", "dependencies"] {
        let resolve = |(key, value): (&String, &Value)| {
            let value = match value.get("workspace") {
                Some(_) if key == "storyloom-story" => parse("path = 'story'").into(),
                Some(_) => shared[section][key].clone(),
                None => value.clone(),
            };
            (key.clone(), value)
        };
        let entries = own[section].as_table().into_iter().flatten();
        new.insert(section.into(), Table::from_iter(entries.map(resolve)).into());
    }
    format!("# Written by `storyloom plugins sdk`.\n\n{new}")
}
