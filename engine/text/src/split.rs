//! Parts a corpus into stories to train on, to check progress on and to test on.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    str::FromStr,
};

use crate::{Corpus, Error, Story, duplicates::fingerprint};

const NAMES: [&str; 3] = ["train.jsonl", "valid.jsonl", "test.jsonl"];
/// Stories are dealt into lots by this many bits of a hash of their words, and lots into splits.
const LOT_BITS: u32 = 18;

/// The relative sizes of the three splits, as in `90,5,5`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shares([f64; 3]);

impl FromStr for Shares {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let share = |text: &str| {
            text.trim().trim_end_matches('%').parse().ok().filter(|it| (0.0..1e15).contains(it))
        };
        match text.split([',', '/', ':']).map(share).collect::<Option<Vec<f64>>>().as_deref() {
            Some(&[train, valid]) if train > 0.0 => Ok(Self([train, valid, 0.0])),
            Some(&[train, valid, test]) if train > 0.0 => Ok(Self([train, valid, test])),
            _ => Err(Error::Shares(text.to_owned())),
        }
    }
}

impl Corpus {
    /// Writes each split that has a share into a folder, as JSON Lines. Gives each file with its
    /// number of stories. It replaces no file, and stories with the same words stay together.
    pub fn split(
        &self,
        shares: Shares,
        seed: u64,
        folder: &Path,
    ) -> Result<Vec<(PathBuf, u64)>, Error> {
        let paths = NAMES.map(|name| folder.join(name));
        let failed = |path: &Path| {
            let path = path.to_owned();
            move |cause| Error::Write { path, cause }
        };
        if let Some(path) = paths.iter().find(|path| path.exists()) {
            return Err(failed(path)(io::Error::other("it exists already")));
        }
        let lot = |story: &Story| (fingerprint(&story.text, seed) >> (64 - LOT_BITS)) as usize;
        let mut lots = vec![0; 1 << LOT_BITS];
        for story in self.stories() {
            lots[lot(&story?)] += 1;
        }
        let (split_of, counts) = deal(&lots, shares);
        if (0..NAMES.len()).any(|split| shares.0[split] > 0.0 && counts[split] == 0) {
            return Err(Error::TooFewToSplit(self.to_string()));
        }

        fs::create_dir_all(folder).map_err(failed(folder))?;
        let draft = |_| tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
        let drafts: io::Result<Vec<_>> =
            NAMES.map(draft).into_iter().map(|it| it.map(BufWriter::new)).collect();
        let mut drafts = drafts.map_err(failed(folder))?;
        for story in self.stories() {
            let story = story?;
            let draft = &mut drafts[split_of[lot(&story)]];
            let [title, text] = [story.name, story.text].map(serde_json::Value::from);
            writeln!(draft, r#"{{"title": {title}, "text": {text}}}"#).map_err(failed(folder))?;
        }
        drafts.iter_mut().try_for_each(Write::flush).map_err(failed(folder))?;
        let files = paths.into_iter().zip(counts).zip(drafts).filter(|((_, count), _)| *count > 0);
        let keep =
            |((path, count), draft): ((PathBuf, u64), BufWriter<tempfile::NamedTempFile>)| {
                draft
                    .into_parts()
                    .0
                    .persist_noclobber(&path)
                    .map_err(|it| failed(&path)(it.error))?;
                Ok((path, count))
            };
        files.map(keep).collect()
    }
}

/// The split of each lot, and the stories in each split. The small ones are filled first.
fn deal(lots: &[u64], Shares(shares): Shares) -> (Vec<usize>, [u64; 3]) {
    let per_share = lots.iter().sum::<u64>() as f64 / shares.iter().sum::<f64>();
    let wanted = shares.map(|share| ((share * per_share).round() as u64).max((share > 0.0).into()));
    let mut counts = [0; 3];
    let place = |stories: &u64| {
        let split = [2, 1].into_iter().find(|&split| counts[split] < wanted[split]).unwrap_or(0);
        counts[split] += stories;
        split
    };
    (lots.iter().map(place).collect(), counts)
}
