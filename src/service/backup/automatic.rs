//! The daily backups. They hold the ledger alone, and never its keys, so an erasure reaches them too.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Context;
use chrono::{DateTime, NaiveDateTime, Utc};
use tokio::runtime::Handle;

use super::format::Writer;
use crate::ledger::DAY;
use crate::service::Service;
use crate::storage::{blocking, sync_folder};

const NAME: &str = "ledger-%Y-%m-%dT%H%M%SZ.jsonl.gz";
/// One name for all, so that what a crash leaves is overwritten and not kept for ever.
const UNFINISHED: &str = "unfinished";

impl Service {
    pub(in crate::service) async fn back_up_ledger(self: &Arc<Self>) -> anyhow::Result<()> {
        let (service, runtime, folder) = (self.clone(), Handle::current(), self.settings.backups());
        // What would expire while the backup is kept stays out of it.
        let since = self.ledger.cutoff() + self.backup_life();
        let file = folder.join(DateTime::<Utc>::from(SystemTime::now()).format(NAME).to_string());
        let failure = format!("{} can't be written", file.display());
        let written = blocking(move || {
            std::fs::create_dir_all(&folder)?;
            std::fs::remove_file(folder.join(UNFINISHED)).ok();
            let unfinished =
                tempfile::Builder::new().prefix(UNFINISHED).rand_bytes(0).tempfile_in(&folder)?;
            let mut writer = Writer::start(unfinished)?;
            runtime.block_on(service.write_ledger(&mut writer, since))?;
            let finished = writer.finish()?;
            finished.as_file().sync_all()?;
            finished.persist(file)?;
            Ok(sync_folder(&folder)?)
        });
        written.await.context(failure)
    }

    pub(in crate::service) fn drop_old_backups(&self) -> anyhow::Result<()> {
        // They are what a damaged ledger is restored from.
        self.ledger.fault().map_or(Ok(()), Err)?;
        let Ok(files) = std::fs::read_dir(self.settings.backups()) else { return Ok(()) };
        let oldest = SystemTime::now() - self.backup_life();
        for file in files {
            let file = file?;
            let made = NaiveDateTime::parse_from_str(&file.file_name().to_string_lossy(), NAME);
            if made.is_ok_and(|made| SystemTime::from(made.and_utc()) < oldest) {
                std::fs::remove_file(file.path())?;
            }
        }
        Ok(())
    }

    fn backup_life(&self) -> Duration {
        DAY * self.settings.database.backup_days.into()
    }
}
