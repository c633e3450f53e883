//! A page as the index holds it.

use std::sync::{Arc, Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use super::entries::Keys;
use crate::document::{Link, Page, PageKind, Passage, Provenance, Unit, cut_into_passages, inline};

pub(super) type Digest = [u8; 32];

/// A page cut into passages.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct StoredPage {
    pub path: String,
    pub source: String,
    pub title: String,
    pub link: Option<String>,
    pub version: Option<String>,
    pub passages: Vec<Passage>,
    /// Not written when empty, so that a record without links is the same as in the first release.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
    #[serde(skip)]
    pub(super) digest: Digest,
    /// A hash of the page that gives this when it is cut.
    #[serde(skip)]
    pub(super) cut_from: OnceLock<blake3::Hash>,
    /// With the embedder that they are for.
    #[serde(skip)]
    pub(super) keys: Mutex<Option<(String, Arc<[Keys]>)>>,
}

impl StoredPage {
    pub(crate) fn cut(page: Page) -> anyhow::Result<Self> {
        let passages = cut_into_passages(&page);
        let Page { path, source, title, link, version, links, provenance, .. } = page;
        Self { path, source, title, link, version, passages, links, provenance, ..Self::default() }
            .with_digest()
    }

    /// Gives `stored` itself if that is what cutting the page would give.
    pub(super) fn cut_unless_stored(page: Page, stored: Option<&Arc<Self>>) -> anyhow::Result<Arc<Self>> {
        let hash = blake3::hash(&postcard::to_stdvec(&page)?);
        let page = match stored {
            Some(stored) if stored.cut_from.get() == Some(&hash) => stored.clone(),
            _ => {
                let fresh = Self::cut(page)?;
                stored
                    .filter(|stored| stored.digest == fresh.digest)
                    .cloned()
                    .unwrap_or_else(|| Arc::new(fresh))
            }
        };
        page.cut_from.get_or_init(|| hash);
        Ok(page)
    }

    pub(super) fn with_digest(self) -> anyhow::Result<Self> {
        Ok(Self { digest: blake3::hash(&self.to_record()?).into(), ..self })
    }

    /// A record has no field names, so only the fields at its end can be left out.
    pub(super) fn to_record(&self) -> postcard::Result<Vec<u8>> {
        let Self { path, source, title, link, version, passages, links, provenance, .. } = self;
        match provenance {
            Some(_) => {
                postcard::to_stdvec(&(path, source, title, link, version, passages, links, provenance))
            }
            None => postcard::to_stdvec(self),
        }
    }

    pub(super) fn from_record(record: &[u8], digest: Digest) -> postcard::Result<Self> {
        // The zeros read as the fields that were left out, and are ignored otherwise.
        Ok(Self { digest, ..postcard::from_bytes(&[record, &[0, 0]].concat())? })
    }

    pub(crate) fn units_of(&self, section: usize) -> Vec<Unit> {
        let passages = self.passages.iter().filter(|passage| passage.section == section);
        passages.flat_map(|passage| passage.units.clone()).collect()
    }

    pub(crate) fn is_thread(&self) -> bool {
        self.provenance.is_some_and(|provenance| provenance.kind == PageKind::Thread)
    }

    /// Whether it is one question with its answer: a thread or a staff answer.
    pub(crate) fn is_solved_case(&self) -> bool {
        self.provenance.is_some_and(|provenance| provenance.kind != PageKind::ReleaseNotes)
    }

    /// Changes whenever the page's text or address does. Staff answers store it, so it leaves out the links, and
    /// the path, which another source beside this one changes.
    pub(crate) fn revision(&self) -> String {
        short_hash(&(&self.title, &self.link, &self.version, &self.passages))
    }

    /// Whether it is as it was when it had this path and revision. The first release's covered the path.
    pub(crate) fn is_unchanged_since(&self, path: &str, revision: &str) -> bool {
        let Self { source, title, link, version, passages, .. } = self;
        revision == self.revision() || revision == short_hash(&(path, source, title, link, version, passages))
    }

    /// Whether this was its path before a second source came, or went.
    pub(super) fn was_called(&self, path: &str) -> bool {
        let is_prefixed = |long: &str, short: &str| {
            long.strip_prefix(&self.source).and_then(|rest| rest.strip_prefix('/')) == Some(short)
        };
        is_prefixed(&self.path, path) || is_prefixed(path, &self.path)
    }

    /// The title and the passage's trail, as the models read them.
    pub(crate) fn heading(&self, passage: &Passage) -> String {
        let headings = std::iter::once(&self.title).chain(&passage.trail);
        headings.map(|heading| inline::without_backticks(heading)).collect::<Vec<_>>().join(" > ")
    }
}

fn short_hash(value: &impl Serialize) -> String {
    blake3::hash(&postcard::to_stdvec(value).expect("memory can be written")).to_hex()[..32].to_owned()
}
