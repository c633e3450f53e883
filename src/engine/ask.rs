//! Message → understand → retrieve → draft → check → decide

use std::sync::Arc;

use super::attempt::{Attempt, Setback};
use super::generating::{Revision, Written, generate};
use super::{AskOptions, Core};
use crate::confidence::Decision;
use crate::draft::Writer;
use crate::index::Snapshot;
use crate::message::{Attachment, Message};
use crate::metrics::timed;
use crate::models::{LlmGate, LlmSession, Task, Usage, Variables};
use crate::understand::Understanding;

/// A judged draft, before the level decides whether it is shown.
pub(crate) struct Answered {
    pub attempt: Attempt,
    pub decision: Decision,
    pub snapshot: Arc<Snapshot>,
    /// What the check did to the LLM's draft, if it wrote one.
    pub revision: Option<Revision>,
    /// Why the answer is quoted although there is an LLM.
    pub setback: Option<Setback>,
    pub usage: Usage,
    /// The LLM found nothing asked in the message.
    pub is_chatter: bool,
    pub missed_screenshots: bool,
}

impl Answered {
    pub(crate) fn has_llm_failed(&self) -> bool {
        self.setback == Some(Setback::LlmFailed)
    }
}

impl Core {
    pub(super) fn answer(
        &self,
        message: &Message,
        options: &AskOptions,
        gate: &dyn LlmGate,
    ) -> anyhow::Result<Answered> {
        let (snapshot, decider, llm) = (
            self.snapshot_of(options.snapshot.as_ref(), &message.conversation())?,
            self.decider_for(options),
            self.llm_session(options, gate),
        );
        let (shown, screenshot_calls) = self.read_screenshots(message, options, gate);
        let (message, missed_screenshots) = (
            &message.clone().attaching(shown.as_slice()),
            shown.is_none() && !options.screenshots.is_empty(),
        );
        let (mut written, mut is_chatter) = (Written::default(), false);
        if let Some(llm) = &llm {
            let understanding = timed("understand", || self.understand(message, llm, &snapshot))?;
            let evidence = timed("retrieve", || self.retrieve(&snapshot, &understanding.searches))?;
            is_chatter = understanding.is_chatter;
            let question = understanding.question();
            let detected = if question.is_foreign { question.language } else { options.language };
            let language = understanding.language.as_deref().unwrap_or(detected.english_name());
            let checker = self.checker(&snapshot, &decider, Some(llm));
            written = generate(&Writer { llm, message, language }, &checker, &understanding, evidence)?;
        }
        let Written { attempt, revision, setback } = written;
        let mut attempt = attempt.map_or_else(|| self.quote_in_context(message, &snapshot, options), Ok)?;
        attempt.measured.logit_penalty = options.logit_penalty;
        attempt.measured.rests_on_threads = attempt.draft.rests_on_threads();
        let decision = decider.answer(&attempt.measured);
        let removed = revision.as_ref().map_or(0, |revision| revision.removed.len());
        tracing::info!(level = ?decision.level, confidence = decision.confidence, removed, "answered");
        let mut usage = llm.map(|llm| llm.usage()).unwrap_or_default();
        usage.calls += screenshot_calls;
        Ok(Answered { is_chatter, missed_screenshots, snapshot, attempt, decision, revision, setback, usage })
    }

    /// Their text, and the calls that it took. It has a session of its own, so that an LLM which refuses images
    /// still writes the answer.
    fn read_screenshots(
        &self,
        message: &Message,
        options: &AskOptions,
        gate: &dyn LlmGate,
    ) -> (Option<Attachment>, usize) {
        let Some(llm) = self.llm_session(options, gate).filter(|_| !options.screenshots.is_empty()) else {
            return (None, 0);
        };
        let variables = Variables {
            images: options.screenshots.clone(),
            ..Variables::of(message, options.language.english_name())
        };
        let read = llm
            .ask(Task::Screenshot, &variables)
            .inspect_err(|error| tracing::warn!("a screenshot was not read: {error:#}"));
        (read.ok().map(|(completion, _)| Attachment::new("screenshot", &completion.text)), llm.usage().calls)
    }

    /// An unusable reply of the LLM leaves the message's own searches.
    pub(super) fn understand(
        &self,
        message: &Message,
        llm: &LlmSession,
        snapshot: &Snapshot,
    ) -> anyhow::Result<Understanding> {
        let own = || {
            Understanding::of_follow_up(message, snapshot)
                .unwrap_or_else(|| Understanding::of(message, snapshot))
        };
        let understood = if !self.settings.llm.rewrite {
            Ok(own())
        } else if llm.prompts.is_reworded(Task::Rewrite) {
            let nearest = self.retrieve(snapshot, &own().searches)?.sections(snapshot);
            Understanding::by_rewrite(
                message,
                llm,
                nearest.iter().map(|section| section.hit.heading()).collect(),
                snapshot,
            )
        } else {
            Understanding::by_llm(message, llm, snapshot)
        };
        Ok(understood.unwrap_or_else(|error| {
            tracing::warn!("searching by the message itself, as the LLM gave no searches: {error:#}");
            own()
        }))
    }
}
