//! Something that a person does, and the payload that Discord makes of it.

use serde_json::{Value, json};

use super::world::{self, ADMIN_ROLE, BOT_ROLE, GENERAL, STAFF_ROLE, World, direct_channel, id_of};
use super::{APPLICATION_ID, Reply, text};

/// The permission that implies all others.
pub const ADMINISTRATOR: u64 = 1 << 3;
/// The permission shown as Manage Server.
pub const MANAGE_GUILD: u64 = 1 << 5;
/// View Channel, Send Messages and Use Application Commands.
const MEMBER: u64 = (1 << 10) | (1 << 11) | (1 << 31);

pub(super) const COMMAND: u64 = 2;
pub(super) const PRESS: u64 = 3;
pub(super) const AUTOCOMPLETE: u64 = 4;
pub(super) const SUBMISSION: u64 = 5;
const NO_INTERACTION: u64 = 0;

/// By default by Ada, an ordinary member of long standing, in [`GENERAL`], with an English client.
#[derive(Clone)]
pub struct Invocation {
    pub(super) kind: u64,
    data: Value,
    /// What a press is on, or a message replies to.
    message: Value,
    user: Value,
    /// `None` in a direct message.
    channel: Option<u64>,
    roles: Vec<u64>,
    permissions: u64,
    is_newcomer: bool,
    locale: String,
    outdated: bool,
    /// Each as Discord describes it, with its contents.
    pub(super) attachments: Vec<(Value, Vec<u8>)>,
}

impl Invocation {
    /// A slash command, such as `ask` or `admin set threshold`.
    pub fn slash(name: &str) -> Self {
        let nested = name.split(' ').rev().zip(1..).fold(
            json!([]),
            |options, (name, kind)| json!([{"name": name, "type": kind, "options": options}]),
        );
        let mut data = nested[0].clone();
        data["type"] = 1.into();
        Self::new(COMMAND, data)
    }

    /// A context menu entry, used on a message by Grace.
    pub fn message_menu(name: &str, content: &str) -> Self {
        Self::menu(name, &world::message(77, GENERAL, user(2, "Grace"), content))
    }

    /// A context menu entry, used on a message by the bot.
    pub fn menu_on(reply: &Reply, name: &str) -> Self {
        Self::menu(name, &reply.message).in_channel(reply.channel())
    }

    /// A press of the button with this label.
    #[track_caller]
    pub fn press(reply: &Reply, label: &str) -> Self {
        let button = reply.components().find(|button| button["label"] == label);
        let button = button.unwrap_or_else(|| panic!("no button {label:?} in {reply:#?}"));
        let press = Self::new(PRESS, json!({"custom_id": button["custom_id"], "component_type": 2}));
        Self { message: reply.message.clone(), ..press }.in_channel(reply.channel())
    }

    /// A choice of channels or roles, in the menu with this placeholder.
    #[track_caller]
    pub fn select(reply: &Reply, placeholder: &str, chosen: &[u64]) -> Self {
        let menu = reply.components().find(|menu| menu["placeholder"] == placeholder);
        let menu = menu.unwrap_or_else(|| panic!("no menu {placeholder:?} in {reply:#?}"));
        let values: Vec<_> = chosen.iter().map(u64::to_string).collect();
        let choice = Self::new(
            PRESS,
            json!({"custom_id": menu["custom_id"], "component_type": menu["type"], "values": values}),
        );
        Self { message: reply.message.clone(), ..choice }.in_channel(reply.channel())
    }

    /// A form, sent with these inputs changed and the others as they were filled in.
    #[track_caller]
    pub fn submit(opened: &Reply, typed: &[(&str, &str)]) -> Self {
        let row = |input: &Value| {
            let changed = typed.iter().find(|(name, _)| input["custom_id"] == *name);
            let value = changed.map_or(text(&input["value"]), |(_, value)| value);
            json!({"type": 1, "components": [{"type": 4, "custom_id": input["custom_id"], "value": value}]})
        };
        assert!(opened.message["custom_id"].is_string(), "no form: {opened:#?}");
        let rows: Vec<_> = opened.components().map(row).collect();
        Self::new(SUBMISSION, json!({"custom_id": opened.message["custom_id"], "components": rows}))
            .in_channel(opened.channel())
    }

