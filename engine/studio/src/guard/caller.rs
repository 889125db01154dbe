//! Who a request is from, by its Host, its Origin and its token.

use std::net::{IpAddr, Ipv4Addr};

use axum::{
    extract::Request,
    http::{HeaderValue, Method, StatusCode, Version, header},
    response::{IntoResponse, Redirect, Response},
};
use constant_time_eq::constant_time_eq;

use super::{Access, Audience, Peer, Site, shares::Shares};
use crate::{
    Error,
    folder::Folder,
    reply::{Refusal, Result},
};

/// Proxies and tunnels add these. What comes through one is from loopback, whoever sent it.
const FORWARDING: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

#[derive(Clone)]
pub struct Caller {
    /// The most that it may reach.
    pub role: Audience,
    /// Its origin, if it is a page of a game that has been let in.
    pub game_site: Option<HeaderValue>,
}

pub struct Guard {
    access: Access,
    author_token: String,
    game_token: String,
    pub(super) shares: Shares,
}

impl Guard {
    /// The address in `access` is the one that is listened on, with its real port.
    pub fn new(access: Access, folder: &Folder) -> std::result::Result<Self, Error> {
        Ok(Self {
            access,
            author_token: folder.token("author-token")?,
            game_token: folder.token("game-token")?,
            shares: Shares::new(),
        })
    }

    /// Where it is reached, with no path.
    pub fn site(&self) -> String {
        let mut address = self.access.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        self.access.public.first().map_or(format!("http://{address}"), Site::to_string)
    }

    pub fn link(&self) -> String {
        let site = self.site();
        if self.is_open() { format!("{site}/?token={}", self.author_token) } else { site + "/" }
    }

    fn is_open(&self) -> bool {
        let Access { address, public, require_token, .. } = &self.access;
        *require_token || !public.is_empty() || !address.ip().is_loopback()
    }

    pub(super) fn identify(&self, request: &Request, peer: Peer) -> Result<Caller> {
        let foreign = |message| Refusal::new(StatusCode::FORBIDDEN, message);
        let host = host(request).filter(|site| self.answers_to(&site.host)).ok_or_else(|| {
            foreign("this server does not answer to that Host; `--public-url` gives it a name")
        })?;
        // Behind a proxy that has not been named, the page must load to say what is wrong.
        let is_asset = request.uri().path().starts_with("/assets/");
        let origin = request.headers().get(header::ORIGIN).filter(|_| !is_asset);
        let game_site = match origin.map(|origin| origin.to_str().ok()?.parse().ok()) {
            None => None,
            Some(Some(site)) if site == host || self.access.public.contains(&site) => None,
            Some(Some(site)) if self.access.games.contains(&site) => origin.cloned(),
            Some(_) => {
                return Err(foreign(
                    "requests from that Origin are refused; `--public-url` names this server, and \
                     `--allow-origin` lets a game in",
                ));
            }
        };
        let role = self.role(request);
        self.shares.count(request.uri().path(), address(request, peer), role)?;
        Ok(Caller { role, game_site })
    }

    /// A stranger's name can be made to resolve to this machine, but an address cannot.
    fn answers_to(&self, host: &str) -> bool {
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            _ if self.access.public.iter().any(|site| site.host == host) => true,
            Ok(address) => address.is_loopback() || !self.access.address.ip().is_loopback(),
            Err(_) => host == "localhost",
        }
    }

    fn role(&self, request: &Request) -> Audience {
        // A proxy that adds no header may yet speak HTTP/1.0, as no browser does.
        let is_forwarded = request.version() < Version::HTTP_11
            || FORWARDING.iter().any(|&name| request.headers().contains_key(name));
        let bearer = text(request, header::AUTHORIZATION).and_then(|it| it.split_once(' '));
        let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let cookies = text(request, header::COOKIE).unwrap_or_default().split(';');
        let cookies = cookies.filter_map(|cookie| cookie.trim().split_once('='));
        let own = cookies.filter(|&(name, _)| name == self.cookie());
        let has = |token: &str| own.clone().chain(bearer).any(|(_, given)| same(given, token));
        if !(self.is_open() || is_forwarded) || has(&self.author_token) {
            Audience::Author
        } else if has(&self.game_token) {
            Audience::Game
        } else {
            Audience::Anyone
        }
    }

    /// Trades the token in the author's link for a cookie, so that it leaves the address bar.
    pub(super) fn welcome(&self, request: &Request) -> Option<Response> {
        let token = request.uri().query()?.strip_prefix("token=")?;
        let is_link = request.method() == Method::GET && request.uri().path() == "/";
        if !is_link || !same(token, &self.author_token) {
            return None;
        }
        let host = host(request)?.host;
        let is_secure = self.access.public.iter().any(|site| site.secure && site.host == host);
        let cookie = format!(
            "{}={token}; Path=/; Max-Age=2592000; HttpOnly; SameSite=Lax{}",
            self.cookie(),
            if is_secure { "; Secure" } else { "" }
        );
        Some(([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response())
    }

    /// All ports of a host share their cookies.
    fn cookie(&self) -> String {
        format!("storyloom-{}", self.access.address.port())
    }
}

fn text(request: &Request, name: impl header::AsHeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}

fn host(request: &Request) -> Option<Site> {
    format!("http://{}", text(request, header::HOST)?).parse().ok()
}

/// Behind a proxy on this machine, the address that the proxy has added.
fn address(request: &Request, Peer(peer): Peer) -> IpAddr {
    let chain = request.headers().get_all("x-forwarded-for").iter().next_back();
    let last = chain.and_then(|it| it.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
    last.filter(|_| peer.is_loopback()).unwrap_or(peer)
}

fn same(given: &str, token: &str) -> bool {
    constant_time_eq(given.trim().as_bytes(), token.as_bytes())
}
