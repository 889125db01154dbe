//! Training: the corpus to an index.

use std::{fs, path::Path};

use storyloom_sdk::{
    Failure, Host, Progress, Result,
    corpus::{self, Split, Story},
};
use tantivy::{
    DocAddress, Index, IndexWriter, TantivyDocument, indexer::NoMergePolicy, schema::Value,
};

use crate::layout::{self, Fields, INDEX, MANIFEST, Manifest};

/// What the writer holds before it starts another segment.
const MEMORY_BYTES: usize = 64 << 20;

const SENTENCES_PER_REPORT: u64 = 5000;

/// Fills `out` with a model, or else leaves it empty.
pub fn build(out: &Path, host: &dyn Host) -> Result<()> {
    write_model(out, host).inspect_err(|_| {
        // The first failure is the one to report.
        fs::remove_dir_all(out.join(INDEX)).ok();
        fs::remove_file(out.join(MANIFEST)).ok();
    })
}

fn write_model(out: &Path, host: &dyn Host) -> Result<()> {
    let unwritable = |cause: tantivy::TantivyError| {
        Failure::Error(format!("cannot write the index in {}: {cause}", out.display()))
    };
    let mut writer = Writer::create(out, MEMORY_BYTES).map_err(unwritable)?;
    let mut story_count = 0;
    for story in corpus::stories(host, Split::Train) {
        host.go_on()?;
        let before = writer.sentences;
        writer.add(&story?).map_err(unwritable)?;
        story_count += 1;
        if before / SENTENCES_PER_REPORT < writer.sentences / SENTENCES_PER_REPORT {
            let (stage, unit) = ("indexing".into(), "sentences".into());
            host.progress(Progress { stage, unit, done: writer.sentences, ..Progress::default() });
        }
    }
    if writer.sentences <= story_count {
        return Err(Failure::error(
            "no story in the corpus has two sentences, so there is no successor to suggest",
        ));
    }
    writer.finish(out).map_err(unwritable)
}

struct Writer {
    writer: IndexWriter,
    fields: Fields,
    sentences: u64,
}

impl Writer {
    fn create(out: &Path, memory_bytes: usize) -> tantivy::Result<Self> {
        let (schema, fields) = layout::schema();
        fs::create_dir(out.join(INDEX))?;
        let index = Index::create_in_dir(out.join(INDEX), schema)?;
        // One thread and no merging keep each segment a run of the corpus, in order.
        let writer = index.writer_with_num_threads(1, memory_bytes)?;
        writer.set_merge_policy(Box::new(NoMergePolicy));
        Ok(Self { writer, fields, sentences: 0 })
    }

    fn add(&mut self, story: &Story) -> tantivy::Result<()> {
        let sentences: Vec<_> = story.paragraphs.iter().flatten().collect();
        for (place, sentence) in sentences.iter().enumerate() {
            let ends = place + 1 == sentences.len();
            let mut document = TantivyDocument::new();
            if !ends {
                let terms = layout::terms(sentence).collect::<Vec<_>>().join(" ");
                document.add_text(self.fields.terms, terms);
            }
            document.add_bool(self.fields.opens, place == 0);
            document.add_bool(self.fields.ends, ends);
            document.add_text(self.fields.text, sentence);
            document.add_text(self.fields.story, &story.name);
            document.add_u64(self.fields.number, self.sentences);
            self.writer.add_document(document)?;
            self.sentences += 1;
        }
        Ok(())
    }

    fn finish(mut self, out: &Path) -> tantivy::Result<()> {
        self.writer.commit()?;
        let segments = self.segments_in_order()?;
        if segments.len() > 1 {
            self.writer.merge(&segments).wait()?;
            self.writer.garbage_collect_files().wait()?;
        }
        self.writer.wait_merging_threads()?;
        Manifest::write(out)?;
        // Tantivy makes some files readable by their owner alone, which would stop a shared model.
        let usual = fs::metadata(out.join(MANIFEST))?.permissions();
        for file in fs::read_dir(out.join(INDEX))? {
            fs::set_permissions(file?.path(), usual.clone())?;
        }
        Ok(())
    }

    fn segments_in_order(&self) -> tantivy::Result<Vec<tantivy::index::SegmentId>> {
        let reader = self.writer.index().reader_builder();
        let searcher = reader.reload_policy(tantivy::ReloadPolicy::Manual).try_into()?.searcher();
        let mut segments = Vec::new();
        for (ordinal, segment) in (0..).zip(searcher.segment_readers()) {
            let first: TantivyDocument = searcher.doc(DocAddress::new(ordinal, 0))?;
            let number = first.get_first(self.fields.number).and_then(|value| value.as_u64());
            segments.push((number, segment.segment_id()));
        }
        segments.sort();
        Ok(segments.into_iter().map(|(_, id)| id).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::Cases;

    #[test]
    fn sentences_keep_their_order_across_segments() {
        let sentence = |n: u32| (0..12).map(|w| format!("w{n}x{w} ")).collect::<String>();
        let out = tempfile::tempdir().unwrap();
        let least_memory = 15_000_000;
        let mut writer = Writer::create(out.path(), least_memory).unwrap();
        for first in (0..60_000).step_by(3) {
            let paragraphs = vec![(first..first + 3).map(sentence).collect()];
            writer.add(&Story { name: String::new(), paragraphs }).unwrap();
        }
        writer.writer.commit().unwrap();
        assert!(writer.segments_in_order().unwrap().len() > 3);
        writer.finish(out.path()).unwrap();
        let cases = Cases::open(out.path()).unwrap();
        for n in (0..60_000).step_by(499) {
            assert_eq!(cases.sentence(n).unwrap().text, sentence(n));
        }
    }
}
