//! Reports what a reload did.

use super::Output;
use super::output::Printout;
use crate::engine::ReloadReport;
use crate::service::Operator;

/// `footnote index`. A source that could not be read fails the command, after the others have been indexed.
pub(super) async fn run(operator: &Operator, output: Output) -> anyhow::Result<Printout> {
    let done = operator.reload().await?;
    let unshared = operator.share().await.err().map(|error| format!("{error:#}"));
    let problems: Vec<String> = done.problems.iter().cloned().chain(unshared).collect();
    let failure = (!problems.is_empty()).then(|| problems.join("\n"));
    Ok(Printout { failure, ..output.render(&done, report)?.into() })
}

fn report(done: &ReloadReport) -> String {
    let warnings = done.warnings.iter().map(|warning| format!("\nwarning: {warning}")).collect();
    [done.changes(), done.skipped_by_reason(), vec![done.totals()], warnings].concat().join("\n")
}
