//! How one question or claim is to be handled, where that differs from the collection's settings.

use std::time::Instant;

use super::Core;
use crate::confidence::Decider;
use crate::grounding::Grounder;
use crate::index::Snapshot;
use crate::locale::Language;
use crate::models::Conversation;

#[derive(Debug, Clone)]
pub(crate) struct Asking {
    /// Of the reply.
    pub language: Language,
    /// The question that this one follows.
    pub earlier: Option<String>,
    pub may_use_llm: bool,
    /// In place of the collection's.
    pub threshold: Option<f64>,
    /// Log odds to take off the confidence, for a topic with a bad record.
    pub doubt: f64,
}

impl From<Language> for Asking {
    fn from(language: Language) -> Self {
        Self { language, earlier: None, may_use_llm: true, threshold: None, doubt: 0.0 }
    }
}

impl Core {
    pub(super) fn decider_for(&self, asking: &Asking) -> Decider {
        let mut decider = Decider::clone(&self.decider());
        decider.threshold = asking.threshold.or(decider.threshold);
        decider
    }

    pub(super) fn conversation(&self, asking: &Asking, deadline: Instant) -> Option<Conversation<'_>> {
        let llm = self.models.llm.as_deref().filter(|_| asking.may_use_llm)?;
        Some(Conversation::new(llm, &self.models.prompts, &self.settings.llm, deadline))
    }

    pub(super) fn grounder<'a>(
        &'a self,
        snapshot: &'a Snapshot,
        decider: &'a Decider,
        llm: Option<&'a Conversation<'a>>,
    ) -> Grounder<'a> {
        Grounder { models: &self.models, snapshot, decider, llm }
    }
}
