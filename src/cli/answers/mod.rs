//! `footnote answers import` and `footnote answers export`

mod file;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::output::{Output, Printout};
use super::perform;
use super::task::Task;
use crate::config::{Config, Flags};
use crate::service::{AnswerRow, ImportReport, Operator};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Add and update the answers in a CSV file with `question` and `answer` columns
    Import {
        /// The CSV file
        file: PathBuf,
        /// Also remove the collection's answers that the file does not have
        #[arg(long)]
        replace: bool,
        #[command(flatten)]
        output: Output,
    },
    /// Write the answers to a new CSV file
    Export {
        /// The CSV file, which must not exist
        file: PathBuf,
        #[command(flatten)]
        output: Output,
    },
}

/// The part of a command that needs the ledger. The file stays with the caller.
#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Import { rows: Vec<AnswerRow>, replace: bool },
    Export,
}

pub(super) async fn run(command: Command, config: Config, flags: &Flags) -> anyhow::Result<()> {
    match command {
        Command::Import { file, replace, output } => {
            let import = async {
                let rows = file::read(&std::fs::read(&file)?, config.0.language)?;
                let printout =
                    perform(Task::Answers(Request::Import { rows, replace }), output, config, flags).await?;
                printout.failure.clone().map_or(Ok(printout), |failure| Err(anyhow::Error::msg(failure)))
            };
            import.await.with_context(|| format!("{} can't be imported", file.display()))?.print()
        }
        Command::Export { file, output } => {
            ensure!(
                !file.exists(),
                "{} already exists, and was left as it is; choose another name",
                file.display()
            );
            let printout = perform(Task::Answers(Request::Export), output, config, flags).await?;
            if printout.failure.is_none() {
                write_new(&file, &printout.file)
                    .with_context(|| format!("the answers can't be written to {}", file.display()))?;
            }
            printout.print()
        }
    }
}

impl Request {
    pub(super) async fn run(&self, operator: &Operator, output: Output) -> anyhow::Result<Printout> {
        match self {
            Self::Import { rows, replace } => {
                Ok(output.render(&operator.import_answers(rows, *replace).await?, describe)?.into())
            }
            Self::Export => {
                let answers = operator.imported_answers().await?;
                let count = answers.len();
                let text = output.render(&json!({ "exported": count }), |_| format!("{count} exported"))?;
                Ok(Printout { file: file::write(&answers)?, ..text.into() })
            }
        }
    }
}

fn describe(ImportReport { added, changed, removed, unchanged, kept }: &ImportReport) -> String {
    let mut lines = Vec::new();
    for (done, questions) in [("added", added), ("changed", changed), ("removed", removed)] {
        lines.extend(questions.iter().map(|question| format!("{done} {question}")));
    }
    lines.push(format!(
        "{} added, {} changed, {} removed, {unchanged} unchanged",
        added.len(),
        changed.len(),
        removed.len()
    ));
    lines.extend((*kept > 0).then(|| format!("{kept} not in the file and kept; --replace removes those")));
    lines.join("\n")
}

/// A part of a file, imported with `--replace`, would remove the rest. So it appears whole or not at all.
fn write_new(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let path = std::path::absolute(path)?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    Ok(())
}
