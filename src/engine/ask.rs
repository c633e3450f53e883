//! question → retrieve → draft → ground → decide

use std::time::Instant;

use super::ground::{Grounded, ground};
use super::{Asking, Core};
use crate::answer::{Draft, Evidence, Generated, Question, Quotation, generate, quote, retrieve, rewrite};
use crate::confidence::{Decider, Decision, Drafted, Measurements, log_odds, signals};
use crate::grounding::Grounder;
use crate::index::Snapshot;
use crate::locale::{Language, Message};
use crate::metrics::timed;
use crate::models::Conversation;

pub(super) const RERANKED: usize = 20;
/// Under this confidence in the quotation, an LLM is asked for a better search.
const WEAK_SEARCH: f64 = 0.5;
/// How much of a follow-up's own words the quotation must hold, for it to be about them.
const FOLLOW_UP_COVERAGE: f32 = 0.5;

/// A draft with all that is known of it.
pub(crate) struct Attempt {
    pub evidence: Evidence,
    pub draft: Draft,
    pub measured: Measurements,
    pub notices: Vec<Message>,
    /// What grounding took out of the LLM's draft.
    pub removed: Vec<String>,
    pub llm_failed: bool,
}

/// A judged draft, before the level decides whether it is shown.
pub(crate) struct Answered {
    pub attempt: Attempt,
    pub decision: Decision,
    pub llm_calls: usize,
}

impl Core {
    pub(super) fn answer(
        &self,
        question: &str,
        asking: &Asking,
        deadline: Instant,
    ) -> anyhow::Result<Answered> {
        let (snapshot, decider, llm) =
            (self.snapshot()?, self.decider_for(asking), self.conversation(asking, deadline));
        let mut attempt = self.quote_in_context(&snapshot, question, asking.earlier.as_deref())?;
        if let Some(llm) = llm.as_ref().filter(|_| attempt.measured.drafted != Drafted::NoPassages) {
            let grounder = self.grounder(&snapshot, &decider, Some(llm));
            self.generate_instead(&mut attempt, llm, &grounder, asking.language)?;
        }
        attempt.measured.doubt = asking.doubt;
        let decision = decider.answer(&attempt.measured);
        tracing::info!(level = ?decision.level, confidence = decision.confidence, removed = attempt.removed.len(), "answered");
        Ok(Answered { attempt, decision, llm_calls: llm.map_or(0, |llm| llm.calls()) })
    }

    fn quote_in_context(
        &self,
        snapshot: &Snapshot,
        question: &str,
        earlier: Option<&str>,
    ) -> anyhow::Result<Attempt> {
        let question = Question::read(question, snapshot);
        if let Some(joined) = earlier.and_then(|earlier| question.following(earlier, snapshot)) {
            let attempt = self.quote(snapshot, joined)?;
            let sources = attempt.draft.sources.iter();
            let quoted: String = sources
                .map(|source| format!("{}\n{}\n", source.hit.heading(), source.plain_text()))
                .collect();
            let own_terms = snapshot.key_terms(&question.text);
            if own_terms.is_empty() || own_terms.coverage(&quoted) >= FOLLOW_UP_COVERAGE {
                return Ok(attempt);
            }
        }
        self.quote(snapshot, question)
    }

    fn quote(&self, snapshot: &Snapshot, question: Question) -> anyhow::Result<Attempt> {
        // Behind a server that hangs, waiting for one's turn would only add up the timeouts.
        let _turn = self.settings.embeddings.url.is_none().then(|| self.turns.take(&question.text));
        let evidence = timed("retrieve", || retrieve(snapshot, &self.models, question, RERANKED))?;
        let Quotation { draft, signals, is_lookup } =
            timed("quote", || quote(snapshot, &self.models, &evidence))?;
        let measured = Measurements {
            drafted: if draft.sources.is_empty() { Drafted::NoPassages } else { Drafted::Cited },
            cosines: evidence.cosines.clone(),
            evidence: signals,
            is_lookup,
            unknown_words: evidence.question.unknown_words.clone(),
            ..Measurements::default()
        };
        Ok(Attempt { evidence, draft, measured, notices: Vec::new(), removed: Vec::new(), llm_failed: false })
    }

    /// Replaces the quotation with the LLM's answer, unless the LLM fails or its answer is unfounded.
    fn generate_instead(
        &self,
        attempt: &mut Attempt,
        llm: &Conversation,
        grounder: &Grounder,
        language: Language,
    ) -> anyhow::Result<()> {
        let searched = self.search_again(attempt, llm, grounder.snapshot, grounder.decider);
        let generated = searched.and_then(|better| {
            Ok((timed("generate", || generate(llm, &attempt.evidence, language))?, better))
        });
        let (draft, rating, better) = match generated {
            Ok((Generated::Answer { draft, rating }, better)) => (draft, rating, better),
            Ok((Generated::Refusal, _)) => {
                (attempt.draft, attempt.measured.drafted) = (Draft::default(), Drafted::Refusal);
                return Ok(());
            }
            Err(error) => {
                tracing::warn!("quoting instead, as the LLM failed: {error:#}");
                attempt.notices.push("notice-llm-failed".into());
                attempt.llm_failed = true;
                return Ok(());
            }
        };
        let Grounded { draft, removed, support } =
            timed("ground", || ground(grounder, draft, &attempt.evidence.question.asked))?;
        attempt.removed = removed;
        let Some(draft) = draft else {
            attempt.notices.push("notice-llm-unfounded".into());
            return Ok(());
        };
        let drafted = match () {
            () if !attempt.removed.is_empty() => Drafted::Trimmed,
            () if draft.sources.is_empty() => Drafted::Uncited,
            () => Drafted::Cited,
        };
        attempt.notices.extend((drafted == Drafted::Trimmed).then(|| "notice-trimmed".into()));
        let generation =
            Some(signals([("rating", rating.map(log_odds)), ("support", support.map(log_odds))]));
        attempt.measured = Measurements { drafted, generation, ..better.unwrap_or(attempt.measured.clone()) };
        attempt.draft = draft;
        Ok(())
    }

    /// After a weak search, adds what a rewritten question finds. Gives its measurements if they are better.
    fn search_again(
        &self,
        attempt: &mut Attempt,
        llm: &Conversation,
        snapshot: &Snapshot,
        decider: &Decider,
    ) -> anyhow::Result<Option<Measurements>> {
        let first = decider.answer(&attempt.measured).confidence;
        if first >= WEAK_SEARCH || !self.settings.llm.rewrite {
            return Ok(None);
        }
        let rewritten = rewrite(llm, &attempt.evidence, snapshot.language)?;
        let Attempt { evidence, measured, .. } =
            self.quote(snapshot, Question::read(&rewritten, snapshot))?;
        attempt.evidence.interleave(evidence.candidates);
        let is_better = decider.answer(&measured).confidence > first;
        Ok(is_better.then_some(Measurements { unknown_words: Vec::new(), ..measured }))
    }
}
