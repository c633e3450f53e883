//! How one message or claim is to be handled, where that differs from the collection's settings.

use std::sync::Arc;

use super::Core;
use crate::check::Checker;
use crate::confidence::Decider;
use crate::index::Snapshot;
use crate::locale::Language;
use crate::models::{LlmGate, LlmSession};

#[derive(Clone)]
pub(crate) struct AskOptions {
    /// Of the reply's wording.
    pub language: Language,
    pub may_use_llm: bool,
    /// In place of the collection's.
    pub threshold: Option<f64>,
    /// Log odds to take off the confidence, for a topic with a bad record.
    pub logit_penalty: f64,
    /// Each page with its section that the asker has tried in vain, which is not quoted again.
    pub tried: Vec<(String, String)>,
    /// As `data:` URLs.
    pub screenshots: Vec<Arc<str>>,
    /// In place of the index as it is: with a guild's own threads, or with pages hidden.
    pub snapshot: Option<Arc<Snapshot>>,
}

impl From<Language> for AskOptions {
    fn from(language: Language) -> Self {
        Self {
            language,
            may_use_llm: true,
            threshold: None,
            logit_penalty: 0.0,
            tried: Vec::new(),
            screenshots: Vec::new(),
            snapshot: None,
        }
    }
}

impl Core {
    pub(super) fn decider_for(&self, options: &AskOptions) -> Decider {
        let mut decider = Decider::clone(&self.decider());
        decider.threshold = options.threshold.or(decider.threshold);
        decider
    }

    pub(super) fn llm_session<'a>(
        &'a self,
        options: &AskOptions,
        gate: &'a dyn LlmGate,
    ) -> Option<LlmSession<'a>> {
        let llm = self.models.llm.as_deref().filter(|_| options.may_use_llm)?;
        Some(LlmSession::new(llm, &self.models.prompts, gate))
    }

    pub(super) fn checker<'a>(
        &'a self,
        snapshot: &'a Snapshot,
        decider: &'a Decider,
        llm: Option<&'a LlmSession<'a>>,
    ) -> Checker<'a> {
        Checker { models: &self.models, snapshot, decider, llm }
    }
}
