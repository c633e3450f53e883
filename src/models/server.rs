//! Calls to an OpenAI-compatible server, with retries inside one deadline.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use backon::Retryable;
use reqwest::StatusCode;
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::time::timeout_at;

use super::health::{Health, Permission};
use super::redaction::without_quotation;
use crate::config::Secret;
use crate::metrics;

const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// How long an asker waits for a server that was down when it was last tried.
const TRIAL_WAIT: Duration = Duration::from_secs(1);
/// One asker's text can cause these, and that must not take the server from the others.
const FAULTS_OF_ONE_REQUEST: [StatusCode; 3] =
    [StatusCode::BAD_REQUEST, StatusCode::PAYLOAD_TOO_LARGE, StatusCode::UNPROCESSABLE_ENTITY];
const QUOTED_ERROR_CHARS: usize = 400;
const TOO_SLOW: &str = "it did not answer in time";

#[derive(Clone)]
pub(super) struct Server {
    client: reqwest::Client,
    url: url::Url,
    health: Arc<Health>,
    runtime: Handle,
    key: Option<Secret>,
}

pub(super) struct Call {
    pub endpoint: Endpoint,
    pub body: Value,
    pub deadline: Instant,
    /// Whether a person is waiting for it.
    pub has_asker: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Endpoint {
    Chat,
    Embeddings,
    Rerank,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Refused(Refusal),
    #[error("it can't be reached: {0:#}")]
    Unreachable(anyhow::Error),
    #[error("its reply is not JSON; check that the URL ends in /v1")]
    NotJson,
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(error.without_url().into())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("it answered {status}: {message}")]
struct Refusal {
    status: StatusCode,
    retry_after: Option<Duration>,
    message: String,
}

/// A call that the server refused, or that never reached it.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(super) struct Unserved {
    cause: String,
    /// The server's reason, if it blames the request. It may quote an asker, so it is never logged.
    pub rejection: Option<String>,
}

impl Unserved {
    fn because(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), rejection: None }
    }
}

impl Server {
    pub(super) fn new(url: &url::Url, key: Option<&Secret>, runtime: Handle) -> anyhow::Result<Self> {
        let client = reqwest::Client::builder().connect_timeout(Duration::from_secs(10)).build()?;
        Ok(Self { client, url: url.clone(), health: Arc::default(), runtime, key: key.cloned() })
    }

    /// Blocks, so it must not be called on an async worker. A reply that `read` refuses is a failed call.
    pub(super) fn post<T: Send + 'static>(
        &self,
        call: Call,
        read: impl FnOnce(&Value) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        ensure!(call.deadline > Instant::now(), Unserved::because("no time was left to ask it"));
        let still_down = |cause: String| anyhow!(Unserved::because(format!("it is down: {cause}")));
        match self.health.permission(Instant::now()) {
            Permission::Call => self.runtime.block_on(self.complete(call, &RETRY_DELAYS, read)),
            Permission::Refused(cause) => Err(still_down(cause)),
            Permission::Try => {
                let given_up = if call.has_asker {
                    call.deadline.min(Instant::now() + TRIAL_WAIT)
                } else {
                    call.deadline
                };
                let server = self.clone();
                // The trial goes on without its asker, so that a server that is back but slow is seen to be back.
                let trial = self.runtime.spawn(async move {
                    let outcome = server.complete(call, &[], read).await;
                    server.health.end_trial();
                    outcome
                });
                let waited = self.runtime.block_on(async { timeout_at(given_up.into(), trial).await });
                waited
                    .map_err(|_| still_down(self.health.outage().unwrap_or_else(|| TOO_SLOW.to_owned())))??
            }
        }
    }

    pub(super) fn is_down(&self) -> bool {
        self.health.outage().is_some() || self.health.rejects_everything()
    }

    /// For a rejection that no other form of the request avoids.
    pub(super) fn count_rejection(&self) {
        self.health.rejected();
    }

    async fn complete<T>(
        &self,
        call: Call,
        delays: &[Duration],
        read: impl FnOnce(&Value) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let (error, retry_after) = match timeout_at(call.deadline.into(), self.attempts(&call, delays)).await
        {
            Ok(Ok(reply)) => {
                count_tokens(call.endpoint, &reply["usage"]);
                match read(&reply) {
                    Ok(result) => {
                        self.health.succeeded();
                        return Ok(result);
                    }
                    Err(error) => (error, None),
                }
            }
            Ok(Err(error)) => {
                let retry_after = refusal_of(&error).and_then(|refusal| refusal.retry_after);
                let is_rejection = refusal_of(&error).is_some_and(blames_the_request);
                let whole = self.describe(&error);
                let cause = match refusal_of(&error) {
                    Some(_) => without_quotation(&whole, &call.body),
                    None => whole.clone(),
                };
                let unserved = Unserved { cause, rejection: is_rejection.then_some(whole) };
                (unserved.into(), retry_after)
            }
            Err(_) => (anyhow!(TOO_SLOW), None),
        };
        metrics::server_failed(match call.endpoint {
            Endpoint::Chat => "llm",
            Endpoint::Embeddings => "embeddings",
            Endpoint::Rerank => "reranker",
        });
        if error.downcast_ref::<Unserved>().is_none_or(|unserved| unserved.rejection.is_none()) {
            self.health.failed(&error.to_string(), retry_after, Instant::now());
        }
        Err(error)
    }

    async fn attempts(&self, call: &Call, delays: &[Duration]) -> Result<Value, Failure> {
        let is_in_time = |wait: &Duration| *wait < call.deadline.saturating_duration_since(Instant::now());
        (|| self.attempt(call.endpoint, &call.body))
            .retry(delays.iter().copied())
            .adjust(|error, usual| wait_before_retry(error, usual?).filter(is_in_time))
            .await
    }

    async fn attempt(&self, endpoint: Endpoint, body: &Value) -> Result<Value, Failure> {
        let route = match endpoint {
            Endpoint::Chat => "chat/completions",
            Endpoint::Embeddings => "embeddings",
            Endpoint::Rerank => "rerank",
        };
        let request = self.client.post(format!("{}/{route}", self.url.as_str().trim_end_matches('/')));
        // Some servers that need no key still refuse a request without the header.
        let key = self.key.as_ref().map_or("none", Secret::expose);
        let response = request.bearer_auth(key).json(body).send().await?;
        if !response.status().is_success() {
            return Err(Failure::Refused(Refusal::read(response).await));
        }
        let reply: Value = serde_json::from_slice(&response.bytes().await?).map_err(|_| Failure::NotJson)?;
        if reply["error"].is_null() && reply[0]["error"].is_null() && reply["object"] != "error" {
            return Ok(reply);
        }
        let message = error_message(&reply).unwrap_or_else(|| "an error".to_owned());
        // A router that has already sent 200 gives the real status as the error's code.
        let code = reply["error"]["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let status = code.and_then(|code| StatusCode::from_u16(code).ok()).unwrap_or(StatusCode::OK);
        Err(Failure::Refused(Refusal { status, retry_after: None, message }))
    }

    fn describe(&self, error: &Failure) -> String {
        let mut text = error.to_string();
        if let Some(key) = self.key.as_ref().filter(|key| !key.expose().is_empty()) {
            text = text.replace(key.expose(), "[key]");
        }
        text.chars().take(QUOTED_ERROR_CHARS).collect()
    }
}

