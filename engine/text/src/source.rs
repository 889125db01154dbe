//! Where bytes come from: a file or a pipe, perhaps through gzip. Each can be read many times.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use flate2::bufread::MultiGzDecoder;

use crate::Error;

/// Prose unpacks to about three times its size. A file may go past this ratio only while it is small.
const MAX_GZIP_RATIO: u64 = 100;
const SMALL_BYTES: u64 = 32 << 20;

type Bytes = Box<dyn Read + Send>;

#[derive(Clone)]
pub struct Source {
    /// Its path, or what messages call it.
    pub path: PathBuf,
    spool: Option<Arc<Mutex<Spool>>>,
}

impl Source {
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), spool: None }
    }

    pub fn pipe(path: &Path) -> Result<Self, Error> {
        Self::spooled(path, Box::new(File::open(path).map_err(Error::io(path))?))
    }

    pub fn standard_input() -> Result<Self, Error> {
        static TAKEN: AtomicBool = AtomicBool::new(false);
        if TAKEN.swap(true, Ordering::Relaxed) {
            return Err(Error::InputTaken);
        }
        Self::spooled(Path::new("standard input"), Box::new(io::stdin()))
    }

    fn spooled(path: &Path, pipe: Bytes) -> Result<Self, Error> {
        let copy = tempfile::tempfile().map_err(Error::io(&std::env::temp_dir()))?;
        let spool = Spool { pipe: Some(pipe), copy, length: 0 };
        Ok(Self { path: path.into(), spool: Some(Arc::new(Mutex::new(spool))) })
    }

    pub fn is_file(&self) -> bool {
        self.spool.is_none()
    }

    /// Its bytes from the first, unpacked if they are gzip.
    pub fn open(&self) -> io::Result<Bytes> {
        let mut bytes: Bytes = match &self.spool {
            Some(spool) => Box::new(Replay { spool: spool.clone(), at: 0 }),
            None => Box::new(File::open(&self.path)?),
        };
        let mut magic = Vec::new();
        bytes.by_ref().take(2).read_to_end(&mut magic)?;
        let is_gzip = magic == [0x1f, 0x8b];
        let bytes: Bytes = Box::new(io::Cursor::new(magic).chain(bytes));
        if !is_gzip {
            return Ok(bytes);
        }
        let packed: Box<dyn BufRead + Send> = Box::new(BufReader::new(bytes));
        Ok(Box::new(Gzip { decoder: MultiGzDecoder::new(packed.take(u64::MAX)), unpacked: 0 }))
    }
}

/// A pipe, and a nameless temporary file with all that has come through it.
struct Spool {
    /// None once it has ended.
    pipe: Option<Bytes>,
    copy: File,
    length: u64,
}

/// One reading of a spool. It draws on the pipe only as needed, so that limits are met in time.
struct Replay {
    spool: Arc<Mutex<Spool>>,
    at: u64,
}

impl Read for Replay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let spool = &mut *self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        spool.copy.seek(SeekFrom::Start(self.at))?;
        let count = match &mut spool.pipe {
            Some(pipe) if self.at == spool.length => {
                let count = pipe.read(buffer)?;
                spool.copy.write_all(&buffer[..count]).map_err(|cause| {
                    let folder = std::env::temp_dir();
                    io::Error::other(format!(
                        "no copy can be kept in {}: {cause}",
                        folder.display()
                    ))
                })?;
                spool.length += count as u64;
                spool.pipe.take_if(|_| count == 0 && !buffer.is_empty());
                count
            }
            _ => spool.copy.read(buffer)?,
        };
        self.at += count as u64;
        Ok(count)
    }
}

struct Gzip {
    /// The limit of the `Take` counts down the packed bytes.
    decoder: MultiGzDecoder<io::Take<Box<dyn BufRead + Send>>>,
    unpacked: u64,
}

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|cause| {
            io::Error::new(cause.kind(), format!("its gzip data is damaged or cut short: {cause}"))
        })?;
        self.unpacked += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.unpacked > SMALL_BYTES && self.unpacked / MAX_GZIP_RATIO > packed {
            return Err(io::Error::other(format!(
                "it unpacks to over {MAX_GZIP_RATIO} times its size, which is the limit for gzip; \
                 if that is right, unpack it first"
            )));
        }
        Ok(count)
    }
}
