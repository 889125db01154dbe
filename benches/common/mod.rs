//! What the benchmarks of the text generators share.

pub mod engine;
pub mod process;
