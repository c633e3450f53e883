//! Reports what a reload did.

use crate::engine::{Engine, ReloadReport};

/// Reloads ahead of another command, so the report goes to the log.
pub(super) async fn refresh(engine: &Engine) -> anyhow::Result<()> {
    let done = engine.reload().await?;
    for skipped in &done.skipped {
        tracing::warn!("skipped {}: {}", skipped.page, skipped.reason);
    }
    tracing::info!("{}", totals(&done));
    Ok(())
}

pub(super) fn report(done: &ReloadReport) -> String {
    let skipped = done.skipped.iter().map(|skipped| format!("skipped {}: {}", skipped.page, skipped.reason));
    skipped.chain([totals(done)]).collect::<Vec<_>>().join("\n")
}

fn totals(done: &ReloadReport) -> String {
    format!(
        "pages: {} added, {} changed, {} removed, {} skipped, {} unchanged; passages: {}, of which {} embedded",
        done.added.len(),
        done.changed.len(),
        done.removed.len(),
        done.skipped.len(),
        done.unchanged,
        done.passages,
        done.embedded
    )
}
