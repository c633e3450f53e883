//! Puts a checked claim into the asker's language, with its evidence.

use super::verify::{Checked, CheckedStatement, MOST_STATEMENTS};
use super::{Core, StatementVerdict, Verdict};
use crate::confidence::{CalibrationStatus, Decider, Level, Outcome, Purpose, similarity};
use crate::config::Policy;
use crate::document::Window;
use crate::locale::{Language, Phrase};
use crate::retrieve::Excerpt;

impl Core {
    pub(super) fn verdict(&self, claim: &str, checked: Checked, language: Language) -> Verdict {
        let Checked { statements, assessment, score, usage } = checked;
        let decider = self.decider();
        let mut evidence: Vec<Excerpt> = Vec::new();
        let mut word = |statement: &CheckedStatement| StatementVerdict {
            text: statement.text.clone(),
            verdict: statement.assessment.outcome,
            reason: self.wording.say(language, reason(statement, &decider)),
            evidence: shown(statement)
                .into_iter()
                .map(|excerpt| number_among(&mut evidence, excerpt))
                .collect(),
        };
        let parts: Vec<StatementVerdict> = statements.iter().map(&mut word).collect();
        let mut reasons: Vec<String> = parts
            .iter()
            .filter(|part| part.verdict == assessment.outcome)
            .map(|part| part.reason.clone())
            .collect();
        reasons.dedup();
        let summary = match assessment.outcome {
            Outcome::Supported => "verdict-supported",
            Outcome::Contradicted => "verdict-contradicted",
            Outcome::NotCovered if parts.iter().any(|part| part.verdict == Outcome::Supported) => {
                "verdict-partly-covered"
            }
            Outcome::NotCovered if assessment.level == Level::None => "verdict-withheld",
            Outcome::NotCovered => "verdict-not-covered",
        };
        let is_not_covered = assessment.outcome == Outcome::NotCovered;
        let notices = [
            (assessment.level == Level::Low && !is_not_covered, "warning-low-verdict"),
            (statements.iter().any(|statement| statement.measured.disputed), "notice-disputed"),
        ];
        Verdict {
            claim: claim.to_owned(),
            verdict: assessment.outcome,
            is_grounded: assessment.outcome == Outcome::Supported,
            confidence: assessment.confidence,
            level: assessment.level,
            score,
            threshold: decider.grounding.threshold.0,
            summary: self.wording.say(language, summary),
            reasons,
            evidence: self.sources(&evidence, language),
            statements: parts,
            fallback_message: is_not_covered
                .then(|| self.pointer_to_docs(["not-covered", "not-covered-without-link"], language)),
            notices: notices
                .into_iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, id)| self.wording.say(language, id))
                .collect(),
            disclaimer: self.disclaimer(language),
            measured: decider.status(Purpose::Claims) == CalibrationStatus::Own,
            llm_calls: usage.calls,
        }
    }
}

impl CheckedStatement {
    /// Whether the evidence that is shown has this text. The local models' own always does.
    fn quotes(&self, text: &str) -> bool {
        self.quoted.is_empty() || self.quoted.iter().any(|excerpt| excerpt.plain_text().contains(text))
    }
}

fn reason(statement: &CheckedStatement, decider: &Decider) -> Phrase {
    let CheckedStatement { finding, assessment, .. } = statement;
    match (assessment.outcome, &finding.conflict, &finding.absent) {
        _ if statement.measured.cosines.is_empty() => {
            Phrase::new("reason-unchecked").with("limit", MOST_STATEMENTS)
        }
        _ if decider.policy_for(Purpose::Claims) == Policy::Similarity => Phrase::new("reason-similar")
            .with(
                "score",
                format!("{:.2}", similarity::score(&statement.measured.cosines, &decider.grounding)),
            )
            .with("threshold", decider.grounding.threshold.0),
        (Outcome::Contradicted, Some(conflict), _) if statement.quotes(&conflict.documented) => {
            Phrase::new("reason-number-differs")
                .with("claimed", &conflict.claimed)
                .with("documented", &conflict.documented)
        }
        _ if assessment.level == Level::None => "reason-unclear".into(),
        (Outcome::Supported | Outcome::Contradicted, ..) if statement.measured.judged.is_some() => {
            "reason-judged".into()
        }
        (outcome @ (Outcome::Supported | Outcome::Contradicted), ..)
            if assessment.level == Level::Low || !finding.is_outspoken(outcome) =>
        {
            "reason-leans".into()
        }
        (Outcome::Supported, ..) => "reason-says-so".into(),
        (Outcome::Contradicted, ..) => "reason-says-otherwise".into(),
        (Outcome::NotCovered, _, Some(literal)) => {
            Phrase::new("reason-literal-absent").with("literal", literal)
        }
        (Outcome::NotCovered, ..) => "reason-says-neither".into(),
    }
}

/// A clear "not covered" has no evidence, but a withheld verdict shows what the reader would need to judge.
fn shown(statement: &CheckedStatement) -> Vec<Excerpt> {
    let CheckedStatement { finding, assessment, passages, .. } = statement;
    let quoted = |window: &Window| {
        let passage = &passages[window.passage];
        Excerpt { hit: passage.hit.clone(), units: window.select(&passage.units) }
    };
    match (finding.dispute(), finding.evidence(assessment.outcome)) {
        (Some([backing, opposing]), _) if assessment.outcome == Outcome::Contradicted => {
            vec![quoted(opposing), quoted(backing)]
        }
        (Some(both), _) => both.map(quoted).into(),
        _ if assessment.outcome == Outcome::NotCovered && assessment.level != Level::None => Vec::new(),
        _ if !statement.quoted.is_empty() => statement.quoted.clone(),
        (_, Some(window)) => vec![quoted(window)],
        (_, None) => passages.iter().take(1).cloned().collect(),
    }
}

fn number_among(evidence: &mut Vec<Excerpt>, excerpt: Excerpt) -> usize {
    let known = evidence
        .iter()
        .position(|other| other.hit.shares_section_with(&excerpt.hit) && other.units == excerpt.units);
    evidence.extend(known.is_none().then_some(excerpt));
    known.map_or(evidence.len(), |position| position + 1)
}
