//! Files of sealed regions, in which no byte is handed out before its block's checksum agrees.
//!
//! A region is a body, a CRC-32 for each block of it, and the body's length. Blocks are checked
//! when first read, so opening costs the same however large the file.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::Path,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use bytemuck::Pod;
use memmap2::Mmap;

const BLOCK: usize = 1024;

/// A file of up to so many bytes may as well be resident.
const SMALL_FILE: usize = if cfg!(test) { 1 << 14 } else { 1 << 25 };

/// Bodies, and the arrays in them, begin at multiples of this.
const ALIGN: usize = 8;

pub fn damage() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "it is damaged; train it again")
}

/// Writes regions one after another.
pub struct Sealer {
    file: BufWriter<File>,
    block: Vec<u8>,
    checksums: Vec<u32>,
}

impl Sealer {
    pub fn create(path: &Path) -> io::Result<Self> {
        let file = BufWriter::with_capacity(1 << 18, File::create_new(path)?);
        Ok(Self { file, block: Vec::with_capacity(BLOCK), checksums: Vec::new() })
    }

    /// The length of the open region's body.
    pub fn len(&self) -> usize {
        self.checksums.len() * BLOCK + self.block.len()
    }

    pub fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while let Some((head, tail)) = bytes.split_at_checked(BLOCK - self.block.len()) {
            self.block.extend_from_slice(head);
            self.end_block()?;
            bytes = tail;
        }
        self.block.extend_from_slice(bytes);
        Ok(())
    }

    /// Writes an array, and returns where in the body it starts.
    pub fn array<T: Pod>(&mut self, items: &[T]) -> io::Result<u64> {
        self.write(&[0; ALIGN][..self.len().next_multiple_of(ALIGN) - self.len()])?;
        let start = self.len() as u64;
        self.write(bytemuck::cast_slice(items))?;
        Ok(start)
    }

    /// Ends the open region.
    pub fn seal(&mut self) -> io::Result<()> {
        let length = self.array::<u8>(&[])?;
        if !self.block.is_empty() {
            self.end_block()?;
        }
        self.checksums.resize(checksum_bytes(length as usize) / size_of::<u32>(), 0);
        self.file.write_all(bytemuck::cast_slice(&std::mem::take(&mut self.checksums)))?;
        self.file.write_all(&length.to_ne_bytes())
    }

    /// Returns the file's length.
    pub fn finish(self) -> io::Result<u64> {
        self.file.into_inner()?.stream_position()
    }

    fn end_block(&mut self) -> io::Result<()> {
        self.checksums.push(crc32fast::hash(&self.block));
        self.file.write_all(&self.block)?;
        self.block.clear();
        Ok(())
    }
}

fn checksum_bytes(body: usize) -> usize {
    (body.div_ceil(BLOCK) * size_of::<u32>()).next_multiple_of(ALIGN)
}

struct Mapped {
    map: Mmap,
    file: Mutex<File>,
}

/// One region, open for reading.
pub struct Region {
    mapped: Arc<Mapped>,
    body: Range<usize>,
    /// A bit for each block that has been checked.
    checked: Vec<AtomicU64>,
}

impl Region {
    /// The regions of a file that should be so many bytes long.
    pub fn all(path: &Path, bytes: u64) -> io::Result<Vec<Self>> {
        let file = File::open(path)?;
        // SAFETY: the file must not change while it is mapped. Training only ever creates new
        // files, and a model that is replaced is unlinked, which leaves its mappings whole.
        #[allow(unsafe_code)]
        let map = unsafe { Mmap::map(&file) }?;
        if map.len() as u64 != bytes {
            return Err(damage());
        }
        let mut end = map.len();
        let mapped = Arc::new(Mapped { map, file: Mutex::new(file) });
        let mut regions = Vec::new();
        while end > 0 {
            let body = body_before(&mapped.map[..end]).ok_or_else(damage)?;
            let checked = (0..body.len().div_ceil(64 * BLOCK)).map(|_| 0.into()).collect();
            end = body.start;
            regions.push(Self { mapped: mapped.clone(), body, checked });
        }
        regions.reverse();
        Ok(regions)
    }

    pub fn len(&self) -> usize {
        self.body.len()
    }

    /// Some items of the array that starts at a byte, in place.
    pub fn array<T: Pod>(&self, start: u64, items: Range<usize>) -> io::Result<&[T]> {
        let byte = |item: usize| {
            let offset = item.checked_mul(size_of::<T>());
            offset.and_then(|offset| offset.checked_add(start as usize)).ok_or_else(damage)
        };
        let range = byte(items.start)?..byte(items.end)?;
        let body = &self.mapped.map[self.body.clone()];
        let bytes = body.get(range.clone()).ok_or_else(damage)?;
        if let Some(unchecked) = self.unchecked(&range) {
            self.check(unchecked.start, &body[unchecked])?;
        }
        bytemuck::try_cast_slice(bytes).map_err(|_| damage())
    }

    /// A copy of some bytes. Scattered reads through the map each keep many pages resident, so a
    /// large file is read by system calls, which are slower.
    pub fn copy(&self, range: Range<usize>) -> io::Result<Vec<u8>> {
        if self.mapped.map.len() <= SMALL_FILE {
            return self.array(0, range).map(Vec::from);
        } else if range.start > range.end || range.end > self.len() {
            return Err(damage());
        }
        let unchecked = self.unchecked(&range);
        let read = unchecked.clone().unwrap_or(range.clone());
        let mut bytes = vec![0; read.len()];
        {
            let mut file = self.mapped.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start((self.body.start + read.start) as u64))?;
            file.read_exact(&mut bytes)?;
        }
        if unchecked.is_some() {
            self.check(read.start, &bytes)?;
            bytes.truncate(range.end - read.start);
            bytes.drain(..range.start - read.start);
        }
        Ok(bytes)
    }

    pub fn check_all(&self) -> io::Result<()> {
        let step = 256 * BLOCK;
        let mut starts = (0..self.len()).step_by(step);
        starts.try_for_each(|start| self.copy(start..self.len().min(start + step)).map(drop))
    }

    /// The whole blocks that hold some bytes, unless all of them have been checked.
    fn unchecked(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let (first, end) = (bytes.start / BLOCK, bytes.end.div_ceil(BLOCK));
        let mut block = first;
        while block < end {
            let run = (self.checked[block / 64].load(Relaxed) >> (block % 64)).trailing_ones();
            if run == 0 {
                return Some(first * BLOCK..self.len().min(end * BLOCK));
            }
            block += run as usize;
        }
        None
    }

    /// Checks whole blocks, which begin at a byte of the body.
    fn check(&self, start: usize, blocks: &[u8]) -> io::Result<()> {
        for (block, bytes) in (start / BLOCK..).zip(blocks.chunks(BLOCK)) {
            let stored = &self.mapped.map[self.body.end + block * size_of::<u32>()..];
            if !stored.starts_with(&crc32fast::hash(bytes).to_ne_bytes()) {
                return Err(damage());
            }
            self.checked[block / 64].fetch_or(1 << (block % 64), Relaxed);
        }
        Ok(())
    }
}

/// Where the body lies of the region that these bytes end with.
fn body_before(bytes: &[u8]) -> Option<Range<usize>> {
    let (rest, length) = bytes.split_last_chunk()?;
    let length = usize::try_from(u64::from_ne_bytes(*length)).ok().filter(|&length| length > 0)?;
    let start = rest.len().checked_sub(length)?.checked_sub(checksum_bytes(length))?;
    Some(start..start + length)
}
