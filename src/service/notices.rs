//! What a guild's staff are to be told of: a card for each review while the limit allows, and then digests.
//! A review is claimed while it is being announced, so that no other task or process announces it too.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::{Case, Error, Place, Service};
use crate::ledger::{Guild, Id, Review, Spot};
use crate::locale::Language;

/// After that, its claimant is taken to have died.
const CLAIM: Duration = Duration::from_secs(300);
/// Of the time between digests. Slightly less than all, so that the claimant's own next one is not refused.
const DIGEST_LEASE_SHARE: f64 = 0.9;

pub(crate) struct StaffChannel {
    pub guild: u64,
    pub channel: u64,
    pub staff_role: Option<u64>,
    pub language: Language,
}

pub(crate) struct Digest {
    pub to: StaffChannel,
    /// Each with where its reply stands, unless that is private.
    pub reviews: Vec<(Review, Option<Spot>)>,
}

impl Service {
    /// The card to post for a review, if the guild's staff may get one now. Follow it with [`Self::announced`].
    pub(crate) async fn claim_card(
        self: &Arc<Self>,
        review: &Review,
    ) -> Result<Option<(StaffChannel, Case)>, Error> {
        let Some(to) = self.staff_channel(review).await? else { return Ok(None) };
        let case = self.context_for(&review.scope).await?.case(review.id).await?;
        let is_due =
            self.review_cards.spend(to.guild).is_ok() && !self.claim(vec![review.id]).await?.is_empty();
        Ok(is_due.then_some((to, case)))
    }

    /// Waits until digests are due. Only one process gets them. Follow each with [`Self::announced`].
    pub(crate) async fn next_digests(self: &Arc<Self>) -> Result<Vec<Digest>, Error> {
        let period = self.settings.review.digest_seconds.0;
        tokio::time::sleep(period).await;
        let mut by_guild = BTreeMap::<Option<u64>, Vec<Review>>::new();
        for review in self.ledger.read().await?.all::<Review>().await?.into_iter().filter(is_unannounced) {
            by_guild.entry(review.scope.guild).or_default().push(review);
        }
        if by_guild.is_empty()
            || !self.ledger.lease("digests", &self.name, period.mul_f64(DIGEST_LEASE_SHARE)).await?
        {
            return Ok(Vec::new());
        }
        let mut digests = Vec::new();
        for mut reviews in by_guild.into_values() {
            reviews
                .retain(|Review { scope, .. }| self.position_for(scope.guild, &scope.collection).is_some());
            let Some(first) = reviews.first() else { continue };
            let Some(to) = self.staff_channel(first).await? else { continue };
            let mut digest = Digest { to, reviews: Vec::new() };
            for review in self.claim(reviews.iter().map(|review| review.id).collect()).await? {
                let case = self.context_for(&review.scope).await?.case(review.id).await;
                digest.reviews.push((review, case.ok().and_then(|case| case.spot)));
            }
            digests.extend((!digest.reviews.is_empty()).then_some(digest));
        }
        Ok(digests)
    }

    /// Ends the claim on these reviews. Unless staff were told, they go into the next digest. Gives whether all
    /// were still open.
    pub(crate) async fn announced(
        &self,
        ids: &[Id],
        announced: bool,
        card: Option<Spot>,
    ) -> Result<bool, Error> {
        let (mut change, mut all_open) = (self.ledger.change().await?, true);
        for id in ids {
            match change.get::<Review>(id).await? {
                Some(review) => {
                    change.put(&Review { announced, card, claimed_until: None, ..review }).await?
                }
                None => all_open = false,
            }
        }
        change.commit().await?;
        Ok(all_open)
    }

    /// The review cards that still show an erased question. Each is given out once.
    pub(crate) async fn erased_cards(&self) -> Result<Vec<Spot>, Error> {
        Ok(self.ledger.take_erased_cards().await?)
    }

    /// Each guild that a collection answers in, with its review channel. No other guild may learn of its sources.
    /// The config does not say which guilds its bound channels are in, so the caller does.
    pub(crate) fn review_channels(
        &self,
        collection: &str,
        guilds_of_bound_channels: &[u64],
    ) -> Vec<(u64, u64)> {
        let answers_in = |&(guild, channel): &(u64, u64)| {
            let position = self.position_in(Place { guild: Some(guild), channel, parent: None });
            guilds_of_bound_channels.contains(&guild)
                || position.is_ok_and(|position| self.collections[position].name() == collection)
        };
        let guilds = self.guilds.all();
        guilds
            .values()
            .filter_map(|guild| Some((guild.id, guild.review_channel?)))
            .filter(answers_in)
            .collect()
    }

    async fn staff_channel(self: &Arc<Self>, review: &Review) -> Result<Option<StaffChannel>, Error> {
        let here = self.context_for(&review.scope).await?;
        let (Guild { id: guild, review_channel, staff_role, .. }, language) =
            (&here.guild, here.settings().reply_language());
        Ok(review_channel.map(|channel| StaffChannel {
            guild: *guild,
            channel,
            staff_role: *staff_role,
            language,
        }))
    }

    /// Gives those that nobody had announced or claimed.
    async fn claim(&self, ids: Vec<Id>) -> anyhow::Result<Vec<Review>> {
        let (mut change, mut claimed) = (self.ledger.change().await?, Vec::new());
        for id in ids {
            if let Some(review) = change.get::<Review>(id).await?.filter(is_unannounced) {
                change
                    .put(&Review { claimed_until: Some(SystemTime::now() + CLAIM), ..review.clone() })
                    .await?;
                claimed.push(review);
            }
        }
        change.commit().await.map(|()| claimed)
    }
}

fn is_unannounced(review: &Review) -> bool {
    !review.announced && review.claimed_until.is_none_or(|until| until <= SystemTime::now())
}
