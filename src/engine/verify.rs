//! claim → retrieve → check → decide

use super::{AskOptions, Core};
use crate::check::{Checker, Effort, Finding, Premise, in_context, split_claim};
use crate::confidence::{Assessment, Outcome, Purpose, StatementMeasurements, similarity};
use crate::config::Policy;
use crate::document::Window;
use crate::index::Snapshot;
use crate::message::Message;
use crate::models::{LlmGate, Usage};
use crate::retrieve::{Excerpt, Query};

/// Each costs a search and several readings, and the rest count as not covered.
pub(super) const MOST_STATEMENTS: usize = 8;
/// A longer claim is read briefly.
const MOST_STATEMENTS_IN_FULL: usize = 2;
const MOST_CHARS_IN_FULL: usize = 600;

pub(crate) struct Checked {
    pub statements: Vec<CheckedStatement>,
    pub assessment: Assessment,
    /// The similarity rule's, of the weakest statement.
    pub score: f64,
    pub usage: Usage,
}

pub(crate) struct CheckedStatement {
    pub text: String,
    /// What the finding's windows point into, best first. Empty if it was not checked.
    pub passages: Vec<Excerpt>,
    pub finding: Finding,
    /// What the LLM quoted for its verdict.
    pub quoted: Vec<Excerpt>,
    pub measured: StatementMeasurements,
    pub assessment: Assessment,
}

type Judged = Option<(Outcome, Vec<Excerpt>)>;

impl Core {
    pub(super) fn check(
        &self,
        claim: &Message,
        options: &AskOptions,
        gate: &dyn LlmGate,
    ) -> anyhow::Result<Checked> {
        let (snapshot, decider, llm) =
            (self.snapshot(claim.text())?, self.decider_for(options), self.llm_session(options, gate));
        let checker = self.checker(&snapshot, &decider, llm.as_ref());
        let texts = split_claim(claim.text(), snapshot.language);
        let befores = [None].into_iter().chain(texts.iter().map(|text| Some(text.as_str())));
        let wholes =
            texts.iter().zip(befores).map(|(text, before)| in_context(text, before, snapshot.language));
        let wholes: Vec<String> = wholes.take(MOST_STATEMENTS).collect();
        let mut judged = self.judge(&checker, claim, &wholes)?.into_iter();

        let is_short =
            wholes.len() <= MOST_STATEMENTS_IN_FULL && wholes.concat().chars().count() <= MOST_CHARS_IN_FULL;
        let effort = if is_short { Effort::Full } else { Effort::Brief };
        let mut statements = Vec::new();
        for (at, text) in texts.into_iter().enumerate() {
            let examined =
                wholes.get(at).map(|whole| self.examine(&checker, &snapshot, whole, effort)).transpose()?;
            let (passages, finding, cosines) = examined.unwrap_or_default();
            let (verdict, quoted) = judged.next().flatten().unzip();
            let measured = StatementMeasurements {
                cosines,
                signals: finding.signals.clone(),
                judged: verdict,
                disputed: finding.dispute().is_some(),
            };
            let (assessment, quoted) = (decider.statement(&measured), quoted.unwrap_or_default());
            statements.push(CheckedStatement { text, passages, finding, quoted, measured, assessment });
        }
        let assessment =
            decider.claim(&statements.iter().map(|statement| statement.assessment).collect::<Vec<_>>());
        let scores = statements
            .iter()
            .map(|statement| similarity::score(&statement.measured.cosines, &decider.grounding));
        let score = scores.fold(1.0, f64::min);
        let nearest = statements.iter().filter_map(|statement| statement.passages.first());
        let sources: Vec<&str> = nearest.map(|excerpt| excerpt.hit.page.path.as_str()).collect();
        tracing::info!(verdict = ?assessment.outcome, score, threshold = decider.grounding.threshold.0, ?sources, "checked");
        Ok(Checked {
            statements,
            assessment,
            score,
            usage: llm.as_ref().map(|llm| llm.usage()).unwrap_or_default(),
        })
    }

    /// The LLM's verdicts, from one call for all statements. Empty without an LLM.
    fn judge(
        &self,
        checker: &Checker,
        claim: &Message,
        statements: &[String],
    ) -> anyhow::Result<Vec<Judged>> {
        let (snapshot, is_calibrated) =
            (checker.snapshot, checker.decider.policy_for(Purpose::Claims) == Policy::Calibrated);
        let Some(llm) = checker.llm.filter(|_| is_calibrated) else { return Ok(Vec::new()) };
        let mut searches: Vec<Query> =
            statements.iter().map(|statement| Query::new(statement, snapshot)).collect();
        if searches.iter().any(Query::is_unfamiliar) {
            searches.extend(self.understand(claim, llm, snapshot)?.searches);
        }
        let sections = self.retrieve(snapshot, &searches)?.sections(snapshot);
        let excerpt = |window: &Window| {
            let section = &sections[window.passage];
            Excerpt { hit: section.hit.clone(), units: window.select(&section.units) }
        };
        let verdicts = checker.verdicts(statements, &sections.iter().map(Premise::from).collect::<Vec<_>>());
        let with_excerpts =
            |(outcome, windows): (Outcome, Vec<Window>)| (outcome, windows.iter().map(excerpt).collect());
        Ok(verdicts.into_iter().map(|verdict| verdict.map(with_excerpts)).collect())
    }

    /// The passages that the local models read, what they found, and the nearest cosines.
    fn examine(
        &self,
        checker: &Checker,
        snapshot: &Snapshot,
        statement: &str,
        effort: Effort,
    ) -> anyhow::Result<(Vec<Excerpt>, Finding, Vec<f32>)> {
        let Checker { models, decider, .. } = checker;
        if decider.policy_for(Purpose::Claims) == Policy::Similarity {
            let hits =
                snapshot.nearest(&models.embedding.query(statement)?, decider.grounding.top_k.get())?;
            let cosines = hits.iter().map(|hit| hit.cosine).collect();
            return Ok((hits.into_iter().map(Excerpt::of).collect(), Finding::default(), cosines));
        }
        let evidence = self.retrieve_as_asked(snapshot, &[Query::new(statement, snapshot)])?;
        let (reranked, read) = if effort == Effort::Full { (10, 4) } else { (2, 2) };
        let ranking = evidence.reranked(models, reranked)?;
        let passages: Vec<Excerpt> =
            ranking.candidates.into_iter().take(read).map(|candidate| candidate.excerpt).collect();
        let premises: Vec<Premise> = passages.iter().map(Premise::from).collect();
        let finding = match models.can_judge(ranking.question.is_foreign) {
            true => checker.examine(&ranking.question.text, &premises, effort)?,
            false => Finding::default(),
        };
        Ok((passages, finding, evidence.cosines()))
    }
}
