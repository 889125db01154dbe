//! Operations against their definitions, in double precision. The cells and the cache are tested
//! in whole networks.

use bytemuck::Pod;
use storyloom_sdk::network::Sampling;

use super::{assert_close, noise, on_both_devices, plain::softmax, tokens};
use crate::device::{AdamStep, Device, FORBIDDEN, In, Mask, Out, Owned, Store, Transpose};

on_both_devices!(
    clear_and_copy_touch_only_their_rows,
    gather_looks_rows_up,
    scatter_adds_the_rows_of_repeated_tokens,
    matmul_is_the_sum_of_products,
    matmul_sums_more_than_65535_terms,
    matmul_sees_a_factor_change,
    column_sums_add,
    dropout_zeroes_its_share_at_random,
    softmax_loss_gives_scores_and_gradients,
    sample_inverts_the_cumulative_distribution,
    sample_keeps_to_the_top_k_and_top_p,
    sample_never_draws_a_forbidden_token,
    sum_squares_covers_every_value_once,
    adam_follows_its_definition,
);

/// A matrix between rows of sevens, so that a wrong start or an overrun shows.
struct Guarded<D: Device> {
    matrix: Owned<D>,
    guard: usize,
}

impl<D: Device> Guarded<D> {
    fn new<T: Pod>(device: &mut D, values: &[T], columns: usize) -> Self {
        let guard = 1 + values.len() % 3;
        let sevens = vec![7.0; guard * columns];
        let all = [&sevens[..], bytemuck::cast_slice(values), &sevens].concat();
        let mut matrix = device.zeros(0, 1);
        device.upload::<f32>(&mut matrix, &all, columns);
        Self { matrix, guard }
    }

    fn get(&self) -> In<'_, D> {
        self.matrix.part(self.guard..self.matrix.rows - self.guard)
    }

    fn out(&mut self) -> Out<'_, D> {
        self.matrix.part_mut(self.guard..self.matrix.rows - self.guard)
    }

    fn read<T: Pod>(&self, device: &mut D) -> Vec<T> {
        let all: Vec<f32> = device.read(self.matrix.all()).unwrap();
        let values = self.guard * self.matrix.columns..all.len() - self.guard * self.matrix.columns;
        assert!(all[..values.start].iter().chain(&all[values.end..]).all(|&guard| guard == 7.0));
        bytemuck::cast_slice(&all[values]).to_vec()
    }
}

fn clear_and_copy_touch_only_their_rows<D: Device>(device: &mut D) {
    let values = noise(900, 1);
    let (from, mut out) =
        (Guarded::new(device, &values, 30), Guarded::new(device, &[1f32; 900], 30));
    device.copy(out.out(), from.get());
    assert_eq!(out.read::<f32>(device), values);
    device.clear(out.out());
    assert_eq!(out.read::<f32>(device), [0.0; 900]);
}

fn gather_looks_rows_up<D: Device>(device: &mut D) {
    let (values, ids) = (noise(50 * 13, 1), tokens(70, 50, 2));
    let (table, tokens) = (Guarded::new(device, &values, 13), Guarded::new(device, &ids, 1));
    let mut out = Guarded::new(device, &noise(70 * 13, 3), 13);
    device.gather(out.out(), table.get(), tokens.get());
    let expected = ids.iter().flat_map(|&id| &values[id as usize * 13..][..13]).copied();
    assert_close(&out.read(device), expected, 0.0);
}

fn scatter_adds_the_rows_of_repeated_tokens<D: Device>(device: &mut D) {
    let (mut expected, terms, ids) = (noise(100 * 70, 1), noise(302 * 70, 2), tokens(302, 100, 3));
    let (mut table, rows) = (Guarded::new(device, &expected, 70), Guarded::new(device, &terms, 70));
    let tokens = Guarded::new(device, &ids, 1);
    device.scatter(table.out(), rows.get(), tokens.get());
    for (place, term) in terms.iter().enumerate() {
        expected[ids[place / 70] as usize * 70 + place % 70] += term;
    }
    assert_close(&table.read(device), expected, 1e-6);
}

fn check_matmul<D: Device>(device: &mut D, shape: [usize; 3], transpose: Transpose, store: Store) {
    let [rows, columns, depth] = shape;
    let (a, b, old) = (noise(rows * depth, 1), noise(depth * columns, 2), noise(rows * columns, 3));
    let left = Guarded::new(device, &a, if transpose == Transpose::Left { rows } else { depth });
    let right =
        Guarded::new(device, &b, if transpose == Transpose::Right { depth } else { columns });
    let mut out = Guarded::new(device, &old, columns);
    device.matmul(out.out(), left.get(), right.get(), transpose, store);
    let expected = (0..rows * columns).map(|place| {
        let (i, j) = (place / columns, place % columns);
        let product = |k| match transpose {
            Transpose::Neither => a[i * depth + k] * b[k * columns + j],
            Transpose::Left => a[k * rows + i] * b[k * columns + j],
            Transpose::Right => a[i * depth + k] * b[j * depth + k],
        };
        let kept = if store == Store::Add { old[place] } else { 0.0 };
        (0..depth).map(product).chain([kept]).map(f64::from).sum::<f64>()
    });
    assert_close(&out.read(device), expected, 2e-6 * (depth as f64).sqrt());
}

