//! The embedder on an OpenAI-compatible server. Replies are read leniently, as few servers send every
//! field that OpenAI does.

use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::server::{Call, Endpoint, Server};
use super::{Embedder, Model};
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
