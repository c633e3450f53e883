//! The folder `ledger` in the state folder. Its files tell a ledger that never was from one that is lost.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::location::Location;
use crate::storage::{FORMAT_FILE, Unwritable, sync_folder, write_whole};

/// Format 1 was sled. Later changes to the tables are migrations, and leave this as it is.
pub(super) const VERSION: u32 = 2;
const MOVED_FILE: &str = "moved";
const SLED_FILE: &str = "db";

pub(super) struct Folder(pub PathBuf);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Nothing,
    Sled,
    Sqlite,
    /// A note that the ledger is now in PostgreSQL.
    Note,
}

impl Folder {
    pub(super) fn of(state: &Path) -> Self {
        Self(state.join("ledger"))
    }

    pub(super) fn location(&self) -> Location {
        Location::sqlite_in(&self.0)
    }

    /// Refuses a later format. Damage is left for [`Self::holds`] to find.
    pub(super) fn check_version(&self) -> anyhow::Result<()> {
        match self.version() {
            Ok(Some(found)) if found > VERSION => bail!(
                "the ledger in {} has format {found}, and this Footnote reads up to {VERSION}; upgrade Footnote, or \
                 choose another state folder with --state",
                self.0.display()
            ),
            _ => Ok(()),
        }
    }

    pub(super) fn holds(&self) -> anyhow::Result<Holds> {
        self.check_version()?;
        Ok(match self.version()? {
            _ if self.0.join(MOVED_FILE).exists() => Holds::Note,
            Some(VERSION) => Holds::Sqlite,
            _ if self.sled_file().exists() => Holds::Sled,
            None => Holds::Nothing,
            Some(_) => bail!(self.location().damaged("the files of its format are gone")),
        })
    }

    pub(super) fn sled_file(&self) -> PathBuf {
        self.0.join(SLED_FILE)
    }

    /// Where a ledger of format 1 stays if records of it could not be read.
    pub(super) fn set_aside(&self) -> PathBuf {
        self.0.with_extension("damaged")
    }

    /// An empty database that only its owner can read, unless there is one.
    pub(super) fn create_database(&self) -> anyhow::Result<()> {
        let create = |file: &Path| {
            std::fs::create_dir_all(&self.0)?;
            if file.exists() { Ok(()) } else { write_whole(file, &[]) }
        };
        self.location().file().map_or(Ok(()), create).map_err(|error| self.explain(error))
    }

    /// From now on a missing database is damage.
    pub(super) fn mark_complete(&self) -> anyhow::Result<()> {
        write_whole(&self.0.join(FORMAT_FILE), format!("{VERSION}\n").as_bytes())
            .map_err(|error| self.explain(error))
    }

    pub(super) fn mark_moved(&self, to: &Location) -> anyhow::Result<()> {
        write_whole(&self.0.join(MOVED_FILE), format!("{to}\n").as_bytes())?;
        self.remove(is_sqlites)
    }

    /// What a migration that was cut off has left.
    pub(super) fn remove_database(&self) -> anyhow::Result<()> {
        self.remove(is_sqlites)
    }

    pub(super) fn remove_sled(&self) -> anyhow::Result<()> {
        self.remove(|name| [SLED_FILE, "conf", "blobs"].contains(&name) || name.starts_with("snap."))
    }

    fn remove(&self, is_meant: impl Fn(&str) -> bool) -> anyhow::Result<()> {
        let remove = || {
            for entry in std::fs::read_dir(&self.0)? {
                match entry? {
                    entry if !is_meant(&entry.file_name().to_string_lossy()) => {}
                    entry if entry.file_type()?.is_dir() => std::fs::remove_dir_all(entry.path())?,
                    entry => std::fs::remove_file(entry.path())?,
                }
            }
            sync_folder(&self.0)
        };
        remove().map_err(|error| self.explain(error))
    }

    fn version(&self) -> anyhow::Result<Option<u32>> {
        let written = match std::fs::read(self.0.join(FORMAT_FILE)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            written => written.with_context(|| format!("{} can't be read", self.0.display()))?,
        };
        let version = String::from_utf8_lossy(&written).trim().parse();
        Ok(Some(
            version
                .map_err(|_| self.location().damaged(format!("the file {FORMAT_FILE} holds no number")))?,
        ))
    }

    fn explain(&self, error: std::io::Error) -> anyhow::Error {
        match Unwritable::of(&error, &self.0) {
            Some(fault) => super::Fault::Unwritable(fault).into(),
            None => anyhow::Error::from(error).context(format!("{} can't be written", self.0.display())),
        }
    }
}

/// The database, and its journal.
fn is_sqlites(name: &str) -> bool {
    name.contains(".sqlite")
}
