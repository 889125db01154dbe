//! Files and folders to stories, one at a time. Each format has a module.

mod json_lines;
mod markdown;
mod plain;

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use crate::{Encoding, Error, decode::Lines, sentences, words};

/// One story, as its file gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Story {
    /// Its title or id, or else its file and line.
    pub name: String,
    /// Its prose, with a blank line between paragraphs. Never blank.
    pub text: String,
}

/// Files of stories, which can be read any number of times. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Corpus {
    /// The paths as the user gave them, for messages.
    name: String,
    files: Arc<[(PathBuf, Format)]>,
    encoding: Encoding,
}

/// How much a corpus holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Stories that are not blank.
    pub stories: u64,
    /// Their [`sentences`].
    pub sentences: u64,
    /// Their [`words`].
    pub words: u64,
}

impl Corpus {
    /// Finds the files, going through folders in order of name. It reads none of them yet.
    pub fn new(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        encoding: Encoding,
    ) -> Result<Self, Error> {
        let (mut names, mut files) = (Vec::new(), Vec::new());
        for root in paths {
            let root = root.as_ref();
            names.push(root.display().to_string());
            let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
            for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry)) {
                let entry = entry.map_err(|error| Error::Io {
                    path: error.path().unwrap_or(root).into(),
                    cause: (error.into_io_error())
                        .unwrap_or_else(|| std::io::Error::other("it links to a folder above it")),
                })?;
                if !entry.file_type().is_dir() {
                    let format = Format::of(&entry)?;
                    files.push((entry.into_path(), format));
                }
            }
        }
        let name =
            if names.is_empty() { "an empty list of files".into() } else { names.join(", ") };
        Ok(Self { name, files: files.into(), encoding })
    }

    /// Its files, in the order in which they are read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    /// Reads the stories from the first. An error ends them, and having none is an error.
    pub fn stories(&self) -> Stories {
        Stories { corpus: self.clone(), next_file: 0, open: None, found_any: false, ended: false }
    }

    /// Reads it through and counts.
    pub fn counts(&self) -> Result<Counts, Error> {
        let mut counts = Counts::default();
        for story in self.stories() {
            let text = story?.text;
            counts.stories += 1;
            counts.sentences += sentences(&text).len() as u64;
            counts.words += words(&text).count() as u64;
        }
        Ok(counts)
    }
}

/// Whether it is something that systems and editors leave in a folder.
fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    name.starts_with('.')
        || name.ends_with('~')
        || matches!(name.as_str(), "thumbs.db" | "desktop.ini" | "__macosx")
}

#[derive(Clone, Copy, Debug)]
enum Format {
    Plain,
    Markdown,
    JsonLines,
}

impl Format {
    fn of(entry: &DirEntry) -> Result<Self, Error> {
        let refuse = |found| Err(Error::Format { path: entry.path().into(), found });
        if !entry.file_type().is_file() {
            return refuse("a pipe or a device, which cannot be read twice".into());
        }
        let extension = entry.path().extension().unwrap_or_default();
        match extension.to_string_lossy().to_lowercase().as_str() {
            "" | "txt" | "text" => Ok(Self::Plain),
            "md" | "markdown" => Ok(Self::Markdown),
            "jsonl" | "ndjson" => Ok(Self::JsonLines),
            other => refuse(format!("a .{other} file")),
        }
    }
}

/// A file in the course of being read.
struct OpenFile {
    lines: Lines,
    format: Format,
    rest_of_line: VecDeque<String>,
}

impl OpenFile {
    /// The next story, which may be blank.
    fn read(&mut self) -> Result<Option<Story>, Error> {
        let Self { lines, format, rest_of_line } = self;
        match format {
            Format::Plain => plain::read(lines, rest_of_line),
            Format::Markdown => Ok(plain::read(lines, rest_of_line)?.map(markdown::strip)),
            Format::JsonLines => json_lines::read(lines),
        }
    }
}

/// One reading of a [`Corpus`].
pub struct Stories {
    corpus: Corpus,
    next_file: usize,
    open: Option<OpenFile>,
    found_any: bool,
    ended: bool,
}

impl Stories {
    fn read(&mut self) -> Result<Option<Story>, Error> {
        loop {
            if let Some(file) = &mut self.open {
                while let Some(story) = file.read()? {
                    if !story.text.trim().is_empty() {
                        self.found_any = true;
                        return Ok(Some(story));
                    }
                }
            }
            match self.corpus.files.get(self.next_file) {
                Some((path, format)) => {
                    let lines = Lines::open(path, self.corpus.encoding)?;
                    self.open =
                        Some(OpenFile { lines, format: *format, rest_of_line: VecDeque::new() });
                    self.next_file += 1;
                }
                None if self.found_any => return Ok(None),
                None => return Err(Error::NoStories(self.corpus.name.clone())),
            }
        }
    }
}

impl Iterator for Stories {
    type Item = Result<Story, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let story = self.read().transpose();
        self.ended = !matches!(story, Some(Ok(_)));
        story
    }
}

/// The name of a story that has none of its own. It leaves out the folder, since models keep it.
fn place(lines: &Lines, line: u64) -> String {
    format!("{}:{line}", lines.path.file_name().unwrap_or_default().display())
}
