//! The whole network: against its equations, against finite differences, and GPU against CPU.

use storyloom_sdk::network::{
    Cache, Cell, Description, Draw, PADDING, Part, START, Sampling, Token, Update, Weight,
};

use super::{assert_close, noise, on_both_devices, plain::Plain, tokens};
use crate::{
    Cpu,
    device::{Device, Mask},
    network::{Network, masks},
    weights::{Weights, is_bias},
};

on_both_devices!(
    scores_follow_the_equations,
    gates_at_plus_or_minus_100_saturate,
    gradients_match_finite_differences,
    the_state_carries_over_between_batches,
    the_first_adam_step_decays_each_weight_and_moves_it_by_the_learning_rate,
    a_greedy_draw_is_the_likeliest_allowed_token,
    the_cache_follows_its_equations,
    the_unigram_bias_gives_each_token_its_share,
);

const ROWS: usize = 2;
const INPUTS: [Token; 10] = [3, 1, 5, 5, START, 2, 6, 3, 3, START];
const TARGETS: [Token; 10] = [5, 5, 0, 2, 6, PADDING, 3, 0, 1, 4];
const UPDATE: Update =
    Update { step: 0, learning_rate: 0.01, clip: 1.0, weight_decay: 0.0, dropout: 0.0, seed: 3 };
const GREEDY: Sampling = Sampling { temperature: 0.0, top_k: 0, top_p: 1.0 };

/// Each cell, with each kind of output layer.
fn descriptions() -> impl Iterator<Item = Description> {
    let shapes = [
        (3, 1, false, vec![]),
        (3, 2, false, vec![2, 5]),
        (8, 2, true, vec![]),
        (3, 1, true, vec![3]),
    ];
    shapes.into_iter().flat_map(|(embedding, layers, tied, cutoffs)| {
        [Cell::Elman, Cell::Gru, Cell::Lstm].map(|cell| {
            let cutoffs = cutoffs.clone();
            Description { cell, vocabulary: 7, embedding, hidden: 8, layers, tied, cutoffs }
        })
    })
}

fn stacked_lstm() -> Description {
    descriptions().nth(5).unwrap()
}

/// A network with arbitrary weights and state, and its plain twin.
fn pair<D: Device>(device: &mut D, description: &Description, rows: usize) -> (Network<D>, Plain) {
    let mut network = Network::new(device, description.clone(), None);
    let widen = |values: &[f32]| values.iter().copied().map(f64::from).collect::<Vec<_>>();
    let weights = (0..).zip(&mut network.weights.0).map(|(seed, (&weight, matrix))| {
        let values = noise(matrix.len(), seed);
        device.write(matrix.all_mut(), &values);
        (weight, widen(&values))
    });
    let weights = weights.collect();
    let state = noise(rows * description.state(), 99);
    network.set_state(device, &state);
    let states = state.chunks(description.state()).map(widen).collect();
    let (description, factors, remembered) = (description.clone(), Vec::new(), Vec::new());
    (network, Plain { description, weights, states, factors, cache: None, remembered })
}

fn read<D: Device>(device: &mut D, weights: &Weights<D>) -> Vec<(Weight, Vec<f32>)> {
    weights.0.iter().map(|(&name, matrix)| (name, device.read(matrix.all()).unwrap())).collect()
}

fn flat<D: Device>(device: &mut D, weights: &Weights<D>) -> Vec<f32> {
    read(device, weights).into_iter().flat_map(|(_, values)| values).collect()
}

fn scores_follow_the_equations<D: Device>(device: &mut D) {
    for description in descriptions() {
        let (mut network, mut plain) = pair(device, &description, ROWS);
        let scores = network.score(device, &INPUTS, &TARGETS).unwrap();
        assert_close(&scores, plain.scores(&INPUTS, &TARGETS), 1e-5);
        assert_close(&network.state(device).unwrap(), plain.states.concat(), 1e-5);
        assert_eq!(network.score(device, &[1, 2], &[PADDING; 2]).unwrap(), [0.0; 2]);
    }
}

