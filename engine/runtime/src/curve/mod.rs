//! The loss that a plugin reports in training, kept as a table and drawn as a plot.

mod plot;
mod series;

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use series::{MOST_POINTS, Point, Series};
use storyloom_sdk::Progress;

use crate::{Observer, model::write_whole};

const TABLE: &str = "loss.csv";
const PLOT: &str = "loss.svg";
pub(crate) const FILES: [&str; 2] = [TABLE, PLOT];

const HEADER: &str = "done,loss,validation_loss\n";
/// How often the plot is drawn again while the run lasts.
const REDRAW: Duration = Duration::from_secs(10);

/// Passes everything on to another observer, and records the loss in a folder.
pub(crate) struct Recorder<'a> {
    observer: &'a dyn Observer,
    /// A run is worth more than its plot, so an error here ends only the recording.
    curve: Mutex<io::Result<Curve>>,
}

impl<'a> Recorder<'a> {
    /// Goes on with the table in `folder`, if there is one.
    pub fn new(folder: &Path, observer: &'a dyn Observer) -> Self {
        Self { observer, curve: Mutex::new(Ok(Curve::open(folder))) }
    }

    /// Brings both files up to date.
    pub fn finish(self) {
        let curve = self.curve.into_inner().unwrap_or_else(PoisonError::into_inner);
        let save = |mut curve: Curve| if curve.table.is_some() { curve.save() } else { Ok(()) };
        if let Err(cause) = curve.and_then(save) {
            self.observer.log(&format!("the loss could not all be recorded: {cause}"));
        }
    }
}

impl Observer for Recorder<'_> {
    fn progress(&self, progress: &Progress) {
        {
            let mut curve = self.curve.lock().unwrap_or_else(PoisonError::into_inner);
            if let Ok(Err(cause)) = curve.as_mut().map(|curve| curve.record(progress)) {
                *curve = Err(cause);
            }
        }
        self.observer.progress(progress);
    }

    fn log(&self, line: &str) {
        self.observer.log(line);
    }

    fn cancelled(&self) -> bool {
        self.observer.cancelled()
    }
}

/// Each report is added to the table at once, so that a killed run loses none. Now and then the
/// table is written afresh from the thinned series, which bounds its size.
struct Curve {
    folder: PathBuf,
    training: Series,
    validation: Series,
    unit: String,
    /// None until this process has had a report.
    table: Option<File>,
    rows_added: usize,
    saved: Instant,
    /// The latest report's count, and the sum of those of earlier stages that counted from zero.
    latest: u64,
    offset: u64,
}

impl Curve {
    fn open(folder: &Path) -> Self {
        let mut curve = Self {
            folder: folder.to_owned(),
            training: Series::default(),
            validation: Series::default(),
            unit: String::new(),
            table: None,
            rows_added: 0,
            saved: Instant::now(),
            latest: 0,
            offset: 0,
        };
        let path = folder.join(TABLE);
        let table = path.is_file().then(|| storyloom_text::read_text(&path, Default::default()));
        let table = table.and_then(Result::ok).unwrap_or_default();
        // A crash may have cut the last row short.
        for row in table.split_inclusive('\n').filter(|row| row.ends_with('\n')) {
            let mut cells = row.trim_end().split(',');
            if let Some(done) = cells.next().and_then(|cell| cell.parse().ok()) {
                let mut figure = || cells.next()?.parse().ok().filter(|x: &f64| x.is_finite());
                curve.add(done, [figure(), figure()]);
            }
        }
        curve
    }

    fn record(&mut self, Progress { unit, done, figures, .. }: &Progress) -> io::Result<()> {
        let [loss, validation] = ["loss", "validation_loss"].map(|name| figures.get(name).copied());
        if loss.is_none() && validation.is_none() {
            return Ok(());
        }
        if self.table.is_none() {
            // A killed run got further than its checkpoint, and that stretch is now done again.
            self.training.forget_after(*done);
            self.validation.forget_after(*done);
            self.unit.clone_from(unit);
        }
        if *done < self.latest {
            self.offset = self.offset.saturating_add(self.latest);
        }
        self.latest = *done;
        let done = self.offset.saturating_add(*done);
        // A plugin may repeat its last validation in every report, for the user to see.
        let figures = [loss, validation.filter(|&loss| self.validation.latest() != Some(loss))];
        self.add(done, figures);
        match &mut self.table {
            Some(table) if self.rows_added < MOST_POINTS && self.saved.elapsed() < REDRAW => {
                self.rows_added += 1;
                table.write_all(row(done, figures).as_bytes())
            }
            _ => self.save(),
        }
    }

    fn add(&mut self, done: u64, figures: [Option<f64>; 2]) {
        for (series, loss) in [&mut self.training, &mut self.validation].into_iter().zip(figures) {
            loss.into_iter().for_each(|loss| series.add(Point { done, loss }));
        }
    }

    fn save(&mut self) -> io::Result<()> {
        let series = [self.training.points(), self.validation.points()];
        let mut rows = std::collections::BTreeMap::<u64, [Option<f64>; 2]>::new();
        for (column, points) in series.into_iter().enumerate() {
            points.iter().for_each(|it| rows.entry(it.done).or_default()[column] = Some(it.loss));
        }
        let rows: String = rows.into_iter().map(|(done, figures)| row(done, figures)).collect();
        let path = self.folder.join(TABLE);
        write_whole(&path, &format!("{HEADER}{rows}"))?;
        self.table = Some(File::options().append(true).open(path)?);
        (self.rows_added, self.saved) = (0, Instant::now());
        write_whole(&self.folder.join(PLOT), &plot::svg(series, &self.unit))
    }
}

fn row(done: u64, figures: [Option<f64>; 2]) -> String {
    let [loss, validation] = figures.map(|it| it.map_or_else(String::new, |it| format!("{it:?}")));
    format!("{done},{loss},{validation}\n")
}
