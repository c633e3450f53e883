//! A fake OpenAI-compatible server on loopback: bag-of-words embeddings and a scripted chat model.
//!
//! It runs on its own thread, so it works in synchronous and asynchronous tests alike. Dropping it
//! fails the test if it met a call that was not planned, or if a scripted reply was never asked for.

#[path = "stages.rs"]
pub mod stages;

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};
use stages::{Stage, usual_reply};
use tokio::sync::{oneshot, watch};

const PATIENCE: Duration = Duration::from_secs(60);

/// Serves until it is dropped.
pub struct FakeOpenAi {
    origin: String,
    shared: Arc<Shared>,
    _stop_when_dropped: oneshot::Sender<()>,
}

struct Shared {
    state: Mutex<Records>,
    changed: Condvar,
    /// An embedding request waits while one of its inputs contains this.
    hold: watch::Sender<Option<String>>,
}

#[derive(Default)]
struct Records {
    dimensions: usize,
    embedding_delay: Duration,
    embedding_failure: Option<StatusCode>,
    refuses: Option<fn(&str) -> bool>,
    embedded: Vec<String>,
    held: usize,
    script: HashMap<Stage, VecDeque<Scripted>>,
    falsehoods: Vec<String>,
    chat_requests: Vec<Value>,
    authorizations: Vec<String>,
    unplanned: Vec<String>,
}

/// One planned reply of the chat model.
pub struct Scripted {
    status: StatusCode,
    body: String,
    delay: Duration,
}

impl Scripted {
    /// A whole reply with this text.
    pub fn text(content: &str) -> Self {
        let choice = json!({"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": "stop"});
        let body = json!({"id": "1", "object": "chat.completion", "created": 0, "model": "fake", "choices": [choice]});
        Self::raw(200, &body.to_string())
    }

    /// Any status and body, valid or not.
    pub fn raw(status: u16, body: &str) -> Self {
        Self { status: StatusCode::from_u16(status).unwrap(), body: body.to_owned(), delay: Duration::ZERO }
    }

    /// Sends it only after this long.
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }
}

impl FakeOpenAi {
    /// Listens on a free port.
    pub fn start() -> Self {
        let state = Mutex::new(Records { dimensions: 768, ..Records::default() });
        let shared = Arc::new(Shared { state, changed: Condvar::new(), hold: watch::Sender::new(None) });
        let routes = Router::new()
            .route("/v1/embeddings", post(embed))
            .route("/v1/chat/completions", post(chat))
            .fallback(unknown_route)
            .with_state(shared.clone());
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                tokio::spawn(
                    axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), routes).into_future(),
                );
                stopped.await.ok();
            });
        });
        Self { origin, shared, _stop_when_dropped: stop }
    }

    /// The base URL, with `/v1`.
    pub fn url(&self) -> String {
        format!("{}/v1", self.origin)
    }

    /// Every text embedded so far, questions included, in order.
    pub fn embedded(&self) -> Vec<String> {
        self.shared.records().embedded.clone()
    }

    /// The texts embedded since this was last called.
    pub fn take_embedded(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.records().embedded)
    }

    /// The size of the vectors, 768 at first.
    pub fn set_dimensions(&self, dimensions: usize) {
        self.shared.records().dimensions = dimensions;
    }

    /// Delays each embedding request.
    pub fn slow_embeddings(&self, delay: Duration) {
        self.shared.records().embedding_delay = delay;
    }

    /// Answers embedding requests with this status, or properly again with `None`.
    pub fn fail_embeddings(&self, status: Option<u16>) {
        self.shared.records().embedding_failure = status.map(|status| StatusCode::from_u16(status).unwrap());
    }

    /// Turns down each embedding request with such a text in it.
    pub fn refuse_texts(&self, is_refused: fn(&str) -> bool) {
        self.shared.records().refuses = Some(is_refused);
    }

    /// Holds each embedding request that contains `text` until [`Self::release`]. `""` holds them all.
    pub fn hold(&self, text: &str) {
        self.shared.hold.send_replace(Some(text.to_owned()));
    }

    /// Waits until this many requests are being held.
    pub fn wait_until_held(&self, requests: usize) {
        self.wait_for("embedding requests to hold", |records| records.held >= requests);
    }

    /// Lets the held requests through, and holds no more.
    pub fn release(&self) {
        self.shared.hold.send_replace(None);
        self.shared.records().held = 0;
    }

    /// Plans the chat model's next draft. It understands and checks without being told how.
    pub fn reply(&self, content: &str) {
        self.script(Scripted::text(content));
    }

    /// Plans a next reply that may be slow or broken.
    pub fn script(&self, reply: Scripted) {
        self.script_for(Stage::Write, reply);
    }

    /// Plans the next reply to this kind of request.
    pub fn script_for(&self, stage: Stage, reply: Scripted) {
        self.shared.records().script.entry(stage).or_default().push_back(reply);
    }

    /// Has the check find fault with every statement that holds this text.
    pub fn reject(&self, text: &str) {
        self.shared.records().falsehoods.push(text.to_owned());
    }

    /// The body of every chat request so far.
    pub fn chat_requests(&self) -> Vec<Value> {
        self.shared.records().chat_requests.clone()
    }

    /// Waits until this many have arrived in all.
    pub fn wait_for_chat_requests(&self, count: usize) {
        self.wait_for("chat requests", |records| records.chat_requests.len() >= count);
    }

    /// The `Authorization` header of every request that had one.
    pub fn authorizations(&self) -> Vec<String> {
        self.shared.records().authorizations.clone()
    }

    fn wait_for(&self, what: &str, done: impl Fn(&Records) -> bool) {
        let waited =
            self.shared.changed.wait_timeout_while(self.shared.records(), PATIENCE, |records| !done(records));
        let timed_out = waited.unwrap_or_else(PoisonError::into_inner).1.timed_out();
        assert!(!timed_out, "the fake OpenAI server waited in vain for {what}");
    }
}

