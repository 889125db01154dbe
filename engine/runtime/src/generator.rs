//! A plugin opened on a model or a world, for many requests.

use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use storyloom_compute::Networks;
use storyloom_narrate::Style;
use storyloom_sdk::{Call, Options, RequestKind, Setup, abi::import::Instance};
use storyloom_story::World;

use crate::{
    Assignment, Engine, Error, Observer, Plugin, Result, Settings, Workers,
    error::hint,
    host::{CallHost, Job, Receiver},
    model::{Manifest, Model},
    options,
    worker::Pool,
};

/// What every request has. [`Engine::params`] gives those of the settings.
#[derive(Clone, Debug, Default)]
pub struct Params {
    /// The plugin's options for this request, over those in settings files.
    pub options: Vec<Assignment>,
    /// The same request with the same seed gives the same result.
    pub seed: u64,
    /// How long the request may take. With none, planning has a limit of its own and the rest none.
    pub time_limit: Option<Duration>,
    /// The style to narrate in. With none, that of the settings.
    pub style: Option<Arc<Style>>,
}

/// A generator, ready for any number of requests from any threads.
pub struct Generator {
    name: String,
    plugin: Arc<Plugin>,
    pub(crate) model: Option<Model>,
    pub(crate) world: Option<Arc<World>>,
    pub(crate) settings: Settings,
    instance: Mutex<Option<Arc<Instance>>>,
    networks: Networks,
    /// With this, the plugin runs in workers and `instance` is never opened.
    pool: Option<Pool>,
}

impl Engine {
    /// Opens a model's folder or else the plugin of that name. Only a planner needs a `world`.
    ///
    /// The plugin reads the model or the world in the first request, so that this can be watched
    /// and stopped. To time requests, call [`Generator::prepare`] before them.
    pub fn open(&self, name: &str, world: Option<Arc<World>>) -> Result<Generator> {
        let folder = Path::new(name);
        if let Some(model) = Model::find(folder)? {
            let plugin = self.plugin(&model.plugin).map_err(|error| {
                Error::input(format!("the model {name} cannot be opened: {error}"))
            })?;
            return Ok(Generator { model: Some(model), world, ..self.bare(name, plugin) });
        }
        let plugins = self.plugin_names()?;
        if !plugins.contains(&name.to_lowercase()) {
            return Err(no_generator(name, plugins));
        }
        let plugin = self.plugin(name)?;
        if plugin.answers(RequestKind::Train) {
            return Err(Error::input(format!(
                "{name} needs a model: make one with `storyloom train {name} FILE --out MODEL`, \
                 then use `--generator MODEL`"
            )));
        }
        Ok(Generator { world, ..self.bare(name, plugin) })
    }

    /// A generator with neither a model nor a world.
    pub(crate) fn bare(&self, name: &str, plugin: Arc<Plugin>) -> Generator {
        Generator {
            name: name.to_owned(),
            plugin,
            model: None,
            world: None,
            settings: self.settings.clone(),
            instance: Mutex::default(),
            networks: Networks::new(self.settings.device.unwrap_or_default()),
            pool: None,
        }
    }
}

impl Generator {
    /// The plugin's name or the model's folder, as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The plugin behind it.
    pub fn plugin(&self) -> &Plugin {
        &self.plugin
    }

    /// The folder of its model, if it has one.
    pub fn model(&self) -> Option<&Path> {
        self.model.as_ref().map(|model| model.folder.as_path())
    }

    /// The world that it was opened on.
    pub fn world(&self) -> Option<&World> {
        self.world.as_deref()
    }

    /// The same, to keep.
    pub fn shared_world(&self) -> Option<Arc<World>> {
        self.world.clone()
    }

    /// The same plugin and model, opened on another world.
    pub fn in_world(&self, world: World) -> Self {
        self.reopen(Some(Arc::new(world)), self.pool.as_ref().map(|pool| &pool.workers))
    }

    /// The same generator in child processes, which start when they are needed.
    ///
    /// A request in which the plugin crashes, outlasts its time limit or takes too much memory then
    /// fails alone, and the next gets a new worker.
    pub fn apart(&self, workers: &Workers) -> Self {
        self.reopen(self.world.clone(), Some(workers))
    }

