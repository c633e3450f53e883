//! Passages, their vectors and their keywords, published as whole snapshots.

#[cfg(test)]
mod benchmark;
mod database;
mod entries;
mod graph;
mod keywords;
mod overlay;
mod page;
mod probe;
mod recovery;
mod snapshot;
mod stemming;
mod store;
mod terms;
mod transfer;
mod vectors;
mod versions;
mod view;

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use arc_swap::ArcSwap;
use rayon::prelude::*;

use crate::document::Page;
use crate::locale::Language;
pub(crate) use crate::locale::fold;
use crate::models::Embedding;
pub(crate) use database::Database;
use graph::Graph;
pub(crate) use page::StoredPage;
pub(crate) use probe::{Probe, Sample};
pub(crate) use snapshot::{Hit, Snapshot};
use store::{Manifest, Store};
pub(crate) use terms::{
    KeyTerms, are_alike, distinct_words, search_terms, stem, stop_word_count, terms, words,
};
pub(crate) use transfer::Contents;
use vectors::{build_graph, embed_missing, extend_graph, list_missing};

pub(crate) struct Index {
    database: Database,
    collection: String,
    language: Language,
    current: ArcSwap<Snapshot>,
    publishing: Mutex<()>,
}

/// How a new snapshot differs from the one before it.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
    pub unchanged: usize,
    pub passages: usize,
    pub embedded: usize,
    /// Why every passage was embedded again, if it was.
    pub rebuilt: Option<String>,
}

impl Index {
    pub(crate) fn open(database: Database, collection: &str, language: Language) -> anyhow::Result<Self> {
        let snapshot = database.with_store(collection, |store| load(store, language))?;
        let (collection, current) = (collection.to_owned(), ArcSwap::from_pointee(snapshot));
        Ok(Self { database, collection, language, current, publishing: Mutex::new(()) })
    }

    /// A snapshot never changes, so one question reads one state of the documents.
    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        self.current.load_full()
    }

    /// Embeds the stored pages again if their vectors are missing or come from another embedder.
    pub(crate) fn match_embedder(&self, embedding: &Embedding) -> anyhow::Result<()> {
        if self.snapshot().why_unsearchable(&embedding.identity()?).is_none() {
            return Ok(());
        }
        // The pages are listed under the lock, as a reload that holds it may add some.
        let publisher = self.publisher();
        let all = publisher.previous.pages().map(|page| page.path.clone()).collect();
        // The pages are no newer for this, so it must not win over what another process has read since.
        let published = publisher.just_after_previous();
        publisher.publish(Vec::new(), &all, embedding, published).map(drop)
    }

    /// Replaces the pages with `pages` and those stored under a path in `keep`. Until it succeeds,
    /// and if it fails, the previous snapshot serves.
    pub(crate) fn publish(
        &self,
        pages: Vec<Page>,
        keep: &HashSet<String>,
        embedding: &Embedding,
    ) -> anyhow::Result<Changes> {
        let previous = self.snapshot();
        let cut = |page: Page| {
            let stored = previous.shared_page(&page.path);
            StoredPage::cut_unless_stored(page, stored)
        };
        let fresh = pages.into_par_iter().map(cut).collect::<anyhow::Result<_>>()?;
        self.publisher().publish(fresh, keep, embedding, None)
    }

    /// Flushes, and fails while nothing can be written.
    pub(crate) fn keep_writable(&self) -> anyhow::Result<()> {
        self.database.keep_writable()
    }

    fn publisher(&self) -> Publisher<'_> {
        let _alone = self.publishing.lock().unwrap_or_else(PoisonError::into_inner);
        Publisher { index: self, previous: self.snapshot(), _alone }
    }

    fn write<T>(&self, work: impl FnOnce(&Store) -> anyhow::Result<T>) -> anyhow::Result<T> {
        self.keep_writable()?;
        self.database.with_store(&self.collection, work).map_err(store::explain_failed_write)
    }
}

/// The right to replace `previous`.
struct Publisher<'a> {
    index: &'a Index,
    previous: Arc<Snapshot>,
    _alone: MutexGuard<'a, ()>,
}

