//! `storyloom worker`: one generator in a process of its own. Only the engine runs it.

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::PathBuf,
};

use storyloom_runtime::{DeviceChoice, Error, Result, Workers, running_program, serve};

#[derive(clap::Args)]
pub struct Args {
    /// A plugin's library
    library: PathBuf,
    /// Where networks run
    device: DeviceChoice,
}

/// For a command that runs generators in workers.
#[derive(clap::Args)]
pub struct Working {
    /// How many worker processes share the cores [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    workers: Option<u16>,
    /// End a worker that takes more memory than this
    #[arg(long, value_name = "MIB", default_value_t = Workers::MEMORY_LIMIT)]
    memory_limit: u64,
}

impl Working {
    pub fn workers(&self) -> Result<Workers> {
        let count = self.workers.and_then(|count| NonZeroUsize::new(count.into()));
        Ok(Workers { memory_limit: self.memory_limit, ..workers(count)? })
    }
}

/// Workers that are this very program.
pub fn workers(count: Option<NonZeroUsize>) -> Result<Workers> {
    Ok(Workers::new(running_program()?, vec!["worker".into()], count))
}

pub fn run(args: &Args) -> Result<()> {
    let output = seclude().map_err(Error::file("standard output"))?;
    serve(&args.library, args.device, io::stdin().lock(), output)
}

/// Takes standard output for the engine's messages, and sends what a plugin prints to standard error.
#[cfg(unix)]
fn seclude() -> io::Result<impl Write + Send + 'static> {
    use std::{fs::File, os::fd::AsFd};

    let output = io::stdout().as_fd().try_clone_to_owned()?;
    nix::unistd::dup2_stdout(io::stderr())?;
    Ok(File::from(output))
}

#[cfg(not(unix))]
fn seclude() -> io::Result<impl Write + Send + 'static> {
    Ok(io::stdout())
}
