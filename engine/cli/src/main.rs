//! The `storyloom` command: it parses flags, calls the runtime, prints and exits.
#![forbid(unsafe_code)]

mod commands;
mod console;
mod flags;
mod progress;
mod report;
mod signals;
mod watch;

use std::process::ExitCode;

use clap::Parser;
use commands::{check, corpus, embed, eval, plugins, quest, score, suggest, tell, train, worker};
use console::Console;
use storyloom_author::record;

/// A narrative engine: it plans stories in scripted worlds, learns from corpora, and compares
/// generators.
#[derive(Parser)]
#[command(name = "storyloom", version, after_help = EXIT_CODES)]
enum Command {
    /// Start a new world, with definitions for completion in an editor
    New(commands::new::Args),
    /// Tell a story of a world, or have a text model write one
    Tell(tell::Args),
    /// Check a world, say why it has no story, or check whether a story is valid in it
    Check(check::Args),
    /// Play one character of a world, while the others act on their own motives
    Play(commands::play::Args),
    /// Write a world's stories as JSON, a branching story in ink or Twee, or a plan as SVG or DOT
    Export(commands::export::Args),
    /// List a story's QUEST questions and answers, answer one, or draw its structure
    Quest(quest::Args),
    /// Show what a corpus holds and how it is read, or split it
    Corpus(corpus::Args),
    /// Train a model on a corpus
    Train(train::Args),
    /// Suggest the next sentence, the one before a text, or one for a gap
    Suggest(suggest::Args),
    /// Score stories under a model
    Score(score::Args),
    /// Print a model's state after each story, as a vector
    Embed(embed::Args),
    /// Run a Lua protocol that evaluates generators
    Eval(eval::Args),
    /// Open the studio in a browser, and serve its JSON API
    Serve(commands::serve::Args),
    /// List the generator plugins with their options, start a new one, or check one
    Plugins(plugins::Args),
    /// Print a script that completes these commands in a shell
    Completions(commands::completions::Args),
    /// Run one plugin for another storyloom process
    #[command(hide = true)]
    Worker(worker::Args),
}

const EXIT_CODES: &str = "\
Exit codes:
    0  Done
    1  Bad input, an invalid story, or a failure
    2  Wrong use of the command
    3  Proven: no story exists
    4  A limit ran out first; a story may exist
  130  Interrupted; what was found or trained so far is kept";

fn main() -> ExitCode {
    let command = Command::parse();
    // The console starts a thread, which would take the signals that a worker blocks.
    if matches!(command, Command::Worker(_)) {
        signals::block();
    }
    let console = &Console::new();
    let outcome = match command {
        Command::New(args) => commands::new::run(&args, console),
        Command::Tell(args) => tell::run(&args, console),
        Command::Check(args) => check::run(&args, console),
        Command::Play(args) => commands::play::run(&args, console),
        Command::Export(args) => commands::export::run(&args, console),
        Command::Quest(args) => quest::run(&args, console),
        Command::Corpus(args) => corpus::run(&args, console),
        Command::Train(args) => train::run(&args, console),
        Command::Suggest(args) => suggest::run(&args, console),
        Command::Score(args) => score::run(&args, console),
        Command::Embed(args) => embed::run(&args, console),
        Command::Eval(args) => eval::run(&args, console),
        Command::Serve(args) => commands::serve::run(&args, console),
        Command::Plugins(args) => plugins::run(&args, console),
        Command::Completions(args) => commands::completions::run(&args, console),
        Command::Worker(args) => worker::run(&args),
    };
    let code = match console.finish(outcome) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::show(&error, &**console);
            report::exit_code(&error).into()
        }
    };
    signals::obey_termination();
    code
}
