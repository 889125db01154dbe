//! `questionnaires` and `analyse_ratings`: the two ends of a study of believability.

use std::{
    fs,
    path::{Path, PathBuf},
};

use storyloom_runtime::{Error, Result};
use storyloom_script::mlua::{self, Lua, Table, Value};

use super::{
    Session,
    arguments::{Argument, Count, Named, Texts},
    findings,
};
use crate::believability::{
    Condition, Key, MOST_PAIRS, Pair, Ratings, Treatment, analyse, forms, materials,
};

/// The folder in `--out`. No run ever changes it, since people's work comes to depend on it.
const STUDY: &str = "study";
const MOST_STUDY_MIB: usize = 256;
pub(super) const MOST_PAIR_BYTES: usize = 4000;

/// The raters in each condition.
pub(super) type Raters = Count<5000>;

impl Session<'_> {
    pub(super) fn questionnaires(&self, lua: &Lua, given: Value) -> mlua::Result<Option<String>> {
        let keys = ["test", "control", "raters", "drawings"];
        let given = Named::new(&given, "`questionnaires`", &keys)?;
        let (treatments, raters) = (treatments(&given)?, given.get::<Raters>("raters")?.0.get());
        let drawings = Named::new(&given.get("drawings")?, "`drawings`", &keys[..2])?;
        let mut files = Vec::new();
        for name in Condition::BOTH.map(Condition::name) {
            let svg = drawings.get::<Option<String>>(name)?;
            files.extend(svg.map(|svg| (format!("{name}.svg"), svg)));
        }
        self.perform(lua, || {
            let key = Key::new(&treatments)?;
            let Some(out) = &self.evaluation.out else { return Ok(None) };
            let stories: usize =
                treatments.iter().flat_map(|it| &it.tellings).map(String::len).sum();
            if raters.saturating_mul(key.csv().len() + stories) > MOST_STUDY_MIB << 20 {
                return Err(Error::input(format!(
                    "the questionnaires would take over {MOST_STUDY_MIB} MiB; ask for fewer raters"
                )));
            }
            let forms = forms(&key, &treatments, self.engine.params().seed).take(2 * raters);
            files.extend(materials(&key, &treatments, &Vec::from_iter(forms)));
            let folder = out.join(STUDY);
            write_once(&folder, &files)?;
            Ok(Some(folder.display().to_string()))
        })
    }

    pub(super) fn analyse_ratings(&self, lua: &Lua, given: Value) -> mlua::Result<Table> {
        let keys = ["ratings", "simulate", "key", "test", "control"];
        let given = Named::new(&given, "`analyse_ratings`", &keys)?;
        let encoding = self.engine.settings().encoding.unwrap_or_default();
        let key = match given.get::<Option<String>>("key")? {
            Some(name) => self.perform(lua, || Key::read(&self.sheet(&name, None)?, encoding))?,
            None => treatments(&given).and_then(|both| self.perform(lua, || Key::new(&both)))?,
        };
        let sources =
            (given.get::<Option<String>>("ratings")?, given.get::<Option<Raters>>("simulate")?);
        let analysis = self.perform(lua, || {
            let ratings = match sources {
                (Some(name), None) => self.read_ratings(&key, &name)?,
                (None, Some(raters)) => {
                    Ratings::simulate(&key, raters.0.get(), self.engine.params().seed)
                }
                _ => return Err(Error::input("give either `ratings` or `simulate`")),
            };
            Ok(analyse(&key, &ratings))
        })?;
        findings::of_ratings(lua, &analysis)
    }

    /// From a file, or from each table in a folder.
    fn read_ratings(&self, key: &Key, name: &str) -> Result<Ratings> {
        let (path, mut files) = (self.access.path(name)?, Vec::new());
        if path.is_dir() {
            self.sources.borrow_mut().note(&path);
            for entry in fs::read_dir(&path).map_err(Error::file(&path))? {
                let file = entry.map_err(Error::file(&path))?.path();
                let own_name =
                    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
                // Spreadsheets and file managers leave files of their own, which begin so.
                if [".csv", ".tsv"].iter().any(|it| own_name.ends_with(it))
                    && !own_name.starts_with(['.', '~'])
                {
                    files.push(self.sheet(name, Some(file))?);
                }
            }
            files.sort();
        } else {
            files.push(self.sheet(name, None)?);
        }
        let encoding = self.engine.settings().encoding.unwrap_or_default();
        let mut ratings = Ratings::default();
        let counts = files.iter().map(|file| ratings.read(key, file, encoding));
        match counts.sum::<Result<usize>>()? {
            0 => Err(Error::input(format!("nothing is rated in {name}"))),
            _ => Ok(ratings),
        }
    }

    /// The file of this name, or one that was found under it, if the protocol may read it.
    pub(super) fn sheet(&self, name: &str, found: Option<PathBuf>) -> Result<PathBuf> {
        let file = found.map_or_else(|| self.access.path(name), Ok)?;
        self.access.confine(name, &file)?;
        self.folder.spare(&file)?;
        self.sources.borrow_mut().note(&file);
        if file.exists() && !file.is_file() {
            return Err(Error::input(format!("{} is not a plain file", file.display())));
        }
        Ok(file)
    }
}

