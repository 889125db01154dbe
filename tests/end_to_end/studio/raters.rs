//! Simulated raters, who answer questionnaires until the server dies. The benchmark uses this too.

use std::{
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use super::client::Client;

pub struct Raters {
    pub count: usize,
    /// The time from one rating to the next.
    pub pace: Duration,
    /// How many ratings have been acknowledged so far.
    pub rated: AtomicUsize,
}

/// What one rater knows when the server has gone.
pub struct Rater {
    visit: String,
    /// The last choice that was acknowledged for each question, and one that may have arrived.
    acknowledged: Vec<Value>,
    sent: (usize, Value),
    pub ratings: Vec<Duration>,
}

impl Raters {
    /// Rates in the first study that `author` lists while `end` runs, which is to kill the server.
    pub fn rate<T>(&self, author: &Client, end: impl FnOnce() -> T) -> (Vec<Rater>, T) {
        let ask = |line: &str, json: Value| author.send(line, &json).unwrap().json();
        let study = ask("GET /api/studies", Value::Null)["studies"][0].take();
        let link = study["path"].as_str().unwrap().replace("/s/", "/api/links/");
        let mut raters = Vec::from_iter((0..self.count).map(|number| {
            let (token, id) = (format!("{number:032x}"), format!("simulated-{number}"));
            let arrival = json!({ "token": token, "prolific_pid": id, "consents_to": study["id"] });
            ask(&format!("POST {link}/visits"), arrival);
            let visit = format!("/api/visits/{token}");
            let count =
                ask(&format!("GET {visit}"), Value::Null)["questions"].as_array().unwrap().len();
            let acknowledged = vec![Value::Null; count];
            Rater { visit, acknowledged, sent: (0, Value::Null), ratings: Vec::new() }
        }));
        let ended = thread::scope(|scope| {
            for (index, rater) in raters.iter_mut().enumerate() {
                scope.spawn(move || self.keep_rating(index, rater, &Client::new(&author.site)));
            }
            end()
        });
        (raters, ended)
    }

    /// After the last question a rater goes round again, and changes each answer.
    fn keep_rating(&self, index: usize, rater: &mut Rater, client: &Client) -> Option<()> {
        let mut due = Instant::now() + self.pace.mul_f64(index as f64 / self.count as f64);
        for turn in 0.. {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            due += self.pace;
            let (round, at) = (turn / rater.acknowledged.len(), turn % rater.acknowledged.len());
            rater.sent = (at, json!((index + round + at) % 4 + 1));
            let (line, start) = (format!("PUT {}/answers/{}", rater.visit, at + 1), Instant::now());
            let reply = client.send(&line, &json!({ "choice": rater.sent.1 })).ok()?;
            if reply.status != 429 {
                reply.json();
                rater.ratings.push(start.elapsed());
                rater.acknowledged[at] = rater.sent.1.clone();
                self.rated.fetch_add(1, SeqCst);
            }
        }
        None
    }
}

impl Rater {
    /// Whether a new server has every rating that was acknowledged.
    pub fn lost_nothing(&self, client: &Client) -> bool {
        let visit = client.send(&format!("GET {}", self.visit), &Value::Null).unwrap().json();
        self.acknowledged.iter().enumerate().all(|(at, acknowledged)| {
            let stored = &visit["questions"][at]["choice"];
            stored == acknowledged || self.sent == (at, stored.clone())
        })
    }
}
