//! A world as a game: one character is the player's, and the rest act on their own motives.
//!
//! A [`Stage`] is a world with its planner, for any number of [`Game`]s. In each turn the player
//! makes a [`Move`] or waits, and the `director` chooses what the others do. [`protocol`] has the
//! same game as requests and replies, and a [`Save`] has it by name.
//!
//! ```
#![doc = include_str!("../examples/game_loop.rs")]
//! ```
#![forbid(unsafe_code)]

mod aim;
mod director;
mod game;
mod look;
mod moves;
pub mod protocol;
mod save;
mod secrets;
mod stage;
mod telling;
mod turn;
mod whole;
mod why;

pub use aim::Aim;
pub use game::{Game, Outlook, characters};
pub use look::Look;
pub use moves::Move;
pub use save::{Lapse, Save};
pub use stage::{Position, Stage};
pub use turn::{Cause, Deed, Event, Turn};
pub use why::{Motive, Support, Why};