fn gates_at_plus_or_minus_100_saturate<D: Device>(device: &mut D) {
    for description in descriptions().take(3) {
        let (mut network, mut plain) = pair(device, &description, ROWS);
        let bias = &mut network.weights[Weight::Bias(0)];
        let huge: Vec<f32> = noise(bias.len(), 1).iter().map(|x| 100.0 * x.signum()).collect();
        device.write(bias.all_mut(), &huge);
        plain.weights.insert(Weight::Bias(0), huge.into_iter().map(f64::from).collect());
        let scores = network.score(device, &INPUTS, &TARGETS).unwrap();
        assert_close(&scores, plain.scores(&INPUTS, &TARGETS), 1e-4);
    }
}

fn gradients_match_finite_differences<D: Device>(device: &mut D) {
    // What a mask does to a signal of ones. A narrower signal uses the first of them.
    let factors = |&mask: &Mask| {
        let mut ones = Cpu.zeros(0, 1);
        Cpu.upload(&mut ones, &[1f32; 80], 8);
        Cpu.dropout(ones.all_mut(), mask);
        Cpu.read(ones.all()).unwrap()
    };
    for (description, dropout) in descriptions().zip([0.0, 0.3].into_iter().cycle()) {
        let (mut network, mut plain) = pair(device, &description, ROWS);
        let masks = masks(Update { dropout, ..UPDATE }, description.layers + 1);
        plain.factors = masks.iter().map(factors).collect();
        // What an earlier batch left on the tapes must not count.
        let state = network.state(device).unwrap();
        let [mut earlier, mut gradients] = [(); 2].map(|()| Weights::zeros(device, &description));
        network.differentiate(device, &[1; 12], &[6; 12], &[], &mut earlier);
        network.set_state(device, &state);

        network.differentiate(device, &INPUTS, &TARGETS, &masks, &mut gradients);
        for (weight, gradient) in read(device, &gradients) {
            let loss = |place: usize, nudge: f64| {
                let mut plain = plain.clone();
                plain.weights.get_mut(&weight).unwrap()[place] += nudge;
                -plain.scores(&INPUTS, &TARGETS).iter().sum::<f64>() / 9.0
            };
            let slope = |place| (loss(place, 1e-6) - loss(place, -1e-6)) / 2e-6;
            assert_close(&gradient, (0..gradient.len()).map(slope), 2e-5);
        }
    }
}

fn the_state_carries_over_between_batches<D: Device>(device: &mut D) {
    for description in descriptions() {
        let (mut network, mut plain) = pair(device, &description, ROWS);
        network.step(device, &INPUTS[..2]).unwrap();
        let still = Update { learning_rate: 0.0, ..UPDATE };
        network.train(device, &INPUTS[2..4], &TARGETS[2..4], still).unwrap();
        let rest = network.score(device, &INPUTS[4..], &TARGETS[4..]).unwrap();
        assert_close(&rest, plain.scores(&INPUTS, &TARGETS).split_off(4), 1e-5);
    }
}

fn the_first_adam_step_decays_each_weight_and_moves_it_by_the_learning_rate<D: Device>(
    device: &mut D,
) {
    let description = stacked_lstm();
    let mut gradients = Weights::zeros(device, &description);
    pair(device, &description, ROWS).0.differentiate(
        device,
        &INPUTS,
        &TARGETS,
        &[],
        &mut gradients,
    );
    let (mut network, mut plain) = pair(device, &description, ROWS);
    network
        .train(device, &INPUTS, &TARGETS, Update { weight_decay: 5.0, clip: 1e6, ..UPDATE })
        .unwrap();
    let loss = -plain.scores(&INPUTS, &TARGETS).iter().sum::<f64>() / 9.0;
    assert_close(
        &[network.loss(device).unwrap(), network.loss(device).unwrap()],
        [loss, 0.0],
        1e-5,
    );

    for (weight, slopes) in read(device, &gradients) {
        let shrink = if is_bias(weight) { 1.0 } else { 0.95 };
        let moved = |(before, &slope): (&f64, &f32)| {
            shrink * before - 0.01 * f64::from(slope / (slope.abs() + 1e-8))
        };
        let after = device.read(network.weights[weight].all()).unwrap();
        assert_close(&after, plain.weights[&weight].iter().zip(&slopes).map(moved), 1e-5);
        let means = network.matrix(device, weight, Part::Mean);
        assert_close(&device.read(means.all()).unwrap(), slopes.iter().map(|s| 0.1 * s), 1e-6);
    }
}

