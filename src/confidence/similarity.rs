//! The plain cosine rule. Its cut-offs don't carry over from one embedder to another.

use super::{Assessment, Decision, Drafted, Level, Outcome, rounded};
use crate::config::{Aggregation, Grounding, Similarity};
use crate::locale::Phrase;

pub(crate) const DEFAULT_THRESHOLD: f64 = 0.7;

/// `cosines` are those of the nearest passages, highest first.
pub(crate) fn decide_answer(
    drafted: Drafted,
    cosines: &[f32],
    rule: &Similarity,
    threshold: f64,
) -> Decision {
    let top = rounded(cosines.first().copied().unwrap_or(0.0).into());
    let mean = rounded(mean(&cosines[..cosines.len().min(rule.top_k.get())]));
    let similarity = |id, score: f64| Phrase::new(id).with("score", format!("{score:.2}"));
    let (level, reason) = match drafted {
        _ if let Some(reason) = drafted.reason_for_none() => (Level::None, reason.into()),
        _ if top < threshold => {
            (Level::None, similarity("reason-similarity-below-threshold", top).with("threshold", threshold))
        }
        _ if let Some(reason) = drafted.reason_for_low() => (Level::Low, reason.into()),
        _ if top >= rule.high.0 => (Level::High, similarity("reason-similarity-high", top)),
        _ if mean >= rule.medium.0 => (Level::Medium, similarity("reason-similarity-medium", mean)),
        _ => (Level::Low, similarity("reason-similarity-low", mean)),
    };
    Decision { confidence: top, level, reasons: vec![reason] }
}

/// The aggregate of the top cosines of a statement, which come highest first.
pub(crate) fn score(cosines: &[f32], rule: &Grounding) -> f64 {
    let top = &cosines[..cosines.len().min(rule.top_k.get())];
    let by_rank = || (1..).zip(top).map(|(rank, &cosine)| (1.0 / f64::from(rank), f64::from(cosine)));
    rounded(match rule.aggregation {
        _ if top.is_empty() => 0.0,
        Aggregation::Max => top[0].into(),
        Aggregation::Mean => mean(top),
        Aggregation::Weighted => {
            by_rank().map(|(weight, cosine)| weight * cosine).sum::<f64>()
                / by_rank().map(|(weight, _)| weight).sum::<f64>()
        }
    })
}

pub(super) fn assess(score: f64, rule: &Grounding) -> Assessment {
    let level = match score {
        _ if score >= rule.high.0 => Level::High,
        _ if score >= rule.medium.0 => Level::Medium,
        _ => Level::Low,
    };
    let outcome = if score >= rule.threshold.0 { Outcome::Supported } else { Outcome::NotCovered };
    Assessment { outcome, confidence: score, level }
}

fn mean(cosines: &[f32]) -> f64 {
    cosines.iter().copied().map(f64::from).sum::<f64>() / cosines.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_is_scored_by_its_top_cosines_and_put_in_a_band() {
        for (aggregation, expected, outcome, level) in [
            (Aggregation::Max, 0.9, Outcome::Supported, Level::High),
            (Aggregation::Weighted, 0.7091, Outcome::Supported, Level::Medium),
            (Aggregation::Mean, 0.6, Outcome::NotCovered, Level::Low),
        ] {
            let rule = Grounding { aggregation, ..Grounding::default() };
            let assessment = assess(score(&[0.9, 0.6, 0.3, 0.0], &rule), &rule);
            assert_eq!(assessment, Assessment { outcome, confidence: expected, level });
            assert_eq!(score(&[], &rule), 0.0);
        }
    }

    #[test]
    fn the_first_matching_rule_wins_and_the_threshold_comes_last() {
        for (drafted, cosines, threshold, level) in [
            (Drafted::NoPassages, &[][..], 0.0, Level::None),
            (Drafted::Refusal, &[0.95], 0.7, Level::None),
            (Drafted::Uncited, &[0.95], 0.7, Level::Low),
            (Drafted::Cited, &[0.8, 0.1, 0.1], 0.7, Level::High),
            (Drafted::Cited, &[0.7, 0.6, 0.5, 0.0], 0.7, Level::Medium),
            (Drafted::Cited, &[0.79, 0.5, 0.5], 0.7, Level::Low),
            (Drafted::Cited, &[0.69, 0.69, 0.69], 0.7, Level::None),
            (Drafted::Cited, &[0.85], 0.9, Level::None),
            (Drafted::Uncited, &[0.5], 0.7, Level::None),
        ] {
            let decision = decide_answer(drafted, cosines, &Similarity::default(), threshold);
            assert_eq!(decision.level, level, "{drafted:?} {cosines:?}");
            assert_eq!(decision.confidence as f32, cosines.first().copied().unwrap_or(0.0));
        }
    }
}
