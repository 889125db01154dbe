//! Bytes to lines of text, a block at a time, so that a file of any size takes little memory.

use std::{
    fmt,
    io::Read,
    path::{Path, PathBuf},
    str::FromStr,
};

use encoding_rs::{Decoder, DecoderResult};

use crate::{Error, source::Source};

/// The most that one story, or one file read whole, may hold.
pub const MAX_TEXT_BYTES: usize = 64 << 20;

const BLOCK_BYTES: usize = 64 << 10;

/// How a file's bytes stand for text: UTF-8 by default, or parsed from a name such as `latin1`.
///
/// A byte order mark in the file overrides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        // The standard's labels have `latin1` and `utf8`, but people also write `latin-1`.
        [name.to_owned(), name.replace(['-', '_'], "")]
            .iter()
            .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()))
            .map(Self)
            .ok_or_else(|| Error::UnknownEncoding(name.to_owned()))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// Reads a whole file. Every line of the result ends in `\n`, whatever it ended in before.
pub fn read_text(path: impl AsRef<Path>, encoding: Encoding) -> Result<String, Error> {
    read_text_up_to(path, encoding, MAX_TEXT_BYTES)
}

/// The same, for a kind of file that has a lower limit than [`MAX_TEXT_BYTES`].
pub fn read_text_up_to(
    path: impl AsRef<Path>,
    encoding: Encoding,
    bytes: usize,
) -> Result<String, Error> {
    read_all(&Source::file(path.as_ref()), encoding, bytes)
}

/// Reads the whole of standard input, as [`read_text`] reads a file.
pub fn read_standard_input(encoding: Encoding) -> Result<String, Error> {
    read_all(&Source::standard_input()?, encoding, MAX_TEXT_BYTES)
}

fn read_all(source: &Source, encoding: Encoding, limit: usize) -> Result<String, Error> {
    let mut lines = Lines { limit, ..Lines::open(source, encoding)? };
    let mut text = String::new();
    loop {
        match lines.append_to(&mut text) {
            Ok(true) => {}
            Ok(false) => return Ok(text),
            Err(Error::TooLong { path, .. }) => return Err(Error::TooLarge { path, limit }),
            Err(other) => return Err(other),
        }
    }
}

/// The lines of one file.
pub(crate) struct Lines {
    pub path: PathBuf,
    /// The number of the line last begun, from 1.
    pub line: u64,
    /// The most bytes that a text may grow to.
    limit: usize,
    file: Box<dyn Read + Send>,
    /// Read from the file, and not yet decoded.
    bytes: Vec<u8>,
    /// None once the file has ended.
    decoder: Option<Decoder>,
    bytes_decoded: u64,
    /// The offset of the bad bytes that follow `block`, reported once the lines before are read.
    bad_offset: Option<u64>,
    block: String,
    block_read: usize,
    after_carriage_return: bool,
}

impl Lines {
    pub fn open(source: &Source, encoding: Encoding) -> Result<Self, Error> {
        Ok(Self {
            path: source.path.clone(),
            line: 0,
            limit: MAX_TEXT_BYTES,
            file: source.open().map_err(Error::io(&source.path))?,
            bytes: Vec::with_capacity(BLOCK_BYTES),
            decoder: Some(encoding.0.new_decoder()),
            bytes_decoded: 0,
            bad_offset: None,
            block: String::with_capacity(BLOCK_BYTES),
            block_read: 0,
            after_carriage_return: false,
        })
    }

    /// The start of the text, which is still to be read. For use before any line is.
    pub fn head(&mut self) -> Result<&str, Error> {
        if self.block.is_empty() {
            self.decode_block()?;
        }
        // What is not text must not be judged for its layout.
        if self.bad_offset.is_some() || self.block.contains('\0') {
            while self.append_to(&mut String::new())? {}
        }
        Ok(&self.block)
    }

    /// The name of a story that has none of its own. It leaves out the folder, since models keep it.
    pub fn place(&self, line: u64) -> String {
        format!("{}:{line}", self.path.file_name().unwrap_or_default().display())
    }

    pub fn problem(&self, line: u64, problem: String) -> Error {
        Error::Record { path: self.path.clone(), line, problem }
    }

    /// Appends the next line and a `\n` to `text`. Gives false if there is none.
    pub fn append_to(&mut self, text: &mut String) -> Result<bool, Error> {
        self.line += 1;
        let start = text.len();
        loop {
            let rest = &self.block[self.block_read..];
            if rest.is_empty() {
                if self.decode_block()? {
                    continue;
                } else if text.len() == start {
                    return Ok(false);
                }
                break;
            }
            if std::mem::take(&mut self.after_carriage_return) && rest.starts_with('\n') {
                self.block_read += 1;
                continue;
            }
            let end = memchr::memchr3(b'\n', b'\r', 0, rest.as_bytes());
            text.push_str(&rest[..end.unwrap_or(rest.len())]);
            self.block_read += end.map_or(rest.len(), |end| end + 1);
            if text.len() > self.limit {
                return Err(Error::TooLong { path: self.path.clone(), line: self.line });
            }
            match end.map(|end| rest.as_bytes()[end]) {
                Some(0) => return Err(Error::Binary { path: self.path.clone(), line: self.line }),
                Some(byte) => {
                    self.after_carriage_return = byte == b'\r';
                    break;
                }
                None => {}
            }
        }
        // Files that were joined end to end keep their byte order marks.
        if text[start..].starts_with('\u{feff}') {
            text.remove(start);
        }
        text.push('\n');
        Ok(true)
    }

    fn decode_block(&mut self) -> Result<bool, Error> {
        let Some(decoder) = &mut self.decoder else { return Ok(false) };
        let path = || self.path.clone();
        if let Some(offset) = self.bad_offset {
            let encoding = Encoding(decoder.encoding());
            return Err(Error::BadBytes { path: path(), line: self.line, offset, encoding });
        }
        let room = (BLOCK_BYTES - self.bytes.len()) as u64;
        let mut block = self.file.by_ref().take(room);
        block.read_to_end(&mut self.bytes).map_err(|cause| Error::Io { path: path(), cause })?;
        let last = self.bytes.len() < BLOCK_BYTES;
        self.block.clear();
        self.block_read = 0;
        let (result, used) =
            decoder.decode_to_string_without_replacement(&self.bytes, &mut self.block, last);
        self.bytes.drain(..used);
        self.bytes_decoded += used as u64;
        match result {
            DecoderResult::Malformed(bad, beyond) => {
                self.bad_offset = Some(self.bytes_decoded - u64::from(bad + beyond));
            }
            DecoderResult::InputEmpty if last => self.decoder = None,
            DecoderResult::InputEmpty | DecoderResult::OutputFull => {}
        }
        Ok(true)
    }
}
