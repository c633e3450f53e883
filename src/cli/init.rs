//! `footnote init`

use std::io::IsTerminal;
use std::path::Path;

use anyhow::ensure;

use super::chat;
use super::interview::Interview;
use super::output::Printout;
use super::starter::{Answers, Draft};
use crate::config::{Config, DEFAULT_FILE, Flags};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Ask for what is missing, try it, and end in a chat [default: in a terminal, unless --docs is given]
    #[arg(long)]
    interactive: bool,
    #[command(flatten)]
    answers: Answers,
}

pub(super) async fn run(
    Arguments { interactive, mut answers }: Arguments,
    flags: &Flags,
) -> anyhow::Result<()> {
    let file = flags.config.as_deref().unwrap_or(Path::new(DEFAULT_FILE));
    let name = file.display();
    ensure!(!file.exists(), "{name} already exists, and was left as it is; name another file with --config");
    let is_at_a_terminal = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    answers.docs.clone_from(&flags.docs);
    if !(interactive || (is_at_a_terminal && flags.docs.is_none())) {
        Draft::write(flags, &answers, file)?.keep()?;
        return Printout::from(format!("Wrote {name}. Edit it, then run `footnote doctor`.")).print();
    }
    let answers = tokio::task::block_in_place(|| Interview::new(flags, file, answers)?.hold())?;
    Draft::write(flags, &answers, file)?.keep()?;
    let next = "To put it in Discord, set DISCORD_TOKEN and run `footnote bot`";
    Printout::from(format!("\nWrote {name}. {next}. First, try it here; the documents are being indexed."))
        .print()?;
    let flags = Flags { docs: None, ..flags.clone() };
    chat::run(Config::with_flags(&flags)?.0, &flags).await
}
