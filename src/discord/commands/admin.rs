//! `/admin`. These skip the queue and the allowance, so they work while the bot is swamped.

use std::sync::Arc;

use poise::serenity_prelude::Permissions;

use crate::Error;
use crate::discord::respond::{self, Audience};
use crate::discord::{Bot, Context, Failure, render};

// Discord sends the parent alone only if its copy of the commands is out of date.
#[poise::command(slash_command, guild_only, default_member_permissions = "MANAGE_GUILD", check = "is_admin")]
pub(super) async fn admin(_context: Context<'_>) -> Result<(), Failure> {
    Err(Failure::Refused("refused-unknown-command".into()))
}

#[poise::command(slash_command)]
pub(super) async fn reload(context: Context<'_>) -> Result<(), Failure> {
    let voice = respond::voice(context.data(), context.interaction);
    let work = async {
        match context.data().engine.reload().await {
            Ok(report) => Ok(render::reload(voice, &report)),
            Err(error @ Error::ReloadInProgress) => Err(error.into()),
            Err(error) => Err(Failure::Fault { message: "fault-reload", cause: error.to_string() }),
        }
    };
    respond::after(context, Audience::Asker, work).await
}

#[poise::command(slash_command)]
pub(super) async fn status(context: Context<'_>) -> Result<(), Failure> {
    let voice = respond::voice(context.data(), context.interaction);
    let work = async { Ok(render::status(voice, &context.data().engine.status())) };
    respond::after(context, Audience::Asker, work).await
}

/// A server can override who sees a command, so the rights are checked here too.
async fn is_admin(context: poise::Context<'_, Arc<Bot>, Failure>) -> Result<bool, Failure> {
    let permissions = match context {
        poise::Context::Application(context) => {
            context.interaction.member.as_ref().and_then(|member| member.permissions)
        }
        poise::Context::Prefix(_) => None,
    };
    if permissions.is_some_and(|held| held.intersects(Permissions::MANAGE_GUILD | Permissions::ADMINISTRATOR))
    {
        Ok(true)
    } else {
        Err(Failure::Refused("refused-not-admin".into()))
    }
}
