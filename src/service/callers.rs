//! Who asks, and where.

use std::time::{Duration, SystemTime};

use crate::ledger::Guild;

/// Where something was asked.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    /// `None` in a direct message.
    pub guild: Option<u64>,
    pub channel: u64,
    /// The channel that a thread belongs to.
    pub parent: Option<u64>,
}

impl Place {
    pub(super) fn is_among<'a>(&self, channels: impl IntoIterator<Item = &'a u64>) -> bool {
        channels.into_iter().any(|&channel| channel == self.channel || Some(channel) == self.parent)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Member {
    pub id: u64,
    pub name: String,
    pub roles: Vec<u64>,
    /// When they joined the guild, or in a direct message when their account was made.
    pub since: Option<SystemTime>,
    pub is_admin: bool,
}

impl Member {
    pub(super) fn membership(&self) -> Duration {
        self.since.and_then(|since| since.elapsed().ok()).unwrap_or_default()
    }

    pub(crate) fn is_staff(&self, guild: &Guild) -> bool {
        self.is_admin || guild.staff_role.is_some_and(|role| self.roles.contains(&role))
    }
}

/// A program's name for one of its users, as an id. The top bit, which no member's id has, keeps them apart.
pub(super) fn client_user(name: &str) -> u64 {
    let hash = blake3::hash(name.as_bytes());
    hash.as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes) | 1 << 63
}

pub(super) fn is_client_user(id: u64) -> bool {
    id >> 63 == 1
}
