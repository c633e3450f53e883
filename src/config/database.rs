//! Settings for where the ledger is kept.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;
use url::{Position, Url};

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Database {
    /// Without one, the ledger is SQLite in the state folder.
    pub url: Option<DatabaseUrl>,
    /// For how many days each automatic backup is kept. With 0 there are none.
    pub backup_days: u16,
}

impl Default for Database {
    fn default() -> Self {
        Self { url: None, backup_days: 3 }
    }
}

/// Of a PostgreSQL database. It is printed without its user, password and options.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct DatabaseUrl(Url);

impl DatabaseUrl {
    pub(crate) fn expose(&self) -> &str {
        self.0.as_str()
    }
}

impl FromStr for DatabaseUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url =
            Url::parse(text.trim()).ok().filter(|url| ["postgres", "postgresql"].contains(&url.scheme()));
        // An @ after the host is the end of a password that has a slash in it.
        url.filter(|url| !url.path().contains('@')).map(Self).ok_or(
            "it must be like postgres://USER:PASSWORD@HOST/DATABASE, with any /, ? or # in the password \
             percent-encoded; leave it out for SQLite",
        )
    }
}

impl TryFrom<String> for DatabaseUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "postgres://{}", &self.0[Position::BeforeHost..Position::AfterPath])
    }
}

impl fmt::Debug for DatabaseUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
