//! Sums up a finding as the signals that a calibration weighs.

use super::finding::{Finding, Reading};
use crate::confidence::{Signals, signals};
use crate::models::Inference;

/// `together` is what the finding's windows say when read as one.
pub(super) fn of(finding: &Finding, together: Inference) -> Signals {
    let readings = &finding.readings;
    let (Some(best), Some(last)) = (readings.first(), readings.last()) else { return Signals::new() };
    let support = || readings.iter().map(|reading| reading.inference.net_support());
    let opposition = |reading: &Reading| reading.weighed(Inference::net_opposition) - best.weighed(|_| 0.0);
    signals([
        ("support_together", Some(together.support)),
        ("support_mean", Some(support().sum::<f32>() / readings.len() as f32)),
        ("support_outright", Some(support().fold(0.0, f32::max))),
        ("opposition_together", Some(together.opposition)),
        ("opposition", readings.iter().map(opposition).reduce(f32::max)),
        ("cosine", Some(best.cosine)),
        ("rerank", best.rerank),
        ("coverage", Some(best.coverage)),
        ("focus", Some(best.relevance - last.relevance)),
        ("number_conflict", Some(f32::from(finding.conflict.is_some()))),
    ])
}
