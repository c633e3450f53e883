//! The index as a backup takes it and gives it back.

use std::path::Path;
use std::sync::Arc;

use super::Engine;
use crate::error::Error;
use crate::index::{Changes, Contents, Database, Snapshot};
use crate::storage::blocking;

impl Engine {
    /// Refuses an index of another format, without touching it.
    pub(crate) fn check_format(state: &Path) -> anyhow::Result<()> {
        Database::check_format(state)
    }

    pub(crate) fn indexed(&self) -> Arc<Snapshot> {
        self.0.index.snapshot()
    }

    /// Publishes `contents` in place of the index. Questions go on being answered meanwhile.
    pub(crate) async fn restore_index(&self, contents: Contents) -> Result<Changes, Error> {
        self.run(|core| {
            let _running = core.reloads.running.lock();
            core.index.import(contents, &core.models.embedding)
        })
        .await
    }

    /// What the vectors of a snapshot must come from, for this engine to search them.
    pub(crate) async fn embedder_identity(&self) -> Result<String, Error> {
        self.run(|core| core.models.embedding.identity()).await
    }

    /// Keeps the vectors of a reload that is about to be cut off. Fails while nothing can be written.
    pub(crate) async fn flush(&self) -> anyhow::Result<()> {
        let core = self.0.clone();
        blocking(move || core.index.keep_writable()).await
    }
}
