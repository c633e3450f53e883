//! Reports what a reload did.

use anyhow::ensure;

use super::Output;
use crate::engine::{Engine, ReloadReport};

/// `footnote index`. A source that could not be read fails the command, after the others have been indexed.
pub(super) async fn run(engine: &Engine, output: Output) -> anyhow::Result<()> {
    let done = engine.reload().await?;
    output.print(&done, report)?;
    ensure!(done.problems.is_empty(), "{}", done.problems.join("\n"));
    Ok(())
}

/// Reloads ahead of another command, so the report goes to the log.
pub(super) async fn refresh(engine: &Engine) -> anyhow::Result<()> {
    engine.reload().await?.log();
    Ok(())
}

/// For a command that stays running. A restart is nobody's go-ahead for dropping pages, but `--docs` is.
pub(super) async fn refresh_from_now_on(engine: &Engine, has_docs_flag: bool) -> anyhow::Result<()> {
    if engine.settings().sources.is_empty() {
        return Ok(());
    }
    let done = if has_docs_flag { engine.reload().await } else { engine.refresh().await };
    done?.log();
    tokio::spawn(engine.clone().keep_fresh());
    Ok(())
}

fn report(done: &ReloadReport) -> String {
    [done.changes(), done.skipped_by_reason(), vec![done.totals()]].concat().join("\n")
}
