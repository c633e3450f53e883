//! claim → retrieve → ground → decide

use std::time::Instant;

use super::ground::premise;
use super::{Asking, Core};
use crate::answer::{Excerpt, Question, retrieve};
use crate::confidence::{Assessment, Purpose, StatementMeasurements, similarity};
use crate::config::Policy;
use crate::grounding::{Finding, Grounder, in_context, split_claim};

/// Each costs a search and several readings, and the rest count as not covered.
pub(super) const MOST_STATEMENTS: usize = 8;
/// A claim names its subject more fully than a question does, so the search needs less help.
const RERANKED: usize = 10;
const PASSAGES_READ: usize = 4;

pub(crate) struct Checked {
    pub statements: Vec<CheckedStatement>,
    pub assessment: Assessment,
    /// The similarity rule's, of the weakest statement.
    pub score: f64,
    pub llm_calls: usize,
}

pub(crate) struct CheckedStatement {
    pub text: String,
    /// What the finding's windows point into, best first. Empty if it was not checked.
    pub passages: Vec<Excerpt>,
    pub finding: Finding,
    pub measured: StatementMeasurements,
    pub assessment: Assessment,
}

impl Core {
    pub(super) fn check(&self, claim: &str, asking: &Asking, deadline: Instant) -> anyhow::Result<Checked> {
        let (snapshot, decider, llm) =
            (self.snapshot()?, self.decider_for(asking), self.conversation(asking, deadline));
        let grounder = self.grounder(&snapshot, &decider, llm.as_ref());
        let mut statements: Vec<CheckedStatement> = Vec::new();
        for text in split_claim(claim, snapshot.language) {
            let whole =
                in_context(&text, statements.last().map(|before| before.text.as_str()), snapshot.language);
            let (passages, finding, measured) = if statements.len() < MOST_STATEMENTS {
                examine(&grounder, &whole)?
            } else {
                Default::default()
            };
            statements.push(CheckedStatement {
                text,
                passages,
                finding,
                assessment: decider.statement(&measured),
                measured,
            });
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
        Ok(Checked { statements, assessment, score, llm_calls: llm.as_ref().map_or(0, |llm| llm.calls()) })
    }
}

fn examine(
    grounder: &Grounder,
    statement: &str,
) -> anyhow::Result<(Vec<Excerpt>, Finding, StatementMeasurements)> {
    let Grounder { models, snapshot, decider, .. } = grounder;
    let question = Question::read(statement, snapshot);
    if decider.policy_for(Purpose::Claims) == Policy::Similarity {
        let hits = snapshot.nearest(&models.embedding.query(statement)?, decider.grounding.top_k.get())?;
        let measured = StatementMeasurements {
            cosines: hits.iter().map(|hit| hit.cosine).collect(),
            ..Default::default()
        };
        return Ok((hits.into_iter().map(Excerpt::of).collect(), Finding::default(), measured));
    }
    let evidence = retrieve(snapshot, models, question, RERANKED)?;
    let passages: Vec<Excerpt> =
        evidence.candidates.into_iter().take(PASSAGES_READ).map(|candidate| candidate.excerpt).collect();
    let premises: Vec<_> = passages.iter().map(premise).collect();
    let mut finding = grounder.examine(&evidence.question.text, &premises, "")?;
    if decider.statement(&finding.measurements(&evidence.cosines)).is_open() {
        grounder.settle(statement, &premises, &mut finding);
    }
    let measured = finding.measurements(&evidence.cosines);
    Ok((passages, finding, measured))
}
