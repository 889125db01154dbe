//! A model's folder: its settings, vocabulary and weights.

use std::{
    fmt::Display,
    fs::{self, File},
    io::Write,
    path::Path,
};

use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use storyloom_sdk::{
    Failure, Host, Result,
    network::{self, Description, Network, Part},
};
use tempfile::{Builder, NamedTempFile};

use crate::{model::Model, quotes::Quotes, vocabulary::Vocabulary};

const FORMAT: u32 = 1;

const SETTINGS: &str = "settings.json";
const VOCABULARY: &str = "vocabulary.json";
const WEIGHTS: &str = "weights.safetensors";

#[derive(Serialize, Deserialize)]
struct Settings {
    format: u32,
    network: Description,
    /// The corpus's usual quotation marks.
    quotes: Quotes,
}

/// What the settings of every format have.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// Writes all the files beside their places before it moves any, so a failure changes nothing.
pub fn save(folder: &Path, model: &Model, host: &dyn Host) -> Result<()> {
    let settings = Settings {
        format: FORMAT,
        network: model.network.description().clone(),
        quotes: model.quotes,
    };
    let contents = [
        (WEIGHTS, pack(&model.network, host)?),
        (
            VOCABULARY,
            serde_json::to_vec_pretty(model.vocabulary.spellings()).map_err(Failure::error)?,
        ),
        (SETTINGS, serde_json::to_vec_pretty(&settings).map_err(Failure::error)?),
    ];
    let write = || -> std::io::Result<()> {
        let staged: Vec<_> = contents
            .iter()
            .map(|(_, bytes)| stage(folder, bytes))
            .collect::<std::io::Result<_>>()?;
        for (file, (name, _)) in staged.into_iter().zip(&contents) {
            file.persist(folder.join(name))?;
        }
        Ok(())
    };
    write().map_err(|cause| at(folder, cause))
}

fn stage(folder: &Path, bytes: &[u8]) -> std::io::Result<NamedTempFile> {
    // Made in this way, the file has the user's usual permissions.
    let mut file = Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    Ok(file)
}

fn pack(network: &Network, host: &dyn Host) -> Result<Vec<u8>> {
    let shapes = network.description().weights();
    let values: Vec<_> = shapes
        .iter()
        .map(|&(name, _)| network.weights(host, name, Part::Value))
        .collect::<Result<_>>()?;
    // A sound loss does not rule this out, and `load` would refuse the file.
    if let Some(weight) = values.iter().find_map(|values| ruined(values)) {
        return Err(Failure::Error(format!(
            "training diverged: a weight is {weight:e}, so these were not saved. Try a lower learning_rate"
        )));
    }
    let views = shapes.iter().zip(&values).map(|(&(name, shape), values)| {
        Ok((
            name.to_string(),
            TensorView::new(Dtype::F32, shape.to_vec(), bytemuck::cast_slice(values))?,
        ))
    });
    let views = views.collect::<std::result::Result<Vec<_>, _>>();
    views.and_then(|views| safetensors::serialize(views, None)).map_err(Failure::error)
}

pub fn load(folder: &Path, host: &dyn Host) -> Result<Model> {
    let path = folder.join(SETTINGS);
    let Version { format } = read_json(&path)?;
    if format != FORMAT {
        let advice = if format > FORMAT { "update Storyloom" } else { "train it again" };
        return Err(at(
            &path,
            format!("the model has format {format}, and this rnn reads format {FORMAT}; {advice}"),
        ));
    }
    let settings: Settings = read_json(&path)?;

    let path = folder.join(VOCABULARY);
    let vocabulary = Vocabulary::new(read_json(&path)?)
        .filter(|vocabulary| vocabulary.spellings().len() == settings.network.vocabulary)
        .ok_or_else(|| at(&path, "this is not the vocabulary that the model was trained with"))?;

    let path = folder.join(WEIGHTS);
    let bytes = fs::read(&path).map_err(|cause| at(&path, cause))?;
    let tensors = SafeTensors::deserialize(&bytes).map_err(|cause| at(&path, cause))?;
    let mut matrices = Vec::new();
    for (name, shape) in settings.network.weights() {
        let tensor = tensors.tensor(&name.to_string()).map_err(|cause| at(&path, cause))?;
        if tensor.dtype() != Dtype::F32 || tensor.shape() != shape {
            return Err(at(&path, format!("`{name}` is not F32 {shape:?}, as {SETTINGS} implies")));
        }
        let values = network::values(tensor.data())?;
        if let Some(weight) = ruined(&values) {
            return Err(at(&path, format!("it is damaged: `{name}` has a weight of {weight:e}")));
        }
        matrices.push((name, values));
    }

    let network = Network::create(host, settings.network, None)?;
    for (name, values) in matrices {
        network.set_weights(host, name, Part::Value, &values)?;
    }
    Ok(Model::new(network, vocabulary, settings.quotes))
}

/// The first weight that is not a number, or is so large that the network's sums could overflow.
fn ruined(weights: &[f32]) -> Option<f32> {
    weights.iter().copied().find(|weight| !(-1e9..=1e9).contains(weight))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = fs::read_to_string(path).map_err(|cause| at(path, cause))?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| at(path, cause))
}

fn at(path: &Path, cause: impl Display) -> Failure {
    Failure::Error(format!("{}: {cause}", path.display()))
}
