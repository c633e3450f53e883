//! `footnote calibrate --from-feedback` and `--undo`

use super::Output;
use crate::service::{Finding, Operator};

pub(super) async fn calibrate(operator: &Operator, apply: bool, output: Output) -> anyhow::Result<String> {
    output.render(&operator.refit(apply).await?, |report| {
        let next = match report.finding {
            Finding::Better => Some("calibrate-how-to-apply".into()),
            Finding::Applied => Some("calibrate-how-to-undo".into()),
            _ => None,
        };
        let messages = report.explained().into_iter().chain(next);
        messages
            .map(|message| operator.wording().say(operator.settings().reply_language(), message))
            .collect::<Vec<_>>()
            .join("\n\n")
    })
}

pub(super) async fn undo(operator: &Operator, output: Output) -> anyhow::Result<String> {
    operator.undo_calibration().await?;
    let done = operator.wording().say(operator.settings().reply_language(), "calibrate-undone");
    output.render(&serde_json::json!({ "undone": true }), |_| done)
}
