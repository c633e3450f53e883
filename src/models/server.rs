//! Calls to an OpenAI-compatible server, with retries inside one deadline.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use reqwest::StatusCode;
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::time::timeout_at;

use super::health::{Health, Permission};
use crate::config::Secret;
use crate::metrics;

const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// How long an asker waits for a server that was down when it was last tried.
const TRIAL_WAIT: Duration = Duration::from_secs(1);
/// One asker's text can cause these, and that must not take the server from the others.
const FAULTS_OF_ONE_REQUEST: [StatusCode; 3] =
    [StatusCode::BAD_REQUEST, StatusCode::PAYLOAD_TOO_LARGE, StatusCode::UNPROCESSABLE_ENTITY];
const QUOTED_ERROR_CHARS: usize = 300;
const TOO_SLOW: &str = "it did not answer in time";

#[derive(Clone)]
pub(super) struct Server {
    client: Arc<Client<OpenAIConfig>>,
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
}

#[derive(Debug, thiserror::Error)]
#[error("it answered {status}: {message}")]
struct Refusal {
    status: StatusCode,
    retry_after: Option<Duration>,
    message: String,
}

impl Server {
    pub(super) fn new(url: &url::Url, key: Option<&Secret>, runtime: Handle) -> anyhow::Result<Self> {
        // Every field is set, or an OPENAI_API_KEY in the environment would go to another provider.
        let config = OpenAIConfig::new()
            .with_api_base(url.as_str().trim_end_matches('/'))
            .with_api_key(key.map_or("none", Secret::expose))
            .with_org_id("")
            .with_project_id("");
        let http = reqwest::Client::builder().connect_timeout(Duration::from_secs(10)).build()?;
        // The stock service obeys any Retry-After, and loses the status when an error's code is a number.
        let client = Client::build(http.clone(), config)
            .with_http_service(tower::service_fn(move |request| send(http.clone(), request)));
        Ok(Self { client: Arc::new(client), health: Arc::default(), runtime, key: key.cloned() })
    }

    /// Blocks, so it must not be called on an async worker. A reply that `read` refuses is a failed call.
    pub(super) fn post<T: Send + 'static>(
        &self,
        call: Call,
        read: impl FnOnce(&Value) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        ensure!(call.deadline > Instant::now(), "no time was left to ask it");
        let still_down = |cause: String| anyhow!("it is down: {cause}");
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
        self.health.outage().is_some()
    }

    async fn complete<T>(
        &self,
        call: Call,
        delays: &[Duration],
        read: impl FnOnce(&Value) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let (error, refusal) = match timeout_at(call.deadline.into(), self.attempts(&call, delays)).await {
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
                let refusal = refusal(&error).map(|refusal| (refusal.status, refusal.retry_after));
                (self.describe(error), refusal)
            }
            Err(_) => (anyhow!(TOO_SLOW), None),
        };
        metrics::server_failed(match call.endpoint {
            Endpoint::Chat => "llm",
            Endpoint::Embeddings => "embeddings",
        });
        if !refusal.is_some_and(|(status, _)| FAULTS_OF_ONE_REQUEST.contains(&status)) {
            self.health.failed(&error.to_string(), refusal.and_then(|(_, wait)| wait), Instant::now());
        }
        Err(error)
    }

    async fn attempts(&self, call: &Call, delays: &[Duration]) -> Result<Value, OpenAIError> {
        let mut delays = delays.iter();
        loop {
            let error = match self.attempt(call.endpoint, &call.body).await {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            match delays.next().and_then(|&delay| wait_before_retry(&error, delay)) {
                Some(wait) if wait < call.deadline.saturating_duration_since(Instant::now()) => {
                    tokio::time::sleep(wait).await
                }
                _ => return Err(error),
            }
        }
    }

    async fn attempt(&self, endpoint: Endpoint, body: &Value) -> Result<Value, OpenAIError> {
        let reply: Value = match endpoint {
            Endpoint::Chat => self.client.chat().create_byot(body).await?,
            Endpoint::Embeddings => self.client.embeddings().create_byot(body).await?,
        };
        if reply["error"].is_null() {
            return Ok(reply);
        }
        let message = error_message(&reply).unwrap_or("an error").to_owned();
        // A router that has already sent 200 gives the real status as the error's code.
        let code = reply["error"]["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let status = code.and_then(|code| StatusCode::from_u16(code).ok()).unwrap_or(StatusCode::OK);
        Err(OpenAIError::Boxed(Box::new(Refusal { status, retry_after: None, message })))
    }

    fn describe(&self, error: OpenAIError) -> anyhow::Error {
        let mut text = match error {
            OpenAIError::JSONDeserialize(..) => {
                "its reply is not JSON; check that the URL ends in /v1".to_owned()
            }
            OpenAIError::Reqwest(error) => format!("it can't be reached: {:#}", anyhow!(error.without_url())),
            other => other.to_string(),
        };
        if let Some(key) = self.key.as_ref().filter(|key| !key.expose().is_empty()) {
            text = text.replace(key.expose(), "[key]");
        }
        anyhow!(text.chars().take(QUOTED_ERROR_CHARS).collect::<String>())
    }
}

async fn send(http: reqwest::Client, request: HttpRequestFactory) -> Result<reqwest::Response, OpenAIError> {
    let response = http.execute(request.build().await?).await?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let retry_after =
        response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
    let body: Value = response.json().await.unwrap_or_default();
    let message = error_message(&body).unwrap_or("no reason given").to_owned();
    Err(OpenAIError::Boxed(Box::new(Refusal {
        status,
        retry_after: retry_after.map(Duration::from_secs),
        message,
    })))
}

fn error_message(body: &Value) -> Option<&str> {
    [&body["error"]["message"], &body["error"], &body["detail"]].into_iter().find_map(Value::as_str)
}

fn refusal(error: &OpenAIError) -> Option<&Refusal> {
    let OpenAIError::Boxed(error) = error else { return None };
    error.downcast_ref()
}

/// `None` when trying again can't help.
fn wait_before_retry(error: &OpenAIError, usual: Duration) -> Option<Duration> {
    if matches!(error, OpenAIError::Reqwest(_)) {
        return Some(usual);
    }
    let Refusal { status, retry_after, .. } = refusal(error)?;
    (status.is_server_error() || *status == StatusCode::TOO_MANY_REQUESTS)
        .then(|| retry_after.unwrap_or(usual))
}

fn count_tokens(endpoint: Endpoint, usage: &Value) {
    let kinds: &[_] = match endpoint {
        Endpoint::Chat => &[("prompt", "prompt_tokens"), ("completion", "completion_tokens")],
        Endpoint::Embeddings => &[("embedding", "prompt_tokens")],
    };
    for (kind, field) in kinds {
        metrics::used_tokens(kind, usage[field].as_u64().unwrap_or(0));
    }
}
