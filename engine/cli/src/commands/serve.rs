//! `storyloom serve`.

use std::{
    env, io,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::PathBuf,
    sync::Arc,
};

use storyloom_runtime::{Engine, Error, Observer, Result, Settings, running_program};
use storyloom_studio::{Access, Config, Server, Site, Trainer, WorldFiles, learn};

use super::worker::Working;
use crate::{
    console::Console,
    flags::{self, Calling, Framing, Wording},
};

#[derive(clap::Args)]
#[command(after_help = flags::bundled("worlds", storyloom_bundle::BUNDLE.worlds))]
#[command(mut_arg("time_limit", |it| it.help("Stop a request after this long [default: 30]")))]
pub struct Args {
    /// A Lua file, a PDDL domain, or the name of a bundled world
    world: Option<PathBuf>,
    #[command(flatten)]
    framing: Framing,
    #[command(flatten)]
    wording: Wording,
    /// A model's folder, or the name of a plugin that needs no model; may be repeated
    #[arg(long, short, value_name = "G")]
    generator: Vec<String>,
    /// Open the study that a protocol defines: a Lua file, believability or writing; may be repeated
    #[arg(long, value_name = "PROTOCOL")]
    study: Vec<PathBuf>,
    /// The port to listen on; 0 for any that is free
    #[arg(long, value_name = "N", default_value_t = 7850)]
    port: u16,
    /// The address to listen on. Any but a loopback one, such as 0.0.0.0, opens the server to others
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// Where others reach the server, by a name or through a proxy or tunnel; may be repeated
    #[arg(long, value_name = "URL")]
    public_url: Vec<Site>,
    /// Let a browser game at this site call the game API; may be repeated
    #[arg(long, value_name = "URL")]
    allow_origin: Vec<Site>,
    /// Ask for a token even on loopback, as on a machine that others use
    #[arg(long)]
    require_token: bool,
    /// Where stories and trained models are kept [default: storyloom/studio in your data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    #[command(flatten)]
    calling: Calling,
    #[command(flatten)]
    working: Working,
    /// Train one model for the server that has these same arguments
    #[arg(long, hide = true)]
    as_trainer: bool,
}

fn address(text: &str) -> std::result::Result<IpAddr, &'static str> {
    match text.trim_matches(['[', ']']) {
        name if name.eq_ignore_ascii_case("localhost") => Ok(Ipv4Addr::LOCALHOST.into()),
        text => text.parse().map_err(|_| "write an IP address; a name goes in `--public-url`"),
    }
}

pub fn run(args: &Args, console: &Arc<Console>) -> Result<()> {
    let flags = flags(args)?;
    if args.as_trainer {
        return learn(engine(flags, args)?, io::BufReader::new(io::stdin()), io::stdout());
    }
    let mut arguments = Vec::from_iter(env::args_os().skip(1));
    arguments.insert(1, "--as-trainer".into());
    let server = Server::open(Config {
        bundle: storyloom_bundle::BUNDLE,
        flags,
        world: args.world.clone().map(|name| WorldFiles {
            name,
            problem: args.framing.problem.clone(),
            words: args.wording.words.clone(),
        }),
        generators: args.generator.clone(),
        studies: args.study.clone(),
        study_options: args.calling.options(),
        data: args.data.clone(),
        access: Access {
            address: SocketAddr::new(args.host, args.port),
            public: args.public_url.clone(),
            games: args.allow_origin.clone(),
            require_token: args.require_token,
        },
        workers: args.working.workers()?,
        trainer: Trainer { program: running_program()?, arguments },
        log: console.sandbox().print,
        stop: console.stop.clone(),
    })?;
    console.patiently(|| {
        let (address, folder) = (server.address(), server.folder().display());
        console.log(&format!("listening on {address}, with its data in {folder}; Ctrl-C stops"));
        server.announcements().iter().for_each(|line| console.log(line));
        console.print(&server.link());
        Ok(server.run()?)
    })
}

fn engine(flags: Settings, args: &Args) -> Result<Engine> {
    Ok(Engine::new(storyloom_bundle::BUNDLE, flags.load(args.world.as_deref())?))
}

/// An option that names no plugin is the one study's, or with no study the one generator's.
fn flags(args: &Args) -> Result<Settings> {
    let style = args.wording.style.clone();
    let mut flags = Settings { style, rules: args.framing.rules, ..args.calling.settings() };
    let options = args.calling.options();
    if options.is_empty() || args.study.len() == 1 {
        return Ok(flags);
    } else if args.study.len() > 1 {
        let advice =
            "with several studies, set their options under `[protocols.NAME]` in storyloom.toml";
        return Err(Error::Usage(advice.to_owned()));
    }
    let engine = engine(flags.clone(), args)?;
    let generator = match &args.generator[..] {
        [] => engine.open(engine.settings().generator(), None)?,
        [only] => engine.open(only, None)?,
        _ => {
            let advice = "with several generators, write `--set PLUGIN.OPTION=VALUE`";
            return Err(Error::Usage(advice.to_owned()));
        }
    };
    let plugin = generator.plugin().declaration().name.to_lowercase();
    flags.overrides.entry(plugin).or_default().extend(options);
    Ok(flags)
}
