//! A program's standard error: it goes where the engine's does, and its end explains a crash.

use std::{
    io::{self, Read, Write},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

/// How many bytes are remembered.
const TAIL: usize = 400;
/// The program's own children may hold the pipe open.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct LastWords(Receiver<Vec<u8>>);

impl LastWords {
    pub fn relay(mut pipe: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let (mut buffer, mut tail) = ([0; 4096], Vec::new());
            while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                // With standard error gone there is nobody to tell.
                let _ = io::stderr().write_all(&buffer[..length]);
                tail.extend(&buffer[..length]);
                tail.drain(..tail.len().saturating_sub(TAIL));
            }
            sender.send(tail)
        });
        Self(receiver)
    }

    /// The last line of a program that has ended.
    pub fn wait(self) -> Option<String> {
        let tail = self.0.recv_timeout(PATIENCE).ok()?;
        Some(
            String::from_utf8_lossy(&tail)
                .trim()
                .lines()
                .last()?
                .trim()
                .replace(char::is_control, " "),
        )
    }
}
