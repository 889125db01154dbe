//! Progress on standard error: a bar on a terminal, and elsewhere a line now and then.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use storyloom_sdk::Progress;

/// Work that is over sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(200);
const LINE_INTERVAL: Duration = Duration::from_secs(5);

pub struct Meter {
    terminal: bool,
    /// The bar on show, and its stage.
    bar: Option<(ProgressBar, String)>,
    /// When the work began or, with no terminal, when the last line was written.
    since: Instant,
}

impl Meter {
    pub fn new() -> Self {
        let terminal = !ProgressDrawTarget::stderr().is_hidden();
        Self { terminal, bar: None, since: Instant::now() }
    }

    pub fn show(&mut self, progress: &Progress) {
        if self.terminal && self.since.elapsed() >= BAR_DELAY {
            self.draw(progress);
        } else if !self.terminal && self.since.elapsed() >= LINE_INTERVAL {
            self.since = Instant::now();
            let _ = writeln!(io::stderr(), "{}: {}", progress.stage, describe(progress));
        }
    }

    /// Takes the bar away while something else is written.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some((bar, _)) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn clear(&mut self) {
        if let Some((bar, _)) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn draw(&mut self, progress: &Progress) {
        if self.bar.as_ref().is_some_and(|(_, stage)| *stage != progress.stage) {
            self.clear();
        }
        let (bar, _) = self.bar.get_or_insert_with(|| {
            let template = match progress.total {
                Some(_) => "{prefix} [{bar:20}] {eta} left, {wide_msg}",
                None => "{prefix} {spinner} {elapsed}, {wide_msg}",
            };
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            let bar = ProgressBar::no_length().with_style(style.progress_chars("=> "));
            let bar = bar.with_prefix(progress.stage.clone()).with_position(progress.done);
            (bar, progress.stage.clone())
        });
        bar.update(|state| {
            state.set_len(progress.total.unwrap_or(u64::MAX));
            state.set_pos(progress.done);
        });
        bar.set_message(describe(progress));
    }
}

/// `1,200 of 9,000 tokens, loss 5.310`.
fn describe(Progress { unit, done, total, figures, .. }: &Progress) -> String {
    let total = total.map_or_else(String::new, |total| format!(" of {}", HumanCount(total)));
    let figures = figures.iter().map(|(name, value)| {
        let decimals = if value.abs() >= 1000.0 || value.fract() == 0.0 { 0 } else { 3 };
        format!(", {name} {value:.decimals$}")
    });
    format!("{}{total} {unit}{}", HumanCount(*done), figures.collect::<String>())
}
