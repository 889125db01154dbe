//! `storyloom completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use storyloom_runtime::Result;

use crate::{Command, console::Console};

#[derive(clap::Args)]
pub struct Args {
    /// The shell that is to read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    // The generators would offer hidden commands too.
    let all = Command::command();
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut command =
        clap::Command::new("storyloom").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "storyloom", &mut script);
    console.print(String::from_utf8_lossy(&script).trim_end());
    Ok(())
}
