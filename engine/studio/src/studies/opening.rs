//! Runs each protocol that the command line names, once, and opens the study that it defines.

use std::{path::Path, sync::Arc};

use storyloom_evaluate::{
    Evaluation, evaluate,
    study::{Study, Task},
};
use storyloom_runtime::{Assignment, Engine, Error, Result};
use storyloom_sdk::OptionValue;

use super::{
    blind::Panel,
    soundness,
    versions::{self, VersionId},
    visits,
};
use crate::{Config, guard::Limiter, limits, live::Edition, reply::Refusal, store::Store};

/// The studies that this server takes new participants for.
pub struct Studies {
    served: Vec<Served>,
    /// Whether the database had any study at the start, served or not.
    pub are_kept: bool,
    /// These two are by a study's link.
    pub(super) consenting: Arc<Limiter<String>>,
    pub(super) declining: Limiter<String>,
    /// By the id that is claimed, so that its session cannot be found by trying.
    pub(super) claiming: Limiter<String>,
}

struct Served {
    name: String,
    version: VersionId,
    path: String,
    closed: bool,
    /// For a writing study.
    panel: Option<Panel>,
}

impl Studies {
    pub fn open(config: &Config, edition: &Edition, store: &Store) -> Result<Self> {
        let waiting = tokio::runtime::Builder::new_current_thread().build();
        let waiting = waiting.map_err(Error::file("a thread"))?;
        let failed = |refusal: Refusal| Error::input(refusal.message);
        waiting.block_on(store.run(soundness::check)).map_err(|refusal| crate::Error::Damaged {
            path: store.path.clone(),
            cause: refusal.message,
        })?;
        let mut served = Vec::<Served>::new();
        for protocol in &config.studies {
            let name = protocol.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            if served.iter().any(|it| it.name == name) {
                return Err(Error::Usage(format!(
                    "two studies are called {name}; rename one's file"
                )));
            }
            let study = define(protocol, config)?;
            let writes = matches!(study.materials.task, Task::Writing { .. });
            let panel = writes.then(|| Panel::new(config, edition)).transpose()?;
            let generators = panel.as_ref().map(Panel::identities).unwrap_or_default();
            let frozen = store.run(move |db| versions::freeze(db, &name, &study, &generators));
            let (version, is_new) = waiting.block_on(frozen).map_err(failed)?;
            if is_new && version.number > 1 {
                (config.log)(&format!(
                    "the materials or generators of {} have changed, so this is its version {}; the \
                     results of each version are kept apart",
                    version.name, version.number
                ));
            }
            let (path, closed) = (visits::path(&version.link), version.closed);
            served.push(Served { name: version.name, version: version.id, path, closed, panel });
        }
        let are_kept = waiting.block_on(store.run(versions::exist)).map_err(failed)?;
        if are_kept && served.is_empty() {
            (config.log)("the data folder holds a study, so the pages and the API need a token");
        }
        Ok(Self {
            served,
            are_kept,
            consenting: Arc::new(Limiter::new(limits::ARRIVALS)),
            declining: Limiter::new(limits::ARRIVALS),
            claiming: Limiter::new(limits::CLAIMS),
        })
    }

    /// A line about each, as it was when the server started.
    pub fn announcements(&self, site: &str) -> Vec<String> {
        let line = |Served { name, path, closed, .. }: &Served| match closed {
            true => format!("the study {name} is closed; the Studies page can reopen it"),
            false => format!("participants in {name} go to {site}{path}"),
        };
        self.served.iter().map(line).collect()
    }

    pub(super) fn serves(&self, version: VersionId) -> bool {
        self.served.iter().any(|it| it.version == version)
    }

    /// The very generators that a version has, if this server has them.
    pub(super) fn panel(&self, generators: &versions::Identities) -> Option<&Panel> {
        self.served.iter().flat_map(|it| &it.panel).find(|it| it.identities() == *generators)
    }
}

fn define(protocol: &Path, config: &Config) -> Result<Study> {
    let engine = Engine::new(config.bundle, config.flags.clone().load(Some(protocol))?);
    let mut evaluation = Evaluation::new(protocol.to_owned(), config.workers.clone());
    let files = config
        .world
        .iter()
        .flat_map(|it| [("world", Some(&it.name)), ("problem", it.problem.as_ref())]);
    let implied = files.filter_map(|(name, path)| {
        let value = OptionValue::Text(path?.to_string_lossy().into());
        Some(Assignment { name: name.into(), value, origin: None })
    });
    evaluation.implied = implied.collect();
    (evaluation.options, evaluation.served) = (config.study_options.clone(), true);

    let outcome = evaluate(&engine, &evaluation, config);
    outcome.result?;
    // They describe the design, and may warn of a flaw in it.
    outcome.tables.iter().for_each(|table| (config.log)(&format!("{table}\n")));
    outcome.study.ok_or_else(|| {
        let protocol = protocol.display();
        Error::input(format!(
            "{protocol} defines no study: it must call `reading_study` or `writing_study`"
        ))
    })
}
