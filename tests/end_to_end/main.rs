//! Drives the built `storyloom` as a user would. The modules are one program, so they link once.
#![cfg(unix)]

mod bad_input;
mod benchmarks;
mod evaluating;
mod loading;
mod models;
mod planning;
mod settings;
mod user;
mod watching;
mod writing;
