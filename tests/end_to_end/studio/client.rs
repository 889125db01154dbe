//! A plain HTTP client of a studio. The benchmark uses it too.

use std::time::Duration;

use serde_json::Value;
use ureq::{
    Agent,
    http::{HeaderMap, Request},
};

/// Far more than any request takes: it only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub struct Client {
    agent: Agent,
    /// `http://HOST:PORT`.
    pub site: String,
    pub headers: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    #[allow(dead_code, reason = "the benchmark reads no headers")]
    pub headers: HeaderMap,
    pub text: String,
}

impl Client {
    pub fn new(site: &str) -> Self {
        let config = Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent = config.max_redirects(0).timeout_recv_response(Some(PATIENCE)).build().into();
        Self { agent, site: site.trim().trim_end_matches('/').to_owned(), headers: Vec::new() }
    }

    /// The same, with connections of its own.
    pub fn apart(&self) -> Self {
        Self { headers: self.headers.clone(), ..Self::new(&self.site) }
    }

    /// Fails only if the connection does. `line` is a method and a path, and a null is no body.
    pub fn send(&self, line: &str, json: &Value) -> Result<Reply, ureq::Error> {
        let body = if json.is_null() { String::new() } else { json.to_string() };
        self.send_bytes(line, "application/json", body.as_bytes())
    }

    pub fn send_bytes(&self, line: &str, kind: &str, body: &[u8]) -> Result<Reply, ureq::Error> {
        let (method, path) = line.split_once(' ').unwrap();
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.site));
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        let response = match body {
            [] if method == "GET" || method == "DELETE" || method == "OPTIONS" => {
                self.agent.run(request.body(())?)
            }
            body => self.agent.run(request.header("content-type", kind).body(body)?),
        };
        let (head, mut body) = response?.into_parts();
        let status = head.status.as_u16();
        Ok(Reply { status, headers: head.headers, text: body.read_to_string()? })
    }
}

impl Reply {
    /// The JSON of a request that succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        assert!((200..300).contains(&self.status), "{self:#?}");
        serde_json::from_str(&self.text).unwrap_or_default()
    }
}
