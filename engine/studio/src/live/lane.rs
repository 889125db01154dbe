//! A generator's workers, and the queue for them.
//!
//! A request that waits holds no thread, so a slow generator delays only its own requests.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use axum::http::StatusCode;
use storyloom_runtime::{Error, Gap, Generator, Observer, Params, Workers};
use storyloom_sdk::Continuation;
use tokio::{sync::Semaphore, time::timeout};

use crate::{
    limits,
    reply::{Refusal, Result, blocking},
};

/// How many of a generator's lines are kept for one request.
const LINES: usize = 20;

pub struct Lane {
    pub generator: Arc<Generator>,
    id: String,
    places: Semaphore,
    workers: Arc<Semaphore>,
}

/// One request's use of a generator. It is the request's observer too.
pub struct Turn<'a> {
    pub generator: &'a Generator,
    pub params: Params,
    abandoned: &'a AtomicBool,
    lines: Mutex<Vec<String>>,
}

impl Lane {
    pub(super) fn new(id: &str, generator: &Generator, workers: &Workers) -> Self {
        Self {
            generator: Arc::new(generator.apart(workers)),
            id: id.to_owned(),
            places: Semaphore::new(limits::QUEUE),
            workers: Arc::new(Semaphore::new(workers.count.get())),
        }
    }

    /// Waits for a worker, for at most the time limit, and does `work`. Returns its result and what
    /// the generator said. The work is cancelled if its client goes away.
    pub async fn take_turn<T: Send + 'static>(
        self: &Arc<Self>,
        params: Params,
        work: impl FnOnce(&Turn) -> storyloom_runtime::Result<T> + Send + 'static,
    ) -> Result<(T, Vec<String>)> {
        let busy = || Refusal::new(StatusCode::SERVICE_UNAVAILABLE, format!("{} is busy", self.id));
        let _place = self.places.try_acquire().map_err(|_| busy())?;
        let patience = params.time_limit.unwrap_or(limits::GENERATING);
        let worker = timeout(patience, self.workers.clone().acquire_owned()).await;
        let worker = worker.map_err(|_| busy())?;

        let client = Client(Arc::default());
        let (lane, abandoned) = (self.clone(), client.0.clone());
        blocking(move || {
            let _worker = worker;
            let (generator, lines) = (&lane.generator, Mutex::default());
            let turn = Turn { generator, params, abandoned: &abandoned, lines };
            let done = work(&turn).map_err(|mut error| {
                // A model's folder is not for callers to know.
                if let Error::Generator { generator, .. } | Error::Unsupported { generator, .. } =
                    &mut error
                {
                    generator.clone_from(&lane.id);
                }
                error
            })?;
            Ok((done, turn.lines.into_inner().unwrap_or_else(PoisonError::into_inner)))
        })
        .await
    }
}

/// It is dropped with the request's future, as when the connection closes.
struct Client(Arc<AtomicBool>);

impl Drop for Client {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

impl Observer for Turn<'_> {
    fn log(&self, line: &str) {
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.len() < LINES {
            lines.push(line.to_owned());
        }
    }

    fn cancelled(&self) -> bool {
        self.abandoned.load(SeqCst)
    }
}

impl Turn<'_> {
    /// Up to `count` suggestions for a gap, best first.
    pub fn suggest(&self, gap: Gap, count: usize) -> storyloom_runtime::Result<Vec<Continuation>> {
        let mut found = Vec::new();
        self.generator.suggest(gap, count, &self.params, self, |it| found.push(it))?;
        Ok(found)
    }
}