pub(super) fn treatments(given: &Named) -> mlua::Result<[Treatment; 2]> {
    let [test, control] = Condition::BOTH.map(|condition| given.get(condition.name()));
    Ok([test?, control?])
}

/// Makes the folder whole or not at all. One that is there already must hold just what it would.
fn write_once(folder: &Path, files: &[(String, String)]) -> Result<()> {
    if folder.exists() {
        let differs = |(name, text): &&(String, String)| {
            let path = folder.join(name);
            let is_as_long =
                path.metadata().is_ok_and(|it| it.is_file() && it.len() == text.len() as u64);
            !is_as_long || !fs::read(path).is_ok_and(|it| it == text.as_bytes())
        };
        return files.iter().find(differs).map_or(Ok(()), |(name, _)| {
            Err(Error::input(format!(
                "{} holds a study in which {name} is different, and is left as it is; \
                 choose another `--out`",
                folder.display()
            )))
        });
    }
    let beside = folder.with_file_name("");
    let scratch = tempfile::tempdir_in(&beside).map_err(Error::file(beside))?;
    let draft = scratch.path().join(STUDY);
    for (name, text) in files {
        let path = draft.join(name);
        let made = fs::create_dir_all(path.with_file_name(""));
        made.and_then(|()| fs::write(&path, text)).map_err(Error::file(folder.join(name)))?;
    }
    fs::rename(draft, folder).map_err(Error::file(folder))
}

impl Argument for Treatment {
    fn expected() -> String {
        format!(
            "`{{ tellings = {{ TEXT }}, pairs = PAIRS }}`, with at most {MOST_PAIRS} pairs, each \
             `{{ question, answer, good }}` by name and of at most {MOST_PAIR_BYTES} bytes"
        )
    }

    fn read(value: &Value) -> Option<Self> {
        let given = Named::new(value, "a condition", &["tellings", "pairs"]).ok()?;
        let pair = |pair: &Table| {
            let text = |key| String::read(&pair.raw_get(key).ok()?);
            let (question, answer) = (text("question")?, text("answer")?);
            let good = pair.raw_get::<Value>("good").ok()?.as_boolean()?;
            (question.len() + answer.len() <= MOST_PAIR_BYTES).then_some(Pair {
                question,
                answer,
                good,
            })
        };
        given.get::<Table>("pairs").ok().filter(|it| it.raw_len() <= MOST_PAIRS)?;
        let pairs =
            given.get::<Vec<Table>>("pairs").ok()?.iter().map(pair).collect::<Option<_>>()?;
        Some(Self { tellings: given.get::<Texts>("tellings").ok()?.0, pairs })
    }
}
