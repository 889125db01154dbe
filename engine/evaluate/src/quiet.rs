//! Keeps a generator's chatter from burying what a protocol prints.

use std::sync::{Mutex, PoisonError};

use storyloom_runtime::Observer;
use storyloom_sdk::Progress;

/// Passes progress and cancellation through, and holds back the lines for the user.
pub struct Quiet<'a> {
    observer: &'a dyn Observer,
    lines: Mutex<Vec<String>>,
}

impl<'a> Quiet<'a> {
    pub fn new(observer: &'a dyn Observer) -> Self {
        Self { observer, lines: Mutex::default() }
    }

    pub fn into_lines(self) -> Vec<String> {
        self.lines.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Quiet<'_> {
    fn progress(&self, progress: &Progress) {
        self.observer.progress(progress);
    }

    fn log(&self, line: &str) {
        self.lines.lock().unwrap_or_else(PoisonError::into_inner).push(line.to_owned());
    }

    fn cancelled(&self) -> bool {
        self.observer.cancelled()
    }
}
