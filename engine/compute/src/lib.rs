//! The recurrent network, on the GPU and the CPU.
//!
//! `network` and `optimiser` are written once, over the operations of `device`. `gpu` runs each
//! operation as a shader and `cpu` as its twin. `service` checks and answers plugins' requests.

mod choice;
mod cpu;
mod device;
#[cfg(feature = "gpu")]
mod gpu;
mod matrix;
mod network;
mod optimiser;
mod service;
#[cfg(test)]
mod tests;
mod weights;

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::Mutex,
};

pub use choice::{DeviceChoice, UnknownDevice};
use cpu::{Cpu, OutOfMemory};
use service::{Serve, Service};
use storyloom_sdk::{Failure, Message, Result, network::Request};

/// One plugin instance's networks: the engine's side of [`storyloom_sdk::network`].
pub struct Networks {
    choice: DeviceChoice,
    service: Mutex<Option<Box<dyn Serve>>>,
}

impl Networks {
    /// Opens no device; the first request to create a network does.
    pub fn new(choice: DeviceChoice) -> Self {
        Self { choice, service: Mutex::default() }
    }

    /// Answers one request. `log` is told which device was opened.
    pub fn serve(&self, request: Message, log: &dyn Fn(&str)) -> Result<Message> {
        let control: Request = request.control()?;
        let mut service = self.service.lock().map_err(|_| Failure::error("the device failed"))?;
        let service = match (&mut *service, &control) {
            (Some(service), _) => service,
            (closed, Request::Create { .. }) => closed.insert(open(self.choice, log)?),
            (_, Request::Use(id, _) | Request::Free(id)) => return Err(service::unknown(*id)),
        };
        // From one of its own threads, the pool shares out each operation with no system call.
        let serve = || rayon::scope(|_| service.serve(control, &request.data));
        catch_unwind(AssertUnwindSafe(serve)).unwrap_or_else(|payload| {
            let Some(OutOfMemory(bytes)) = payload.downcast_ref() else { resume_unwind(payload) };
            let failure = Failure::Error(format!(
                "out of memory: the network could not have {} MiB more; try a smaller network or batch",
                bytes.div_ceil(1 << 20)
            ));
            // The work was left half done, so the networks go, and their memory with them.
            *service = Box::new(failure.clone());
            Err(failure)
        })
    }
}

fn open(choice: DeviceChoice, log: &dyn Fn(&str)) -> Result<Box<dyn Serve>> {
    let note = match choice {
        DeviceChoice::Cpu => String::new(),
        DeviceChoice::Gpu => {
            return open_gpu(choice, log)
                .map_err(|cause| Failure::Error(format!("{cause}; try the device `cpu`")));
        }
        DeviceChoice::Auto => match open_gpu(choice, log) {
            Ok(service) => return Ok(service),
            Err(cause) => format!(" ({cause})"),
        },
    };
    log(&format!("running on the CPU{note}"));
    Ok(Box::new(Service::new(Cpu)))
}

#[cfg(feature = "gpu")]
fn open_gpu(choice: DeviceChoice, log: &dyn Fn(&str)) -> Result<Box<dyn Serve>> {
    let gpu = gpu::Gpu::open(choice)?;
    log(&format!("running on {}", gpu.name()));
    Ok(Box::new(Service::new(gpu)))
}

#[cfg(not(feature = "gpu"))]
fn open_gpu(_: DeviceChoice, _: &dyn Fn(&str)) -> Result<Box<dyn Serve>> {
    Err(Failure::error("this build leaves out the `gpu` feature"))
}
