//! What quoting and generating both give.

use crate::confidence::Measurements;
use crate::draft::{Draft, ScoredPassage};
use crate::index::{Hit, Snapshot};
use crate::retrieve::Evidence;

/// A draft with what is known of it.
pub(crate) struct Attempt {
    pub draft: Draft,
    pub measured: Measurements,
    pub evidence: Evidence,
    /// What a quotation was chosen from, the likeliest first. Empty for an LLM's draft.
    pub weighed: Vec<ScoredPassage>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Setback {
    LlmFailed,
    /// It replied, but with nothing that could be an answer.
    Unusable,
    /// It could not check its draft, and the local models don't back that.
    Unchecked,
}

impl Attempt {
    /// The nearest sections, for when it is not shown.
    pub(crate) fn related(&self, snapshot: &Snapshot) -> Vec<Hit> {
        if self.weighed.is_empty() {
            self.evidence.related(self.evidence.sections(snapshot).into_iter().map(|section| section.hit))
        } else {
            self.evidence.related(self.weighed.iter().map(|passage| passage.hit().clone()))
        }
    }
}
