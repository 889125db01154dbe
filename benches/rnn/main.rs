//! Benchmarks the recurrent network beside PyTorch, and the `rnn` plugin as a writer meets it.
#![forbid(unsafe_code)]

mod agreement;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "../common/mod.rs"]
mod common;
mod host;
mod models;
mod peer;
mod tales;
mod throughput;
mod treebank;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use serde_json::json;
use storyloom_compute::DeviceChoice;

use crate::{host::Service, peer::Peer};

/// Benchmarks the RNN. Relative paths start from the repository's root.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench rnn --")]
struct Options {
    #[command(subcommand)]
    part: Part,
}

#[derive(Subcommand)]
enum Part {
    /// Agreement with PyTorch, and tokens a second beside it, for every cell
    Network {
        #[command(flatten)]
        sides: Sides,
        #[command(flatten)]
        timing: throughput::Timing,
    },
    /// Time to a perplexity on Penn Treebank, beside Zaremba's small recipe in PyTorch
    Treebank {
        #[command(flatten)]
        sides: Sides,
        #[command(flatten)]
        options: treebank::Options,
    },
    /// Training with no options, its memory, and the time that a suggestion takes
    Tales(tales::Options),
}

/// Where the two programs run.
#[derive(Args)]
struct Sides {
    /// A Python that has PyTorch
    #[arg(long, value_name = "FILE")]
    python: PathBuf,
    /// Storyloom's device
    #[arg(long, default_value = "cpu")]
    device: DeviceChoice,
    /// PyTorch's device. The default is cpu beside Storyloom's cpu, and otherwise cuda
    #[arg(long, value_name = "NAME")]
    torch_device: Option<String>,
}

impl Sides {
    fn peer(&self) -> Result<Peer> {
        let usual = if self.device == DeviceChoice::Cpu { "cpu" } else { "cuda" };
        let mut peer = Peer::start(&self.python, self.torch_device.as_deref().unwrap_or(usual))?;
        println!("The peer is {}.", peer.ask::<String>(json!({ "ask": "describe" }))?);
        Ok(peer)
    }
}

fn main() -> Result<()> {
    common::start(|options: Options| match options.part {
        Part::Network { sides, timing } => {
            let (host, mut peer) = (Service::new(sides.device), sides.peer()?);
            agreement::run(&host, &mut peer)?;
            throughput::run(&host, &mut peer, &timing)
        }
        Part::Treebank { sides, options } => {
            treebank::run(sides.device, &mut sides.peer()?, &options)
        }
        Part::Tales(options) => tales::run(&options),
    })
}
