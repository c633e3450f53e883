//! What an asker hears when there is no result. The cause of a fault goes to the log, never to Discord.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use poise::FrameworkError;
use poise::serenity_prelude::{self as serenity, CommandInteraction, Http};

use super::{Bot, connection, render, respond};
use crate::Error;
use crate::locale::Message;

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    /// Nothing is broken, and the message says what the asker can do.
    #[error("refused: {0:?}")]
    Refused(Message),
    /// The operator has something to look into. The asker gets `message`, with a `$reference` to the log.
    #[error("{cause}")]
    Fault { message: &'static str, cause: String },
}

impl Failure {
    fn unexpected(cause: impl ToString) -> Self {
        Self::Fault { message: "fault", cause: cause.to_string() }
    }

    pub(super) async fn tell(
        self,
        bot: &Bot,
        http: &Http,
        interaction: &CommandInteraction,
        acknowledged: bool,
    ) {
        let command = interaction.data.name.as_str();
        let message = match self {
            Self::Refused(message) => message,
            Self::Fault { message, cause } => {
                let reference = format!("{:08x}", fastrand::u32(..));
                tracing::error!(%reference, command, "{cause}");
                Message::new(message).with("reference", reference)
            }
        };
        let text = render::line(respond::voice(bot, interaction), message);
        if let Err(error) = respond::line(http, interaction, acknowledged, text).await {
            tracing::warn!(command, "the asker could not be told: {}", connection::describe(&error));
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let fault = |message| Self::Fault { message, cause: error.to_string() };
        match error {
            Error::EmptyInput => Self::Refused("refused-empty".into()),
            Error::InputTooLong { chars, limit } => {
                Self::Refused(Message::new("refused-too-long").with("chars", chars).with("limit", limit))
            }
            Error::Busy => Self::Refused("refused-busy".into()),
            Error::ReloadInProgress => Self::Refused("refused-reloading".into()),
            Error::EmptyIndex => fault("fault-empty-index"),
            Error::Timeout => fault("fault-timeout"),
            _ => fault("fault"),
        }
    }
}

impl From<serenity::Error> for Failure {
    fn from(error: serenity::Error) -> Self {
        Self::unexpected(connection::describe(&error))
    }
}

/// poise's error hook. The stock one would post the raw error.
pub(super) async fn report(error: FrameworkError<'_, Arc<Bot>, Failure>) {
    let outdated = || Failure::Refused("refused-unknown-command".into());
    if let FrameworkError::UnknownInteraction { framework, interaction, .. } = error {
        return outdated()
            .tell(framework.user_data, &framework.serenity_context.http, interaction, false)
            .await;
    }
    let Some(poise::Context::Application(context)) = error.ctx() else {
        return tracing::error!("{error}");
    };
    let failure = match error {
        FrameworkError::Command { error, .. }
        | FrameworkError::CommandCheckFailed { error: Some(error), .. } => error,
        FrameworkError::GuildOnly { .. } => Failure::Refused("refused-dm".into()),
        FrameworkError::CommandStructureMismatch { .. } | FrameworkError::SubcommandRequired { .. } => {
            outdated()
        }
        FrameworkError::CommandPanic { payload, .. } => {
            Failure::unexpected(format!("the command panicked: {}", payload.unwrap_or_default()))
        }
        other => Failure::unexpected(other),
    };
    let acknowledged = context.has_sent_initial_response.load(Ordering::SeqCst);
    failure.tell(context.data(), context.http(), context.interaction, acknowledged).await;
}
