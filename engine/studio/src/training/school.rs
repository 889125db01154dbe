//! The one training that can be under way, and how it is going.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, ChildStdin},
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use axum::http::StatusCode;
use serde::Serialize;
use storyloom_sdk::{Notice, Progress};
use tempfile::TempDir;

use super::trainer::{Order, Report};
use crate::{
    events::Topic,
    live::untaken,
    reply::{Refusal, Result},
    studio::{Shared, Studio},
};

/// How often pages hear of progress.
const TICK: Duration = Duration::from_millis(200);
/// How many of the plugin's last lines are kept.
const LINES: usize = 20;

#[derive(Default)]
pub struct School(Mutex<Option<Run>>);

#[derive(Serialize)]
pub struct Run {
    plugin: String,
    files: Vec<String>,
    #[serde(flatten)]
    state: State,
    progress: Option<Progress>,
    log: Vec<String>,
    /// The trainer ends when this is dropped.
    #[serde(skip)]
    leash: Option<ChildStdin>,
}

#[derive(PartialEq, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
enum State {
    Running,
    Finished { generator: String },
    Failed { error: String },
    Cancelled,
}

impl School {
    /// The latest training since the server started.
    pub fn run(&self) -> MutexGuard<'_, Option<Run>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn cancel(&self) {
        self.change(|run| run.leash = None);
    }

    pub fn check_free(&self) -> Result<()> {
        check_free(&self.run())
    }

    fn change(&self, change: impl FnOnce(&mut Run)) {
        self.run().as_mut().map(change);
    }
}

fn check_free(run: &Option<Run>) -> Result<()> {
    match run {
        Some(Run { state: State::Running, .. }) => {
            Err(Refusal::new(StatusCode::CONFLICT, "a model is being trained already"))
        }
        _ => Ok(()),
    }
}

/// Starts a training whose files and output are in `scratch`.
pub fn begin(studio: &Shared, order: Order, scratch: TempDir) -> Result<()> {
    let mut run = studio.school.run();
    check_free(&run)?;
    let mut child = studio.config.trainer.start(&order).map_err(Refusal::fault)?;
    *run = Some(Run {
        plugin: order.plugin.clone(),
        files: order.files.clone(),
        state: State::Running,
        progress: None,
        log: Vec::new(),
        leash: child.stdin.take(),
    });
    studio.events.announce(Topic::Training);
    let studio = studio.clone();
    thread::spawn(move || {
        let state = match follow(&studio, child) {
            Ok(()) => match offer(&studio, &order) {
                Ok(generator) => State::Finished { generator },
                Err(error) => State::Failed { error: error.to_string() },
            },
            Err(state) => state,
        };
        drop(scratch);
        studio.school.change(|run| (run.state, run.leash) = (state, None));
        studio.events.announce(Topic::Training);
    });
    Ok(())
}

/// Takes a trainer's reports until it has ended.
fn follow(studio: &Studio, mut child: Child) -> std::result::Result<(), State> {
    let lines = BufReader::new(child.stdout.take().expect("piped")).split(b'\n');
    let (mut end, mut quiet_until) = (None, Instant::now());
    // Whatever is not a report, the plugin has printed.
    for report in lines.map_while(|it| it.ok()).filter_map(|it| serde_json::from_slice(&it).ok()) {
        let is_line = matches!(report, Report::Notice(Notice::Log(_)));
        studio.school.change(|run| match report {
            Report::Notice(Notice::Progress(progress)) => run.progress = Some(progress),
            Report::Notice(Notice::Log(line)) => {
                run.log.push(line);
                run.log.drain(..run.log.len().saturating_sub(LINES));
            }
            Report::Notice(Notice::Answer(_)) => {}
            Report::End(error) => end = Some(error),
        });
        if is_line || Instant::now() >= quiet_until {
            quiet_until = Instant::now() + TICK;
            studio.events.announce(Topic::Training);
        }
    }
    let status = child.wait().map_or_else(|cause| cause.to_string(), |status| status.to_string());
    match end {
        Some(None) => Ok(()),
        _ if studio.school.run().as_ref().is_some_and(|run| run.leash.is_none()) => {
            Err(State::Cancelled)
        }
        Some(Some(error)) => Err(State::Failed { error }),
        None => Err(State::Failed { error: format!("the training crashed ({status})") }),
    }
}

/// Moves a finished model among the others, and returns its id as a generator.
fn offer(studio: &Studio, order: &Order) -> storyloom_runtime::Result<String> {
    let (edition, models) = (studio.live.edition(), studio.folder.models());
    let corpus = Path::new(&order.files[0]).file_prefix().unwrap_or_default().to_string_lossy();
    let taken = |id: &str| edition.generator(Some(id)).is_ok() || models.join(id).exists();
    let id = untaken(&format!("{corpus}-{}", order.plugin).to_lowercase(), taken);
    fs::rename(&order.out, models.join(&id)).map_err(storyloom_runtime::Error::file(&models))?;
    studio.live.find_models().map(|()| id)
}
