//! One unchanging state of the index, and search over it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use super::entries::{Entry, Place};
use super::graph::Graph;
use super::keywords::Keywords;
use super::page::StoredPage;
use super::probe::{Probe, SAMPLE_SIZE, Sample};
use super::store::Manifest;
use super::terms::{KeyTerms, search_terms, terms};
use super::versions::Editions;
use super::view::View;
use crate::document::Passage;
use crate::locale::Language;

/// Keyword matches past this rank count as none.
const SCORED_BY_KEYWORD: usize = 1000;

/// Clones share all but what they hide.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub(super) manifest: Arc<Manifest>,
    pub(super) graph: Option<Arc<Graph>>,
    pub language: Language,
    pub(super) pages: Arc<[Arc<StoredPage>]>,
    entries: Arc<Vec<Entry>>,
    positions: Arc<HashMap<u64, usize>>,
    derived: Arc<Derived>,
    has_solved_cases: bool,
    pub(super) view: View,
}

/// Made when first searched, which `footnote index` never does.
#[derive(Default)]
struct Derived {
    keywords: OnceLock<Keywords>,
    sample: OnceLock<Sample>,
    editions: OnceLock<Editions>,
}

/// A passage that a search found.
#[derive(Debug, Clone)]
pub(crate) struct Hit {
    pub page: Arc<StoredPage>,
    /// Its position among the page's passages.
    pub position: usize,
    pub cosine: f32,
    /// See [`Probe::z_score`].
    pub z_score: f32,
    pub bm25: f32,
}

impl Hit {
    pub(crate) fn passage(&self) -> &Passage {
        &self.page.passages[self.position]
    }

    pub(crate) fn heading(&self) -> String {
        self.page.heading(self.passage())
    }

    /// The heading as an LLM reads it, with the kind and the date of a page that has them.
    pub(crate) fn dated_heading(&self) -> String {
        match self.page.provenance {
            Some(provenance) if self.page.is_solved_case() => {
                format!("{} ({})", self.page.title, provenance.in_english())
            }
            Some(provenance) => format!("{} ({})", self.heading(), provenance.in_english()),
            None => self.heading(),
        }
    }

    /// The heading as the local models read it.
    pub(crate) fn topic(&self) -> String {
        self.page.topic(self.passage())
    }

    /// The positions of the other passages of its section, nearest first.
    pub(crate) fn rest_of_section(&self) -> Vec<usize> {
        let passages = &self.page.passages;
        let is_inside = |position: &usize| passages[*position].section == self.passage().section;
        let after = (self.position + 1..passages.len()).take_while(is_inside);
        let mut rest: Vec<usize> = after.chain((0..self.position).rev().take_while(is_inside)).collect();
        rest.sort_by_key(|position| position.abs_diff(self.position));
        rest
    }

    pub(crate) fn is_same_passage(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.page, &other.page) && self.position == other.position
    }

    pub(crate) fn shares_section_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.page, &other.page) && self.passage().section == other.passage().section
    }
}

impl Snapshot {
    pub(super) fn new(
        manifest: Manifest,
        pages: Vec<Arc<StoredPage>>,
        entries: Vec<Entry>,
        graph: Option<Graph>,
        language: Language,
    ) -> Self {
        let positions = entries.iter().enumerate().map(|(position, entry)| (entry.key, position)).collect();
        Self {
            manifest: Arc::new(manifest),
            graph: graph.map(Arc::new),
            language,
            has_solved_cases: pages.iter().any(|page| page.is_solved_case()),
            pages: pages.into(),
            entries: Arc::new(entries),
            positions: Arc::new(positions),
            derived: Arc::default(),
            view: View::default(),
        }
    }

    /// As it is searched for a message: in the versions that `text` names, or else the latest. `labelled` are the
    /// sources to which the operator has given a version.
    pub(crate) fn in_versions_for(self: Arc<Self>, text: &str, labelled: &[String]) -> Arc<Self> {
        let editions = self.derived.editions.get_or_init(|| Editions::of(&self.pages, labelled));
        // A word that the documents use so often may be the name of what they are about.
        let is_familiar = |word: &str| {
            terms(word, self.language).iter().all(|term| 50 * self.frequency(term) >= self.entries.len())
        };
        let hidden = editions.hidden_from(text, &is_familiar);
        if hidden.is_empty() { self } else { Arc::new(self.viewed(|view| view.hidden_pages.extend(hidden))) }
    }

