//! Gets a bot or a server ready to answer, and lets it stop.

use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use backon::Retryable;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tracing::Instrument;

use super::health::LOOK_EVERY;
use super::{Collection, Problem, Service};
use crate::config::Settings;
use crate::engine::Occasion;

/// How long a restart waits for its sources before it answers from the index that it has.
const TIME_TO_REFRESH: Duration = Duration::from_secs(10);
/// For a database that starts together with the bot.
const TIME_FOR_DATABASE: Duration = Duration::from_secs(30);
const TIME_TO_HAND_OVER: Duration = Duration::from_secs(1);

impl Service {
    /// Like [`Self::open`], but on a full disk it waits for room, as exiting would only have it restarted.
    pub(crate) async fn open_to_serve(settings: Settings) -> anyhow::Result<Arc<Self>> {
        patiently(async || Self::open(settings.clone()).await).await
    }

    /// Reads the whole ledger, which a bot needs for its guilds' restrictions. The API can do without it.
    pub(crate) async fn open_ledger(&self, is_required: bool) -> anyhow::Result<()> {
        let open = async || {
            self.ledger.verify().await?;
            self.ledger.try_a_change().await?;
            self.remember_restrictions().await
        };
        let opened = match is_required {
            true => patiently(open).await.map(Ok)?,
            false if self.ledger.exists() => open().await,
            false => Ok(()),
        };
        self.note(opened.and(self.flush().await));
        Ok(())
    }

    /// Brings each index up to date and loads the models. The `jobs` run until that set is dropped.
    pub(crate) async fn start(
        self: &Arc<Self>,
        to_reload: Option<&str>,
        jobs: &mut JoinSet<()>,
    ) -> anyhow::Result<()> {
        jobs.spawn(self.clone().watch_storage());
        jobs.spawn(self.clone().keep_house());
        for (position, collection) in self.collections.iter().enumerate() {
            let span = tracing::info_span!("collection", name = collection.name());
            self.compete_to_refresh(collection).await;
            jobs.spawn(self.clone().keep_competing(position));
            self.prepare(collection, to_reload == Some(collection.name())).instrument(span.clone()).await?;
            jobs.spawn(self.clone().keep_fresh(position).instrument(span.clone()));
            jobs.spawn(self.clone().keep_sharing(position).instrument(span));
        }
        Ok(())
    }

    /// Call it once the jobs have ended.
    pub(crate) async fn stop(&self) {
        for collection in &self.collections {
            timeout(TIME_TO_HAND_OVER, self.stop_refreshing(collection)).await.ok();
        }
        self.flush()
            .await
            .unwrap_or_else(|error| tracing::warn!("the index could not be flushed: {error:#}"));
    }

    /// A restart may not drop many pages, but `--docs` may.
    async fn prepare(&self, collection: &Collection, is_reload_wanted: bool) -> anyhow::Result<()> {
        let (engine, is_empty) = (&collection.engine, || collection.engine.indexed().is_empty());
        let has_sources = !engine.settings().sources.is_empty();
        self.share_or_warn(collection).await;
        // Another process is building the first snapshot, and embedding it twice would gain nothing.
        while is_empty()
            && has_sources
            && !self.compete_to_refresh(collection).await
            && self.share(collection).await.is_ok()
        {
            sleep(LOOK_EVERY).await;
        }
        if is_reload_wanted || (is_empty() && has_sources) {
            self.reload(collection, Occasion::Asked { may_drop_many: true }).await?.log();
        } else if !is_empty() && self.compete_to_refresh(collection).await {
            timeout(TIME_TO_REFRESH, tokio::spawn(engine.clone().catch_up().in_current_span())).await.ok();
        }
        anyhow::ensure!(!is_empty(), crate::Error::EmptyIndex);
        Ok(engine.warm_up().await?)
    }
}

/// Tries again while the disk is full, and for a while if the database is away.
async fn patiently<T, F: Future<Output = anyhow::Result<T>>>(
    attempt: impl FnMut() -> F,
) -> anyhow::Result<T> {
    let (started, said) = (Instant::now(), Once::new());
    let may_pass = |error: &anyhow::Error| match Problem::of(error) {
        Problem::Full => true,
        Problem::Away => started.elapsed() < TIME_FOR_DATABASE,
        _ => false,
    };
    let say = |error: &anyhow::Error, _| said.call_once(|| tracing::error!("waiting to start: {error:#}"));
    attempt.retry(std::iter::repeat(LOOK_EVERY)).when(may_pass).notify(say).await
}
