//! Stops a script that has run out of time or been cancelled.

use std::{
    cell::{Cell, OnceCell, RefCell},
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use mlua::{HookTriggers, Lua, VmState};
use storyloom_story::{Origin, Problem};

use super::{Limits, Options, library, origin, require::Loader};

/// Instructions between looks at the clock. One instruction can copy a string of many megabytes.
const STRIDE: u32 = 100;

/// Counts the time that a script has used.
#[derive(Clone)]
pub struct Clock(Rc<State>);

struct State {
    limits: Limits,
    cancel: Arc<AtomicBool>,
    spent: Cell<Duration>,
    running_since: Cell<Option<Instant>>,
    /// Once set it stays, and each later look at the clock raises it again.
    stop: OnceCell<Problem>,
    /// Where the script last was with much memory in use.
    heavy_at: RefCell<Option<Origin>>,
}

impl Clock {
    pub(super) fn new(options: &Options) -> Self {
        Self(Rc::new(State {
            limits: options.limits,
            cancel: options.cancel.clone(),
            spent: Cell::default(),
            running_since: Cell::default(),
            stop: OnceCell::new(),
            heavy_at: RefCell::default(),
        }))
    }

    /// Does work whose time is not the script's, such as running a generator.
    pub fn paused<T>(&self, work: impl FnOnce() -> T) -> T {
        self.with_running(false, work)
    }

    /// Does work for which the script has its whole time limit anew, such as measuring one item.
    pub fn afresh<T>(&self, work: impl FnOnce() -> T) -> T {
        self.paused(|| {
            let spent = self.0.spent.take();
            let result = work();
            self.0.spent.set(spent);
            result
        })
    }

    pub(super) fn running<T>(&self, work: impl FnOnce() -> T) -> T {
        self.with_running(true, work)
    }

    fn with_running<T>(&self, running: bool, work: impl FnOnce() -> T) -> T {
        let switch = |running: bool| {
            self.0.spent.set(self.spent());
            self.0.running_since.replace(running.then(Instant::now)).is_some()
        };
        let before = switch(running);
        let result = work();
        switch(before);
        result
    }

    fn spent(&self) -> Duration {
        self.0.spent.get() + self.0.running_since.get().map_or(Duration::ZERO, |at| at.elapsed())
    }

    pub(super) fn install(&self, lua: &Lua) -> mlua::Result<()> {
        self.look_every(lua, STRIDE)
    }

    fn look_every(&self, lua: &Lua, stride: u32) -> mlua::Result<()> {
        let clock = self.clone();
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(stride), move |lua, _| {
            if lua.used_memory() > clock.0.limits.memory / 4 {
                clock.0.heavy_at.replace(origin(lua));
            }
            clock.check(lua).map(|()| VmState::Continue)
        })
    }

    /// Fails if the script must stop.
    pub(super) fn check(&self, lua: &Lua) -> mlua::Result<()> {
        let State { limits, cancel, stop, .. } = &*self.0;
        let cancelled = cancel.load(Ordering::Relaxed);
        if stop.get().is_none() && !cancelled && self.spent() <= limits.time {
            return Ok(());
        }
        let stop = stop.get_or_init(|| {
            let seconds = limits.time.as_secs_f64();
            let message = match cancelled {
                true => "the script was interrupted".to_owned(),
                false => format!("the script was stopped here at its time limit of {seconds} s"),
            };
            Problem { message, origin: origin(lua) }
        });
        // From here on no instruction runs, whatever catches the error, so memory needs no limit.
        self.look_every(lua, 1)?;
        lua.set_memory_limit(0)?;
        library::disarm(lua)?;
        Err(mlua::Error::runtime(&stop.message))
    }

    /// Why the script was stopped, if it was.
    pub(super) fn stop(&self) -> Option<Problem> {
        self.0.stop.get().cloned()
    }

    pub(super) fn out_of_memory(&self, loader: &Loader) -> Problem {
        let (name, limit) = (loader.script().name(), self.0.limits.memory >> 20);
        let message = format!("{name} needs more than its memory limit of {limit} MiB");
        Problem { message, origin: self.0.heavy_at.take() }
    }
}
