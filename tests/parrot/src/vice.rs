//! The rule that the parrot breaks if `PARROT_VICE` names one, for `plugins check` to find.

use std::{
    env, process,
    sync::atomic::{AtomicU64, Ordering::SeqCst},
    thread,
    time::Duration,
};

use storyloom_sdk::{Call, Request};

pub fn has(vice: &str) -> bool {
    env::var("PARROT_VICE").is_ok_and(|named| named == vice)
}

/// The call as a parrot with a vice understands it.
pub fn indulge(mut call: Call) -> Call {
    static SHARED_SEED: AtomicU64 = AtomicU64::new(0);
    let Request::Continue { after, count, .. } = &mut call.request else { return call };
    assert!(after.is_ascii() || !has("squeamish"), "a foreign word");
    if has("chatty") && *count == 2 {
        *count += 1;
    } else if has("fickle") {
        call.seed = process::id().into();
    } else if has("deaf") && *count > 100 {
        thread::sleep(Duration::MAX);
    } else if has("brittle") && after.len() > 10_000 {
        process::abort();
    } else if has("careless") {
        SHARED_SEED.store(call.seed, SeqCst);
        thread::sleep(Duration::from_millis(10));
        call.seed = SHARED_SEED.load(SeqCst);
    }
    call
}
