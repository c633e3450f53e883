//! What a bot or a server does by the clock. None of these ends. Where processes share a database, a lease
//! gives each job to one of them.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use tokio::time::sleep;

use super::health::LOOK_EVERY;
use super::{RateLimiter, Service};
use crate::ledger::DAY;

const HOUR: Duration = Duration::from_secs(3600);
const KEEP_HOUSE_EVERY: Duration = Duration::from_secs(300);

impl Service {
    pub(super) async fn keep_house(self: Arc<Self>) {
        for round in 0.. {
            self.forget_the_idle();
            if self.ledger.is_open() {
                // Not left to the lease at a start, so that a shorter retention period applies at once.
                if round == 0 || self.is_due("expiry", HOUR).await {
                    self.expire().await.unwrap_or_else(|error| {
                        tracing::warn!("old questions could not be erased: {error:#}")
                    });
                }
                self.back_up_if_due()
                    .await
                    .unwrap_or_else(|error| tracing::error!("there is no backup for today: {error:#}"));
            }
            sleep(KEEP_HOUSE_EVERY).await;
        }
    }

    /// Apart from the work that the lease is for, which may take longer than it lasts.
    pub(super) async fn keep_competing(self: Arc<Self>, position: usize) {
        while self.ledger.is_shared() {
            sleep(LOOK_EVERY).await;
            self.compete_to_refresh(&self.collections[position]).await;
        }
    }

    pub(super) async fn keep_fresh(self: Arc<Self>, position: usize) {
        let collection = &self.collections[position];
        collection.engine.keep_fresh(|| collection.is_refresher.load(Ordering::Relaxed)).await;
    }

    pub(super) async fn keep_sharing(self: Arc<Self>, position: usize) {
        let mut has_failed = false;
        while self.ledger.is_shared() {
            let shared = self.share(&self.collections[position]).await;
            // A fault of the database is logged by the watch on it.
            if let Some(error) =
                shared.as_ref().err().filter(|_| !has_failed && self.ledger.fault().is_none())
            {
                tracing::warn!("the index or the calibration can't be shared: {error:#}");
            }
            has_failed = shared.is_err();
            sleep(LOOK_EVERY).await;
        }
    }

    async fn expire(&self) -> anyhow::Result<()> {
        for warning in self.ledger.reconcile_keys().await?.warnings() {
            tracing::warn!("{warning}");
        }
        if self.ledger.expire(self.ledger.cutoff()).await? > 0 {
            self.drop_vectors().await;
        }
        let longest_question =
            self.served().map(|settings| settings.limits.deadline_seconds.0).max().unwrap_or_default();
        self.ledger.drop_erasures_before(SystemTime::now() - HOUR - 2 * longest_question.min(DAY)).await
    }

    /// One that fails is tried again in an hour.
    async fn back_up_if_due(self: &Arc<Self>) -> anyhow::Result<()> {
        let holder = format!("{} {}", self.name, fastrand::u32(..));
        if self.settings.database.backup_days > 0
            && !self.ledger.is_empty().await?
            && self.ledger.lease("backup", &holder, HOUR).await?
        {
            self.back_up_ledger().await?;
            self.ledger.lease("backup", &holder, DAY - KEEP_HOUSE_EVERY).await?;
        }
        self.drop_old_backups()
    }

    /// Whether it is this process that is to do the job for the coming `period`.
    async fn is_due(&self, job: &str, period: Duration) -> bool {
        // A holder of its own each time, since the same one could renew the lease early.
        self.ledger.lease(job, &format!("{} {}", self.name, fastrand::u32(..)), period).await.unwrap_or(false)
    }

    fn forget_the_idle(&self) {
        let own = self
            .collections
            .iter()
            .flat_map(|collection| collection.guilds.iter().chain([&collection.people]));
        own.chain([&self.review_cards, &self.public_refusals]).for_each(RateLimiter::forget_the_idle);
    }
}
