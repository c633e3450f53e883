//! The commands that work everywhere, even where the bot is paused or not allowed to answer.

use crate::discord::respond::{Audience, Call};
use crate::discord::{Context, Failure, render, review_channel};
use crate::locale::Phrase;

#[poise::command(slash_command)]
pub(super) async fn help(context: Context<'_>) -> Result<(), Failure> {
    let call = Call::from(context);
    call.tell(render::help(call.voice, &call.bot.service.settings().privacy).into()).await
}

#[poise::command(slash_command)]
pub(super) async fn forget(context: Context<'_>) -> Result<(), Failure> {
    let call = Call::from(context);
    let work = async {
        let erased = call.bot.service.forget(call.member.id).await?;
        review_channel::blank_erased(call.bot, call.http).await;
        Ok(call
            .line(Phrase::new("forgotten").with("questions", erased.questions).with("votes", erased.votes)))
    };
    call.after(Audience::Asker, work).await
}
