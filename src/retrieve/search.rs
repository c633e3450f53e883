//! One search, by meaning and by keyword.

use std::collections::HashSet;
use std::time::Duration;

use super::{Excerpt, Query};
use crate::document::provision;
use crate::index::{Hit, Probe, Snapshot, search_terms};

const SEARCHED: usize = 60;
/// What the best keyword match adds to a z-score.
const KEYWORD_WEIGHT: f32 = 2.5;
/// Puts the provision that a question names ahead of those that only refer to it.
const NAMED_BONUS: f32 = 12.0;
/// A law's preamble and transitional rules have the words of its articles, and seldom the answer.
const ASIDE_PENALTY: f32 = 3.0;

/// For each year that a dated page is older than the newest that was found, up to a limit.
const AGE_PENALTY: f32 = 0.25;
const MOST_YEARS: f32 = 4.0;
const YEAR: Duration = Duration::from_secs(365 * 86_400);

pub(super) struct Search {
    pub query: Query,
    pub probe: Probe,
    /// In no order.
    pub candidates: Vec<Candidate>,
    /// Of the nearest passages, highest first.
    pub cosines: Vec<f32>,
}

#[derive(Clone)]
pub(crate) struct Candidate {
    pub excerpt: Excerpt,
    /// Its BM25 score as a share of the best.
    keywords: f32,
    pub rerank: Option<f32>,
    /// Whether it belongs to a provision that the question names.
    pub is_named: bool,
    /// Whether it is in a law, but in none of its numbered provisions.
    is_aside: bool,
    /// What the search ranks it by, once it has.
    pub score: f32,
}

impl Search {
    pub(super) fn run(snapshot: &Snapshot, query: &Query, vector: &[f32]) -> anyhow::Result<Self> {
        Self::with_probe(snapshot, query, snapshot.probe(vector)?)
    }

    pub(super) fn with_probe(snapshot: &Snapshot, query: &Query, probe: Probe) -> anyhow::Result<Self> {
        let mut hits =
            snapshot.search(&probe, &search_terms(&query.with_terms(), snapshot.language), SEARCHED)?;
        let mut cosines: Vec<f32> = hits.iter().map(|hit| hit.cosine).collect();
        cosines.sort_by(|a, b| b.total_cmp(a));

        let named = provision::named(&query.text);
        for hit in snapshot.provisions(&named, &probe)? {
            if !hits.iter().any(|found| found.is_same_passage(&hit)) {
                hits.push(hit);
            }
        }
        let best_bm25 = hits.iter().map(|hit| hit.bm25).fold(f32::MIN_POSITIVE, f32::max);
        let laws: HashSet<String> = hits
            .iter()
            .filter(|hit| hit.passage().provision().is_some())
            .map(|hit| hit.page.path.clone())
            .collect();
        let candidate = |hit: Hit| Candidate {
            // Few words of another language are in the documents, and those that are match by chance.
            keywords: hit.bm25 / best_bm25 * if query.is_foreign { 0.3 } else { 1.0 },
            rerank: None,
            is_named: hit.passage().provision().is_some_and(|number| named.contains(&number)),
            is_aside: laws.contains(&hit.page.path) && hit.passage().provision().is_none(),
            score: 0.0,
            excerpt: Excerpt::of(hit),
        };
        let candidates =
            hits.into_iter().map(candidate).filter(|candidate| !candidate.excerpt.units.is_empty());
        Ok(Self { query: query.clone(), probe, candidates: candidates.collect(), cosines })
    }

    pub(super) fn finds_near(&self, hit: &Hit) -> bool {
        let own = self.candidates.iter().find(|candidate| candidate.excerpt.hit.is_same_passage(hit));
        own.is_some_and(|own| own.is_named || self.probe.is_near(own.excerpt.hit.cosine))
    }

    /// Best first.
    pub(super) fn ranked(&self) -> Vec<Candidate> {
        let mut candidates = self.candidates.clone();
        let date = |candidate: &Candidate| Some(candidate.excerpt.hit.page.provenance?.date);
        let newest = candidates.iter().filter_map(date).max();
        for candidate in &mut candidates {
            let age = newest.zip(date(candidate)).and_then(|(newest, own)| newest.duration_since(own).ok());
            candidate.score = candidate.excerpt.hit.z_score
                + KEYWORD_WEIGHT * candidate.keywords
                + NAMED_BONUS * f32::from(candidate.is_named)
                - ASIDE_PENALTY * f32::from(candidate.is_aside)
                - AGE_PENALTY * age.unwrap_or_default().div_duration_f32(YEAR).min(MOST_YEARS);
        }
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        candidates
    }
}
