//! What a model's folder holds.
//!
//! The index is one segment with a document for each sentence, in corpus order, so the successor
//! of document `n` is document `n + 1`.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize};
use storyloom_sdk::{Failure, Result};
use tantivy::schema::{
    Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions,
};

/// The folder of tantivy's files.
pub const INDEX: &str = "index";

/// The file that holds the [`Manifest`].
pub const MANIFEST: &str = "retrieval.json";

/// Raised whenever the schema or [`terms`] changes.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
}

impl Manifest {
    pub fn write(model: &Path) -> std::io::Result<()> {
        fs::write(model.join(MANIFEST), serde_json::to_string(&Self { format: FORMAT })?)
    }

    /// Fails unless the folder holds a model of our format.
    pub fn check(model: &Path) -> Result<()> {
        let path = model.join(MANIFEST);
        let read = || Ok::<Self, std::io::Error>(serde_json::from_slice(&fs::read(&path)?)?);
        match read() {
            Ok(Self { format: FORMAT }) => Ok(()),
            Ok(Self { format }) => Err(Failure::Error(format!(
                "{} has format {format}, and this version of retrieval reads format {FORMAT}; \
                 upgrade, or train the model again",
                model.display()
            ))),
            Err(cause) => Err(Failure::Error(format!("cannot read {}: {cause}", path.display()))),
        }
    }
}

/// The fields of a sentence's document.
pub struct Fields {
    /// Its [`terms`], one space apart. Absent if it ends its story, having no successor to offer.
    pub terms: Field,
    /// Whether it is its story's first.
    pub opens: Field,
    /// Whether it is its story's last.
    pub ends: Field,
    /// The sentence as written.
    pub text: Field,
    /// Its story's name.
    pub story: Field,
    /// Its place in the corpus.
    pub number: Field,
}

pub fn schema() -> (Schema, Fields) {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_index_option(IndexRecordOption::WithFreqs);
    let mut schema = Schema::builder();
    let fields = Fields {
        terms: schema
            .add_text_field("terms", TextOptions::default().set_indexing_options(indexing)),
        opens: schema.add_bool_field("opens", INDEXED),
        ends: schema.add_bool_field("ends", STORED),
        text: schema.add_text_field("text", STORED),
        story: schema.add_text_field("story", STORED),
        number: schema.add_u64_field("number", STORED),
    };
    (schema.build(), fields)
}

/// The words by which a text is matched: in lower case, and with one kind of apostrophe.
pub fn terms(text: &str) -> impl Iterator<Item = String> {
    storyloom_text::words(text).map(|word| {
        let term = word.to_lowercase();
        if term.is_ascii() { term } else { term.replace('’', "'") }
    })
}
