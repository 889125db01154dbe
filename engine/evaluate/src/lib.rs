//! Runs Lua protocols, which train and call generators, measure what they write, and report tables.
//!
//! [`evaluate`] is the way in. What a protocol can call is in `api`, and the files that it can reach
//! are decided in `access`. An `experiment` puts the same items to each generator and applies the
//! [`metrics`]; [`statistics`] sums them up, and a [`Table`] gives them in any form. What is kept of
//! a run is in its `folder`. A [`study`] is for people to take part in, and [`believability`] and
//! [`edits`] analyse what they did.

#![forbid(unsafe_code)]

mod access;
mod api;
pub mod believability;
pub mod edits;
mod experiment;
mod folder;
mod merge;
pub mod metrics;
mod models;
mod passages;
mod people;
mod quiet;
mod record;
mod report;
mod run;
pub mod statistics;
pub mod study;

pub use experiment::Shard;
pub use people::{SIMULATED, is_simulated};
pub use report::{Cell, Column, Figure, Role, Table, page};
pub use run::{Evaluation, Outcome, evaluate};
