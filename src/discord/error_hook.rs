//! Tells the asker of a command that failed. poise's own hook would post the raw error.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use poise::{CommandInteractionType, FrameworkError};

use super::failure::warn;
use super::respond::Call;
use super::{Bot, Failure};

pub(super) async fn report(error: FrameworkError<'_, Arc<Bot>, Failure>) {
    let outdated = || Failure::refused("refused-unknown-command");
    if let FrameworkError::UnknownInteraction { framework, interaction, .. } = error {
        let (http, acknowledged) = (&framework.serenity_context.http, AtomicBool::new(false));
        return Call::of_command(framework.user_data, http, interaction, &acknowledged)
            .explain(outdated())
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
        call.explain(failure).await;
    }
}
