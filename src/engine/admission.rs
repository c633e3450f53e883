//! Bounds how many questions wait, how many run and how long each may take.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tracing::Instrument;

use super::{AskOptions, Core, Engine, Reply, Source, Verdict};
use crate::config::Limits;
use crate::error::Error;
use crate::message::Message;
use crate::metrics;

/// The share of the time left that an LLM may use, so that the rest is there for quoting if it fails.
const LLM_SHARE: f32 = 0.8;

pub(super) struct Gate {
    /// One for each question that runs or waits.
    places: Arc<Semaphore>,
    turns: Arc<Semaphore>,
    capacity: usize,
    concurrent: usize,
}

impl Gate {
    pub(super) fn new(limits: &Limits) -> Self {
        let concurrent = limits.concurrent.get().min(Semaphore::MAX_PERMITS);
        let capacity = concurrent.saturating_add(limits.queue).min(Semaphore::MAX_PERMITS);
        Self {
            places: Arc::new(Semaphore::new(capacity)),
            turns: Arc::new(Semaphore::new(concurrent)),
            capacity,
            concurrent,
        }
    }

    pub(super) fn waiting(&self) -> usize {
        (self.capacity - self.places.available_permits()).saturating_sub(self.concurrent)
    }
}

/// A checked question or claim that has a place in the queue.
pub(crate) struct Admitted {
    engine: Engine,
    message: Message,
    place: OwnedSemaphorePermit,
}

impl Limits {
    /// The message with as much of its history as is allowed, unless its text is empty or too long.
    pub(crate) fn admissible(&self, message: &Message) -> Result<Message, Error> {
        let is_visible = |c: &char| {
            !(c.is_whitespace()
                || c.is_control()
                || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'))
        };
        let text = message.text();
        let (chars, limit) = (text.chars().count(), self.question_chars.get());
        if !text.chars().any(|c| is_visible(&c)) {
            Err(Error::EmptyInput)
        } else if chars > limit {
            Err(Error::InputTooLong { chars, limit })
        } else {
            Ok(message.within(limit))
        }
    }
}

impl Engine {
    /// Never waits, so a refusal can be the first response to the asker.
    pub(crate) fn admit(&self, message: impl Into<Message>) -> Result<Admitted, Error> {
        let message = self.settings().limits.admissible(&message.into())?;
        let place = self.0.gate.places.clone().try_acquire_owned().map_err(|_| Error::Busy);
        let place = place.inspect_err(|error| self.count_error(error))?;
        Ok(Admitted { engine: self.clone(), message, place })
    }
}

impl Admitted {
    pub(crate) async fn ask(self, options: impl Into<AskOptions>) -> Result<Reply, Error> {
        let options = options.into();
        self.run("ask", move |core, message, deadline| {
            let reply = core.reply(core.answer(message, &options, deadline)?, options.language);
            core.count_reply(&reply);
            Ok(reply)
        })
        .await
    }

    pub(crate) async fn verify(self, options: impl Into<AskOptions>) -> Result<Verdict, Error> {
        let options = options.into();
        self.run("verify", move |core, claim, deadline| {
            let verdict =
                core.verdict(claim.text(), core.check(claim, &options, deadline)?, options.language);
            core.count_verdict(&verdict);
            Ok(verdict)
        })
        .await
    }

    /// The best sections, each once.
    pub(crate) async fn search(self, limit: usize) -> Result<Vec<Source>, Error> {
        self.run("search", move |core, query, _| core.search(query, limit)).await
    }

    /// `work` gets the message and the time by which calls to an LLM must end.
    async fn run<T: Send + 'static>(
        self,
        kind: &'static str,
        work: impl FnOnce(&Core, &Message, Instant) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let Self { engine, message, place } = self;
        let (arrived, allowed) = (Instant::now(), engine.settings().limits.deadline_seconds.0);
        let in_turn = async {
            let turn = engine.0.gate.turns.clone().acquire_owned().await.map_err(|_| Error::Busy)?;
            metrics::took("queue", arrived.elapsed());
            let llm_deadline = Instant::now() + allowed.saturating_sub(arrived.elapsed()).mul_f32(LLM_SHARE);
            engine
                .run(move |core| {
                    // Blocking work can't be cancelled, so it holds its permits until it really ends.
                    let _permits = (place, turn);
                    metrics::timed(kind, || work(core, &message, llm_deadline))
                })
                .await
        };
        let (id, collection) = (format!("{:08x}", fastrand::u32(..)), engine.settings().collection());
        let span = tracing::info_span!("question", %id, kind, collection);
        let outcome = tokio::time::timeout(allowed, in_turn).instrument(span).await;
        outcome.unwrap_or(Err(Error::Timeout)).inspect_err(|error| engine.count_error(error))
    }
}
