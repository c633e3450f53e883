//! Where a ledger is, and what it means when that place fails.

use std::fmt;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use crate::config::DatabaseUrl;
use crate::storage::Unwritable;

const SQLITE_FILE: &str = "ledger.sqlite";

#[derive(Debug, Clone)]
pub(super) enum Location {
    Sqlite(PathBuf),
    Postgres(DatabaseUrl),
}

/// Why the ledger can't be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("the ledger in {place} is damaged: {finding}. {remedy}")]
    Damaged { place: String, finding: String, remedy: &'static str },
    #[error(transparent)]
    Unwritable(Unwritable),
    #[error("the ledger in {place} takes no writes: {cause}")]
    WriteRefused { place: String, cause: String },
    #[error("the ledger in {place} is not available: {cause}")]
    Away { place: String, cause: String },
}

impl Location {
    pub(super) fn sqlite_in(folder: &Path) -> Self {
        Self::Sqlite(folder.join(SQLITE_FILE))
    }

    pub(super) fn file(&self) -> Option<&Path> {
        match self {
            Self::Sqlite(file) => Some(file),
            Self::Postgres(_) => None,
        }
    }

    pub(super) fn url(&self) -> String {
        match self {
            // Without leave to create it, so that a file that has gone is missed.
            Self::Sqlite(file) => {
                format!(
                    "sqlite:{}?mode=rw",
                    percent_encode(file.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC)
                )
            }
            Self::Postgres(url) => url.expose().to_owned(),
        }
    }

    pub(super) fn damaged(&self, finding: impl ToString) -> Fault {
        let remedy = match self {
            Self::Sqlite(_) => {
                "Stop Footnote, move the folder `ledger` out of the state folder, and run `footnote restore` on the \
                 latest file in `backups` there"
            }
            Self::Postgres(_) => {
                "Stop Footnote, and restore the database, or run `footnote restore` on an empty one with the latest \
                 file in a state folder's `backups`"
            }
        };
        Fault::Damaged { place: self.to_string(), finding: finding.to_string(), remedy }
    }

    pub(super) fn away(&self, cause: impl ToString) -> Fault {
        Fault::Away { place: self.to_string(), cause: cause.to_string() }
    }

    /// By SQLite's result codes, and PostgreSQL's SQLSTATE.
    pub(super) fn fault_behind(&self, error: &sqlx::Error) -> Fault {
        let refusal = match error {
            sqlx::Error::Database(refusal) => refusal,
            sqlx::Error::ColumnDecode { .. } | sqlx::Error::Decode(_) | sqlx::Error::AnyDriverError(_) => {
                return self.damaged(error);
            }
            sqlx::Error::PoolTimedOut => return self.away("it takes no connection; check that it runs"),
            _ => return self.away(error),
        };
        let (code, message) = (refusal.code().unwrap_or_default(), refusal.message());
        match (self, code.parse::<u32>().unwrap_or(0) & 0xff) {
            // BUSY, LOCKED, NOMEM
            (Self::Sqlite(_), 5..=7) => self.away(message),
            (Self::Sqlite(file), _) if !file.exists() => self.damaged("the file is gone"),
            // PERM, READONLY, CANTOPEN
            (Self::Sqlite(file), 3 | 8 | 14) => Fault::Unwritable(Unwritable::ReadOnly(file.clone())),
            // FULL, and IOERR on a write or a sync
            (Self::Sqlite(file), primary) if primary == 13 || ["778", "1034"].contains(&&*code) => {
                Fault::Unwritable(Unwritable::Full(file.clone()))
            }
            (Self::Sqlite(_), 10) => self.away(message),
            (Self::Sqlite(_), _) => self.damaged(message),
            // Corrupt data or index, or a table that is gone
            (Self::Postgres(_), _) if ["XX001", "XX002", "42P01"].contains(&&*code) => self.damaged(message),
            // A full disk, a standby, or a missing right
            (Self::Postgres(_), _) if ["53100", "25006", "42501"].contains(&&*code) => {
                Fault::WriteRefused { place: self.to_string(), cause: message.to_owned() }
            }
            (Self::Postgres(_), _) => self.away(message),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sqlite(file) => file.display().fmt(formatter),
            Self::Postgres(url) => url.fmt(formatter),
        }
    }
}
