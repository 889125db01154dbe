//! Where a page comes from: a scheme, a host and a port.

use std::{fmt, str::FromStr};

use axum::http::Uri;

/// A web origin, spelt as a browser sends it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub(super) secure: bool,
    /// In lower case, and in brackets if it is an IPv6 address.
    pub(super) host: String,
    /// None for the scheme's usual one.
    port: Option<u16>,
}

impl FromStr for Site {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const USAGE: &str = "write it as https://NAME or http://NAME:PORT, with no path";
        let uri: Uri = text.trim().to_lowercase().parse().map_err(|_| USAGE)?;
        let (secure, usual) = match uri.scheme_str() {
            Some("http") => (false, 80),
            Some("https") => (true, 443),
            _ => return Err(USAGE),
        };
        let is_bare = uri.path_and_query().is_none_or(|path| path == "/") && !text.contains('@');
        let host = uri.host().filter(|host| is_bare && !host.is_empty()).ok_or(USAGE)?.to_owned();
        Ok(Self { secure, host, port: uri.port_u16().filter(|&port| port != usual) })
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}://{}", if self.secure { "https" } else { "http" }, self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_spelt_as_a_browser_spells_it() {
        let spelt = |text: &str| text.parse::<Site>().map(|site| site.to_string());
        assert_eq!(spelt("HTTPS://Tales.Example:443/").unwrap(), "https://tales.example");
        assert_eq!(spelt("http://[::1]:8000").unwrap(), "http://[::1]:8000");
        for wrong in ["null", "*", "tales.example", "https://a.example/b", "http://a@b", "ftp://a"]
        {
            assert!(spelt(wrong).is_err(), "{wrong}");
        }
    }
}
