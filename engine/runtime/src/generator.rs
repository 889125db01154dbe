//! A plugin opened on a model or a world, for many requests.

use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use storyloom_compute::Networks;
use storyloom_narrate::Style;
use storyloom_sdk::{
    Call, Options, RequestKind, Setup,
    abi::import::{self, Instance},
};
use storyloom_story::World;

use crate::{
    Assignment, Engine, Error, Observer, Plugin, Result, Settings, Silent, Workers,
    error::hint,
    host::{CallHost, Job, Receiver},
    model::{Manifest, Model},
    options,
    plugins::{Code, Found, Latest},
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
    latest: Arc<Latest>,
    pub(crate) model: Option<Model>,
    pub(crate) world: Option<Arc<World>>,
    pub(crate) settings: Settings,
    workers: Option<Workers>,
    /// The build that the last request used.
    running: Mutex<Option<Arc<Running>>>,
}

/// One build of the plugin, opened on the generator's model or world.
pub(crate) struct Running {
    plugin: Arc<Plugin>,
    runner: Runner,
    networks: Networks,
}

enum Runner {
    Here(import::Plugin, Mutex<Option<Arc<Instance>>>),
    Apart(Box<Pool>),
}

impl Engine {
    /// Opens a model's folder or else the plugin of that name. Only a planner needs a `world`.
    ///
    /// The plugin reads the model or the world in the first request, so that this can be watched
    /// and stopped. To time requests, call [`Generator::prepare`] before them.
    pub fn open(&self, name: &str, world: Option<Arc<World>>) -> Result<Generator> {
        let folder = Path::new(name);
        if let Some(model) = Model::find(folder)? {
            let plugin = self.latest(&model.plugin).map_err(|error| {
                Error::input(format!("the model {name} cannot be opened: {error}"))
            })?;
            return Ok(Generator { model: Some(model), world, ..self.bare(name, plugin) });
        }
        let found = self.plugins.find(&self.settings, &Silent)?;
        if !found.places.contains_key(&name.to_lowercase()) {
            return Err(no_generator(name, &found));
        }
        let plugin = self.latest(name)?;
        if plugin.get().answers(RequestKind::Train) {
            return Err(Error::input(format!(
                "{name} needs a model: make one with `storyloom train {name} FILE --out MODEL`, \
                 then use `--generator MODEL`"
            )));
        }
        Ok(Generator { world, ..self.bare(name, plugin) })
    }

    /// A generator with neither a model nor a world.
    pub(crate) fn bare(&self, name: &str, latest: Arc<Latest>) -> Generator {
        Generator {
            name: name.to_owned(),
            latest,
            model: None,
            world: None,
            settings: self.settings.clone(),
            workers: None,
            running: Mutex::default(),
        }
    }
}

impl Generator {
    /// The plugin's name or the model's folder, as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The build of its plugin that the next request will use.
    pub fn plugin(&self) -> Arc<Plugin> {
        self.latest.get()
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
        self.reopen(Some(Arc::new(world)), self.workers.as_ref())
    }

    /// The same generator in child processes, which start when they are needed.
    ///
    /// A request in which the plugin crashes, outlasts its time limit or takes too much memory then
    /// fails alone, and the next gets a new worker.
    pub fn apart(&self, workers: &Workers) -> Self {
        self.reopen(self.world.clone(), Some(workers))
    }

    fn reopen(&self, world: Option<Arc<World>>, workers: Option<&Workers>) -> Self {
        Self {
            name: self.name.clone(),
            latest: self.latest.clone(),
            model: self.model.clone(),
            world,
            settings: self.settings.clone(),
            workers: workers.cloned(),
            running: Mutex::default(),
        }
    }

    /// Has the plugin read its model or world now, and not in the first request.
    pub fn prepare(&self, observer: &dyn Observer) -> Result<()> {
        // The limit is on requests, and a worker that has to start again is none's fault.
        let limit = self.settings.time_limit.filter(|_| self.workers.is_none());
        self.run(None, &Job::new(observer, limit), &mut |_| Err(self.stray_answer()))
    }

