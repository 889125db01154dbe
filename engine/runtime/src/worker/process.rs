//! One worker, as the engine sees it: a child that is ended as soon as it misbehaves.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender},
    thread,
    time::{Duration, Instant},
};

use storyloom_sdk::{Declaration, Failure, Host, RequestKind, Result};

use super::{
    last_words::LastWords,
    wire::{Order, Report, line},
};

/// How often the clock and the worker's memory are looked at.
const TICK: Duration = Duration::from_millis(20);
/// How long a worker that was asked to stop has to do so.
const GRACE: Duration = Duration::from_secs(1);
/// The same in training, which may have a checkpoint to write.
const TRAINING_GRACE: Duration = Duration::from_secs(10);
/// How long a plugin may take to declare itself.
const FIRST_LINE: Duration = Duration::from_secs(30);
const MAX_LINE_MIB: u64 = 64;
/// How many bytes of a malformed line are shown.
const SHOWN: usize = 100;
/// How many lines a worker can be ahead of the engine.
const BACKLOG: usize = 16;

pub struct Worker {
    child: Child,
    /// Threads do the writing and reading, since a hung child would block both.
    orders: Sender<Vec<u8>>,
    reports: Receiver<Result<Report>>,
    last_words: Option<LastWords>,
    memory_limit: u64,
}

/// Starts a worker only to read its first line. The error says why it is no plugin.
pub fn declaration(command: Command, is_program: bool) -> std::result::Result<Declaration, String> {
    let mut worker = Worker::start(command, is_program, u64::MAX).map_err(|it| it.to_string())?;
    let seconds = FIRST_LINE.as_secs();
    Err(match worker.reports.recv_timeout(FIRST_LINE) {
        Ok(Ok(Report::Declaration(declaration))) => return Ok(declaration),
        Ok(Ok(Report::End(Some(fault))) | Err(fault)) => fault.to_string(),
        Ok(Ok(_)) => "its first line is not its declaration".to_owned(),
        Err(RecvTimeoutError::Disconnected) if is_program => {
            format!("it ended before its declaration {}", worker.death())
        }
        Err(RecvTimeoutError::Disconnected) => {
            format!("it crashed as it loaded {}", worker.death())
        }
        Err(RecvTimeoutError::Timeout) if is_program => format!(
            "it wrote no declaration in {seconds} s; a worker writes that first, and flushes each line"
        ),
        Err(RecvTimeoutError::Timeout) => format!("it had not loaded after {seconds} s"),
    })
}

