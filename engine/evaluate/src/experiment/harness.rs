//! Has workers answer the requests that a journal lacks.

use std::{
    cell::Cell,
    collections::BTreeSet,
    num::NonZeroUsize,
    ops::Range,
    path::PathBuf,
    str::FromStr,
    sync::{
        Mutex, OnceLock, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use storyloom_runtime::{Digest, Error, Observer, Params, Result, Workers};
use storyloom_sdk::Progress;

use super::{Ask, Job, Journal, Output, Subject, ask::answer};
use crate::folder::{self, Folder, OUTPUTS};

/// How long a request may take unless the settings say. Without a limit a hang would never end.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// One of several equal parts of each experiment's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    number: u32,
    count: u32,
}

impl Shard {
    pub(super) fn of(self, items: usize) -> Range<usize> {
        let end = |number: u32| (items as u64 * u64::from(number) / u64::from(self.count)) as usize;
        end(self.number - 1)..end(self.number)
    }
}

/// Reads `I/N`.
impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let parts = text.split_once('/').map(|(i, n)| (i.trim().parse(), n.trim().parse()));
        match parts {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => Err("write it as I/N, where I is from 1 to N"),
        }
    }
}

/// What the experiments of one run share.
pub struct Harness<'a> {
    pub folder: &'a Folder,
    pub observer: &'a dyn Observer,
    pub workers: &'a Workers,
    pub shard: Option<Shard>,
    pub retry: bool,
    pub seed: u64,
    pub time_limit: Option<Duration>,
    /// How many requests were answered from a journal, and how many anew.
    pub tally: Cell<[u64; 2]>,
    /// The devices that the user has heard of.
    pub devices: Mutex<BTreeSet<String>>,
}

impl Harness<'_> {
    pub fn journal(&self, subject: &Subject) -> Result<Journal> {
        let limits = Digest::of(&(self.time_limit(), self.workers.memory_limit));
        Journal::open(self.place(subject)?, Some(subject.identity.clone()), limits, self.retry)
    }

    /// Tells whole stories for a protocol's own use. Every shard needs them all, and one tells them.
    pub fn gather(&self, subject: &Subject, count: usize, ask: &Ask) -> Result<Vec<Output>> {
        let _turn = folder::wait_for_turn(&self.place(subject)?, self.observer)?;
        let journal = self.journal(subject)?;
        let seed = self.seed;
        let jobs = (1..=count).map(|number| Job {
            item: format!("draw {number}"),
            ask: ask.clone(),
            seed: Digest::of(&("draw", seed, number)).short(),
        });
        let stage = format!("drawing from {}", subject.identity.plugin);
        self.fill(subject, &journal, jobs.clone().map(Ok), stage, count)?;
        jobs.map(|job| Ok(journal.get(&job)?.output)).collect()
    }

    /// Sees to it that the journal has all these jobs, of which there are at most `total`.
    pub fn fill(
        &self,
        subject: &Subject,
        journal: &Journal,
        jobs: impl Iterator<Item = Result<Job>> + Send,
        stage: String,
        total: usize,
    ) -> Result<()> {
        let pass = Pass {
            subject,
            journal,
            observer: self.observer,
            devices: &self.devices,
            // A worker to a thread, so that starting one again is not timed as a request.
            worker: Workers { count: NonZeroUsize::MIN, ..self.workers.clone() },
            time_limit: self.time_limit(),
            progress: Progress {
                stage,
                unit: "requests".into(),
                total: Some(total as u64),
                ..Progress::default()
            },
            tally: Default::default(),
            error: OnceLock::new(),
        };
        let jobs = Mutex::new(jobs.fuse());
        thread::scope(|scope| {
            for _ in 0..self.workers.count.get().min(total) {
                scope.spawn(|| pass.work(&jobs).map_err(|error| pass.error.set(error)).is_ok());
            }
        });
        self.tally.update(|sum| [0, 1].map(|it| sum[it] + pass.tally[it].load(Relaxed)));
        pass.error.into_inner().map_or(Ok(()), Err)
    }

    fn time_limit(&self) -> Duration {
        self.time_limit.unwrap_or(TIME_LIMIT)
    }

    fn place(&self, Subject { identity, .. }: &Subject) -> Result<PathBuf> {
        self.folder.stored(OUTPUTS, &identity.plugin, Digest::of(identity))
    }
}

/// The device that a line of a plugin's log names. The user hears of each once.
pub fn announce_device<'a>(
    line: &'a str,
    known: &Mutex<BTreeSet<String>>,
    observer: &dyn Observer,
) -> Option<&'a str> {
    let device = line.strip_prefix("running on ")?;
    if known.lock().unwrap_or_else(PoisonError::into_inner).insert(device.to_owned()) {
        observer.log(line);
    }
    Some(device)
}

/// One list of jobs for one generator, shared by the threads that do it.
struct Pass<'a> {
    subject: &'a Subject,
    journal: &'a Journal,
    observer: &'a dyn Observer,
    devices: &'a Mutex<BTreeSet<String>>,
    worker: Workers,
    time_limit: Duration,
    progress: Progress,
    tally: [AtomicU64; 2],
    /// The first, which stops the other threads.
    error: OnceLock<Error>,
}

impl Pass<'_> {
    fn work(&self, jobs: &Mutex<impl Iterator<Item = Result<Job>>>) -> Result<()> {
        let generator = self.subject.generator.apart(&self.worker);
        let mut params =
            Params { time_limit: Some(self.time_limit), ..self.subject.params.clone() };
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next().transpose();
        while let Some(job) = next()? {
            if self.cancelled() {
                return Err(Error::Interrupted);
            } else if self.journal.has(&job) {
                self.tally[0].fetch_add(1, Relaxed);
                continue;
            }
            generator.prepare(self)?;
            params.seed = job.seed;
            let started = Instant::now();
            let mut output = answer(&generator, job.ask.clone(), &params, self)?;
            let took = started.elapsed();
            // A plugin that never looks at the clock gains nothing by that.
            if took > self.time_limit && output.failure().is_none() {
                output = Output::TimedOut("it answered after the time limit".into());
            }
            self.journal.add(&job, output, Some(took.as_micros() as f64 / 1e3))?;
            let done = self.tally[1].fetch_add(1, Relaxed) + 1 + self.tally[0].load(Relaxed);
            if done.is_multiple_of(64) || took.as_millis() > 0 {
                self.observer.progress(&Progress { done, ..self.progress.clone() });
            }
        }
        Ok(())
    }
}

/// What a generator says of single requests would bury the run's own progress.
impl Observer for Pass<'_> {
    fn log(&self, line: &str) {
        if let Some(device) = announce_device(line, self.devices, self.observer) {
            self.journal.note_device(device);
        }
    }

    fn cancelled(&self) -> bool {
        self.error.get().is_some() || self.observer.cancelled()
    }
}
