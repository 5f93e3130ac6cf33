//! Who may connect. A browser lets any site open a websocket, and only tells the server which site it is.

use std::{net::IpAddr, str::FromStr};

use axum::http::{Uri, uri::Authority};

/// A site as browsers name it: in small letters, with no path and no default port.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Origin(String);

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_ascii_lowercase();
        // A page from disk is `null` by the standard, and `file://` in some browsers.
        if text == "null" || text == "file://" {
            return Ok(Self("null".to_owned()));
        }
        let uri = text.parse::<Uri>().ok().filter(|uri| uri.path_and_query().is_some_and(|path| path == "/"));
        let parts = uri.as_ref().and_then(|uri| Some((uri.scheme_str()?, uri.host()?, uri.port_u16())));
        match parts
            .ok_or("expected a site with no path, such as https://example.org or http://localhost:3000, or null")?
        {
            (scheme, host, None) | (scheme @ "http", host, Some(80)) | (scheme @ "https", host, Some(443)) => {
                Ok(Self(format!("{scheme}://{host}")))
            }
            (scheme, host, Some(port)) => Ok(Self(format!("{scheme}://{host}:{port}"))),
        }
    }
}

pub(crate) struct Access {
    /// The name or the address that the server listens on.
    pub host: String,
    pub origins: Vec<Origin>,
    pub most_clients: u16,
}

impl Access {
    /// Whether to let in a page of `origin` that has asked for `host`.
    pub(super) fn admits(&self, origin: &str, host: &str) -> bool {
        let Ok(origin) = origin.parse::<Origin>() else { return false };
        self.origins.contains(&origin) || self.is_own(host) && format!("http://{host}").parse() == Ok(origin)
    }

    /// Whether `host` is an IP address or one of this server's names. Any other name could be DNS rebinding.
    fn is_own(&self, host: &str) -> bool {
        host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host();
            name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
                || ["localhost", &self.host].iter().any(|own| name.eq_ignore_ascii_case(own))
        })
    }
}
