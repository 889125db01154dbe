//! JSON in, and refusals out.

use std::fmt::Display;

use axum::{
    Json,
    extract::{FromRequest, Request},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::de::DeserializeOwned;
use serde_json::json;
use storyloom_runtime::Error;

use crate::limits;

pub type Result<T> = std::result::Result<T, Refusal>;

/// Why a request gets no answer. It is sent as `{"error": message}`.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }

    /// The server's own fault.
    pub fn fault(cause: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }

    pub fn too_large(most: usize, what: &str) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the limit is {most} {what}"))
    }

    pub fn too_slow() -> Self {
        Self::new(StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive")
    }
}

/// Refuses more than `most` of something, such as `"characters in a title"`.
pub fn at_most(count: usize, most: usize, what: &str) -> Result<()> {
    if count <= most { Ok(()) } else { Err(Refusal::too_large(most, what)) }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let passes = [StatusCode::TOO_MANY_REQUESTS, StatusCode::SERVICE_UNAVAILABLE];
        let retry = passes.contains(&self.status).then_some([(header::RETRY_AFTER, "1")]);
        (self.status, retry, Json(json!({ "error": self.message }))).into_response()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Input(_)
            | Error::Usage(_)
            | Error::Text(_)
            | Error::Unsupported { .. }
            | Error::Exhausted(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Error::Generator { .. } | Error::NotAPlugin { .. } => StatusCode::BAD_GATEWAY,
            Error::Limit(_) => StatusCode::GATEWAY_TIMEOUT,
            Error::Interrupted => StatusCode::SERVICE_UNAVAILABLE,
            Error::File { .. } => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error)
    }
}

impl From<rusqlite::Error> for Refusal {
    fn from(cause: rusqlite::Error) -> Self {
        Self::fault(format!("the database failed: {cause}"))
    }
}

/// A request's JSON, within the limits on size and time.
pub struct Sent<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Sent<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        match tokio::time::timeout(limits::SENDING, Json::from_request(request, state)).await {
            Ok(Ok(Json(sent))) => Ok(Self(sent)),
            Ok(Err(wrong)) if wrong.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                Err(Refusal::too_large(limits::BODY_BYTES >> 20, "MiB in a request"))
            }
            Ok(Err(wrong)) => Err(Refusal::new(wrong.status(), wrong.body_text())),
            Err(_) => Err(Refusal::too_slow()),
        }
    }
}

/// Does slow work off the threads that answer requests.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Refusal::fault)?
}
