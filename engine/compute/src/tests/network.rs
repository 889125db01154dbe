//! The whole network: against its equations, against finite differences, and GPU against CPU.

use storyloom_sdk::network::{Cell, Description, Draw, PADDING, START, Token, Update};

use super::{assert_close, noise, on_both_devices, tokens};
use crate::{Cpu, device::Device, network::Network, weights::Weights};

on_both_devices!(
    scores_follow_the_equations,
    gradients_match_finite_differences,
    the_state_carries_over_between_batches,
    the_first_adam_step_moves_each_weight_by_the_learning_rate,
    a_greedy_draw_is_the_best_scored_allowed_token,
);

const SMALL: Description =
    Description { cell: Cell::Elman, vocabulary: 7, embedding: 3, hidden: 5 };
const ROWS: usize = 2;
const INPUTS: [Token; 10] = [3, 1, 5, 5, START, 2, 6, 3, 3, START];
const TARGETS: [Token; 10] = [5, 5, 0, 2, 6, PADDING, 3, 0, 1, 4];
const UPDATE: Update = Update { learning_rate: 0.01, clip: 1.0 };

fn small<D: Device>(device: &mut D) -> Network<D> {
    let mut network = Network::new(device, SMALL, None);
    for (seed, matrix) in (0..).zip(network.weights.each_mut()) {
        let values = noise(matrix.len(), seed);
        device.write(matrix.all_mut(), &values);
    }
    network.state = device.upload(&noise(ROWS * SMALL.hidden, 9), SMALL.hidden);
    network
}

fn read<D: Device>(device: &mut D, weights: &Weights<D>) -> [Vec<f32>; 6] {
    weights.each().map(|matrix| device.read(matrix.all()).unwrap())
}

fn widen(values: Vec<f32>) -> Vec<f64> {
    values.into_iter().map(f64::from).collect()
}

/// The small network's scores, one token at a time.
fn plain_scores(weights: &[Vec<f64>; 6]) -> Vec<f64> {
    let [embedding, input, recurrent, bias, output, output_bias] = weights;
    let times = |matrix: &[f64], vector: &[f64]| -> Vec<f64> {
        matrix
            .chunks(vector.len())
            .map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum())
            .collect()
    };
    let mut states = widen(noise(ROWS * SMALL.hidden, 9));
    let score = |(position, (token, target)): (usize, (Token, Token))| {
        let state = &mut states[position % ROWS * SMALL.hidden..][..SMALL.hidden];
        if token == START {
            state.fill(0.0);
        }
        let word = times(input, &embedding[token as usize * SMALL.embedding..][..SMALL.embedding]);
        let past = times(recurrent, state);
        (0..SMALL.hidden)
            .for_each(|unit| state[unit] = (word[unit] + past[unit] + bias[unit]).tanh());
        let odds: Vec<f64> =
            times(output, state).iter().zip(output_bias).map(|(a, b)| (a + b).exp()).collect();
        odds.get(target as usize).map_or(0.0, |own| (own / odds.iter().sum::<f64>()).ln())
    };
    INPUTS.into_iter().zip(TARGETS).enumerate().map(score).collect()
}

fn scores_follow_the_equations<D: Device>(device: &mut D) {
    let mut network = small(device);
    let expected = plain_scores(&read(device, &network.weights).map(widen));
    assert_close(&network.score(device, &INPUTS, &TARGETS).unwrap(), expected, 1e-5);
}

fn gradients_match_finite_differences<D: Device>(device: &mut D) {
    let (mut network, mut gradients) = (small(device), Weights::zeros(device, &SMALL));
    // What an earlier batch left must not count.
    small(device).differentiate(device, &[1, 2], &[3, 4], &mut gradients);
    network.differentiate(device, &INPUTS, &TARGETS, &mut gradients);
    let weights = read(device, &network.weights).map(widen);
    for (matrix, gradient) in read(device, &gradients).iter().enumerate() {
        let loss = |place: usize, nudge: f64| {
            let mut weights = weights.clone();
            weights[matrix][place] += nudge;
            -plain_scores(&weights).iter().sum::<f64>() / 9.0
        };
        let slopes =
            (0..gradient.len()).map(|place| (loss(place, 1e-6) - loss(place, -1e-6)) / 2e-6);
        assert_close(gradient, slopes, 1e-5);
    }
}

fn the_state_carries_over_between_batches<D: Device>(device: &mut D) {
    let whole = small(device).score(device, &INPUTS, &TARGETS).unwrap();
    let mut network = small(device);
    network.step(device, &INPUTS[..2]);
    network
        .train(device, &INPUTS[2..4], &TARGETS[2..4], Update { learning_rate: 0.0, ..UPDATE })
        .unwrap();
    let rest = network.score(device, &INPUTS[4..], &TARGETS[4..]).unwrap();
    assert_close(&rest, whole[4..].iter().copied(), 1e-6);
}

