//! What the engine tells metrics and alerts.

use serde::Serialize;

use super::{Core, Engine, Reply, Verdict};
use crate::confidence::Level;
use crate::error::Error;
use crate::metrics::{self, Gauges};

/// Something that a collection relies on, and that can fail.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Dependency {
    Source(String),
    Llm,
    EmbeddingServer,
    RerankingServer,
    /// The ledger, or the disk.
    Storage,
}

impl Engine {
    pub(crate) fn failing(&self) -> Vec<Dependency> {
        self.0.failing().into_iter().map(|(dependency, _)| dependency).collect()
    }

    pub(super) fn count_error(&self, error: &Error) {
        metrics::failed(self.settings().collection(), error.code());
    }

    pub(crate) fn gauges(&self) -> Gauges<'_> {
        let status = self.status();
        Gauges {
            collection: self.settings().collection(),
            waiting: status.waiting,
            passages: status.passages,
            index_age: status.indexed_at.map(|time| time.elapsed().unwrap_or_default()),
            problems: status.problems.len(),
        }
    }
}

impl Core {
    /// Each with a sentence for an admin. A server's own words are only for the log.
    pub(super) fn failing(&self) -> Vec<(Dependency, String)> {
        let readings = self.reloads.readings().clone().into_iter();
        let mut failing: Vec<_> = readings
            .filter_map(|(name, reading)| Some((Dependency::Source(name), reading.problem?)))
            .collect();
        if self.models.llm.as_ref().is_some_and(|llm| llm.is_down()) {
            failing.push((
                Dependency::Llm,
                "the LLM is down, so answers are quoted; the log has the cause".into(),
            ));
        }
        if self.models.embedding.embedder.is_down() {
            failing.push((
                Dependency::EmbeddingServer,
                "the embedding server is down; the log has the cause".into(),
            ));
        }
        if self.models.reranker.as_ref().is_some_and(|reranker| reranker.is_down()) {
            failing.push((
                Dependency::RerankingServer,
                "the reranking server is down; the log has the cause".into(),
            ));
        }
        failing
    }

    pub(super) fn count_reply(&self, reply: &Reply) {
        let collection = self.settings.collection();
        metrics::answered(collection, &json_name(reply.level), reply.confidence);
        if reply.level == Level::None {
            metrics::fell_back(collection, if reply.llm_failed { "outage" } else { "no_answer" });
        }
    }

    pub(super) fn count_verdict(&self, verdict: &Verdict) {
        metrics::checked(self.settings.collection(), &json_name(verdict.verdict));
    }
}

fn json_name(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}
