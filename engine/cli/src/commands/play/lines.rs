//! The line protocol: a request a line, and a reply to each.

use storyloom_play::{
    Game, Lapse,
    protocol::{self, Reply, View},
};
use storyloom_runtime::{Error, Result};

use super::Screen;
use crate::console::Console;

pub struct Lines<'a> {
    pub console: &'a Console,
}

impl Screen for Lines<'_> {
    fn begin(&mut self, game: &Game, lapse: Option<Lapse>) -> Result<()> {
        self.console.print_json(&Reply::Turn(View::new(game, lapse)?));
        Ok(())
    }

    fn line(&mut self, game: &mut Game, line: Result<String>) -> bool {
        if line.as_ref().is_ok_and(String::is_empty) {
            return true;
        }
        let request = line.and_then(|line| {
            serde_json::from_str(&line).map_err(|it| Error::input(format!("bad request: {it}")))
        });
        self.console.print_json(&match request {
            Ok(request) => protocol::answer(game, &request),
            Err(error) => Reply::Error { message: error.to_string() },
        });
        true
    }

    fn reloaded(&mut self, game: &Game, outcome: Result<Option<Lapse>>) {
        self.console.print_json(&match outcome.and_then(|lapse| View::new(game, lapse)) {
            Ok(view) => Reply::Reloaded(view),
            Err(error) => Reply::NotReloaded { message: error.to_string() },
        });
    }
}
