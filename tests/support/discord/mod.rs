//! A stand-in for Discord on loopback: a WebSocket gateway and the REST routes that the bot uses.
//!
//! It refuses what Discord would refuse, and any message that could ping. Dropping it fails the
//! test if it had to. When `FOOTNOTE_RECORD_BODIES` names a folder, every request is written there.

mod gateway;
mod invocation;
mod rest;
pub mod rules;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::mpsc;

pub use invocation::{ADMINISTRATOR, Invocation, MANAGE_GUILD};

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
    /// Dispatches for the connected session, as event name and data.
    session: Option<mpsc::UnboundedSender<(&'static str, Value)>>,
    identifies: Vec<Value>,
    close_codes: Vec<u16>,
    commands: Option<Vec<Value>>,
    interactions: BTreeMap<u64, Interaction>,
    /// The status for each coming request on a route, where 200 lets it through.
    planned: BTreeMap<Route, VecDeque<u16>>,
    violations: Vec<String>,
}

/// A route whose failure a test can plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    /// `GET /gateway`
    Gateway,
    /// `PUT /applications/{id}/commands`
    Register,
    /// The first response to an interaction.
    Callback,
    /// The edit that takes the place of "thinking…".
    EditOriginal,
}

struct Interaction {
    sent: Instant,
    first_response: Option<Value>,
    message: Option<Value>,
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
        let shared = Arc::new(Shared { gateway_url, state: Mutex::default(), changed: Condvar::new() });
        runtime.spawn(rest::serve(rest, shared.clone()));
        runtime.spawn(gateway::serve(gateway, shared.clone()));
        Self { url, shared, _runtime: runtime }
    }

    /// The value for `FOOTNOTE_DISCORD_URL`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Answers the coming requests on `route` with these statuses. 200 lets one through.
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
        let commands = self.shared.wait_for("the commands", |state| state.commands.clone());
        let mut state = self.shared.state();
        let id = 1000 + state.interactions.len() as u64;
        let payload = invocation.payload(id, &commands);
        // serenity drops what it can't parse in silence, which would look like a hung bot.
        serde_json::from_value::<serenity::all::Interaction>(payload.clone()).expect("a valid interaction");
        state
            .interactions
            .insert(id, Interaction { sent: Instant::now(), first_response: None, message: None });
        state.session.as_ref().expect("a connected bot").send(("INTERACTION_CREATE", payload)).unwrap();
        Pending { shared: &self.shared, id }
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

    /// Whether there is more to see than "thinking…".
    pub fn has_reply(&self) -> bool {
        self.shared.state().interactions[&self.id].message.is_some()
    }

    /// Waits for the message.
    pub fn reply(self) -> Reply {
        self.shared.wait_for("a reply", |state| {
            let interaction = &state.interactions[&self.id];
            let (first, message) = (interaction.first_response.as_ref()?, interaction.message.as_ref()?);
            Some(Reply {
                private: first["data"]["flags"].as_u64().is_some_and(|flags| flags & 64 != 0),
                deferred: first["type"] == 5,
                content: text(&message["content"]).to_owned(),
                embed: message["embeds"][0].clone(),
            })
        })
    }
}

/// A message as its readers end up seeing it.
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
}

impl Reply {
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
