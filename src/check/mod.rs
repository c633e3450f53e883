//! Checks statements against passages: literals by us, then one call to the LLM, and failing that the
//! local models.

mod literals;
mod llm;
mod local;
mod numbers;
mod quotation;
mod removal;
mod report;
mod statements;

use crate::confidence::Decider;
use crate::document::{Unit, Window, lay_out, plain_text};
use crate::index::Snapshot;
use crate::models::{LlmSession, Models};
use crate::retrieve::Excerpt;
pub(crate) use local::{Effort, Finding};
pub(crate) use removal::{Trimmed, without_faults};
pub(crate) use report::Report;
pub(crate) use statements::{in_context, split_claim};

pub(crate) struct Checker<'a> {
    pub models: &'a Models,
    /// Tells the language, which words are rare, and which links the documents give.
    pub snapshot: &'a Snapshot,
    pub decider: &'a Decider,
    pub llm: Option<&'a LlmSession<'a>>,
}

/// A passage of evidence.
pub(crate) struct Premise<'a> {
    /// As the LLM reads it.
    pub heading: String,
    /// As the local models do.
    pub topic: String,
    pub units: &'a [Unit],
    pub is_dated: bool,
}

impl<'a> From<&'a Excerpt> for Premise<'a> {
    fn from(excerpt: &'a Excerpt) -> Self {
        let Excerpt { hit, units } = excerpt;
        Self {
            heading: hit.dated_heading(),
            topic: hit.topic(),
            units,
            is_dated: hit.page.provenance.is_some(),
        }
    }
}

impl Premise<'_> {
    pub(crate) fn markdown(&self) -> String {
        lay_out(self.units, |_, unit| unit.to_string())
    }

    fn text(&self, window: &Window) -> String {
        format!("{}: {}", self.topic, plain_text(window.units.iter().map(|&at| &self.units[at])))
    }

    fn whole_text(&self) -> String {
        format!("{}: {}", self.heading, plain_text(self.units))
    }
}
