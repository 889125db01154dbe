//! Decides who a request is from, and whether it may go on.
//!
//! [`screen`] sees every request: it refuses foreign names and floods, and finds the `caller`.
//! [`admit`] then holds that caller against a route's [`Audience`].

mod caller;
mod rate;
mod shares;
mod site;

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use axum::{
    Extension,
    extract::{Request, State},
    http::{HeaderName, HeaderValue, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use caller::Caller;
pub use caller::Guard;
pub use rate::{Limiter, Rate};
pub use site::Site;

use crate::{pages, reply::Refusal};

/// Where a server listens, and who is let in.
#[derive(Clone, Debug)]
pub struct Access {
    /// Any address but a loopback one opens the server to others. Port 0 is any that is free.
    pub address: SocketAddr,
    /// Where others find the server, by a name or behind a proxy. Any opens it to others.
    pub public: Vec<Site>,
    /// The sites of browser games that may call the game API.
    pub games: Vec<Site>,
    /// Whether to treat the server as open to others, whatever the rest says.
    pub require_token: bool,
}

/// Who a route is for. Each may also reach the routes of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Audience {
    /// Whoever can connect, such as a participant. Such a route keeps people apart by itself.
    Anyone,
    Game,
    Author,
}

/// The address at the other end of a connection.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

/// Trusted types leave a script no way to turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'self'; \
                      frame-ancestors 'none'; require-trusted-types-for 'script'";

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub async fn screen(
    State(guard): State<Arc<Guard>>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let mut response = match guard.identify(&request, peer) {
        Err(refusal) => refusal.into_response(),
        Ok(_) if let Some(welcome) = guard.welcome(&request) => welcome,
        Ok(caller) => {
            request.extensions_mut().insert(caller);
            let uri = request.uri().clone();
            let response = next.run(request).await;
            if response.status().is_success() {
                guard.shares.vouch(uri.path());
            }
            response
        }
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub async fn admit(
    State(audience): State<Audience>,
    Extension(Caller { role, game_site }): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    if game_site.is_some() && audience != Audience::Game {
        let message = "another site can call only the game API";
        return Refusal::new(StatusCode::FORBIDDEN, message).into_response();
    }
    let response = if game_site.is_some() && request.method() == Method::OPTIONS {
        let allowed = [
            (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type"),
            (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
            (header::ACCESS_CONTROL_MAX_AGE, "600"),
        ];
        (StatusCode::NO_CONTENT, allowed).into_response()
    } else if role >= audience {
        next.run(request).await
    } else {
        unauthorised(&request)
    };
    (game_site.map(|site| [(header::ACCESS_CONTROL_ALLOW_ORIGIN, site)]), response).into_response()
}

fn unauthorised(request: &Request) -> Response {
    let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
    if !request.uri().path().starts_with("/api/") {
        let page = pages::plain("locked", "Locked");
        return (StatusCode::UNAUTHORIZED, challenge, page).into_response();
    }
    let message = "this needs a token: open the link that `storyloom serve` printed, or send \
                   `Authorization: Bearer TOKEN`";
    (challenge, Refusal::new(StatusCode::UNAUTHORIZED, message)).into_response()
}
