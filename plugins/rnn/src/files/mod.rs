//! A model's folder. Only the weights change in a run, so renaming one file is a whole checkpoint.

mod tensors;

use std::{
    fmt::Display,
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use storyloom_sdk::{Failure, Result};
use storyloom_text::read_text;
use tempfile::{Builder, NamedTempFile};
pub use tensors::{Tensor, Tensors};

use crate::{
    model::Settings,
    text::{Codec, Scheme, Vocabulary},
};

const FORMAT: u32 = 1;

const SETTINGS: &str = "settings.json";
const VOCABULARY: &str = "vocabulary.json";
const USAGE: &str = "usage.json";
const WEIGHTS: &str = "weights.safetensors";

#[derive(Serialize, Deserialize)]
struct SettingsFile<S> {
    format: u32,
    text: Scheme,
    #[serde(flatten)]
    settings: S,
}

/// What the settings of every format have.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// Whether a save has gone through to its end.
pub fn has_model(folder: &Path) -> bool {
    folder.join(WEIGHTS).exists()
}

/// Writes all the files beside their places before it moves any, so a failure changes nothing.
/// `note` goes with the tensors.
pub fn save(
    folder: &Path,
    codec: &Codec,
    settings: &Settings,
    tensors: Vec<Tensor>,
    note: Option<String>,
) -> Result<()> {
    let settings = SettingsFile { format: FORMAT, text: codec.scheme.clone(), settings };
    let spellings = codec.vocabulary.spellings();
    let failed = |cause| at(folder, cause);
    let staged = [
        stage(folder, SETTINGS, |to| serde_json::to_writer_pretty(to, &settings).map_err(failed))?,
        stage(folder, VOCABULARY, |to| {
            serde_json::to_writer_pretty(to, spellings).map_err(failed)
        })?,
        stage(folder, USAGE, |to| serde_json::to_writer(to, &codec.usage).map_err(failed))?,
        stage(folder, WEIGHTS, |to| tensors::write(to, &folder.join(WEIGHTS), tensors, note))?,
    ];
    for file in staged {
        let path = file.path().with_extension("");
        file.persist(&path).map_err(|cause| at(&path, cause))?;
    }
    Ok(())
}

/// The draft's name is fixed, so that one left by a killed run is written over.
fn stage(
    folder: &Path,
    name: &str,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<NamedTempFile> {
    let failed = |cause| at(&folder.join(name), cause);
    let mut builder = Builder::new();
    builder.prefix(name).suffix(".part").rand_bytes(0);
    let file = builder.make_in(folder, |path| File::create(path)).map_err(failed)?;
    let mut writer = BufWriter::new(file.as_file());
    write(&mut writer)?;
    writer.flush().and_then(|()| file.as_file().sync_data()).map_err(failed)?;
    drop(writer);
    Ok(file)
}

/// All but the weights.
pub fn load(folder: &Path) -> Result<(Codec, Settings)> {
    let path = folder.join(SETTINGS);
    let Version { format } = read_json(&path)?;
    if format != FORMAT {
        let advice = if format > FORMAT { "update Storyloom" } else { "train it again" };
        return Err(at(
            &path,
            format!("the model has format {format}, and this rnn reads format {FORMAT}; {advice}"),
        ));
    }
    let SettingsFile::<Settings> { text: scheme, settings, .. } = read_json(&path)?;

    let path = folder.join(VOCABULARY);
    let vocabulary = Vocabulary::from_spellings(scheme.unit, read_json(&path)?)
        .filter(|vocabulary| vocabulary.spellings().len() == settings.network.vocabulary)
        .ok_or_else(|| at(&path, "this is not the vocabulary that the model was trained with"))?;
    Ok((Codec { scheme, usage: read_json(&folder.join(USAGE))?, vocabulary }, settings))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_text(path, Default::default()).map_err(Failure::error)?;
    serde_json::from_str(&text).map_err(|cause| at(path, cause))
}

pub fn at(path: &Path, cause: impl Display) -> Failure {
    Failure::Error(format!("{}: {cause}", path.display()))
}
