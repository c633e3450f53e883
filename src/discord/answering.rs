//! What every way of asking shares.

use poise::serenity_prelude::{Attachment, Http};

use super::failure::warn;
use super::post::Post;
use super::render::{self, Echo};
use super::respond::{Audience, Call};
use super::{Bot, Failure, attachments, review_channel};
use crate::service::{Answer, Answered, AskRequest, GuildContext, Id, Place, Spot};

const SEARCH_RESULTS: usize = 5;

/// A question as a command or a form brings it.
#[derive(Default)]
pub(super) struct Typed<'a> {
    pub title: Option<&'a str>,
    pub text: &'a str,
    pub attached: &'a [Attachment],
}

/// Admission runs before the acknowledgement, which fixes whether the reply is private.
pub(super) async fn answer(
    call: &Call<'_>,
    here: &GuildContext,
    Typed { title, text, attached }: Typed<'_>,
    mut request: AskRequest,
) -> Result<(), Failure> {
    // Whoever types at the bot is told of the limit, so nothing is cut here.
    let message = attachments::question(title, text, attached, usize::MAX, &mut request);
    request.language = here.language_for(&message.whole(), request.language, true);
    let question = here.admit(call.place, &call.member, message)?;
    let audience = if request.private { Audience::Asker } else { Audience::Channel };
    let work = async {
        call.bot.attachments.read(here, attached, &[], &mut request.surroundings).await;
        let answered = here.ask(question, request).await?;
        let place =
            Place { parent: call.place.parent.filter(|_| audience == Audience::Channel), ..call.place };
        let Some(post) = post(call.bot, here, place, &answered) else { return Ok(()) };
        let is_public = audience == Audience::Channel && answered.is_recorded;
        if is_public && call.bot.service.thread(call.place.channel).await.is_some() {
            join_thread(call.bot, call.place.channel, answered.id).await;
        }
        let spot = call.reply(post).await?;
        if is_public {
            delivered(call.bot, call.http, here, answered.id, spot).await;
        }
        review_channel::announce(call.bot, call.http, answered.review).await;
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
pub(super) fn post(bot: &Bot, here: &GuildContext, place: Place, answered: &Answered) -> Option<Post> {
    let voice = bot.voice(answered.transcript.language);
    if let Answer::SmallTalk(kind) = answered.answer {
        return Some(Post::line(voice, kind.message_id()));
    }
    let buttons = render::reader_buttons(voice, answered, here.is_forum_post(place));
    Some(Post::from(render::answered(voice, answered)?).with_buttons(buttons))
}

pub(super) async fn delivered(bot: &Bot, http: &Http, here: &GuildContext, id: Id, spot: Spot) {
    let review = warn("the place of a reply could not be stored", here.delivered(id, Some(spot)).await);
    review_channel::announce(bot, http, review.flatten()).await;
}

/// A full disk is no reason to withhold an answer.
pub(super) async fn join_thread(bot: &Bot, channel: u64, latest: Id) {
    warn("a thread could not be remembered", bot.service.join_thread(channel, latest).await);
}
