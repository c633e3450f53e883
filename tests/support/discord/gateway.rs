//! The gateway: HELLO, IDENTIFY, READY, heartbeats, and dispatches with a rising sequence number.

use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;

use super::{APPLICATION_ID, Shared, TOKEN, invocation, text};

const HEARTBEAT: u64 = 1;
const IDENTIFY: u64 = 2;
const HELLO: u64 = 10;
const HEARTBEAT_ACK: u64 = 11;
const AUTHENTICATION_FAILED: u16 = 4004;

pub(super) async fn serve(listener: TcpListener, shared: Arc<Shared>) {
    while let Ok((stream, _)) = listener.accept().await {
        tokio::spawn(session(stream, shared.clone()));
    }
}

async fn session(
    stream: TcpStream,
    shared: Arc<Shared>,
) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let frame = |payload: Value| Message::Text(payload.to_string());
    let mut socket = tokio_tungstenite::accept_async(stream).await?;
    socket.send(frame(json!({"op": HELLO, "d": {"heartbeat_interval": 41_250}}))).await?;
    let (dispatch, mut dispatches) = mpsc::unbounded_channel();
    let mut sequence = 0;
    loop {
        let received = tokio::select! {
            Some((event, data)) = dispatches.recv() => {
                sequence += 1;
                socket.send(frame(json!({"op": 0, "s": sequence, "t": event, "d": data}))).await?;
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
                shared.change(|state| state.identifies.push(payload["d"].clone()));
                if text(&payload["d"]["token"]).trim_start_matches("Bot ") == TOKEN {
                    dispatch.send(("READY", ready(&shared.gateway_url)))?;
                    shared.change(|state| state.session = Some(dispatch.clone()));
                } else {
                    let reason = "Authentication failed.".into();
                    socket.close(Some(CloseFrame { code: AUTHENTICATION_FAILED.into(), reason })).await?;
                }
            }
            _ => {}
        }
    }
}

fn ready(gateway_url: &str) -> Value {
    json!({
        "v": 10,
        "user": invocation::user(APPLICATION_ID, "Footnote"),
        "guilds": [],
        "session_id": "session",
        "resume_gateway_url": gateway_url,
        "application": {"id": APPLICATION_ID.to_string(), "flags": 0},
    })
}
