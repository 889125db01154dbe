//! Runs Lua protocols, which train and call generators, measure what they write, and report tables.
//!
//! [`evaluate`] is the way in. What a protocol can call is in `api`, the files that it can reach
//! are decided in `access`, and what is kept of a run is in `folder`.

#![forbid(unsafe_code)]

mod access;
mod api;
pub mod believability;
mod folder;
pub mod metrics;
mod run;
pub mod statistics;
mod table;

pub use run::{Evaluation, Outcome, evaluate};
pub use table::{Cell, Column, Table};
