//! The gateway: a session for each shard, whose dispatches are kept so that it can be resumed.

use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;

use super::world::{GUILD, id_of};
use super::{APPLICATION_ID, Discord, Shared, State, TOKEN, invocation, text};

const HEARTBEAT: u64 = 1;
const IDENTIFY: u64 = 2;
const RESUME: u64 = 6;
const RECONNECT: u64 = 7;
const HELLO: u64 = 10;
const HEARTBEAT_ACK: u64 = 11;
const AUTHENTICATION_FAILED: u16 = 4004;

/// `None` cuts the connection.
type Connection = mpsc::UnboundedSender<Option<Message>>;

pub(super) struct Session {
    shards: u64,
    dispatched: Vec<Message>,
    connection: Option<Connection>,
}

/// A way for a connection to end.
#[derive(Debug, Clone, Copy)]
pub enum Interruption {
    /// Without a word.
    Cut,
    /// With this close code.
    Close(u16),
    /// Discord asks the bot to reconnect.
    Reconnect,
}

impl Discord {
    /// Ends every connection. What happens until the bot resumes is sent to it then.
    pub fn interrupt(&self, how: Interruption) {
        for connection in
            self.shared.state().sessions.values_mut().filter_map(|session| session.connection.take())
        {
            let last = match how {
                Interruption::Cut => None,
                Interruption::Close(code) => Some(close(code)),
                Interruption::Reconnect => Some(frame(json!({"op": RECONNECT}))),
            };
            connection.send(last).unwrap();
        }
    }

    /// How many times a session has been resumed.
    pub fn resumes(&self) -> usize {
        self.shared.state().resumes
    }

    /// How many of the day's 1,000 logins other processes have used.
    pub fn set_spent_logins(&self, count: u64) {
        self.shared.state().spent_logins = count;
    }
}

impl State {
    /// To the shard of the event's guild.
    pub(super) fn dispatch(&mut self, event: &'static str, payload: Value) {
        let guild = if payload["guild_id"].is_null() { 0 } else { id_of(&payload["guild_id"]) };
        let found =
            self.sessions.iter_mut().find(|(shard, session)| (guild >> 22) % session.shards == **shard);
        found.expect("a bot on that guild's shard").1.dispatch(event, payload);
    }

    fn identify(&mut self, data: &Value, connection: &Connection, gateway_url: &str) {
        self.identifies.push(data.clone());
        if text(&data["token"]).trim_start_matches("Bot ") != TOKEN {
            connection.send(Some(close(AUTHENTICATION_FAILED))).ok();
            return;
        }
        let [shard, shards] = [0, 1].map(|part| data["shard"][part].as_u64().expect("a shard"));
        let mut session = Session { shards, dispatched: Vec::new(), connection: Some(connection.clone()) };
        session.dispatch("READY", ready(gateway_url, shard, shards));
        self.sessions.insert(shard, session);
    }

    fn resume(&mut self, data: &Value, connection: &Connection) {
        let session = text(&data["session_id"]).parse().ok().and_then(|shard| self.sessions.get_mut(&shard));
        let session = session.expect("a known session");
        for missed in
            session.dispatched.iter().skip(data["seq"].as_u64().expect("a sequence number") as usize)
        {
            connection.send(Some(missed.clone())).ok();
        }
        session.connection = Some(connection.clone());
        session.dispatch("RESUMED", json!({}));
        self.resumes += 1;
    }
}

impl Session {
    fn dispatch(&mut self, event: &str, data: Value) {
        let message = frame(json!({"op": 0, "s": self.dispatched.len() + 1, "t": event, "d": data}));
        self.dispatched.push(message.clone());
        if let Some(connection) = &self.connection {
            connection.send(Some(message)).ok();
        }
    }
}

pub(super) async fn serve(listener: TcpListener, shared: Arc<Shared>) {
    while let Ok((stream, _)) = listener.accept().await {
        tokio::spawn(converse(stream, shared.clone()));
    }
}

async fn converse(
    stream: TcpStream,
    shared: Arc<Shared>,
) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    stream.set_nodelay(true)?;
    let mut socket = tokio_tungstenite::accept_async(stream).await?;
    socket.send(frame(json!({"op": HELLO, "d": {"heartbeat_interval": 41_250}}))).await?;
    let (connection, mut outgoing) = mpsc::unbounded_channel();
    loop {
        let received = tokio::select! {
            Some(message) = outgoing.recv() => {
                let Some(message) = message else { return Ok(()) };
                socket.send(message).await?;
                continue;
            }
            received = socket.next() => received,
        };
        let payload: Value = match received.transpose()? {
            Some(Message::Text(text)) => serde_json::from_str(&text)?,
            Some(Message::Close(close)) => {
                shared.change(|state| state.close_codes.extend(close.map(|close| u16::from(close.code))));
                continue;
            }
            Some(_) => continue,
            None => return Ok(()),
        };
        match payload["op"].as_u64() {
            Some(HEARTBEAT) => socket.send(frame(json!({"op": HEARTBEAT_ACK}))).await?,
            Some(IDENTIFY) => {
                shared.change(|state| state.identify(&payload["d"], &connection, &shared.gateway_url))
            }
            Some(RESUME) => shared.change(|state| state.resume(&payload["d"], &connection)),
            _ => {}
        }
    }
}

fn frame(payload: Value) -> Message {
    Message::Text(payload.to_string())
}

fn close(code: u16) -> Message {
    Message::Close(Some(CloseFrame { code: code.into(), reason: "".into() }))
}

fn ready(gateway_url: &str, shard: u64, shards: u64) -> Value {
    let guilds = [GUILD].into_iter().filter(|guild| (guild >> 22) % shards == shard);
    json!({
        "v": 10,
        "user": invocation::user(APPLICATION_ID, "Footnote"),
        "guilds": guilds.map(|id| json!({"id": id.to_string(), "unavailable": true})).collect::<Vec<_>>(),
        "session_id": shard.to_string(),
        "resume_gateway_url": gateway_url,
        "application": {"id": APPLICATION_ID.to_string(), "flags": 0},
    })
}
