//! Someone using a command, and the payloads that Discord makes of it. They have only the fields
//! that Discord always sends.

use serde_json::{Value, json};

use super::APPLICATION_ID;

/// The permission that implies all others.
pub const ADMINISTRATOR: u64 = 1 << 3;
/// The permission shown as Manage Server.
pub const MANAGE_GUILD: u64 = 1 << 5;
/// View Channel, Send Messages and Use Application Commands.
const MEMBER: u64 = (1 << 10) | (1 << 11) | (1 << 31);
const CHANNEL_ID: &str = "300";

/// By default an ordinary member called Ada, in a guild, with an English client.
#[derive(Clone)]
pub struct Invocation {
    data: Value,
    user: (u64, String),
    guild: Option<u64>,
    permissions: u64,
    locale: String,
    outdated: bool,
}

impl Invocation {
    /// A slash command, such as `ask` or `admin reload`.
    pub fn slash(name: &str) -> Self {
        Self::new(match name.split_once(' ') {
            Some((name, sub)) => {
                json!({"name": name, "type": 1, "options": [{"name": sub, "type": 1, "options": []}]})
            }
            None => json!({"name": name, "type": 1, "options": []}),
        })
    }

    /// A context menu entry, used on a message by Grace.
    pub fn message_menu(name: &str, content: &str) -> Self {
        let message = message(77, user(2, "Grace"), content);
        Self::new(
            json!({"name": name, "type": 3, "target_id": "77", "resolved": {"messages": {"77": message}}}),
        )
    }

    fn new(data: Value) -> Self {
        let (user, locale) = ((1, "Ada".to_owned()), "en-US".to_owned());
        Self { data, user, guild: Some(200), permissions: MEMBER, locale, outdated: false }
    }

    /// Adds a string or a boolean option.
    pub fn option(mut self, name: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        let option = json!({"name": name, "type": if value.is_boolean() { 5 } else { 3 }, "value": value});
        self.data["options"].as_array_mut().unwrap().push(option);
        self
    }

    /// From another user.
    pub fn by(self, id: u64, name: &str) -> Self {
        Self { user: (id, name.to_owned()), ..self }
    }

    /// Adds to a member's ordinary permissions.
    pub fn with_permissions(self, permissions: u64) -> Self {
        Self { permissions: MEMBER | permissions, ..self }
    }

    /// From a client in another language.
    pub fn locale(self, locale: &str) -> Self {
        Self { locale: locale.to_owned(), ..self }
    }

    /// In a direct message with the bot.
    pub fn in_dm(self) -> Self {
        Self { guild: None, ..self }
    }

    /// From a client whose list of commands is not the registered one.
    pub fn outdated(self) -> Self {
        Self { outdated: true, ..self }
    }

    pub(super) fn payload(mut self, id: u64, registered: &[Value]) -> Value {
        assert!(self.outdated || is_registered(&self.data, registered), "not registered: {}", self.data);
        self.data["id"] = "500".into();
        let mut payload = json!({
            "type": 2,
            "id": id.to_string(),
            "application_id": APPLICATION_ID.to_string(),
            "data": self.data,
            "channel_id": CHANNEL_ID,
            "token": token(id),
            "version": 1,
            "locale": self.locale,
            "entitlements": [],
            "attachment_size_limit": 10_485_760,
        });
        let user = user(self.user.0, &self.user.1);
        if let Some(guild) = self.guild {
            let permissions = self.permissions.to_string();
            payload["guild_id"] = guild.to_string().into();
            payload["member"] = json!({"user": user, "roles": [], "deaf": false, "mute": false, "flags": 0, "permissions": permissions});
        } else {
            payload["user"] = user;
        }
        payload
    }
}

/// Whether a command or an option, and each option below it, is among `registered`.
fn is_registered(used: &Value, registered: &[Value]) -> bool {
    let options = |value: &Value| value["options"].as_array().cloned().unwrap_or_default();
    registered.iter().any(|known| {
        (&known["name"], &known["type"]) == (&used["name"], &used["type"])
            && options(used).iter().all(|option| is_registered(option, &options(known)))
    })
}

pub(super) fn token(interaction: u64) -> String {
    format!("interaction-token-{interaction}")
}

pub(super) fn user(id: u64, name: &str) -> Value {
    json!({"id": id.to_string(), "username": name})
}

pub(super) fn message(id: u64, author: Value, content: &str) -> Value {
    json!({
        "id": id.to_string(),
        "channel_id": CHANNEL_ID,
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
