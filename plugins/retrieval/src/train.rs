//! Training: the corpus to a volume of the index, and then the names and the reranker's weights.

use std::{fs, path::Path};

use storyloom_sdk::{
    Failure, Host, Progress,
    corpus::{self, Split},
};
use storyloom_text::names::{Learner, Lexicon};

use crate::{
    error::Error,
    index::{Index, SentenceId, Writer},
    model::{Learnt, Manifest, Model, volume},
    options::Training,
    regulars::Regulars,
    rerank,
};

const SENTENCES_PER_REPORT: u64 = 20_000;

/// Names are learnt from about so many sentences at most, in runs of this length.
const NAME_SAMPLE: u64 = 500_000;
const NAME_RUN: u64 = 2000;

/// Fills `out` with a model, or else leaves it empty.
pub fn train(
    out: &Path,
    from: Option<&Path>,
    options: &Training,
    host: &dyn Host,
) -> storyloom_sdk::Result<()> {
    let earlier = from.map(|from| read_earlier(from, host).map_err(|it| it.placed("read", from)));
    let (manifest, learnt) = earlier.transpose()?.unwrap_or_default();
    write(out, from, manifest, learnt, options, host).map_err(|error| {
        // The first failure is the one to report.
        for file in fs::read_dir(out).into_iter().flatten().flatten() {
            fs::remove_file(file.path()).ok();
        }
        error.placed("write", out)
    })
}

/// Checks all of an earlier model, so that a new one does not inherit its damage.
fn read_earlier(from: &Path, host: &dyn Host) -> Result<(Manifest, Learnt), Error> {
    let manifest = Manifest::read(from)?;
    let learnt = manifest.learnt(from)?;
    for checked in manifest.index(from)?.check() {
        checked?;
        host.go_on()?;
    }
    Ok((manifest, learnt))
}

fn write(
    out: &Path,
    from: Option<&Path>,
    mut manifest: Manifest,
    mut learnt: Learnt,
    options: &Training,
    host: &dyn Host,
) -> Result<(), Error> {
    if let Some(from) = from {
        for number in 0..manifest.volumes.len() {
            let (old, new) = (volume(from, number), volume(out, number));
            fs::hard_link(&old, &new).or_else(|_| fs::copy(&old, &new).map(drop))?;
        }
    }
    manifest.volumes.push(index_corpus(&volume(out, manifest.volumes.len()), host)?);
    let index = manifest.index(out)?;
    if index.sentences <= index.stories {
        let cause = "no story in the corpus has two sentences, so there is no successor to suggest";
        return Err(Failure::error(cause).into());
    }
    if options.learn {
        let lexicon = learn_names(&index, host)?;
        let regulars = Regulars::learn(&index, &lexicon)?;
        let names = Learnt { lexicon, regulars, ..Learnt::default() };
        let model = Model::new(index.into_sample(), names);
        let weights = rerank::learn(&model, |done, all| {
            report(host, "training the reranker", "places", done, Some(all))
        })?;
        learnt = Learnt { lexicon: model.lexicon, regulars: model.regulars, weights };
    }
    Ok(manifest.write(out, &learnt)?)
}

/// Returns the volume's length.
fn index_corpus(path: &Path, host: &dyn Host) -> Result<u64, Error> {
    let mut writer = Writer::create(path)?;
    let (mut sentences, mut reported) = (0, 0);
    for story in corpus::stories(host, Split::Train) {
        host.go_on()?;
        let story = story?;
        writer.add(&story)?;
        sentences += story.paragraphs.iter().map(Vec::len).sum::<usize>() as u64;
        if sentences >= reported + SENTENCES_PER_REPORT {
            report(host, "indexing", "sentences", sentences, None)?;
            reported = sentences;
        }
    }
    Ok(writer.finish()?)
}

/// Reads runs of sentences from all over the index, a story at a time.
fn learn_names(index: &Index, host: &dyn Host) -> Result<Lexicon, Error> {
    let mut learner = Learner::default();
    let runs = index.sentences.min(NAME_SAMPLE).div_ceil(NAME_RUN);
    for run in 0..runs {
        report(host, "learning names", "samples", run, Some(runs))?;
        let [start, next] = [run, run + 1].map(|run| run * index.sentences / runs);
        let (mut at, end) = (SentenceId(start), SentenceId(next.min(start + NAME_RUN)));
        while at < end {
            let passage = index.passage(at, 0, end.0 - at.0 - 1)?;
            learner.read(passage.sentences().map(|(text, _)| text));
            at = passage.story.end;
        }
    }
    Ok(learner.finish())
}

fn report(
    host: &dyn Host,
    stage: &str,
    unit: &str,
    done: u64,
    total: Option<u64>,
) -> Result<(), Error> {
    let (stage, unit) = (stage.into(), unit.into());
    host.progress(Progress { stage, unit, done, total, ..Progress::default() });
    Ok(host.go_on()?)
}
