//! The calls to the LLM that one question or claim makes.

use std::cell::Cell;
use std::time::Instant;

use anyhow::ensure;

use super::{Completion, Llm, Prompts, Task};
use crate::config;
use crate::locale::Language;

/// Low for prose, since code and Norwegian take more tokens, and Ollama cuts an overlong prompt silently.
const BYTES_PER_TOKEN: usize = 3;
/// For the tags and number around each passage.
const PASSAGE_OVERHEAD_BYTES: usize = 50;
/// A rewritten search, the answer and three verdicts.
const MOST_CALLS: usize = 5;

pub(crate) struct Conversation<'a> {
    llm: &'a dyn Llm,
    prompts: &'a Prompts,
    settings: &'a config::Llm,
    deadline: Instant,
    calls: Cell<usize>,
    has_failed: Cell<bool>,
}

impl<'a> Conversation<'a> {
    pub(crate) fn new(
        llm: &'a dyn Llm,
        prompts: &'a Prompts,
        settings: &'a config::Llm,
        deadline: Instant,
    ) -> Self {
        Self { llm, prompts, settings, deadline, calls: Cell::new(0), has_failed: Cell::new(false) }
    }

    /// `passages` are headings with their text. After one failure the LLM is not waited for again.
    pub(crate) fn ask(
        &self,
        task: Task,
        subject: &str,
        language: Language,
        passages: impl IntoIterator<Item = (String, String)>,
    ) -> anyhow::Result<Completion> {
        ensure!(!self.has_failed.get(), "it has just failed");
        ensure!(self.calls.get() < MOST_CALLS, "one reply may call it only {MOST_CALLS} times");
        let prompt = self.prompts.render(task, subject, language.english_name(), passages)?;
        self.calls.set(self.calls.get() + 1);
        self.llm.complete(&prompt, self.deadline).inspect_err(|_| self.has_failed.set(true))
    }

    pub(crate) fn room(&self, task: Task, subject: &str) -> anyhow::Result<Room> {
        Room::for_task(task, subject, self.prompts, self.settings)
    }

    pub(crate) fn is_available(&self) -> bool {
        !self.has_failed.get() && self.calls.get() < MOST_CALLS
    }

    pub(crate) fn calls(&self) -> usize {
        self.calls.get()
    }
}

/// The room that is left for passages in a prompt.
pub(crate) struct Room(usize);

impl Room {
    pub(crate) fn for_task(
        task: Task,
        subject: &str,
        prompts: &Prompts,
        settings: &config::Llm,
    ) -> anyhow::Result<Self> {
        let frame = prompts.render(task, subject, Language::Norwegian.english_name(), [])?;
        let bytes = (settings.context_tokens - settings.max_tokens).saturating_mul(BYTES_PER_TOKEN);
        Ok(Self(bytes.saturating_sub(frame.system.len() + frame.user.len())))
    }

    /// Takes the room for one more passage, if there is enough.
    pub(crate) fn take_passage(&mut self, heading: &str, text: &str) -> bool {
        self.take(heading.len() + text.len() + PASSAGE_OVERHEAD_BYTES)
    }

    pub(crate) fn take(&mut self, bytes: usize) -> bool {
        self.0.checked_sub(bytes).map(|left| self.0 = left).is_some()
    }
}
