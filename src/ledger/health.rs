//! Finds out whether the ledger and its keys are sound: at a start, while running, and for `footnote doctor`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{bail, ensure};

use super::change::Stamp;
use super::database::Access;
use super::folder::Holds;
use super::keys::Keys;
use super::{Fault, Ledger, Person};
use crate::storage::{Unwritable, blocking};

/// How the ledger's people compare with the folder of keys.
pub(crate) struct KeyReport {
    /// People whose keys are gone with no erasure on record.
    pub missing: usize,
    /// People who have been erased, but still have records.
    pub erased: Vec<Person>,
    damaged: Vec<PathBuf>,
    folder: PathBuf,
}

impl KeyReport {
    pub(crate) fn warnings(&self) -> Vec<String> {
        let damaged = self.damaged.iter().map(|file| {
            format!(
                "the key {} is damaged; put it back from a backup of the keys, or delete it",
                file.display()
            )
        });
        let missing = (self.missing > 0).then(|| {
            format!(
                "keys are missing from {}, so the questions of {} of the ledger's people can't be read; put them \
                 back from a backup of the keys",
                self.folder.display(),
                self.missing
            )
        });
        damaged.chain(missing).collect()
    }
}

impl Ledger {
    /// What the latest use of it ran into.
    pub(crate) fn fault(&self) -> Option<Fault> {
        self.database.fault()
    }

    /// Opens it and reads every record. It is quick unless it is new to this process, or something else has
    /// written to its file. Gives a number that changes when any process has erased someone.
    pub(crate) async fn verify(&self) -> anyhow::Result<i64> {
        match self.fault() {
            Some(damage @ Fault::Damaged { .. }) => bail!(damage),
            Some(Fault::Away { .. }) => {
                self.database.try_to_connect(Access::Plain).await?.run("SELECT 1", []).await?;
                self.database.note_recovery();
            }
            _ => {}
        }
        self.prepare().await?;
        self.audit_unless_known().await?;
        self.open().await?.require_folder()?;
        if self.fault().is_some() {
            self.try_a_change().await?;
        }
        let mut reader = self.read().await?;
        Ok(reader
            .sql
            .column("SELECT coalesce(max(requested), 0) FROM erasures", [])
            .await?
            .pop()
            .unwrap_or(0))
    }

    /// Fails if it is read-only, which reading it does not show. A full disk is only noted, as that passes.
    pub(crate) async fn try_a_change(&self) -> anyhow::Result<()> {
        let changed = async { self.change().await?.commit().await }.await;
        if matches!(self.fault(), Some(Fault::Unwritable(Unwritable::Full(_)))) { Ok(()) } else { changed }
    }

    async fn audit_unless_known(&self) -> anyhow::Result<()> {
        let mut sound = self.changing.lock().await;
        let now = Some(Stamp::of(&self.database.location));
        if *sound != now {
            self.database.audit(&mut |_, _, _| Ok(())).await?;
            *sound = now;
        }
        Ok(())
    }

    /// Compares its people with the keys, and finishes the erasures that are on record.
    pub(crate) async fn reconcile_keys(&self) -> anyhow::Result<KeyReport> {
        let report = self.compare_with(self.open().await?.clone()).await?;
        self.finish_erasures(report.erased.clone()).await?;
        Ok(report)
    }

    /// What it holds, and any warnings. It changes nothing, so it can run beside the bot.
    pub(crate) async fn examine(&self) -> anyhow::Result<(String, Vec<String>)> {
        let (holds, place) = (self.holds()?, &self.database.location);
        if holds == Holds::Sled {
            let lost = self.read_first_format().await?.1;
            let folder = self.folder.0.display();
            ensure!(
                lost == 0,
                "the ledger in {folder} is damaged: {lost} records can't be read; restore a backup"
            );
            return Ok((
                format!("{folder} is the first release's, and the next start migrates it"),
                Vec::new(),
            ));
        }
        let is_new = match holds {
            Holds::Sqlite => false,
            _ => !self.is_shared() || !self.database.connect(Access::Plain).await?.has_schema().await?,
        };
        if is_new {
            self.require_no_predecessor()?;
            return Ok((format!("there is none yet; it will be in {place}"), Vec::new()));
        }
        let audit = self.database.audit(&mut |_, _, _| Ok(())).await?;
        if audit.key_check.is_empty() {
            self.require_no_predecessor()?;
        }
        // The lock is refused where a change would be.
        drop(self.database.connect(Access::Exclusive).await?);
        let mut warnings = match self.keys_for(&audit.key_check)? {
            Some(keys) => self.compare_with(Arc::new(keys)).await?.warnings(),
            None => Vec::new(),
        };
        let aside = self.folder.set_aside();
        warnings.extend(aside.exists().then(|| {
            format!(
                "{} is a ledger that lost records to damage; delete it once you have no use for it",
                aside.display()
            )
        }));
        Ok((format!("{} records in {place}, all as they were written", audit.totals.records), warnings))
    }

    async fn compare_with(&self, keys: Arc<Keys>) -> anyhow::Result<KeyReport> {
        // Read before the folder, as a key is made before its record.
        let people: Vec<String> =
            self.database.connect(Access::Plain).await?.column("SELECT id FROM people", []).await?;
        let inventory = blocking(move || keys.inventory()).await?;
        let (erased, others): (Vec<_>, Vec<_>) =
            people.into_iter().map(Person).partition(|person| inventory.erased.contains(person));
        let missing = others.iter().filter(|person| !inventory.people.contains(person)).count();
        Ok(KeyReport { missing, erased, damaged: inventory.damaged, folder: self.keys_folder.clone() })
    }
}
