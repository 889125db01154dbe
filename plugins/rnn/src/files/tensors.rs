//! A safetensors file, written and read a tensor at a time so that no more is held in memory.

use std::{
    borrow::Cow,
    fmt::Display,
    fs::File,
    io::{
        self,
        ErrorKind::{InvalidData, UnexpectedEof},
        Read, Seek, SeekFrom, Write,
    },
    path::{Path, PathBuf},
};

use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};
use serde::de::DeserializeOwned;
use storyloom_sdk::{Failure, Result};

use super::{SETTINGS, WEIGHTS, at};

/// The key of the note in the file's metadata.
const NOTE: &str = "checkpoint";
/// The size of the number that gives the header's length.
const PREFIX: usize = size_of::<u64>();
/// The largest network's header has some 20 kB.
const MAX_HEADER: u64 = 1 << 20;

/// A matrix to be saved, whose values are fetched in their turn.
pub struct Tensor<'a> {
    pub name: String,
    pub shape: [usize; 2],
    pub fetch: Box<dyn FnOnce() -> Result<Cow<'a, [f32]>> + 'a>,
}

pub fn write(
    to: &mut dyn Write,
    path: &Path,
    tensors: Vec<Tensor>,
    note: Option<String>,
) -> Result<()> {
    let mut end = 0;
    let infos = tensors.iter().map(|Tensor { name, shape, .. }| {
        let start = end;
        end += shape[0] * shape[1] * size_of::<f32>();
        let info =
            TensorInfo { dtype: Dtype::F32, shape: shape.into(), data_offsets: (start, end) };
        (name.clone(), info)
    });
    let header = Metadata::new(note.map(|note| [(NOTE.into(), note)].into()), infos.collect());
    let mut header =
        serde_json::to_vec(&header.map_err(Failure::error)?).map_err(Failure::error)?;
    header.resize(header.len().next_multiple_of(PREFIX), b' ');

    let mut put = |bytes: &[u8]| to.write_all(bytes).map_err(|cause| at(path, cause));
    put(&(header.len() as u64).to_le_bytes())?;
    put(&header)?;
    for tensor in tensors {
        let values = (tensor.fetch)()?;
        // A sound loss does not rule this out, and the file would not load.
        if let Some(weight) = ruined(&values) {
            return Err(Failure::Error(format!(
                "training diverged: a weight is {weight:e}, so these were not saved. Try a lower \
                 learning_rate"
            )));
        }
        put(bytemuck::cast_slice(&values))?;
    }
    Ok(())
}

/// A model's open weights.
pub struct Tensors {
    path: PathBuf,
    file: File,
    header: Metadata,
    /// Where the values begin.
    start: u64,
}

impl Tensors {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(WEIGHTS);
        let mut file = File::open(&path).map_err(|cause| at(&path, cause))?;
        let (header, start) = read_header(&mut file).map_err(|cause| match cause.kind() {
            UnexpectedEof => at(&path, "it is damaged: it has been cut short"),
            InvalidData => at(&path, format!("it is damaged: {cause}")),
            _ => at(&path, cause),
        })?;
        Ok(Self { path, file, header, start })
    }

    /// The note that was saved with them, which is JSON.
    pub fn note<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let note = self.header.metadata().as_ref().and_then(|notes| notes.get(NOTE));
        note.map(|note| serde_json::from_str(note)).transpose().map_err(|it| at(&self.path, it))
    }

    pub fn read(&mut self, name: impl Display, shape: [usize; 2]) -> Result<Vec<f32>> {
        let Self { path, file, header, start } = self;
        let fits = |info: &&TensorInfo| info.dtype == Dtype::F32 && info.shape == shape;
        let Some(info) = header.info(&name.to_string()).filter(fits) else {
            return Err(at(path, format!("`{name}` is not F32 {shape:?}, as {SETTINGS} implies")));
        };
        let mut values = vec![0f32; shape[0] * shape[1]];
        (file.seek(SeekFrom::Start(*start + info.data_offsets.0 as u64)))
            .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(&mut values)))
            .map_err(|cause| at(path, cause))?;
        match ruined(&values) {
            Some(it) => Err(at(path, format!("it is damaged: `{name}` has a weight of {it:e}"))),
            None => Ok(values),
        }
    }
}

/// The header, and where the values begin.
fn read_header(file: &mut File) -> io::Result<(Metadata, u64)> {
    let mut prefix = [0; PREFIX];
    file.read_exact(&mut prefix)?;
    let length = u64::from_le_bytes(prefix);
    if length > MAX_HEADER {
        return Err(io::Error::new(InvalidData, "its header is over the limit of 1 MiB"));
    }
    let header: Metadata = serde_json::from_reader(io::BufReader::new(file.take(length)))?;
    let start = length + PREFIX as u64;
    if file.metadata()?.len().checked_sub(start) != Some(header.data_len() as u64) {
        return Err(io::Error::new(InvalidData, "its length is not what its header says"));
    }
    Ok((header, start))
}

/// The first weight that is not a number, or is so large that the network's sums could overflow.
fn ruined(weights: &[f32]) -> Option<f32> {
    let is_sound = |weight: &f32| weight.abs() <= 1e9;
    // With no early exit, this pass is vectorised.
    let all_sound = weights.iter().fold(true, |all, weight| all & is_sound(weight));
    if all_sound { None } else { weights.iter().copied().find(|weight| !is_sound(weight)) }
}
