//! The buttons under a reply.

use super::control::ReaderAction;
use super::post::Post;
use super::respond::{Audience, Call};
use super::{Failure, answering, render, review_channel};
use crate::community::{Desk, Manner, Referral};
use crate::ledger::{Id, Spot};

/// `spot` is the reply that the button is under.
pub(super) async fn press(call: &Call<'_>, action: ReaderAction, id: Id, spot: Spot) -> Result<(), Failure> {
    let desk = call.desk()?;
    let (_, transcript) = desk.exchange_for(&call.member, id)?;
    match action {
        ReaderAction::Helpful => vote(call, &desk, id, spot, true).await,
        ReaderAction::NotHelpful => vote(call, &desk, id, spot, false).await,
        ReaderAction::Why => call.tell(render::why(call.voice, &transcript).into()).await,
        ReaderAction::Human => ask_a_human(call, &desk, id, spot).await,
        ReaderAction::Search => {
            let limit = desk.settings().limits.question_chars.get();
            let query: String = transcript.whole_question().chars().take(limit).collect();
            answering::search(call, &desk, &query, Audience::Asker).await
        }
        ReaderAction::FollowUp => {
            desk.allow(call.place, &call.member)?;
            call.open_form(render::follow_up_form(call.voice, id)).await
        }
    }
}

/// The follow-up to a private question is private too.
pub(super) async fn follow_up(call: &Call<'_>, id: Id, question: &str) -> Result<(), Failure> {
    let desk = call.desk()?;
    let (exchange, transcript) = desk.exchange_for(&call.member, id)?;
    let manner = Manner {
        before: Some(transcript),
        private: call.place.guild.is_some()
            && (exchange.private || desk.settings().discord.private_by_default),
        ..Manner::new(&call.member, call.voice.language)
    };
    answering::answer(call, &desk, question.into(), manner).await
}

async fn vote(call: &Call<'_>, desk: &Desk, id: Id, spot: Spot, helpful: bool) -> Result<(), Failure> {
    let work = async {
        let review = desk.vote(id, spot, &call.member, helpful).await?;
        review_channel::announce(call.bot, call.http, review).await;
        Ok(call.line(if helpful { "voted-helpful" } else { "voted-not-helpful" }))
    };
    call.after(Audience::Asker, work).await
}

async fn ask_a_human(call: &Call<'_>, desk: &Desk, id: Id, spot: Spot) -> Result<(), Failure> {
    desk.spend_allowance(&call.member)?;
    let work = async {
        Ok(match desk.ask_a_human(id, spot, &call.member).await? {
            Referral::Opened(review) => {
                review_channel::announce(call.bot, call.http, Some(review)).await;
                call.line(if desk.exchange(id)?.0.private { "human-sent-privately" } else { "human-sent" })
            }
            Referral::Waiting => call.line("human-waiting"),
            Referral::Settled(ruling, transcript) => {
                let disclaimer = desk.engine().disclaimer(call.voice.language);
                Post::from(render::ruled(call.voice, ruling, &transcript, disclaimer.as_deref()))
            }
        })
    };
    call.after(Audience::Asker, work).await
}
