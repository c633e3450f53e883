//! Takes a snapshot's contents out, and publishes them elsewhere without embedding them again.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::SystemTime;

use super::{Changes, Index, Snapshot, StoredPage};
use crate::models::Embedding;

#[derive(Default)]
pub(crate) struct Contents {
    pub pages: Vec<StoredPage>,
    /// A key stands for an embedder and a text, so another embedder's vectors are never used.
    pub vectors: Vec<(u64, Vec<f32>)>,
    /// When another process published them. They then replace only an earlier snapshot.
    pub published: Option<SystemTime>,
}

impl Snapshot {
    pub(crate) fn vectors(&self) -> impl Iterator<Item = anyhow::Result<(u64, Vec<f32>)>> {
        self.graph.iter().flat_map(|graph| self.keys().map(|key| Ok((key, graph.vector(key)?))))
    }
}

impl Index {
    pub(crate) fn import(&self, contents: Contents, embedding: &Embedding) -> anyhow::Result<Changes> {
        let (publisher, Contents { pages, vectors, published }) = (self.publisher(), contents);
        if published.is_some() && published <= publisher.previous.published() {
            return Ok(Changes::default());
        }
        self.write(|store| {
            let mut missing = vectors.iter().filter(|(key, _)| !store.has_vector(*key));
            missing.try_for_each(|(key, vector)| store.save_vector(*key, vector))
        })?;
        let pages =
            pages.into_iter().map(|page| page.with_digest().map(Arc::new)).collect::<anyhow::Result<_>>()?;
        publisher.publish(pages, &HashSet::new(), embedding, published)
    }
}
