//! `storyloom plugins check`.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use storyloom_runtime::{Error, Finding, Result, Silent, Verdict, running_program};

use crate::{
    console::Console,
    flags::{self, Calling},
};

#[derive(clap::Args)]
#[command(mut_arg("seed", |seed| seed.hide(true)))]
#[command(mut_arg("time_limit", |it| it.help("Fail a check after this long [default: 60]")))]
pub struct Args {
    /// A plugin's library or program, a folder of them, a model's folder, or a plugin's name
    path: PathBuf,
    #[command(flatten)]
    calling: Calling,
    /// Print each check as a JSON object
    #[arg(long)]
    json: bool,
    /// Be the child that runs the one check that is ordered in this folder
    #[arg(long, hide = true)]
    child: Option<PathBuf>,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let mut engine = flags::engine(args.calling.settings())?;
    if let Some(folder) = &args.child {
        engine.subjects(&args.path, &Silent)?;
        return engine.run_check(folder, &args.calling.options());
    }
    let program = running_program()?;
    let child = |folder: &Path| {
        let mut command = Command::new(&program);
        command.args(["plugins", "check", "--child"]).arg(folder).args(env::args_os().skip(3));
        command
    };
    let mut failures = 0;
    for subject in engine.subjects(&args.path, console)? {
        if !args.json {
            console.print(&subject);
        }
        let each = |finding: Finding| {
            failures += usize::from(matches!(finding.verdict, Verdict::Failed { .. }));
            if args.json {
                console.print_json(&finding)
            } else {
                console.print(&describe(&finding))
            }
        };
        console.patiently(|| engine.check_plugin(&subject, child, console, each))?;
    }
    match failures {
        0 => Ok(()),
        1 => Err(Error::input("1 check failed")),
        _ => Err(Error::input(format!("{failures} checks failed"))),
    }
}

fn describe(Finding { check, verdict, .. }: &Finding) -> String {
    let check = check.name();
    match verdict {
        Verdict::Passed => format!("  passed   {check}"),
        Verdict::Skipped { message } => format!("  skipped  {check}: {message}"),
        Verdict::Failed { message, mend } => {
            format!("  FAILED   {check}\n{message}\nto mend: {mend}").replace('\n', "\n           ")
        }
    }
}