    /// An ordinary message, in which `@Footnote` mentions the bot.
    pub fn message(content: &str) -> Self {
        Self::new(NO_INTERACTION, content.replace("@Footnote", &format!("<@{APPLICATION_ID}>")).into())
    }

    fn menu(name: &str, message: &Value) -> Self {
        let id = text(&message["id"]);
        Self::new(
            COMMAND,
            json!({"name": name, "type": 3, "target_id": id, "resolved": {"messages": {id: message}}}),
        )
    }

    fn new(kind: u64, data: Value) -> Self {
        Self {
            kind,
            data,
            message: Value::Null,
            user: user(1, "Ada"),
            channel: Some(GENERAL),
            roles: Vec::new(),
            permissions: MEMBER,
            is_newcomer: false,
            locale: "en-US".to_owned(),
            outdated: false,
            attachments: Vec::new(),
        }
    }

    /// Adds an option. A channel or a role is given by its id.
    pub fn option(mut self, name: &str, value: impl Into<Value>) -> Self {
        innermost(&mut self.data).push(json!({"name": name, "value": value.into()}));
        self
    }

    /// Adds a file to a message, or to a command as its `attachment`.
    pub fn attaching(mut self, name: &str, contents: impl Into<Vec<u8>>) -> Self {
        let (contents, url) = (contents.into(), format!("https://cdn.discordapp.com/attachments/{name}"));
        let kind = if name.ends_with(".png") { "image/png" } else { "text/plain; charset=utf-8" };
        let described = json!({"id": "700", "filename": name, "size": contents.len(), "url": url, "proxy_url": url, "content_type": kind});
        if self.kind == COMMAND {
            self.data["resolved"]["attachments"]["700"] = described.clone();
            self = self.option("attachment", "700");
        }
        self.attachments.push((described, contents));
        self
    }

    /// Starts typing an option, which asks for suggestions.
    pub fn typing(mut self, name: &str, value: &str) -> Self {
        innermost(&mut self.data).push(json!({"name": name, "value": value, "focused": true}));
        Self { kind: AUTOCOMPLETE, ..self }
    }

    /// Makes a message a reply, with its ping on.
    pub fn replying_to(self, reply: &Reply) -> Self {
        Self { message: reply.message.clone(), ..self }.in_channel(reply.channel())
    }

    /// Makes it a press of the button with this id, as one that an earlier release sent.
    pub fn with_custom_id(mut self, id: &str) -> Self {
        self.data["custom_id"] = id.into();
        self
    }

    /// From another user.
    pub fn by(self, id: u64, name: &str) -> Self {
        Self { user: user(id, name), ..self }
    }

    /// From another bot.
    pub fn by_a_bot(mut self) -> Self {
        self.user["bot"] = true.into();
        self
    }

    /// From someone who has only just joined.
    pub fn newly_joined(self) -> Self {
        Self { is_newcomer: true, ..self }
    }

    /// Adds to a member's ordinary permissions.
    pub fn with_permissions(self, permissions: u64) -> Self {
        Self { permissions: MEMBER | permissions, ..self }.with_role(ADMIN_ROLE)
    }

    /// Adds a role.
    pub fn with_role(mut self, role: u64) -> Self {
        self.roles.push(role);
        self
    }

    /// From a client in another language.
    pub fn locale(self, locale: &str) -> Self {
        Self { locale: locale.to_owned(), ..self }
    }

    /// In another channel or a thread, and so perhaps in another guild.
    pub fn in_channel(self, channel: u64) -> Self {
        Self { channel: Some(channel), ..self }
    }

    /// In a direct message with the bot.
    pub fn in_dm(self) -> Self {
        Self { channel: None, ..self }
    }

    /// From a client whose list of commands is not the registered one.
    pub fn outdated(self) -> Self {
        Self { outdated: true, ..self }
    }

    pub(super) fn author(&self) -> u64 {
        id_of(&self.user["id"])
    }

    pub(super) fn channel(&self) -> u64 {
        self.channel.unwrap_or_else(|| direct_channel(self.author()))
    }

