//! Keeps the solved threads of the forums that a guild learns from, and who may read those, as Discord has them.

mod agenda;
mod permissions;
mod reading;

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use poise::serenity_prelude::{ChannelId, FullEvent, GuildId, Http, MessageId};

use super::failure::warn;
use super::messages::MessageLocks;
use super::{Bot, Failure, review_channel};
use crate::service::Place;
use agenda::Agenda;

/// In case an event is lost.
const CHECK_EVERY: Duration = Duration::from_secs(600);
const LIST_EVERY: Duration = Duration::from_secs(86_400);
/// A thread that is being written in is read once for several messages.
const SETTLE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Forums {
    /// By guild. They are apart from the rest, which a first reading can hold up for long.
    checks: Agenda<u64>,
    jobs: Agenda<Job>,
    /// By thread, so that a deletion is not undone by a reading that began before it.
    locks: MessageLocks,
    /// The forums that the bot could not see, and so has heard nothing of.
    hidden: Mutex<HashSet<u64>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    List {
        guild: u64,
        missed_events: bool,
    },
    Read {
        guild: u64,
        thread: u64,
    },
    /// Of what is held in memory, which another process or `/forget` may have outdated.
    Refresh {
        guild: u64,
    },
}

impl Forums {
    /// Reads what has changed in the guild's forums.
    pub(super) fn catch_up(&self, guild: u64) {
        self.jobs.add(Job::List { guild, missed_events: false }, Duration::ZERO);
        self.checks.add(guild, Duration::ZERO);
    }
}

pub(super) async fn hear(bot: &Bot, http: &Http, event: &FullEvent) {
    let forums = &bot.forums;
    match event {
        _ if !can_read(bot) => {}
        FullEvent::Ready { data_about_bot } => {
            for guild in &data_about_bot.guilds {
                close_until_checked(bot, guild.id);
                forums.jobs.add(Job::List { guild: guild.id.get(), missed_events: true }, Duration::ZERO);
            }
        }
        FullEvent::ChannelUpdate { new: channel, .. } | FullEvent::ChannelDelete { channel, .. }
            if bot.service.is_source_forum(channel.guild_id.get(), channel.id.get()).await =>
        {
            close_until_checked(bot, channel.guild_id);
            forums.catch_up(channel.guild_id.get());
        }
        FullEvent::GuildRoleCreate { new: role } | FullEvent::GuildRoleUpdate { new: role, .. } => {
            close_until_checked(bot, role.guild_id);
        }
        FullEvent::GuildRoleDelete { guild_id, .. } => close_until_checked(bot, *guild_id),
        // Otherwise it is only an outage.
        FullEvent::GuildDelete { incomplete, .. } if !incomplete.unavailable => {
            warn(
                "the threads of a server that the bot has left stay",
                bot.service.drop_threads(incomplete.id.get(), None).await,
            );
        }
        FullEvent::ThreadUpdate { new: thread, .. } => {
            let (guild, forum) = (thread.guild_id.get(), thread.parent_id.map_or(0, ChannelId::get));
            if bot.service.is_source_forum(guild, forum).await {
                forums.jobs.add(Job::Read { guild, thread: thread.id.get() }, Duration::ZERO);
            }
        }
        FullEvent::ThreadDelete { thread, .. } => {
            // Its opening post goes with it.
            changed(bot, http, Some(thread.guild_id), thread.id, &[MessageId::new(thread.id.get())], true)
                .await;
        }
        FullEvent::Message { new_message } if !new_message.author.bot => {
            changed(bot, http, new_message.guild_id, new_message.channel_id, &[], false).await;
        }
        FullEvent::MessageUpdate { event, .. } if event.author.as_ref().is_none_or(|author| !author.bot) => {
            let edited = Vec::from_iter(event.edited_timestamp.map(|_| event.id));
            changed(bot, http, event.guild_id, event.channel_id, &edited, false).await;
        }
        FullEvent::MessageDelete { channel_id, deleted_message_id, guild_id } => {
            changed(bot, http, *guild_id, *channel_id, &[*deleted_message_id], true).await;
        }
        FullEvent::MessageDeleteBulk { channel_id, multiple_deleted_messages_ids, guild_id } => {
            changed(bot, http, *guild_id, *channel_id, multiple_deleted_messages_ids, true).await;
        }
        _ => {}
    }
}

