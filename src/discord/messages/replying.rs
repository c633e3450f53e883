//! Answers a message that the bot has taken up, and puts the reply in its place.

use std::convert::Infallible;
use std::time::Duration;

use poise::serenity_prelude::{ChannelId, CreateThread, EditThread};

use super::heard::Heard;
use super::history::History;
use crate::discord::failure::warn;
use crate::discord::post::Post;
use crate::discord::{Failure, answering, render, retry, review_channel};
use crate::message::{Message, SmallTalk};
use crate::service::{Answer, Answered, AskRequest, GuildContext, Member, Move, Spot};

/// Discord shows it for ten seconds.
const TYPING_EVERY: Duration = Duration::from_secs(8);
const NOD: char = '👍';

pub(super) struct Turn {
    pub posted: Message,
    pub request: AskRequest,
    pub kind: Move,
    pub history: History,
}

impl Heard<'_> {
    pub(super) async fn reply(
        &self,
        here: &GuildContext,
        author: &Member,
        turn: Turn,
    ) -> Result<(), Failure> {
        let Turn { posted, mut request, kind, history } = turn;
        let (unprompted, is_small_talk) = (request.unprompted, matches!(kind, Move::SmallTalk(_)));
        let question = here.admit(self.place, author, posted)?;
        if unprompted && self.is_first_in_thread() && self.replaced.is_none() {
            // Joined first, so that staff who are quicker than the bot are noticed.
            answering::join_thread(self.bot, self.place.channel, request.id).await;
        }
        let asking = async {
            if !is_small_talk {
                let earlier = history.attachments_by(self.message.author.id);
                self.bot
                    .attachments
                    .read(here, &self.message.attachments, &earlier, &mut request.surroundings)
                    .await;
                request.surroundings.thread = history.remarks(self.me);
            }
            here.ask(question, request).await
        };
        let mut answered = tokio::select! {
            answered = asking => answered?,
            never = self.keep_typing(), if !unprompted && !is_small_talk => match never {},
        };
        if self.replaced.is_some() {
            self.bot.service.withdraw(self.spot(), answered.is_recorded.then_some(answered.id)).await?;
        }
        let review = answered.review.take();
        let delivery = self.deliver(here, &answered, unprompted).await;
        review_channel::announce(self.bot, self.http, review).await;
        delivery
    }

    async fn keep_typing(&self) -> Infallible {
        loop {
            retry::once(self.message.channel_id.broadcast_typing(self.http)).await.ok();
            tokio::time::sleep(TYPING_EVERY).await;
        }
    }

    async fn deliver(
        &self,
        here: &GuildContext,
        answered: &Answered,
        unprompted: bool,
    ) -> Result<(), Failure> {
        let staff_came_first =
            unprompted && self.bot.service.thread(self.place.channel).await.is_some_and(|thread| thread.left);
        let Some(post) = answering::post(self.bot, here, self.place, answered).filter(|_| !staff_came_first)
        else {
            return Ok(());
        };
        let earlier_reply = self.replaced.as_ref().and_then(|(_, earlier)| earlier.spot);
        let spot = match (earlier_reply, &answered.answer) {
            (Some(spot), _) => self.update(post, spot, answered).await?,
            (None, Answer::SmallTalk(kind)) => return self.chat(post, *kind, unprompted).await,
            (None, _) => self.send(post, answered).await?,
        };
        if answered.is_recorded {
            answering::delivered(self.bot, self.http, here, answered.id, spot).await;
        }
        Ok(())
    }

    /// A reaction is enough for thanks. Where the bot may not react, it writes a line.
    async fn chat(&self, line: Post, kind: SmallTalk, unprompted: bool) -> Result<(), Failure> {
        let reaction = self.message.channel_id.create_reaction(self.http, self.message.id, NOD);
        let has_reacted = matches!(kind, SmallTalk::Thanks | SmallTalk::Acknowledgement)
            && retry::once(reaction).await.is_ok();
        if !has_reacted && !unprompted {
            line.send_in_reply(self.http, self.spot()).await?;
        }
        Ok(())
    }

    async fn send(&self, post: Post, answered: &Answered) -> Result<Spot, Failure> {
        let opened = self.open_thread(answered).await;
        let is_in_thread = self.place.parent.is_some() || self.thread.is_some();
        if let Some(thread) = opened.or(is_in_thread.then_some(self.place.channel)) {
            answering::join_thread(self.bot, thread, answered.id).await;
        }
        Ok(match opened {
            Some(thread) => post.send(self.http, thread).await?,
            None => post.send_in_reply(self.http, self.spot()).await?,
        })
    }

    async fn update(&self, post: Post, spot: Spot, answered: &Answered) -> Result<Spot, Failure> {
        post.replace(self.http, spot).await?;
        if spot.channel != self.place.channel {
            let renamed = EditThread::new().name(render::name(&answered.transcript.question));
            warn(
                "a thread could not be renamed",
                retry::once(ChannelId::new(spot.channel).edit_thread(self.http, renamed)).await,
            );
        }
        review_channel::blank_erased(self.bot, self.http).await;
        Ok(spot)
    }

    /// Where the bot may not open one, it replies in the channel.
    async fn open_thread(&self, Answered { transcript, .. }: &Answered) -> Option<u64> {
        if !self.channel.as_ref()?.can_hold_threads || transcript.earlier.is_some() {
            return None;
        }
        let thread = CreateThread::new(render::name(&transcript.question));
        let opened = self.message.channel_id.create_thread_from_message(self.http, self.message.id, thread);
        retry::once(opened).await.ok().map(|thread| thread.id.get())
    }
}
