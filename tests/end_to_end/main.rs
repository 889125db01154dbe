//! Drives the built `storyloom` as a user would. The modules are one program, so they link once.
#![cfg(unix)]

mod bad_input;
mod benchmarks;
mod conflict;
mod conforming;
mod constraining;
mod corpora;
mod damaged;
mod designing;
mod diagnosing;
mod evaluating;
mod experimenting;
mod exporting;
mod extending;
mod installing;
mod links;
mod llm;
mod loading;
mod models;
mod narrating;
mod planning;
mod playing;
mod programs;
mod questioning;
mod rebuilding;
mod resuming;
mod settings;
mod starting_plugins;
mod stock_protocols;
mod stopping;
mod story_tests;
mod studio;
mod unfinished;
mod user;
mod watching;
mod writing;
