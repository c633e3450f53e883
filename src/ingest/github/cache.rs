//! What has been read of a repository, and how far. Its only text is that of finished pages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Time;
use super::rate_limit::RateLimit;
use crate::config::{GitHub, GitHubKind, Labels};
use crate::document::Page;
use crate::storage;

/// Raise it when pages are made in another way, and everything is read again.
const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Cache {
    #[serde(skip)]
    file: PathBuf,
    format: u32,
    /// The labels and the age that the entries were chosen by.
    filters: (Labels, Option<u32>),
    pub rate_limit: RateLimit,
    pub feeds: BTreeMap<GitHubKind, Feed>,
}

/// The state of one kind.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Feed {
    pub entries: BTreeMap<u64, Entry>,
    /// Every change before this has been listed.
    pub cursor: Option<Time>,
    /// When the last sweep began, unless another is wanted at once.
    pub swept: Option<Time>,
    /// Whether a sweep has ever ended.
    pub is_whole: bool,
    /// Listings that were cut short.
    pub changes: Option<Bookmark>,
    pub sweep: Option<Bookmark>,
}

/// Where a listing goes on.
#[derive(Serialize, Deserialize)]
pub(super) struct Bookmark {
    pub began: Time,
    /// A REST address or a GraphQL cursor. With none, the first page.
    pub next: Option<String>,
}

/// A thread or a release that the filters let in.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub url: Url,
    pub date: Time,
    /// A hash of what its listing said.
    pub stamp: String,
    /// When it was last asked for.
    pub read: Time,
    /// Whether it has been listed since the last sweep began.
    pub is_listed: bool,
    /// Whether it must be asked for by its id.
    pub is_stale: bool,
    /// A thread without a solution has none.
    pub page: Option<Page>,
}

impl Cache {
    /// One that is missing or damaged starts empty.
    pub(super) fn open(github: &GitHub, source: &str, sources: &Path) -> anyhow::Result<Self> {
        let folder = sources.join("github");
        std::fs::create_dir_all(&folder).with_context(|| format!("{} can't be made", folder.display()))?;
        // Two sources may read one repository with different filters.
        let identity = blake3::hash(format!("{} {github} {source}", github.api_url).as_bytes());
        let file = folder.join(format!("{}.json", &identity.to_hex()[..16]));
        let stored = std::fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let mut cache = stored.filter(|cache| cache.format == FORMAT).unwrap_or_default();
        cache.feeds.retain(|kind, _| github.kinds.contains(kind));
        let filters = (github.labels.clone(), github.max_age_days);
        for feed in cache.feeds.values_mut().filter(|_| cache.filters != filters) {
            (feed.swept, feed.sweep) = (None, None);
        }
        Ok(Self { file, format: FORMAT, filters, ..cache })
    }

    pub(super) fn save(&self) -> anyhow::Result<()> {
        storage::write_whole(&self.file, &serde_json::to_vec(self)?)
            .with_context(|| format!("{} can't be written", self.file.display()))
    }
}
