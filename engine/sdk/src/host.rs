//! What the engine lends a plugin for the length of a call.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Answer, Failure, Result};

/// The engine, as a plugin sees it. Any thread may use it until the call returns.
pub trait Host: Sync {
    /// Hands over a result, progress or a line for the user.
    fn notify(&self, notice: Notice);

    /// Whether the user or a time limit has stopped the call. Cheap enough to poll often.
    fn cancelled(&self) -> bool;

    /// Sends a request to one of the engine's services. Their modules have typed clients.
    fn service(&self, name: &str, request: Message) -> Result<Message>;

    /// Hands over one result.
    fn answer(&self, answer: Answer) {
        self.notify(Notice::Answer(answer));
    }

    /// Says how far the work has come.
    fn progress(&self, progress: Progress) {
        self.notify(Notice::Progress(progress));
    }

    /// Tells the user something.
    fn log(&self, line: &str) {
        self.notify(Notice::Log(line.to_owned()));
    }

    /// Fails with [`Failure::Cancelled`] once the call has been stopped.
    fn go_on(&self) -> Result<()> {
        if self.cancelled() { Err(Failure::Cancelled) } else { Ok(()) }
    }
}

/// What a plugin tells the host in the course of a call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// A result.
    Answer(Answer),
    /// How far the work has come.
    Progress(Progress),
    /// A line for the user.
    Log(String),
}

/// How far one stage of a call has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// What is being done, such as `epoch 1`.
    pub stage: String,
    /// What is counted, in the plural, such as `tokens`.
    pub unit: String,
    /// How many are done.
    pub done: u64,
    /// How many there are, if that is known.
    pub total: Option<u64>,
    /// Finite figures worth watching, such as `loss`.
    #[serde(default)]
    pub figures: BTreeMap<String, f64>,
}

/// A service's request or reply: JSON for control, and bytes for bulk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    /// UTF-8 JSON.
    pub json: Vec<u8>,
    /// Laid out as the JSON says; often empty.
    pub data: Vec<u8>,
}

impl Message {
    /// A message with no bulk data.
    pub fn new(control: &impl Serialize) -> Result<Self> {
        Self::with_data(control, Vec::new())
    }

    /// A message with bulk data.
    pub fn with_data(control: &impl Serialize, data: Vec<u8>) -> Result<Self> {
        Ok(Self { json: serde_json::to_vec(control).map_err(Failure::error)?, data })
    }

    /// Reads the JSON.
    pub fn control<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.json).map_err(|error| {
            Failure::Error(format!("a malformed message crossed the ABI: {error}"))
        })
    }
}
