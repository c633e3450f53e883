//! How much each measurement counts in choosing what to quote. docs/evaluation.md says how they were set.

use crate::locale::Language;

pub(super) struct Weights {
    /// In the search's score, beside the embedder's lead, which counts as 1.
    pub keywords: f32,
    pub rerank: f32,
    /// In the log odds that a passage holds the answer.
    pub search: f32,
    pub likeness: f32,
    pub length: f32,
    pub reader: f32,
    pub bearing: f32,
    /// In the log odds that a window holds it, beside the other windows of its passage.
    pub window_likeness: f32,
    pub window_coverage: f32,
    pub window_length: f32,
    pub window_first: f32,
    pub window_code: f32,
    pub window_span: f32,
}

const ENGLISH: Weights = Weights {
    keywords: 1.0,
    rerank: 0.35,
    search: 0.7,
    likeness: 2.4,
    length: 1.0,
    reader: 0.1,
    bearing: 0.18,
    window_likeness: 1.5,
    window_coverage: 0.5,
    window_length: 0.65,
    window_first: 0.0,
    window_code: 1.2,
    window_span: 1.0,
};

/// The multilingual embedders are weaker, so keywords and the reranker count for more.
const MULTILINGUAL: Weights = Weights {
    keywords: 2.5,
    rerank: 0.9,
    search: 0.65,
    likeness: 0.6,
    length: 0.0,
    bearing: 0.0,
    window_likeness: 1.3,
    window_first: 0.7,
    window_coverage: 1.5,
    window_length: 0.4,
    ..ENGLISH
};

impl Weights {
    pub(super) fn of(language: Language) -> &'static Self {
        if language == Language::English { &ENGLISH } else { &MULTILINGUAL }
    }
}
