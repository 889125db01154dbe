//! `storyloom serve`, over HTTP. The pages are tested in tests/browser.

mod access;
mod client;
mod crowd;
mod damaged;
mod game;
mod lasting;
mod play;
mod raters;
mod sharing;
mod studying;
mod training;
mod world;
mod writing;

use std::{
    io::{self, BufRead, BufReader},
    thread,
    time::{Duration, Instant},
};

use client::{Client, Reply};
use serde_json::{Value, json};

use crate::user::{Output, Running, User};

/// A server under way, and a client that sends no token.
struct Served {
    running: Running,
    link: String,
    client: Client,
}

impl User {
    /// Starts a server on a free port, with its data in `data`.
    fn serve(&self, arguments: &str) -> Served {
        self.try_to_serve(arguments).unwrap_or_else(|it| panic!("it did not start: {it:#?}"))
    }

    fn try_to_serve(&self, arguments: &str) -> Result<Served, Output> {
        let (output, input) = io::pipe().unwrap();
        let line = format!("serve --port 0 --data data {arguments}");
        let running = Running::new(self.command(&line).stdout(input));
        let Some(Ok(link)) = BufReader::new(output).lines().next() else {
            return Err(running.finish());
        };
        Ok(Served { client: Client::new(link.split("/?").next().unwrap()), link, running })
    }
}

impl Served {
    /// A client that sends the author's token.
    fn author(&self, user: &User) -> Client {
        self.client
            .with("authorization", &format!("Bearer {}", user.read("data/author-token").trim()))
    }
}

impl Client {
    /// The same client, with one more header.
    fn with(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((name, value.to_owned()));
        client
    }

    fn ask(&self, line: &str, json: Value) -> Reply {
        self.send(line, &json).unwrap()
    }

    fn get(&self, path: &str) -> Reply {
        self.ask(&format!("GET {path}"), Value::Null)
    }

    /// Makes a story, and returns its path.
    fn new_story(&self) -> String {
        let story = self.ask("POST /api/stories", json!({})).json();
        format!("/api/stories/{}", story["id"].as_str().unwrap())
    }

    /// The JSON at a path, once it meets a condition.
    #[track_caller]
    fn awaits(&self, path: &str, condition: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let found = self.get(path).json();
            if condition(&found) {
                return found;
            }
            assert!(Instant::now() < deadline, "{path} stays at {found:#}");
            thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Reply {
    #[track_caller]
    fn refuses(self, status: u16, words: &str) {
        assert!(self.status == status && self.text.contains(words), "{self:#?}");
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

/// One field of each record in a list.
fn each(records: &Value, field: &str) -> Value {
    records.as_array().unwrap().iter().map(|record| record[field].clone()).collect()
}