    /// For a search of its threads and staff answers, which other searches pass over. `None` if it has none.
    pub(crate) fn solved_cases(&self) -> Option<Self> {
        self.has_solved_cases.then(|| self.viewed(|view| view.is_of_solved_cases = true))
    }

    /// Does now what the first search would have to wait for.
    pub(crate) fn warm_up(&self) {
        self.keywords_after(None);
    }

    /// Makes it as ready as the snapshot that it is about to replace.
    pub(super) fn warm_up_from(&self, previous: &Self) {
        if let Some(keywords) = previous.derived.keywords.get() {
            self.keywords_after(Some(keywords));
        }
    }

    fn keywords_after(&self, previous: Option<&Keywords>) -> &Keywords {
        self.derived.keywords.get_or_init(|| {
            let text = |position: usize| self.entries[position].keywords(&self.pages);
            let digests: Vec<u64> = self.entries.iter().map(|entry| entry.keywords_key).collect();
            Keywords::new(&digests, text, self.language, previous).expect("memory can be written")
        })
    }

    /// In order of path.
    pub(crate) fn pages(&self) -> impl ExactSizeIterator<Item = &Arc<StoredPage>> {
        self.pages.iter()
    }

    pub(crate) fn page(&self, path: &str) -> Option<&StoredPage> {
        self.shared_page(path).map(|page| &**page)
    }

    pub(super) fn shared_page(&self, path: &str) -> Option<&Arc<StoredPage>> {
        let position = self.pages.binary_search_by(|page| page.path.as_str().cmp(path)).ok()?;
        Some(&self.pages[position])
    }

    /// The page that has this path, or had it with another number of sources.
    pub(crate) fn pages_once_called(&self, path: &str) -> impl Iterator<Item = &StoredPage> {
        let renamed = self.pages.iter().map(|page| &**page).filter(move |page| page.was_called(path));
        self.page(path).into_iter().chain(renamed)
    }

    /// Equal for snapshots of the same pages.
    pub(crate) fn digest(&self) -> String {
        blake3::hash(self.manifest.pages.as_flattened()).to_string()
    }

