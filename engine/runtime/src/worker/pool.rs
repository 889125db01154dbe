//! The workers of one generator. They start when they are needed, and again after a crash.

use std::{
    borrow::Cow,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use storyloom_sdk::{Call, Failure, Host, Result, Setup};

use super::{THREADS, Workers, process::Worker, wire::Order};
use crate::{DeviceChoice, Plugin};

/// How often a caller that waits for a worker looks at its clock.
const TICK: Duration = Duration::from_millis(20);

pub struct Pool {
    workers: Workers,
    plugin: Arc<Plugin>,
    device: DeviceChoice,
    setup: Setup,
    /// The places that nobody is using. The last is the warmest.
    free: Mutex<Vec<Option<Worker>>>,
    freed: Condvar,
}

impl Pool {
    pub fn new(workers: Workers, plugin: Arc<Plugin>, device: DeviceChoice, setup: Setup) -> Self {
        let free = Mutex::new((0..workers.count.get()).map(|_| None).collect());
        Self { workers, plugin, device, setup, free, freed: Condvar::new() }
    }

    /// Makes a call. With none, it only sees to it that a worker is ready for the next.
    pub fn call(&self, call: Option<&Call>, host: &dyn Host) -> Result<()> {
        let mut place = self.take(host)?;
        let outcome = self.ready(&mut place, host).and_then(|worker| {
            call.map_or(Ok(()), |call| worker.ask(&Order::Call(Cow::Borrowed(call)), host))
        });
        self.free().push(place);
        self.freed.notify_one();
        outcome
    }

    fn take(&self, host: &dyn Host) -> Result<Option<Worker>> {
        let mut free = self.free();
        loop {
            if let Some(place) = free.pop() {
                return Ok(place);
            }
            host.go_on()?;
            free = self.freed.wait_timeout(free, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn ready<'a>(&self, place: &'a mut Option<Worker>, host: &dyn Host) -> Result<&'a mut Worker> {
        let alive = place.take().and_then(|mut worker| worker.is_alive().then_some(worker));
        Ok(place.insert(alive.map_or_else(|| self.start(host), Ok)?))
    }

    fn start(&self, host: &dyn Host) -> Result<Worker> {
        let Self { workers, plugin, device, .. } = self;
        let mut command = plugin.worker(workers, *device).map_err(Failure::Error)?;
        command.env(THREADS, workers.threads.to_string());
        let mut worker = Worker::start(command, plugin.is_program(), workers.memory_limit)?;
        worker.ask(&Order::Create(Box::new(Cow::Borrowed(&self.setup))), host)?;
        Ok(worker)
    }

    fn free(&self) -> MutexGuard<'_, Vec<Option<Worker>>> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
