//! source → read → sections → passages → embed → publish a snapshot

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Instant;

use anyhow::{bail, ensure};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Core, Engine};
use crate::config::{Location, Source};
use crate::error::Error;
use crate::index::Changes;
use crate::ingest::{self, Depth, Harvest, Skipped};
use crate::metrics;
use crate::retrieve::Glossary;

/// The share of a source's pages that may go without an admin's word.
const MOST_DROPPED_PERCENT: usize = 30;

/// What a reload did. Pages are named by their paths.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[non_exhaustive]
pub struct ReloadReport {
    /// New pages.
    pub added: Vec<String>,
    /// Pages whose text or link has changed.
    pub changed: Vec<String>,
    /// Pages that are gone.
    pub removed: Vec<String>,
    /// What could not be indexed, and why.
    pub skipped: Vec<Skipped>,
    /// What went wrong with a whole source. Its pages stay as they were.
    pub problems: Vec<String>,
    /// What needs the operator's attention in a source that was read.
    pub warnings: Vec<String>,
    /// How many pages stayed as they were.
    pub unchanged: usize,
    /// How many passages the index now holds.
    pub passages: usize,
    /// How many of them had to be embedded.
    pub embedded: usize,
    /// Why every passage was embedded again, if it was.
    #[schema(required)]
    pub rebuilt: Option<String>,
}

/// Who wants the sources read.
pub(crate) enum Occasion {
    /// An operator or admin. Whoever may speak for all who use the collection may drop any number of pages.
    Asked { may_drop_many: bool },
    /// Nobody is watching. Only the sources with these names are read.
    Unattended(Vec<String>),
}

#[derive(Default)]
pub(super) struct Reloads {
    asked: Mutex<()>,
    pub running: Mutex<()>,
    readings: Mutex<BTreeMap<String, Reading>>,
    memo: Arc<ingest::Memo>,
}

/// The last time that a source was read.
#[derive(Clone)]
pub(super) struct Reading {
    pub at: Instant,
    /// Of a folder, from just before it was read.
    pub fingerprint: Option<u64>,
    pub problem: Option<String>,
}

impl Reloads {
    pub(super) fn readings(&self) -> MutexGuard<'_, BTreeMap<String, Reading>> {
        self.readings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Engine {
    /// Reads the sources again and swaps in the result. Questions go on being answered meanwhile,
    /// and after a failure the index is as it was.
    pub async fn reload(&self) -> Result<ReloadReport, Error> {
        self.reload_on(Occasion::Asked { may_drop_many: true }).await
    }

    pub(crate) async fn reload_on(&self, occasion: Occasion) -> Result<ReloadReport, Error> {
        self.run(move |core| core.reload(&occasion)).await
    }
}

impl Core {
    fn reload(&self, occasion: &Occasion) -> anyhow::Result<ReloadReport> {
        // A second admin is told to wait, but an automatic refresh must not turn the first one away.
        let asked = matches!(occasion, Occasion::Asked { .. }).then(|| self.reloads.asked.try_lock());
        ensure!(!matches!(asked, Some(Err(TryLockError::WouldBlock))), Error::ReloadInProgress);
        let _running = self.reloads.running.lock();
        self.reread_calibration()?;
        self.glossary.store(Glossary::load(&self.settings)?.into());
        metrics::timed("reload", || self.read_and_publish(occasion))
    }

    fn read_and_publish(&self, occasion: &Occasion) -> anyhow::Result<ReloadReport> {
        let sources = &self.settings.sources;
        ensure!(!sources.is_empty(), "no documents are named; pass --docs, or set `docs` in footnote.toml");

        let snapshot = self.index.snapshot();
        let (mut all, mut readings) = (Harvest::default(), BTreeMap::new());
        for source in sources {
            let name = source.name();
            let stored: Vec<&str> =
                snapshot.pages().filter(|page| page.source == name).map(|page| page.path.as_str()).collect();
            if matches!(occasion, Occasion::Unattended(due) if !due.contains(&name)) {
                all.unreachable.extend(stored.into_iter().map(str::to_owned));
                continue;
            }
            let fingerprint = self.fingerprint(source);
            let problem = self.harvest_into(&mut all, source, &stored, occasion);
            readings.insert(name, Reading { at: Instant::now(), fingerprint, problem });
        }
        let problems: Vec<String> = readings.values().filter_map(|reading| reading.problem.clone()).collect();

        // A remote source may be down for a while, but a missing folder is a mistake to stop at.
        let is_folder = |source: &Source| matches!(source.location, Location::Path(_));
        let is_mistake =
            matches!(occasion, Occasion::Asked { may_drop_many: true }) && sources.iter().all(is_folder);
        if all.pages.is_empty() && (all.unreachable.is_empty() || is_mistake) {
            self.reloads.readings().extend(readings);
            bail!("{}", problems.join("\n"));
        }
        let published = self.index.publish(all.pages, &all.unreachable, &self.models.embedding);
        if let Err(error) = &published {
            for (name, reading) in &mut readings {
                reading.problem.get_or_insert_with(|| {
                    format!("the source {name} was read, but could not be indexed: {error:#}")
                });
            }
        }
        self.reloads.readings().extend(readings);
        let Changes { added, changed, removed, unchanged, passages, embedded, rebuilt } = published?;
        Ok(ReloadReport {
            added,
            changed,
            removed,
            skipped: all.skipped,
            problems,
            warnings: all.warnings,
            unchanged,
            passages,
            embedded,
            rebuilt,
        })
    }

