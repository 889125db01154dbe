//! The settings, the world and the generators, as they were at one good save.

use std::{fs, path::Path, sync::Arc};

use storyloom_narrate::Style;
use storyloom_runtime::{Engine, Error, Generator, Params, Result, Settings};
use storyloom_script::{Options, Sources};
use storyloom_story::{Problem, World};

use super::{Offered, Texts};
use crate::{
    Config, limits,
    reply::{self, Refusal},
};

#[derive(Clone)]
pub struct Edition {
    /// How many times the files have been read with no mistake.
    pub number: u64,
    pub engine: Arc<Engine>,
    /// None if the server was given none, or it has had mistakes from the start.
    pub world: Option<Arc<World>>,
    /// What is wrong with the files as they are now.
    pub problems: Vec<Problem>,
    /// The files as they were for `world`, and as they are for `problems`.
    pub texts: Arc<Texts>,
    pub drafts: Arc<Texts>,
    pub generators: Vec<Arc<Offered>>,
    style: Option<Arc<Style>>,
    /// The settings files that `engine` was made from.
    settings: Sources,
}

impl Edition {
    /// The settings alone.
    pub(super) fn blank(config: &Config) -> Result<Self> {
        Ok(Self {
            number: 0,
            settings: settings_files(config),
            engine: Arc::new(Engine::new(
                config.bundle,
                config.flags.clone().load(script(config))?,
            )),
            world: None,
            problems: Vec::new(),
            texts: Arc::default(),
            drafts: Arc::default(),
            generators: Vec::new(),
            style: None,
        })
    }

    /// The next edition, whose generators are still this one's. The files that it reads or looks
    /// for are added to `sources`.
    pub(super) fn reread(&self, config: &Config, sources: &mut Sources) -> Result<Self> {
        let settings = settings_files(config);
        sources.extend(settings.clone());
        // An engine loads plugins for good, so there is a new one only for new settings.
        let mut next = if settings == self.settings { self.clone() } else { Self::blank(config)? };
        let sandbox = Options {
            cancel: config.stop.clone(),
            print: config.log.clone(),
            ..Options::default()
        };
        let style = next.engine.style(None, &sandbox, sources);
        if let Some(files) = &config.world {
            let opened = next.engine.world(&files.name, files.problem.as_deref(), &sandbox);
            let opened = opened.with_words(files.words.as_deref(), &sandbox);
            sources.extend(opened.sources);
            next.world = Some(Arc::new(opened.world?));
        }
        next.texts = Arc::new(Texts::read(sources, config.bundle));
        Ok(Self { number: self.number + 1, style: Some(style?), problems: Vec::new(), ..next })
    }

    /// This edition, kept in place of one that could not be read.
    pub(super) fn despite(&self, error: &Error, config: &Config, sources: &Sources) -> Self {
        let problems = error.problems();
        problems.iter().for_each(|problem| (config.log)(&format!("error: {problem}")));
        Self { problems, drafts: Arc::new(Texts::read(sources, config.bundle)), ..self.clone() }
    }

    /// Opens on this world the generators that were named, the `models` that were trained here,
    /// and the usual planner if none of those plans.
    pub(super) fn with_generators(self, config: &Config, models: &Path) -> Result<Self> {
        let open = |name: &str| self.engine.open(name, self.world.clone());
        let named = match &config.generators[..] {
            [] => self.engine.settings().generator.as_slice(),
            named => named,
        };
        let mut opened = named.iter().map(|name| open(name)).collect::<Result<Vec<_>>>()?;
        let mut trained = Vec::from_iter(fs::read_dir(models).into_iter().flatten().flatten());
        trained.retain(|entry| entry.path().is_dir());
        trained.sort_by_key(|entry| entry.file_name());
        for entry in trained {
            match open(&entry.path().to_string_lossy()) {
                Ok(model) => opened.push(model),
                Err(error) => (config.log)(&format!("a trained model is not offered: {error}")),
            }
        }
        if self.world.is_some() && !opened.iter().any(Generator::plans) {
            opened.push(open(Settings::default().generator())?);
        }
        if let Some(idle) = opened.iter().find(|it| it.plans() && config.world.is_none()) {
            let name = idle.name();
            return Err(Error::Usage(format!("{name} plans, so it needs a WORLD to be served")));
        }
        opened.retain(|it| !it.plans() || self.world.is_some());

        let mut generators: Vec<Arc<Offered>> = Vec::new();
        for generator in opened {
            let id = Offered::id(&generator, |id| generators.iter().any(|it| it.id == id));
            let earlier = self.generators.iter().find(|it| it.id == id).map(Arc::as_ref);
            generators.push(Arc::new(Offered::new(id, &generator, earlier, config)));
        }
        Ok(Self { generators, ..self })
    }

    /// The generator of this id, or with none the first. No other name is ever opened.
    pub fn generator(&self, id: Option<&str>) -> reply::Result<Arc<Offered>> {
        let found = self.generators.iter().find(|it| id.is_none_or(|id| it.id == id));
        found.cloned().ok_or_else(|| {
            let ids = Vec::from_iter(self.generators.iter().map(|it| it.id.as_str()));
            Refusal::invalid(match &ids[..] {
                [] => "there is no generator yet; train one, or serve a world".to_owned(),
                ids => format!("there is no such generator; there are {}", ids.join(", ")),
            })
        })
    }

    /// The same, but with none the first that plans, if any does.
    pub fn planner(&self, id: Option<&str>) -> reply::Result<Arc<Offered>> {
        let planner = self.generators.iter().find(|it| it.plans());
        self.generator(id.or(planner.map(|it| it.id.as_str())))
    }

    /// The settings' seed, time limit and style.
    pub fn params(&self) -> Params {
        let params = self.engine.params();
        let time_limit = params.time_limit.or(Some(limits::GENERATING));
        Params { time_limit, style: self.style.clone(), ..params }
    }
}

fn script(config: &Config) -> Option<&Path> {
    config.world.as_ref().map(|world| world.name.as_path())
}

fn settings_files(config: &Config) -> Sources {
    let mut files = Sources::default();
    Settings::files(script(config)).iter().flatten().for_each(|file| files.note(file));
    files
}
