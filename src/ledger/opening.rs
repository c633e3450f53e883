//! Gets the ledger ready for use: creates it or migrates it, and finds its keys.

use std::sync::Arc;

use anyhow::{bail, ensure};

use super::database::Access;
use super::first_format::{lost_records, read_sled};
use super::folder::{Folder, Holds};
use super::import::Import;
use super::keys::Keys;
use super::{Fault, Ledger, schema};
use crate::storage::{blocking, copy_folder};

impl Ledger {
    pub(super) async fn prepare_database(&self) -> anyhow::Result<()> {
        let (folder, database) = (&self.folder, &self.database);
        match self.holds()? {
            _ if self.is_shared() => schema::migrate(database).await,
            Holds::Sled => self.migrate_from_sled().await,
            Holds::Sqlite => {
                // SQLite takes a file that is cut down to nothing for a new database, and would fill it.
                if !database.connect(Access::Plain).await?.has_schema().await? {
                    bail!(database.damaged("the file is empty"));
                }
                schema::migrate(database).await?;
                folder.remove_sled()
            }
            Holds::Nothing | Holds::Note => {
                folder.create_database()?;
                schema::migrate(database).await?;
                folder.mark_complete()
            }
        }
    }

    /// Refuses a state folder whose ledger is elsewhere than the settings say, which would look like a new one.
    pub(super) fn holds(&self) -> anyhow::Result<Holds> {
        let (holds, folder) = (self.folder.holds()?, self.folder.0.display());
        ensure!(
            !self.is_shared() || matches!(holds, Holds::Nothing | Holds::Note),
            "{folder} holds a ledger that {} does not have; move it there with `footnote migrate`, or move that \
             folder away to do without it",
            self.database.location
        );
        ensure!(
            self.is_shared() || holds != Holds::Note,
            "the ledger of {folder} has been moved to PostgreSQL; set FOOTNOTE_DATABASE_URL, or delete that folder \
             to start a new one"
        );
        Ok(holds)
    }

    async fn migrate_from_sled(&self) -> anyhow::Result<()> {
        let (import, lost) = self.read_first_format().await?;
        self.folder.remove_database()?;
        self.folder.create_database()?;
        schema::migrate(&self.database).await?;
        import.store(&self.database).await?;
        if lost > 0 {
            copy_folder(&self.folder.0, &self.folder.set_aside())?;
            Folder(self.folder.set_aside()).remove_database()?;
            tracing::error!(
                "the first release's ledger was damaged, and {lost} of its records could not be read; the rest is \
                 in use, and {} keeps the old files. A backup may have them",
                self.folder.set_aside().display()
            );
        }
        self.folder.mark_complete()?;
        tracing::info!("the ledger has been migrated to {}", self.database.location);
        self.folder.remove_sled()
    }

    /// With the number of records that damage has cost it.
    pub(super) async fn read_first_format(&self) -> anyhow::Result<(Import, usize)> {
        let (folder, keys, cutoff) =
            (Folder(self.folder.0.clone()), Keys::open(&self.keys_folder)?, self.cutoff());
        let (import, lost) = blocking(move || {
            let entries = read_sled(&folder)?;
            let lost = lost_records(&folder, &entries, keys.as_ref(), cutoff)?;
            let import =
                Import::parse(1, entries).map_err(|error| folder.location().damaged(format!("{error:#}")))?;
            Ok((import, lost))
        })
        .await?;
        self.keys_for(&import.key_check)?;
        Ok((import, lost))
    }

    pub(super) async fn prepare_keys(&self) -> anyhow::Result<Arc<Keys>> {
        // Read without the lock first, which a full disk may refuse.
        let check = self.database.connect(Access::Plain).await?.totals().await?.1;
        if let Some(keys) = self.keys_for(&check)?.filter(|_| !check.is_empty()) {
            return Ok(Arc::new(keys));
        }
        self.require_no_predecessor()?;
        // Of processes that start together, one makes the keys.
        let mut sql = self.database.connect(Access::Exclusive).await?;
        let (totals, check) = sql.totals().await?;
        let keys = self.keys_for(&check)?.map_or_else(|| Keys::create(&self.keys_folder), Ok)?;
        sql.set_key_check(&keys.check()).await?;
        sql.commit().await?;
        let people = keys.inventory()?.people.len();
        if totals.records == 0 && people > 0 {
            tracing::warn!(
                "the ledger in {} is new, but {} holds the keys of {people} people, which are left as they are; if \
                 their ledger is lost, stop Footnote and run `footnote restore`",
                self.database.location,
                self.keys_folder.display()
            );
        }
        Ok(Arc::new(keys))
    }

    /// For a ledger that is new. Going on with it would lift every guild's restrictions, and age out the backups.
    pub(super) fn require_no_predecessor(&self) -> Result<(), Fault> {
        let mut backups = std::fs::read_dir(&self.backups_folder).into_iter().flatten().flatten();
        if !backups.any(|file| file.file_name().to_string_lossy().ends_with(".gz")) {
            return Ok(());
        }
        Err(self.database.damaged(format!(
            "it is gone, as {} holds backups of it; to start a new one instead, move that folder away",
            self.backups_folder.display()
        )))
    }

    /// Insists that they are the keys behind `check`, unless that is empty.
    pub(super) fn keys_for(&self, check: &str) -> anyhow::Result<Option<Keys>> {
        let keys = Keys::open(&self.keys_folder)?;
        ensure!(
            check.is_empty() || keys.as_ref().is_some_and(|keys| keys.check() == check),
            "{} does not hold the keys of the ledger in {}; restore that folder, or set `privacy.keys` to the one \
             that does",
            self.keys_folder.display(),
            self.database.location
        );
        Ok(keys)
    }
}
