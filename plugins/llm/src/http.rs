//! Posts JSON to an endpoint, tries again where that may help, and stops as soon as it is told to.

use std::{
    hash::{BuildHasher, RandomState},
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use storyloom_sdk::{Failure, Host, Result};
use ureq::{
    Agent,
    http::Response,
    tls::{RootCerts, TlsConfig},
};

use crate::{endpoint::Endpoint, refusal::Refusal};

/// The most bytes in a reply.
pub const LARGEST_REPLY: u64 = 8 << 20;
// These three are as in OpenAI's own client library.
const CONNECT: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// How often a wait looks whether it has been cancelled.
const GLANCE: Duration = Duration::from_millis(10);

/// It follows no redirect, which would take the story to a host that the user has not named.
pub fn agent() -> Agent {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, which no server requires")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(cryptography);
    Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(CONNECT))
        .user_agent(concat!("storyloom/", env!("CARGO_PKG_VERSION")))
        .build()
        .into()
}

/// One call's way to its endpoint.
pub struct Client<'a> {
    pub agent: &'a Agent,
    pub endpoint: Endpoint,
    /// In seconds, for each try.
    pub timeout: f64,
    pub retries: u32,
    pub host: &'a dyn Host,
}

type Exchange = std::result::Result<Response<Vec<u8>>, ureq::Error>;

impl Client<'_> {
    /// The reply's body, or the last refusal. Only a stop is a failure.
    pub fn post(&self, route: &str, body: &Value) -> Result<std::result::Result<Vec<u8>, Refusal>> {
        let mut retried = 0;
        loop {
            let refusal = match self.exchange(route, body)? {
                Ok(reply) if reply.status().is_success() => return Ok(Ok(reply.into_body())),
                Ok(reply) => Refusal::of_reply(&reply, &self.endpoint),
                Err(error) => Refusal::of_network(&error, &self.endpoint),
            };
            if !refusal.may_pass || retried == self.retries {
                return Ok(Err(refusal));
            }
            let pause = refusal.wait.unwrap_or_else(|| backoff(retried));
            let (cause, seconds) = (&refusal.message, pause.as_secs_f64());
            self.host.log(&format!("trying again in {seconds:.1} s: {cause}"));
            self.pause(pause)?;
            retried += 1;
        }
    }

    /// Looking up, connecting and reading all block, so a thread does them and can be left behind.
    fn exchange(&self, route: &str, body: &Value) -> Result<Exchange> {
        self.host.go_on()?;
        let request = self.agent.post(self.endpoint.url(route)).content_type("application/json");
        let mut config =
            request.config().timeout_global(Some(Duration::from_secs_f64(self.timeout)));
        if self.endpoint.is_local {
            // A proxy would see the key, and would not find the server.
            config = config.proxy(None);
        }
        let mut request = config.build();
        if let Some(key) = &self.endpoint.key {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let body = body.to_string();
        let send = move || -> Exchange {
            let (head, mut body) = request.send(body)?.into_parts();
            Ok(Response::from_parts(head, body.with_config().limit(LARGEST_REPLY).read_to_vec()?))
        };
        let (sender, outcome) = mpsc::channel();
        thread::Builder::new().spawn(move || drop(sender.send(send()))).map_err(Failure::error)?;
        loop {
            match outcome.recv_timeout(GLANCE) {
                Err(mpsc::RecvTimeoutError::Timeout) => self.host.go_on()?,
                done => return done.map_err(|_| Failure::error("the HTTP client panicked")),
            }
        }
    }

    fn pause(&self, pause: Duration) -> Result<()> {
        let start = Instant::now();
        while start.elapsed() < pause {
            self.host.go_on()?;
            thread::sleep(GLANCE);
        }
        Ok(())
    }
}

/// Up to a quarter comes off at random, so that workers that were refused together do not return so.
fn backoff(retried: u32) -> Duration {
    let chance = RandomState::new().hash_one(retried) as f64 / u64::MAX as f64;
    (FIRST_PAUSE * (1 << retried)).min(LONGEST_PAUSE).mul_f64(1.0 - chance / 4.0)
}
