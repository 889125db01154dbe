//! Many writers at once, who type, save and ask for help until the server dies. The benchmark uses
//! this too.

use std::{
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use super::client::Client;

pub struct Crowd<'a> {
    pub writers: usize,
    /// What they type, each from a place of their own.
    pub words: &'a [&'a str],
    /// Each begins with up to this many words.
    pub head_start: usize,
    /// The time from one word, and its save, to the next.
    pub pace: Duration,
    /// After how many words each asks for help.
    pub asks_every: usize,
    /// The generator and options of each request for help.
    pub choices: Value,
    /// How many suggestions they have had so far.
    pub helped: AtomicUsize,
}

/// What one writer knows when the server has gone.
#[derive(Default)]
pub struct Writer {
    url: String,
    /// The last save that was acknowledged, and the one after it.
    acknowledged: Value,
    sent: Value,
    pub saves: Vec<Duration>,
    pub suggestions: Vec<Duration>,
    pub refusals: Vec<String>,
}

impl Crowd<'_> {
    /// Writes while `end` runs, which is to kill the server at last.
    pub fn write(&self, client: &Client, end: impl FnOnce()) -> Vec<Writer> {
        let mut writers = Vec::from_iter((0..self.writers).map(|_| {
            let story = client.send("POST /api/stories", &json!({})).unwrap().json();
            let url = format!("/api/stories/{}", story["id"].as_str().unwrap());
            Writer { url, ..Writer::default() }
        }));
        thread::scope(|scope| {
            for (index, writer) in writers.iter_mut().enumerate() {
                scope.spawn(move || self.keep_writing(index, writer, &client.apart()));
            }
            end();
        });
        writers
    }

    fn keep_writing(&self, index: usize, writer: &mut Writer, client: &Client) -> Option<()> {
        // Multiples of an irrational number spread the writers out, with no two in step.
        let share = |step: f64| (index as f64 * step).fract();
        let [place, length, phase] = [0.618_034, 0.414_214, 0.732_051].map(share);
        let skipped = (place * self.words.len() as f64) as usize;
        let mut words = self.words.iter().cycle().skip(skipped).map(|word| format!(" {word}"));
        let begun = words.by_ref().take((length * self.head_start as f64) as usize);
        let mut runs = vec![json!({ "text": String::from_iter(begun) })];
        let mut due = Instant::now() + self.pace.mul_f64(place);

        for (turn, word) in ((phase * self.asks_every as f64) as usize..).zip(words) {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            due += self.pace;
            match runs.last_mut().filter(|run| run["suggestion"].is_null()) {
                Some(own) => own["text"] = format!("{}{word}", text(own)).into(),
                None => runs.push(json!({ "text": word })),
            }
            if turn % self.asks_every == 0 {
                let mut ask = self.choices.clone();
                ask["after"] = String::from_iter(runs.iter().map(text)).into();
                let (line, start) = (format!("POST {}/help", writer.url), Instant::now());
                let reply = client.send(&line, &ask).ok()?;
                writer.suggestions.push(start.elapsed());
                self.helped.fetch_add(1, SeqCst);
                if reply.status != 200 {
                    writer.refusals.push(reply.text);
                } else if let Value::Object(new) = &reply.json()["suggestion"] {
                    // Each is edited at once, so that its record must change too.
                    let edited = format!(" Then {}", new["text"].as_str()?);
                    runs.push(json!({ "text": edited, "suggestion": new["id"] }));
                }
            }
            let revision = writer.saves.len();
            writer.sent =
                json!({ "runs": runs, "revision": revision, "editor": "e", "sequence": turn });
            let (line, start) = (format!("PUT {}", writer.url), Instant::now());
            client.send(&line, &writer.sent).ok()?.json();
            writer.saves.push(start.elapsed());
            writer.acknowledged = writer.sent.clone();
        }
        None
    }
}

fn text(run: &Value) -> &str {
    run["text"].as_str().unwrap()
}

impl Writer {
    /// Whether a new server has the last acknowledged save, or the one after it, and suggestions
    /// that agree with that.
    pub fn lost_nothing(&self, client: &Client) -> bool {
        let story = client.send(&format!("GET {}", self.url), &Value::Null).unwrap().json();
        let save =
            match (story["revision"].as_u64().unwrap() as usize).checked_sub(self.saves.len()) {
                Some(0) => &self.acknowledged,
                Some(1) => &self.sent,
                _ => return false,
            };
        let runs = save["runs"].as_array().map_or(&[][..], Vec::as_slice);
        let suggested = runs.iter().filter(|run| !run["suggestion"].is_null());
        let stored = story["suggestions"].as_array().unwrap().iter();
        story["runs"] == json!(runs)
            && stored
                .map(|it| it["present"].as_str().unwrap())
                .eq(suggested.map(|it| text(it).trim()))
    }
}