fn the_first_adam_step_moves_each_weight_by_the_learning_rate<D: Device>(device: &mut D) {
    let (mut network, mut gradients) = (small(device), Weights::zeros(device, &SMALL));
    small(device).differentiate(device, &INPUTS, &TARGETS, &mut gradients);
    let (before, gradients) = (read(device, &network.weights), read(device, &gradients).concat());
    let loss = network.train(device, &INPUTS, &TARGETS, UPDATE).unwrap();
    assert_close(
        &[loss],
        [-plain_scores(&before.clone().map(widen)).iter().sum::<f64>() / 9.0],
        1e-5,
    );
    let sign = |slope: f32| if slope == 0.0 { 0.0 } else { slope.signum() };
    let expected = before
        .concat()
        .into_iter()
        .zip(gradients)
        .map(|(weight, slope)| weight - 0.01 * sign(slope));
    assert_close(&read(device, &network.weights).concat(), expected, 2e-4);
}

fn a_greedy_draw_is_the_best_scored_allowed_token<D: Device>(device: &mut D) {
    let mut ranked: Vec<(Token, f32)> = (0..7)
        .map(|token| (token, small(device).score(device, &[3, 3], &[token; 2]).unwrap()[1]))
        .collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let [(best, best_score), (second, second_score), ..] = ranked[..] else { unreachable!() };
    let draws = [vec![], vec![best]].map(|forbidden| Draw { chance: 0.9, forbidden });
    let (tokens, scores) = small(device).sample(device, &[3, 3], 0.0, &draws).unwrap();
    assert_eq!(tokens[1], second);
    assert_close(&scores[1..], [second_score - (1.0 - best_score.exp()).ln()], 1e-5);
}

/// Trains on rows that count upwards. Returns the loss of each step, and the last weights.
fn train<D: Device>(
    device: &mut D,
    description: Description,
    [rows, length, steps]: [usize; 3],
) -> (Vec<f32>, Vec<f32>) {
    let mut network = Network::new(device, description, Some(1));
    network.state = device.zeros(rows, description.hidden);
    let starts = tokens(rows, description.vocabulary, 2);
    let token = |place: usize| {
        (starts[place % rows] + (place / rows) as Token) % description.vocabulary as Token
    };
    let text: Vec<Token> = (0..rows * (length * steps + 1)).map(token).collect();
    let batches = text.windows(rows * (length + 1)).step_by(rows * length);
    let step = |batch: &[Token]| {
        network.train(device, &batch[..rows * length], &batch[rows..], UPDATE).unwrap()
    };
    (batches.map(step).collect(), read(device, &network.weights).concat())
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let description = Description { vocabulary: 9000, embedding: 48, hidden: 100, ..SMALL };
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| train(&mut Cpu, description, [24, 30, 2]))
    });
    assert!(one == two && one == five);
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_follows_the_cpus_loss_curve() {
    super::with_gpu(|gpu| {
        let (description, shape) =
            (Description { vocabulary: 70, embedding: 12, hidden: 33, ..SMALL }, [5, 8, 60]);
        let (expected, _) = train(&mut Cpu, description, shape);
        assert!(expected[59] < expected[0] / 4.0, "it learns to count: {expected:?}");
        assert_close(&train(gpu, description, shape).0, expected, 1e-3);
    });
}

/// These logits are more than either device holds at once, and more than a binding may.
#[cfg(feature = "gpu")]
#[test]
fn a_batch_of_128_rows_and_33000_words_fits_webgpus_limits() {
    fn gradients<D: Device>(device: &mut D) -> Vec<f32> {
        let description = Description { vocabulary: 33_000, embedding: 2, hidden: 2, ..SMALL };
        let mut network = Network::new(device, description, Some(1));
        network.state = device.zeros(128, 2);
        let mut gradients = Weights::zeros(device, &description);
        let [inputs, targets] = [1, 2].map(|seed| tokens(128 * 8, 33_000, seed));
        network.differentiate(device, &inputs, &targets, &mut gradients);
        read(device, &gradients).concat()
    }
    super::with_gpu(|gpu| assert_close(&gradients(gpu), gradients(&mut Cpu), 1e-6));
}

#[cfg(feature = "gpu")]
#[test]
fn weights_trained_on_the_gpu_score_the_same_on_the_cpu() {
    super::with_gpu(|gpu| {
        let (mut trained, mut loaded) = (small(gpu), small(&mut Cpu));
        for _ in 0..20 {
            trained.train(gpu, &INPUTS, &TARGETS, UPDATE).unwrap();
        }
        for (matrix, values) in
            loaded.weights.each_mut().into_iter().zip(read(gpu, &trained.weights))
        {
            Cpu.write(matrix.all_mut(), &values);
        }
        trained.state = small(gpu).state;
        let expected = loaded.score(&mut Cpu, &INPUTS, &TARGETS).unwrap();
        assert_close(&trained.score(gpu, &INPUTS, &TARGETS).unwrap(), expected, 1e-5);
    });
}

#[cfg(feature = "gpu")]
#[test]
fn auto_never_takes_a_software_driver() {
    super::with_gpu(|best| {
        let auto = crate::gpu::Gpu::open(crate::DeviceChoice::Auto);
        assert_eq!(auto.is_ok(), !best.name().contains("software"), "{}", best.name());
    });
}
