//! Where requests go, and the key that goes there and nowhere else.

use std::net::IpAddr;

use storyloom_sdk::{Failure, Result};
use ureq::http::Uri;

const ALLOW_HTTP: &str = "STORYLOOM_LLM_ALLOW_HTTP";
/// A shorter key is a placeholder such as `none`, and may well be a word of the story.
const SHORTEST_SECRET: usize = 8;

/// It has no `Debug`, which would show the key.
pub struct Endpoint {
    /// The URL without its query, fit to be shown.
    pub base: String,
    query: String,
    /// Whether the host is this machine.
    pub is_local: bool,
    /// The environment variable for this host's key.
    pub variable: String,
    pub key: Option<String>,
}

impl Endpoint {
    /// No error repeats the URL, which may be wrong by having a secret in it.
    pub fn new(url: &str, environment: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let wrong = || {
            Failure::error(
                "`endpoint` must be a URL that begins with https:// or http://, such as \
                 http://localhost:8080/v1",
            )
        };
        let uri: Uri = url.trim().parse().map_err(|_| wrong())?;
        let scheme = uri.scheme_str().filter(|it| matches!(*it, "http" | "https"));
        let (scheme, authority) = scheme.zip(uri.authority()).ok_or_else(wrong)?;
        let host = authority.host().trim_matches(['[', ']']);
        let variable = variable(host);
        if url.contains('@') {
            return Err(Failure::error(
                "`endpoint` cannot hold a user or a password; a key goes in the environment",
            ));
        }
        let is_local = host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|it: IpAddr| it.to_canonical().is_loopback());

        let key = environment(&variable).map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
        if let Some(key) = &key {
            if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
                let cause = "has a space or another character that no key has";
                return Err(Failure::Error(format!("{variable} {cause}")));
            }
            if scheme == "http" && !is_local && environment(ALLOW_HTTP).as_deref() != Some("1") {
                return Err(Failure::Error(format!(
                    "the key in {variable} would cross the network unencrypted; use https://, or \
                     set {ALLOW_HTTP}=1 if you trust the network"
                )));
            }
        }

        // People paste a route's URL as often as the base.
        let path = uri.path().trim_end_matches('/');
        let path = path.trim_end_matches("/completions").trim_end_matches("/chat");
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        Ok(Self { base: format!("{scheme}://{authority}{path}"), query, is_local, variable, key })
    }

    pub fn url(&self, route: &str) -> String {
        format!("{}/{route}{}", self.base, self.query)
    }

    /// A model's text without the key.
    pub fn censor_story(&self, text: &str) -> String {
        let is_secret = self.key.as_ref().is_some_and(|key| key.len() >= SHORTEST_SECRET);
        if is_secret { self.censor(text) } else { text.to_owned() }
    }

    /// A server's message without the key.
    pub fn censor(&self, text: &str) -> String {
        self.key.as_ref().map_or_else(|| text.to_owned(), |key| text.replace(key, "[key]"))
    }
}

/// Each host has a variable of its own, so no choice of endpoint can send a key to another host.
/// A hyphen is doubled to keep `api-example.com` from the key of `api.example.com`.
fn variable(host: &str) -> String {
    let host = host.to_ascii_uppercase().replace('_', "___").replace('-', "__");
    format!("STORYLOOM_LLM_KEY_{}", host.replace(['.', ':'], "_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(url: &str, environment: &[(&str, &str)]) -> Result<Endpoint> {
        Endpoint::new(url, |name| environment.iter().find(|it| it.0 == name).map(|it| it.1.into()))
    }

    #[test]
    fn a_key_is_found_only_for_its_own_host() {
        let keys =
            [("STORYLOOM_LLM_KEY_API_EXAMPLE_COM", " mine\r\n"), ("OPENAI_API_KEY", "other")];
        let key = |url| open(url, &keys).unwrap().key;
        assert_eq!(key("https://API.example.com:8443/v1").as_deref(), Some("mine"));
        for other in [
            "https://api-example.com",
            "https://api_example.com",
            "https://api.example.com.test",
            "https://example.test/api.example.com",
            "http://localhost",
        ] {
            assert_eq!(key(other), None, "{other}");
        }
    }

    #[test]
    fn a_key_leaves_this_machine_in_clear_only_if_the_user_says_so() {
        let key = ("STORYLOOM_LLM_KEY_LOCALHOST_TEST", "secret");
        let refusal = open("http://localhost.test/v1", &[key]).err().unwrap().to_string();
        assert!(refusal.contains("unencrypted") && !refusal.contains("secret"), "{refusal}");
        assert!(open("http://localhost.test/v1", &[key, (ALLOW_HTTP, "1")]).is_ok());
        assert!(open("http://localhost.test/v1", &[]).is_ok());
        for local in ["http://LocalHost:1", "http://127.0.0.1", "http://[::1]:8080/v1"] {
            assert!(open(local, &[]).unwrap().is_local, "{local}");
        }
    }

    #[test]
    fn a_wrong_url_or_key_is_refused_and_not_repeated() {
        let keys = [("STORYLOOM_LLM_KEY_LOCALHOST", "secret\nX-More: 1")];
        for url in ["secret", "ftp://secret.test", "https://me:secret@a.test", "http://localhost"] {
            assert!(!open(url, &keys).err().unwrap().to_string().contains("secret"), "{url}");
        }
    }

    #[test]
    fn a_routes_url_means_its_base() {
        for path in ["v1", "v1/", "v1/chat/completions", "v1/completions/"] {
            let endpoint = open(&format!("https://a.test/{path}?api-version=1"), &[]).unwrap();
            assert_eq!(endpoint.url("completions"), "https://a.test/v1/completions?api-version=1");
        }
    }
}