fn matmul_is_the_sum_of_products<D: Device>(device: &mut D) {
    let few_tiles =
        [[1, 1, 1], [1, 301, 37], [5, 2103, 64], [17, 1, 2], [64, 64, 16], [70, 113, 545]];
    for shape in few_tiles.into_iter().chain([[803, 290, 19]]) {
        for transpose in [Transpose::Neither, Transpose::Left, Transpose::Right] {
            check_matmul(device, shape, transpose, Store::Replace);
            check_matmul(device, shape, transpose, Store::Add);
        }
    }
}

fn matmul_sums_more_than_65535_terms<D: Device>(device: &mut D) {
    check_matmul(device, [3, 5, 70_001], Transpose::Neither, Store::Replace);
    check_matmul(device, [3, 5, 70_001], Transpose::Left, Store::Replace);
}

fn matmul_sees_a_factor_change<D: Device>(device: &mut D) {
    let [left, mut right, mut out] = [(); 3].map(|()| Guarded::new(device, &[2f32], 1));
    for (factor, product) in [(3f32, 6f32), (5.0, 10.0)] {
        device.write(right.out(), &[factor]);
        device.matmul(out.out(), left.get(), right.get(), Transpose::Right, Store::Replace);
        assert_eq!(out.read::<f32>(device), [product]);
    }
}

fn column_sums_add<D: Device>(device: &mut D) {
    for (rows, columns) in [(1, 1), (37, 1100), (32_768, 1)] {
        let (values, old) = (noise(rows * columns, 1), noise(columns, 2));
        let terms = |column: usize| values[column..].iter().step_by(columns).chain([&old[column]]);
        let matrix = Guarded::new(device, &values, columns);
        let mut out = Guarded::new(device, &old, columns);
        device.column_sums(out.out(), matrix.get());
        let sums = (0..columns).map(|column| terms(column).copied().map(f64::from).sum::<f64>());
        assert_close(&out.read(device), sums, 1e-4);
    }
}

fn dropout_zeroes_its_share_at_random<D: Device>(device: &mut D) {
    let [first, second] = [1, 2].map(|seed| {
        let mut values = Guarded::new(device, &[3f32; 40_000], 100);
        device.dropout(values.out(), Mask { seed, threshold: 1 << 30, scale: 2.0 });
        values.read::<f32>(device)
    });
    assert!(first.iter().all(|value| [0.0, 6.0].contains(value)));
    // A quarter are dropped, independently of their neighbours and of another seed's.
    let both = |a: &[f32], b: &[f32]| a.iter().zip(b).filter(|&(a, b)| a + b == 0.0).count() as f32;
    let pairs =
        [&first, &first[1..], &first[100..], &second].map(|other| both(&first, other) / 4e4);
    assert_close(&pairs, [0.25, 0.0625, 0.0625, 0.0625], 0.005);
}

fn softmax_loss_gives_scores_and_gradients<D: Device>(device: &mut D) {
    for (columns, spread) in [(1, 1.0), (37, 3.0), (1001, 100.0), (1 << 18, 3.0)] {
        let values: Vec<f32> = noise(2 * columns, 1).iter().map(|value| value * spread).collect();
        let (b, wanted) = (noise(columns, 2), [0, columns as u32 - 1]);
        let [mut logits, bias] = [&values, &b].map(|values| Guarded::new(device, values, columns));
        let (mut scores, targets) =
            (Guarded::new(device, &[1f32; 2], 1), Guarded::new(device, &wanted, 1));
        device.softmax_loss(logits.out(), scores.out(), bias.get(), targets.get(), 0.5);

        let [mut first, mut last] = [&values[..columns], &values[columns..]]
            .map(|row| softmax(row.iter().zip(&b).map(|(&a, &b)| f64::from(a) + f64::from(b))));
        assert_close(&scores.read(device), [first[0].ln(), last[columns - 1].ln()], 1e-5);
        first[0] -= 1.0;
        last[columns - 1] -= 1.0;
        assert_close(
            &logits.read(device),
            first.iter().chain(&last).map(|slope| 0.5 * slope),
            1e-5,
        );
    }
}

/// The column that each row draws.
fn draw<D: Device>(
    device: &mut D,
    scores: &Guarded<D>,
    luck: &[f32],
    sampling: Sampling,
) -> Vec<usize> {
    let chances = Guarded::new(device, luck, 1);
    let mut drawn = Guarded::new(device, &[luck, luck].concat(), 2);
    device.sample(drawn.out(), scores.get(), chances.get(), sampling);
    drawn.read::<[u32; 2]>(device).into_iter().map(|[column, _]| column as usize).collect()
}

