//! What the bot has sent, as a test reads it.

use serde_json::Value;

use super::world::{Stored, id_of};
use super::{rules, text};

/// A message as its readers see it, a form, or suggestions.
#[derive(Debug)]
pub struct Reply {
    /// Whether only the asker sees it.
    pub private: bool,
    /// Whether "thinking…" came first.
    pub deferred: bool,
    /// The text outside the embed.
    pub content: String,
    /// Null if there is none.
    pub embed: Value,
    /// The roles that it pings.
    pub pings: Vec<u64>,
    /// Its attachment.
    pub file: Option<Vec<u8>>,
    pub(super) message: Value,
}

impl Reply {
    pub(super) fn of(stored: &Stored, deferred: bool) -> Self {
        let Stored { message, is_private, pings, file, .. } = stored.clone();
        let (content, embed) = (text(&message["content"]).to_owned(), message["embeds"][0].clone());
        Self { private: is_private, deferred, content, embed, pings, file, message }
    }

    /// Those of its buttons.
    pub fn custom_ids(&self) -> Vec<&str> {
        let buttons = self.message["components"][0]["components"].as_array().into_iter().flatten();
        buttons.map(|button| text(&button["custom_id"])).collect()
    }

    /// The message's id.
    pub fn id(&self) -> u64 {
        id_of(&self.message["id"])
    }

    /// The channel or thread that it is in.
    pub fn channel(&self) -> u64 {
        id_of(&self.message["channel_id"])
    }

    /// The id of the message that it replies to, or 0.
    pub fn replies_to(&self) -> u64 {
        id_of(&self.message["message_reference"]["message_id"])
    }

    /// The labels of its buttons.
    pub fn buttons(&self) -> Vec<&str> {
        self.components().map(|button| text(&button["label"])).collect()
    }

    /// What a form's input is filled in with.
    pub fn input(&self, name: &str) -> Option<&str> {
        self.components().find(|input| input["custom_id"] == name).map(|input| text(&input["value"]))
    }

    /// The name and the value of each suggestion.
    pub fn suggestions(&self) -> Vec<(&str, &str)> {
        rules::items(&self.message["choices"])
            .iter()
            .map(|choice| (text(&choice["name"]), text(&choice["value"])))
            .collect()
    }

    pub(super) fn components(&self) -> impl Iterator<Item = &Value> {
        rules::items(&self.message["components"]).iter().flat_map(|row| rules::items(&row["components"]))
    }

    /// The embed's top line.
    pub fn author(&self) -> &str {
        text(&self.embed["author"]["name"])
    }

    /// The embed's title.
    pub fn title(&self) -> &str {
        text(&self.embed["title"])
    }

    /// The embed's body.
    pub fn description(&self) -> &str {
        text(&self.embed["description"])
    }

    /// The embed's last line.
    pub fn footer(&self) -> &str {
        text(&self.embed["footer"]["text"])
    }

    /// The value of the first field of this name.
    pub fn field(&self, name: &str) -> Option<&str> {
        let field = self.embed["fields"].as_array()?.iter().find(|field| field["name"] == name)?;
        Some(text(&field["value"]))
    }

    /// Everything that can be read in it.
    pub fn text(&self) -> String {
        let embed = rules::embed_texts(&self.embed).into_iter().map(|(_, text, _)| text);
        [self.content.as_str()].into_iter().chain(embed).collect::<Vec<_>>().join("\n")
    }
}
