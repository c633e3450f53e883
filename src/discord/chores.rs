//! What the bot does by the clock.

use std::convert::Infallible;
use std::time::Duration;

use poise::serenity_prelude::Http;
use tokio::time::sleep;

use super::failure::warn;
use super::{Bot, alerts, connection, review_channel};

const DROP_CACHES_EVERY: Duration = Duration::from_secs(600);
const EXPIRE_EVERY: Duration = Duration::from_secs(3600);

pub(super) async fn for_ever(bot: &Bot, http: &Http) -> Infallible {
    let drop_caches = async {
        loop {
            sleep(DROP_CACHES_EVERY).await;
            bot.lookups.clear();
            connection::forget_idle_routes(http).await;
        }
    };
    let expire = async {
        loop {
            let erased = warn("old questions could not be erased", bot.community.tidy().await);
            review_channel::close(bot, http, &erased.unwrap_or_default().cards, "card-erased".into()).await;
            sleep(EXPIRE_EVERY).await;
        }
    };
    let tell_staff = async {
        loop {
            review_channel::announce_suspended(bot, http).await;
            sleep(bot.community.settings().review.digest_seconds.0).await;
            review_channel::post_digests(bot, http).await;
        }
    };
    tokio::select! {
        never = drop_caches => never,
        never = alerts::for_ever(bot, http) => never,
        never = expire => never,
        never = tell_staff => never,
    }
}
