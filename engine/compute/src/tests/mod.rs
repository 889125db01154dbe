//! The operations against plain references, and the network against calculus, on both devices.

mod network;
mod operations;
mod plain;

use std::io::Write;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Makes a test on each device from each function that is generic over the device.
macro_rules! on_both_devices {
    ($($test:ident),* $(,)?) => {
        mod cpu {
            $(#[test] fn $test() { super::$test(&mut crate::Cpu) })*
        }
        #[cfg(feature = "gpu")]
        mod gpu {
            $(#[test] fn $test() { crate::tests::with_gpu(super::$test) })*
        }
    };
}
use on_both_devices;

/// Runs a test on the GPU, which all tests share. With none it fails, unless told to skip.
#[cfg(feature = "gpu")]
fn with_gpu(test: impl FnOnce(&mut crate::gpu::Gpu)) {
    use std::sync::{LazyLock, Mutex, PoisonError};

    use crate::{DeviceChoice, gpu::Gpu};

    static GPU: LazyLock<Mutex<storyloom_sdk::Result<Gpu>>> =
        LazyLock::new(|| Mutex::new(Gpu::open(DeviceChoice::Gpu)));

    if skips_gpu() {
        return;
    }
    match &mut *GPU.lock().unwrap_or_else(PoisonError::into_inner) {
        Ok(gpu) => test(gpu),
        Err(cause) => panic!("{cause}: install mesa-vulkan-drivers, or set STORYLOOM_SKIP_GPU=1"),
    }
}

/// Without the feature the GPU tests are not compiled, and would go missing unseen.
#[cfg(not(feature = "gpu"))]
#[test]
fn the_gpu_tests_are_left_out_only_on_purpose() {
    assert!(skips_gpu(), "turn on the `gpu` feature, or set STORYLOOM_SKIP_GPU=1");
}

/// Whether the user has asked to skip the GPU tests. If so, says that one is skipped.
fn skips_gpu() -> bool {
    let skips = std::env::var("STORYLOOM_SKIP_GPU").as_deref() == Ok("1");
    if skips {
        // The test harness would hide `eprintln!`.
        writeln!(std::io::stderr(), "SKIPPED a GPU test: STORYLOOM_SKIP_GPU=1").unwrap();
    }
    skips
}

/// Values between −1 and 1.
fn noise(count: usize, seed: u64) -> Vec<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| random.random_range(-1.0..1.0)).collect()
}

fn tokens(count: usize, vocabulary: usize, seed: u64) -> Vec<u32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| random.random_range(0..vocabulary as u32)).collect()
}

/// The tolerance is absolute plus relative. NaN on either side fails.
#[track_caller]
fn assert_close<T: Into<f64>>(
    found: &[f32],
    expected: impl IntoIterator<Item = T>,
    tolerance: f64,
) {
    let expected: Vec<f64> = expected.into_iter().map(Into::into).collect();
    assert_eq!(found.len(), expected.len());
    for (place, (&found, expected)) in found.iter().zip(expected).enumerate() {
        let close = (f64::from(found) - expected).abs() <= tolerance * (1.0 + expected.abs());
        assert!(close, "value {place} is {found}, not {expected}");
    }
}

#[test]
#[should_panic(expected = "is NaN")]
fn nan_is_close_to_nothing() {
    assert_close(&[f32::NAN], [f32::NAN], 1.0);
}
