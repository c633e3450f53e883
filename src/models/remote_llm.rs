//! The LLM on an OpenAI-compatible server.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use anyhow::{bail, ensure};

use super::server::{Call, Endpoint, Server, Unserved};
use super::{Completion, Dialect, Llm, LlmFault, Model, Prompt};
use crate::config;

/// One for each thing that a dialect can learn.
const MOST_ADAPTATIONS: usize = 5;

pub(super) struct RemoteLlm {
    server: Server,
    settings: config::Llm,
    dialect: Mutex<Dialect>,
}

impl RemoteLlm {
    pub(super) fn new(server: Server, settings: &config::Llm) -> Self {
        Self { server, settings: settings.clone(), dialect: Mutex::new(Dialect::new(settings)) }
    }

    fn dialect(&self) -> MutexGuard<'_, Dialect> {
        self.dialect.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn adopt(&self, dialect: Dialect) {
        tracing::info!("the LLM's server is now asked with {dialect:?}");
        *self.dialect() = dialect;
    }
}

impl Model for RemoteLlm {
    fn name(&self) -> String {
        self.settings.model.clone().unwrap_or_default()
    }

    fn is_down(&self) -> bool {
        self.server.is_down()
    }
}

impl Llm for RemoteLlm {
    fn prompt_tokens(&self) -> usize {
        self.dialect().prompt_tokens(&self.settings)
    }

    fn complete(&self, prompt: &Prompt, deadline: Instant) -> anyhow::Result<Completion> {
        let mut adaptations = 0;
        loop {
            let dialect = self.dialect().clone();
            let call = Call {
                endpoint: Endpoint::Chat,
                body: dialect.request(&self.settings, prompt),
                deadline: deadline.min(Instant::now() + self.settings.timeout_seconds.0),
                has_asker: true,
            };
            let outcome = self.server.post(call, Completion::read);
            let unserved = outcome.as_ref().err().and_then(|error| error.downcast_ref::<Unserved>());
            let rejection = unserved.and_then(|unserved| unserved.rejection.clone());
            let (adapted, shrunk) = match (&outcome, &rejection) {
                // A model that lost the start of its prompt rambles, and lacks no room to think.
                (Ok(completion), _) => match dialect.uncut(prompt, completion) {
                    None => (dialect.thinking(completion), None),
                    uncut => (None, uncut),
                },
                (_, Some(reason)) => {
                    (dialect.avoiding(reason), dialect.shrunk(reason, &self.settings, prompt))
                }
                _ => (None, None),
            };
            if let Some(adapted) = adapted.filter(|_| adaptations < MOST_ADAPTATIONS) {
                self.adopt(adapted);
                adaptations += 1;
                continue;
            }
            if let Some(shrunk) = shrunk.filter(|shrunk| *shrunk != dialect) {
                self.adopt(shrunk);
                bail!(LlmFault::TooLong);
            }
            if rejection.is_some() {
                self.server.count_rejection();
            }
            if let Some(unserved) = unserved {
                bail!(LlmFault::Unserved(unserved.to_string()));
            }
            let completion = outcome?;
            ensure!(!completion.text.is_empty(), LlmFault::OutOfTokens);
            return Ok(completion);
        }
    }
}