    /// Adds what the source gives. If that can't be used, its `stored` pages are kept and the reason returned.
    fn harvest_into(
        &self,
        all: &mut Harvest,
        source: &Source,
        stored: &[&str],
        occasion: &Occasion,
    ) -> Option<String> {
        let name = source.name();
        let depth =
            if matches!(occasion, Occasion::Asked { .. }) { Depth::Everything } else { Depth::Changes };
        let problem = match ingest::read(source, &self.ingest_context(depth)) {
            Err(error) if stored.is_empty() => format!("{error:#}"),
            Err(error) => {
                format!("{error:#}. The source {name} keeps its last good pages ({})", stored.len())
            }
            Ok(mut harvest) => {
                let unlisted = stored
                    .iter()
                    .filter(|path| harvest.unlisted.iter().any(|folder| path.starts_with(folder)));
                harvest.unreachable.extend(unlisted.map(|path| (*path).to_owned()));
                // A second source puts the name before every path, which drops nothing.
                let prefix = format!("{name}/");
                let paths = harvest.pages.iter().map(|page| &page.path).chain(&harvest.unreachable);
                let kept: HashSet<&str> = paths.map(|path| path.trim_start_matches(&prefix)).collect();
                let dropped =
                    stored.iter().filter(|path| !kept.contains(path.trim_start_matches(&prefix))).count();
                if matches!(occasion, Occasion::Asked { may_drop_many: true })
                    || dropped * 100 <= stored.len() * MOST_DROPPED_PERCENT
                {
                    all.pages.extend(harvest.pages);
                    all.skipped.extend(harvest.skipped);
                    all.warnings.extend(harvest.warnings);
                    all.unreachable.extend(harvest.unreachable);
                    let keeps = |cause| format!("{cause}. The source {name} keeps what has been read of it");
                    return harvest.unfinished.map(keeps);
                }
                format!(
                    "a refresh of the source {name} would drop {dropped} of its {} pages, so it waits for an admin; \
                     if that is meant, run `footnote index`, or /admin reload if no other server uses these documents",
                    stored.len()
                )
            }
        };
        all.unreachable.extend(stored.iter().map(|path| (*path).to_owned()));
        Some(problem)
    }

    pub(super) fn fingerprint(&self, source: &Source) -> Option<u64> {
        let Location::Path(path) = &source.location else { return None };
        source.refresh.map(|_| ingest::fingerprint(path, source, &self.ingest_context(Depth::Changes)))
    }

    fn ingest_context(&self, depth: Depth) -> ingest::Context {
        ingest::Context {
            cache: self.settings.source_cache(),
            docs_url: self.settings.docs_url.as_deref().cloned(),
            is_only_source: self.settings.sources.len() == 1,
            language: self.settings.language,
            memo: Arc::clone(&self.reloads.memo),
            depth,
        }
    }
}

impl ReloadReport {
    /// The counts, as one line.
    pub(crate) fn totals(&self) -> String {
        format!(
            "pages: {} added, {} changed, {} removed, {} skipped, {} unchanged; passages: {}, of which {} embedded",
            self.added.len(),
            self.changed.len(),
            self.removed.len(),
            self.skipped.len(),
            self.unchanged,
            self.passages,
            self.embedded
        )
    }

    /// A line for each reason that pages were skipped for, naming the first few. Pictures and the like come first.
    pub(crate) fn skipped_by_reason(&self) -> Vec<String> {
        let mut groups: BTreeMap<(bool, &str), Vec<&str>> = BTreeMap::new();
        for skipped in &self.skipped {
            groups.entry((!skipped.is_no_document(), &skipped.reason)).or_default().push(&skipped.page);
        }
        groups
            .into_iter()
            .map(|((_, reason), pages)| format!("skipped {}: {reason}", first_few(&pages)))
            .collect()
    }

    /// A line each for the pages added, changed and removed, naming the first few.
    pub(crate) fn changes(&self) -> Vec<String> {
        let lists = [("added", &self.added), ("changed", &self.changed), ("removed", &self.removed)];
        lists
            .iter()
            .filter(|(_, pages)| !pages.is_empty())
            .map(|(verb, pages)| format!("{verb} {}", first_few(pages)))
            .collect()
    }
}

fn first_few(pages: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 20;
    let shown = pages.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match pages.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more (`footnote index --json` names all)"),
    }
}
