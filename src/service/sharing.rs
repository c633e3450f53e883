//! Keeps the processes on one database at the same snapshot and calibration. Whichever is later wins, so a
//! change that was made while the database was away is passed on once it is back.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::{Collection, Service, backup};
use crate::engine::{CalibrationFiles, Occasion, ReloadReport};
use crate::ledger::Publication;
use crate::storage::blocking;

/// How long the sources go unwatched after the process that refreshed them has died.
const REFRESH_LEASE: Duration = Duration::from_secs(15);

impl Service {
    pub(super) async fn reload(
        &self,
        collection: &Collection,
        occasion: Occasion,
    ) -> Result<ReloadReport, crate::Error> {
        self.share_or_warn(collection).await;
        let report = collection.engine.reload_on(occasion).await?;
        self.share_or_warn(collection).await;
        Ok(report)
    }

    pub(super) async fn share_or_warn(&self, collection: &Collection) {
        if let Err(error) = self.share(collection).await {
            tracing::warn!("the index and the calibration are this process's own for now: {error:#}");
        }
    }

    pub(super) async fn share(&self, collection: &Collection) -> anyhow::Result<()> {
        if !self.ledger.is_shared() {
            return Ok(());
        }
        let _alone = collection.sharing.lock().await;
        self.share_snapshot(collection).await?;
        self.share_calibration(collection).await
    }

    /// Takes or renews the job of refreshing its sources. While the database is away, things stay as they were.
    pub(super) async fn compete_to_refresh(&self, collection: &Collection) -> bool {
        let (settings, job) = (collection.engine.settings(), refresh_job(collection));
        let has_work = settings
            .sources
            .iter()
            .any(|source| source.refresh.is_some() || collection.engine.indexed().is_empty());
        let is_ours = match self.ledger.is_shared() {
            true if has_work => self.ledger.lease(&job, &self.name, REFRESH_LEASE).await.ok(),
            is_shared => Some(!is_shared),
        };
        is_ours.inspect(|is_ours| collection.is_refresher.store(*is_ours, Ordering::Relaxed));
        collection.is_refresher.load(Ordering::Relaxed)
    }

    /// So that another process takes over at once.
    pub(super) async fn stop_refreshing(&self, collection: &Collection) {
        if collection.is_refresher.swap(false, Ordering::Relaxed) && self.ledger.is_shared() {
            self.ledger.lease(&refresh_job(collection), &self.name, Duration::ZERO).await.ok();
        }
    }

    async fn share_snapshot(&self, collection: &Collection) -> anyhow::Result<()> {
        let (engine, prefix) = (&collection.engine, format!("index {} ", collection.name()));
        // Only a process with the same embedder can use the vectors.
        let (snapshot, embedder) = (engine.indexed(), engine.embedder_identity().await?);
        let name = format!("{prefix}{embedder}");
        let is_usable = !snapshot.is_empty() && snapshot.why_unsearchable(&embedder).is_none();
        let digest = if is_usable { snapshot.digest() } else { String::new() };
        let own = snapshot.published().map(|time| Publication { time, digest });
        match (own, self.ledger.publication(&name).await?) {
            (Some(own), shared) if is_usable && own.supersedes(shared.as_ref()) => {
                let bytes = blocking(move || backup::pack_snapshot(&snapshot)).await?;
                self.ledger.publish(&name, &own, &bytes).await?;
                self.ledger.drop_unused_publications(&prefix, &name).await
            }
            (own, Some(shared)) if shared.supersedes(own.as_ref()) => {
                let Some((shared, bytes)) = self.ledger.fetch(&name).await? else { return Ok(()) };
                let mut contents = blocking(move || backup::unpack_snapshot(&bytes)).await?;
                contents.published = Some(shared.time);
                let changes = engine.restore_index(contents).await?;
                tracing::info!(
                    passages = changes.passages,
                    embedded = changes.embedded,
                    "took up the snapshot of {}",
                    collection.name()
                );
                Ok(())
            }
            _ => Ok(()),
        }
    }

    async fn share_calibration(&self, collection: &Collection) -> anyhow::Result<()> {
        let (engine, name) = (&collection.engine, format!("calibration {}", collection.name()));
        let own = engine
            .calibration_files()?
            .map(|(time, files)| anyhow::Ok((time, serde_json::to_vec(&files)?)))
            .transpose()?;
        let publication = own
            .as_ref()
            .map(|(time, bytes)| Publication { time: *time, digest: blake3::hash(bytes).to_string() });
        match (publication.as_ref().zip(own), self.ledger.publication(&name).await?) {
            (Some((own, (_, bytes))), shared) if own.supersedes(shared.as_ref()) => {
                engine.reread_calibration()?;
                self.ledger.publish(&name, own, &bytes).await
            }
            (_, Some(shared)) if shared.supersedes(publication.as_ref()) => {
                let Some((shared, bytes)) = self.ledger.fetch(&name).await? else { return Ok(()) };
                engine.replace_calibration_files(
                    shared.time,
                    &serde_json::from_slice::<CalibrationFiles>(&bytes)?,
                )
            }
            _ => Ok(()),
        }
    }
}

/// One for each embedder, as the snapshots are.
fn refresh_job(collection: &Collection) -> String {
    format!("refresh {} {}", collection.name(), collection.engine.decider().lineup.embedder)
}
