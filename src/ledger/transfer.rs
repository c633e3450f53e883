//! The ledger as a backup takes it and gives it back, and its move to PostgreSQL.

use std::time::SystemTime;

use anyhow::ensure;

use super::database::Access;
use super::first_format::Entries;
use super::folder::{Holds, VERSION};
use super::import::{Import, KEY_CHECK};
use super::keys::{KeyFiles, Keys};
use super::tables::{Record, Table};
use super::{Cause, Exchange, Id, KeyReport, Ledger, Review, SealedTranscript, schema};
use crate::storage::blocking;

/// Of the records that [`Ledger::export`] gives.
pub(crate) const FORMAT: u32 = VERSION;

/// All of a ledger at one moment.
#[derive(Default)]
pub(crate) struct Contents {
    pub version: u32,
    pub records: Entries,
    pub keys: KeyFiles,
}

impl Ledger {
    /// Gives `write` each record's key and JSON, as of one moment, without the exchanges before `since`. It fails
    /// if the ledger is damaged, so that no backup is made of that.
    pub(crate) async fn export(
        &self,
        since: SystemTime,
        mut write: impl FnMut(String, String) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<()> {
        self.prepare().await?;
        let first = Id::first_at(since).to_string();
        let mut visit = |table: &Table, id: String, body: String| {
            let is_of_an_exchange = [Exchange::TABLE.name, SealedTranscript::TABLE.name]
                .contains(&table.name)
                || (table.name == Review::TABLE.name
                    && serde_json::from_str::<Review>(&body)?.cause != Cause::PageChanged);
            if is_of_an_exchange && id < first { Ok(()) } else { write(format!("{}/{id}", table.kind), body) }
        };
        let audit = self.database.audit(&mut visit).await?;
        write(KEY_CHECK.to_owned(), serde_json::to_string(&audit.key_check)?)
    }

    /// Call it after [`Self::export`], so that every record has its key.
    pub(crate) async fn export_keys(&self) -> anyhow::Result<KeyFiles> {
        let keys = self.open().await?.clone();
        blocking(move || keys.export()).await
    }

    /// Fills a ledger that is empty and not in use. A crash leaves all of it or none.
    pub(crate) async fn import(
        &self,
        Contents { version, records, keys }: Contents,
    ) -> anyhow::Result<KeyReport> {
        let import = blocking(move || Import::parse(version, records)).await?;
        ensure!(
            !self.is_open() && self.is_empty().await?,
            "{} already holds a ledger, which is never overwritten; restore with --index-only, or stop Footnote and \
             move that ledger away",
            self.database.location
        );
        // Keys that are still there are newer, and the backup's would bring back people who have been erased.
        if Keys::open(&self.keys_folder)?.is_none() {
            let folder = self.keys_folder.clone();
            blocking(move || Keys::restore(&folder, &keys)).await?;
        }
        ensure!(
            self.keys_for(&import.key_check).is_ok(),
            "{} does not hold the keys of its ledger; put them there, or if the backup has them, move that folder away",
            self.keys_folder.display()
        );
        self.prepare().await?;
        import.store(&self.database).await?;
        self.reconcile_keys().await
    }

    pub(crate) async fn is_empty(&self) -> anyhow::Result<bool> {
        if !self.exists() {
            return Ok(true);
        }
        self.prepare().await?;
        Ok(self.database.connect(Access::Plain).await?.totals().await?.0.records == 0)
    }

    /// Whether there is a ledger in the state folder.
    pub(crate) fn is_local(&self) -> anyhow::Result<bool> {
        Ok(matches!(self.folder.holds()?, Holds::Sled | Holds::Sqlite))
    }

    /// Moves this ledger, which is in the state folder, into an empty shared one. Gives how many records that was.
    pub(crate) async fn move_to(&self, shared: &Self) -> anyhow::Result<usize> {
        self.open().await?;
        let mut entries = Entries::new();
        let collect = |key, value| {
            entries.push((key, value));
            Ok(())
        };
        self.export(SystemTime::UNIX_EPOCH, collect).await?;
        let (records, target) = (entries.len() - 1, &shared.database);
        schema::migrate(target).await?;
        blocking(move || Import::parse(FORMAT, entries)).await?.store(target).await?;
        self.database.pool().close().await;
        self.folder.mark_moved(&target.location)?;
        Ok(records)
    }
}
