//! The sled database that holds every collection's index, kept usable on a full disk.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::{Context, ensure};
use tempfile::TempDir;

use super::recovery::open_or_start_again;
use super::store::{FORMAT, Store};
use crate::storage::{Unwritable, copy_folder, require_room};

/// In memory on Linux, so it has room when the disk has none.
const SHARED_MEMORY: &str = "/dev/shm";

/// It can be opened only once at a time, so the collections share clones.
#[derive(Clone)]
pub(crate) struct Database {
    state: PathBuf,
    /// `None` if opening it again has failed.
    open: Arc<RwLock<Option<Open>>>,
}

struct Open {
    sled: sled::Db,
    /// sled writes even to open, so on a full disk a copy is read, and the original only locked.
    copy: Option<(TempDir, File)>,
}

impl Database {
    pub(crate) fn check_format(state: &Path) -> anyhow::Result<()> {
        FORMAT.check_version(state)
    }

    /// One that is damaged is set aside, and an empty one takes its place.
    pub(crate) fn open(state: &Path) -> anyhow::Result<Self> {
        let open = match Open::in_place(state) {
            Err(error) if Unwritable::is_full(&error) => Open::copy(state, error),
            opened => opened,
        };
        Ok(Self { state: state.to_owned(), open: Arc::new(RwLock::new(Some(open?))) })
    }

    /// Flushes it. After one failed write sled refuses every other, so it is opened again once there is room.
    pub(super) fn keep_writable(&self) -> anyhow::Result<()> {
        let is_writable = |open: &Option<Open>| {
            open.as_ref().is_some_and(|open| open.copy.is_none() && open.sled.flush().is_ok())
        };
        if is_writable(&self.open.read().unwrap_or_else(PoisonError::into_inner)) {
            return Ok(());
        }
        require_room(&self.state)?;
        let mut open = self.open.write().unwrap_or_else(PoisonError::into_inner);
        if !is_writable(&open) {
            *open = None;
            *open = Some(Open::in_place(&self.state)?);
        }
        Ok(())
    }

    /// The store is only lent, as a handle that was kept would stop the database from being opened again.
    pub(super) fn with_store<T>(
        &self,
        collection: &str,
        work: impl FnOnce(&Store) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let open = self.open.read().unwrap_or_else(PoisonError::into_inner);
        let open = open.as_ref().context("the index is closed; check that the disk has room")?;
        work(&Store::open(&open.sled, &FORMAT.folder(&self.state), collection)?)
    }
}

impl Open {
    fn in_place(state: &Path) -> anyhow::Result<Self> {
        let folder = FORMAT.folder(state);
        FORMAT.check_version(state)?;
        require_room(state)?;
        open_or_start_again(&folder, || {
            let sled = FORMAT.open(state)?;
            let verify = |collection: sled::Result<sled::IVec>| {
                Store::open(&sled, &folder, &String::from_utf8_lossy(&collection?))?.verify()
            };
            sled.iter().keys().try_for_each(verify).with_context(|| FORMAT.unreadable(&folder))?;
            Ok(Self { sled, copy: None })
        })
    }

    /// Fails with `full` if there is no index to copy, or no room anywhere.
    fn copy(state: &Path, full: anyhow::Error) -> anyhow::Result<Self> {
        // The file that sled itself locks.
        let Ok(lock) = File::open(FORMAT.folder(state).join("db")) else { return Err(full) };
        ensure!(lock.try_lock().is_ok(), crate::Error::StateLocked(state.to_owned()));
        let copied = [SHARED_MEMORY.into(), std::env::temp_dir()].into_iter().find_map(|place: PathBuf| {
            let scratch = TempDir::with_prefix_in("footnote-", place).ok()?;
            copy_folder(&FORMAT.folder(state), &FORMAT.folder(scratch.path())).ok()?;
            Some((Self::in_place(scratch.path()).ok()?.sled, scratch))
        });
        let Some((sled, scratch)) = copied else { return Err(full) };
        tracing::warn!("{full:#}; until then the index can't change");
        Ok(Self { sled, copy: Some((scratch, lock)) })
    }
}
