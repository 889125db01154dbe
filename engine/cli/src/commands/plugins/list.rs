//! `storyloom plugins` alone: the list.

use std::borrow::Cow;

use serde::Serialize;
use storyloom_runtime::{Plugin, Result, accepted};
use storyloom_sdk::{Declaration, OptionSpec, RequestKind};
use storyloom_story::Problems;

use crate::{
    console::Console,
    flags::{self, Loading},
};

#[derive(clap::Args)]
pub struct Listing {
    #[command(flatten)]
    loading: Loading,
    /// Print each plugin as a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    declaration: &'a Declaration,
    path: Cow<'a, str>,
}

pub fn run(args: &Listing, console: &Console) -> Result<()> {
    let engine = flags::engine(args.loading.settings())?;
    let mut problems = Vec::new();
    for plugin in engine.plugins(console)? {
        match plugin {
            Ok(plugin) if args.json => console.print_json(&Record {
                declaration: plugin.declaration(),
                path: plugin.path().to_string_lossy(),
            }),
            Ok(plugin) => console.print(&describe(&plugin)),
            Err(error) => problems.extend(error.problems()),
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(Problems(problems).into()) }
}

fn describe(plugin: &Plugin) -> String {
    let Declaration { name, version, about, requests, options, .. } = plugin.declaration();
    let Declaration { looks_back, resumes, extends, .. } = *plugin.declaration();
    let flags = [(looks_back, "--before"), (resumes, "--resume"), (extends, "--from")];
    let flags = Vec::from_iter(flags.into_iter().filter_map(|(takes, flag)| takes.then_some(flag)));
    let takes =
        if flags.is_empty() { String::new() } else { format!("  takes: {}\n", flags.join(", ")) };
    let file = if plugin.is_program() { "program" } else { "library" };
    format!(
        "{name} {version}: {about}\n  {file}: {}\n  answers: {}\n{takes}{}",
        plugin.path().display(),
        names(requests),
        options.iter().map(describe_option).collect::<String>()
    )
}

fn describe_option(OptionSpec { name, accepts, default, help, requests }: &OptionSpec) -> String {
    let default = default.as_ref().map_or_else(String::new, |value| format!("; default {value}"));
    format!(
        "  --set {name}  ({}{default}; for {})\n      {help}\n",
        accepted(accepts),
        names(requests)
    )
}

fn names(requests: &[RequestKind]) -> String {
    Vec::from_iter(requests.iter().map(|request| request.name())).join(", ")
}
