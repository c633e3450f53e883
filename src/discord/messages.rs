//! Ordinary messages: a mention, a new forum post, and whatever is said in a thread of ours.

use std::sync::Arc;

use poise::serenity_prelude::{CreateThread, Http, Message, MessageType, UserId};

use super::failure::warn;
use super::lookups::Channel;
use super::post::Post;
use super::{Bot, Failure, answering, control, render};
use crate::message::{self, asks_something};
use crate::service::{AskRequest, Exchange, GuildContext, Member, Place, Replied, Spot, Thread, Transcript};

struct Heard<'a> {
    bot: &'a Bot,
    http: &'a Http,
    me: UserId,
    message: &'a Message,
    /// Without the mention.
    text: String,
    /// By a typed mention, or in a direct message. A reply's ping is not enough.
    is_called: bool,
    thread: Option<Thread>,
    channel: Arc<Channel>,
    place: Place,
}

/// Why the bot takes a message up.
#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    /// It always gets a reply.
    Addressed,
    NewPost,
    /// The asker went on in their forum post, perhaps to other people.
    Overheard,
}

pub(super) async fn hear(bot: &Bot, http: &Http, me: UserId, message: &Message) -> Result<(), Failure> {
    let is_by_a_person = !message.author.bot && message.webhook_id.is_none();
    if !is_by_a_person || !matches!(message.kind, MessageType::Regular | MessageType::InlineReply) {
        return Ok(());
    }
    let text = message.content.replace(&format!("<@{me}>"), "").replace(&format!("<@!{me}>"), "");
    let is_called = text != message.content || message.guild_id.is_none();
    let thread = bot.service.thread(message.channel_id.get()).await;
    let may_be_a_post = is_first_in_thread(message) && bot.service.settings().discord.message_content;
    if !(is_called || thread.is_some() || may_be_a_post || replied_to(message, me).is_some()) {
        return Ok(());
    }

    let mut ticket = bot.in_flight.ticket();
    let channel = bot.lookups.channel(http, message).await?;
    let place = Place {
        guild: message.guild_id.map(Into::into),
        channel: message.channel_id.get(),
        parent: channel.parent,
    };
    let heard = Heard { bot, http, me, message, text, is_called, thread, channel, place };
    tokio::select! {
        outcome = heard.consider() => outcome,
        () = ticket.out_of_time() => heard.explain(is_called, Failure::refused("refused-stopping")).await,
    }
}

