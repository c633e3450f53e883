//! The pipelines as an evaluation needs them: with drafts and measurements, before anything is discarded.

use std::time::Instant;

use super::ask::Answered;
use super::ground::{apply, review};
use super::verify::Checked;
use super::{Asking, Core, Engine};
use crate::answer::{Excerpt, read_statements, sections_within};
use crate::document::{Unit, lay_out};
use crate::error::Error;
use crate::grounding::{Premise, split_claim};
use crate::models::{Room, Task};

impl Engine {
    /// The judged draft, and the passages that an LLM would get.
    pub(crate) async fn trace_question(&self, question: &str) -> Result<(Answered, Vec<Excerpt>), Error> {
        self.trace(question, |core, question, asking, deadline| {
            let answered = core.answer(question, asking, deadline)?;
            let room = Room::for_task(Task::Answer, question, &core.models.prompts, &core.settings.llm)?;
            let given = sections_within(&answered.attempt.evidence, room);
            Ok((answered, given))
        })
        .await
    }

    pub(crate) async fn trace_claim(&self, claim: &str) -> Result<Checked, Error> {
        self.trace(claim, Core::check).await
    }

    /// The cosines of the passages nearest to each statement of a claim, highest first.
    pub(crate) async fn trace_nearest(&self, claim: &str, count: usize) -> Result<Vec<Vec<f32>>, Error> {
        self.trace(claim, move |core, claim, _, _| {
            let snapshot = core.snapshot()?;
            let nearest = |statement: String| {
                let hits = snapshot.nearest(&core.models.embedding.query(&statement)?, count)?;
                Ok(hits.iter().map(|hit| hit.cosine).collect())
            };
            split_claim(claim, snapshot.language).into_iter().map(nearest).collect()
        })
        .await
    }

    /// What grounding removes from a draft whose markers point into `passages`, which are headings with their units.
    pub(crate) async fn trace_draft(
        &self,
        question: &str,
        passages: Vec<(String, Vec<Unit>)>,
        draft: String,
    ) -> Result<Vec<String>, Error> {
        self.trace(question, move |core, question, asking, deadline| {
            let (snapshot, decider, llm) =
                (core.snapshot()?, core.decider(), core.conversation(asking, deadline));
            let grounder = core.grounder(&snapshot, &decider, llm.as_ref());
            let texts: Vec<String> =
                passages.iter().map(|(_, units)| lay_out(units, |_, unit| unit.to_string())).collect();
            let premises: Vec<_> =
                passages.iter().map(|(heading, units)| Premise { heading: heading.clone(), units }).collect();
            let statements = read_statements(&draft, &texts);
            let reviews = review(&grounder, &statements, &premises, question)?;
            Ok(apply(statements, &reviews).removed)
        })
        .await
    }

    /// The title of each indexed page, by path.
    pub(crate) fn titles(&self) -> std::collections::HashMap<String, String> {
        self.0.index.snapshot().pages().map(|page| (page.path.clone(), page.title.clone())).collect()
    }

    async fn trace<T: Send + 'static>(
        &self,
        text: &str,
        work: impl FnOnce(&Core, &str, &Asking, Instant) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let settings = self.settings();
        let (text, asking) = (settings.limits.check_input(text)?, Asking::from(settings.language));
        let deadline = Instant::now() + settings.limits.deadline_seconds.0;
        self.run(move |core| work(core, &text, &asking, deadline)).await
    }
}
