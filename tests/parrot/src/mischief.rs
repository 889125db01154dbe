//! What the parrot does when it hears certain words, and the diary in which a test counts its calls.

use std::{
    cell::RefCell, env, fs::OpenOptions, hint::black_box, io::Write, process, thread,
    time::Duration,
};

use storyloom_sdk::{Call, Failure, Request, Result};

thread_local! {
    /// Its destructor outlives any call, and would crash if the library were closed.
    static LAST_HEARD: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Adds the request's name to the file that `PARROT_DIARY` names.
pub fn note(call: &Call) -> Result<()> {
    let Some(diary) = env::var_os("PARROT_DIARY") else { return Ok(()) };
    let line = format!("{}\n", call.request.kind().name());
    let file = OpenOptions::new().create(true).append(true).open(diary);
    file.and_then(|mut file| file.write_all(line.as_bytes())).map_err(Failure::error)
}

/// Obeys a story so far that is one of its words, or is what `PARROT_STALLS_AT` holds.
pub fn obey(call: &Call) -> Result<()> {
    let Request::Continue { after, .. } = &call.request else { return Ok(()) };
    LAST_HEARD.set(after.clone());
    if env::var("PARROT_STALLS_AT").is_ok_and(|stall| stall == *after) {
        eprintln!("stalling");
        thread::sleep(Duration::MAX);
    }
    match after.as_str() {
        "Crash!" => process::abort(),
        "Fail!" => return Err(Failure::error("would not talk")),
        "Hang!" => thread::sleep(Duration::MAX),
        "Print!" => println!("pieces of eight"),
        "Gorge!" => {
            let _meal = black_box(vec![1_u8; 200 << 20]);
            thread::sleep(Duration::MAX);
        }
        _ => {}
    }
    Ok(())
}
