//! source → read → sections → passages → embed → publish a snapshot

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError, TryLockError};

use anyhow::ensure;
use serde::Serialize;

use super::{Core, Engine};
use crate::error::Error;
use crate::index::Changes;
use crate::ingest::{self, Skipped};

/// What a reload did. Pages are named by their paths.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ReloadReport {
    /// New pages.
    pub added: Vec<String>,
    /// Pages whose text or link has changed.
    pub changed: Vec<String>,
    /// Pages that are gone.
    pub removed: Vec<String>,
    /// What could not be indexed, and why.
    pub skipped: Vec<Skipped>,
    /// What went wrong with a whole source.
    pub problems: Vec<String>,
    /// How many pages stayed as they were.
    pub unchanged: usize,
    /// How many passages the index now holds.
    pub passages: usize,
    /// How many of them had to be embedded.
    pub embedded: usize,
    /// Why every passage was embedded again, if it was.
    pub rebuilt: Option<String>,
}

#[derive(Default)]
pub(super) struct Reloads {
    running: Mutex<()>,
    problems: Mutex<Vec<String>>,
}

impl Reloads {
    pub(super) fn problems(&self) -> Vec<String> {
        self.problems.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Engine {
    /// Reads the sources again and swaps in the result. Questions go on being answered meanwhile,
    /// and after a failure the index is as it was.
    pub async fn reload(&self) -> Result<ReloadReport, Error> {
        self.run(Core::reload).await
    }
}

impl Core {
    fn reload(&self) -> anyhow::Result<ReloadReport> {
        let running = self.reloads.running.try_lock();
        ensure!(!matches!(running, Err(TryLockError::WouldBlock)), Error::ReloadInProgress);
        let settings = &self.settings;
        ensure!(
            !settings.sources.is_empty(),
            "no documents are named; pass --docs, or set `docs` in footnote.toml"
        );
        let context =
            ingest::Context { cache: settings.state().join("sources"), language: settings.language };
        let harvest = ingest::read(&settings.sources, &context)?;
        let Changes { added, changed, removed, unchanged, passages, embedded, rebuilt } =
            self.index.publish(harvest.pages, &HashSet::new(), &self.models.embedding)?;
        Ok(ReloadReport {
            added,
            changed,
            removed,
            skipped: harvest.skipped,
            problems: Vec::new(),
            unchanged,
            passages,
            embedded,
            rebuilt,
        })
    }
}
