//! A stand-in for Discord on loopback: a WebSocket gateway and the REST routes that the bot uses.
//!
//! It refuses what Discord would refuse, and any message that could ping. Dropping it fails the
//! test if it had to. When `FOOTNOTE_RECORD_BODIES` names a folder, every request is written there.

mod forums;
mod gateway;
mod invocation;
mod people;
mod reply;
mod rest;
pub mod rules;
pub mod world;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

pub use gateway::Interruption;
pub use invocation::{ADMINISTRATOR, Invocation, MANAGE_GUILD};
pub use reply::Reply;
use world::{Stored, World};

/// The only token that logs in.
pub const TOKEN: &str = "stand-in.bot.token";
/// The bot's application, and its user.
pub const APPLICATION_ID: u64 = 4242;
/// Long enough for the real models on a busy machine. No test measures speed by it.
const PATIENCE: Duration = Duration::from_secs(120);

/// Serves until it is dropped.
pub struct Discord {
    url: String,
    shared: Arc<Shared>,
    _runtime: Runtime,
}

struct Shared {
    gateway_url: String,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The latest of each shard.
    sessions: BTreeMap<u64, gateway::Session>,
    resumes: usize,
    /// Of the day's 1,000, besides those in `identifies`.
    spent_logins: u64,
    identifies: Vec<Value>,
    close_codes: Vec<u16>,
    commands: Option<Vec<Value>>,
    interactions: BTreeMap<u64, Interaction>,
    world: World,
    /// How many of the bot's posts in each channel the test has had.
    read: BTreeMap<u64, usize>,
    /// The status for each coming request on a route, where 200 lets it through.
    planned: BTreeMap<Route, VecDeque<u16>>,
    /// Each time that a channel's messages were asked for.
    histories_read: Vec<u64>,
    violations: Vec<String>,
}

/// A route whose failure a test can plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    /// `GET /gateway`
    Gateway,
    /// `GET /gateway/bot`
    GatewayBot,
    /// `PUT /applications/{id}/commands`
    Register,
    /// The first response to an interaction.
    Callback,
    /// The edit that takes the place of "thinking…".
    EditOriginal,
    /// A message to a channel, a thread or a person.
    Post,
    /// Starting a thread from a message.
    OpenThread,
    /// Renaming, reopening or tagging a thread.
    EditThread,
    /// Looking up a channel.
    Channel,
    /// Reading a thread's messages.
    History,
    /// Listing threads.
    Threads,
    /// Looking up a guild with its roles.
    Guild,
    /// Adding a reaction.
    React,
    /// Downloading an attachment.
    Attachment,
}

struct Interaction {
    sent: Instant,
    kind: u64,
    channel: u64,
    first_response: Option<Value>,
    acknowledged_after: Duration,
    /// The id that its message, form or suggestions are stored under, once there are any.
    message: u64,
}

impl Discord {
    /// Listens on free ports.
    pub fn start() -> Self {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listen = || runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (rest, gateway) = (listen(), listen());
        let url = format!("http://{}", rest.local_addr().unwrap());
        let gateway_url = format!("ws://{}", gateway.local_addr().unwrap());
        let shared = Arc::new(Shared {
            gateway_url,
            state: Mutex::new(State { world: World::new(), ..State::default() }),
            changed: Condvar::new(),
        });
        runtime.spawn(rest::serve(rest, shared.clone()));
        runtime.spawn(gateway::serve(gateway, shared.clone()));
        Self { url, shared, _runtime: runtime }
    }

    /// The value for `FOOTNOTE_DISCORD_URL`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Answers the coming requests on `route` with these statuses, or error codes of Discord's. 200 lets one through.
    pub fn plan(&self, route: Route, statuses: &[u16]) {
        self.shared.state().planned.entry(route).or_default().extend(statuses);
    }

    /// The registered command of this name.
    pub fn command(&self, name: &str) -> Value {
        let commands = self.shared.wait_for("the commands", |state| state.commands.clone());
        commands
            .into_iter()
            .find(|command| command["name"] == name)
            .unwrap_or_else(|| panic!("no command {name}"))
    }

    /// The data of each IDENTIFY so far.
    pub fn identifies(&self) -> Vec<Value> {
        self.shared.state().identifies.clone()
    }

    /// Waits for the bot to close the gateway, and gives its close code.
    pub fn close_code(&self) -> u16 {
        self.shared.wait_for("the gateway to close", |state| state.close_codes.first().copied())
    }

    /// Uses a command, and waits for the reply.
    pub fn invoke(&self, invocation: Invocation) -> Reply {
        self.send(invocation).reply()
    }

