//! Each operation against its definition, in double precision.

use bytemuck::Pod;
use storyloom_sdk::network::{PADDING, START};

use super::{assert_close, noise, on_both_devices, tokens};
use crate::device::{AdamStep, Device, FORBIDDEN, In, Out, Owned, Store, Transpose};

on_both_devices!(
    clear_and_copy_touch_only_their_rows,
    gather_looks_rows_up,
    scatter_adds_the_rows_of_repeated_tokens,
    matmul_is_the_sum_of_products,
    matmul_sums_more_than_65535_terms,
    column_sums_replace_or_add,
    elman_is_tanh_even_at_plus_or_minus_100,
    elman_backward_is_the_slope_of_tanh,
    softmax_loss_gives_scores_and_gradients,
    sample_inverts_the_cumulative_distribution,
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
        Self { matrix: device.upload::<f32>(&all, columns), guard }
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

fn softmax(logits: &[f32], bias: &[f32], temperature: f64) -> Vec<f64> {
    let weigh = |(&logit, &bias)| ((f64::from(logit) + f64::from(bias)) / temperature).exp();
    let weights: Vec<f64> = logits.iter().zip(bias).map(weigh).collect();
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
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
    for shape in [[1, 1, 1], [1, 301, 37], [5, 2103, 64], [17, 1, 2], [64, 64, 16], [70, 131, 45]] {
        for transpose in [Transpose::Neither, Transpose::Left, Transpose::Right] {
            check_matmul(device, shape, transpose, Store::Replace);
            check_matmul(device, shape, transpose, Store::Add);
        }
    }
}

fn matmul_sums_more_than_65535_terms<D: Device>(device: &mut D) {
    check_matmul(device, [3, 5, 70_001], Transpose::Neither, Store::Replace);
}

fn column_sums_replace_or_add<D: Device>(device: &mut D) {
    for (rows, columns) in [(1, 1), (37, 1100), (16_384, 2)] {
        let values = noise(rows * columns, 1);
        let sum =
            |column| values[column..].iter().step_by(columns).copied().map(f64::from).sum::<f64>();
        let matrix = Guarded::new(device, &values, columns);
        let mut out = Guarded::new(device, &noise(columns, 2), columns);
        for (store, times) in [(Store::Replace, 1.0), (Store::Add, 2.0)] {
            device.column_sums(out.out(), matrix.get(), store);
            assert_close(&out.read(device), (0..columns).map(|column| times * sum(column)), 1e-4);
        }
    }
}

fn elman_is_tanh_even_at_plus_or_minus_100<D: Device>(device: &mut D) {
    let (mut x, r, b, ids) = (noise(4 * 83, 1), noise(4 * 83, 2), noise(83, 3), [3, START, 1, 2]);
    x.iter_mut().for_each(|x| *x *= 5.0);
    x[..6].copy_from_slice(&[100.0, -100.0, 1e30, -1e30, 20.0, -45.0]);
    let [input, recurrent, bias, mut hidden] =
        [&x, &r, &b, &r].map(|values| Guarded::new(device, values, 83));
    let tokens = Guarded::new(device, &ids, 1);
    device.elman(hidden.out(), input.get(), recurrent.get(), bias.get(), tokens.get());
    let sum = |i: usize| x[i] + b[i % 83] + if i / 83 == 1 { 0.0 } else { r[i] };
    assert_close(&hidden.read(device), (0..x.len()).map(|i| f64::from(sum(i)).tanh()), 1e-6);
}

fn elman_backward_is_the_slope_of_tanh<D: Device>(device: &mut D) {
    let (g, x) = (noise(4 * 83, 1), noise(4 * 83, 2));
    let h: Vec<f32> = x.iter().map(|x| x.tanh()).collect();
    let [gradient, hidden, mut input, mut recurrent] =
        [&g, &h, &g, &g].map(|values| Guarded::new(device, values, 83));
    let tokens = Guarded::new(device, &[3, START, 1, 2], 1);
    device.elman_backward(input.out(), recurrent.out(), gradient.get(), hidden.get(), tokens.get());
    let slope = |i: usize| g[i] / x[i].cosh().powi(2);
    assert_close(&input.read(device), (0..g.len()).map(slope), 1e-6);
    let kept = (0..g.len()).map(|i| if i / 83 == 1 { 0.0 } else { slope(i) });
    assert_close(&recurrent.read(device), kept, 1e-6);
}

fn softmax_loss_gives_scores_and_gradients<D: Device>(device: &mut D) {
    for (columns, spread) in [(1, 1.0), (37, 3.0), (1001, 100.0), (1 << 18, 3.0)] {
        let values: Vec<f32> = noise(3 * columns, 1).iter().map(|value| value * spread).collect();
        let (b, wanted) = (noise(columns, 2), [0, PADDING, columns as u32 - 1]);
        let [mut logits, bias] = [&values, &b].map(|values| Guarded::new(device, values, columns));
        let (mut scores, targets) =
            (Guarded::new(device, &[1f32; 3], 1), Guarded::new(device, &wanted, 1));
        device.softmax_loss(logits.out(), scores.out(), bias.get(), targets.get(), 0.5);

        let mut first = softmax(&values[..columns], &b, 1.0);
        let mut last = softmax(&values[2 * columns..], &b, 1.0);
        assert_close(&scores.read(device), [first[0].ln(), 0.0, last[columns - 1].ln()], 1e-5);
        first[0] -= 1.0;
        last[columns - 1] -= 1.0;
        let gradient = [first, vec![0.0; columns], last].concat();
        assert_close(&logits.read(device), gradient.iter().map(|slope| 0.5 * slope), 1e-5);
    }
}

fn sample_inverts_the_cumulative_distribution<D: Device>(device: &mut D) {
    for (rows, columns, temperature) in [(20, 5, 1.0), (20, 1001, 0.3), (2, 1 << 18, 2.0)] {
        let (values, b) = (noise(rows * columns, 1), noise(columns, 2));
        let luck: Vec<f32> = noise(rows, 3).iter().map(|value| value.abs()).collect();
        let [logits, bias] = [&values, &b].map(|values| Guarded::new(device, values, columns));
        let [chances, mut drawn] = [&luck, &luck].map(|values| Guarded::new(device, values, 1));
        device.sample(drawn.out(), logits.get(), bias.get(), chances.get(), temperature);
        for (row, token) in drawn.read::<u32>(device).into_iter().enumerate() {
            let shares = softmax(&values[row * columns..][..columns], &b, temperature.into());
            let before: f64 = shares[..token as usize].iter().sum();
            let own = before - 1e-5..before + shares[token as usize] + 1e-5;
            assert!(own.contains(&luck[row].into()), "{} is not in {own:?}", luck[row]);
        }
    }
}

fn sample_never_draws_a_forbidden_token<D: Device>(device: &mut D) {
    let banned: Vec<u32> = (0..1200).filter(|place| ![300, 301].contains(&(place % 600))).collect();
    let (mut logits, bias) =
        (Guarded::new(device, &[0f32; 1200], 600), Guarded::new(device, &[0f32; 600], 600));
    let places = Guarded::new(device, &banned, 1);
    device.forbid(logits.out(), places.get());
    assert_eq!(logits.read::<f32>(device)[299..303], [FORBIDDEN, 0.0, 0.0, FORBIDDEN]);
    let chances = Guarded::new(device, &[0.0, 1f32.next_down()], 1);
    let mut drawn = Guarded::new(device, &[0u32; 2], 1);
    for temperature in [1e-6, 1.0, 1e6] {
        device.sample(drawn.out(), logits.get(), bias.get(), chances.get(), temperature);
        assert_eq!(drawn.read::<u32>(device), [300, 301]);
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
    let step = AdamStep { rate: 0.1, beta1: 0.9, beta2: 0.99, epsilon: 1e-3, clip: 2.0 };
    let [w, m, g] = [1, 2, 3].map(|seed| noise(40_001, seed));
    let v: Vec<f32> = w.iter().map(|value| value.abs()).collect();
    for (squared_norm, scale) in [(0f32, 1.0), (1.0, 1.0), (64.0, 0.25)] {
        let [mut weights, mut means, mut squares, gradient, norm] =
            [&w, &m, &v, &g, &vec![squared_norm]].map(|values| Guarded::new(device, values, 1));
        device.adam(weights.out(), [means.out(), squares.out()], gradient.get(), norm.get(), step);
        let mean = |i: usize| 0.9 * m[i] + 0.1 * scale * g[i];
        let square = |i: usize| 0.99 * v[i] + 0.01 * (scale * g[i]).powi(2);
        let weight = |i: usize| w[i] - 0.1 * mean(i) / (square(i).sqrt() + 1e-3);
        assert_close(&means.read(device), (0..w.len()).map(mean), 1e-6);
        assert_close(&squares.read(device), (0..w.len()).map(square), 1e-6);
        assert_close(&weights.read(device), (0..w.len()).map(weight), 1e-5);
    }
}
