//! What has been said in a thread. It is fetched for each question, so that nobody else's words are stored.

use poise::serenity_prelude::{Attachment, GetMessages, Message, MessageType, UserId};

use super::heard::{Heard, is_by_a_person, without_mention};
use crate::discord::failure::warn;
use crate::discord::retry;
use crate::service::Remark;

const MESSAGES_READ: u8 = 30;

/// The latest first.
#[derive(Default)]
pub(super) struct History(Vec<Message>);

impl History {
    /// Empty outside the bot's threads, and where it may not read back. The asker's stored turns still count then.
    pub(super) async fn before(heard: &Heard<'_>) -> Self {
        if heard.thread.is_none() || heard.is_first_in_thread() {
            return Self::default();
        }
        let earlier = GetMessages::new().before(heard.message.id).limit(MESSAGES_READ);
        let fetched = retry::once(heard.message.channel_id.messages(heard.http, earlier)).await;
        // The message that a thread was opened on stays in the channel, and the thread refers to it.
        let resolved = |message: Message| match message.kind {
            MessageType::ThreadStarterMessage => message.referenced_message.map(|starter| *starter),
            _ => Some(message),
        };
        Self(warn("a thread could not be read", fetched).into_iter().flatten().filter_map(resolved).collect())
    }

    /// Whether a third person has spoken since the bot last did.
    pub(super) fn is_interrupted(&self, me: UserId, asker: UserId) -> bool {
        let mut since = self.0.iter().take_while(|message| message.author.id != me);
        since.any(|message| is_by_a_person(message) && message.author.id != asker)
    }

    pub(super) fn remarks(&self, me: UserId) -> Vec<Remark> {
        let remarks = self.0.iter().rev().filter(|message| is_by_a_person(message)).map(|message| Remark {
            author: message.author.id.get(),
            text: without_mention(&message.content, me).trim().to_owned(),
        });
        remarks.filter(|remark| !remark.text.is_empty()).collect()
    }

    pub(super) fn attachments_by(&self, author: UserId) -> Vec<Attachment> {
        let own = self.0.iter().filter(|message| message.author.id == author);
        own.flat_map(|message| message.attachments.clone()).collect()
    }
}