    fn reopen(&self, world: Option<Arc<World>>, workers: Option<&Workers>) -> Self {
        let device = self.settings.device.unwrap_or_default();
        let mut new = Self {
            name: self.name.clone(),
            plugin: self.plugin.clone(),
            model: self.model.clone(),
            world,
            settings: self.settings.clone(),
            instance: Mutex::default(),
            networks: Networks::new(device),
            pool: None,
        };
        new.pool = workers.map(|it| Pool::new(it.clone(), new.plugin.clone(), device, new.setup()));
        new
    }

    /// Has the plugin read its model or world now, and not in the first request.
    pub fn prepare(&self, observer: &dyn Observer) -> Result<()> {
        let Some(pool) = &self.pool else {
            return self.instance(&Job::new(observer, self.settings.time_limit)).map(drop);
        };
        // The limit is on requests, and a worker that has to start again is none's fault.
        let (job, receiver) = (Job::new(observer, None), &mut |_| Err(self.stray_answer()));
        let host = CallHost::new(&job, &self.networks, receiver);
        let outcome = pool.call(None, &host);
        host.finish(&self.name, outcome)
    }

    /// Checks that the plugin answers a request, and returns the options for it.
    pub(crate) fn options(&self, request: RequestKind, params: &Params) -> Result<Options> {
        if !self.plugin.answers(request) {
            let (cannot, instead) = match request {
                RequestKind::Train => ("be trained", "name one that lists `train`"),
                RequestKind::Plan => ("plan", "name one that lists `plan`"),
                RequestKind::Continue if self.plugin.answers(RequestKind::Plan) => (
                    "continue a text without a world",
                    "name one with `--world`, or use a model that `storyloom train` has made",
                ),
                RequestKind::Continue => ("continue a text", USE_A_MODEL),
                RequestKind::Score => ("score a text", USE_A_MODEL),
                RequestKind::Embed => ("embed a text", "use a model whose plugin lists `embed`"),
            };
            return Err(Error::input(format!(
                "{} cannot {cannot}; {instead} (see `storyloom plugins`)",
                self.name
            )));
        }
        options::for_request(self.plugin.declaration(), request, &self.settings, &params.options)
    }

    pub(crate) fn call(&self, call: &Call, job: &Job, receiver: &mut Receiver) -> Result<()> {
        job.go_on()?;
        let host = CallHost::new(job, &self.networks, receiver);
        let outcome = match &self.pool {
            Some(pool) => pool.call(Some(call), &host),
            None => self.instance(job)?.call(call, &host),
        };
        host.finish(&self.name, outcome)
    }

    /// The error for a plugin that broke the rules.
    pub(crate) fn fault(&self, cause: impl Into<String>) -> Error {
        Error::Generator { generator: self.name.clone(), cause: cause.into() }
    }

    pub(crate) fn stray_answer(&self) -> Error {
        self.fault("it gave an answer that was not asked for")
    }

    fn setup(&self) -> Setup {
        let world = self.world.as_deref().filter(|_| self.plugin.answers(RequestKind::Plan));
        Setup { model: self.model().map(Path::to_owned), world: world.cloned() }
    }

    fn instance(&self, job: &Job) -> Result<Arc<Instance>> {
        let mut instance = self.instance.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(instance) = &*instance {
            return Ok(instance.clone());
        }
        if self.model.as_ref().is_some_and(|model| !model.finished) {
            job.observer.log(&format!("the training of {} has not finished", self.name));
        }
        let receiver = &mut |_| Err(self.stray_answer());
        let host = CallHost::new(job, &self.networks, receiver);
        let outcome = self.plugin.table.create(&self.setup(), &host);
        Ok(instance.insert(Arc::new(host.finish(&self.name, outcome)?)).clone())
    }
}

/// The error for a name that is neither a model's nor one of the `plugins`.
fn no_generator(name: &str, plugins: Vec<String>) -> Error {
    let folder = Path::new(name);
    Error::input(if folder.is_dir() {
        format!("{name} is not a model: it has no {}; `storyloom train` makes one", Manifest::FILE)
    } else if folder.exists() {
        format!(
            "{name} is a file, and a generator is a model's folder or a plugin's name; \
             `--plugin-dir` says where plugins are"
        )
    } else if name.contains(std::path::is_separator) {
        format!("there is no model at {name}")
    } else {
        let known = [Model::names_in(Path::new(".")), plugins].concat();
        let hint = hint(name, &Vec::from_iter(known.iter().map(String::as_str)), "generators here");
        format!("there is no model's folder or plugin called `{name}`{hint}")
    })
}

const USE_A_MODEL: &str = "make a model with `storyloom train PLUGIN FILE --out MODEL`, then use \
                           `--generator MODEL`";