impl Drop for FakeOpenAi {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let records = self.shared.records();
            assert!(records.unplanned.is_empty(), "unplanned calls: {:#?}", records.unplanned);
            let unasked = records.script.values().flatten().count();
            assert!(unasked == 0, "{unasked} scripted replies were never asked for");
        }
    }
}

impl Shared {
    fn records(&self) -> MutexGuard<'_, Records> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn record<T>(&self, change: impl FnOnce(&mut Records) -> T) -> T {
        let result = change(&mut self.records());
        self.changed.notify_all();
        result
    }

    fn note_authorization(&self, headers: &HeaderMap) {
        let value = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        self.records().authorizations.extend(value.map(str::to_owned));
    }
}

async fn embed(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    shared.note_authorization(&headers);
    let inputs: Vec<String> = match &request["input"] {
        Value::String(input) => vec![input.clone()],
        inputs => serde_json::from_value(inputs.clone()).unwrap_or_default(),
    };
    if inputs.is_empty() || inputs.iter().any(String::is_empty) {
        return refusal(StatusCode::BAD_REQUEST, "input must not be empty");
    }
    let is_held =
        |hold: &Option<String>| hold.iter().any(|text| inputs.iter().any(|input| input.contains(text)));
    let mut hold = shared.hold.subscribe();
    if is_held(&hold.borrow()) {
        shared.record(|records| records.held += 1);
    }
    hold.wait_for(|hold| !is_held(hold)).await.ok();
    let delay = shared.records().embedding_delay;
    tokio::time::sleep(delay).await;

    let mut records = shared.records();
    if let Some(status) = records.embedding_failure {
        return refusal(status, "the embedding model is out of order");
    }
    if records.refuses.is_some_and(|is_refused| inputs.iter().any(|input| is_refused(input))) {
        return refusal(StatusCode::PAYLOAD_TOO_LARGE, "the input can't be taken");
    }
    let vectors = inputs.iter().map(|input| bag_of_words(input, records.dimensions));
    let data: Vec<_> = vectors
        .enumerate()
        .map(|(index, vector)| json!({"object": "embedding", "index": index, "embedding": vector}))
        .collect();
    records.embedded.extend(inputs);
    let usage = json!({"prompt_tokens": 0, "total_tokens": 0});
    Json(json!({"object": "list", "model": request["model"], "data": data, "usage": usage})).into_response()
}

/// A unit vector. Two texts' cosine is about their shared words over the geometric mean of their
/// word counts, where a word counts once and the commonest English words not at all.
pub fn bag_of_words(text: &str, dimensions: usize) -> Vec<f32> {
    const COMMON: &str = "a an and are by can do does for how i in is it of on or the to what which with";
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words: BTreeSet<_> =
        words.filter(|word| !word.is_empty() && !COMMON.split(' ').any(|common| common == *word)).collect();
    let mut vector = vec![0.0_f32; dimensions];
    // A real model never gives the zero vector.
    vector[0] = 0.01;
    for word in words {
        let [low, high, ..] = *blake3::hash(word.as_bytes()).as_bytes();
        vector[usize::from(u16::from_le_bytes([low, high])) % dimensions] += 1.0;
    }
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.iter().map(|value| value / length).collect()
}

async fn chat(State(shared): State<Arc<Shared>>, headers: HeaderMap, Json(request): Json<Value>) -> Response {
    shared.note_authorization(&headers);
    let planned = shared.record(|records| {
        let scripted = records.script.entry(Stage::of(&request)).or_default().pop_front();
        let planned = scripted.or_else(|| Some(Scripted::text(&usual_reply(&request, &records.falsehoods)?)));
        if planned.is_none() {
            records.unplanned.push(request.to_string());
        }
        records.chat_requests.push(request);
        planned
    });
    let Some(reply) = planned else { return refusal(StatusCode::BAD_REQUEST, "this call was not planned") };
    tokio::time::sleep(reply.delay).await;
    (reply.status, [(header::CONTENT_TYPE, "application/json")], reply.body).into_response()
}

async fn unknown_route(State(shared): State<Arc<Shared>>, method: Method, uri: Uri) -> Response {
    shared.record(|records| records.unplanned.push(format!("{method} {uri}")));
    refusal(StatusCode::NOT_FOUND, "no such route")
}

fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({"error": {"message": message, "type": "fake_error", "param": null, "code": null}})))
        .into_response()
}
