//! A worker's own end: a plugin's library behind two pipes.

use std::{
    io::{BufRead, Write},
    path::Path,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc,
    },
    thread,
};

use storyloom_compute::Networks;
use storyloom_sdk::{Failure, Host, Message, Notice, abi::import, network};

use super::wire::{Order, Report, line};
use crate::{DeviceChoice, Error, Result, plugins};

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Loads a library and carries out the orders in `input`.
///
/// It returns when `input` ends, even in the middle of a call, and the process should then exit:
/// that is why no worker outlives an engine that was killed.
pub fn serve(
    library: &Path,
    device: DeviceChoice,
    input: impl BufRead,
    output: impl Write + Send + 'static,
) -> Result<()> {
    let cancelled = Arc::<AtomicBool>::default();
    let networks = Networks::new(device);
    let host = PipeHost { output: Mutex::new(output), networks, cancelled: cancelled.clone() };
    let plugin = match plugins::table(library) {
        Ok(plugin) => plugin,
        Err(cause) => {
            host.report(&Report::End(Some(Failure::Error(cause))));
            return Ok(());
        }
    };
    let (orders, pending) = mpsc::channel();
    let obeying = thread::Builder::new().stack_size(STACK_BYTES);
    obeying.spawn(move || host.obey(&plugin, pending)).map_err(Error::file(library))?;

    for line in input.lines().map_while(std::io::Result::ok) {
        let order = serde_json::from_str(&line)
            .map_err(|cause| Error::input(format!("a worker got a malformed line: {cause}")))?;
        cancelled.store(matches!(order, Order::Cancel), SeqCst);
        if orders.send(order).is_err() {
            break;
        }
    }
    Ok(())
}

struct PipeHost<W> {
    output: Mutex<W>,
    networks: Networks,
    cancelled: Arc<AtomicBool>,
}

impl<W: Write + Send> PipeHost<W> {
    fn obey(&self, plugin: &import::Plugin, orders: mpsc::Receiver<Order>) {
        self.report(&Report::Declaration(plugin.declaration().clone()));
        let mut instance = None;
        for order in orders {
            let outcome = match (order, &instance) {
                (Order::Cancel | Order::Reply(_) | Order::Refusal(_), _) => continue,
                (Order::Create(setup), _) => {
                    plugin.create(&setup, self).map(|it| instance = Some(it))
                }
                (Order::Call(call), Some(instance)) => instance.call(&call, self),
                (Order::Call(_), None) => Err(Failure::error("`create` comes before `call`")),
            };
            self.report(&Report::End(outcome.err()));
        }
    }

    fn report(&self, report: &Report) {
        let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        // With nobody to read it, the input has ended too.
        let _ = line(report).map(|line| output.write_all(&line).and_then(|()| output.flush()));
    }
}

impl<W: Write + Send> Host for PipeHost<W> {
    fn notify(&self, notice: Notice) {
        self.report(&Report::Notice(notice));
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(SeqCst)
    }

    fn service(&self, name: &str, request: Message) -> storyloom_sdk::Result<Message> {
        match name {
            network::SERVICE => self.networks.serve(request, &|line| self.log(line)),
            _ => Err(Failure::Error(format!("a worker has no service called `{name}`"))),
        }
    }
}