    pub(super) fn interaction(mut self, id: u64, registered: &[Value], world: &World) -> Value {
        if matches!(self.kind, COMMAND | AUTOCOMPLETE) {
            let mut resolved = self.data["resolved"].take();
            let is_registered = complete(&mut self.data, registered, &mut resolved, world);
            assert!(self.outdated || is_registered, "not registered: {}", self.data);
            self.data["resolved"] = if resolved.is_null() { json!({}) } else { resolved };
            self.data["id"] = "500".into();
        }
        let channel = world.channel(self.channel()).expect("a channel that exists");
        let mut payload = json!({
            "type": self.kind,
            "id": id.to_string(),
            "application_id": APPLICATION_ID.to_string(),
            "data": self.data,
            "channel": channel,
            "channel_id": channel["id"],
            "token": token(id),
            "version": 1,
            "locale": self.locale,
            "entitlements": [],
            "attachment_size_limit": 10_485_760,
        });
        if self.kind == PRESS {
            payload["message"] = self.message.clone();
        }
        if channel["guild_id"].is_null() {
            payload["user"] = self.user;
        } else {
            (payload["guild_id"], payload["member"]) = (channel["guild_id"].clone(), self.member());
            payload["member"]["permissions"] = self.permissions.to_string().into();
            payload["member"]["user"] = self.user;
        }
        payload
    }

    /// Without the Message Content intent, a message has its text only if it is for the bot.
    pub(super) fn message_event(&self, id: u64, has_content_intent: bool, world: &World) -> Value {
        let channel = world.channel(self.channel()).expect("a channel that exists");
        let replied_to = world.messages.get(&id_of(&self.message["id"]));
        let is_for_the_bot = text(&self.data).contains(&format!("<@{APPLICATION_ID}>"))
            || channel["guild_id"].is_null()
            || replied_to.is_some_and(|stored| stored.is_posted);
        let content = if has_content_intent || is_for_the_bot { text(&self.data) } else { "" };
        let mut message = world::message(id, self.channel(), self.user.clone(), content);
        if has_content_intent || is_for_the_bot {
            message["attachments"] =
                self.attachments.iter().map(|(described, _)| described.clone()).collect();
        }
        let mentioned = [BOT_ROLE, STAFF_ROLE]
            .into_iter()
            .filter(|role| text(&self.data).contains(&format!("<@&{role}>")));
        message["mention_roles"] = mentioned.map(|role| role.to_string()).collect();
        if let Some(stored) = replied_to {
            (message["type"], message["referenced_message"]) = (19.into(), stored.message.clone());
        }
        if !channel["guild_id"].is_null() {
            (message["guild_id"], message["member"]) = (channel["guild_id"].clone(), self.member());
        }
        message
    }

    fn member(&self) -> Value {
        let joined = if self.is_newcomer {
            json!(serenity::all::Timestamp::now())
        } else {
            json!("2020-01-01T00:00:00Z")
        };
        let roles: Vec<_> = self.roles.iter().map(u64::to_string).collect();
        json!({"roles": roles, "joined_at": joined, "deaf": false, "mute": false, "flags": 0})
    }
}

/// The options of the deepest subcommand.
fn innermost(data: &mut Value) -> &mut Vec<Value> {
    if data["options"][0]["options"].is_array() {
        return innermost(&mut data["options"][0]);
    }
    data["options"].as_array_mut().expect("a slash command")
}

/// Gives each option its registered type, and resolves channels and roles. Says whether all were registered.
fn complete(used: &mut Value, registered: &[Value], resolved: &mut Value, world: &World) -> bool {
    let Some(known) = registered.iter().find(|known| known["name"] == used["name"]) else { return false };
    used["type"] = known["type"].clone();
    let id = id_of(&used["value"]);
    match known["type"].as_u64() {
        Some(7) => resolved["channels"][id.to_string()] = world.channel(id).expect("a channel that exists"),
        Some(8) => resolved["roles"][id.to_string()] = world::role(id),
        _ => {}
    }
    if matches!(known["type"].as_u64(), Some(7 | 8)) {
        used["value"] = id.to_string().into();
    }
    let below = known["options"].as_array().cloned().unwrap_or_default();
    let mut options = used.get_mut("options").and_then(Value::as_array_mut).into_iter().flatten();
    options.all(|option| complete(option, &below, resolved, world))
}

pub(super) fn token(interaction: u64) -> String {
    format!("interaction-token-{interaction}")
}

pub(super) fn user(id: u64, name: &str) -> Value {
    json!({"id": id.to_string(), "username": name, "bot": id == APPLICATION_ID})
}
