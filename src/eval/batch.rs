//! An LLM that is a pair of files in OpenAI's batch format: requests go to one, and replies come from the other.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use anyhow::{Context, bail};
use serde_json::{Value, json};

use super::set::json_lines;
use crate::config;
use crate::models::{Completion, Dialect, Llm, Model, Prompt};

pub(crate) struct Batch {
    replies: HashMap<String, Value>,
    pending: Mutex<Pending>,
}

#[derive(Default)]
struct Pending {
    requests: Vec<Value>,
    /// A case's later requests depend on the reply that is missing, so they wait for the next round.
    is_case_waiting: bool,
}

impl Batch {
    pub(crate) fn new(reply_files: &[PathBuf]) -> anyhow::Result<Self> {
        let reply = |mut line: Value| {
            let id = line["custom_id"]
                .as_str()
                .context("it has no custom_id, as a batch's output must")?
                .to_owned();
            anyhow::ensure!(
                line.get("response").is_some(),
                "it has no response; is this the file of requests?"
            );
            Ok((id, line["response"].get_mut("body").map(Value::take).unwrap_or_default()))
        };
        let mut replies = HashMap::new();
        for file in reply_files {
            replies.extend(json_lines(file, reply)?);
        }
        Ok(Self { replies, pending: Mutex::default() })
    }

    pub(crate) fn llm(self: &Arc<Self>, settings: &config::Llm) -> anyhow::Result<Arc<dyn Llm>> {
        anyhow::ensure!(
            settings.model.is_some(),
            "a batch needs the model's name; set FOOTNOTE_LLM_MODEL or `llm.model`"
        );
        Ok(Arc::new(Replayed { batch: self.clone(), settings: settings.clone() }))
    }

    pub(super) fn is_case_waiting(&self) -> bool {
        self.pending().is_case_waiting
    }

    pub(super) fn next_case(&self) {
        self.pending().is_case_waiting = false;
    }

    pub(crate) fn unanswered(&self) -> usize {
        self.pending().requests.len()
    }

    pub(crate) fn write_unanswered(&self, file: &Path) -> anyhow::Result<()> {
        let lines: String = self.pending().requests.iter().map(|request| format!("{request}\n")).collect();
        std::fs::write(file, lines).with_context(|| format!("{} can't be written", file.display()))
    }

    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Replayed {
    batch: Arc<Batch>,
    settings: config::Llm,
}

impl Model for Replayed {
    fn name(&self) -> String {
        self.settings.model.clone().unwrap_or_default()
    }
}

impl Llm for Replayed {
    fn prompt_tokens(&self) -> usize {
        Dialect::new(&self.settings).prompt_tokens(&self.settings)
    }

    fn complete(&self, prompt: &Prompt, _: Instant) -> anyhow::Result<Completion> {
        // Derived from the prompt, so a reply can only ever be replayed for the passages that it was written from.
        let id =
            blake3::hash(format!("{}\0{}", prompt.system, prompt.user).as_bytes()).to_hex()[..24].to_owned();
        if let Some(reply) = self.batch.replies.get(&id) {
            return Completion::read(reply);
        }
        let mut pending = self.batch.pending();
        if !std::mem::replace(&mut pending.is_case_waiting, true)
            && pending.requests.iter().all(|request| request["custom_id"] != id)
        {
            let body = Dialect::new(&self.settings).request(&self.settings, prompt);
            pending.requests.push(
                json!({ "custom_id": id, "method": "POST", "url": "/v1/chat/completions", "body": body }),
            );
        }
        bail!("the batch has no reply to the request {id} yet")
    }
}