/// The tokens and their scores, likeliest first.
fn ranked(next: Vec<f64>) -> Vec<(Token, f64)> {
    let mut ranked: Vec<_> = (0..).zip(next.into_iter().map(f64::ln)).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

fn a_greedy_draw_is_the_likeliest_allowed_token<D: Device>(device: &mut D) {
    for description in descriptions() {
        let (mut network, mut plain) = pair(device, &description, ROWS);
        let [first, second] = [0, 1].map(|row| ranked(plain.read(row, 3)));
        let draws = [vec![], vec![second[0].0]].map(|forbidden| Draw { chance: 0.9, forbidden });
        let drawn = network.sample(device, &[3, 3], GREEDY, &draws).unwrap();
        assert_eq!([drawn[0].0, drawn[1].0], [first[0].0, second[1].0]);
        assert_close(&[drawn[0].1, drawn[1].1], [first[0].1, second[1].1], 1e-5);
    }
}

fn the_cache_follows_its_equations<D: Device>(device: &mut D) {
    let mut text: Vec<Token> = tokens(501, 6, 1).iter().map(|token| token + 1).collect();
    (text[0], text[70]) = (START, START);
    for size in [1, 30, 300] {
        let (mut network, mut plain) = pair(device, &stacked_lstm(), 1);
        plain.cache = Some(Cache { size, sharpness: 2.0, share: 0.4 });
        network.set_cache(device, plain.cache, Vec::new(), &[]);
        let expected = plain.scores(&text[..500], &text[1..]);

        network.step(device, &text[..20]).unwrap();
        let mut scores = network.score(device, &text[20..200], &text[21..201]).unwrap();
        let (tokens, keys) = network.cache.as_ref().unwrap().contents(device).unwrap();
        let tokens = tokens.to_vec();
        network.set_cache(device, plain.cache, tokens, &keys);
        scores.extend(network.score(device, &text[200..500], &text[201..]).unwrap());
        assert_close(&scores, expected[20..].iter().copied(), 1e-5);

        // A draw's input is not remembered, so neither is it here.
        let remembered = plain.remembered.clone();
        let mut next = Plain { cache: None, ..plain.clone() };
        let uncached = next.read(0, 2);
        let top = next.states[0][next.states[0].len() - 8..].to_vec();
        let (token, score) = ranked(Plain { remembered, ..plain }.with_cache(uncached, &top))[0];
        let draw = Draw { chance: 0.5, forbidden: Vec::new() };
        let drawn = network.sample(device, &[2], GREEDY, &[draw]).unwrap()[0];
        assert_eq!(drawn.0, token);
        assert_close(&[drawn.1], [score], 1e-5);
    }
}

fn the_unigram_bias_gives_each_token_its_share<D: Device>(device: &mut D) {
    let counts = [40.0, 25.0, 15.0, 10.0, 5.0, 3.0, 2.0];
    for description in descriptions().step_by(3) {
        let bias = description.unigram_bias(&counts);
        let mut network = Network::new(device, description, None);
        device.write(network.weights[Weight::OutputBias].all_mut(), &bias);
        let scores = network.score(device, &[1; 7], &[0, 1, 2, 3, 4, 5, 6]).unwrap();
        assert_close(&scores, counts.map(|count| (count / 100.0).ln()), 1e-5);
    }
}

/// Trains on rows that count upwards. Returns the loss of each step, and the network.
fn train<D: Device>(
    device: &mut D,
    description: &Description,
    [rows, length, steps]: [usize; 3],
) -> (Vec<f32>, Network<D>) {
    let mut network = Network::new(device, description.clone(), Some(1));
    network.set_state(device, &vec![0.0; rows * description.state()]);
    let starts = tokens(rows, description.vocabulary, 2);
    let token = |place: usize| {
        (starts[place % rows] + (place / rows) as Token) % description.vocabulary as Token
    };
    let text: Vec<Token> = (0..rows * (length * steps + 1)).map(token).collect();
    let batches = text.windows(rows * (length + 1)).step_by(rows * length);
    let step = |(step, batch): (u64, &[Token])| {
        let update =
            Update { step, learning_rate: 0.03, dropout: 0.1, weight_decay: 0.1, ..UPDATE };
        network.train(device, &batch[..rows * length], &batch[rows..], update).unwrap();
        network.loss(device).unwrap()
    };
    ((0..).zip(batches).map(step).collect(), network)
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let cutoffs = vec![4000];
    let description =
        Description { vocabulary: 9000, embedding: 48, hidden: 100, cutoffs, ..stacked_lstm() };
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (losses, network) = pool.install(|| train(&mut Cpu, &description, [24, 30, 2]));
        (losses, flat(&mut Cpu, &network.weights))
    });
    assert!(one == two && one == five);
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_follows_the_cpus_loss_curve_and_its_weights_score_the_same_on_the_cpu() {
    super::with_gpu(|gpu| {
        for cell in [Cell::Elman, Cell::Gru, Cell::Lstm] {
            let (vocabulary, cutoffs) = (30, vec![10]);
            let description = Description {
                cell,
                vocabulary,
                embedding: 12,
                hidden: 33,
                layers: 1,
                tied: true,
                cutoffs,
            };
            let (expected, mut loaded) = train(&mut Cpu, &description, [5, 4, 50]);
            assert!(expected[49] < expected[0] / 2.0, "it learns to count: {expected:?}");
            let (losses, mut trained) = train(gpu, &description, [5, 4, 50]);
            assert_close(&losses, expected, 1e-3);

            for (weight, values) in read(gpu, &trained.weights) {
                Cpu.write(loaded.weights[weight].all_mut(), &values);
            }
            loaded.set_state(&mut Cpu, &trained.state(gpu).unwrap());
            let expected = loaded.score(&mut Cpu, &INPUTS, &TARGETS).unwrap();
            assert_close(&trained.score(gpu, &INPUTS, &TARGETS).unwrap(), expected, 1e-5);
        }
    });
}

/// These logits are more than a binding may hold.
#[cfg(feature = "gpu")]
#[test]
fn a_batch_of_128_rows_and_33000_words_fits_webgpus_limits() {
    fn gradients<D: Device>(device: &mut D) -> Vec<f32> {
        let plain = descriptions().next().unwrap();
        let description = Description { vocabulary: 33_000, embedding: 2, hidden: 2, ..plain };
        let mut gradients = Weights::zeros(device, &description);
        let mut network = Network::new(device, description, Some(1));
        network.set_state(device, &[0.0; 128 * 2]);
        let [inputs, targets] = [1, 2].map(|seed| tokens(128 * 8, 33_000, seed));
        network.differentiate(device, &inputs, &targets, &[], &mut gradients);
        flat(device, &gradients)
    }
    super::with_gpu(|gpu| assert_close(&gradients(gpu), gradients(&mut Cpu), 1e-6));
}

#[cfg(feature = "gpu")]
#[test]
fn auto_never_takes_a_software_driver() {
    super::with_gpu(|best| {
        let auto = crate::gpu::Gpu::open(crate::DeviceChoice::Auto);
        assert_eq!(auto.is_ok(), !best.name().contains("software"), "{}", best.name());
    });
}
