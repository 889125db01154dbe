//! Readies a stage for a run: a new one, or one that was stopped.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use super::{
    FORMAT, Manifest, Model, Run, Stage,
    files::{self, shown},
    open::check_files,
    stage::RECORD,
    swap::earlier_model,
};
use crate::{Error, Observer, Result, curve};

/// What a run does about an unfinished one into the same folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// It is refused, so that no work is lost by mistake.
    #[default]
    Fresh,
    /// It goes on with that run, with that run's seed. There must be one.
    Resume,
    /// It gives that run up, and starts from the beginning.
    Restart,
}

impl Stage {
    /// Begins a run with an empty folder. Unless it is a `restart`, that may cost no saved work.
    pub fn begin(
        &mut self,
        plugin: &str,
        run: &Run,
        restart: bool,
        observer: &dyn Observer,
    ) -> Result<()> {
        let staged = self.record()?.and_then(|record| record.unfinished);
        let staged = staged.filter(|_| !self.is_empty());
        let placed = earlier_model(&self.out)?.and_then(|earlier| earlier.unfinished);
        // A model that the run goes on from is not lost.
        let placed = placed.filter(|_| run.from.as_ref() != Some(&self.out));
        if run.from.as_ref().is_some_and(|from| from.starts_with(&self.folder)) {
            return Err(Error::input(format!(
                "`--from` names the unfinished run in {}, which this run would delete; name \
                 another `--out`",
                shown(&self.folder)
            )));
        }
        if !restart {
            match (&staged, &placed) {
                (Some(run), _) if run.resumable || self.work().join(Manifest::FILE).exists() => {
                    return Err(in_the_way(&self.folder, run));
                }
                (_, Some(run)) if run.resumable => return Err(in_the_way(&self.out, run)),
                _ => {}
            }
        }
        if staged.is_some() {
            observer.log(&format!("giving up the unfinished run in {}", shown(&self.folder)));
        }
        self.supersedes = restart && placed.is_some();
        self.clear()?;
        fs::create_dir(self.work()).map_err(Error::file(self.work()))?;
        self.write_record(plugin, run)
    }

    /// Puts what the unfinished run had saved in the plugin's folder, and returns that run. `seed`
    /// and `from` are what the user has given this time.
    pub fn resume(&mut self, plugin: &str, seed: Option<u64>, from: Option<&Path>) -> Result<Run> {
        let (record, earlier) = (self.record()?, earlier_model(&self.out)?);
        let out = shown(&self.out);
        let Some(latest) = record.as_ref().or(earlier.as_ref()) else {
            return Err(Error::input(format!(
                "there is nothing to resume: no run into {out} was stopped; leave out `--resume` \
                 to start one"
            )));
        };
        let Some(run) = &latest.unfinished else {
            return Err(Error::input(format!(
                "there is nothing to resume: the training of {out} has finished; leave out \
                 `--resume` to train it anew, or give `--from {out}` instead to train it further"
            )));
        };
        let differs = |how| Error::input(format!("the unfinished run into {out} {how}"));
        if latest.plugin != plugin {
            return Err(differs(format!("is {}'s, so {plugin} cannot resume it", latest.plugin)));
        }
        if seed.is_some_and(|seed| seed != run.seed) {
            return Err(differs(format!("has another seed; resume it with `--seed {}`", run.seed)));
        }
        let run = Run { from: same_origin(run, from).map_err(differs)?, ..run.clone() };
        // The checkpoint may be all that the plugin needs, so a model that is gone is no error here.
        run.from.as_deref().map(Model::find).transpose()?;

        if record.is_some() {
            check_files(&self.work(), latest)?;
            self.unseal()?;
        } else {
            self.copy_back(latest)?;
        }
        fs::create_dir_all(self.work()).map_err(Error::file(self.work()))?;
        self.write_record(plugin, &run)?;
        self.supersedes = run.from.as_ref() != Some(&self.out)
            && earlier.is_some_and(|it| it.unfinished.is_some() && it.plugin == plugin);
        Ok(run)
    }

    /// Whether the plugin's folder has nothing in it.
    pub fn is_empty(&self) -> bool {
        files::is_vacant(&self.work())
    }

    /// The plugin works on a copy of the unfinished model, which so stays whole and in use.
    fn copy_back(&self, manifest: &Manifest) -> Result<()> {
        check_files(&self.out, manifest)?;
        self.clear()?;
        let work = self.work();
        for file in files::list(&self.out)?.iter().filter(|file| manifest.files.contains(*file)) {
            let is_curve = curve::FILES.iter().any(|name| file == Path::new(name));
            let to = if is_curve { &self.folder } else { &work }.join(file);
            let made = fs::create_dir_all(to.parent().unwrap_or(&work));
            made.and_then(|()| fs::copy(self.out.join(file), &to)).map_err(Error::file(&to))?;
            files::sync(&to);
        }
        Ok(())
    }

    fn record(&self) -> Result<Option<Manifest>> {
        Manifest::read(&self.folder.join(RECORD))
    }

    fn write_record(&self, plugin: &str, run: &Run) -> Result<()> {
        let (plugin, unfinished) = (plugin.to_owned(), Some(run.clone()));
        Manifest { format: FORMAT, plugin, files: BTreeSet::new(), unfinished }
            .write(&self.folder.join(RECORD))
    }
}

/// The model that a resumed run goes on from: the first run's, which `given` may say has moved.
fn same_origin(run: &Run, given: Option<&Path>) -> std::result::Result<Option<PathBuf>, String> {
    match (run.from.as_deref(), given) {
        (None, Some(_)) => Err("had no `--from`; leave that out to resume it".to_owned()),
        (Some(first), Some(given)) if first != given && first.exists() => {
            Err(format!("went on from another model; resume it with `--from {}`", shown(first)))
        }
        (first, given) => Ok(given.or(first).map(Path::to_owned)),
    }
}

fn in_the_way(folder: &Path, run: &Run) -> Error {
    let keep = if run.resumable { "add `--resume` to go on with it" } else { "move it to keep it" };
    Error::input(format!(
        "{} holds the work of an unfinished run; {keep}, or add `--restart` to give it up and \
         start again",
        shown(folder)
    ))
}
