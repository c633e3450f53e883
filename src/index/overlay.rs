//! A snapshot with more pages, held in memory alone. One guild's threads must reach no disk, backup or other process.

use std::sync::Arc;

use super::store::Manifest;
use super::vectors::EMBEDDING_BATCH;
use super::{Snapshot, StoredPage, entries};
use crate::models::{Embedding, TRAFFIC};

impl Snapshot {
    /// Embeds what neither it nor the `earlier` result has a vector for.
    pub(crate) fn with_pages(
        &self,
        more: &[Arc<StoredPage>],
        earlier: Option<&Self>,
        embedding: &Embedding,
    ) -> anyhow::Result<Self> {
        let Some(mut graph) = self.graph.as_deref().cloned() else { return Ok(self.clone()) };
        let mut pages: Vec<_> = self.pages().chain(more).cloned().collect();
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        let (entries, mut missing) = (entries::of(&pages, &self.manifest.embedder), Vec::new());
        for entry in entries.iter().filter(|entry| !self.has_key(entry.key)) {
            match earlier
                .filter(|earlier| earlier.has_key(entry.key))
                .and_then(|earlier| earlier.graph.as_ref())
            {
                Some(theirs) => graph.list(entry.key, theirs.vector(entry.key)?),
                None => missing.push(entry),
            }
        }
        for batch in missing.chunks(EMBEDDING_BATCH) {
            TRAFFIC.give_way();
            let texts: Vec<_> = batch.iter().map(|entry| entry.text(&pages)).collect();
            batch
                .iter()
                .zip(embedding.documents(&texts)?)
                .for_each(|(entry, vector)| graph.list(entry.key, vector));
        }
        let manifest = Manifest { embedder: self.manifest.embedder.clone(), ..Manifest::default() };
        let overlay = Self::new(manifest, pages, entries, Some(graph), self.language);
        // Not from the earlier one, whose keywords hold those of threads that have been erased since.
        self.warm_up();
        overlay.warm_up_from(self);
        Ok(overlay)
    }
}
