//! What every way of asking shares.

use poise::serenity_prelude::Http;

use super::failure::warn;
use super::post::Post;
use super::render::{self, Echo, Voice};
use super::respond::{Audience, Call};
use super::{Bot, Failure, review_channel};
use crate::community::{Answered, Desk, Manner};
use crate::ledger::{Id, Spot};
use crate::message::Message;

const SEARCH_RESULTS: usize = 5;

/// Admission runs before the acknowledgement, which fixes whether the reply is private.
pub(super) async fn answer(
    call: &Call<'_>,
    desk: &Desk,
    message: Message,
    manner: Manner,
) -> Result<(), Failure> {
    let question = desk.admit(call.place, &call.member, manner.in_conversation(message))?;
    let audience = if manner.private { Audience::Asker } else { Audience::Channel };
    let work = async {
        let answered = desk.ask(question, manner).await?;
        let Some(post) = post(call.voice, &answered) else { return Ok(()) };
        if audience == Audience::Channel && call.bot.community.thread(call.place.channel)?.is_some() {
            join_thread(call.bot, call.place.channel, answered.id).await;
        }
        let spot = call.reply(post).await?;
        if audience == Audience::Channel {
            delivered(call.bot, call.http, desk, answered.id, spot).await;
        }
        Ok(())
    };
    call.defer(audience, work).await
}

pub(super) async fn search(
    call: &Call<'_>,
    desk: &Desk,
    text: &str,
    audience: Audience,
) -> Result<(), Failure> {
    let query = desk.admit(call.place, &call.member, text.into())?;
    let (text, disclaimer) = (query.message.whole(), desk.engine().disclaimer(call.voice.language));
    let echo = Echo { attribution: "echo-searched", name: &call.member.name, text: &text };
    let work = async {
        Ok(render::search(
            call.voice,
            echo,
            &desk.search(query, SEARCH_RESULTS).await?,
            disclaimer.as_deref(),
        ))
    };
    call.after(audience, work).await
}

/// `None` if the bot stays silent.
pub(super) fn post(voice: Voice, answered: &Answered) -> Option<Post> {
    Some(Post::from(render::answered(voice, answered)?).with_buttons(render::reader_buttons(voice, answered)))
}

pub(super) async fn delivered(bot: &Bot, http: &Http, desk: &Desk, id: Id, spot: Spot) {
    let review = warn("the place of a reply could not be stored", desk.delivered(id, spot).await);
    review_channel::announce(bot, http, review.flatten()).await;
}

/// A full disk is no reason to withhold an answer.
pub(super) async fn join_thread(bot: &Bot, channel: u64, latest: Id) {
    warn("a thread could not be remembered", bot.community.join_thread(channel, latest).await);
}
