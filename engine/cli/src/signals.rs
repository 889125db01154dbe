//! Requests from outside to stop: Ctrl-C, and the SIGTERM of a service manager or a scheduler.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static TERMINATED: AtomicBool = AtomicBool::new(false);

/// Calls `stop` on another thread for each. Should this fail, they end the process as any other.
pub fn listen(stop: impl Fn() + Send + 'static) {
    // The `ctrlc` crate would take SIGHUP with SIGTERM, and so defeat `nohup`.
    #[cfg(unix)]
    {
        use signal_hook::{consts::*, iterator::Signals};
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
        std::thread::spawn(move || {
            for signal in &mut signals {
                TERMINATED.fetch_or(signal == SIGTERM, SeqCst);
                stop();
            }
        });
    }
    #[cfg(not(unix))]
    let _ = ctrlc::set_handler(stop);
}

/// Ends the process by SIGTERM if it has had one, since its sender takes an exit code for a failure.
pub fn obey_termination() {
    if TERMINATED.load(SeqCst) {
        #[cfg(unix)]
        let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTERM);
    }
}

/// For a worker. A scheduler signals every process of a job, and a worker that went first would
/// seem to have crashed; it goes when the engine does.
pub fn block() {
    #[cfg(unix)]
    {
        use nix::sys::signal::{SigSet, Signal};
        let _ = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM]).thread_block();
    }
}
