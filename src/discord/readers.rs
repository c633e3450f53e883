//! The buttons under a reply.

use super::control::ReaderAction;
use super::post::Post;
use super::respond::{Audience, Call};
use super::{Failure, answering, render, review_channel};
use crate::service::{AskRequest, Exchange, GuildContext, Id, Referral, Spot};

/// `spot` is the reply that the button is under.
pub(super) async fn press(call: &Call<'_>, action: ReaderAction, id: Id, spot: Spot) -> Result<(), Failure> {
    let here = call.context().await?;
    let (exchange, transcript) = here.exchange_for(&call.member, id).await?;
    match action {
        ReaderAction::Helpful => vote(call, &here, id, spot, true).await,
        ReaderAction::NotHelpful => vote(call, &here, id, spot, false).await,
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
        before: Some(transcript),
        private: call.place.guild.is_some()
            && (exchange.private || here.settings().discord.private_by_default),
        ..AskRequest::new(&call.member, call.voice.language)
    };
    answering::answer(call, &here, question.into(), request).await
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
