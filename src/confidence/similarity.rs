//! The plain cosine rule. Its cut-offs don't carry over from one embedder to another.

use super::{Decision, Drafted, Level, rounded};
use crate::config::Similarity;
use crate::locale::Message;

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
    let similarity = |id, score: f64| Message::new(id).with("score", format!("{score:.2}"));
    let (level, reason) = match drafted {
        Drafted::NoPassages => (Level::None, "reason-no-passages".into()),
        Drafted::Refusal => (Level::None, "reason-refusal".into()),
        _ if top < threshold => {
            (Level::None, similarity("reason-similarity-below-threshold", top).with("threshold", threshold))
        }
        Drafted::Uncited => (Level::Low, "reason-uncited".into()),
        Drafted::Cited if top >= rule.high.0 => (Level::High, similarity("reason-similarity-high", top)),
        Drafted::Cited if mean >= rule.medium.0 => {
            (Level::Medium, similarity("reason-similarity-medium", mean))
        }
        Drafted::Cited => (Level::Low, similarity("reason-similarity-low", mean)),
    };
    Decision { confidence: top, level, reasons: vec![reason] }
}

fn mean(cosines: &[f32]) -> f64 {
    cosines.iter().copied().map(f64::from).sum::<f64>() / cosines.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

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
