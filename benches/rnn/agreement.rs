//! Whether the same weights give PyTorch's loss and gradients.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;
use serde_json::json;
use storyloom_sdk::{
    Host,
    network::{Description, Network, Part, Update},
};

use crate::{
    models::{CELLS, UPDATE, text},
    peer::Peer,
};

const ROWS: usize = 9;
const TOLERANCE: f32 = 1e-4;

#[derive(Deserialize)]
struct Differentiated {
    loss: f32,
    gradients: BTreeMap<String, Vec<f32>>,
}

pub fn run(host: &dyn Host, peer: &mut Peer) -> Result<()> {
    println!("\n| Cell | Softmax | Loss | PyTorch's | Greatest difference in a gradient |");
    println!("|---|---|--:|--:|--:|");
    for cell in CELLS {
        for (softmax, embedding, tied, cutoffs) in [
            ("full", 50, false, vec![]),
            ("tied", 70, true, vec![]),
            ("adaptive", 50, false, vec![40, 200]),
        ] {
            let description = Description {
                cell,
                vocabulary: 600,
                embedding,
                hidden: 70,
                layers: 2,
                tied,
                cutoffs,
            };
            let (ours, theirs, difference) = compare(host, peer, description)?;
            println!("| {cell:?} | {softmax} | {ours:.6} | {theirs:.6} | {difference:.1e} |");
            ensure!((ours - theirs).abs() < TOLERANCE && difference < TOLERANCE, "they disagree");
        }
    }
    Ok(())
}

/// Both losses, and the greatest difference in a gradient as a share of its matrix's greatest.
fn compare(host: &dyn Host, peer: &mut Peer, description: Description) -> Result<(f32, f32, f32)> {
    let network = Network::create(host, description.clone(), None)?;
    let (mut weights, mut random) = (BTreeMap::new(), ChaCha8Rng::seed_from_u64(0));
    for (weight, [rows, columns]) in description.weights() {
        let values: Vec<f32> =
            (0..rows * columns).map(|_| random.random_range(-0.2..0.2)).collect();
        network.set_weights(host, weight, Part::Value, &values)?;
        weights.insert(weight.to_string(), json!(Vec::from_iter(values.chunks(columns))));
    }
    let text = text(description.vocabulary, ROWS * 36);
    let theirs: Differentiated = peer.ask(json!({
        "ask": "differentiate", "description": description, "weights": weights, "text": text, "rows": ROWS,
    }))?;

    network.set_state(host, &vec![0.0; ROWS * description.state()])?;
    let (inputs, targets) = (&text[..text.len() - ROWS], &text[ROWS..]);
    network.train(host, inputs, targets, Update { clip: 1e9, ..UPDATE })?;
    let mut difference = 0f32;
    for (weight, _) in description.weights() {
        let expected =
            theirs.gradients.get(&weight.to_string()).context("a gradient is missing")?;
        let greatest = expected.iter().fold(0f32, |greatest, slope| greatest.max(slope.abs()));
        // After Adam's first step, its mean is a tenth of the gradient.
        for (mean, slope) in network.weights(host, weight, Part::Mean)?.iter().zip(expected) {
            let own = (10.0 * mean - slope).abs() / greatest;
            ensure!(own.is_finite(), "a gradient of `{weight}` is not a number");
            difference = difference.max(own);
        }
    }
    let loss = network.loss(host)?;
    network.free(host)?;
    Ok((loss, theirs.loss, difference))
}
