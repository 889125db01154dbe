//! An OpenAI-compatible server on loopback that gives set replies, and keeps what it was asked.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::mpsc::{Receiver, channel},
    thread,
};

use serde_json::{Value, json};

pub struct Mock {
    pub url: String,
    requests: Receiver<Request>,
}

#[derive(Debug)]
pub struct Request {
    /// The request's line and headers.
    pub head: String,
    pub body: Value,
}

#[derive(Clone)]
pub enum Reply {
    Http { status: u16, headers: String, body: String },
    HangUp,
    Never,
}

impl Mock {
    /// Gives these replies in turn, and then the last again and again.
    pub fn new(replies: impl Into<Vec<Reply>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let (replies, (sender, requests)) = (replies.into(), channel());
        thread::spawn(move || {
            let mut waiting = Vec::new();
            for (at, mut stream) in listener.incoming().flatten().enumerate() {
                let Ok(request) = read(&stream) else { continue };
                let _ = sender.send(request);
                match &replies[at.min(replies.len() - 1)] {
                    Reply::Http { status, headers, body } => {
                        let head = format!("{headers}connection: close\r\ncontent-length");
                        let reply =
                            format!("HTTP/1.1 {status} X\r\n{head}: {}\r\n\r\n", body.len());
                        let _ = stream.write_all((reply + body).as_bytes());
                    }
                    Reply::HangUp => {}
                    Reply::Never => waiting.push(stream),
                }
            }
        });
        Self { url, requests }
    }

    /// The flags that choose it.
    pub fn flags(&self) -> String {
        format!("--set llm.endpoint={} --set llm.model=tiny", self.url)
    }

    /// The requests since it was last asked.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.try_iter().collect()
    }

    pub fn await_request(&self) {
        self.requests.recv_timeout(std::time::Duration::from_secs(60)).unwrap();
    }
}

impl Request {
    pub fn prompt(&self) -> &str {
        let turn = self.body["messages"].as_array().and_then(|turns| turns.last());
        turn.map_or(&self.body["prompt"], |turn| &turn["content"]).as_str().unwrap()
    }
}

fn read(stream: &TcpStream) -> io::Result<Request> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head)? > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    Ok(Request { head, body: serde_json::from_slice(&body).unwrap_or_default() })
}

pub fn http(status: u16, headers: &[&str], body: impl ToString) -> Reply {
    let headers = headers.iter().map(|header| format!("{header}\r\n")).collect();
    Reply::Http { status, headers, body: body.to_string() }
}

pub fn choice(choice: Value) -> Reply {
    http(200, &[], json!({ "choices": [choice] }))
}

pub fn chat(content: &str) -> Reply {
    choice(json!({"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}))
}

/// An error that asks for next to no wait.
pub fn error(status: u16, code: &str, message: &str) -> Reply {
    http(status, &["retry-after-ms: 1"], json!({"error": {"message": message, "code": code}}))
}
