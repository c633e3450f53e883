//! Runs searches, for the pipelines and for whoever wants the best sections with no answer drafted.

use super::{AskOptions, Core, Source};
use crate::index::Snapshot;
use crate::message::Message;
use crate::retrieve::{Evidence, Excerpt, Query, retrieve};
use crate::understand::Understanding;

const RERANKED: usize = 20;

impl Core {
    /// For searches that an LLM has put into the documents' language.
    pub(super) fn retrieve(&self, snapshot: &Snapshot, queries: &[Query]) -> anyhow::Result<Evidence> {
        retrieve(snapshot, &self.models, &self.glossary.load(), None, queries)
    }

    /// For the asker's own words, which may be in another language.
    pub(super) fn retrieve_as_asked(
        &self,
        snapshot: &Snapshot,
        queries: &[Query],
    ) -> anyhow::Result<Evidence> {
        let is_foreign = queries.iter().any(|query| query.is_foreign);
        let bridge = is_foreign.then(|| self.bridges.for_snapshot(snapshot, &self.models)).flatten();
        retrieve(snapshot, &self.models, &self.glossary.load(), bridge.as_deref(), queries)
    }

    pub(super) fn search(
        &self,
        query: &Message,
        limit: usize,
        options: &AskOptions,
    ) -> anyhow::Result<Vec<Source>> {
        let snapshot = self.snapshot_of(options.snapshot.as_ref(), &query.whole())?;
        let evidence = self.retrieve_as_asked(&snapshot, &Understanding::of(query, &snapshot).searches)?;
        let mut sections: Vec<Excerpt> = Vec::new();
        for candidate in evidence.reranked(&self.models, RERANKED)?.candidates {
            if sections.len() < limit
                && !sections.iter().any(|listed| listed.hit.shares_section_with(&candidate.excerpt.hit))
            {
                sections.push(candidate.excerpt);
            }
        }
        let solved = evidence.solved(&snapshot)?.map(|solved| solved.cases(&snapshot)).unwrap_or_default();
        let threads =
            solved.into_iter().filter(|case| case.hit.page.is_thread()).map(|case| case.solution(&snapshot));
        let threads: Vec<Excerpt> = threads.take((limit / 3).max(limit - sections.len())).collect();
        sections.truncate(limit - threads.len());
        Ok(self.sources(&[sections, threads].concat(), options.language))
    }
}
