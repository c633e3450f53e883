//! Settings for the Discord bot.

use serde::Deserialize;

use super::{Secret, Shards, WebUrl};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Discord {
    pub token: Option<Secret>,
    /// An API proxy or stand-in. When set, the real Discord is never contacted.
    pub url: Option<WebUrl>,
    /// With none, it runs as many as Discord advises.
    pub shards: Option<Shards>,
    /// Whether people may ask in direct messages.
    pub allow_dms: bool,
    /// The guilds that get this collection. `None` means every guild that has no other.
    pub guilds: Option<Vec<Snowflake>>,
    /// The channels that get it, whatever their guild has.
    pub channels: Vec<Snowflake>,
    pub private_by_default: bool,
    /// Whether to ask for the privileged intent that answering forum posts needs.
    pub message_content: bool,
}

impl Discord {
    pub(crate) fn serves_guild(&self, guild: u64) -> bool {
        // Whoever lists channels and no guilds means those channels alone.
        self.guilds.as_ref().map_or(self.channels.is_empty(), |guilds| guilds.contains(&Snowflake(guild)))
    }
}

/// The id of a guild or a channel, written as a number or as text.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Snowflake(pub u64);

impl TryFrom<toml::Value> for Snowflake {
    type Error = String;

    fn try_from(written: toml::Value) -> Result<Self, String> {
        let digits = written.as_str().map_or_else(|| written.to_string(), |text| text.trim().to_owned());
        let id = digits.parse().ok().filter(|&id| id > 0);
        id.map(Self)
            .ok_or_else(|| format!("{written} is no id; turn on Developer Mode in Discord, and use Copy ID"))
    }
}
