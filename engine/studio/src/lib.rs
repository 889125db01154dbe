//! The studio: a web server, its JSON API and its pages.
//!
//! [`Server`] is the way in. Each request passes the `guard`, and `routes` says who may reach what.
//! `live` holds the world and the generators, and `store` what must last. `game`, `world`, `writing`
//! and `training` are the API, with `studies` and their `results`, and `pages` serves the files of
//! the folder of that name.
#![forbid(unsafe_code)]

mod config;
mod connections;
mod error;
mod events;
mod folder;
mod game;
mod guard;
mod limits;
mod live;
mod pages;
mod reply;
mod results;
mod routes;
mod server;
mod store;
mod studies;
mod studio;
mod training;
mod world;
mod writing;

pub use config::{Config, Log, WorldFiles};
pub use error::Error;
pub use guard::{Access, Site};
pub use server::Server;
pub use training::{Trainer, learn};
