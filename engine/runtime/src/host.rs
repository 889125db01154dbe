//! The engine's side of a call: answers, progress, cancellation and the services.

use std::{
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::{Duration, Instant},
};

use storyloom_compute::Networks;
use storyloom_sdk::{Answer, Failure, Host, Message, Notice, Progress, corpus, network};

use crate::{Error, Result, corpus::CorpusService, generator::Running};

/// A search may never end, so it has this limit unless the caller sets another.
pub(crate) const SEARCH_LIMIT: Duration = Duration::from_secs(60);

/// Watches a request, and can stop it. Any of the plugin's threads may call it.
pub trait Observer: Sync {
    /// How far the work has come.
    fn progress(&self, _progress: &Progress) {}

    /// A line for the user.
    fn log(&self, _line: &str) {}

    /// Whether to stop, with [`Error::Interrupted`]. It is polled often.
    fn cancelled(&self) -> bool {
        false
    }
}

/// An observer that shows nothing and stops nothing.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Observer for Silent {}

/// One request, which may take many calls: who watches it, and when its time runs out.
pub(crate) struct Job<'a> {
    pub observer: &'a dyn Observer,
    pub corpus: Option<&'a CorpusService>,
    /// The build that took its first call takes them all, so a job is for one generator.
    pub running: OnceLock<Arc<Running>>,
    started: Instant,
    limit: Option<Duration>,
}

impl<'a> Job<'a> {
    pub fn new(observer: &'a dyn Observer, limit: Option<Duration>) -> Self {
        Self { observer, corpus: None, running: OnceLock::new(), started: Instant::now(), limit }
    }

    fn stopped(&self) -> Option<Error> {
        if self.observer.cancelled() {
            return Some(Error::Interrupted);
        }
        self.limit.filter(|&limit| self.started.elapsed() >= limit).map(out_of_time)
    }

    /// Fails once the observer or the clock has stopped the request.
    pub fn go_on(&self) -> Result<()> {
        self.stopped().map_or(Ok(()), Err)
    }
}

pub(crate) fn out_of_time(limit: Duration) -> Error {
    let seconds = limit.as_secs_f64();
    Error::Limit(format!("the time limit of {seconds} s ran out; `--time-limit` sets it"))
}

/// Takes the answers of a call. An error stops the call, and is its result.
pub(crate) type Receiver<'a> = dyn FnMut(Answer) -> Result<()> + Send + 'a;

/// What a plugin is lent for one call.
pub(crate) struct CallHost<'a> {
    job: &'a Job<'a>,
    networks: &'a Networks,
    receiver: Mutex<&'a mut Receiver<'a>>,
    /// The engine's own first error, which says more than the plugin's echo of it.
    fault: OnceLock<Error>,
}

impl<'a> CallHost<'a> {
    pub fn new(job: &'a Job<'a>, networks: &'a Networks, receiver: &'a mut Receiver<'a>) -> Self {
        Self { job, networks, receiver: Mutex::new(receiver), fault: OnceLock::new() }
    }

    /// The outcome of the call in the engine's terms.
    pub fn finish<T>(self, generator: &str, outcome: storyloom_sdk::Result<T>) -> Result<T> {
        if let Some(fault) = self.fault.into_inner() {
            return Err(fault);
        }
        let failed = |cause| Error::Generator { generator: generator.to_owned(), cause };
        outcome.map_err(|failure| match failure {
            Failure::Error(cause) => failed(cause),
            Failure::Unsupported(cause) => {
                Error::Unsupported { generator: generator.to_owned(), cause }
            }
            Failure::Exhausted(proof) => Error::Exhausted(proof),
            Failure::Limit(limit) => Error::Limit(limit),
            Failure::Cancelled => {
                self.job.stopped().unwrap_or_else(|| failed("it stopped unasked".to_owned()))
            }
        })
    }

    fn fail(&self, error: Error) -> Failure {
        Failure::error(self.fault.get_or_init(|| error))
    }
}

impl Host for CallHost<'_> {
    fn notify(&self, notice: Notice) {
        match notice {
            Notice::Progress(progress) => self.job.observer.progress(&progress),
            Notice::Log(line) => self.job.observer.log(&line),
            Notice::Answer(answer) => {
                let mut receiver = self.receiver.lock().unwrap_or_else(PoisonError::into_inner);
                if self.fault.get().is_none()
                    && let Err(error) = receiver(answer)
                {
                    self.fail(error);
                }
            }
        }
    }

    fn cancelled(&self) -> bool {
        self.fault.get().is_some() || self.job.stopped().is_some()
    }

    fn service(&self, name: &str, request: Message) -> storyloom_sdk::Result<Message> {
        match (name, self.job.corpus) {
            (network::SERVICE, _) => self.networks.serve(request, &|line| self.log(line)),
            (corpus::SERVICE, Some(corpus)) => {
                corpus.read(request.control()?).map_err(|error| self.fail(error))
            }
            (corpus::SERVICE, None) => Err(Failure::error("only training has a corpus")),
            _ => Err(Failure::Error(format!("the engine has no service called `{name}`"))),
        }
    }
}
