//! One unchanging state of the index, and search over it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;

use super::entries::{Entry, Place};
use super::graph::Graph;
use super::keywords::Keywords;
use super::store::{Manifest, StoredPage};
use super::terms::{KeyTerms, terms};
use crate::document::Passage;
use crate::locale::Language;
use crate::models::cosine;

/// Keyword matches past this rank count as none.
const SCORED_BY_KEYWORD: usize = 1000;

pub(crate) struct Snapshot {
    pub(super) manifest: Manifest,
    pub(super) graph: Option<Graph>,
    pub language: Language,
    pages: Vec<Arc<StoredPage>>,
    entries: Vec<Entry>,
    positions: HashMap<u64, usize>,
    keywords: Keywords,
}

/// A passage that a search found.
#[derive(Debug, Clone)]
pub(crate) struct Hit {
    pub page: Arc<StoredPage>,
    /// Its position among the page's passages.
    pub position: usize,
    pub cosine: f32,
    pub bm25: f32,
}

impl Hit {
    pub(crate) fn passage(&self) -> &Passage {
        &self.page.passages[self.position]
    }

    pub(crate) fn heading(&self) -> String {
        self.page.heading(self.passage())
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
    ) -> anyhow::Result<Self> {
        let keywords = Keywords::new(entries.par_iter().map(|entry| entry.text(&pages)), language)?;
        let positions = entries.iter().enumerate().map(|(position, entry)| (entry.key, position)).collect();
        Ok(Self { manifest, graph, language, pages, entries, positions, keywords })
    }

    /// In order of path.
    pub(crate) fn pages(&self) -> impl ExactSizeIterator<Item = &Arc<StoredPage>> {
        self.pages.iter()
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

    pub(super) fn why_unsearchable(&self, embedder: &str) -> Option<String> {
        if self.is_empty() {
            None
        } else if self.manifest.embedder != embedder {
            Some(format!("the embedder has changed from {} to {embedder}", self.manifest.embedder))
        } else {
            self.graph.is_none().then(|| "stored vectors are missing".to_owned())
        }
    }

    /// The best `count` by meaning and the best `count` by keyword, each with both scores.
    pub(crate) fn search(
        &self,
        vector: &[f32],
        query_terms: &[String],
        count: usize,
    ) -> anyhow::Result<Vec<Hit>> {
        let Some(graph) = &self.graph else { return Ok(Vec::new()) };
        let by_keyword = self.keywords.search(query_terms, SCORED_BY_KEYWORD.max(count))?;
        let mut found: BTreeMap<usize, f32> = by_keyword.iter().take(count).copied().collect();
        let by_keyword: HashMap<usize, f32> = by_keyword.into_iter().collect();
        for position in graph.nearest(vector, count)?.iter().filter_map(|key| self.positions.get(key)) {
            found.insert(*position, by_keyword.get(position).copied().unwrap_or(0.0));
        }
        let hit = |(position, bm25): (usize, f32)| {
            let entry = &self.entries[position];
            let place = self.fittest_place(entry, query_terms);
            Ok(Hit {
                page: self.pages[place.page].clone(),
                position: place.passage,
                cosine: cosine(vector, &graph.vector(entry.key)?),
                bm25,
            })
        };
        found.into_iter().map(hit).collect()
    }

    /// The best `count` by meaning alone, nearest first.
    pub(crate) fn nearest(&self, vector: &[f32], count: usize) -> anyhow::Result<Vec<Hit>> {
        let mut hits = self.search(vector, &[], count.clamp(1, self.entries.len().max(1)))?;
        hits.sort_by(|a, b| b.cosine.total_cmp(&a.cosine));
        Ok(hits)
    }

    /// Repeated text is cited from the page that the query names, if it names one.
    fn fittest_place(&self, entry: &Entry, query_terms: &[String]) -> Place {
        if let [only] = entry.places[..] {
            return only;
        }
        let fit = |place: &&Place| {
            let title = terms(&self.pages[place.page].title, self.language);
            let named = title.iter().filter(|term| query_terms.contains(term)).count();
            (Reverse(named), title.len())
        };
        *entry.places.iter().min_by_key(fit).unwrap_or(&entry.places[0])
    }

    /// How many distinct passages hold the term.
    pub(crate) fn frequency(&self, term: &str) -> usize {
        self.keywords.frequency(term)
    }

    pub(crate) fn key_terms(&self, text: &str) -> KeyTerms {
        let rarities = terms(text, self.language).into_iter().map(|term| (term.clone(), self.rarity(&term)));
        KeyTerms::new(rarities.collect(), self.language)
    }

    /// From near 0, for a term that is everywhere, to 1 for one that is nowhere.
    fn rarity(&self, term: &str) -> f32 {
        // The margin keeps the scale sensible for a collection of a few passages.
        let entries = self.entries.len() as f32 + 50.0;
        (entries / (self.frequency(term) as f32 + 0.5)).ln() / (entries / 0.5).ln()
    }
}
