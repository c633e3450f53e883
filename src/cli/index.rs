//! Reports what a reload did.

use super::Output;
use super::task::Outcome;
use crate::engine::{Engine, ReloadReport};

/// `footnote index`. A source that could not be read fails the command, after the others have been indexed.
pub(super) async fn run(engine: &Engine, output: Output) -> anyhow::Result<Outcome> {
    let done = engine.reload().await?;
    let failure = (!done.problems.is_empty()).then(|| done.problems.join("\n"));
    Ok(Outcome { failure, ..output.render(&done, report)?.into() })
}

fn report(done: &ReloadReport) -> String {
    [done.changes(), done.skipped_by_reason(), vec![done.totals()]].concat().join("\n")
}
