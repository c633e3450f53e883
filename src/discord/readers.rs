//! The buttons under a reply.

use poise::serenity_prelude::{ChannelId, EditThread, ForumTagId};

use super::answering::Typed;
use super::control::ReaderAction;
use super::failure::warn;
use super::post::Post;
use super::respond::{Audience, Call};
use super::{Failure, answering, render, retry, review_channel};
use crate::service::{AskRequest, Exchange, GuildContext, Id, Referral, Spot};

/// On one forum post.
const MOST_TAGS: usize = 5;

/// `spot` is the reply that the button is under.
pub(super) async fn press(call: &Call<'_>, action: ReaderAction, id: Id, spot: Spot) -> Result<(), Failure> {
    let here = call.context().await?;
    let (exchange, transcript) = here.exchange_for(&call.member, id).await?;
    match action {
        ReaderAction::Helpful => vote(call, &here, id, spot, true).await,
        ReaderAction::NotHelpful => vote(call, &here, id, spot, false).await,
        ReaderAction::Solved => call.after(Audience::Asker, mark_solved(call, &here, id, spot)).await,
        ReaderAction::Why => call.tell(render::why(call.voice, &transcript).into()).await,
        ReaderAction::Human => ask_a_human(call, &here, &exchange, spot).await,
        ReaderAction::Search => {
            let limit = here.settings().limits.question_chars.get();
            let query: String = transcript.whole_question().chars().take(limit).collect();
            answering::search(call, &here, &query, Audience::Asker).await
        }
        ReaderAction::FollowUp => {
            here.allow(call.place, &call.member)?;
            call.open_form(render::follow_up_form(call.voice, id)).await
        }
    }
}

/// The follow-up to a private question is private too.
pub(super) async fn follow_up(call: &Call<'_>, id: Id, question: &str) -> Result<(), Failure> {
    let here = call.context().await?;
    let (exchange, transcript) = here.exchange_for(&call.member, id).await?;
    let request = AskRequest {
        private: call.place.guild.is_some()
            && (exchange.private || here.settings().discord.private_by_default),
        ..AskRequest::new(&call.member, call.voice.language).following(Some((exchange, transcript)))
    };
    answering::answer(call, &here, Typed { text: question, ..Typed::default() }, request).await
}

async fn vote(
    call: &Call<'_>,
    here: &GuildContext,
    id: Id,
    spot: Spot,
    helpful: bool,
) -> Result<(), Failure> {
    let work = async {
        let review = here.vote(id, spot, &call.member, helpful).await?;
        review_channel::announce(call.bot, call.http, review).await;
        Ok(call.line(if helpful { "voted-helpful" } else { "voted-not-helpful" }))
    };
    call.after(Audience::Asker, work).await
}

async fn mark_solved(call: &Call<'_>, here: &GuildContext, id: Id, spot: Spot) -> Result<Post, Failure> {
    let channel = ChannelId::new(spot.channel);
    let post = retry::patiently(|| call.http.get_channel(channel)).await?.guild().unwrap_or_default();
    let tag = here.solved_tag(call.place, post.owner_id.map(Into::into), &call.member)?;
    review_channel::announce(call.bot, call.http, here.vote(id, spot, &call.member, true).await?).await;
    let Some(tag) = tag.map(ForumTagId::new) else { return Ok(call.line("solved-untagged")) };
    let others = post.applied_tags.into_iter().filter(|other| *other != tag).take(MOST_TAGS - 1);
    let tagged = EditThread::new().archived(false).applied_tags(others.chain([tag]));
    let tagging = retry::patiently(|| channel.edit_thread(call.http, tagged.clone())).await;
    Ok(call.line(
        warn("a post could not be tagged as solved", tagging).map_or("solved-no-permission", |_| "solved"),
    ))
}

async fn ask_a_human(
    call: &Call<'_>,
    here: &GuildContext,
    exchange: &Exchange,
    spot: Spot,
) -> Result<(), Failure> {
    here.spend_allowance(&call.member)?;
    let work = async {
        Ok(match here.ask_a_human(exchange.id, spot, &call.member).await? {
            Referral::Opened(review) => {
                review_channel::announce(call.bot, call.http, Some(review)).await;
                call.line(if exchange.private { "human-sent-privately" } else { "human-sent" })
            }
            Referral::Waiting => call.line("human-waiting"),
            Referral::Settled(ruling, transcript) => {
                let disclaimer = here.disclaimer(call.voice.language);
                Post::from(render::ruled(call.voice, ruling, &transcript, disclaimer.as_deref()))
            }
        })
    };
    call.after(Audience::Asker, work).await
}