/// Without that intent every message is empty, and no change to a forum is heard of.
fn can_read(bot: &Bot) -> bool {
    bot.service.settings().discord.message_content
}

fn close_until_checked(bot: &Bot, guild: GuildId) {
    bot.service.note_barred(guild.get(), HashMap::new());
    bot.forums.checks.add(guild.get(), Duration::ZERO);
}

/// The old text of these `messages` goes at once, whether or not Discord can be asked for the new.
async fn changed(
    bot: &Bot,
    http: &Http,
    guild: Option<GuildId>,
    channel: ChannelId,
    messages: &[MessageId],
    are_deleted: bool,
) {
    let (Some(guild), thread) = (guild.map(GuildId::get), channel.get()) else { return };
    if !bot.service.has_source_forums(guild).await {
        return;
    }
    let held = bot.forums.locks.hold(thread).await;
    // While the ledger is away it may be one, and the job is tried until that is known.
    if matches!(bot.service.is_solved_thread(thread).await, Ok(false)) {
        return;
    }
    for message in messages {
        warn(
            "a thread keeps a message for now",
            bot.service.retract_post(thread, message.get(), are_deleted).await,
        );
    }
    drop(held);
    bot.forums.jobs.add(Job::Read { guild, thread }, SETTLE);
    if are_deleted {
        review_channel::blank_erased(bot, http).await;
    }
}

/// Finds out who may read the guild's forums. Says whether it has any.
pub(super) async fn check(bot: &Bot, http: &Http, guild: u64) -> Result<bool, Failure> {
    let forums: Vec<u64> = bot.service.source_forums(guild).await?.into_keys().collect();
    if forums.is_empty() || !can_read(bot) {
        return Ok(false);
    }
    let barred = permissions::fetch(http, guild, &forums).await?;
    let mut hidden = bot.forums.hidden.lock().unwrap_or_else(PoisonError::into_inner);
    for forum in forums {
        if !barred.contains_key(&forum) {
            hidden.insert(forum);
        } else if hidden.remove(&forum) {
            bot.forums.jobs.add(Job::List { guild, missed_events: true }, Duration::ZERO);
        }
    }
    bot.forums.jobs.add(Job::Refresh { guild }, Duration::ZERO);
    // Something has changed again since this was fetched.
    if !bot.forums.checks.has(|waiting| *waiting == guild) {
        bot.service.note_barred(guild, barred);
    }
    Ok(true)
}

pub(super) async fn for_ever(bot: &Bot, http: &Http) -> Infallible {
    let Forums { checks, jobs, .. } = &bot.forums;
    let keep_checking = async {
        loop {
            let (guild, failures) = checks.next().await;
            match warn("a forum's permissions could not be read", check(bot, http, guild).await) {
                Some(true) => checks.add(guild, CHECK_EVERY),
                Some(false) => {}
                None => checks.retry(guild, failures),
            }
        }
    };
    let keep_reading = async {
        loop {
            let (job, failures) = jobs.next().await;
            if warn("a forum could not be read, and will be tried again", perform(bot, http, job).await)
                .is_none()
            {
                jobs.retry(job, failures);
            }
        }
    };
    tokio::select! {
        never = keep_checking => never,
        never = keep_reading => never,
    }
}

async fn perform(bot: &Bot, http: &Http, job: Job) -> Result<(), Failure> {
    let (
        Forums { jobs, locks, .. },
        Job::List { guild, .. } | Job::Read { guild, .. } | Job::Refresh { guild },
    ) = (&bot.forums, job);
    match job {
        _ if !can_read(bot) => return Ok(()),
        Job::Refresh { .. } => {}
        Job::List { missed_events, .. } => {
            for thread in reading::changed(bot, http, guild, missed_events).await? {
                jobs.add(Job::Read { guild, thread }, Duration::ZERO);
            }
            if bot.service.has_source_forums(guild).await {
                jobs.add(Job::List { guild, missed_events: false }, LIST_EVERY);
            }
        }
        Job::Read { thread, .. } => {
            let _held = locks.hold(thread).await;
            reading::read(bot, http, guild, thread).await?;
        }
    }
    if !jobs.has(|waiting| matches!(waiting, Job::Read { guild: theirs, .. } if *theirs == guild)) {
        for channel in bot.service.source_forums(guild).await?.into_keys() {
            bot.service
                .context(Place { guild: Some(guild), channel, parent: None })
                .await?
                .refresh_overlay()
                .await?;
        }
    }
    Ok(())
}