    /// The same of its documentation alone.
    pub(crate) fn digest_of_documents(&self) -> String {
        let digests: Vec<_> =
            self.pages().filter(|page| page.provenance.is_none()).map(|page| page.digest).collect();
        blake3::hash(digests.as_flattened()).to_string()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn published(&self) -> Option<SystemTime> {
        self.manifest.published
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = u64> {
        self.entries.iter().map(|entry| entry.key)
    }

    pub(super) fn has_key(&self, key: u64) -> bool {
        self.positions.contains_key(&key)
    }

    fn places_shown<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = Place> {
        entry.places.iter().copied().filter(|place| self.view.shows(&self.pages, *place))
    }

    fn is_shown(&self, position: usize) -> bool {
        (self.view.is_whole() && !self.has_solved_cases)
            || self.places_shown(&self.entries[position]).next().is_some()
    }

    pub(crate) fn why_unsearchable(&self, embedder: &str) -> Option<String> {
        if self.is_empty() {
            None
        } else if self.manifest.embedder != embedder {
            Some(format!("the embedder has changed from {} to {embedder}", self.manifest.embedder))
        } else {
            self.graph.is_none().then(|| "stored vectors are missing".to_owned())
        }
    }

    pub(crate) fn probe(&self, vector: &[f32]) -> anyhow::Result<Probe> {
        if let Some(sample) = self.derived.sample.get() {
            return Ok(sample.probe(vector));
        }
        // Keys are hashes, so the lowest are a fair sample, and mostly the same ones after a reload.
        let mut keys: Vec<(bool, u64)> = self
            .entries
            .iter()
            .map(|entry| (self.pages[entry.places[0].page].is_solved_case(), entry.key))
            .collect();
        keys.sort_unstable();
        // Threads must not change what is usual in the documents.
        let has_documents = keys.first().is_some_and(|(is_solved_case, _)| !is_solved_case);
        keys.retain(|(is_solved_case, _)| !(*is_solved_case && has_documents));
        let vectors = self
            .graph
            .iter()
            .flat_map(|graph| keys.iter().take(SAMPLE_SIZE).map(|&(_, key)| graph.vector(key)));
        let sample = Sample::new(vectors.collect::<anyhow::Result<_>>()?);
        Ok(self.derived.sample.get_or_init(|| sample).probe(vector))
    }

    /// The best `count` by cosine, by z-score and by keyword, each with all three scores.
    pub(crate) fn search(
        &self,
        probe: &Probe,
        query_terms: &[String],
        count: usize,
    ) -> anyhow::Result<Vec<Hit>> {
        let Some(graph) = &self.graph else { return Ok(Vec::new()) };
        let mut by_keyword = self.keywords_after(None).search(query_terms, SCORED_BY_KEYWORD.max(count))?;
        by_keyword.retain(|(position, _)| self.is_shown(*position));
        let mut found: BTreeMap<usize, f32> = by_keyword.iter().take(count).copied().collect();
        let by_keyword: HashMap<usize, f32> = by_keyword.into_iter().collect();
        let stands = |key| self.positions.get(&key).is_some_and(|position| self.is_shown(*position));
        let nearest =
            [graph.nearest(&probe.plain, count, stands)?, graph.nearest(&probe.damped, count, stands)?];
        for position in nearest.iter().flatten().filter_map(|key| self.positions.get(key)) {
            found.insert(*position, by_keyword.get(position).copied().unwrap_or(0.0));
        }
        let hit = |(position, bm25): (usize, f32)| {
            let entry = &self.entries[position];
            Ok(self.hit(self.fittest_place(entry, query_terms), probe, &graph.vector(entry.key)?, bm25))
        };
        found.into_iter().map(hit).collect()
    }

    /// The best `count` by cosine, nearest first.
    pub(crate) fn nearest(&self, vector: &[f32], count: usize) -> anyhow::Result<Vec<Hit>> {
        let mut hits = self.search(&self.probe(vector)?, &[], count.clamp(1, self.entries.len().max(1)))?;
        hits.sort_by(|a, b| b.cosine.total_cmp(&a.cosine));
        hits.truncate(count);
        Ok(hits)
    }

    /// The passages of the provisions with these numbers.
    pub(crate) fn provisions(&self, numbers: &[String], probe: &Probe) -> anyhow::Result<Vec<Hit>> {
        let Some(graph) = self.graph.as_ref().filter(|_| !numbers.is_empty()) else { return Ok(Vec::new()) };
        let is_named = |place: &Place| {
            self.pages[place.page].passages[place.passage]
                .provision()
                .is_some_and(|number| numbers.contains(&number))
        };
        let places =
            self.entries.iter().flat_map(|entry| self.places_shown(entry).map(|place| (entry.key, place)));
        places
            .filter(|(_, place)| is_named(place))
            .map(|(key, place)| Ok(self.hit(place, probe, &graph.vector(key)?, 0.0)))
            .collect()
    }

    fn hit(&self, place: Place, probe: &Probe, vector: &[f32], bm25: f32) -> Hit {
        let page = self.pages[place.page].clone();
        Hit {
            page,
            position: place.passage,
            cosine: probe.cosine(vector),
            z_score: probe.z_score(vector),
            bm25,
        }
    }

    /// Repeated text is cited from the page that the query names, if it names one, and of equals from the newest.
    fn fittest_place(&self, entry: &Entry, query_terms: &[String]) -> Place {
        if let [only] = entry.places[..] {
            return only;
        }
        let fit = |place: &Place| {
            let title = terms(&self.pages[place.page].title, self.language);
            let named = title.iter().filter(|term| query_terms.contains(term)).count();
            (Reverse(named), title.len(), Reverse(self.pages[place.page].provenance.map(|own| own.date)))
        };
        self.places_shown(entry).min_by_key(fit).unwrap_or(entry.places[0])
    }

    /// How many distinct passages hold the term.
    pub(crate) fn frequency(&self, term: &str) -> usize {
        self.keywords_after(None).frequency(term)
    }

    /// Whether the documents have each of its words, stop words aside.
    pub(crate) fn has_words(&self, text: &str) -> bool {
        terms(text, self.language).iter().all(|term| self.frequency(term) > 0)
    }

    pub(crate) fn key_terms(&self, text: &str) -> KeyTerms {
        let rarities =
            search_terms(text, self.language).into_iter().map(|term| (term.clone(), self.rarity(&term)));
        KeyTerms::new(rarities.collect(), self.language)
    }

    /// That of the rarest of its terms, and 0 for a stop word.
    pub(crate) fn word_rarity(&self, word: &str) -> f32 {
        terms(word, self.language).iter().map(|term| self.rarity(term)).fold(0.0, f32::max)
    }

    /// From near 0, for a term that is everywhere, to 1 for one that is nowhere.
    fn rarity(&self, term: &str) -> f32 {
        // The margin keeps the scale sensible for a collection of a few passages.
        let entries = self.entries.len() as f32 + 50.0;
        (entries / (self.frequency(term) as f32 + 0.5)).ln() / (entries / 0.5).ln()
    }
}
