//! Tokens a second in training and in sampling, ours and PyTorch's by turns.

use std::time::Instant;

use anyhow::Result;
use clap::Args;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use storyloom_sdk::{
    Host,
    network::{Description, Draw, Network, Sampling, Update},
};

use crate::{
    models::{self, Model, UPDATE},
    peer::Peer,
};

const WINDOW: usize = 35;

#[derive(Args)]
pub struct Timing {
    /// The length of each program's turn
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    /// How many turns each has at each piece of work. Its best counts
    #[arg(long, default_value_t = 3)]
    rounds: usize,
}

pub fn run(host: &dyn Host, peer: &mut Peer, &Timing { seconds, rounds }: &Timing) -> Result<()> {
    println!(
        "\n| Model | Cell | Train, full | Train, adaptive | Sample, 1 row | Sample, 16 rows |"
    );
    println!("|---|---|--:|--:|--:|--:|");
    for Model { name, description: adaptive, rows } in models::all() {
        let full = Description { cutoffs: Vec::new(), ..adaptive.clone() };
        let text = models::text(full.vocabulary, rows * (8 * WINDOW + 1));
        let mut cells = Vec::new();
        for (ask, description, rows) in [
            ("train", &full, rows),
            ("train", &adaptive, rows),
            ("sample", &full, 1),
            ("sample", &full, 16),
        ] {
            let network = Network::create(host, description.clone(), Some(0))?;
            network.set_state(host, &vec![0.0; rows * description.state()])?;
            let (mut ours, mut theirs) = (0f64, 0f64);
            for _ in 0..rounds {
                ours = ours.max(match ask {
                    "train" => train(host, &network, &text, rows, seconds)?,
                    _ => sample(host, &network, rows, seconds)?,
                });
                theirs = theirs.max(peer.ask(json!({
                    "ask": ask, "description": description, "rows": rows, "window": WINDOW,
                    "text": text, "seconds": seconds,
                }))?);
            }
            network.free(host)?;
            cells.push(format!("{ours:.0} / {theirs:.0} = **{:.2}**", ours / theirs));
        }
        println!("| {name} | {:?} | {} |", full.cell, cells.join(" | "));
    }
    Ok(())
}

fn train(
    host: &dyn Host,
    network: &Network,
    text: &[u32],
    rows: usize,
    seconds: f64,
) -> Result<f64> {
    let positions = rows * WINDOW;
    let mut batches = (0..).zip(text.windows(positions + rows).step_by(positions).cycle());
    let step = || {
        let (step, batch) = batches.next().expect("they go round");
        Ok(network.train(host, &batch[..positions], &batch[rows..], Update { step, ..UPDATE })?)
    };
    Ok(positions as f64 * rate(step, || Ok(network.loss(host).map(drop)?), seconds)?)
}

fn sample(host: &dyn Host, network: &Network, rows: usize, seconds: f64) -> Result<f64> {
    let (mut tokens, mut random) = (vec![1; rows], ChaCha8Rng::seed_from_u64(0));
    let step = || {
        let draws = (0..rows).map(|_| Draw { chance: random.random(), forbidden: Vec::new() });
        let sampling = Sampling { temperature: 1.0, top_k: 0, top_p: 1.0 };
        let drawn = network.sample(host, &tokens, sampling, draws.collect())?;
        tokens = drawn.into_iter().map(|(token, _)| token).collect();
        Ok(())
    };
    Ok(rows as f64 * rate(step, || Ok(()), seconds)?)
}

/// Steps a second, after one to warm up. `finish` waits for the device.
fn rate(
    mut step: impl FnMut() -> Result<()>,
    finish: impl Fn() -> Result<()>,
    seconds: f64,
) -> Result<f64> {
    step()?;
    finish()?;
    let (start, mut count) = (Instant::now(), 0.0);
    while start.elapsed().as_secs_f64() < seconds {
        step()?;
        count += 1.0;
    }
    finish()?;
    Ok(count / start.elapsed().as_secs_f64())
}
