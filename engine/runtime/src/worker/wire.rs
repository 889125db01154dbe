//! The lines that pass between the engine and a worker. docs/workers.md has their JSON.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use storyloom_sdk::{Call, Declaration, Failure, Host, Message, Notice, Setup, network};

/// From the engine. `Create` comes once and first, and a `Call` only after the last has ended.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order<'a> {
    Create(Box<Cow<'a, Setup>>),
    Call(Cow<'a, Call>),
    /// Asks the order under way to stop. It may cross with that order's end.
    Cancel,
    /// To [`Report::Service`].
    Reply(Value),
    /// The same, if the service failed.
    Refusal(Failure),
}

impl Order<'_> {
    /// Passes a worker's request on to the service of that name.
    pub fn reply_to(service: &str, request: &Value, host: &dyn Host) -> Self {
        let reply = match service {
            network::SERVICE => Err(Failure::error("only a library can use the `network` service")),
            _ => Message::new(request).and_then(|request| host.service(service, request)),
        };
        reply.and_then(|reply| reply.control()).map_or_else(Self::Refusal, Self::Reply)
    }
}

/// From a worker. It begins with its declaration, and ends each order with `End`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    Declaration(Declaration),
    Notice(Notice),
    Service { name: String, request: Value },
    End(Option<Failure>),
}

pub fn line(message: &impl Serialize) -> storyloom_sdk::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message).map_err(Failure::error)?;
    line.push(b'\n');
    Ok(line)
}
