//! What every way of asking shares.

use poise::serenity_prelude::Http;

use super::failure::warn;
use super::post::Post;
use super::render::{self, Echo, Voice};
use super::respond::{Audience, Call};
use super::{Bot, Failure, review_channel};
use crate::message::Message;
use crate::service::{Answered, AskRequest, GuildContext, Id, Spot};

const SEARCH_RESULTS: usize = 5;

/// Admission runs before the acknowledgement, which fixes whether the reply is private.
pub(super) async fn answer(
    call: &Call<'_>,
    here: &GuildContext,
    message: Message,
    request: AskRequest,
) -> Result<(), Failure> {
    let question = here.admit(call.place, &call.member, request.in_conversation(message))?;
    let audience = if request.private { Audience::Asker } else { Audience::Channel };
    let work = async {
        let answered = here.ask(question, request).await?;
        let Some(post) = post(call.voice, &answered) else { return Ok(()) };
        let is_public = audience == Audience::Channel && answered.is_recorded;
        if is_public && call.bot.service.thread(call.place.channel).await.is_some() {
            join_thread(call.bot, call.place.channel, answered.id).await;
        }
        let spot = call.reply(post).await?;
        if is_public {
            delivered(call.bot, call.http, here, answered.id, spot).await;
        }
        Ok(())
    };
    call.defer(audience, work).await
}

pub(super) async fn search(
    call: &Call<'_>,
    here: &GuildContext,
    text: &str,
    audience: Audience,
) -> Result<(), Failure> {
    let query = here.admit(call.place, &call.member, text.into())?;
    let (text, disclaimer) = (query.message.whole(), here.disclaimer(call.voice.language));
    let echo = Echo { attribution: "echo-searched", name: &call.member.name, text: &text };
    let work = async {
        Ok(render::search(
            call.voice,
            echo,
            &here.search(query, SEARCH_RESULTS).await?,
            disclaimer.as_deref(),
        ))
    };
    call.after(audience, work).await
}

/// `None` if the bot stays silent.
pub(super) fn post(voice: Voice, answered: &Answered) -> Option<Post> {
    Some(Post::from(render::answered(voice, answered)?).with_buttons(render::reader_buttons(voice, answered)))
}

pub(super) async fn delivered(bot: &Bot, http: &Http, here: &GuildContext, id: Id, spot: Spot) {
    let review = warn("the place of a reply could not be stored", here.delivered(id, Some(spot)).await);
    review_channel::announce(bot, http, review.flatten()).await;
}

/// A full disk is no reason to withhold an answer.
pub(super) async fn join_thread(bot: &Bot, channel: u64, latest: Id) {
    warn("a thread could not be remembered", bot.service.join_thread(channel, latest).await);
}
