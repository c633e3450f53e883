//! What was asked and answered, the votes and the reviews. Unlike the index, it can't be rebuilt.

mod audit;
mod borrowed;
mod change;
mod cipher;
mod database;
mod erasure;
mod first_format;
mod folder;
mod health;
mod id;
mod import;
mod keys;
mod location;
mod opening;
mod reader;
mod records;
mod rows;
mod schema;
mod sharing;
mod solved_threads;
mod staff_answers;
mod tables;
mod transfer;
mod trials;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::sync::{Mutex, OnceCell};

use crate::config::Settings;
pub(crate) use borrowed::THREAD_PAGE;
pub(crate) use change::Change;
use change::Stamp;
pub(crate) use cipher::Person;
use database::{Access, Database};
pub(crate) use erasure::Erased;
use folder::{Folder, Holds};
pub(crate) use health::KeyReport;
pub(crate) use id::Id;
use keys::Keys;
pub(crate) use location::Fault;
use location::Location;
pub(crate) use reader::Reader;
pub(crate) use records::*;
pub(crate) use sharing::Publication;
pub(crate) use solved_threads::{NewPost, PostText, SolvedThread, ThreadPost};
pub(crate) use transfer::{Contents, FORMAT};

pub(crate) const DAY: Duration = Duration::from_secs(86_400);

/// It is created, or migrated, when it is first used.
pub(crate) struct Ledger {
    database: Database,
    folder: Folder,
    keys_folder: PathBuf,
    backups_folder: PathBuf,
    retention: Duration,
    prepared: OnceCell<()>,
    keys: OnceCell<Arc<Keys>>,
    /// Changes queue here and not in the database, where each would hold a connection. It has SQLite's file as
    /// it was last known to be sound.
    changing: Mutex<Option<Stamp>>,
}

impl Ledger {
    pub(crate) fn new(settings: &Settings) -> anyhow::Result<Self> {
        let folder = Folder::of(&settings.state());
        let location = settings.database.url.clone().map_or_else(|| folder.location(), Location::Postgres);
        Ok(Self {
            database: Database::new(location)?,
            folder,
            keys_folder: settings.keys(),
            backups_folder: settings.backups(),
            retention: DAY * settings.privacy.retention_days.get().into(),
            prepared: OnceCell::new(),
            keys: OnceCell::new(),
            changing: Mutex::default(),
        })
    }

    /// Refuses one of a later format, without touching it.
    pub(crate) fn check_format(state: &Path) -> anyhow::Result<()> {
        Folder::of(state).check_version()
    }

    /// Whether other processes may use it too.
    pub(crate) fn is_shared(&self) -> bool {
        self.database.location.file().is_none()
    }

    /// Whether using it would not create it.
    pub(crate) fn exists(&self) -> bool {
        self.is_shared() || !matches!(self.folder.holds(), Ok(Holds::Nothing))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.keys.initialized()
    }

    /// It holds a connection, so drop it before waiting for anything else.
    pub(crate) async fn read(&self) -> anyhow::Result<Reader<'_>> {
        let keys = self.open().await?.clone();
        Ok(Reader { sql: self.database.connect(Access::Plain).await?, keys })
    }

    /// No process makes another change until this one is committed or dropped.
    pub(crate) async fn change(&self) -> anyhow::Result<Change<'_>> {
        let (keys, stamp) = (self.open().await?.clone(), self.changing.lock().await);
        Ok(Change::new(Reader { sql: self.database.connect(Access::Exclusive).await?, keys }, stamp))
    }

    /// What is older has expired.
    pub(crate) fn cutoff(&self) -> SystemTime {
        SystemTime::now() - self.retention
    }

    async fn open(&self) -> anyhow::Result<&Arc<Keys>> {
        self.prepare().await?;
        self.keys.get_or_try_init(|| self.prepare_keys()).await
    }

    async fn prepare(&self) -> anyhow::Result<()> {
        let prepared = self.prepared.get_or_try_init(|| self.prepare_database()).await;
        prepared.copied().inspect_err(|error| {
            if let Some(fault) = error.downcast_ref::<Fault>() {
                self.database.note(fault.clone());
            }
        })
    }
}

#[cfg(test)]
pub(crate) mod tests;
