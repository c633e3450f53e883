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
/// The role that Discord made for the bot.
pub const BOT_ROLE: u64 = 402;
/// The tags of [`FORUM`]. Every post starts with the first.
pub const TAGS: [(u64, &str); 2] = [(600, "Bug"), (601, "Solved")];

/// Everyone has it, unless a channel says otherwise.
pub const VIEW_CHANNEL: u64 = 1 << 10;
const READ_MESSAGE_HISTORY: u64 = 1 << 16;
/// What the bot's invitation asks for.
const INVITED_WITH: u64 = 309_237_763_136;
const TEXT: u8 = 0;
const DIRECT: u8 = 1;
const THREAD: u8 = 11;
const FORUM_KIND: u8 = 15;

/// The channel of a user's direct messages with the bot.
pub fn direct_channel(user: u64) -> u64 {
    9_000_000 + user
}

#[derive(Default)]
pub(super) struct World {
    pub channels: BTreeMap<u64, Value>,
    pub messages: BTreeMap<u64, Stored>,
    /// People's messages, as the bot would see them.
    pub said: BTreeMap<u64, Value>,
    /// By their paths.
    pub attachments: BTreeMap<String, Vec<u8>>,
    /// The messages that the bot has reacted to.
    pub reacted_to: Vec<u64>,
    /// The threads that are no more.
    pub deleted: Vec<u64>,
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

impl World {
    pub(super) fn new() -> Self {
        let mut world = Self { latest_id: 10_000, ..Self::default() };
        let first = [GENERAL, REVIEWS, LOUNGE].map(|id| (id, GUILD, TEXT));
        let second = [OTHER_GENERAL, OTHER_REVIEWS].map(|id| (id, OTHER_GUILD, TEXT));
        for (id, guild, kind) in first.into_iter().chain(second).chain([(FORUM, GUILD, FORUM_KIND)]) {
            let channel =
                json!({"id": id.to_string(), "guild_id": guild.to_string(), "type": kind, "name": "channel"});
            world.channels.insert(id, channel);
        }
        let tags = TAGS.map(|(id, name)| json!({"id": id.to_string(), "name": name, "moderated": false}));
        world.channels.get_mut(&FORUM).unwrap()["available_tags"] = json!(tags);
        world
    }

    /// The latest first. A thread on a message in a channel starts with a reference to that.
    pub(super) fn history(&self, channel: u64, before: u64) -> Vec<Value> {
        let by_the_bot =
            self.messages.values().filter(|stored| !stored.is_private).map(|stored| &stored.message);
        let mut all: Vec<_> = self
            .said
            .values()
            .chain(by_the_bot)
            .filter(|said| id_of(&said["channel_id"]) == channel)
            .cloned()
            .collect();
        if let Some(starter) =
            self.said.get(&channel).filter(|starter| id_of(&starter["channel_id"]) != channel)
        {
            let mut reference = message(channel + 1, channel, user(APPLICATION_ID, "Footnote"), "");
            (reference["type"], reference["referenced_message"]) = (21.into(), starter.clone());
            all.push(reference);
        }
        all.retain(|said| id_of(&said["id"]) < before);
        all.sort_by_key(|said| std::cmp::Reverse((said["type"] != 21, id_of(&said["id"]))));
        all
    }

    pub(super) fn new_id(&mut self) -> u64 {
        self.latest_id += 1;
        self.latest_id
    }

    pub(super) fn channel(&self, id: u64) -> Option<Value> {
        let direct =
            |user_id| json!({"id": id.to_string(), "type": DIRECT, "recipients": [user(user_id, "Someone")]});
        id.checked_sub(direct_channel(0))
            .map(direct)
            .or_else(|| Some(self.with_counters(self.channels.get(&id)?.clone())))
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
            "applied_tags": Vec::from_iter((parent == FORUM).then(|| TAGS[0].0.to_string())),
            "thread_metadata": {"archived": false, "locked": false, "auto_archive_duration": 1440},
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
        "managed": id == BOT_ROLE,
        "tags": if id == BOT_ROLE { json!({"bot_id": APPLICATION_ID.to_string()}) } else { json!({}) },
        "mentionable": id != ADMIN_ROLE,
        "position": 1,
        "permissions": match id { ADMIN_ROLE => MANAGE_GUILD, BOT_ROLE => INVITED_WITH, GUILD | OTHER_GUILD => VIEW_CHANNEL | READ_MESSAGE_HISTORY, _ => 0 }.to_string(),
    })
}

pub(super) fn guild(id: &str) -> Value {
    json!({
        "id": id,
        "name": "guild",
        "owner_id": "99",
        "roles": ([id.parse().unwrap(), STAFF_ROLE, ADMIN_ROLE, BOT_ROLE].map(role)),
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
