//! Settings for the Discord bot.

use serde::Deserialize;

use super::{Secret, WebUrl};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Discord {
    pub token: Option<Secret>,
    /// An API proxy or stand-in. When set, the real Discord is never contacted.
    pub url: Option<WebUrl>,
    /// Whether people may ask in direct messages.
    pub allow_dms: bool,
}
