//! What the documents lack on a question, drafted for their writers from the threads that answer it.

use super::{AskOptions, Core, Source};
use crate::check::{Premise, without_faults};
use crate::document::lay_out;
use crate::draft::{Draft, Form, Writer};
use crate::message::Message;
use crate::models::LlmGate;
use crate::retrieve::Excerpt;
use crate::understand::Understanding;

#[derive(Default)]
pub(crate) struct Paragraph {
    /// Empty if no thread answers the question.
    pub threads: Vec<Source>,
    /// As Markdown. Without an LLM, it is the nearest thread's solution.
    pub text: String,
    pub llm_calls: usize,
}

impl Core {
    pub(super) fn paragraph(
        &self,
        message: &Message,
        options: &AskOptions,
        gate: &dyn LlmGate,
    ) -> anyhow::Result<Paragraph> {
        let snapshot = self.snapshot_of(options.snapshot.as_ref(), &message.whole())?;
        let evidence = self.retrieve_as_asked(&snapshot, &Understanding::of(message, &snapshot).searches)?;
        let mut threads: Vec<Excerpt> =
            evidence.solved(&snapshot)?.iter().flat_map(|solved| solved.cases(&snapshot)).collect();
        threads.retain(|thread| thread.hit.page.is_thread());
        let llm = self.llm_session(options, gate).filter(|_| !threads.is_empty());
        let written = llm.as_ref().and_then(|llm| {
            let writer = Writer { llm, message, language: snapshot.language.english_name() };
            writer
                .paragraph(&threads)
                .inspect_err(|error| tracing::warn!("a paragraph was not drafted: {error:#}"))
                .ok()
        });
        let draft = match written {
            Some(written) if written.form == Form::Refusal => Draft::default(),
            Some(written) => {
                let (Draft { statements, sources }, decider) = (written.draft, self.decider());
                let premises: Vec<Premise> = sources.iter().map(Premise::from).collect();
                let report =
                    self.checker(&snapshot, &decider, llm.as_ref()).check(&statements, &premises, message)?;
                Draft { statements: without_faults(statements, &report).statements, sources }
                    .with_cited_sources_only()
            }
            None => {
                let is_on_topic = |thread: &Excerpt| f64::from(thread.hit.cosine) >= self.topic_similarity();
                let nearest = threads.into_iter().find(is_on_topic);
                nearest.map_or_else(Draft::default, |thread| Draft::quoting(thread.solution(&snapshot)))
            }
        };
        Ok(Paragraph {
            threads: self.sources(&draft.sources, options.language),
            text: lay_out(draft.statements.iter().map(|statement| &statement.unit), |_, unit| {
                unit.to_string()
            }),
            llm_calls: llm.map_or(0, |llm| llm.usage().calls),
        })
    }
}
