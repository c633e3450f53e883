//! Ordinary messages: a mention, a new forum post, and whatever is said in a thread of ours.

mod heard;
mod history;
mod occasion;
mod replying;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use poise::serenity_prelude::{ChannelId, EditThread, Http, Message, MessageUpdateEvent, UserId};
use tokio::sync::OwnedMutexGuard;

use super::failure::warn;
use super::post::Post;
use super::{Bot, Failure, render, retry, review_channel};
use crate::service::{Exchange, Place, Spot, Transcript};
use heard::Heard;
pub(super) use heard::is_by_a_person;

/// Makes an edit or a deletion wait until the message itself has been dealt with.
#[derive(Default)]
pub(super) struct MessageLocks(Mutex<HashMap<u64, Weak<tokio::sync::Mutex<()>>>>);

impl MessageLocks {
    pub(super) async fn hold(&self, message: u64) -> OwnedMutexGuard<()> {
        let lock = {
            let mut locks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            locks.retain(|_, lock| lock.strong_count() > 0);
            let lock = locks.get(&message).and_then(Weak::upgrade).unwrap_or_default();
            locks.insert(message, Arc::downgrade(&lock));
            lock
        };
        lock.lock_owned().await
    }
}

pub(super) async fn hear(bot: &Bot, http: &Http, me: UserId, message: &Message) -> Result<(), Failure> {
    let _held = bot.message_locks.hold(message.id.get()).await;
    take_up(bot, http, me, message, None).await
}

pub(super) async fn hear_edit(
    bot: &Bot,
    http: &Http,
    me: UserId,
    event: &MessageUpdateEvent,
) -> Result<(), Failure> {
    // Discord also updates a message to give it a link's preview, or a thread.
    if event.edited_timestamp.is_none() || event.author.as_ref().is_none_or(|author| author.bot) {
        return Ok(());
    }
    let _held = bot.message_locks.hold(event.id.get()).await;
    let Some(replaced) = bot.service.editable(event.id.get()).await? else { return Ok(()) };
    let mut message = Message::default();
    event.apply_to_message(&mut message);
    take_up(bot, http, me, &message, Some(replaced)).await
}

/// The bot's reply shows the question too, and so does the name of a thread that it opened.
pub(super) async fn hear_deletion(bot: &Bot, http: &Http, place: Place, message: u64) -> Result<(), Failure> {
    let _held = bot.message_locks.hold(message).await;
    let _ticket = bot.in_flight.ticket();
    let voice = bot.voice(bot.language_in(place));
    for reply in bot.service.withdraw(Spot { channel: place.channel, message }, None).await? {
        warn(
            "the reply to a deleted question stays",
            Post::line(voice, "question-deleted").replace(http, reply).await,
        );
        if reply.channel == message && place.channel != message {
            let renamed = EditThread::new().name(render::name(&voice.say("question-deleted")));
            let renaming = retry::patiently(|| ChannelId::new(message).edit_thread(http, renamed.clone()));
            warn("a thread keeps the name of a deleted question", renaming.await);
        }
        review_channel::blank_erased(bot, http).await;
    }
    Ok(())
}

async fn take_up(
    bot: &Bot,
    http: &Http,
    me: UserId,
    message: &Message,
    replaced: Option<(Exchange, Transcript)>,
) -> Result<(), Failure> {
    let Some(heard) = Heard::of(bot, http, me, message, replaced).await else { return Ok(()) };
    let mut ticket = bot.in_flight.ticket();
    tokio::select! {
        outcome = heard.consider() => outcome,
        () = ticket.out_of_time() => heard.explain(heard.is_called, Failure::refused("refused-stopping")).await,
    }
}