    /// Uses a command without waiting.
    pub fn send(&self, invocation: Invocation) -> Pending<'_> {
        self.send_at_once([invocation])[0]
    }

    /// The time to acknowledge them starts at the same moment for all.
    pub fn send_at_once(&self, invocations: impl IntoIterator<Item = Invocation>) -> Vec<Pending<'_>> {
        let commands = self.shared.wait_for("the commands", |state| state.commands.clone());
        let mut state = self.shared.state();
        let mut prepared = Vec::new();
        for (invocation, id) in invocations.into_iter().zip(1000 + state.interactions.len() as u64..) {
            let (kind, channel, message) = (invocation.kind, invocation.channel(), state.world.new_id());
            state.host_attachments(&invocation);
            let payload = invocation.interaction(id, &commands, &state.world);
            // serenity drops what it can't parse in silence, which would look like a hung bot.
            serde_json::from_value::<serenity::all::Interaction>(payload.clone())
                .expect("a valid interaction");
            prepared.push((id, kind, channel, message, payload));
        }
        let (sent, acknowledged_after) = (Instant::now(), Duration::MAX);
        let dispatch = |(id, kind, channel, message, payload)| {
            let interaction =
                Interaction { sent, kind, channel, first_response: None, acknowledged_after, message };
            state.interactions.insert(id, interaction);
            state.dispatch("INTERACTION_CREATE", payload);
            Pending { shared: &self.shared, id }
        };
        prepared.into_iter().map(dispatch).collect()
    }

    /// Waits for the bot's next post in a channel. Responses to interactions are not among them.
    pub fn next_in(&self, channel: u64) -> Reply {
        let read = *self.shared.state().read.entry(channel).and_modify(|read| *read += 1).or_insert(1);
        let post = |state: &State| {
            state.world.posted_in(channel).nth(read - 1).map(|stored| Reply::of(stored, false))
        };
        self.shared.wait_for(&format!("a post in {channel}"), post)
    }

    /// The bot's posts in a channel that [`Self::next_in`] has not given.
    pub fn unread_in(&self, channel: u64) -> Vec<Reply> {
        let state = self.shared.state();
        let unread = state.world.posted_in(channel).skip(state.read.get(&channel).copied().unwrap_or(0));
        unread.map(|stored| Reply::of(stored, false)).collect()
    }

    /// The message as it now is.
    pub fn reread(&self, reply: &Reply) -> Reply {
        Reply::of(&self.shared.state().world.messages[&reply.id()], reply.deferred)
    }

    /// Waits for the bot to change it.
    pub fn edited(&self, reply: &Reply) -> Reply {
        self.shared.wait_for("an edit", |state| {
            let stored = &state.world.messages[&reply.id()];
            (stored.message != reply.message).then(|| Reply::of(stored, reply.deferred))
        })
    }

    /// Waits for the bot to react to this message.
    pub fn reaction_to(&self, message: u64) {
        self.shared.wait_for("a reaction", |state| state.world.reacted_to.contains(&message).then_some(()));
    }

    /// Waits until that part of a channel has this value.
    pub fn expect_of_channel(&self, id: u64, part: &str, value: &Value) {
        self.shared.wait_for(&format!("{part} = {value}"), |state| {
            (state.world.channels[&id][part] == *value).then_some(())
        });
    }
}

impl State {
    fn response_to(&self, interaction: u64) -> Option<&Stored> {
        self.world.messages.get(&self.interactions[&interaction].message)
    }
}

impl Drop for Discord {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let violations = self.shared.state().violations.clone();
            assert!(violations.is_empty(), "Discord would have refused: {violations:#?}");
        }
    }
}

/// An interaction that the bot has been sent.
#[derive(Clone, Copy)]
pub struct Pending<'a> {
    shared: &'a Shared,
    id: u64,
}

impl Pending<'_> {
    /// Waits for the first response, which the stand-in accepts only within 3 s.
    pub fn acknowledged(self) -> Self {
        self.shared
            .wait_for("an acknowledgement", |state| state.interactions[&self.id].first_response.clone());
        self
    }

    /// How long the first response took to arrive.
    pub fn acknowledged_after(&self) -> Duration {
        self.shared.state().interactions[&self.id].acknowledged_after
    }

    /// Whether there is more to see than "thinking…".
    pub fn has_reply(&self) -> bool {
        self.shared.state().response_to(self.id).is_some()
    }

    /// Waits for the message.
    pub fn reply(self) -> Reply {
        self.shared.wait_for("a reply", |state| {
            let first = state.interactions[&self.id].first_response.as_ref()?;
            Some(Reply::of(state.response_to(self.id)?, first["type"] == 5))
        })
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state());
        self.changed.notify_all();
        result
    }

    fn wait_for<T>(&self, what: &str, find: impl Fn(&State) -> Option<T>) -> T {
        let is_early = |state: &mut State| state.violations.is_empty() && find(state).is_none();
        let waited = self.changed.wait_timeout_while(self.state(), PATIENCE, is_early);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        assert!(state.violations.is_empty(), "Discord would have refused: {:#?}", state.violations);
        find(&state).unwrap_or_else(|| panic!("the stand-in waited in vain for {what}"))
    }
}
