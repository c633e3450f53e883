//! Tells staff once when something that their answers rely on fails, and once when it recovers.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::Duration;

use poise::serenity_prelude::{ChannelId, Http};

use super::failure::warn;
use super::post::Post;
use super::{Bot, render, retry};
use crate::config::{Settings, Shards};
use crate::engine::Dependency;
use crate::locale::{Language, Phrase};

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// The staff channels that each failure concerns, with their language.
type Concerned = BTreeMap<(u64, Dependency), Language>;

/// Each process tells only the guilds on its own `shards`, so that none hears twice. A source is read by
/// one process alone, which tells all.
pub(super) async fn for_ever(bot: &Bot, http: &Http, shards: Shards) -> Infallible {
    let (mut seen, mut told) = (Vec::new(), Concerned::new());
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        let failing = bot.service.failing();
        if failing == seen {
            continue;
        }
        let mut now = Concerned::new();
        for (settings, failing) in
            bot.service.served().zip(&failing).filter(|(_, failing)| !failing.is_empty())
        {
            let channels = staff_channels(bot, http, settings).await;
            for (guild, channel) in channels {
                let is_ours =
                    |failed: &&Dependency| matches!(failed, Dependency::Source(_)) || shards.has_guild(guild);
                now.extend(
                    failing
                        .iter()
                        .filter(is_ours)
                        .map(|failed| ((channel, failed.clone()), settings.reply_language())),
                );
            }
        }
        for (these, others, has_recovered) in [(&now, &told, false), (&told, &now, true)] {
            for ((channel, dependency), language) in these.iter().filter(|(key, _)| !others.contains_key(key))
            {
                let post = Post::line(bot.voice(*language), message(dependency, has_recovered));
                warn("staff could not be alerted", post.send(http, *channel).await);
            }
        }
        (seen, told) = (failing, now);
    }
}

/// Each with its guild.
async fn staff_channels(bot: &Bot, http: &Http, settings: &Settings) -> Vec<(u64, u64)> {
    let mut guilds_of_bound_channels = Vec::new();
    for bound in &settings.discord.channels {
        let channel = retry::once(http.get_channel(ChannelId::new(bound.0)))
            .await
            .ok()
            .and_then(|channel| channel.guild());
        guilds_of_bound_channels.extend(channel.map(|channel| channel.guild_id.get()));
    }
    bot.service.review_channels(settings.collection(), &guilds_of_bound_channels)
}

fn message(dependency: &Dependency, has_recovered: bool) -> Phrase {
    let choose = |failed, recovered| Phrase::new(if has_recovered { recovered } else { failed });
    match dependency {
        Dependency::Source(name) => {
            choose("alert-source-failed", "alert-source-recovered").with("name", render::file_name(name))
        }
        Dependency::Storage => choose("alert-storage-failed", "alert-storage-recovered"),
        Dependency::Llm => choose("alert-llm-failed", "alert-llm-recovered"),
        Dependency::EmbeddingServer => choose("alert-embeddings-failed", "alert-embeddings-recovered"),
        Dependency::RerankingServer => choose("alert-rerank-failed", "alert-rerank-recovered"),
    }
}
