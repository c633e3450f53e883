//! Which shards to run, and when they may log in.
//!
//! Discord resets the token of a bot that identifies more than 1,000 times a day. Its own count is
//! the guard here, as it covers every process, and a container that forgets all when it restarts.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use poise::serenity_prelude::{ConnectionStage, Http, SessionStartLimit, ShardManager};

use super::{connection, retry};
use crate::config::{Discord, Shards};

/// The share of the day's logins that is never spent.
const RESERVE_DIVISOR: u64 = 10;
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A shard logs in at most every 5 s, so little of the reserve can go between two counts.
const COUNT_EVERY: Duration = Duration::from_secs(30);

/// Returns once the shards may log in.
pub(super) async fn wait_for_turn(http: &Http, settings: &Discord) -> anyhow::Result<Shards> {
    loop {
        let gateway = match retry::patiently(|| http.get_bot_gateway()).await {
            Ok(gateway) => gateway,
            Err(error) if settings.url.is_some() && connection::is_not_found(&error) => {
                tracing::warn!("the Discord API proxy has no /gateway/bot, so logins are not counted");
                return Ok(settings.shards.unwrap_or(Shards::all(1)));
            }
            Err(error) => {
                return Err(connection::explain(error)).context("Discord did not say how to connect");
            }
        };
        let (shards, limit) =
            (settings.shards.unwrap_or(Shards::all(gateway.shards)), gateway.session_start_limit);
        let pause = pause_before_login(&limit, shards.count());
        if !pause.is_zero() {
            tracing::warn!(
                "only {} of today's {} logins to Discord are left, so this one waits {} s; does the bot keep restarting?",
                limit.remaining,
                limit.total,
                pause.as_secs()
            );
            tokio::time::sleep(pause).await;
        }
        if spare(&limit) >= shards.count().into() {
            return Ok(shards);
        }
    }
}

/// Once half the logins are gone, spreads the spare ones over the time until they are renewed.
fn pause_before_login(limit: &SessionStartLimit, shards: u32) -> Duration {
    let starts = u32::try_from(spare(limit) / u64::from(shards)).unwrap_or(u32::MAX);
    let until_reset = Duration::from_millis(limit.reset_after);
    match starts {
        0 => until_reset.max(Duration::from_secs(1)),
        _ if limit.remaining * 2 >= limit.total => Duration::ZERO,
        _ => until_reset / starts,
    }
}

fn spare(limit: &SessionStartLimit) -> u64 {
    limit.remaining.saturating_sub(limit.total / RESERVE_DIVISOR)
}

/// Says whether every shard is connected. It ends only if they keep logging in with no logins to spare.
pub(super) async fn watch(
    http: &Http,
    manager: &ShardManager,
    logins: &AtomicU32,
    shards: Shards,
    set_online: impl Fn(bool),
) -> anyhow::Result<()> {
    let (mut was_online, mut counted, mut known_logins) = (false, Instant::now(), shards.count());
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        let connected = manager
            .runners
            .lock()
            .await
            .values()
            .filter(|shard| shard.stage == ConnectionStage::Connected)
            .count();
        let is_online = connected >= shards.count() as usize;
        if is_online != was_online {
            tracing::info!(
                connected,
                of = shards.count(),
                "the connection to Discord is {}",
                if is_online { "up" } else { "down" }
            );
            set_online(is_online);
            was_online = is_online;
        }
        let logins = logins.load(Ordering::Relaxed);
        if logins > known_logins || (!is_online && counted.elapsed() >= COUNT_EVERY) {
            (counted, known_logins) = (Instant::now(), logins.max(known_logins));
            if retry::once(http.get_bot_gateway())
                .await
                .is_ok_and(|gateway| spare(&gateway.session_start_limit) == 0)
            {
                bail!(
                    "Discord keeps dropping the connection, and few of today's logins are left; check `discord.shards`"
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_of_instant_crashes_leaves_the_reserve() {
        for shards in [1, 7, 400] {
            let (mut remaining, mut left) = (1000, Duration::from_secs(86_400));
            let limit = |remaining: u64, left: Duration| {
                let limit = serde_json::json!({"remaining": remaining, "total": 1000, "reset_after": left.as_millis() as u64, "max_concurrency": 1});
                serde_json::from_value::<SessionStartLimit>(limit).unwrap()
            };
            assert_eq!(pause_before_login(&limit(remaining, left), shards), Duration::ZERO);
            while let Some(later) = left
                .checked_sub(pause_before_login(&limit(remaining, left), shards) + Duration::from_millis(1))
            {
                (remaining, left) = (remaining - u64::from(shards), later);
            }
            assert!((100..500).contains(&remaining), "{remaining} left with {shards} shards");
        }
    }
}
