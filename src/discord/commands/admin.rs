//! `/admin`, for the collection of the channel that it is used in. These commands skip the queue and
//! the allowances, so they work while the bot is swamped.

use std::sync::Arc;

use crate::discord::control::Terms;
use crate::discord::post::Post;
use crate::discord::respond::{Audience, Call};
use crate::discord::{Bot, Context, Failure, backtesting, calibrating, render, review_channel};
use crate::service::BacktestOptions;
use crate::{Error, service};

const DEFAULT_DAYS: u32 = 30;
const MOST_DAYS: u32 = 365;

#[poise::command(slash_command, guild_only, default_member_permissions = "MANAGE_GUILD", check = "is_admin")]
pub(super) async fn admin(_context: Context<'_>) -> Result<(), Failure> {
    Err(Failure::refused("refused-unknown-command"))
}

// Discord sends a parent alone only if its copy of the commands is out of date.
#[poise::command(slash_command)]
pub(super) async fn group(_context: Context<'_>) -> Result<(), Failure> {
    Err(Failure::refused("refused-unknown-command"))
}

#[poise::command(slash_command)]
pub(super) async fn reload(context: Context<'_>) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.admin().await?;
    let work = async {
        let report = here.reload().await.map_err(|error| match error {
            Error::ReloadInProgress => error.into(),
            _ => Failure::Fault { message: "fault-reload", cause: error.to_string() },
        })?;
        call.bot.forums.catch_up(here.guild.id);
        review_channel::announce_suspended(call.bot, call.http).await;
        Ok(render::reload(call.voice, &report))
    };
    call.after(Audience::Asker, work).await
}

#[poise::command(slash_command)]
pub(super) async fn status(context: Context<'_>) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.admin().await?;
    call.after(Audience::Asker, async { Ok(render::status(call.voice, &here.overview().await)) }).await
}

#[poise::command(slash_command)]
pub(super) async fn stats(
    context: Context<'_>,
    #[min = 1]
    #[max = 365]
    days: Option<u32>,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.admin().await?;
    let work = async {
        let stats = here.stats(period(days)).await?;
        let chart = service::chart(&stats, |id| call.voice.say(id)).map_err(Failure::unexpected)?;
        let embed = render::stats(call.voice, &stats, here.threshold()).attachment("stats.png");
        Ok(Post::from(embed).with_file("stats.png", chart))
    };
    call.after(Audience::Asker, work).await
}

#[poise::command(slash_command)]
pub(super) async fn gaps(
    context: Context<'_>,
    #[min = 1]
    #[max = 365]
    days: Option<u32>,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.admin().await?;
    let work = async {
        let gaps = here.gaps(period(days)).await?;
        if gaps.is_empty() {
            return Ok(call.line("gaps-none"));
        }
        let csv = service::gaps_as_csv(&gaps).map_err(Failure::unexpected)?;
        let post = Post::from(render::gaps(call.voice, &gaps, period(days))).with_file("gaps.csv", csv);
        Ok(match service::drafts_as_text(&gaps) {
            drafts if drafts.is_empty() => post,
            drafts => post.with_file("drafts.txt", drafts.into_bytes()),
        })
    };
    call.after(Audience::Asker, work).await
}

#[poise::command(slash_command)]
pub(super) async fn calibrate(context: Context<'_>, undo: Option<bool>) -> Result<(), Failure> {
    let call = Call::from(context);
    if undo == Some(true) {
        calibrating::undo(&call).await
    } else {
        calibrating::calibrate(&call, None).await
    }
}

#[poise::command(slash_command)]
pub(super) async fn backtest(
    context: Context<'_>,
    #[min = 1]
    #[max = 1000]
    threads: Option<u32>,
    #[min = 1]
    #[max = 50]
    max_error: Option<u32>,
) -> Result<(), Failure> {
    let cases = threads.map_or(BacktestOptions::USUAL_CASES, |threads| threads as usize);
    let max_error =
        max_error.map_or(BacktestOptions::USUAL_MAX_ERROR, |percent| f64::from(percent.clamp(1, 50)) / 100.0);
    backtesting::propose(&context.into(), Terms { cases, max_error }).await
}

fn period(days: Option<u32>) -> u32 {
    days.unwrap_or(DEFAULT_DAYS).clamp(1, MOST_DAYS)
}

async fn is_admin(context: poise::Context<'_, Arc<Bot>, Failure>) -> Result<bool, Failure> {
    let poise::Context::Application(context) = context else { return Ok(false) };
    Ok(Call::from(context).member.require_admin().map(|()| true)?)
}
