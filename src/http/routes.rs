//! Turns each request into an engine call.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};

use super::guard::{Body, needs_token};
use super::{Api, Phase, Refusal};
use crate::locale::Language;
use crate::message::{Message, with_earlier};
use crate::{Engine, Error, ReloadReport, Reply, Verdict, metrics};

type Shared = State<Arc<Api>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a `question`")]
pub(super) struct Question {
    question: String,
    earlier: Option<String>,
    history: Option<Vec<String>>,
    language: Option<String>,
    collection: Option<String>,
}

pub(super) async fn ask(State(api): Shared, Body(body): Body<Question>) -> Result<Json<Reply>, Refusal> {
    let engine = api.engine(body.collection)?;
    if let Some(earlier) = &body.earlier {
        engine.settings().limits.admissible(&earlier.as_str().into())?;
    }
    let history = with_earlier(body.history.unwrap_or_default(), body.earlier);
    let language = language(engine, body.language)?;
    Ok(Json(
        engine
            .admit(Message::from(body.question.as_str()).following(&history), Default::default())?
            .ask(language)
            .await?,
    ))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a `claim`")]
pub(super) struct Claim {
    claim: String,
    language: Option<String>,
    collection: Option<String>,
}

pub(super) async fn verify(State(api): Shared, Body(body): Body<Claim>) -> Result<Json<Verdict>, Refusal> {
    let engine = api.engine(body.collection)?;
    let language = language(engine, body.language)?;
    Ok(Json(engine.admit(body.claim.as_str(), Default::default())?.verify(language).await?))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a `query`")]
pub(super) struct Query {
    query: String,
    limit: Option<usize>,
    collection: Option<String>,
}

pub(super) async fn search(State(api): Shared, Body(body): Body<Query>) -> Result<Json<Value>, Refusal> {
    let limit = Some(body.limit.unwrap_or(5)).filter(|limit| (1..=20).contains(limit));
    let limit = limit.ok_or_else(|| Refusal::bad_request("`limit` must be from 1 to 20"))?;
    Ok(Json(
        json!({ "results": api.engine(body.collection)?.admit(body.query.as_str(), Default::default())?.search(limit).await? }),
    ))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub(super) struct Reload {
    #[serde(default)]
    force: bool,
    collection: Option<String>,
}

/// Nobody watches a pipeline, so it can't drop many pages unless it says so.
pub(super) async fn reload(
    State(api): Shared,
    Body(body): Body<Reload>,
) -> Result<Json<ReloadReport>, Refusal> {
    if !api.guard.has_token() {
        return Err(needs_token("a reload"));
    }
    let engine = api.engine(body.collection)?.clone();
    let place = api.reloads.clone().try_acquire_owned().map_err(|_| Error::ReloadInProgress)?;
    // A reload outlives a client that hangs up, and so must its place.
    let reloading = tokio::spawn(async move {
        let _place = place;
        let done = if body.force { engine.reload().await } else { engine.refresh().await };
        done.inspect(ReloadReport::log)
    });
    match reloading.await.map_err(|fault| Error::Other(fault.to_string()))? {
        Ok(done) if done.problems.is_empty() => Ok(Json(done)),
        Ok(done) => Err(Refusal::source_failed(done.problems.join("\n"), Some(done))),
        // Whoever holds the token may know the cause.
        Err(Error::Other(cause)) => Err(Refusal::source_failed(cause, None)),
        Err(error) => Err(error.into()),
    }
}

pub(super) async fn health(State(api): Shared) -> (StatusCode, &'static str) {
    if *api.can_write.borrow() {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "the state folder can't be written; make room, then restart\n")
    }
}

pub(super) async fn readiness(State(api): Shared) -> (StatusCode, &'static str) {
    let unready = match *api.phase.borrow() {
        Phase::Ready => return (StatusCode::OK, "ok\n"),
        Phase::Starting => "indexing, or loading the models\n",
        Phase::Offline => "not connected to Discord\n",
        Phase::Stopping => "shutting down\n",
    };
    (StatusCode::SERVICE_UNAVAILABLE, unready)
}

pub(super) async fn metrics(State(api): Shared) -> impl IntoResponse {
    let text = metrics::render(api.engines.iter().map(Engine::gauges));
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
}

pub(super) async fn description() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], include_str!("../../data/openapi.json"))
}

pub(super) async fn unknown() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "not_found", "there is no such route; /openapi.json lists them")
}

pub(super) async fn wrong_method() -> Refusal {
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "bad_request", "use POST under /v1, and GET elsewhere")
}

impl Api {
    fn engine(&self, collection: Option<String>) -> Result<&Engine, Refusal> {
        if *self.phase.borrow() == Phase::Starting {
            return Err(Refusal::not_ready("Footnote is still indexing, or loading its models"));
        }
        let found = match (&collection, &self.engines[..]) {
            (None, [only]) => Some(only),
            (None, all) => all.iter().find(|engine| engine.settings().is_default_collection()),
            (Some(name), all) => all.iter().find(|engine| engine.settings().collection() == name),
        };
        found.ok_or_else(|| {
            let names: Vec<_> = self.engines.iter().map(|engine| engine.settings().collection()).collect();
            let message = format!("`collection` must be one of: {}", names.join(", "));
            Refusal::new(StatusCode::NOT_FOUND, "not_found", message)
        })
    }
}

fn language(engine: &Engine, tag: Option<String>) -> Result<Language, Refusal> {
    let Some(tag) = tag else { return Ok(engine.settings().reply_language()) };
    Language::from_tag(&tag)
        .ok_or_else(|| Refusal::bad_request("`language` must be a language code, such as en or pt-BR"))
}
