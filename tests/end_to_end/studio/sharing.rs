//! What one client can cost the others.

use std::{
    io::{self, Write},
    net::TcpStream,
    sync::mpsc,
    thread,
};

use serde_json::json;

use super::Served;
use crate::user::User;

/// A server whose one generator never answers `Wait.`
fn stalling(workers: usize) -> (User, Served) {
    let mut user = User::with_parrot();
    user.environment.push(("PARROT_STALLS_AT", "Wait.".into()));
    let served = user.serve(&format!("-g model --workers {workers} --time-limit 600"));
    (user, served)
}

/// Sends a request that says it has `length` bytes, and leaves its answer unread.
fn post(served: &Served, path: &str, kind: &str, length: usize, body: &str) -> TcpStream {
    let address = served.client.site.strip_prefix("http://").unwrap();
    let mut stream = TcpStream::connect(address).unwrap();
    let headers = format!("Host: localhost\r\nConnection: close\r\nContent-Type: {kind}");
    write!(stream, "POST {path} HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}")
        .unwrap();
    stream
}

fn stall(served: &Served, path: &str) -> TcpStream {
    let body = json!({ "after": "Wait." }).to_string();
    post(served, path, "application/json", body.len(), &body)
}

/// The first answer to any of `count` requests that would stall.
fn first_answer(served: &Served, path: &str, count: usize) -> String {
    let (sender, answers) = mpsc::channel();
    for _ in 0..count {
        let (stream, sender) = (stall(served, path), sender.clone());
        thread::spawn(move || sender.send(io::read_to_string(stream)));
    }
    answers.recv().unwrap().unwrap()
}

#[test]
fn closing_the_connection_frees_the_worker() {
    let (_user, mut served) = stalling(1);
    let stream = stall(&served, "/api/suggest");
    served.running.says("stalling");
    drop(stream);
    served.client.ask("POST /api/suggest", json!({ "time_limit": 60 })).json();
}

#[test]
fn one_writer_holds_one_worker_however_often_they_ask() {
    let (_user, served) = stalling(2);
    let refusal = first_answer(&served, &format!("{}/help", served.client.new_story()), 9);
    assert!(refusal.contains("429") && refusal.contains("8 suggestions are on"), "{refusal}");
    let other = served.client.ask(&format!("POST {}/help", served.client.new_story()), json!({}));
    assert_eq!(other.json()["suggestion"]["text"], "A fox saw a crow.");
}

#[test]
fn a_full_queue_refuses_at_once() {
    let (_user, served) = stalling(1);
    let refusal = first_answer(&served, "/api/suggest", 257);
    assert!(refusal.contains("503") && refusal.contains("model is busy"), "{refusal}");
}

#[test]
fn too_large_an_upload_is_refused_before_it_is_sent() {
    let user = User::new();
    let served = user.serve("");
    let kind = "multipart/form-data; boundary=edge";
    let stream = post(&served, "/api/training", kind, (256 << 20) + 1, "");
    assert!(io::read_to_string(stream).unwrap().contains("the limit is 256 MiB"));
}
