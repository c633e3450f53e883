//! An HTTP server on loopback that can break the protocol, which one built on axum won't.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;

use crate::openai::bag_of_words;
use crate::openai::stages::usual_reply;

pub struct Faulty {
    pub origin: String,
    shared: Arc<Mutex<Shared>>,
    _runtime: Runtime,
}

struct Shared {
    behave: Box<dyn FnMut(&Request) -> Act + Send>,
    requests: Vec<Request>,
}

#[derive(Clone)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

#[derive(Clone)]
pub enum Act {
    /// Sends these bytes, whole reply or not, and closes the connection.
    Send(Vec<u8>),
    Late(Duration, Box<Act>),
    Hang,
    Reset,
}

impl Act {
    pub fn reply(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Self {
        let length = body.as_ref().len();
        let head =
            format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n");
        Self::Send([head.as_bytes(), body.as_ref()].concat())
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::reply(status, "", body.to_string())
    }

    pub fn chat(content: &str, finish_reason: &str) -> Self {
        let choice = json!({"message": {"content": content}, "finish_reason": finish_reason});
        Self::json(200, json!({"choices": [choice], "usage": {"prompt_tokens": 70, "completion_tokens": 9}}))
    }

    /// As an LLM that understands and checks, and writes this draft.
    pub fn capable(request: &Request, draft: &str) -> Self {
        Self::chat(&usual_reply(&request.body, &[]).unwrap_or_else(|| draft.to_owned()), "stop")
    }

    /// The embeddings that `request` asks for, after `spoil` has had its way with them.
    pub fn vectors(request: &Request, spoil: impl Fn(&mut Vec<Vec<f32>>)) -> Self {
        let inputs = request.body["input"].as_array().unwrap().iter();
        let mut vectors = inputs.map(|input| bag_of_words(input.as_str().unwrap(), 768)).collect();
        spoil(&mut vectors);
        let data: Vec<_> = vectors.iter().map(|vector| json!({"embedding": vector})).collect();
        Self::json(200, json!({"data": data}))
    }

    pub fn without_last(self, bytes: usize) -> Self {
        let Self::Send(whole) = self else { panic!("nothing is sent") };
        Self::Send(whole[..whole.len() - bytes].to_vec())
    }
}

impl Faulty {
    pub fn start(behave: impl FnMut(&Request) -> Act + Send + 'static) -> Self {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let shared = Arc::new(Mutex::new(Shared { behave: Box::new(behave), requests: Vec::new() }));
        let for_connections = shared.clone();
        runtime.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(serve(stream, for_connections.clone()));
            }
        });
        Self { origin, shared, _runtime: runtime }
    }

    pub fn always(act: Act) -> Self {
        Self::start(move |_| act.clone())
    }

    pub fn url(&self) -> String {
        format!("{}/v1", self.origin)
    }

    pub fn behave(&self, behave: impl FnMut(&Request) -> Act + Send + 'static) {
        self.shared.lock().unwrap().behave = Box::new(behave);
    }

    pub fn requests(&self) -> Vec<Request> {
        self.shared.lock().unwrap().requests.clone()
    }
}

async fn serve(stream: TcpStream, shared: Arc<Mutex<Shared>>) -> std::io::Result<()> {
    let (mut stream, mut head) = (BufReader::new(stream), String::new());
    while stream.read_line(&mut head).await? > "\r\n".len() {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    stream.read_exact(&mut body).await?;
    let request = Request { head, body: serde_json::from_slice(&body).unwrap_or_default() };
    let mut act = {
        let mut shared = shared.lock().unwrap();
        shared.requests.push(request.clone());
        (shared.behave)(&request)
    };
    loop {
        match act {
            Act::Send(bytes) => return stream.write_all(&bytes).await,
            Act::Late(delay, then) => {
                tokio::time::sleep(delay).await;
                act = *then;
            }
            Act::Hang => std::future::pending().await,
            Act::Reset => return stream.get_ref().set_zero_linger(),
        }
    }
}
