//! What an asker hears when there is no result. The cause of a fault goes to the log, never to Discord.

use poise::serenity_prelude as serenity;

use super::{connection, retry};
use crate::locale::Phrase;
use crate::{Error, service};

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    /// Nothing is broken, and the message says what the asker can do.
    #[error("refused: {0:?}")]
    Refused(Phrase),
    /// The operator has something to look into. The asker gets `message`, with a `$reference` to the log.
    #[error("{cause}")]
    Fault { message: &'static str, cause: String },
}

impl Failure {
    pub(super) fn refused(message: impl Into<Phrase>) -> Self {
        Self::Refused(message.into())
    }

    pub(super) fn unexpected(cause: impl ToString) -> Self {
        Self::Fault { message: "fault", cause: cause.to_string() }
    }

    /// Logs a fault, and gives what to say.
    pub(super) fn into_message(self) -> Phrase {
        match self {
            Self::Refused(message) => message,
            Self::Fault { message, cause } => {
                let reference = format!("{:08x}", fastrand::u32(..));
                tracing::error!(%reference, "{cause}");
                Phrase::new(message).with("reference", reference)
            }
        }
    }
}

/// For work that nobody waits for, or whose failure must not undo a reply.
pub(super) fn warn<T>(what: &str, outcome: Result<T, impl Into<Failure>>) -> Option<T> {
    outcome.map_err(|failure| tracing::warn!("{what}: {}", failure.into())).ok()
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let fault = |message| Self::Fault { message, cause: error.to_string() };
        match error {
            Error::EmptyInput => Self::refused("refused-empty"),
            Error::InputTooLong { chars, limit } => {
                Self::refused(Phrase::new("refused-too-long").with("chars", chars).with("limit", limit))
            }
            Error::Busy => Self::refused("refused-busy"),
            Error::ReloadInProgress => Self::refused("refused-reloading"),
            Error::EmptyIndex => fault("fault-empty-index"),
            Error::Timeout => fault("fault-timeout"),
            Error::ServerFailed(_) => fault("fault-server"),
            _ => fault("fault"),
        }
    }
}

impl From<service::Error> for Failure {
    fn from(error: service::Error) -> Self {
        match error {
            service::Error::Refused(message) => Self::Refused(message),
            service::Error::WrongChannel(channels) => {
                let channels: Vec<_> = channels.iter().map(|channel| format!("<#{channel}>")).collect();
                Self::refused(Phrase::new("refused-channel").with("channels", channels.join(" ")))
            }
            service::Error::NotFound(_) => Self::refused("refused-gone"),
            service::Error::Ledger(fault) => {
                Self::Fault { message: "fault-ledger", cause: fault.to_string() }
            }
            service::Error::Failed(error) => error.into(),
        }
    }
}

impl From<serenity::Error> for Failure {
    fn from(error: serenity::Error) -> Self {
        let message = if retry::lacks_permission(&error) { "fault-permission" } else { "fault" };
        Self::Fault { message, cause: connection::describe(&error) }
    }
}
