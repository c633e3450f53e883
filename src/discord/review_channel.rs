//! What the bot posts for staff: a card for each review while the limit allows, and then digests.

use poise::serenity_prelude::Http;

use super::failure::warn;
use super::post::Post;
use super::{Bot, Failure, render};
use crate::locale::Phrase;
use crate::service::{Case, Digest, Review, Spot};

/// A review that is over the limit, or can't be posted, is left for the next digest.
pub(super) async fn announce(bot: &Bot, http: &Http, reviews: impl IntoIterator<Item = Review>) {
    for review in Vec::from_iter(reviews) {
        warn("a review could not be posted", post_card(bot, http, &review).await);
    }
}

async fn post_card(bot: &Bot, http: &Http, review: &Review) -> Result<(), Failure> {
    let Some((to, case)) = bot.service.claim_card(review).await? else { return Ok(()) };
    let post = case_post(bot.voice(to.language), to.guild, &case).calling_staff(to.staff_role);
    let sent = post.send(http, to.channel).await;
    let is_open = bot.service.announced(&[review.id], sent.is_ok(), sent.as_ref().ok().copied()).await?;
    let card = sent?;
    if !is_open {
        close(bot, http, &[card], Phrase::new("card-closed")).await;
    }
    Ok(())
}

pub(super) fn case_post(voice: render::Voice, guild: u64, case: &Case) -> Post {
    Post::from(render::case(voice, guild, case)).with_buttons(render::staff_buttons(voice, case))
}

/// Sends staff the answers whose pages have changed.
pub(super) async fn announce_suspended(bot: &Bot, http: &Http) {
    let reviews = warn("the staff answers could not be checked", bot.service.refer_suspended().await);
    announce(bot, http, reviews.unwrap_or_default()).await;
}

/// Waits until they are due.
pub(super) async fn post_next_digests(bot: &Bot, http: &Http) {
    for digest in warn("the reviews could not be read", bot.service.next_digests().await).unwrap_or_default()
    {
        warn("a digest could not be posted", post_digest(bot, http, digest).await);
    }
}

async fn post_digest(bot: &Bot, http: &Http, Digest { to, reviews }: Digest) -> Result<(), Failure> {
    let voice = bot.voice(to.language);
    let post = Post::from(render::digest(voice, to.guild, &reviews))
        .with_buttons(vec![render::next_review_button(voice)]);
    let sent = post.calling_staff(to.staff_role).send(http, to.channel).await;
    let ids: Vec<_> = reviews.iter().map(|(review, _)| review.id).collect();
    bot.service.announced(&ids, sent.is_ok(), None).await?;
    Ok(sent.map(drop)?)
}

/// Cards that can't be listed now stay listed for the next time.
pub(super) async fn blank_erased(bot: &Bot, http: &Http) {
    close(bot, http, &bot.service.erased_cards().await.unwrap_or_default(), "card-erased".into()).await;
}

/// Leaves one line of each card, without the question, so that nothing is left to erase later.
pub(super) async fn close(bot: &Bot, http: &Http, cards: &[Spot], message: Phrase) {
    let voice = bot.voice(bot.service.settings().reply_language());
    for card in cards {
        warn(
            "a review card could not be closed",
            Post::line(voice, message.clone()).replace(http, *card).await,
        );
    }
}
