//! Lines from a person at a terminal, or from a pipe.

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use super::output::Printout;
use super::print::without_control_characters;

pub(super) struct Prompt(DefaultEditor);

impl Prompt {
    pub(super) fn new() -> anyhow::Result<Self> {
        Ok(Self(DefaultEditor::with_config(Config::builder().auto_add_history(true).build())?))
    }

    /// It blocks. A paste with several lines is one entry. `None` after Ctrl-C or Ctrl-D.
    pub(super) fn read(&mut self) -> anyhow::Result<Option<String>> {
        match self.0.readline("> ") {
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            typed => Ok(Some(typed?.trim().to_owned())),
        }
    }
}

pub(super) fn say(text: &str) -> anyhow::Result<()> {
    Printout::from(without_control_characters(text)).print()
}
