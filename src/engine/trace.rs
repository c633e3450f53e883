//! The pipelines as an evaluation needs them: with drafts and measurements, before anything is discarded.

use std::sync::Arc;
use std::time::Instant;

use super::ask::Answered;
use super::verify::Checked;
use super::{AskOptions, Core, Engine};
use crate::check::{Premise, split_claim, without_faults};
use crate::document::Unit;
use crate::draft::read_statements;
use crate::error::Error;
use crate::index::Snapshot;
use crate::message::Message;
use crate::retrieve::Excerpt;

impl Engine {
    /// The judged draft, and the sections that an LLM got or would get.
    pub(crate) async fn trace_question(
        &self,
        message: Message,
        snapshot: Arc<Snapshot>,
    ) -> Result<(Answered, Vec<Excerpt>), Error> {
        self.trace(message, |core, message, options, deadline| {
            let answered =
                core.answer(message, &AskOptions { snapshot: Some(snapshot), ..options.clone() }, deadline)?;
            let sections = answered.attempt.evidence.for_an_llm(&answered.snapshot)?;
            Ok((answered, sections))
        })
        .await
    }

    pub(crate) async fn trace_claim(&self, claim: &str, may_use_llm: bool) -> Result<Checked, Error> {
        self.trace(claim.into(), move |core, claim, options, deadline| {
            core.check(claim, &AskOptions { may_use_llm, ..options.clone() }, deadline)
        })
        .await
    }

    /// The cosines of the passages nearest to each statement of a claim, highest first.
    pub(crate) async fn trace_nearest(&self, claim: &str, count: usize) -> Result<Vec<Vec<f32>>, Error> {
        self.trace(claim.into(), move |core, claim, _, _| {
            let snapshot = core.snapshot(claim.text())?;
            let nearest = |statement: String| {
                let hits = snapshot.nearest(&core.models.embedding.query(&statement)?, count)?;
                Ok(hits.iter().map(|hit| hit.cosine).collect())
            };
            split_claim(claim.text(), snapshot.language).into_iter().map(nearest).collect()
        })
        .await
    }

    /// What the check removes from a draft that gets no repair, and whether the LLM made that check. The
    /// draft's markers point into `passages`, which are headings with their units.
    pub(crate) async fn trace_draft(
        &self,
        question: &str,
        passages: Vec<(String, Vec<Unit>)>,
        draft: String,
    ) -> Result<(Vec<String>, bool), Error> {
        self.trace(question.into(), move |core, message, options, deadline| {
            let (snapshot, decider, llm) =
                (core.snapshot(message.text())?, core.decider(), core.llm_session(options, deadline));
            let premises: Vec<Premise> = passages
                .iter()
                .map(|(heading, units)| Premise {
                    heading: heading.clone(),
                    topic: heading.clone(),
                    units,
                    is_dated: false,
                })
                .collect();
            let statements =
                read_statements(&draft, &premises.iter().map(Premise::markdown).collect::<Vec<_>>());
            let report =
                core.checker(&snapshot, &decider, llm.as_ref()).check(&statements, &premises, message)?;
            Ok((without_faults(statements, &report).removed, report.is_by_llm))
        })
        .await
    }

    async fn trace<T: Send + 'static>(
        &self,
        message: Message,
        work: impl FnOnce(&Core, &Message, &AskOptions, &Instant) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let settings = self.settings();
        let (message, options) =
            (settings.limits.admissible(&message)?, AskOptions::from(settings.reply_language()));
        let deadline = Instant::now() + settings.limits.deadline_seconds.0;
        self.run(move |core| work(core, &message, &options, &deadline)).await
    }
}
