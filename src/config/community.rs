//! Settings for what the bot does with its askers' questions and votes.

use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;

use serde::Deserialize;

use super::{Fraction, Seconds};

/// How often a guild's staff hear from the bot.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Announcing {
    pub cards_per_hour: NonZeroU32,
    /// Cards in a row.
    pub burst: NonZeroU32,
    /// How often the reviews past that limit are gathered into a digest.
    pub digest_seconds: Seconds,
}

impl Default for Announcing {
    fn default() -> Self {
        Self {
            cards_per_hour: const { NonZeroU32::new(20).unwrap() },
            burst: const { NonZeroU32::new(5).unwrap() },
            digest_seconds: Seconds::whole(900),
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Feedback {
    /// How long someone must have been a member for their votes to count.
    pub member_days: u16,
    /// The cosine from which two questions are on one topic. The default depends on the embedder.
    pub topic_similarity: Option<Fraction>,
}

impl Default for Feedback {
    fn default() -> Self {
        Self { member_days: 7, topic_similarity: None }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Privacy {
    pub retention_days: NonZeroU16,
    /// The folder for the ledger's keys.
    pub keys: Option<PathBuf>,
    /// The operator's privacy notice, which `/help` links to.
    pub notice_url: Option<super::WebUrl>,
}

impl Default for Privacy {
    fn default() -> Self {
        Self { retention_days: const { NonZeroU16::new(90).unwrap() }, keys: None, notice_url: None }
    }
}
