//! The recurrent network, on the GPU and the CPU.

mod choice;

pub use choice::{DeviceChoice, UnknownDevice};
use storyloom_sdk::{Failure, Message, Result, network::Request};

/// One plugin instance's networks: the engine's side of [`storyloom_sdk::network`].
pub struct Networks {
    choice: DeviceChoice,
}

impl Networks {
    /// Opens no device; the first request to create a network does.
    pub fn new(choice: DeviceChoice) -> Self {
        Self { choice }
    }

    /// Answers one request. `log` is told which device was opened.
    pub fn serve(&self, request: Message, _log: &dyn Fn(&str)) -> Result<Message> {
        request.control::<Request>()?;
        Err(Failure::Error(format!("this build has no kernels for the device `{}`", self.choice)))
    }
}
