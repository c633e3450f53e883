//! Lists a forum's solved threads, and reads the messages of one.

use poise::serenity_prelude::{
    ChannelId, ForumTagId, GuildChannel, GuildId, Http, LightMethod, Message, MessageId, MessagePagination,
    ReactionType, Request, Route, ThreadsData,
};

use crate::discord::connection::is_not_found;
use crate::discord::messages::is_by_a_person;
use crate::discord::{Bot, Failure, retry};
use crate::document::inline;
use crate::service::{ForumMessage, ForumThread};

/// The most that Discord gives at once.
const PAGE: u8 = 100;
/// A longer thread is a chat, and no one problem.
const MOST_MESSAGES: usize = 300;
const APPROVALS: [&str; 6] = ["✅", "☑", "✔", "👍", "🙏", "❤"];

/// The threads to read again. Discord has no list of changes, so each thread's own counters are its cursor.
/// They don't show an edit, so after `missed_events` every thread that can still be edited is among them.
pub(super) async fn changed(
    bot: &Bot,
    http: &Http,
    guild: u64,
    missed_events: bool,
) -> Result<Vec<u64>, Failure> {
    let (forums, mut changed) = (bot.service.source_forums(guild).await?, Vec::new());
    if forums.is_empty() {
        return Ok(changed);
    }
    let active = retry::patiently(|| http.get_guild_active_threads(GuildId::new(guild))).await?.threads;
    for (forum, tag) in forums {
        let solved = |threads: &[GuildChannel]| {
            let own = threads.iter().filter(|thread| thread.parent_id == Some(ChannelId::new(forum)));
            own.filter_map(|thread| solved(guild, thread, tag)).collect::<Vec<_>>()
        };
        let archived = match archived(http, forum).await {
            Err(error) if is_not_found(&error) => Vec::new(),
            Err(error) if retry::lacks_permission(&error) => continue,
            archived => archived?,
        };
        let mut threads = solved(&active);
        changed.extend(threads.iter().filter(|_| missed_events).map(|thread| thread.channel));
        threads.extend(solved(&archived));
        changed.extend(bot.service.changed_threads(guild, forum, &threads).await?);
    }
    Ok(changed)
}

async fn archived(http: &Http, forum: u64) -> poise::serenity_prelude::Result<Vec<GuildChannel>> {
    let (mut threads, mut before) = (Vec::new(), None);
    loop {
        // serenity's own call sends `before` as a number, where Discord wants a time.
        let parameters: Vec<_> = [("limit", PAGE.to_string())]
            .into_iter()
            .chain(before.clone().map(|time| ("before", time)))
            .collect();
        let route = Route::ChannelArchivedPublicThreads { channel_id: ChannelId::new(forum) };
        let request = Request::new(route, LightMethod::Get).params(Some(parameters));
        let page: ThreadsData = retry::patiently(|| http.fire(request.clone())).await?;
        let oldest = page.threads.iter().filter_map(|thread| thread.thread_metadata?.archive_timestamp).min();
        threads.extend(page.threads);
        let next = oldest.map(|time| time.to_string());
        if !page.has_more || next.is_none() || next == before {
            return Ok(threads);
        }
        before = next;
    }
}

/// Makes what is stored of the thread agree with Discord.
pub(super) async fn read(bot: &Bot, http: &Http, guild: u64, channel: u64) -> Result<(), Failure> {
    let forums = bot.service.source_forums(guild).await?;
    let fetch = async {
        let thread =
            retry::patiently(|| http.get_channel(ChannelId::new(channel))).await?.guild().unwrap_or_default();
        let tag = thread.parent_id.and_then(|forum| forums.get(&forum.get()));
        let Some(thread) = tag.and_then(|tag| solved(guild, &thread, *tag)) else { return Ok(None) };
        Ok(messages(http, channel).await?.map(|messages| (thread, messages)))
    };
    match fetch.await {
        Ok(Some((thread, messages))) => bot.service.learn_thread(thread, messages).await?,
        Ok(None) => bot.service.drop_thread(channel, false).await?,
        Err(error) if retry::lacks_permission(&error) => bot.service.drop_thread(channel, false).await?,
        Err(error) if is_not_found(&error) => bot.service.drop_thread(channel, true).await?,
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

fn solved(guild: u64, thread: &GuildChannel, tag: u64) -> Option<ForumThread> {
    let GuildChannel { id, parent_id, name, last_message_id, message_count, thread_metadata, .. } = thread;
    let archived = thread_metadata.and_then(|metadata| metadata.archive_timestamp);
    thread.applied_tags.contains(&ForumTagId::new(tag)).then_some(ForumThread {
        guild,
        forum: parent_id.as_ref()?.get(),
        channel: id.get(),
        title: name.clone(),
        state: format!("{id} {last_message_id:?} {message_count:?} {archived:?} {name}"),
    })
}

/// Oldest first. `None` unless they are all there, since one that is missing counts as deleted.
async fn messages(http: &Http, channel: u64) -> poise::serenity_prelude::Result<Option<Vec<ForumMessage>>> {
    let mut all: Vec<Message> = Vec::new();
    loop {
        let before = all.iter().map(|message| message.id).min();
        let page = retry::patiently(|| {
            http.get_messages(ChannelId::new(channel), before.map(MessagePagination::Before), Some(PAGE))
        });
        let page = page.await?;
        let is_last = page.len() < usize::from(PAGE);
        all.extend(page);
        // Without Read Message History the list is empty.
        if all.is_empty() || all.len() > MOST_MESSAGES {
            return Ok(None);
        } else if is_last {
            break;
        }
    }
    all.sort_by_key(|message| message.id);
    Ok(Some(all.into_iter().filter(is_by_a_person).map(forum_message).collect()))
}

fn forum_message(message: Message) -> ForumMessage {
    let people = message.mentions.iter().chain([&message.author]);
    let approvals = message.reactions.iter().filter(|reaction| {
        matches!(&reaction.reaction_type, ReactionType::Unicode(emoji) if APPROVALS.iter().any(|sign| emoji.starts_with(sign)))
    });
    ForumMessage {
        id: message.id.get(),
        author: message.author.id.get(),
        names: people.flat_map(|user| user.global_name.iter().chain([&user.name])).cloned().collect(),
        written: (*message.timestamp).into(),
        is_pinned: message.pinned,
        votes: approvals.map(|reaction| reaction.count).sum(),
        replies_to: message.message_reference.and_then(|reference| reference.message_id).map(MessageId::get),
        text: before_quotation(&message.content).to_owned(),
    }
}

/// In Discord, `>>> ` quotes all the rest of a message.
fn before_quotation(text: &str) -> &str {
    let code = inline::code_ranges(text);
    let opens = |at: &usize| {
        (*at == 0 || text[..*at].ends_with('\n')) && !code.iter().any(|range| range.contains(at))
    };
    &text[..text.match_indices(">>> ").map(|(at, _)| at).find(opens).unwrap_or(text.len())]
}
