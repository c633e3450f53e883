//! The ledger as a backup takes it and gives it back.

use std::path::Path;
use std::sync::PoisonError;

use anyhow::ensure;

use super::{FORMAT, Keys, Ledger};
use crate::storage::sync_folder;

/// All of a ledger at one moment.
#[derive(Default)]
pub(crate) struct Contents {
    pub version: u32,
    /// Each key with its JSON.
    pub records: Vec<(String, String)>,
    /// Each key file's path below the folder of keys, with its bytes.
    pub keys: Vec<(String, Vec<u8>)>,
}

impl Ledger {
    /// Changes wait until it returns.
    pub(crate) fn export(&self, with_keys: bool) -> anyhow::Result<Contents> {
        let _unchanging = self.changing.lock().unwrap_or_else(PoisonError::into_inner);
        let record = |found: sled::Result<(sled::IVec, sled::IVec)>| {
            let (key, value) = found?;
            Ok((String::from_utf8(key.to_vec())?, String::from_utf8(value.to_vec())?))
        };
        let records = self.database.iter().map(record).collect::<anyhow::Result<_>>()?;
        Ok(Contents {
            version: FORMAT.version,
            records,
            keys: if with_keys { self.keys.files() } else { Vec::new() },
        })
    }

    /// Fails if any write has failed since it was opened.
    pub(crate) fn flush(&self) -> anyhow::Result<()> {
        Ok(self.database.flush().map(drop)?)
    }

    /// Creates the ledger in a state folder that has none. A crash leaves all of it or none.
    pub(crate) fn import(contents: Contents, state: &Path, keys_folder: &Path) -> anyhow::Result<()> {
        let (found, version) = (contents.version, FORMAT.version);
        ensure!(
            found == version,
            "its ledger has format {found}, and this Footnote reads format {version}; upgrade Footnote"
        );
        ensure!(
            !Self::exists_in(state),
            "{} already holds a ledger, which is never overwritten; restore with --index-only, or stop the bot and \
             move that folder away",
            FORMAT.folder(state).display()
        );
        // Keys that are still there are newer, and the backup's would bring back people who have been erased.
        if !Keys::exist_in(keys_folder) {
            Keys::restore(keys_folder, &contents.keys)?;
        }
        let unfinished = tempfile::Builder::new().prefix("restoring-").tempdir_in(state)?;
        let database = FORMAT.open(unfinished.path())?;
        for (key, value) in contents.records {
            database.insert(key, value.into_bytes())?;
        }
        database.flush()?;
        drop(database);
        // It insists that the keys are this ledger's.
        ensure!(
            Self::open(unfinished.path(), keys_folder).is_ok(),
            "{} does not hold the keys of its ledger; put them there, or if the backup has them, move that folder away",
            keys_folder.display()
        );
        std::fs::rename(FORMAT.folder(unfinished.path()), FORMAT.folder(state))?;
        Ok(sync_folder(state)?)
    }
}
