//! Judges statements against evidence, cheapest step first: literals, then entailment, then an LLM.

mod examine;
mod finding;
mod judge;
mod literals;
mod numbers;
mod review;
mod signals;
mod statements;

use crate::confidence::Decider;
use crate::document::{Unit, Window, plain_text};
use crate::index::Snapshot;
use crate::models::{Conversation, Models};
pub(crate) use finding::Finding;
pub(crate) use review::Review;
pub(crate) use statements::{in_context, split_claim};

pub(crate) struct Grounder<'a> {
    pub models: &'a Models,
    /// Tells the language, and which words are rare.
    pub snapshot: &'a Snapshot,
    pub decider: &'a Decider,
    pub llm: Option<&'a Conversation<'a>>,
}

/// A passage of evidence.
pub(crate) struct Premise<'a> {
    pub heading: String,
    pub units: &'a [Unit],
}

impl Premise<'_> {
    fn text(&self, window: &Window) -> String {
        format!("{}: {}", self.heading, plain_text(window.units.iter().map(|&at| &self.units[at])))
    }

    fn whole_text(&self) -> String {
        format!("{}: {}", self.heading, plain_text(self.units))
    }
}
