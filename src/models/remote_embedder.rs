//! The embedder on an OpenAI-compatible server. Replies are read leniently, as few servers send every
//! field that OpenAI does.

use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::server::{Call, Endpoint, Server, Unserved};
use super::{Embedder, Model};
use crate::{Error, config};

/// Every model takes a text this short, so its length is not why it was refused.
const SHORTEST_HALVED_BYTES: usize = 200;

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
            // Questions are embedded one by one, and passages in batches.
            vectors.extend(self.embed_in_parts(batch, texts.len() == 1)?);
        }
        Ok(vectors)
    }
}

/// Marks a failure that the server blames on a text.
#[derive(Debug, thiserror::Error)]
#[error("a text was refused")]
pub(crate) struct Refused;

impl RemoteEmbedder {
    /// No server says beforehand how long a text may be. One that it refuses is embedded as the mean of its halves.
    fn embed_in_parts(&self, texts: &[String], has_asker: bool) -> anyhow::Result<Vec<Vec<f32>>> {
        let call = Call {
            endpoint: Endpoint::Embeddings,
            body: json!({ "model": self.settings.model, "input": texts }),
            deadline: Instant::now() + self.settings.timeout_seconds.0,
            has_asker,
        };
        let (count, dimensions) = (texts.len(), self.settings.dimensions);
        let cause = match self.server.post(call, move |reply| read_vectors(reply, count, dimensions)) {
            Ok(vectors) => return Ok(vectors),
            Err(cause) => cause,
        };
        let is_refused =
            cause.downcast_ref::<Unserved>().is_some_and(|unserved| unserved.rejection.is_some());
        match texts {
            [_, _, ..] if is_refused => {
                let (first, second) = texts.split_at(count / 2);
                Ok([self.embed_in_parts(first, has_asker)?, self.embed_in_parts(second, has_asker)?].concat())
            }
            [text] if is_refused && text.len() > SHORTEST_HALVED_BYTES => {
                let (first, second) = text.split_at(text.floor_char_boundary(text.len() / 2));
                let halves = self.embed_in_parts(&[first.to_owned(), second.to_owned()], has_asker)?;
                Ok(vec![
                    halves[0].iter().zip(&halves[1]).map(|(first, second)| (first + second) / 2.0).collect(),
                ])
            }
            _ => {
                let failure = Error::ServerFailed(format!(
                    "the embedding server failed; check `embeddings.url` and `embeddings.model`: {cause:#}"
                ));
                Err(if is_refused { anyhow::Error::new(Refused).context(failure) } else { failure.into() })
            }
        }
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
