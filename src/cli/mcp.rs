//! `footnote mcp`. An agent keeps it running for hours, so it holds the state folder only during a call, and a
//! bot can start or stop beside it.

use std::time::{Duration, Instant};

use backon::Retryable;
use governor::{DefaultDirectRateLimiter, Quota};
use tokio::sync::Mutex;

use super::control::{self, Running};
use super::task::{ControlRequest, Task};
use super::{Output, Printout};
use crate::Error;
use crate::config::{Flags, Settings};
use crate::mcp::{self, Backend, ToolCall};

const RETRY_AFTER: Duration = Duration::from_millis(200);

struct Relay {
    settings: Settings,
    flags: Flags,
    rate: DefaultDirectRateLimiter,
    /// Held while this process has the state folder. It tells whether `--docs` has been read yet.
    has_read_docs: Mutex<bool>,
}

pub(super) async fn run(settings: Settings, flags: &Flags) -> anyhow::Result<()> {
    let rate = DefaultDirectRateLimiter::direct(Quota::per_minute(settings.http.requests_per_minute));
    mcp::over_stdio(Relay { settings, flags: flags.clone(), rate, has_read_docs: Mutex::new(false) }).await
}

impl Backend for Relay {
    async fn call(&self, call: ToolCall) -> Result<String, String> {
        self.rate.check().map_err(|_| crate::http::TOO_MANY_REQUESTS)?;
        let deadline = Instant::now() + self.settings.limits.deadline_seconds.0;
        // Another agent's call has it, or a bot that is starting.
        let is_busy = |error: &anyhow::Error| {
            matches!(error.downcast_ref(), Some(Error::StateLocked(_))) && Instant::now() < deadline
        };
        let attempts = (|| self.attempt(call.clone())).retry(std::iter::repeat(RETRY_AFTER)).when(is_busy);
        let Printout { text, failure, .. } = attempts.await.map_err(|error| format!("{error:#}"))?;
        failure.map_or(Ok(text), Err)
    }
}

impl Relay {
    async fn attempt(&self, call: ToolCall) -> anyhow::Result<Printout> {
        let settings = self.settings.clone();
        let mut request =
            ControlRequest::new(Task::Tool(call), Output { json: true }, &settings, &self.flags)?;
        let mut has_read_docs = self.has_read_docs.lock().await;
        request.is_reload_wanted &= !*has_read_docs;
        if let Some(running) = Running::find(&settings.state())?.filter(|_| !request.is_reload_wanted) {
            drop(has_read_docs);
            return running.send(&request).await;
        }
        control::perform(request, settings).await.inspect(|_| *has_read_docs = true)
    }
}
