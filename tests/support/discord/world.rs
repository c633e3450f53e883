//! The guilds, channels and messages that the stand-in has. Payloads have only the fields that Discord
//! always sends.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::invocation::user;
use super::{APPLICATION_ID, MANAGE_GUILD, text};

/// Where things happen unless a test says otherwise.
pub const GENERAL: u64 = 300;
/// In the same guild, and the only kind of channel where the staff role may be pinged.
pub const REVIEWS: u64 = 301;
/// In the same guild.
pub const FORUM: u64 = 302;
/// Another text channel in the same guild.
pub const LOUNGE: u64 = 303;
/// The guild of those four.
pub const GUILD: u64 = 200;
/// A second guild, which of two shards is on the second.
pub const OTHER_GUILD: u64 = (1 << 22) + 210;
/// In the second guild.
pub const OTHER_GENERAL: u64 = 310;
/// In the second guild.
pub const OTHER_REVIEWS: u64 = 311;
/// A role with no permissions.
pub const STAFF_ROLE: u64 = 400;
/// A role with Manage Server.
pub const ADMIN_ROLE: u64 = 401;

const TEXT: u8 = 0;
const DIRECT: u8 = 1;
const THREAD: u8 = 11;
const FORUM_KIND: u8 = 15;

/// The channel of a user's direct messages with the bot.
pub fn direct_channel(user: u64) -> u64 {
    9_000_000 + user
}

pub(super) struct World {
    channels: BTreeMap<u64, Value>,
    pub messages: BTreeMap<u64, Stored>,
    latest_id: u64,
}

#[derive(Clone)]
pub(super) struct Stored {
    pub message: Value,
    pub is_private: bool,
    /// Whether it was sent to the channel, and not in response to an interaction.
    pub is_posted: bool,
    pub pings: Vec<u64>,
    pub file: Option<Vec<u8>>,
}

impl Default for World {
    fn default() -> Self {
        let mut world = Self { channels: BTreeMap::new(), messages: BTreeMap::new(), latest_id: 10_000 };
        let first = [GENERAL, REVIEWS, LOUNGE].map(|id| (id, GUILD, TEXT));
        let second = [OTHER_GENERAL, OTHER_REVIEWS].map(|id| (id, OTHER_GUILD, TEXT));
        for (id, guild, kind) in first.into_iter().chain(second).chain([(FORUM, GUILD, FORUM_KIND)]) {
            let channel =
                json!({"id": id.to_string(), "guild_id": guild.to_string(), "type": kind, "name": "channel"});
            world.channels.insert(id, channel);
        }
        world
    }
}

impl World {
    pub(super) fn new_id(&mut self) -> u64 {
        self.latest_id += 1;
        self.latest_id
    }

    pub(super) fn channel(&self, id: u64) -> Option<Value> {
        let direct =
            |user_id| json!({"id": id.to_string(), "type": DIRECT, "recipients": [user(user_id, "Someone")]});
        id.checked_sub(direct_channel(0)).map(direct).or_else(|| self.channels.get(&id).cloned())
    }

    /// A thread has the id of the message that it starts with.
    pub(super) fn open_thread(&mut self, id: u64, parent: u64, owner: u64, name: &str) -> Value {
        let thread = json!({
            "id": id.to_string(),
            "guild_id": self.channels[&parent]["guild_id"],
            "type": THREAD,
            "name": name,
            "parent_id": parent.to_string(),
            "owner_id": owner.to_string(),
        });
        self.channels.insert(id, thread.clone());
        thread
    }

    /// Stores a new message by the bot, or replaces the parts that `body` has in an old one.
    pub(super) fn write(&mut self, id: u64, channel: u64, body: &Value) -> &mut Stored {
        let stored = self.messages.entry(id).or_insert_with(|| Stored {
            message: message(id, channel, user(APPLICATION_ID, "Footnote"), ""),
            is_private: false,
            is_posted: false,
            pings: Vec::new(),
            file: None,
        });
        for part in ["content", "embeds", "components", "message_reference"] {
            if !body[part].is_null() {
                stored.message[part] = body[part].clone();
            }
        }
        stored
    }

    /// What the bot has posted in a channel, oldest first.
    pub(super) fn posted_in(&self, channel: u64) -> impl Iterator<Item = &Stored> {
        self.messages
            .values()
            .filter(move |stored| stored.is_posted && id_of(&stored.message["channel_id"]) == channel)
    }
}

pub(super) fn id_of(value: &Value) -> u64 {
    text(value).parse().ok().or(value.as_u64()).unwrap_or(0)
}

pub(super) fn message(id: u64, channel: u64, author: Value, content: &str) -> Value {
    json!({
        "id": id.to_string(),
        "channel_id": channel.to_string(),
        "author": author,
        "content": content,
        "timestamp": "2026-01-01T00:00:00Z",
        "tts": false,
        "mention_everyone": false,
        "mentions": [],
        "mention_roles": [],
        "attachments": [],
        "embeds": [],
        "pinned": false,
        "type": 0,
    })
}

pub(super) fn role(id: u64) -> Value {
    json!({
        "id": id.to_string(),
        "name": "role",
        "color": 0,
        "colors": {"primary_color": 0, "secondary_color": null, "tertiary_color": null},
        "hoist": false,
        "managed": false,
        "mentionable": true,
        "position": 1,
        "permissions": if id == ADMIN_ROLE { MANAGE_GUILD } else { 0 }.to_string(),
    })
}

pub(super) fn guild(id: &str) -> Value {
    json!({
        "id": id,
        "name": "guild",
        "owner_id": "99",
        "roles": [role(STAFF_ROLE), role(ADMIN_ROLE)],
        "emojis": [],
        "stickers": [],
        "features": [],
        "verification_level": 0,
        "default_message_notifications": 0,
        "explicit_content_filter": 0,
        "mfa_level": 0,
        "nsfw_level": 0,
        "premium_tier": 0,
        "premium_progress_bar_enabled": false,
        "system_channel_flags": 0,
        "preferred_locale": "en-US",
    })
}