impl Worker {
    /// Starts a plugin that `is_program`, or else the engine's own worker for a library.
    pub fn start(mut command: Command, is_program: bool, memory_limit: u64) -> Result<Self> {
        // Ctrl-C is for the engine alone, which would take a worker's end for a crash.
        #[cfg(unix)]
        {
            use std::os::unix::process::CommandExt;
            command.process_group(0);
            if !is_program {
                // In a list of processes, the engine's own path may be only `/proc/self/exe`.
                command.arg0("storyloom");
            }
        }
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(
                &mut command,
                CREATE_NEW_PROCESS_GROUP,
            );
        }
        if is_program {
            command.stderr(Stdio::piped());
        }
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|cause| {
            let program = command.get_program().display();
            Failure::Error(format!("cannot start {program} as a worker: {cause}"))
        })?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("piped");
        let (orders, pending) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || pending.iter().try_for_each(|line| input.write_all(&line)));
        let (sender, reports) = mpsc::sync_channel(BACKLOG);
        thread::spawn(move || read(BufReader::new(output), &sender));
        let last_words = child.stderr.take().map(LastWords::relay);
        Ok(Self { child, orders, reports, last_words, memory_limit })
    }

    /// Gives an order, and passes what comes of it to `host` until it ends.
    pub fn ask(&mut self, order: &Order, host: &dyn Host) -> Result<()> {
        self.send(order)?;
        let (mut looked, mut cancelled) = (Instant::now(), None);
        let trains =
            matches!(order, Order::Call(call) if call.request.kind() == RequestKind::Train);
        let grace = if trains { TRAINING_GRACE } else { GRACE };
        let fault = loop {
            match self.reports.recv_timeout(TICK) {
                Ok(Ok(Report::End(failure))) => return failure.map_or(Ok(()), Err),
                Ok(Ok(Report::Notice(notice))) => host.notify(notice),
                Ok(Ok(Report::Service { name, request })) => {
                    self.send(&Order::reply_to(&name, &request, host))?;
                }
                Ok(Ok(Report::Declaration(_))) | Err(RecvTimeoutError::Timeout) => {}
                Ok(Err(fault)) => break fault,
                Err(RecvTimeoutError::Disconnected) => {
                    break Failure::Error(format!("it crashed {}", self.death()));
                }
            }
            if looked.elapsed() < TICK {
                continue;
            }
            looked = Instant::now();
            if self.memory().is_some_and(|held| held > self.memory_limit) {
                let limit = self.memory_limit;
                break Failure::Error(format!(
                    "it took more than {limit} MiB of memory; `--memory-limit` sets that"
                ));
            }
            match cancelled {
                Some(since) if looked - since > grace => break Failure::Cancelled,
                None if host.cancelled() => {
                    self.send(&Order::Cancel)?;
                    cancelled = Some(looked);
                }
                _ => {}
            }
        };
        self.end();
        Err(fault)
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    fn send(&self, order: &Order) -> Result<()> {
        // A worker that has stopped reading shows that by its silence.
        line(order).map(|line| drop(self.orders.send(line)))
    }

    /// In MiB. Mapped files are left out, since the system can drop them and workers share them.
    fn memory(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let kib = status.split_once("RssAnon:")?.1.split_whitespace().next()?;
        Some(kib.parse::<u64>().ok()? >> 10)
    }

    /// How it ended, and the last that it said, such as the line that ends a traceback.
    fn death(&mut self) -> String {
        let status = self.end();
        match self.last_words.take().and_then(LastWords::wait) {
            Some(words) => format!("({status}): {words}"),
            None => format!("({status})"),
        }
    }

    /// Ends the process unless it has ended, and says how it did.
    fn end(&mut self) -> String {
        let _ = self.child.kill();
        match self.child.wait() {
            // Whether a core is dumped depends on the machine.
            Ok(status) => status.to_string().replace(" (core dumped)", ""),
            Err(cause) => cause.to_string(),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.end();
    }
}

/// Shows the part of the line where reading stopped.
fn malformed(line: &[u8], cause: &serde_json::Error) -> String {
    let start = cause.column().saturating_sub(SHOWN * 3 / 4).min(line.len());
    let end = (start + SHOWN).min(line.len());
    let part = String::from_utf8_lossy(&line[start..end]).trim().replace(char::is_control, " ");
    let [before, after] = [start > 0, end < line.len()].map(|is_cut| if is_cut { "…" } else { "" });
    let is_object = line.trim_ascii_start().starts_with(b"{");
    let advice = if is_object { "" } else { "; print to standard error instead" };
    format!("its worker wrote a malformed line, `{before}{part}{after}`: {cause}{advice}")
}

fn read(mut output: impl BufRead, reports: &SyncSender<Result<Report>>) {
    let mut line = Vec::new();
    while let Ok(length) = output.by_ref().take(MAX_LINE_MIB << 20).read_until(b'\n', &mut line) {
        let report = match line.last() {
            Some(b'\n') => serde_json::from_slice(&line).map_err(|cause| malformed(&line, &cause)),
            _ if length as u64 == MAX_LINE_MIB << 20 => {
                Err(format!("its worker wrote a line of over {MAX_LINE_MIB} MiB"))
            }
            _ => return,
        };
        if reports.send(report.map_err(Failure::Error)).is_err() {
            return;
        }
        line.clear();
    }
}
