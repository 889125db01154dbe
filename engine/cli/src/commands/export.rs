//! `storyloom export`.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use storyloom_author::export::{Export, Format, Shape};
use storyloom_runtime::{Engine, Error, Observer, Params, Result, Settings, replace_file};
use storyloom_script::Sources;

use crate::{
    console::Console,
    flags::{self, Budget, Calling, Choosing, Framing, Wording},
    watch,
};

#[derive(clap::Args)]
#[command(after_help = flags::bundled("worlds", storyloom_bundle::BUNDLE.worlds))]
pub struct Args {
    /// A Lua file, a PDDL domain, or the name of a bundled world
    world: PathBuf,
    /// json, ink, twee, svg or dot [default: as the name of --out says, or json]
    #[arg(long, value_name = "FORMAT")]
    format: Option<Format>,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The character who makes the choices [default: the world's `player`]
    #[arg(long = "as", value_name = "NAME")]
    player: Option<String>,
    /// The most choices that a reader makes [default: 4]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// The most moves on offer at each choice [default: 3]
    #[arg(long, value_name = "N")]
    choices: Option<usize>,
    #[command(flatten)]
    budget: Budget,
    /// The one story, as `check` reads it [default: the one that `tell` gives]
    #[arg(long, value_name = "FILE")]
    story: Option<PathBuf>,
    /// The ending of the one story [default: the best that can be reached]
    #[arg(long, value_name = "NAME", conflicts_with = "story")]
    ending: Option<String>,
    #[command(flatten)]
    framing: Framing,
    #[command(flatten)]
    wording: Wording,
    #[command(flatten)]
    choosing: Choosing,
    #[command(flatten)]
    calling: Calling,
}

pub fn run(args: &Args, console: &Arc<Console>) -> Result<()> {
    let format = args.format()?;
    let (generator, style) = (args.choosing.generator.clone(), args.wording.style.clone());
    let flags = Settings { generator, style, rules: args.framing.rules, ..args.calling.settings() };
    let mut engine = Engine::new(storyloom_bundle::BUNDLE, Settings::default());
    let (mut sources, sandbox) = (Sources::default(), console.sandbox());
    watch::configure(&mut engine, Some(&args.world), &flags, &mut sources)?;
    let opened =
        args.wording.world(&engine, &args.world, args.framing.problem.as_deref(), &sandbox);
    sources.extend(opened.sources);
    let world = Arc::new(opened.world?);
    let style = engine.style(None, &sandbox, &mut sources)?;
    if let Some(out) = &args.out {
        may_write(out, sources.paths().chain(args.story.as_deref()))?;
    }

    let usual = Shape::default();
    let export = Export {
        engine: &engine,
        planner: Arc::new(engine.open(engine.settings().generator(), Some(world))?),
        params: Params { style: Some(style), ..args.calling.params(&engine) },
        story: args.story.as_deref(),
        ending: args.ending.clone(),
        player: args.player.as_deref(),
        shape: Shape {
            depth: args.depth.unwrap_or(usual.depth),
            choices: args.choices.unwrap_or(usual.choices),
        },
        budget: args.budget.nodes,
    };
    let text = console.patiently(|| export.write(format, &**console))?;
    match &args.out {
        Some(out) => {
            replace_file(out, &text)?;
            console.log(&format!("wrote {}", out.display()));
        }
        None => console.print(text.trim_end_matches('\n')),
    }
    Ok(())
}

impl Args {
    /// The format, if every flag that was given bears on it.
    fn format(&self) -> Result<Format> {
        let format = match (self.format, &self.out) {
            (Some(format), _) => format,
            (None, None) => Format::Json,
            (None, Some(out)) => Format::of_file(out).ok_or_else(|| {
                let all = Format::ALL.map(Format::name).join(", ");
                let out = out.display();
                Error::Usage(format!("the name {out} gives no format; `--format` takes {all}"))
            })?,
        };
        let (shapes, tells) = (format.has_branches(), format.has_story());
        let idle = [
            ("--as", self.player.is_some() && !shapes),
            ("--depth", self.depth.is_some() && !shapes),
            ("--choices", self.choices.is_some() && !shapes),
            ("--story", self.story.is_some() && !tells),
            ("--ending", self.ending.is_some() && !tells),
        ];
        let holds = if shapes { "a branching story" } else { "one story" };
        idle.iter().find(|it| it.1).map_or(Ok(format), |(flag, _)| {
            Err(Error::Usage(format!("{format} holds {holds}, so `{flag}` does not apply")))
        })
    }
}

/// Refuses, before any work is done, a file that cannot be written or that must not be.
fn may_write<'a>(out: &Path, mut inputs: impl Iterator<Item = &'a Path>) -> Result<()> {
    let real = out.canonicalize().ok();
    let is_world = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        ["lua", "pddl"].iter().any(|it| extension.eq_ignore_ascii_case(it))
    };
    let folder = out.parent().filter(|it| !it.as_os_str().is_empty());
    let fault = if real.is_some() && inputs.any(|it| it.canonicalize().ok() == real) {
        "the export is made from it"
    } else if is_world(out) || real.as_deref().is_some_and(is_world) {
        "that is the name of a world"
    } else if out.exists() && !out.is_file() {
        "it is not a plain file"
    } else if folder.is_some_and(|it| !it.is_dir()) {
        "its folder does not exist"
    } else {
        return Ok(());
    };
    Err(Error::input(format!("cannot write {}: {fault}", out.display())))
}
