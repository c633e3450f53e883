//! What a command prints, whichever process did its work.

use std::io::Write;

use serde::{Deserialize, Serialize};

use super::print;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Printout {
    pub text: String,
    /// The bytes of a backup, or what the next turn of a chat follows up on.
    pub file: Vec<u8>,
    /// Fails the command, after `text` has been printed.
    pub failure: Option<String>,
}

impl From<String> for Printout {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

#[derive(clap::Args, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Output {
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl Output {
    pub(super) fn render<T: Serialize>(
        self,
        result: &T,
        as_text: impl FnOnce(&T) -> String,
    ) -> anyhow::Result<String> {
        Ok(if self.json {
            serde_json::to_string(result)?
        } else {
            print::without_control_characters(&as_text(result))
        })
    }

    pub(super) fn print<T: Serialize>(
        self,
        result: &T,
        as_text: impl FnOnce(&T) -> String,
    ) -> anyhow::Result<()> {
        Printout::from(self.render(result, as_text)?).print()
    }
}

impl Printout {
    pub(super) fn print(self) -> anyhow::Result<()> {
        if !self.text.is_empty() {
            match writeln!(std::io::stdout(), "{}", self.text.trim_end()) {
                Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => {}
                written => written?,
            }
        }
        self.failure.map_or(Ok(()), |failure| Err(anyhow::Error::msg(failure)))
    }
}
