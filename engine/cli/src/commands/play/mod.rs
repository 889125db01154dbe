//! `storyloom play`: one loop over the lines that are typed and the worlds that are saved.

mod lines;
mod terminal;

use std::{
    io::{self, BufRead, IsTerminal, Read},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::{self, SyncSender},
    },
    thread,
};

use storyloom_play::{Game, Lapse, Save, Stage};
use storyloom_runtime::{Engine, Error, Params, Result, Settings};
use storyloom_script::{Sources, Wake};

use crate::{
    console::Console,
    flags::{self, Budget, Calling, Choosing, Framing, Wording},
    watch,
};

/// The longest line, in bytes: one that loads the largest save.
const LONGEST_LINE: usize = Save::MOST_BYTES + 1024;

#[derive(clap::Args)]
#[command(after_help = flags::bundled("worlds", storyloom_bundle::BUNDLE.worlds))]
pub struct Args {
    /// A Lua file, a PDDL domain, or the name of a bundled world
    world: PathBuf,
    /// The character to play [default: the world's `player`]
    #[arg(long = "as", value_name = "NAME", conflicts_with = "load")]
    player: Option<String>,
    /// Go on from a saved game
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    load: Option<PathBuf>,
    /// Replay the game whenever the world is saved [default: at a terminal, if the world is a file]
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    framing: Framing,
    #[command(flatten)]
    wording: Wording,
    #[command(flatten)]
    choosing: Choosing,
    #[command(flatten)]
    calling: Calling,
    /// Read a request as JSON from each line, and reply with a line of JSON
    #[arg(long)]
    json: bool,
}

/// A way for a player to see a game and act in it.
trait Screen {
    /// Shows a game that has been opened or loaded.
    fn begin(&mut self, game: &Game, lapse: Option<Lapse>) -> Result<()>;

    /// Does what a line asks, and says whether to go on.
    fn line(&mut self, game: &mut Game, line: Result<String>) -> bool;

    /// Shows the game in its edited world, or why it is still in the old one.
    fn reloaded(&mut self, game: &Game, outcome: Result<Option<Lapse>>);
}

enum Input {
    Line(Result<String>),
    World(Result<Arc<Stage>>),
    End,
}

pub fn run(args: &Args, console: &Arc<Console>) -> Result<()> {
    let (generator, style) = (args.choosing.generator.clone(), args.wording.style.clone());
    let flags = Settings { generator, style, rules: args.framing.rules, ..args.calling.settings() };
    if args.watch {
        watch::needs_file(&args.world, &flags)?;
    }
    let at_terminal = io::stdin().is_terminal() && !args.json;
    let watching = args.watch || at_terminal && args.world.is_file();

    let mut engine = Engine::new(storyloom_bundle::BUNDLE, Settings::default());
    let mut sources = Sources::default();
    let stage = args.stage(&flags, &mut engine, &mut sources, console)?;
    let (mut game, lapse) = match &args.load {
        Some(file) => Game::load(&stage, &Save::read(file)?)?,
        None => (Game::new(&stage, args.player.as_deref(), engine.params().seed)?, None),
    };
    drop(stage);
    let mut screen: Box<dyn Screen> = match args.json {
        true => Box::new(lines::Lines { console }),
        false => Box::new(terminal::Terminal::new(console, args)),
    };
    screen.begin(&game, lapse)?;

    let ((sender, inputs), done) = (mpsc::sync_channel(0), AtomicBool::new(false));
    // Nothing can interrupt a read, so this thread is left to end with the process.
    let lines = sender.clone();
    thread::spawn(move || read_lines(&lines));
    thread::scope(|scope| {
        if watching {
            scope.spawn(|| {
                while let Ok(Wake::Changed(_)) = engine.wait_for_change(&sources, &done, &**console)
                {
                    sources = Sources::default();
                    let stage = args.stage(&flags, &mut engine, &mut sources, console);
                    _ = sender.send(Input::World(stage));
                }
            });
        }
        for input in inputs {
            let goes_on = match input {
                Input::Line(line) => screen.line(&mut game, line),
                Input::World(stage) => {
                    let outcome = stage.and_then(|stage| game.reload(&stage));
                    screen.reloaded(&game, outcome);
                    true
                }
                Input::End => false,
            };
            if !goes_on || console.is_over() {
                break;
            }
        }
        done.store(true, SeqCst);
    });
    Ok(())
}

impl Args {
    /// Reads the settings, the world and the style, and notes their files in `sources`.
    fn stage(
        &self,
        flags: &Settings,
        engine: &mut Engine,
        sources: &mut Sources,
        console: &Arc<Console>,
    ) -> Result<Arc<Stage>> {
        watch::configure(engine, Some(&self.world), flags, sources)?;
        let sandbox = console.sandbox();
        let opened =
            self.wording.world(engine, &self.world, self.framing.problem.as_deref(), &sandbox);
        sources.extend(opened.sources);
        let style = engine.style(None, &sandbox, sources);
        let planner = engine.open(engine.settings().generator(), Some(Arc::new(opened.world?)))?;
        let params = Params { style: Some(style?), ..self.calling.params(engine) };
        Stage::new(Arc::new(planner), &params, self.budget.nodes)
    }
}

fn read_lines(to: &SyncSender<Input>) {
    let mut input = io::stdin().lock();
    loop {
        let mut bytes = Vec::new();
        let line = match input.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut bytes) {
            Ok(0) | Err(_) => break,
            Ok(LONGEST_LINE) if !bytes.ends_with(b"\n") => {
                _ = input.skip_until(b'\n');
                Err(Error::input(format!("a line has at most {} MiB", LONGEST_LINE >> 20)))
            }
            Ok(_) => String::from_utf8(bytes).map_err(|_| Error::input("the line is not UTF-8")),
        };
        let line = line.map(|line| line.trim_start_matches('\u{feff}').trim().to_owned());
        if to.send(Input::Line(line)).is_err() {
            return;
        }
    }
    _ = to.send(Input::End);
}
