//! Checks a message, gives it a place in the queue, and runs it in its turn and within its deadline.

use std::time::Instant;

use tracing::Instrument;

use super::turns::{Asker, Place};
use super::{Answered, AskOptions, Core, Engine, Paragraph, Reply, Source, Verdict};
use crate::config::Limits;
use crate::error::Error;
use crate::message::Message;
use crate::metrics;
use crate::models::LlmGate;

/// A checked question or claim that has a place in the queue.
pub(crate) struct Admitted {
    engine: Engine,
    message: Message,
    place: Place,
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
    pub(crate) fn admit(&self, message: impl Into<Message>, asker: Asker) -> Result<Admitted, Error> {
        let message = self.settings().limits.admissible(&message.into())?;
        let place = self.0.scheduler.admit(asker).inspect_err(|error| self.count_error(error))?;
        Ok(Admitted { engine: self.clone(), message, place })
    }
}

impl Admitted {
    /// With what has been fetched for it since, which has limits of its own.
    pub(crate) fn with_message(self, message: Message) -> Self {
        Self { message, ..self }
    }

    pub(crate) async fn ask(self, options: impl Into<AskOptions>) -> Result<Reply, Error> {
        let options = options.into();
        self.run("ask", move |core, message, gate| {
            let reply = core.reply(core.answer(message, &options, gate)?, options.language);
            core.count_reply(&reply);
            Ok(reply)
        })
        .await
    }

    pub(crate) async fn verify(self, options: impl Into<AskOptions>) -> Result<Verdict, Error> {
        let options = options.into();
        self.run("verify", move |core, claim, gate| {
            let verdict = core.verdict(claim.text(), core.check(claim, &options, gate)?, options.language);
            core.count_verdict(&verdict);
            Ok(verdict)
        })
        .await
    }

    /// The best sections, each once.
    pub(crate) async fn search(self, limit: usize, options: AskOptions) -> Result<Vec<Source>, Error> {
        self.run("search", move |core, query, _| core.search(query, limit, &options)).await
    }

    /// The judged draft, for a backtest. It is counted as no reply.
    pub(crate) async fn replay(self, options: AskOptions) -> Result<Answered, Error> {
        self.run("replay", move |core, message, gate| core.answer(message, &options, gate)).await
    }

    pub(crate) async fn paragraph(self, options: AskOptions) -> Result<Paragraph, Error> {
        self.run("paragraph", move |core, message, gate| core.paragraph(message, &options, gate)).await
    }

    async fn run<T: Send + 'static>(
        self,
        kind: &'static str,
        work: impl FnOnce(&Core, &Message, &dyn LlmGate) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let Self { engine, message, place } = self;
        let (arrived, allowed) = (Instant::now(), engine.settings().limits.deadline_seconds.0);
        let in_turn = async {
            let turn = place.turn(arrived + allowed).await?;
            metrics::took("queue", arrived.elapsed());
            // Blocking work can't be cancelled, so it holds its turn until it really ends.
            engine.run(move |core| metrics::timed(kind, || work(core, &message, &turn))).await
        };
        let (id, collection) = (format!("{:08x}", fastrand::u32(..)), engine.settings().collection());
        let span = tracing::info_span!("question", %id, kind, collection);
        let outcome = tokio::time::timeout(allowed, in_turn).instrument(span).await;
        outcome.unwrap_or(Err(Error::Timeout)).inspect_err(|error| engine.count_error(error))
    }
}
