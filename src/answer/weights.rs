//! How much each measurement counts in choosing what to quote. docs/evaluation.md says how they were set.

use crate::locale::Language;

pub(super) struct Weights {
    /// In the search's score, beside the embedder's lead, which counts as 1.
    pub keywords: f32,
    pub rerank: f32,
    /// In the log odds that a passage holds the answer.
    pub search: f32,
    pub best_window: f32,
    pub length: f32,
    pub reader: f32,
    /// In the log odds that a window holds it, beside the other windows of its passage.
    pub window_lead: f32,
    pub window_coverage: f32,
    pub window_length: f32,
    pub window_span: f32,
}

const ENGLISH: Weights = Weights {
    keywords: 1.2,
    rerank: 0.45,
    search: 0.9,
    best_window: 0.6,
    length: 0.8,
    reader: 0.2,
    window_lead: 1.0,
    window_coverage: 2.0,
    window_length: 0.7,
    window_span: 1.0,
};

/// The multilingual embedder is weaker, so keywords and the reranker count for more.
const MULTILINGUAL: Weights = Weights { keywords: 2.5, rerank: 0.9, ..ENGLISH };

impl Weights {
    pub(super) fn of(language: Language) -> &'static Self {
        if language == Language::English { &ENGLISH } else { &MULTILINGUAL }
    }
}
