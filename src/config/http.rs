//! Settings for the HTTP API.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::num::{NonZeroU32, NonZeroUsize};
use std::str::FromStr;

use serde::Deserialize;

use super::{Secret, Snowflake};

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Http {
    /// `bot` serves the API only when this is set.
    pub listen: Option<Address>,
    pub token: Option<Secret>,
    /// For each client address.
    pub requests_per_minute: NonZeroU32,
    /// Open at once. The default leaves half of the usual 1,024 file descriptors for all else.
    pub connections: NonZeroUsize,
    /// The guild whose staff answers, threshold and reviews the API's and MCP's callers get.
    pub guild: Option<Snowflake>,
    /// For all of those callers together.
    pub llm_calls_per_day: Option<u64>,
}

impl Default for Http {
    fn default() -> Self {
        Self {
            listen: None,
            token: None,
            requests_per_minute: const { NonZeroU32::new(120).unwrap() },
            connections: const { NonZeroUsize::new(512).unwrap() },
            guild: None,
            llm_calls_per_day: None,
        }
    }
}

impl Http {
    /// An empty one is none.
    pub(crate) fn token(&self) -> Option<&Secret> {
        self.token.as_ref().filter(|token| !token.expose().is_empty())
    }
}

/// An IP address with a port.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Address(pub SocketAddr);

impl Address {
    pub(crate) const DEFAULT: Self = Self(SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 8080)));
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let address = text.trim().replacen("localhost:", "127.0.0.1:", 1).parse();
        address.map(Self).map_err(|_| {
            format!("it must be an IP address and a port, such as 127.0.0.1:8080, and is {text}")
        })
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
