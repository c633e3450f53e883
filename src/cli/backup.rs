//! `footnote backup` and `footnote restore`

use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::Output;
use super::task::{Held, Outcome};
use crate::backup::{self, Summary};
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

pub(super) async fn make(held: &Held, index_only: bool, output: Output) -> anyhow::Result<Outcome> {
    // Whoever keeps the keys apart from the ledger doesn't want them in one file.
    let with_keys = held.settings.privacy.keys.is_none();
    let ledger = if index_only {
        None
    } else {
        held.with_ledger(move |ledger| ledger.map(|ledger| ledger.export(with_keys)).transpose()).await?
    };
    let engines = held.engines.clone();
    let (file, summary) = tokio::task::spawn_blocking(move || backup::make(&engines, ledger)).await??;
    Ok(Outcome { file, ..output.render(&summary, |summary| describe("backed up", summary))?.into() })
}

pub(super) async fn restore(
    held: &Held,
    file: Vec<u8>,
    index_only: bool,
    output: Output,
) -> anyhow::Result<String> {
    let summary = backup::restore(file, index_only, &held.settings, &held.engines).await;
    output.render(&summary.context("the backup can't be restored")?, |summary| describe("restored", summary))
}

fn describe(done: &str, Summary { collections, pages, ledger_records, keys }: &Summary) -> String {
    let ledger = match (ledger_records, keys) {
        (None, _) => "none".to_owned(),
        (Some(records), 0) => format!("{records} records, without their keys"),
        (Some(records), _) => format!("{records} records, with their keys"),
    };
    format!("{done}: collections: {}; pages: {pages}; ledger: {ledger}", collections.join(", "))
}
