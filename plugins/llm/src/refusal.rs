//! Why a request got no answer, in words, and whether to send it again.

use std::{
    io::ErrorKind,
    time::{Duration, SystemTime},
};

use serde_json::Value;
use storyloom_sdk::Failure;
use ureq::{
    Error, Timeout,
    http::{HeaderMap, Response},
};

use crate::{endpoint::Endpoint, http::LARGEST_REPLY};

/// A server that asks for a longer wait is not tried again, as in OpenAI's own client library.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// The most characters of a server's own message that are shown.
const LONGEST_MESSAGE: usize = 400;
/// An error's `type` or `code` when the account has run out. Its status is that of a rate limit.
const SPENT: [&str; 5] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "project_spend_limit_exceeded",
];
/// How servers say that they do not take a field of the request.
const UNSUPPORTED: [&str; 5] =
    ["unsupported", "not support", "unknown name", "unrecognized", "extra_forbidden"];

pub struct Refusal {
    /// It never has the key in it.
    pub message: String,
    /// Whether the same request may succeed later.
    pub may_pass: bool,
    /// How long the server has asked us to wait.
    pub wait: Option<Duration>,
    /// The body in lower case, if it says that a field is not supported.
    complaint: String,
}

impl Refusal {
    pub fn of_reply(reply: &Response<Vec<u8>>, endpoint: &Endpoint) -> Self {
        let (status, Endpoint { base, variable, key, .. }) = (reply.status(), endpoint);
        let body: Value = serde_json::from_slice(reply.body()).unwrap_or_default();
        let error = body.get("error").or(body[0].get("error")).unwrap_or(&body);
        let is_spent = SPENT.iter().any(|it| error["type"] == *it || error["code"] == *it);
        let wait = retry_after(reply.headers());
        let too_long = wait.filter(|wait| *wait > LONGEST_WAIT);
        let may_pass = match header(reply.headers(), "x-should-retry") {
            Some("true") => true,
            Some("false") => false,
            _ => matches!(status.as_u16(), 408 | 409 | 429 | 500..),
        };

        let advice = match (status.as_u16(), too_long) {
            _ if is_spent => "; the account's credit or quota is spent".to_owned(),
            (_, Some(wait)) => format!("; it asks for a wait of {} s", wait.as_secs()),
            (300..=399, _) => "; redirects are not followed, so give the new `endpoint`".to_owned(),
            (401 | 403, _) if key.is_none() => format!("; put its key in {variable}"),
            (401, _) => format!("; it does not accept the key in {variable}"),
            (404 | 405, _) => {
                "; check `model`, `api` and `endpoint`, which often ends in /v1".into()
            }
            _ => String::new(),
        };
        // What is said of a wrong key often quotes a part of it.
        let said = Some(explanation(error, endpoint)).filter(|_| status != 401).unwrap_or_default();
        let text = body.to_string().to_lowercase();
        let complains =
            matches!(status.as_u16(), 400 | 422) && UNSUPPORTED.iter().any(|it| text.contains(it));
        Self {
            message: format!("{base} answered {status}{said}{advice}"),
            may_pass: may_pass && !is_spent && too_long.is_none(),
            wait,
            complaint: if complains { text } else { String::new() },
        }
    }

    pub fn of_network(error: &Error, endpoint: &Endpoint) -> Self {
        let (cause, may_pass) = match error {
            Error::Timeout(Timeout::Connect) => ("cannot be reached in time".to_owned(), true),
            Error::Timeout(_) => ("did not answer in time; `timeout` sets how long".into(), true),
            Error::BodyExceedsLimit(_) => {
                (format!("sent more than {} MiB in one reply", LARGEST_REPLY >> 20), false)
            }
            // A certificate that is not trusted comes as invalid data.
            Error::Io(cause) => {
                (format!("cannot be reached: {cause}"), cause.kind() != ErrorKind::InvalidData)
            }
            Error::HostNotFound | Error::ConnectionFailed => {
                (format!("cannot be reached: {error}"), true)
            }
            _ => (format!("cannot be used: {error}"), false),
        };
        let message = format!("{} {}", endpoint.base, endpoint.censor(&cause));
        Self { message, may_pass, wait: None, complaint: String::new() }
    }

    /// Whether the server has said that it does not take a field of the request.
    pub fn rejects(&self, field: &str) -> bool {
        self.complaint.contains(field)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Error(refusal.message)
    }
}

/// The server's own words for an error, as a part of one line, or nothing.
pub fn explanation(error: &Value, endpoint: &Endpoint) -> String {
    let said = [&error["message"], &error["detail"], error].into_iter().find_map(Value::as_str);
    let plain = endpoint.censor(said.unwrap_or_default()).replace(char::is_control, " ");
    let short: String = plain.trim().trim_end_matches('.').chars().take(LONGEST_MESSAGE).collect();
    if short.is_empty() { short } else { format!(" ({short})") }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let number = |name| header(headers, name)?.parse().ok().filter(|&it: &f64| it >= 0.0);
    let seconds = number("retry-after-ms").map(|ms| ms / 1e3).or_else(|| number("retry-after"));
    let date = || httpdate::parse_http_date(header(headers, "retry-after")?).ok();
    seconds
        .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        .or_else(|| date()?.duration_since(SystemTime::now()).ok())
}
