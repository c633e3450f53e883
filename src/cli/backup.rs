//! `footnote backup` and `footnote restore`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};

use super::Output;
use super::output::Printout;
use crate::service::{Service, Summary};
use crate::storage::write_whole;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The backup file
    file: PathBuf,
    /// Leave out the ledger, which holds people's questions and votes
    #[arg(long)]
    pub index_only: bool,
    #[command(flatten)]
    pub output: Output,
}

impl Arguments {
    pub(super) fn require_no_file(&self) -> anyhow::Result<()> {
        ensure!(
            !self.file.exists(),
            "{} already exists, and was left as it is; choose another name",
            self.file.display()
        );
        Ok(())
    }

    pub(super) fn write(&self, bytes: &[u8]) -> anyhow::Result<()> {
        let written = std::path::absolute(&self.file).and_then(|file| write_whole(&file, bytes));
        written.with_context(|| format!("the backup can't be written to {}", self.file.display()))
    }

    pub(super) fn read(&self) -> anyhow::Result<Vec<u8>> {
        std::fs::read(&self.file).with_context(|| format!("the backup {} can't be read", self.file.display()))
    }
}

pub(super) async fn make(
    service: &Arc<Service>,
    index_only: bool,
    output: Output,
) -> anyhow::Result<Printout> {
    let (file, summary) = service.back_up(index_only).await?;
    Ok(Printout { file, ..output.render(&summary, |summary| describe("backed up", summary))?.into() })
}

pub(super) async fn restore(
    service: &Arc<Service>,
    file: Vec<u8>,
    index_only: bool,
    output: Output,
) -> anyhow::Result<String> {
    let summary = service.restore(file, index_only).await;
    output.render(&summary.context("the backup can't be restored")?, |summary| describe("restored", summary))
}

fn describe(done: &str, summary: &Summary) -> String {
    let Summary { collections, pages, ledger_records, keys, missing_keys, erased_people } = summary;
    let ledger = match (ledger_records, keys) {
        (None, _) => "none".to_owned(),
        (Some(records), 0) => format!("{records} records, without their keys"),
        (Some(records), _) => format!("{records} records, with their keys"),
    };
    let remarks = [
        (missing_keys, "people whose keys are missing"),
        (erased_people, "people erased since, and left out"),
    ];
    let remarks = remarks
        .iter()
        .filter_map(|(count, what)| Some(format!("; {what}: {}", count.filter(|count| *count > 0)?)));
    format!(
        "{done}: collections: {}; pages: {pages}; ledger: {ledger}{}",
        collections.join(", "),
        remarks.collect::<String>()
    )
}
