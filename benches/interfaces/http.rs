//! Each feature as a client has it, from a server that is already running.

use std::{fs, thread, time::Duration};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    Work,
    client::Client,
    common::{engine, process::Running},
    inputs::{NETWORK, REQUESTS_EACH, WRITERS},
};

/// How long to wait before asking again, which keeps within the server's limit on requests.
const PAUSE: Duration = Duration::from_millis(2);

struct Server {
    client: Client,
    _running: Running,
    _data: TempDir,
}

impl Server {
    fn start(arguments: &str) -> Result<Self> {
        let (mut command, data) = (engine::command("serve", &[]), tempfile::tempdir()?);
        command.args(arguments.split_whitespace()).args(["--port", "0", "--data"]).arg(data.path());
        let mut running = Running::new(&mut command)?;
        let client = Client::new(running.line()?.split("/?").next().context("no link")?);
        Ok(Self { client, _running: running, _data: data })
    }

    /// The answer's text, which is parsed only where it is needed.
    fn send(&self, method: &str, path: &str, body: &Value) -> Result<String> {
        let reply = self.client.send(&format!("{method} /api/{path}"), body)?;
        ensure!(reply.status / 100 == 2, "{path}: {}", reply.text);
        Ok(reply.text)
    }

    fn ask(&self, method: &str, path: &str, body: &Value) -> Result<Value> {
        Ok(serde_json::from_str(&self.send(method, path, body)?)?)
    }

    fn repeat(self, method: &'static str, path: &'static str, body: Value) -> Result<Work> {
        Ok(Box::new(move || self.send(method, path, &body).map(drop)))
    }
}

pub fn post(arguments: &str, path: &'static str, body: Value) -> Result<Work> {
    Server::start(arguments)?.repeat("POST", path, body)
}

/// A request about the story that the server has just told.
pub fn about_story(path: &'static str, body: Value) -> Result<Work> {
    let server = Server::start("world.lua")?;
    server.send("POST", "tell", &json!({}))?;
    server.repeat("POST", path, body)
}

pub fn suggest(arguments: &str, file: &str) -> Result<Work> {
    post(arguments, "suggest", json!({ "after": fs::read_to_string(file)? }))
}

pub fn play(world: &str, file: &str) -> Result<Work> {
    let lines = fs::read_to_string(file)?;
    let requests: Vec<Value> = lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let server = Server::start(world)?;
    Ok(Box::new(move || {
        let opened = server.ask("POST", "play", &json!({}))?;
        let game = format!("play/{}", opened["game"].as_str().context("no game")?);
        requests.iter().try_for_each(|request| server.send("POST", &game, request).map(drop))
    }))
}

pub fn train(plugin: &str, file: &str) -> Result<Work> {
    let options = NETWORK.iter().filter(|_| plugin == "rnn").copied().collect::<Value>();
    let part = |name: &str, value: &str| {
        format!("--part\r\nContent-Disposition: form-data; name={name}\r\n\r\n{value}\r\n")
    };
    let form = part("plugin", plugin)
        + &part("options", &options.to_string())
        + &part(&format!("file; filename={file}"), &fs::read_to_string(file)?)
        + "--part--\r\n";
    let server = Server::start("")?;
    Ok(Box::new(move || {
        let kind = "multipart/form-data; boundary=part";
        let reply = server.client.send_bytes("POST /api/training", kind, form.as_bytes())?;
        ensure!(reply.status == 202, reply.text);
        loop {
            let training = &server.ask("GET", "training", &Value::Null)?["training"];
            if training["state"] != "running" {
                ensure!(training["state"] == "finished", "{training}");
                return Ok(());
            }
            thread::sleep(PAUSE);
        }
    }))
}

/// The results of the author's own writing, with a story for each of the other ways' writers.
pub fn edits(scale: usize) -> Result<Work> {
    let server = Server::start("-g ../1/index")?;
    for _ in 0..WRITERS * scale {
        let story = server.ask("POST", "stories", &json!({}))?;
        let story = format!("stories/{}", story["id"].as_str().context("no story")?);
        let mut runs = Vec::new();
        for _ in 0..REQUESTS_EACH {
            let help = &server.ask("POST", &format!("{story}/help"), &json!({}))?["suggestion"];
            runs.push(json!({ "text": help["text"], "suggestion": help["id"] }));
        }
        let save = json!({ "runs": runs, "revision": 0, "editor": "bench", "sequence": 1 });
        server.send("PUT", &story, &save)?;
    }
    server.repeat("GET", "results/own", Value::Null)
}
