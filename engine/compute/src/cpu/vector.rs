//! Arithmetic without branches or calls, which the compiler turns into vector instructions.

/// Compiles its body for each instruction set, and runs the widest that this processor has.
/// Whatever the body calls must be inlined for that to reach it.
macro_rules! vectorised {
    ($body:expr) => {
        $crate::cpu::vector::dispatch(
            #[inline(always)]
            move || $body,
        )
    };
}
pub(super) use vectorised;

/// Without this bound a closure is called through a shim, which is not inlined and stays narrow.
pub fn dispatch<T>(body: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(body)
}

/// Sums and maxima run in this many lanes, whatever the processor's vectors hold.
const LANES: usize = 32;

/// `sums += terms`, as far as the shorter goes.
pub fn add(sums: &mut [f32], terms: &[f32]) {
    vectorised!(for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    });
}

#[inline(always)]
pub fn sum_by(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    lanes(values, 0.0, |sum, value| sum + term(value)).iter().sum()
}

#[inline(always)]
pub fn maximum(values: &[f32]) -> f32 {
    let greater = |a: f32, b: f32| if b > a { b } else { a };
    lanes(values, f32::MIN, greater).into_iter().fold(f32::MIN, greater)
}

#[inline(always)]
fn lanes(values: &[f32], first: f32, fold: impl Fn(f32, f32) -> f32) -> [f32; LANES] {
    let (whole, rest) = values.as_chunks::<LANES>();
    let mut lanes = [first; LANES];
    for values in whole {
        for lane in 0..LANES {
            lanes[lane] = fold(lanes[lane], values[lane]);
        }
    }
    for (lane, &value) in lanes.iter_mut().zip(rest) {
        *lane = fold(*lane, value);
    }
    lanes
}

/// `eˣ` for `x ≤ 0`. It is zero below −50, so that no gradient is subnormal. NaN stays NaN.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding 1.5 × 2²³ rounds to a whole number, and leaves that number in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let shifted = x * std::f32::consts::LOG2_E + ROUND;
    let power = shifted - ROUND;
    // ln 2 is in two parts, so that the first product is exact.
    let r = x - power * (355.0 / 512.0) + power * 2.121_944_4e-4;
    let tail = 1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0)));
    let series = 1.0 + r * (1.0 + r * (0.5 + r * tail));
    let two_to_power = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
    if x < -50.0 { 0.0 } else { series * two_to_power }
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let small = exp(-2.0 * x.abs());
    ((1.0 - small) / (1.0 + small)).copysign(x)
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
}

/// Scatters the bits of a place and a seed: multiply and shift, twice.
#[inline(always)]
pub fn hash(place: u32, seed: u32) -> u32 {
    let x = place.wrapping_mul(0x9e37_79b9) ^ seed;
    let x = (x ^ x >> 16).wrapping_mul(0x85eb_ca6b);
    let x = (x ^ x >> 13).wrapping_mul(0xc2b2_ae35);
    x ^ x >> 16
}
