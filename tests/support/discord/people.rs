//! What members and moderators do to messages and channels.

use serde_json::{Value, json};

use super::world::BOT_ROLE;
use super::{Discord, Invocation, State, text};

const MESSAGE_CONTENT_INTENT: u64 = 1 << 15;

impl Discord {
    /// Sends an ordinary message, and gives its id.
    pub fn say(&self, message: Invocation) -> u64 {
        let mut state = self.shared.state();
        let id = state.world.new_id();
        state.deliver("MESSAGE_CREATE", id, &message);
        id
    }

    /// Makes the message a new post in the forum that it is in, and gives the post's thread.
    pub fn open_post(&self, title: &str, message: Invocation) -> u64 {
        let mut state = self.shared.state();
        let id = state.world.new_id();
        state.world.open_thread(id, message.channel(), message.author(), title);
        state.deliver("MESSAGE_CREATE", id, &message.in_channel(id));
        id
    }

    /// Replaces the message with this id.
    pub fn edit(&self, id: u64, message: Invocation) {
        self.shared.state().deliver("MESSAGE_UPDATE", id, &message);
    }

    /// Deletes one message, or several at once as a moderator does.
    pub fn delete(&self, ids: &[u64]) {
        let mut state = self.shared.state();
        let gone: Vec<Value> = ids.iter().map(|id| state.world.said.remove(id).unwrap()).collect();
        let mut payload = json!({"channel_id": gone[0]["channel_id"], "guild_id": gone[0]["guild_id"]});
        if let [only] = &gone[..] {
            payload["id"] = only["id"].clone();
            state.dispatch("MESSAGE_DELETE", payload);
        } else {
            payload["ids"] = gone.iter().map(|message| message["id"].clone()).collect();
            state.dispatch("MESSAGE_DELETE_BULK", payload);
        }
    }

    /// Archives a thread, and perhaps locks it too.
    pub fn archive(&self, thread: u64, is_locked: bool) {
        let mut state = self.shared.state();
        let metadata = &mut state.world.channels.get_mut(&thread).unwrap()["thread_metadata"];
        (metadata["archived"], metadata["locked"]) = (true.into(), is_locked.into());
    }

    /// Takes permissions from the bot in one channel. Only its own reckoning is affected.
    pub fn deny(&self, channel: u64, permissions: u64) {
        let overwrite =
            json!({"id": BOT_ROLE.to_string(), "type": 0, "allow": "0", "deny": permissions.to_string()});
        self.shared.state().world.channels.get_mut(&channel).unwrap()["permission_overwrites"] =
            json!([overwrite]);
    }
}

impl State {
    fn deliver(&mut self, event: &'static str, id: u64, message: &Invocation) {
        let intents = self.identifies.last().and_then(|identify| identify["intents"].as_u64()).unwrap_or(0);
        let mut payload = message.message_event(id, intents & MESSAGE_CONTENT_INTENT != 0, &self.world);
        if event == "MESSAGE_UPDATE" {
            payload["edited_timestamp"] = "2026-01-01T00:01:00Z".into();
        }
        serde_json::from_value::<serenity::all::Message>(payload.clone()).expect("a valid message");
        self.host_attachments(message);
        self.world.said.insert(id, payload.clone());
        self.dispatch(event, payload);
    }

    pub(super) fn host_attachments(&mut self, invocation: &Invocation) {
        for (described, contents) in &invocation.attachments {
            self.world
                .attachments
                .insert(format!("/attachments/{}", text(&described["filename"])), contents.clone());
        }
    }
}