fn sample_inverts_the_cumulative_distribution<D: Device>(device: &mut D) {
    let large = 1 << 18;
    for (rows, columns, temperature, top_k) in
        [(20, 5, 1.0, 5), (20, 1001, 0.3, 1001), (2, large, 2.0, large - 1)]
    {
        let values = noise(rows * columns, 1);
        let luck: Vec<f32> = noise(rows, 3).iter().map(|value| value.abs()).collect();
        let scores = Guarded::new(device, &values, columns);
        let drawn = draw(device, &scores, &luck, Sampling { temperature, top_k, top_p: 1.0 });
        for ((row, token), luck) in values.chunks(columns).zip(drawn).zip(luck) {
            let shares = softmax(row.iter().map(|&score| f64::from(score / temperature)));
            let before: f64 = shares[..token].iter().sum();
            let own = before - 2e-5..before + shares[token] + 2e-5;
            assert!(own.contains(&luck.into()), "{luck} is not in {own:?}");
        }
    }
}

fn sample_keeps_to_the_top_k_and_top_p<D: Device>(device: &mut D) {
    let row = [0.1f32, 0.4, 0.05, 0.25, 0.2].map(f32::ln);
    let scores = Guarded::new(device, &[row; 40].concat(), 5);
    let luck: Vec<f32> = (0..40).map(|row| (row as f32 + 0.5) / 40.0).collect();
    for (top_k, top_p, expected) in [
        (5, 1.0, [4, 16, 2, 10, 8]),
        (1, 1.0, [0, 40, 0, 0, 0]),
        (2, 0.9, [0, 25, 0, 15, 0]),
        (4, 0.7, [0, 19, 0, 12, 9]),
        (5, 0.0, [0, 40, 0, 0, 0]),
    ] {
        let mut counts = [0; 5];
        let sampling = Sampling { temperature: 1.0, top_k, top_p };
        draw(device, &scores, &luck, sampling).into_iter().for_each(|token| counts[token] += 1);
        assert_eq!(counts, expected, "{sampling:?}");
    }
}

fn sample_never_draws_a_forbidden_token<D: Device>(device: &mut D) {
    let banned: Vec<u32> = (0..1200).filter(|place| ![300, 301].contains(&(place % 600))).collect();
    let (mut scores, places) =
        (Guarded::new(device, &[0f32; 1200], 600), Guarded::new(device, &banned, 1));
    device.forbid(scores.out(), places.get());
    assert_eq!(scores.read::<f32>(device)[299..303], [FORBIDDEN, 0.0, 0.0, FORBIDDEN]);
    for (temperature, top_k) in [(1e-6, 600), (1.0, 10), (1e6, 600)] {
        let sampling = Sampling { temperature, top_k, top_p: 1.0 };
        assert_eq!(draw(device, &scores, &[0.0, 1f32.next_down()], sampling), [300, 301]);
    }
}

fn sum_squares_covers_every_value_once<D: Device>(device: &mut D) {
    for count in [1, 9, 70_001] {
        let numbers = noise(count, 1);
        let (values, mut out) =
            (Guarded::new(device, &numbers, 1), Guarded::new(device, &[1f32; 8], 1));
        device.sum_squares(out.out(), values.get());
        let expected: f64 = numbers.iter().map(|&number| f64::from(number).powi(2)).sum();
        assert_close(&[out.read::<f32>(device).iter().sum()], [expected], 1e-5);
    }
}

fn adam_follows_its_definition<D: Device>(device: &mut D) {
    let step =
        AdamStep { rate: 0.1, beta1: 0.9, beta2: 0.99, epsilon: 1e-3, clip: 2.0, shrink: 0.5 };
    let [w, m, g] = [1, 2, 3].map(|seed| noise(40_001, seed));
    let v: Vec<f32> = w.iter().map(|value| value.abs()).collect();
    for (squared_norm, scale) in [(0f32, 1.0), (1.0, 1.0), (64.0, 0.25)] {
        let [mut weights, mut means, mut squares, mut gradient, norm] =
            [&w, &m, &v, &g, &vec![squared_norm]].map(|values| Guarded::new(device, values, 1));
        device.adam(weights.out(), [means.out(), squares.out()], gradient.out(), norm.get(), step);
        assert!(gradient.read::<f32>(device).iter().all(|&slope| slope == 0.0));
        let mean = |i: usize| 0.9 * m[i] + 0.1 * scale * g[i];
        let square = |i: usize| 0.99 * v[i] + 0.01 * (scale * g[i]).powi(2);
        let weight = |i: usize| 0.5 * w[i] - 0.1 * mean(i) / (square(i).sqrt() + 1e-3);
        assert_close(&means.read(device), (0..w.len()).map(mean), 1e-6);
        assert_close(&squares.read(device), (0..w.len()).map(square), 1e-6);
        assert_close(&weights.read(device), (0..w.len()).map(weight), 1e-5);
    }
}