impl Refusal {
    async fn read(response: reqwest::Response) -> Self {
        let status = response.status();
        let seconds =
            response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
        let body = response.text().await.unwrap_or_default();
        let plain = || Some(body.trim().to_owned()).filter(|text| !text.is_empty() && !text.starts_with('<'));
        let message = serde_json::from_str(&body).map_or_else(|_| plain(), |body| error_message(&body));
        let message = message.unwrap_or_else(|| "no reason given".to_owned());
        Self { status, retry_after: seconds.map(Duration::from_secs), message }
    }
}

/// Gemini wraps an error in an array, older vLLM has `message` at the top, FastAPI lists details, and a
/// router puts its provider's words under `metadata`.
fn error_message(body: &Value) -> Option<String> {
    match body {
        Value::String(text) => Some(text.clone()),
        Value::Array(errors) => errors.iter().find_map(error_message),
        Value::Object(_) => {
            let fields = ["error", "errors", "message", "detail", "msg"];
            let message = fields.iter().find_map(|field| error_message(&body[field]))?;
            Some(body["metadata"]["raw"].as_str().map_or(message.clone(), |raw| format!("{message}: {raw}")))
        }
        _ => None,
    }
}

fn refusal_of(error: &Failure) -> Option<&Refusal> {
    let Failure::Refused(refusal) = error else { return None };
    Some(refusal)
}

/// llama.cpp answers a text that is too long with a 500.
fn blames_the_request(refusal: &Refusal) -> bool {
    FAULTS_OF_ONE_REQUEST.contains(&refusal.status) || refusal.message.contains("too large to process")
}

/// `None` when trying again can't help.
fn wait_before_retry(error: &Failure, usual: Duration) -> Option<Duration> {
    if matches!(error, Failure::Unreachable(_)) {
        return Some(usual);
    }
    let Refusal { status, retry_after, .. } =
        refusal_of(error).filter(|refusal| !blames_the_request(refusal))?;
    (status.is_server_error() || *status == StatusCode::TOO_MANY_REQUESTS)
        .then(|| retry_after.unwrap_or(usual))
}

fn count_tokens(endpoint: Endpoint, usage: &Value) {
    let kinds: &[_] = match endpoint {
        Endpoint::Chat => &[("prompt", "prompt_tokens"), ("completion", "completion_tokens")],
        Endpoint::Embeddings => &[("embedding", "prompt_tokens")],
        Endpoint::Rerank => &[("rerank", "total_tokens")],
    };
    for (kind, field) in kinds {
        metrics::used_tokens(kind, usage[field].as_u64().unwrap_or(0));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_shape_of_error_gives_its_reason() {
        for body in [
            json!({"error": {"message": "bad key", "code": 400}}),
            json!([{"error": {"message": "bad key"}}]),
            json!({"object": "error", "message": "bad key"}),
            json!({"error": "bad key"}),
            json!({"detail": [{"loc": ["body"], "msg": "bad key"}]}),
            json!({"error": {"message": "Provider returned error", "metadata": {"raw": "bad key"}}}),
        ] {
            assert!(error_message(&body).is_some_and(|message| message.ends_with("bad key")), "{body}");
        }
    }
}
