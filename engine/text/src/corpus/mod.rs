//! Files, folders and pipes to stories, one at a time. Each format has a [`Reader`].

mod book;
mod cells;
mod fields;
mod json_lines;
mod layout;
mod markdown;
mod plain;
mod sheet;
mod table;

use std::{fmt, io, ops::Range, path::Path, sync::Arc};

pub use layout::{Format, Layout, Separator};
pub use sheet::{Sheet, csv};
use walkdir::{DirEntry, WalkDir};

use crate::{Encoding, Error, composed, decode::Lines, ends_sentence, source::Source};

/// One story, as its file gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Story {
    /// Its title or id, or else its file and line.
    pub name: String,
    /// Its prose, with a blank line between paragraphs, and [`composed`]. Never blank.
    pub text: String,
}

/// Files of stories, which can be read any number of times. Cheap to clone.
#[derive(Clone)]
pub struct Corpus {
    /// Each path that the user gave, and its places among the files.
    parts: Arc<[(String, Range<usize>)]>,
    /// With each file, its format unless that is left to its content.
    files: Arc<[(Source, Option<Format>)]>,
    encoding: Encoding,
    layout: Layout,
}

impl Corpus {
    /// Finds the files, going through folders in order of name. It reads none of them yet.
    ///
    /// The path `-` is standard input.
    pub fn new(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        encoding: Encoding,
        layout: &Layout,
    ) -> Result<Self, Error> {
        let (mut parts, mut files) = (Vec::new(), Vec::new());
        for root in paths {
            let (root, start) = (root.as_ref(), files.len());
            let sources = sources(root)?;
            let name = sources.first().filter(|it| !it.is_file()).map_or(root, |it| &it.path);
            parts.push((name.display().to_string(), start..start + sources.len()));
            for source in sources {
                let named = || Format::of_name(&source.path);
                let format = layout.format.map_or_else(named, |format| Ok(Some(format)))?;
                files.push((source, format));
            }
        }
        Ok(Self { parts: parts.into(), files: files.into(), encoding, layout: layout.clone() })
    }

    /// Its files, in the order in which they are read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|file| file.0.is_file()).map(|file| file.0.path.as_path())
    }

    /// Reads the stories from the first. An error ends them, and having none is an error.
    pub fn stories(&self) -> Stories {
        self.read(0..self.files.len(), true)
    }

    /// For each path that it was made from: the path, its bytes on disk, and its stories if any.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&str, u64, Stories)> {
        self.parts.iter().map(|(name, files)| {
            // A pipe may be of any size.
            let size = |(source, _): &(Source, _)| match source.path.metadata() {
                Ok(file) if source.is_file() => file.len(),
                _ => u64::MAX,
            };
            let bytes = self.files[files.clone()].iter().map(size).fold(0, u64::saturating_add);
            (&**name, bytes, self.read(files.clone(), false))
        })
    }

    fn read(&self, files: Range<usize>, owes_story: bool) -> Stories {
        Stories { corpus: self.clone(), files, open: None, owes_story }
    }

    fn open(&self, file: usize) -> Result<(Lines, Box<dyn Reader>), Error> {
        let ((source, format), layout) = (&self.files[file], &self.layout);
        let mut lines = Lines::open(source, self.encoding)?;
        let head = lines.head()?;
        let plain = || plain::Plain::new(layout.separator.clone());
        let reader: Box<dyn Reader> =
            match format.unwrap_or_else(|| Format::of_content(head, layout)) {
                Format::Text => Box::new(plain()),
                Format::Book => Box::new(book::Book::new(head)),
                Format::Markdown => Box::new(markdown::Markdown::new(layout.separator.clone())),
                Format::JsonLines => Box::new(json_lines::JsonLines::new(layout.field.clone())),
                Format::Table => Box::new(table::Table::new(&mut lines, layout)?),
            };
        Ok((lines, reader))
    }
}

/// The paths as the user gave them.
impl fmt::Display for Corpus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.parts {
            [] => f.write_str("an empty list of files"),
            [(first, _), rest @ ..] if rest.len() > 3 => {
                write!(f, "{first} and {} more", rest.len())
            }
            parts => f.write_str(&Vec::from_iter(parts.iter().map(|part| &*part.0)).join(", ")),
        }
    }
}

impl fmt::Debug for Corpus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Corpus({self})")
    }
}

