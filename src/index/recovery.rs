//! Sets a damaged index aside, so that it is built again from the sources.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::Context;

use crate::storage::Damaged;

/// Runs `open`, and once more on an empty `folder` if it found damage there.
pub(super) fn open_or_start_again<T>(
    folder: &Path,
    open: impl Fn() -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    // sled panics on some damage.
    let damage = match catch_unwind(AssertUnwindSafe(&open)).unwrap_or_else(|_| Err(Damaged.into())) {
        Err(error) if is_damage(&error) => error,
        opened => return opened,
    };
    let aside = folder.with_extension("damaged");
    let set_aside = || {
        if aside.exists() {
            std::fs::remove_dir_all(&aside)?;
        }
        std::fs::rename(folder, &aside)
    };
    set_aside().with_context(|| format!("{damage:#}"))?;
    tracing::warn!(
        "the index is damaged ({}), so it is built again from the sources; {} holds the old one and can be deleted",
        damage.root_cause(),
        aside.display()
    );
    open()
}

/// A full disk or a missing permission is not, and starting again would not mend it.
fn is_damage(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        Some(sled::Error::Io(error)) => {
            matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::UnexpectedEof | ErrorKind::NotFound)
        }
        Some(_) => true,
        None => error.is::<Damaged>(),
    }
}
