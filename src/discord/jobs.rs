//! The jobs by the clock that need Discord. The service has the others.

use std::convert::Infallible;
use std::time::Duration;

use poise::serenity_prelude::Http;
use tokio::time::sleep;

use super::{Bot, alerts, connection, forums, review_channel};
use crate::config::Shards;

const DROP_CACHES_EVERY: Duration = Duration::from_secs(600);
const BLANK_CARDS_EVERY: Duration = Duration::from_secs(10);

pub(super) async fn for_ever(bot: &Bot, http: &Http, shards: Shards) -> Infallible {
    let drop_caches = async {
        loop {
            sleep(DROP_CACHES_EVERY).await;
            bot.lookups.clear();
            connection::forget_idle_routes(http).await;
        }
    };
    let blank_cards = async {
        loop {
            review_channel::blank_erased(bot, http).await;
            sleep(BLANK_CARDS_EVERY).await;
        }
    };
    let tell_staff = async {
        loop {
            review_channel::announce_suspended(bot, http).await;
            review_channel::post_next_digests(bot, http).await;
        }
    };
    tokio::select! {
        never = drop_caches => never,
        never = alerts::for_ever(bot, http, shards) => never,
        never = blank_cards => never,
        never = tell_staff => never,
        never = forums::for_ever(bot, http) => never,
    }
}
