//! A model, and all that describes it beside its weights.

use std::path::Path;

use serde::{Deserialize, Serialize};
use storyloom_sdk::{
    Host, Options, Result,
    network::{Cache, Description, Network, Part},
};

use crate::{
    files::{self, Tensors},
    reader::Reader,
    text::Codec,
};

pub struct Model {
    pub codec: Codec,
    pub settings: Settings,
    pub reader: Reader,
}

#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub network: Description,
    /// With a size of 0, it is off.
    pub cache: Cache,
    /// Whether the corpus says the same things again and again, as a planner's stories do.
    pub formulaic: bool,
    pub origin: Origin,
}

/// What the model was trained from. A run is resumed only with the same.
#[derive(Serialize, Deserialize)]
pub struct Origin {
    pub options: Options,
    /// A hash of the training stories.
    pub corpus: String,
    /// A hash of the validation stories.
    pub valid: String,
}

impl Model {
    pub fn open(folder: &Path, host: &dyn Host) -> Result<Self> {
        let (codec, settings) = files::load(folder)?;
        let mut tensors = Tensors::open(folder)?;
        let network = Network::create(host, settings.network.clone(), None)?;
        for (weight, shape) in settings.network.weights() {
            network.set_weights(host, weight, Part::Value, &tensors.read(weight, shape)?)?;
        }
        Ok(Self { codec, settings, reader: Reader::new(network) })
    }
}
