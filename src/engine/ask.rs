//! question → retrieve → draft → ground → decide

use std::time::Instant;

use super::Core;
use crate::answer::{Draft, Evidence, Generated, generate, quote, retrieve};
use crate::confidence::{Decision, Drafted, similarity};
use crate::locale::{Language, Message};

/// A judged draft, before the level decides whether it is shown.
pub(crate) struct Answered {
    pub draft: Draft,
    pub decision: Decision,
    pub notices: Vec<Message>,
}

impl Core {
    pub(super) fn answer(
        &self,
        question: &str,
        language: Language,
        deadline: Instant,
    ) -> anyhow::Result<Answered> {
        let evidence = retrieve(&*self.snapshot()?, &self.models, question)?;
        let mut notices = Vec::new();
        let (draft, drafted) = self.draft(&evidence, language, deadline, &mut notices);
        let decision = similarity::decide_answer(
            drafted,
            &evidence.cosines,
            &self.settings.similarity,
            self.threshold(),
        );
        tracing::info!(level = ?decision.level, confidence = decision.confidence, threshold = self.threshold(), "answered");
        Ok(Answered { draft, decision, notices })
    }

    fn draft(
        &self,
        evidence: &Evidence,
        language: Language,
        deadline: Instant,
        notices: &mut Vec<Message>,
    ) -> (Draft, Drafted) {
        if evidence.candidates.is_empty() {
            return (Draft::default(), Drafted::NoPassages);
        }
        if let Some(llm) = &self.models.llm {
            match generate(&**llm, &self.models.prompts, &self.settings.llm, evidence, language, deadline) {
                Ok(Generated::Refusal) => return (Draft::default(), Drafted::Refusal),
                Ok(Generated::Answer(draft)) => {
                    let draft = draft.with_cited_sources_only();
                    let drafted = if draft.sources.is_empty() { Drafted::Uncited } else { Drafted::Cited };
                    return (draft, drafted);
                }
                Err(error) => {
                    tracing::warn!("quoting instead, as the LLM failed: {error:#}");
                    notices.push("notice-llm-failed".into());
                }
            }
        }
        (quote(evidence), Drafted::Cited)
    }
}