/// The files at or under a path.
fn sources(root: &Path) -> Result<Vec<Source>, Error> {
    if root == Path::new("-") {
        return Ok(vec![Source::standard_input()?]);
    }
    let found = root.metadata().map_err(Error::io(root))?;
    if !found.is_dir() {
        return Ok(vec![if found.is_file() { Source::file(root) } else { Source::pipe(root)? }]);
    }
    let mut sources = Vec::new();
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry)) {
        let entry = entry.map_err(|error| {
            let at = Error::io(error.path().unwrap_or(root));
            at(error
                .into_io_error()
                .unwrap_or_else(|| io::Error::other("it links to a folder above it")))
        })?;
        if entry.file_type().is_file() {
            sources.push(Source::file(entry.into_path()));
        } else if !entry.file_type().is_dir() {
            let cause = io::Error::other("a pipe or a device is read only when it is named itself");
            return Err(Error::io(entry.path())(cause));
        }
    }
    Ok(sources)
}

/// Whether it is something that systems and editors leave in a folder, or a note about the folder.
fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let stem = name.trim_end_matches(".txt").trim_end_matches(".md");
    name.starts_with('.')
        || matches!(stem, "readme" | "license" | "licence" | "copying")
        || name.starts_with("~$")
        || name.ends_with('~')
        || matches!(name.as_str(), "thumbs.db" | "desktop.ini" | "__macosx")
}

/// Takes the stories of one format from one file.
trait Reader: Send {
    /// The next story, which may be blank.
    fn read(&mut self, lines: &mut Lines) -> Result<Option<Story>, Error>;

    /// How it reads the file, for the user to check.
    fn method(&self) -> String;
}

/// One reading of a [`Corpus`].
pub struct Stories {
    corpus: Corpus,
    /// Those not yet opened.
    files: Range<usize>,
    open: Option<(Lines, Box<dyn Reader>)>,
    /// Whether to end now would be an error.
    owes_story: bool,
}

impl Stories {
    /// The file of the last story, and how it is being read.
    pub(crate) fn method(&self) -> Option<String> {
        let (lines, reader) = self.open.as_ref()?;
        Some(format!("{}, read as {}", lines.path.display(), reader.method()))
    }

    fn read(&mut self) -> Result<Option<Story>, Error> {
        loop {
            if let Some((lines, reader)) = &mut self.open {
                while let Some(Story { name, text }) = reader.read(lines)? {
                    if !text.trim().is_empty() {
                        let name = composed(Vec::from_iter(name.split_whitespace()).join(" "));
                        return Ok(Some(Story { name, text: composed(with_blank_lines(text)) }));
                    }
                }
            }
            match self.files.next() {
                Some(file) => self.open = Some(self.corpus.open(file)?),
                None if self.owes_story => return Err(Error::NoStories(self.corpus.to_string())),
                None => return Ok(None),
            }
        }
    }
}

impl Iterator for Stories {
    type Item = Result<Story, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let story = self.read().transpose();
        self.owes_story = false;
        if !matches!(story, Some(Ok(_))) {
            (self.files, self.open) = (0..0, None);
        }
        story
    }
}

/// Trims a text. If it has a paragraph a line, and so no hard wraps, puts blank lines between them.
fn with_blank_lines(text: String) -> String {
    let trimmed = text.trim();
    // The places where one line of a paragraph ends, and whether a sentence ends there.
    let breaks = || {
        let ends = memchr::memchr_iter(b'\n', trimmed.as_bytes()).scan(0, |start, end| {
            let line = &trimmed[std::mem::replace(start, end + 1)..end];
            let is_followed =
                !trimmed[end + 1..].trim_start_matches([' ', '\t', '\r']).starts_with('\n');
            Some((is_followed && !line.trim_end().is_empty()).then(|| (end, ends_sentence(line))))
        });
        ends.flatten()
    };
    if breaks().map(|(_, ends)| if ends { 1 } else { -1 }).sum::<i64>() <= 0 {
        return if trimmed.len() == text.len() { text } else { trimmed.to_owned() };
    }
    let (mut parted, mut start) = (String::new(), 0);
    for (end, _) in breaks().filter(|&(_, ends)| ends) {
        parted.extend([&trimmed[start..end], "\n"]);
        start = end;
    }
    parted + &trimmed[start..]
}
