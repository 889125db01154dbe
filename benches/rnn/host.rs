//! The `network` service alone, reached by the same messages that a plugin sends.

use storyloom_compute::{DeviceChoice, Networks};
use storyloom_sdk::{Host, Message, Notice, Result};

pub struct Service(Networks);

impl Service {
    pub fn new(device: DeviceChoice) -> Self {
        Self(Networks::new(device))
    }
}

impl Host for Service {
    fn notify(&self, _: Notice) {}

    fn cancelled(&self) -> bool {
        false
    }

    fn service(&self, _: &str, request: Message) -> Result<Message> {
        self.0.serve(request, &|line| eprintln!("Storyloom is {line}."))
    }
}
