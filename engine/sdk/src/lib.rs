//! Everything that a generator plugin and the engine agree on.
//!
//! A plugin implements [`Generator`] and calls [`export!`]. It is then a dynamic library with the
//! C table of [`abi`], through which the engine sends it [`Call`]s and lends it a [`Host`].

pub mod abi;
pub mod corpus;
mod declaration;
mod failure;
mod host;
pub mod network;
mod request;

pub use declaration::{Declaration, OptionSpec, OptionType, OptionValue, Options, RequestKind};
pub use failure::{Failure, Result};
pub use host::{Host, Message, Notice, Progress};
pub use request::{
    Answer, BUDGET_UNIT, Call, Continuation, Plotted, Request, Score, Setup, Source, Spacing,
};

/// A way of making stories.
pub trait Generator: Sized + Send + Sync + 'static {
    /// Says which requests this generator answers, and with which options.
    fn describe() -> Declaration;

    /// Opens a model or a world, once for many calls. For training, `setup` has neither.
    fn create(setup: Setup, host: &dyn Host) -> Result<Self>;

    /// Answers one request, handing each result to [`Host::answer`] as soon as it is found.
    ///
    /// A long call polls [`Host::cancelled`], and then returns [`Failure::Cancelled`].
    fn call(&self, call: Call, host: &dyn Host) -> Result<()>;
}

/// Compiles the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/plugins.md")]
struct Manual;
