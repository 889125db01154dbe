//! The lines that pass between the engine and a worker. docs/workers.md has their JSON.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use storyloom_sdk::{Call, Declaration, Failure, Notice, Setup};

/// From the engine. `Create` comes once and first, and a `Call` only after the last has ended.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order<'a> {
    Create(Box<Cow<'a, Setup>>),
    Call(Cow<'a, Call>),
    /// Asks the order under way to stop. It may cross with that order's end.
    Cancel,
}

/// From a worker. It begins with its declaration, and ends each order with `End`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    Declaration(Declaration),
    Notice(Notice),
    End(Option<Failure>),
}

pub fn line(message: &impl Serialize) -> storyloom_sdk::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message).map_err(Failure::error)?;
    line.push(b'\n');
    Ok(line)
}
