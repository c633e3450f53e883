//! `/admin setup`, `/admin set`, `/admin pause` and `/admin resume`, which take effect at once and are kept in the ledger.

use std::collections::BTreeSet;

use poise::serenity_prelude::{ChannelId, RoleId};

use crate::discord::post::Post;
use crate::discord::respond::{Audience, Call};
use crate::discord::{Context, Failure, forums, render, setup};
use crate::service::Guild;

#[poise::command(slash_command)]
pub(super) async fn setup(context: Context<'_>) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.admin().await?;
    call.after(Audience::Asker, setup::overview(&call, &here)).await
}

#[poise::command(slash_command)]
pub(super) async fn solved(
    context: Context<'_>,
    #[channel_types("Forum")] forum: ChannelId,
    tag: Option<String>,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.admin().await?;
    let work = async {
        let tag = match tag {
            Some(name) => Some(setup::tag_named(&call, forum, &name).await?),
            None => None,
        };
        let edit = move |guild: &mut Guild| match tag {
            Some(tag) => drop(guild.solved_tags.insert(forum.get(), tag)),
            None => drop(guild.solved_tags.remove(&forum.get())),
        };
        setup::overview(&call, &here.configure(edit).await?).await
    };
    call.after(Audience::Asker, work).await
}

#[poise::command(slash_command)]
pub(super) async fn threads(
    context: Context<'_>,
    #[channel_types("Forum")] forum: ChannelId,
    tag: Option<String>,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.admin().await?;
    if tag.is_some() && !call.bot.service.settings().discord.message_content {
        return Err(Failure::refused("refused-no-intent"));
    }
    let work = async {
        let tag = match tag {
            Some(name) => Some(setup::tag_named(&call, forum, &name).await?),
            None => None,
        };
        let here = here.learn_from(forum.get(), tag).await?;
        let checked = forums::check(call.bot, call.http, here.guild.id).await;
        call.bot.forums.catch_up(here.guild.id);
        checked.map(|_| render::settings(call.voice, &here))
    };
    call.after(Audience::Asker, work).await
}

#[poise::command(slash_command)]
pub(super) async fn threshold(
    context: Context<'_>,
    #[min = 0]
    #[max = 1]
    value: Option<f64>,
) -> Result<(), Failure> {
    if value.is_some_and(|value| !(0.0..=1.0).contains(&value)) {
        return Err(Failure::refused("refused-threshold"));
    }
    let call = Call::from(context);
    let collection = call.bot.service.settings_in(call.place).collection().to_owned();
    configure(&call, move |guild| match value {
        Some(value) => drop(guild.thresholds.insert(collection, value)),
        None => drop(guild.thresholds.remove(&collection)),
    })
    .await
}

#[poise::command(slash_command)]
pub(super) async fn review(
    context: Context<'_>,
    #[channel_types("Text")] channel: Option<ChannelId>,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let (here, channel) = (call.admin().await?, channel.map(ChannelId::get));
    let work = async {
        // Better to find a missing permission now than when someone is waiting for help.
        if let Some(channel) = channel {
            let greeting =
                Post::from(render::review_greeting(call.bot.voice(here.settings().reply_language())));
            greeting.send(call.http, channel).await.map_err(|_| Failure::refused("refused-cannot-post"))?;
        }
        Ok(render::settings(call.voice, &here.configure(move |guild| guild.review_channel = channel).await?))
    };
    call.after(Audience::Asker, work).await
}

#[poise::command(slash_command)]
pub(super) async fn staff(context: Context<'_>, role: Option<RoleId>) -> Result<(), Failure> {
    let (call, role) = (Call::from(context), role.map(RoleId::get));
    if role == call.place.guild {
        return Err(Failure::refused("refused-everyone"));
    }
    configure(&call, move |guild| guild.staff_role = role).await
}

#[poise::command(slash_command)]
pub(super) async fn forum(
    context: Context<'_>,
    #[channel_types("Forum")] forum: ChannelId,
    answer: bool,
) -> Result<(), Failure> {
    let call = Call::from(context);
    if answer && !call.bot.service.settings().discord.message_content {
        return Err(Failure::refused("refused-no-intent"));
    }
    configure(&call, move |guild| include(&mut guild.forums, forum.get(), answer)).await
}

#[poise::command(slash_command)]
pub(super) async fn channel(
    context: Context<'_>,
    #[channel_types("Text", "Forum", "News", "Voice")] channel: ChannelId,
    listed: bool,
) -> Result<(), Failure> {
    configure(&context.into(), move |guild| include(&mut guild.channels, channel.get(), listed)).await
}

#[poise::command(slash_command)]
pub(super) async fn role(context: Context<'_>, role: RoleId, listed: bool) -> Result<(), Failure> {
    configure(&context.into(), move |guild| include(&mut guild.roles, role.get(), listed)).await
}

#[poise::command(slash_command)]
pub(super) async fn pause(context: Context<'_>) -> Result<(), Failure> {
    configure(&context.into(), |guild| guild.paused = true).await
}

#[poise::command(slash_command)]
pub(super) async fn resume(context: Context<'_>) -> Result<(), Failure> {
    configure(&context.into(), |guild| guild.paused = false).await
}

async fn configure(call: &Call<'_>, edit: impl FnOnce(&mut Guild) + Send) -> Result<(), Failure> {
    let here = call.admin().await?;
    call.after(Audience::Asker, async { Ok(render::settings(call.voice, &here.configure(edit).await?)) })
        .await
}

fn include(list: &mut BTreeSet<u64>, id: u64, is_included: bool) {
    if is_included {
        list.insert(id);
    } else {
        list.remove(&id);
    }
}
