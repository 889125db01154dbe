//! `storyloom tell`.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use storyloom_runtime::{Engine, Observer, Params, Result, Settings, Story, StoryRecord, Tell};

use crate::{
    console::Console,
    flags::{self, Calling, Choosing, Framing, Shaping, Wording},
    record,
    watch::{self, Run},
};

#[derive(clap::Args)]
#[command(after_help = flags::bundled("worlds", storyloom_bundle::BUNDLE.worlds))]
pub struct Args {
    /// A Lua file, a PDDL domain, or the name of a bundled world
    world: Option<PathBuf>,
    #[command(flatten)]
    framing: Framing,
    /// The one ending to reach [default: the best that can be]
    #[arg(long, value_name = "NAME", requires = "world")]
    ending: Option<String>,
    #[command(flatten)]
    shaping: Shaping,
    #[command(flatten)]
    wording: Wording,
    #[command(flatten)]
    choosing: Choosing,
    /// How many stories
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = flags::count())]
    count: usize,
    /// The text that a text model goes on from
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    opening: Option<String>,
    /// How many sentences a text model may add
    #[arg(long, value_name = "N", value_parser = flags::count())]
    #[arg(default_value_t = Tell::default().max_sentences)]
    max_sentences: usize,
    /// Tell again whenever the world, a file that it requires, its words, the style, the history or the settings are saved
    #[arg(long, requires = "world")]
    watch: bool,
    #[command(flatten)]
    calling: Calling,
    /// Print each story as a JSON object, with its steps, links and frames
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Arc<Console>) -> Result<()> {
    let generator = args.choosing.generator.clone();
    let style = args.wording.style.clone();
    let flags = Settings { generator, style, rules: args.framing.rules, ..args.calling.settings() };
    watch::run(args.world.as_deref(), &flags, args.watch, console, |engine, run| {
        tell(args, engine, run, console)
    })
}

fn tell(args: &Args, engine: &Engine, run: &mut Run, console: &Arc<Console>) -> Result<()> {
    args.shaping.history.iter().for_each(|file| run.sources.note(file));
    let (mut world, mut style) = (None, None);
    if let Some(name) = &args.world {
        let opened =
            args.wording.world(engine, name, args.framing.problem.as_deref(), &console.sandbox());
        run.sources.extend(opened.sources);
        let opened_style = engine.style(None, &console.sandbox(), &mut run.sources);
        world = Some(Arc::new(opened.world?));
        style = Some(opened_style?);
    }
    let generator = engine.open(engine.settings().generator(), world.clone())?;
    if world.is_some() && !generator.plans() && !args.json {
        console.log(&format!("{} does not plan, so it is not held to the world; `--json` shows the events that its text tells", generator.name()));
    }

    let tell = Tell {
        count: args.count,
        constraints: args.shaping.constraints(),
        ending: args.ending.clone(),
        history: args.shaping.history(),
        opening: args.opening.clone().unwrap_or_default(),
        max_sentences: args.max_sentences,
        ..Tell::default()
    };
    let mut separator = "";
    let print = |story: Story| {
        if args.json {
            console.print_json(&StoryRecord::new(story, world.as_deref()));
        } else {
            console.print(&format!("{separator}{}", story.text.trim_end()));
            separator = "\n* * *\n\n";
        }
    };
    let params = Params { style, ..args.calling.params(engine) };
    let told = run
        .request(|| storyloom_author::tell(engine, &generator, &tell, &params, &**console, print));
    let Some(diagnosis) = told? else { return Ok(()) };
    let outcome = diagnosis.outcome();
    if outcome.is_ok() {
        console.log(&diagnosis.to_string());
    } else if args.json {
        console.print_json(&BTreeMap::from([("diagnosis", record::diagnosis(&diagnosis))]));
    }
    outcome
}
