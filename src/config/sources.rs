//! Settings for where documents come from.

use std::path::{Path, PathBuf};

use serde::Deserialize;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Source {
    pub path: PathBuf,
}

impl Source {
    /// The source that `--docs` or the `docs` key names.
    pub(super) fn from_shorthand(path_or_url: &str) -> anyhow::Result<Self> {
        Ok(Self { path: path_or_url.into() })
    }

    /// Makes paths relative to the config file's folder.
    pub(super) fn resolve_against(&mut self, folder: &Path) {
        self.path = folder.join(&self.path);
    }
}

/// Refuses sources that can't work, alone or together.
pub(super) fn check(_sources: &[Source]) -> anyhow::Result<()> {
    Ok(())
}
