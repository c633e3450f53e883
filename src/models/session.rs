//! The calls to the LLM that one message or claim makes, each fitted to the model's context.

use std::cell::Cell;
use std::time::Instant;

use anyhow::ensure;

use super::{Completion, Llm, LlmFault, Prompt, Prompts, Task, Variables};

/// Low for prose, since code and Norwegian take more tokens.
pub(crate) const BYTES_PER_TOKEN: usize = 3;
/// What a server that reports no usage is taken to have counted.
const USUAL_BYTES_PER_TOKEN: usize = 4;
/// For the tags and number around each passage.
const PASSAGE_OVERHEAD_BYTES: usize = 50;
/// Understanding, a draft and its repair, a check of each, and three for an operator's judge.
const MOST_CALLS: usize = 8;
const MOST_SHRINKS: usize = 5;

pub(crate) struct LlmSession<'a> {
    llm: &'a dyn Llm,
    pub prompts: &'a Prompts,
    gate: &'a dyn LlmGate,
    usage: Cell<Usage>,
    has_failed: Cell<bool>,
}

/// Says when a session's calls may be made.
pub(crate) trait LlmGate {
    /// By which they must end.
    fn deadline(&self) -> Instant;

    fn pass(&self, call: &dyn Fn() -> anyhow::Result<Completion>) -> anyhow::Result<Completion> {
        call()
    }
}

/// A deadline alone, for work that takes no turn.
impl LlmGate for Instant {
    fn deadline(&self) -> Instant {
        *self
    }
}

/// Of the calls that the server took on. One that it refused costs nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Usage {
    pub calls: usize,
    pub prompt_tokens: usize,
    pub completion_tokens: usize,
}

impl<'a> LlmSession<'a> {
    pub(crate) fn new(llm: &'a dyn Llm, prompts: &'a Prompts, gate: &'a dyn LlmGate) -> Self {
        Self { llm, prompts, gate, usage: Cell::default(), has_failed: Cell::new(false) }
    }

    /// Sends as many of the passages as fit, which come in order of need, and gives the numbers of those.
    /// After one failure the LLM is not waited for again.
    pub(crate) fn ask(&self, task: Task, variables: &Variables) -> anyhow::Result<(Completion, Vec<usize>)> {
        ensure!(!self.has_failed.get(), "it has just failed");
        ensure!(self.usage().calls < MOST_CALLS, "one reply may call it only {MOST_CALLS} times");
        let mut shrinks = 0;
        loop {
            let room = self.llm.prompt_tokens();
            let fitted = self.fitted(task, variables, room.saturating_mul(BYTES_PER_TOKEN))?;
            let prompt = self.prompts.render(task, &fitted)?;
            let error = match self.gate.pass(&|| self.llm.complete(&prompt, self.gate.deadline())) {
                Ok(completion) => {
                    self.count(&prompt, Some(&completion));
                    return Ok((completion, fitted.passages.iter().map(|passage| passage.number).collect()));
                }
                Err(error) => error,
            };
            match error.downcast_ref() {
                Some(LlmFault::TooLong) if shrinks < MOST_SHRINKS && self.llm.prompt_tokens() < room => {
                    shrinks += 1;
                    continue;
                }
                Some(LlmFault::TooLong | LlmFault::Unserved(_)) => {}
                Some(LlmFault::Empty | LlmFault::OutOfTokens) | None => self.count(&prompt, None),
            }
            self.has_failed
                .set(!matches!(error.downcast_ref(), Some(LlmFault::Empty | LlmFault::OutOfTokens)));
            return Err(error);
        }
    }

    pub(crate) fn usage(&self) -> Usage {
        self.usage.get()
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed.get()
    }

    fn fitted(&self, task: Task, variables: &Variables, bytes: usize) -> anyhow::Result<Variables> {
        // Leaves over half of a small context for the rules and the passages.
        let message = variables.message.within(bytes / 4);
        let mut fitted = Variables { message, passages: Vec::new(), ..variables.clone() };
        let mut left = bytes.saturating_sub(self.prompts.render(task, &fitted)?.bytes());
        for passage in &variables.passages {
            let room = left.saturating_sub(passage.heading.len() + PASSAGE_OVERHEAD_BYTES);
            // Only the best passage is worth having in part.
            if passage.text.len() <= room || (fitted.passages.is_empty() && room > 0) {
                let mut passage = passage.clone();
                passage.text.truncate(passage.text.floor_char_boundary(room));
                left = room - passage.text.len();
                fitted.passages.push(passage);
            }
        }
        ensure!(
            !fitted.passages.is_empty() || variables.passages.is_empty(),
            "no passage fits its context; give the model a larger one, or raise `llm.context_tokens`"
        );
        fitted.passages.sort_by_key(|passage| passage.number);
        Ok(fitted)
    }

    fn count(&self, prompt: &Prompt, completion: Option<&Completion>) {
        let written = completion.map_or(0, |completion| completion.text.len());
        let estimate = [prompt.bytes(), written].map(|bytes| bytes.div_ceil(USUAL_BYTES_PER_TOKEN));
        let [read, wrote] = completion.and_then(|completion| completion.tokens).unwrap_or(estimate);
        self.usage.update(|usage| Usage {
            calls: usage.calls + 1,
            prompt_tokens: usage.prompt_tokens + read,
            completion_tokens: usage.completion_tokens + wrote,
        });
    }
}
