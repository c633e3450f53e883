//! The embedder and the LLM on OpenAI-compatible servers. Replies are read leniently, as few servers
//! send every field that OpenAI does.

use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::server::{Call, Endpoint, Server};
use super::{Embedder, Llm, Model, Prompt};
use crate::{Error, config};

pub(super) struct RemoteEmbedder {
    pub server: Server,
    pub settings: config::Embeddings,
}

impl Model for RemoteEmbedder {
    fn name(&self) -> String {
        self.settings.model.clone().unwrap_or_default()
    }

    fn is_down(&self) -> bool {
        self.server.is_down()
    }
}

impl Embedder for RemoteEmbedder {
    fn identity(&self) -> anyhow::Result<String> {
        let size = self.settings.dimensions.map(|size| format!(" of {size} dimensions")).unwrap_or_default();
        Ok(format!("{}{size} on a server", self.name()))
    }

    fn embed(&self, texts: &[String]) -> anyhow::Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in texts.chunks(self.settings.batch_size.get()) {
            let call = Call {
                endpoint: Endpoint::Embeddings,
                body: json!({ "model": self.settings.model, "input": batch }),
                deadline: Instant::now() + self.settings.timeout_seconds.0,
                // Questions are embedded one by one, and passages in batches.
                has_asker: texts.len() == 1,
            };
            let (count, dimensions) = (batch.len(), self.settings.dimensions);
            let embedded = self.server.post(call, move |reply| read_vectors(reply, count, dimensions));
            vectors.extend(embedded.map_err(|cause| {
                Error::ServerFailed(format!(
                    "the embedding server failed; check `embeddings.url` and `embeddings.model`: {cause:#}"
                ))
            })?);
        }
        Ok(vectors)
    }
}

fn read_vectors(
    reply: &Value,
    count: usize,
    dimensions: Option<NonZeroUsize>,
) -> anyhow::Result<Vec<Vec<f32>>> {
    #[derive(Deserialize)]
    struct Item {
        index: Option<usize>,
        embedding: Vec<f32>,
    }
    let mut items =
        Vec::<Item>::deserialize(&reply["data"]).ok().context("its reply holds no list of embeddings")?;
    ensure!(items.len() == count, "it sent {} vectors for {count} texts", items.len());
    items.sort_by_key(|item| item.index);
    let expected = dimensions.map_or(items[0].embedding.len(), usize::from);
    if let Some(odd) = items.iter().find(|item| item.embedding.len() != expected) {
        bail!("it sent a vector of {} dimensions where {expected} were expected", odd.embedding.len());
    }
    ensure!(expected > 0, "it sent empty vectors");
    Ok(items.into_iter().map(|item| item.embedding).collect())
}

pub(super) struct RemoteLlm {
    pub server: Server,
    pub settings: config::Llm,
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
    fn complete(&self, prompt: &Prompt, deadline: Instant) -> anyhow::Result<Completion> {
        let deadline = deadline.min(Instant::now() + self.settings.timeout_seconds.0);
        let body = chat_request(&self.settings, prompt);
        self.server.post(Call { endpoint: Endpoint::Chat, body, deadline, has_asker: true }, Completion::read)
    }
}

pub(crate) fn chat_request(settings: &config::Llm, prompt: &Prompt) -> Value {
    let mut body = json!({
        "model": settings.model,
        "messages": [{ "role": "system", "content": prompt.system }, { "role": "user", "content": prompt.user }],
        settings.max_tokens_field.name(): settings.max_tokens,
    });
    if let Some(temperature) = settings.temperature {
        body["temperature"] = json!(temperature);
    }
    if let Some(effort) = &settings.reasoning_effort {
        body["reasoning_effort"] = json!(effort);
    }
    body
}

/// What the LLM wrote, without its reasoning.
#[derive(Debug, PartialEq)]
pub(crate) struct Completion {
    pub text: String,
    /// It ran out of tokens, so the text may stop in mid-sentence.
    pub cut_off: bool,
}

impl Completion {
    pub(crate) fn read(reply: &Value) -> anyhow::Result<Self> {
        let choice = &reply["choices"][0];
        ensure!(choice["finish_reason"] != "error", "it failed while writing");
        let text = match &choice["message"]["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            content => content.as_str().unwrap_or_default().to_owned(),
        };
        let (text, cut_off) = (without_reasoning(&text), choice["finish_reason"] == "length");
        ensure!(
            !text.is_empty() || !cut_off,
            "it ran out of tokens before it answered; raise `llm.max_tokens`"
        );
        ensure!(!text.is_empty(), "its reply holds no text");
        Ok(Self { text, cut_off })
    }
}

fn without_reasoning(text: &str) -> String {
    static TAG: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(r"(?i)<(/?)think(?:ing)?\s*>").expect("a valid pattern")
    });
    let (mut kept, mut from, mut depth) = (String::new(), 0, 0);
    for tag in TAG.captures_iter(text) {
        match (tag[1].is_empty(), depth) {
            (true, 0) => {
                kept.push_str(&text[from..tag.get_match().start()]);
                depth = 1;
            }
            (true, _) => depth += 1,
            // Some chat templates open the block themselves, so only its end is in the reply.
            (false, 0) => kept.clear(),
            (false, _) => depth -= 1,
        }
        from = tag.get_match().end();
    }
    if depth == 0 {
        kept.push_str(&text[from..]);
    }
    kept.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_is_never_kept() {
        for written in [
            "<think>secret</think>\nIt is 3.",
            "It is 3.<think>secret, never closed",
            "secret, never opened</think>It is 3.",
            "<THINK>a<think>b</think>c</THINK>It <thinking>d</thinking>is 3.",
        ] {
            assert_eq!(without_reasoning(written), "It is 3.");
        }
    }

    #[test]
    fn a_reply_that_is_all_reasoning_is_a_failure() {
        let reply =
            json!({ "choices": [{ "finish_reason": "length", "message": { "content": "<think>so" } }] });
        assert!(Completion::read(&reply).unwrap_err().to_string().contains("llm.max_tokens"));
    }
}
