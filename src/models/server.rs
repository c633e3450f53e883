//! Calls to an OpenAI-compatible server, with retries inside one deadline.

use std::time::{Duration, Instant};

use anyhow::anyhow;
use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use reqwest::StatusCode;
use serde_json::Value;
use tokio::runtime::Handle;

use crate::config::Secret;

const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
const QUOTED_ERROR_CHARS: usize = 300;

pub(super) struct Server {
    client: Client<OpenAIConfig>,
    runtime: Handle,
    key: Option<Secret>,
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
        Ok(Self { client, runtime, key: key.cloned() })
    }

    /// Blocks, so it must not be called on an async worker.
    pub(super) fn post(&self, endpoint: Endpoint, body: &Value, deadline: Instant) -> anyhow::Result<Value> {
        let attempts = async {
            let mut delays = RETRY_DELAYS.into_iter();
            loop {
                let error = match self.attempt(endpoint, body).await {
                    Ok(reply) => return Ok(reply),
                    Err(error) => error,
                };
                match delays.next().and_then(|delay| wait_before_retry(&error, delay)) {
                    Some(wait) if wait < deadline.saturating_duration_since(Instant::now()) => {
                        tokio::time::sleep(wait).await
                    }
                    _ => return Err(self.describe(error)),
                }
            }
        };
        let timed = self.runtime.block_on(async { tokio::time::timeout_at(deadline.into(), attempts).await });
        timed.map_err(|_| anyhow!("it did not answer in time"))?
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
        Err(OpenAIError::Boxed(Box::new(Refusal { status: StatusCode::OK, retry_after: None, message })))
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

/// `None` when trying again can't help.
fn wait_before_retry(error: &OpenAIError, usual: Duration) -> Option<Duration> {
    match error {
        OpenAIError::Reqwest(_) => Some(usual),
        OpenAIError::Boxed(error) => {
            let Refusal { status, retry_after, .. } = error.downcast_ref()?;
            (status.is_server_error() || *status == StatusCode::TOO_MANY_REQUESTS)
                .then(|| retry_after.unwrap_or(usual))
        }
        _ => None,
    }
}
