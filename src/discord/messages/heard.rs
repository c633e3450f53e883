//! A message that may be for the bot, with what its event leaves out.

use std::sync::Arc;

use poise::serenity_prelude::{Http, Mentionable, Message, MessageType, UserId};

use crate::discord::failure::warn;
use crate::discord::lookups::Channel;
use crate::discord::post::Post;
use crate::discord::{Bot, Failure};
use crate::service::{Exchange, Member, Place, Spot, Thread, Transcript};

pub(super) struct Heard<'a> {
    pub bot: &'a Bot,
    pub http: &'a Http,
    pub me: UserId,
    pub message: &'a Message,
    /// Without the mention.
    pub text: String,
    /// By a typed mention, or in a direct message. A reply's ping is not enough.
    pub is_called: bool,
    pub thread: Option<Thread>,
    /// `None` if it could not be looked up.
    pub channel: Option<Arc<Channel>>,
    pub place: Place,
    /// What the message asked before it was edited.
    pub replaced: Option<(Exchange, Transcript)>,
}

impl<'a> Heard<'a> {
    /// `None` if it is plainly not for the bot.
    pub(super) async fn of(
        bot: &'a Bot,
        http: &'a Http,
        me: UserId,
        message: &'a Message,
        replaced: Option<(Exchange, Transcript)>,
    ) -> Option<Self> {
        if !is_by_a_person(message) {
            return None;
        }
        // People pick the role of the bot's name by mistake.
        let own_role =
            warn("the bot's role could not be looked up", bot.lookups.own_role_in(http, message, me).await)
                .flatten();
        let text = without_mention(&message.content, me);
        let text = own_role.iter().fold(text, |text, role| text.replace(&role.mention().to_string(), ""));
        let is_called = text != message.content || own_role.is_some() || message.guild_id.is_none();
        let thread = bot.service.thread(message.channel_id.get()).await;
        let place = Place {
            guild: message.guild_id.map(Into::into),
            channel: message.channel_id.get(),
            parent: None,
        };
        let heard = Self {
            bot,
            http,
            me,
            message,
            text: text.trim().to_owned(),
            is_called,
            thread,
            channel: None,
            place,
            replaced,
        };
        let may_be_a_post = heard.is_first_in_thread() && bot.service.settings().discord.message_content;
        if !(is_called
            || heard.thread.is_some()
            || may_be_a_post
            || heard.replied_to().is_some()
            || heard.replaced.is_some())
        {
            return None;
        }
        let channel = warn("a channel could not be looked up", bot.lookups.channel(http, message).await);
        let place = Place { parent: channel.as_ref().and_then(|channel| channel.parent), ..place };
        Some(Self { channel, place, ..heard })
    }

    /// A message can't be answered privately, so each person gets only a few refusals in a row.
    pub(super) async fn explain(&self, is_owed: bool, failure: Failure) -> Result<(), Failure> {
        let message = failure.into_message();
        if is_owed && self.bot.service.may_explain_to(self.message.author.id.get()) {
            let usual = self.bot.language_in(self.place);
            let here = self.bot.service.context(self.place).await;
            let language = here.map_or(usual, |here| here.language_for(&self.text, usual, false));
            let line = Post::line(self.bot.voice(language), message);
            if warn("the asker could not be told", line.clone().send_in_reply(self.http, self.spot()).await)
                .is_none()
            {
                line.send_directly(self.http, self.message.author.id.get()).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn author(&self) -> Member {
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

    pub(super) fn spot(&self) -> Spot {
        Spot { channel: self.place.channel, message: self.message.id.get() }
    }

    /// THREAD_CREATE can come before a forum post's text, so the bot goes by this message instead.
    pub(super) fn is_first_in_thread(&self) -> bool {
        self.message.id.get() == self.message.channel_id.get()
    }

    pub(super) fn is_in_thread_of(&self, user: UserId) -> bool {
        self.channel.as_ref().is_some_and(|channel| channel.opened_by == Some(user))
    }

    /// The bot's message that this is a reply to.
    pub(super) fn replied_to(&self) -> Option<&Message> {
        self.message.referenced_message.as_deref().filter(|earlier| earlier.author.id == self.me)
    }
}

pub(in crate::discord) fn is_by_a_person(message: &Message) -> bool {
    !message.author.bot
        && message.webhook_id.is_none()
        && matches!(message.kind, MessageType::Regular | MessageType::InlineReply)
}

pub(super) fn without_mention(content: &str, me: UserId) -> String {
    content.replace(&format!("<@{me}>"), "").replace(&format!("<@!{me}>"), "")
}