impl Publisher<'_> {
    fn just_after_previous(&self) -> Option<SystemTime> {
        self.previous.published().map(|time| time + Duration::from_millis(1))
    }

    /// A snapshot from another process brings the time that it was `published` there.
    fn publish(
        self,
        fresh: Vec<Arc<StoredPage>>,
        keep: &HashSet<String>,
        embedding: &Embedding,
        published: Option<SystemTime>,
    ) -> anyhow::Result<Changes> {
        let (index, previous, embedder) = (self.index, &self.previous, embedding.identity()?);
        let (pages, mut changes) = merge(previous, fresh, keep);
        changes.passages = pages.iter().map(|page| page.passages.len()).sum();
        changes.rebuilt = previous.why_unsearchable(&embedder);
        match &changes.rebuilt {
            Some(reason) => tracing::warn!("rebuilding the index: {reason}"),
            None if changes.unchanged == pages.len() && changes.removed.is_empty() => return Ok(changes),
            None => {}
        }

        index.write(|store| {
            let entries = entries::of(&pages, &embedder);
            let kept = previous.graph.as_deref().filter(|_| changes.rebuilt.is_none() && !entries.is_empty());
            let new: Vec<_> =
                entries.iter().filter(|entry| kept.is_none() || !previous.has_key(entry.key)).collect();
            changes.embedded = embed_missing(store, &pages, new.clone(), embedding)?;
            let keys: HashSet<u64> = entries.iter().map(|entry| entry.key).collect();
            let gone: Vec<u64> = previous.keys().filter(|key| !keys.contains(key)).collect();
            // One that was rebuilt at the start has not been saved.
            let extended = kept
                .filter(|_| !previous.manifest.graph.is_empty())
                .map(|graph| extend_graph(store, graph, &new, &gone, keys.len()))
                .transpose()?
                .flatten();
            let is_extended = extended.is_some();
            let (graph, pieces) = match extended {
                Some(graph) => (Some(graph), previous.manifest.graph.clone()),
                None if entries.is_empty() => (None, Vec::new()),
                None => {
                    // Reading every vector is a chance to mend the store of any that it has lost.
                    if new.len() < entries.len() {
                        changes.embedded +=
                            embed_missing(store, &pages, entries.iter().collect(), embedding)?;
                    }
                    let graph = build_graph(store, &entries)?;
                    let pieces = store.save_graph(&graph.to_bytes()?)?;
                    (Some(graph), pieces)
                }
            };
            // The later of two snapshots wins among processes, even if this one's clock is behind.
            let manifest = Manifest {
                embedder,
                published: published.or(self.just_after_previous().max(Some(SystemTime::now()))),
                pages: pages.iter().map(|page| page.digest).collect(),
                graph: pieces,
                ..Manifest::default()
            };
            let snapshot = Arc::new(Snapshot::new(manifest, pages, entries, graph, index.language));
            snapshot.warm_up_from(previous);
            store.publish(&snapshot.manifest, snapshot.pages())?;
            index.current.store(snapshot.clone());
            let forgotten = match is_extended {
                true => store.forget(&previous.manifest, &snapshot.manifest, &gone),
                false => store.forget_all_but(&snapshot.manifest, &keys),
            };
            if let Err(error) = forgotten {
                tracing::warn!("old index records stay for now: {error:#}");
            }
            Ok(changes)
        })
    }
}

fn load(store: &Store, language: Language) -> anyhow::Result<Snapshot> {
    let mut manifest = store.manifest()?.unwrap_or_default();
    let pages = store.pages(&manifest)?;
    let entries = entries::of(&pages, &manifest.embedder);
    let graph = match store.graph(&manifest).and_then(|bytes| Graph::restore(&bytes)) {
        _ if entries.is_empty() => None,
        Ok(mut graph) => list_missing(store, &mut graph, entries.iter()).ok().map(|()| graph),
        Err(_) => {
            tracing::warn!("the search graph is damaged, so it is rebuilt from the stored vectors");
            manifest.graph.clear();
            build_graph(store, &entries).ok()
        }
    };
    Ok(Snapshot::new(manifest, pages, entries, graph, language))
}

fn merge(
    previous: &Snapshot,
    fresh: Vec<Arc<StoredPage>>,
    keep: &HashSet<String>,
) -> (Vec<Arc<StoredPage>>, Changes) {
    let mut before: BTreeMap<&str, &Arc<StoredPage>> =
        previous.pages().map(|page| (page.path.as_str(), page)).collect();
    let (mut pages, mut changes) = (Vec::new(), Changes::default());
    for page in fresh {
        match before.remove(page.path.as_str()) {
            Some(old) if old.digest == page.digest => {
                pages.push(old.clone());
                continue;
            }
            Some(_) => changes.changed.push(page.path.clone()),
            None => changes.added.push(page.path.clone()),
        }
        pages.push(page);
    }
    for (path, old) in before {
        if keep.contains(path) {
            pages.push(old.clone());
        } else {
            changes.removed.push(path.to_owned());
        }
    }
    pages.sort_by(|a, b| a.path.cmp(&b.path));
    changes.unchanged = pages.len() - changes.added.len() - changes.changed.len();
    (pages, changes)
}

#[cfg(test)]
mod tests;
