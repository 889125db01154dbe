//! Which device the user asked for.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Where networks run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceChoice {
    /// A real GPU if there is one, and otherwise the CPU.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// The shaders, on a software driver if there is no real GPU.
    Gpu,
}

/// A word that names no [`DeviceChoice`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no device `{0}`; choose auto, cpu or gpu")]
pub struct UnknownDevice(String);

impl FromStr for DeviceChoice {
    type Err = UnknownDevice;

    fn from_str(word: &str) -> Result<Self, UnknownDevice> {
        [Self::Auto, Self::Cpu, Self::Gpu]
            .into_iter()
            .find(|choice| choice.to_string().eq_ignore_ascii_case(word))
            .ok_or_else(|| UnknownDevice(word.to_owned()))
    }
}

impl fmt::Display for DeviceChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        })
    }
}
