//! `storyloom plugins`.

mod check;
mod list;

use std::path::PathBuf;

use storyloom_bundle::{Language, new_plugin, write_sdk};
use storyloom_runtime::{Observer, Result};

use crate::console::Console;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    list: list::Listing,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Start a generator of your own, which works at once
    New {
        /// Its name, and its new folder
        name: PathBuf,
        /// rust, c or python
        #[arg(long, default_value = "rust")]
        language: Language,
    },
    /// Test whether a plugin keeps the rules
    Check(check::Args),
    /// Write the SDK's Rust crates and C header into a new folder
    Sdk {
        /// The folder
        folder: PathBuf,
    },
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    match &args.action {
        None => list::run(&args.list, console),
        Some(Action::Check(args)) => check::run(args, console),
        Some(Action::New { name, language }) => {
            let commands = new_plugin(name, *language)?.join("\n  ");
            console.log(&format!("made {}; in that folder, run:\n  {commands}", name.display()));
            Ok(())
        }
        Some(Action::Sdk { folder }) => {
            write_sdk(folder).map(|()| console.log(&format!("the SDK is in {}", folder.display())))
        }
    }
}
