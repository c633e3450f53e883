//! A stand-in for GitHub on loopback: one repository, through the REST and GraphQL APIs of an Enterprise Server.
//!
//! Dropping it fails the test if it met a request that it doesn't know. When `FOOTNOTE_RECORD_GITHUB` names a
//! folder, every exchange is written there, for `.ci/check_github.py` to hold to GitHub's schemas.

mod graphql;
mod repository;
mod rest;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use chrono::TimeDelta;
use serde_json::{Value, json};
use tokio::sync::oneshot;

pub use repository::{Comment, Kind, Release, Repository, Thread};

/// The only one that it takes.
pub const TOKEN: &str = "a-token-for-the-stand-in";

/// Serves `team/app` until it is dropped.
pub struct GitHub {
    server: Arc<Mutex<Server>>,
    _stop_when_dropped: oneshot::Sender<()>,
}

/// What it does instead of answering.
#[derive(Clone)]
pub enum Fault {
    /// A 503.
    Outage,
    /// The hourly limit, which ends after so many seconds.
    PrimaryLimit(i64),
    /// With the seconds of its `retry-after`, if it has one.
    SecondaryLimit(Option<u64>),
    /// The token lacks a permission.
    Forbidden,
    /// To the same path on this origin.
    Redirect(String),
}

struct Server {
    repository: Repository,
    /// The fault, what a request must contain to meet it, and how many such requests get through first.
    fault: Option<(Fault, String, usize)>,
    requests: Vec<String>,
    unplanned: Vec<String>,
}

struct Answer {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Value,
}

impl GitHub {
    /// Listens on a free port.
    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let repository = Repository::new(format!("http://{}", listener.local_addr().unwrap()));
        let server = Server { repository, fault: None, requests: Vec::new(), unplanned: Vec::new() };
        let server = Arc::new(Mutex::new(server));
        let routes = Router::new().fallback(serve).with_state(server.clone());
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                tokio::spawn(axum::serve(listener, routes).into_future());
                stopped.await.ok();
            });
        });
        Self { server, _stop_when_dropped: stop }
    }

    /// Its scheme, host and port.
    pub fn origin(&self) -> String {
        self.change(|repository| repository.origin.clone())
    }

    /// Changes the repository as it is told to, and no time with it.
    pub fn change<T>(&self, change: impl FnOnce(&mut Repository) -> T) -> T {
        change(&mut lock(&self.server).repository)
    }

    /// Changes a thread, and notes that it was updated.
    pub fn update(&self, number: u64, change: impl FnOnce(&mut Thread)) {
        self.change(|repository| {
            let now = repository.now;
            change(repository.thread(number));
            repository.thread(number).updated = now;
        });
    }

    /// Moves its clock on.
    pub fn pass_days(&self, days: i64) {
        self.change(|repository| repository.now += TimeDelta::days(days));
    }

    /// Lets so many requests that contain `part` through, and meets the rest of them with the fault.
    pub fn fail(&self, part: &str, after: usize, fault: Fault) {
        lock(&self.server).fault = Some((fault, part.to_owned(), after));
    }

    /// Ends the fault.
    pub fn recover(&self) {
        lock(&self.server).fault = None;
    }

    /// The path and query of each request since this was last called.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.server).requests)
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let unplanned = &lock(&self.server).unplanned;
            assert!(unplanned.is_empty(), "unplanned requests: {unplanned:#?}");
        }
    }
}

fn lock(server: &Mutex<Server>) -> MutexGuard<'_, Server> {
    server.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn serve(
    State(server): State<Arc<Mutex<Server>>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let mut server = lock(&server);
    server.repository.now += TimeDelta::seconds(1);
    server.requests.push(uri.to_string());
    let request = serde_json::from_str(&body).unwrap_or(Value::Null);
    let Some(answer) = server.answer(&method, &uri, &headers, &request) else {
        server.unplanned.push(format!("{method} {uri} {body}"));
        return StatusCode::NOT_IMPLEMENTED.into_response();
    };
    record(&uri, &request, &answer);
    let mut response =
        (StatusCode::from_u16(answer.status).unwrap(), axum::Json(answer.body)).into_response();
    let date = server.repository.now.format("%a, %d %b %Y %H:%M:%S GMT").to_string();
    for (name, value) in answer.headers.into_iter().chain([("date", date)]) {
        response.headers_mut().insert(name, value.parse().unwrap());
    }
    response
}

impl Server {
    fn answer(&mut self, method: &Method, uri: &Uri, headers: &HeaderMap, request: &Value) -> Option<Answer> {
        headers.get(header::USER_AGENT)?;
        let is_graphql = method == Method::POST && uri.path() == "/api/graphql";
        let authorization = headers.get(header::AUTHORIZATION);
        if authorization.map_or(is_graphql, |given| *given != format!("Bearer {TOKEN}")) {
            return Some(Answer::error(401, "Bad credentials"));
        }
        if let Some((fault, part, after)) = &mut self.fault
            && uri.to_string().contains(part.as_str())
        {
            match after.checked_sub(1) {
                Some(left) => *after = left,
                None => return Some(fault.answer(uri, is_graphql, self.repository.now.timestamp())),
            }
        }
        match *method {
            _ if is_graphql => graphql::answer(&self.repository, request),
            Method::GET => rest::answer(&self.repository, uri),
            _ => None,
        }
    }
}

impl Fault {
    fn answer(&self, uri: &Uri, is_graphql: bool, now: i64) -> Answer {
        let refusal = |kind: &str, message: &str| match is_graphql {
            true => Answer::ok(json!({"errors": [{"type": kind, "message": message}]})),
            false => Answer::error(403, message),
        };
        match self {
            Self::Outage => Answer::error(503, "No server is available"),
            Self::PrimaryLimit(seconds) => refusal("RATE_LIMITED", "API rate limit exceeded")
                .with("x-ratelimit-remaining", Some(0))
                .with("x-ratelimit-reset", Some(now + seconds)),
            Self::SecondaryLimit(seconds) => {
                Answer::error(403, "You have exceeded a secondary rate limit").with("retry-after", *seconds)
            }
            Self::Forbidden => refusal("FORBIDDEN", "Resource not accessible by personal access token"),
            Self::Redirect(origin) => Answer::moved(&format!("{origin}{uri}")),
        }
    }
}

impl Answer {
    fn ok(body: Value) -> Self {
        Self { status: 200, headers: Vec::new(), body }
    }

    fn error(status: u16, message: &str) -> Self {
        Self { status, ..Self::ok(json!({"message": message})) }
    }

    fn moved(to: &str) -> Self {
        Self::error(301, "Moved Permanently").with("location", Some(to))
    }

    fn with(mut self, name: &'static str, value: Option<impl ToString>) -> Self {
        self.headers.extend(value.map(|value| (name, value.to_string())));
        self
    }
}

fn record(uri: &Uri, request: &Value, answer: &Answer) {
    let Some(folder) = std::env::var_os("FOOTNOTE_RECORD_GITHUB").filter(|folder| !folder.is_empty()) else {
        return;
    };
    std::fs::create_dir_all(&folder).unwrap();
    let (file, _) = tempfile::Builder::new()
        .prefix("exchange-")
        .suffix(".json")
        .tempfile_in(folder)
        .unwrap()
        .keep()
        .unwrap();
    let exchange = json!({
        "path": rest::documented_path(uri),
        "query": uri.query(),
        "request": request,
        "status": answer.status,
        "response": answer.body,
    });
    serde_json::to_writer(std::io::BufWriter::new(file), &exchange).unwrap();
}
