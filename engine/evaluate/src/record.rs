//! What a run was made from, and the files that its tables are given in.

use std::{collections::BTreeMap, path::Path};

use serde::Serialize;
use serde_json::Value;
use storyloom_runtime::{Digest, Result};
use storyloom_sdk::Options;

use crate::{
    Role, Table,
    folder::{
        Folder, HTML, RECORD, TABLES, TABLES_JSON, TABLES_LATEX, TABLES_MARKDOWN, TABLES_TEXT,
    },
    report::page,
};

/// The content of `record.json`.
#[derive(Default, Serialize)]
pub struct Record {
    pub protocol: String,
    pub engine: &'static str,
    /// The hash of the engine's program.
    pub build: Option<Digest>,
    pub seed: u64,
    pub options: Options,
    /// The hash of the protocol, and of each file that it required.
    pub scripts: BTreeMap<String, Digest>,
    /// The hash of the stories in each corpus, or of the cells in each table.
    pub corpora: BTreeMap<String, Digest>,
    pub worlds: BTreeMap<String, Digest>,
    /// What each model was trained from, by its folder's name.
    pub models: BTreeMap<String, Value>,
    pub experiments: Vec<Value>,
}

impl Record {
    /// Writes itself, and the tables in every form.
    pub fn write(&self, tables: &[Table], folder: &Folder) -> Result<()> {
        let record = serde_json::to_string_pretty(self).expect("a record is plain data");
        folder.write(HTML, &page(&self.protocol, tables, &record))?;
        folder.write(RECORD, &(record + "\n"))?;

        let tables = Vec::from_iter(tables.iter().filter(|table| table.role != Role::Examples));
        let each = |form: fn(&Table) -> String| Vec::from_iter(tables.iter().map(|it| form(it)));
        folder.write(TABLES_TEXT, &each(|table| format!("{table}\n")).join("\n"))?;
        folder.write(
            TABLES_JSON,
            &each(|it| it.json_lines().map(|line| line + "\n").collect()).concat(),
        )?;
        folder.write(TABLES_MARKDOWN, &each(Table::markdown).join("\n"))?;
        folder.write(TABLES_LATEX, &each(Table::latex).join("\n"))?;
        let csv = |(number, table): (usize, &&Table)| {
            folder.write(Path::new(TABLES).join(format!("{number}.csv")), &table.csv())
        };
        (1..).zip(&tables).try_for_each(csv)
    }
}
