//! A forum's history, its tags and its permissions, and the lists of its threads.

use serde_json::{Value, json};

use super::invocation::user;
use super::world::{self, FORUM, GUILD, TAGS, World, id_of};
use super::{Discord, State, text};

const GUILDS_INTENT: u64 = 1;
/// Discord may give fewer than were asked for.
const THREADS_PER_PAGE: usize = 2;

impl Discord {
    /// Adds an archived, solved thread of which no bot has heard. Each post is an author's id and name, and a text.
    /// Gives their ids, of which the first is the thread's.
    pub fn old_thread(&self, day: &str, title: &str, posts: &[(u64, &str, &str)]) -> Vec<u64> {
        let world = &mut self.shared.state().world;
        let ids: Vec<u64> = posts.iter().map(|_| world.new_id()).collect();
        world.open_thread(ids[0], FORUM, posts[0].0, title);
        for ((&id, (author, name, content)), minute) in ids.iter().zip(posts).zip(10..) {
            let mut message = world::message(id, ids[0], user(*author, name), content);
            (message["guild_id"], message["timestamp"]) =
                (GUILD.to_string().into(), format!("{day}T12:{minute}:00Z").into());
            world.said.insert(id, message);
        }
        let thread = world.channels.get_mut(&ids[0]).unwrap();
        thread["applied_tags"] = json!([TAGS[1].0.to_string()]);
        thread["thread_metadata"]["archived"] = true.into();
        thread["thread_metadata"]["archive_timestamp"] = format!("{day}T23:00:00.000000+00:00").into();
        ids
    }

    /// Gives a thread this one tag.
    pub fn tag(&self, thread: u64, tag: u64) {
        let mut state = self.shared.state();
        state.world.channels.get_mut(&thread).unwrap()["applied_tags"] = json!([tag.to_string()]);
        let payload = state.world.channel(thread).unwrap();
        state.dispatch_to_listeners("THREAD_UPDATE", payload);
    }

    /// Deletes a whole thread.
    pub fn delete_thread(&self, id: u64) {
        let mut state = self.shared.state();
        let thread = state.world.channels.remove(&id).unwrap();
        state.world.deleted.push(id);
        state.dispatch_to_listeners("THREAD_DELETE", thread);
    }

    /// Deletes a message while no bot is listening.
    pub fn delete_unheard(&self, id: u64) {
        self.shared.state().world.said.remove(&id).unwrap();
    }

    /// Replaces the forum's overwrites. Each is a role, and the permissions that it is allowed and denied.
    pub fn overwrite(&self, overwrites: &[(u64, u64, u64)]) {
        let mut state = self.shared.state();
        let overwrite = |(role, allow, deny): &(u64, u64, u64)| json!({"id": role.to_string(), "type": 0, "allow": allow.to_string(), "deny": deny.to_string()});
        state.world.channels.get_mut(&FORUM).unwrap()["permission_overwrites"] =
            overwrites.iter().map(overwrite).collect();
        let payload = state.world.channels[&FORUM].clone();
        state.dispatch_to_listeners("CHANNEL_UPDATE", payload);
    }

    /// The channels whose messages have been asked for since this was last called.
    pub fn take_histories_read(&self) -> Vec<u64> {
        std::mem::take(&mut self.shared.state().histories_read)
    }
}

impl State {
    fn dispatch_to_listeners(&mut self, event: &'static str, payload: Value) {
        if self.identifies.last().and_then(|identify| identify["intents"].as_u64()).unwrap_or(0)
            & GUILDS_INTENT
            != 0
        {
            self.dispatch(event, payload);
        }
    }
}

impl World {
    pub(super) fn active_threads(&self, guild: &str) -> Value {
        let threads = self.threads(false).filter(|thread| thread["guild_id"] == guild);
        json!({"threads": threads.collect::<Vec<_>>(), "members": []})
    }

    /// The last to be archived first.
    pub(super) fn archived_threads(&self, forum: &str, query: &str) -> Result<Value, String> {
        let time = |text: &str| {
            serenity::all::Timestamp::parse(text).map_err(|_| format!("{text:?} is no ISO 8601 time"))
        };
        let archived = |thread: &Value| time(text(&thread["thread_metadata"]["archive_timestamp"])).ok();
        let before = url::form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "before");
        let before = before.map(|(_, value)| time(&value)).transpose()?;
        let is_listed =
            |thread: &Value| thread["parent_id"] == forum && (before.is_none() || archived(thread) < before);
        let mut threads: Vec<Value> = self.threads(true).filter(is_listed).collect();
        threads.sort_by_key(|thread| std::cmp::Reverse(archived(thread)));
        let has_more = threads.len() > THREADS_PER_PAGE;
        threads.truncate(THREADS_PER_PAGE);
        Ok(json!({"threads": threads, "members": [], "has_more": has_more}))
    }

    /// A thread's count leaves out its opening post.
    pub(super) fn with_counters(&self, mut channel: Value) -> Value {
        if channel["parent_id"].is_string() {
            let messages = self.history(id_of(&channel["id"]), u64::MAX);
            channel["message_count"] = messages.len().saturating_sub(1).into();
            channel["last_message_id"] = messages.first().map_or(Value::Null, |last| last["id"].clone());
        }
        channel
    }

    fn threads(&self, are_archived: bool) -> impl Iterator<Item = Value> {
        let threads = self
            .channels
            .values()
            .filter(move |thread| thread["thread_metadata"]["archived"] == are_archived);
        threads.map(|thread| self.with_counters(thread.clone()))
    }
}