    /// Checks that the plugin answers a request, and returns the options for it.
    pub(crate) fn options(&self, request: RequestKind, params: &Params) -> Result<Options> {
        if !self.plugin().answers(request) {
            let (cannot, instead) = match request {
                RequestKind::Train => ("be trained", "name one that lists `train`"),
                RequestKind::Plan => ("plan", "name one that lists `plan`"),
                RequestKind::Continue if self.plugin().answers(RequestKind::Plan) => (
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
        options::for_request(self.plugin().declaration(), request, &self.settings, &params.options)
    }

    pub(crate) fn call(&self, call: &Call, job: &Job, receiver: &mut Receiver) -> Result<()> {
        job.go_on()?;
        self.run(Some(call), job, receiver)
    }

    /// With no call, it only opens the plugin.
    fn run(&self, call: Option<&Call>, job: &Job, receiver: &mut Receiver) -> Result<()> {
        let running = job.running.get_or_init(|| self.running());
        let host = CallHost::new(job, &running.networks, receiver);
        let outcome = match &running.runner {
            Runner::Apart(pool) => pool.call(call, &host),
            Runner::Here(table, instance) => {
                let instance = self.instance(running, table, instance, job)?;
                call.map_or(Ok(()), |call| instance.call(call, &host))
            }
        };
        host.finish(&self.name, outcome)
    }

    /// The latest build. An earlier one goes, with its model and workers, when its requests end.
    fn running(&self) -> Arc<Running> {
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let plugin = self.plugin();
        running.take_if(|running| !Arc::ptr_eq(&running.plugin, &plugin));
        let open = || {
            let device = self.settings.device.unwrap_or_default();
            let runner = match (&plugin.code, self.workers.clone()) {
                (Code::Library(table), None) => Runner::Here(table.clone(), Mutex::default()),
                (_, workers) => {
                    let (workers, setup) =
                        (workers.unwrap_or_else(Workers::lone), self.setup(&plugin));
                    Runner::Apart(Box::new(Pool::new(workers, plugin.clone(), device, setup)))
                }
            };
            Arc::new(Running { plugin, runner, networks: Networks::new(device) })
        };
        running.get_or_insert_with(open).clone()
    }

    /// The error for a plugin that broke the rules.
    pub(crate) fn fault(&self, cause: impl Into<String>) -> Error {
        Error::Generator { generator: self.name.clone(), cause: cause.into() }
    }

    pub(crate) fn stray_answer(&self) -> Error {
        self.fault("it gave an answer that was not asked for")
    }

    fn setup(&self, plugin: &Plugin) -> Setup {
        let world = self.world.as_deref().filter(|_| plugin.answers(RequestKind::Plan));
        Setup { model: self.model().map(Path::to_owned), world: world.cloned() }
    }

    fn instance(
        &self,
        running: &Running,
        table: &import::Plugin,
        instance: &Mutex<Option<Arc<Instance>>>,
        job: &Job,
    ) -> Result<Arc<Instance>> {
        let mut instance = instance.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(instance) = &*instance {
            return Ok(instance.clone());
        }
        if self.model.as_ref().is_some_and(|model| !model.finished) {
            job.observer.log(&format!("the training of {} has not finished", self.name));
        }
        let receiver = &mut |_| Err(self.stray_answer());
        let host = CallHost::new(job, &running.networks, receiver);
        let outcome = table.create(&self.setup(&running.plugin), &host);
        Ok(instance.insert(Arc::new(host.finish(&self.name, outcome)?)).clone())
    }
}

/// The error for a name that is neither a model's nor one of the `plugins`.
fn no_generator(name: &str, plugins: &Found) -> Error {
    let folder = Path::new(name);
    Error::input(if let Some(why) = plugins.near_miss(name) {
        why
    } else if folder.is_dir() {
        format!("{name} is not a model: it has no {}; `storyloom train` makes one", Manifest::FILE)
    } else if folder.exists() {
        format!(
            "{name} is a file, and a generator is a model's folder or a plugin's name; \
             `--plugin-dir` says where plugins are"
        )
    } else if name.contains(std::path::is_separator) {
        format!("there is no model at {name}")
    } else {
        let models = Model::names_in(Path::new("."));
        let known = Vec::from_iter(models.iter().map(String::as_str).chain(plugins.names()));
        let hint = hint(name, &known, "generators here");
        format!("there is no model's folder or plugin called `{name}`{hint}")
    })
}

const USE_A_MODEL: &str = "make a model with `storyloom train PLUGIN FILE --out MODEL`, then use \
                           `--generator MODEL`";
