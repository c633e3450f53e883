//! Copies the state to one file and back: each collection's index and calibration, and the ledger.

mod automatic;
mod format;
mod records;

use std::io::Write;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use serde::Serialize;
use tokio::runtime::Handle;

use super::Service;
use crate::confidence::Calibration;
use crate::index::{self, Snapshot};
use crate::ledger;
use crate::storage::blocking;
use format::{Bytes, Writer};
use records::{Backup, Collection, Record, write_snapshot};

/// What a backup holds, or what was restored from it.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Summary {
    pub collections: Vec<String>,
    pub pages: usize,
    pub ledger_records: Option<usize>,
    pub keys: usize,
    /// People in a restored ledger whose keys are gone, though they were not erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_keys: Option<usize>,
    /// Those who have been erased since the backup, and were left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub erased_people: Option<usize>,
}

impl Service {
    /// The bytes of a backup.
    pub(crate) async fn back_up(self: &Arc<Self>, index_only: bool) -> anyhow::Result<(Vec<u8>, Summary)> {
        let (service, runtime) = (self.clone(), Handle::current());
        blocking(move || {
            let (mut file, mut summary) = (Writer::start(Vec::new())?, Summary::default());
            service.write_collections(&mut file, &mut summary)?;
            if !index_only && service.ledger.exists() {
                summary.ledger_records =
                    Some(runtime.block_on(service.write_ledger(&mut file, SystemTime::UNIX_EPOCH))?);
                // Whoever keeps the keys apart from the ledger doesn't want them in one file.
                if service.settings.privacy.keys.is_none() {
                    for (name, bytes) in runtime.block_on(service.ledger.export_keys())? {
                        file.add(&Record::Key { file: name, bytes: Bytes(bytes) })?;
                        summary.keys += 1;
                    }
                }
            }
            ensure!(
                summary.pages > 0 || summary.ledger_records.is_some(),
                "there is nothing to back up; check --state"
            );
            Ok((file.finish()?, summary))
        })
        .await
    }

    /// Nothing is changed unless the whole file is sound.
    pub(crate) async fn restore(&self, file: Vec<u8>, index_only: bool) -> anyhow::Result<Summary> {
        let Backup { collections, ledger } = blocking(move || records::read(&file)).await?;
        let served = |name: &str| self.collections.iter().find(|collection| collection.name() == name);
        let (wanted, unknown): (Vec<_>, Vec<_>) =
            collections.into_iter().partition(|found| served(&found.name).is_some());
        let unknown = unknown.into_iter().map(|collection| collection.name).collect::<Vec<_>>().join(", ");
        if !unknown.is_empty() {
            ensure!(!wanted.is_empty(), "the config has none of its collections ({unknown}); check --config");
            tracing::warn!("left out, as the config does not have them: the collections {unknown}");
        }

        let mut summary = Summary::default();
        if let Some(ledger) = ledger.filter(|_| !index_only) {
            (summary.ledger_records, summary.keys) = (Some(ledger.records.len()), ledger.keys.len());
            let keys = self.ledger.import(ledger).await?;
            keys.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
            (summary.missing_keys, summary.erased_people) = (Some(keys.missing), Some(keys.erased.len()));
        }
        for Collection { name, index, calibration } in wanted {
            let Some(collection) = served(&name) else { continue };
            summary.pages += index.pages.len();
            let restored = collection.engine.restore_index(index).await;
            restored.with_context(|| format!("the index of the collection {name} was left as it was"))?;
            calibration
                .iter()
                .try_for_each(|calibration| collection.engine.adopt_calibration(calibration))?;
            self.share_or_warn(collection).await;
            summary.collections.push(name);
        }
        Ok(summary)
    }

    fn write_collections(&self, file: &mut Writer<impl Write>, summary: &mut Summary) -> anyhow::Result<()> {
        for collection in &self.collections {
            let snapshot = collection.engine.indexed();
            // Restored, an empty index would replace one that answers.
            if snapshot.is_empty() {
                continue;
            }
            summary.collections.push(collection.name().to_owned());
            summary.pages += snapshot.pages().len();
            write_snapshot(file, collection.name(), &snapshot)?;
            let calibration = serde_json::to_string(&collection.engine.calibration()?)?;
            if calibration != serde_json::to_string(&Calibration::default())? {
                file.add(&Record::Calibration(calibration))?;
            }
        }
        Ok(())
    }

    /// It compresses as it reads, so keep it off the async workers. Gives the number of records.
    async fn write_ledger(
        &self,
        file: &mut Writer<impl Write + Send>,
        since: SystemTime,
    ) -> anyhow::Result<usize> {
        let mut records = 0;
        file.add(&Record::Ledger { version: ledger::FORMAT })?;
        let write = |key, value| {
            records += 1;
            file.add(&Record::Entry { key, value })
        };
        self.ledger.export(since, write).await?;
        Ok(records)
    }
}

/// For another process. It blocks.
pub(super) fn pack_snapshot(snapshot: &Snapshot) -> anyhow::Result<Vec<u8>> {
    let mut file = Writer::start(Vec::new())?;
    write_snapshot(&mut file, "", snapshot)?;
    file.finish()
}

pub(super) fn unpack_snapshot(bytes: &[u8]) -> anyhow::Result<index::Contents> {
    let collection = records::read(bytes).context("the shared snapshot can't be read")?.collections.pop();
    Ok(collection.context("the shared snapshot is empty")?.index)
}
