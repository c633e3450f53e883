//! Takes a snapshot's contents out, and publishes them elsewhere without embedding them again.

use std::collections::HashSet;

use super::store::explain_failed_write;
use super::{Changes, Index, Snapshot, StoredPage};
use crate::models::Embedding;

#[derive(Default)]
pub(crate) struct Contents {
    pub pages: Vec<StoredPage>,
    /// A key stands for an embedder and a text, so another embedder's vectors are never used.
    pub vectors: Vec<(u64, Vec<f32>)>,
}

impl Snapshot {
    pub(crate) fn vectors(&self) -> impl Iterator<Item = anyhow::Result<(u64, Vec<f32>)>> {
        self.graph.iter().flat_map(|graph| self.keys().map(|key| Ok((key, graph.vector(key)?))))
    }
}

impl Index {
    pub(crate) fn import(&self, contents: Contents, embedding: &Embedding) -> anyhow::Result<Changes> {
        for (key, vector) in contents.vectors {
            self.store.save_vector(key, &vector).map_err(explain_failed_write)?;
        }
        let pages = contents.pages.into_iter().map(StoredPage::with_digest).collect::<anyhow::Result<_>>()?;
        self.publish_cut(pages, &HashSet::new(), embedding).map_err(explain_failed_write)
    }

    pub(crate) fn flush(&self) -> anyhow::Result<()> {
        self.store.flush()
    }
}
