//! Progress on standard error: a bar on a terminal, and elsewhere a line now and then.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use storyloom_sdk::Progress;

/// Work that is over sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(200);
/// Lines come at first this often, and grow rarer so that a long run's log stays short.
const LINE_INTERVALS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(60)];

pub struct Meter {
    terminal: bool,
    stage: Option<Stage>,
    bar: Option<ProgressBar>,
    began: Instant,
    last_line: Instant,
}

/// One stage of the work. Its speed counts from its first report, since a resumed run has much
/// done by then.
struct Stage {
    /// With the latest value of each figure, even if that came in an earlier report.
    latest: Progress,
    began: Instant,
    done_before: u64,
}

impl Meter {
    pub fn new() -> Self {
        let (terminal, now) = (!ProgressDrawTarget::stderr().is_hidden(), Instant::now());
        Self { terminal, stage: None, bar: None, began: now, last_line: now }
    }

    pub fn show(&mut self, progress: &Progress) {
        if self.stage.as_ref().is_some_and(|stage| !stage.goes_on_with(progress)) {
            self.clear();
        }
        let stage = self.stage.get_or_insert_with(|| Stage::new(progress));
        stage.update(progress);
        let [shortest, longest] = LINE_INTERVALS;
        let interval = (self.began.elapsed() / 10).clamp(shortest, longest);
        if self.terminal && self.began.elapsed() >= BAR_DELAY {
            let bar = self.bar.get_or_insert_with(|| bar(progress));
            bar.update(|state| {
                state.set_len(progress.total.unwrap_or(u64::MAX));
                state.set_pos(progress.done);
            });
            bar.set_prefix(format!("{}: {}", progress.stage, stage.count()));
            bar.set_message(stage.details(stage.began.elapsed()).join(", "));
        } else if !self.terminal && self.last_line.elapsed() >= interval {
            self.last_line = Instant::now();
            let parts = [vec![stage.count()], stage.details(stage.began.elapsed())].concat();
            let _ = writeln!(io::stderr(), "{}: {}", progress.stage, parts.join(", "));
        }
    }

    /// Takes the bar away while something else is written.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn clear(&mut self) {
        self.stage = None;
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

/// Two lines, so that all of it fits a narrow terminal.
fn bar(progress: &Progress) -> ProgressBar {
    let template = match progress.total {
        Some(_) => "[{bar:20}] {prefix}\n{wide_msg}",
        None => "{spinner} {elapsed} {prefix}\n{wide_msg}",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    ProgressBar::no_length().with_style(style.progress_chars("=> "))
}

impl Stage {
    fn new(first: &Progress) -> Self {
        Self { latest: first.clone(), began: Instant::now(), done_before: first.done }
    }

    fn goes_on_with(&self, next: &Progress) -> bool {
        let Progress { stage, unit, done, .. } = &self.latest;
        next.stage == *stage && next.unit == *unit && next.done >= *done
    }

    fn update(&mut self, next: &Progress) {
        (self.latest.done, self.latest.total) = (next.done, next.total);
        self.latest.figures.extend(next.figures.clone());
    }

    /// `1,200 of 9,000 tokens`.
    fn count(&self) -> String {
        let Progress { unit, done, total, .. } = &self.latest;
        let total = total.map_or_else(String::new, |total| format!(" of {}", HumanCount(total)));
        format!("{}{total} {unit}", HumanCount(*done))
    }

    /// The speed, the time left and the figures, as far as they are known.
    fn details(&self, elapsed: Duration) -> Vec<String> {
        let Progress { unit, done, total, figures, .. } = &self.latest;
        let speed = (done - self.done_before) as f64 / elapsed.as_secs_f64();
        let mut details = Vec::new();
        if speed.is_normal() {
            let rounded = HumanCount(speed.round() as u64).to_string();
            let rounded = if speed < 10.0 { format!("{speed:.2}") } else { rounded };
            details.push(format!("{rounded} {unit}/s"));
            let left = total.map(|total| total.saturating_sub(*done) as f64 / speed);
            details.extend(left.map(|seconds| format!("{} left", time(seconds.ceil() as u64))));
        }
        details.extend(figures.iter().map(|(name, value)| {
            let decimals = if value.abs() >= 1000.0 || value.fract() == 0.0 { 0 } else { 3 };
            format!("{} {value:.decimals$}", name.replace('_', " "))
        }));
        details
    }
}

fn time(seconds: u64) -> String {
    match seconds {
        0..60 => format!("{seconds} s"),
        60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        _ => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resumed_run_is_timed_on_its_own_work_and_shows_its_last_validation() {
        let report = |done, figure: &str, value| Progress {
            stage: "training".into(),
            unit: "tokens".into(),
            done,
            total: Some(1_000_000),
            figures: [(figure.to_owned(), value)].into(),
        };
        let mut stage = Stage::new(&report(800_000, "validation_loss", 5.5));
        assert_eq!(stage.details(Duration::ZERO), ["validation loss 5.500"]);
        stage.update(&report(820_000, "loss", 5.25));
        let expected = ["2,000 tokens/s", "1 min 30 s left", "loss 5.250", "validation loss 5.500"];
        assert_eq!(stage.details(Duration::from_secs(10)), expected);
    }
}
