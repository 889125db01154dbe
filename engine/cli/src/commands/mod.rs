//! One module a command, each with its `Args` and a `run`.

pub mod check;
pub mod completions;
pub mod corpus;
pub mod embed;
pub mod eval;
pub mod export;
pub mod new;
pub mod play;
pub mod plugins;
pub mod quest;
pub mod score;
pub mod serve;
pub mod suggest;
pub mod tell;
pub mod train;
pub mod worker;
