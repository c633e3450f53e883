//! What an asker hears when there is no result. The cause of a fault goes to the log, never to Discord.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use poise::serenity_prelude as serenity;
use poise::{CommandInteractionType, FrameworkError};

use super::respond::Call;
use super::{Bot, connection, retry};
use crate::locale::Phrase;
use crate::{Error, community};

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

    pub(super) async fn tell(self, call: &Call<'_>) {
        let line = call.line(self.into_message());
        let told = warn("the asker could not be told", call.tell(line.clone()).await);
        // Before the acknowledgement, Discord itself says that the bot did not respond.
        if told.is_none() && call.is_acknowledged() {
            warn("nor in a direct message", line.send_directly(call.http, call.member.id).await);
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

impl From<community::Error> for Failure {
    fn from(error: community::Error) -> Self {
        match error {
            community::Error::Refused(message) => Self::Refused(message),
            community::Error::Failed(error) => error.into(),
        }
    }
}

impl From<serenity::Error> for Failure {
    fn from(error: serenity::Error) -> Self {
        let message = if retry::lacks_permission(&error) { "fault-permission" } else { "fault" };
        Self::Fault { message, cause: connection::describe(&error) }
    }
}

/// poise's error hook. The stock one would post the raw error.
pub(super) async fn report(error: FrameworkError<'_, Arc<Bot>, Failure>) {
    let outdated = || Failure::refused("refused-unknown-command");
    if let FrameworkError::UnknownInteraction { framework, interaction, .. } = error {
        let (http, acknowledged) = (&framework.serenity_context.http, AtomicBool::new(false));
        return outdated()
            .tell(&Call::of_command(framework.user_data, http, interaction, &acknowledged))
            .await;
    }
    let Some(poise::Context::Application(context)) = error.ctx() else {
        return tracing::error!("{error}");
    };
    let failure = match error {
        FrameworkError::Command { error, .. }
        | FrameworkError::CommandCheckFailed { error: Some(error), .. } => error,
        FrameworkError::GuildOnly { .. } => Failure::refused("refused-dm"),
        FrameworkError::CommandStructureMismatch { .. } | FrameworkError::SubcommandRequired { .. } => {
            outdated()
        }
        FrameworkError::CommandPanic { payload, .. } => {
            Failure::unexpected(format!("the command panicked: {}", payload.unwrap_or_default()))
        }
        other => Failure::unexpected(other),
    };
    let call = Call::from(context);
    if context.interaction_type == CommandInteractionType::Autocomplete {
        warn("suggestions could not be sent", call.suggest_nothing().await);
    } else {
        failure.tell(&call).await;
    }
}