impl Heard<'_> {
    async fn consider(&self) -> Result<(), Failure> {
        let here = match self.bot.service.context(self.place).await {
            Ok(here) => here,
            Err(refusal) => return self.explain(self.is_called, refusal.into()).await,
        };
        let author = self.author().await;
        let replied_to = replied_to(self.message, self.me).and_then(control::record_behind);
        let before = replied_to.or(self.thread.as_ref().map(|thread| thread.latest));
        let before = match before {
            Some(id) => here.exchange_for(&author, id).await.ok(),
            None => None,
        };
        let is_asker = self.channel.opened_by == Some(self.message.author.id)
            || before.as_ref().is_some_and(|(_, transcript)| transcript.asker_id == author.id);

        if self.thread.as_ref().is_some_and(|thread| !thread.left)
            && !self.is_called
            && !is_asker
            && author.is_staff(&here.guild)
        {
            return Ok(self.bot.service.leave_thread(self.place.channel).await?);
        }
        let Some(occasion) = self.occasion(&here, before.as_ref(), is_asker) else { return Ok(()) };
        match self.answer(&here, &author, occasion, before.map(|(_, transcript)| transcript)).await {
            Ok(()) => Ok(()),
            Err(failure) => self.explain(occasion == Occasion::Addressed, failure).await,
        }
    }

    fn occasion(
        &self,
        here: &GuildContext,
        before: Option<&(Exchange, Transcript)>,
        is_asker: bool,
    ) -> Option<Occasion> {
        if self.is_called {
            return Some(Occasion::Addressed);
        }
        if is_first_in_thread(self.message) {
            return here.guild.forums.contains(&self.place.parent?).then_some(Occasion::NewPost);
        }
        let has_spoken = before?.0.replied != Replied::NotAtAll;
        if !has_spoken
            || self.thread.as_ref().is_some_and(|thread| thread.left)
            || !(asks_something(&self.text) || (is_asker && before?.1.asked_back))
        {
            None
        } else if replied_to(self.message, self.me).is_some()
            || (is_asker && self.channel.opened_by == Some(self.me))
        {
            Some(Occasion::Addressed)
        } else {
            is_asker.then_some(Occasion::Overheard)
        }
    }

    async fn answer(
        &self,
        here: &GuildContext,
        author: &Member,
        occasion: Occasion,
        before: Option<Transcript>,
    ) -> Result<(), Failure> {
        let service = &self.bot.service;
        let title = is_first_in_thread(self.message).then_some(self.channel.name.as_str());
        let posted = message::Message::posted(title, &self.text, here.settings().limits.question_chars.get());
        let unprompted = occasion != Occasion::Addressed;
        let request =
            AskRequest { before, unprompted, ..AskRequest::new(author, here.settings().reply_language()) };
        let question = here.admit(self.place, author, request.in_conversation(posted))?;
        if occasion == Occasion::NewPost {
            // Joined first, so that staff who are quicker than the bot are noticed.
            answering::join_thread(self.bot, self.place.channel, request.id).await;
        } else if occasion == Occasion::Addressed {
            self.message.channel_id.broadcast_typing(self.http).await.ok();
        }

        let answered = here.ask(question, request).await?;
        let staff_came_first =
            unprompted && service.thread(self.place.channel).await.is_some_and(|thread| thread.left);
        let post = answering::post(self.bot.voice(here.settings().reply_language()), &answered);
        let Some(post) = post.filter(|_| !staff_came_first) else { return Ok(()) };
        let opened = self.open_thread(&answered.transcript).await;
        if let Some(thread) = opened.or(self.place.parent.map(|_| self.place.channel)) {
            answering::join_thread(self.bot, thread, answered.id).await;
        }
        let spot = match opened {
            Some(thread) => post.send(self.http, thread).await?,
            None => post.send_in_reply(self.http, self.spot()).await?,
        };
        if answered.is_recorded {
            answering::delivered(self.bot, self.http, here, answered.id, spot).await;
        }
        Ok(())
    }

    /// Where the bot may not open one, it replies in the channel.
    async fn open_thread(&self, transcript: &Transcript) -> Option<u64> {
        if !self.channel.can_hold_threads || transcript.earlier.is_some() {
            return None;
        }
        let thread = CreateThread::new(render::name(&transcript.question));
        let opened = self.message.channel_id.create_thread_from_message(self.http, self.message.id, thread);
        opened.await.ok().map(|thread| thread.id.get())
    }

    /// A message can't be answered privately, so each person gets only a few refusals in a row.
    async fn explain(&self, is_owed: bool, failure: Failure) -> Result<(), Failure> {
        let message = failure.into_message();
        if is_owed && self.bot.service.may_explain_to(self.message.author.id.get()) {
            let voice = self.bot.voice(self.bot.language_in(self.place));
            let line = Post::line(voice, message);
            if warn("the asker could not be told", line.clone().send_in_reply(self.http, self.spot()).await)
                .is_none()
            {
                line.send_directly(self.http, self.message.author.id.get()).await?;
            }
        }
        Ok(())
    }

    async fn author(&self) -> Member {
        let (user, member) = (&self.message.author, self.message.member.as_deref());
        let is_admin = self.bot.lookups.is_by_admin(self.http, self.message).await;
        Member {
            id: user.id.get(),
            name: member.and_then(|member| member.nick.as_deref()).unwrap_or(user.display_name()).to_owned(),
            roles: member.iter().flat_map(|member| &member.roles).map(|role| role.get()).collect(),
            since: member.and_then(|member| member.joined_at).map(|since| (*since).into()),
            is_admin: warn("the server's admins could not be looked up", is_admin).unwrap_or(false),
        }
    }

    fn spot(&self) -> Spot {
        Spot { channel: self.place.channel, message: self.message.id.get() }
    }
}

/// THREAD_CREATE can come before a forum post's text, so the bot goes by this message instead.
fn is_first_in_thread(message: &Message) -> bool {
    message.id.get() == message.channel_id.get()
}

fn replied_to(message: &Message, me: UserId) -> Option<&Message> {
    message.referenced_message.as_deref().filter(|earlier| earlier.author.id == me)
}
