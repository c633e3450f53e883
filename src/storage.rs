//! The state folder: its versioned sled databases, whole files, and why it can't be written.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use backon::BlockingRetryable;

pub(crate) const FORMAT_FILE: &str = "format-version";
/// sled's lock can outlive its last owner for a moment.
const LOCK_PAUSES: [Duration; 10] = [Duration::from_millis(100); 10];

/// With less than this free, a database would fail again at once.
const LEAST_ROOM: usize = 1 << 20;

/// A fault of the place that holds the data, and not of the data.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum Unwritable {
    #[error("{} can't be written, as its disk is full; check that the disk has room", .0.display())]
    Full(PathBuf),
    #[error(
        "{} is read-only for this user; let Footnote write there, or choose another \
         state folder with --state", .0.display()
    )]
    ReadOnly(PathBuf),
}

impl Unwritable {
    pub(crate) fn of(error: &std::io::Error, folder: &Path) -> Option<Self> {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                Some(Self::Full(folder.to_owned()))
            }
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                Some(Self::ReadOnly(folder.to_owned()))
            }
            _ => None,
        }
    }

    pub(crate) fn is_full(error: &anyhow::Error) -> bool {
        matches!(error.downcast_ref(), Some(Self::Full(_)))
    }
}

/// What is on disk is not what was written.
#[derive(Debug, thiserror::Error)]
#[error("a record is missing or damaged")]
pub(crate) struct Damaged;

/// What a database is called, and how this Footnote writes it.
pub(crate) struct Format {
    /// Also its folder's name.
    pub name: &'static str,
    pub version: u32,
    /// Of records as they are stored. In memory they take several times that.
    pub cache_bytes: u64,
    /// What to do about one that is damaged.
    pub remedy: &'static str,
}

impl Format {
    pub(crate) fn folder(&self, state: &Path) -> PathBuf {
        state.join(self.name)
    }

    /// Creates the database if there is none. One of another version is refused, unchanged.
    pub(crate) fn open(&self, state: &Path) -> anyhow::Result<sled::Db> {
        let folder = self.folder(state);
        std::fs::create_dir_all(&folder)?;
        if !folder.join(FORMAT_FILE).exists() {
            write_whole(&folder.join(FORMAT_FILE), format!("{}\n", self.version).as_bytes()).with_context(
                || format!("{} can't be written; choose another state folder with --state", folder.display()),
            )?;
        }
        self.read_version(&folder).map_err(|error| {
            let fault = error.downcast_ref().and_then(|error| Unwritable::of(error, &folder));
            fault.map_or_else(|| error.context(self.unreadable(&folder)), Into::into)
        })?;
        self.check_version(state)?;
        let config = sled::Config::new().path(&folder).cache_capacity(self.cache_bytes);
        let is_locked = |error: &sled::Error| error.to_string().contains("could not acquire lock");
        match (|| config.open()).retry(LOCK_PAUSES.into_iter()).when(is_locked).call() {
            Err(error) if is_locked(&error) => Err(crate::Error::StateLocked(state.to_owned()).into()),
            Err(sled::Error::Io(error)) if let Some(fault) = Unwritable::of(&error, &folder) => {
                Err(fault.into())
            }
            opened => opened.with_context(|| self.unreadable(&folder)),
        }
    }

    pub(crate) fn unreadable(&self, folder: &Path) -> String {
        let Self { name, remedy, .. } = self;
        format!("the {name} in {} can't be read; {remedy}", folder.display())
    }

    /// Refuses a database of another version. Damage is left for [`Self::open`] to find.
    pub(crate) fn check_version(&self, state: &Path) -> anyhow::Result<()> {
        let Self { name, version, .. } = self;
        let folder = self.folder(state);
        let found = self.read_version(&folder).unwrap_or(*version);
        ensure!(
            found == *version,
            "the {name} in {} has format {found}, and this Footnote reads format {version}; \
             upgrade Footnote, or choose another state folder with --state",
            folder.display()
        );
        Ok(())
    }

    /// The version is in a file of its own because merely opening the database writes to it.
    fn read_version(&self, folder: &Path) -> anyhow::Result<u32> {
        let written = std::fs::read(folder.join(FORMAT_FILE))?;
        Ok(String::from_utf8_lossy(&written).trim().parse().map_err(|_| Damaged)?)
    }
}

/// Creates the state folder if there is none, and tries a write in it.
pub(crate) fn require_room(state: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(state).map_err(|error| match Unwritable::of(&error, state) {
        Some(full @ Unwritable::Full(_)) => full.into(),
        _ => anyhow::Error::from(error).context(format!(
            "the state folder {} can't be created; choose another with --state",
            state.display()
        )),
    })?;
    let written = tempfile::tempfile_in(state).and_then(|mut file| file.write_all(&vec![1; LEAST_ROOM]));
    written.map_err(|error| Unwritable::of(&error, state).map_or_else(|| error.into(), Into::into))
}

pub(crate) fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(to)?;
    for entry in std::fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            std::fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Writes a file that only its owner can read, and that a crash leaves whole or not at all.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    sync_folder(folder)
}

/// Makes the creation or deletion of a file in it durable. Windows can't, and needn't.
pub(crate) fn sync_folder(folder: &Path) -> std::io::Result<()> {
    if cfg!(unix) { std::fs::File::open(folder)?.sync_all() } else { Ok(()) }
}

/// Runs `work` off the async workers. A panic costs one call.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
) -> anyhow::Result<T> {
    let span = tracing::Span::current();
    let finished = tokio::task::spawn_blocking(move || span.in_scope(work)).await;
    finished.map_err(|error| anyhow::anyhow!("an internal fault stopped the work: {error}"))?
}
