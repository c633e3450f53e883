//! Hybrid search, then reranking.

use std::collections::HashSet;

use super::weights::Weights;
use super::{Excerpt, Question};
use crate::document::provision;
use crate::index::{Hit, Probe, Snapshot, search_terms};
use crate::models::Models;

const SEARCHED: usize = 60;
/// Puts the provision that a question names ahead of those that only refer to it.
const NAMED_BONUS: f32 = 12.0;
/// A law's preamble and transitional rules have the words of its articles, and seldom the answer.
const ASIDE_PENALTY: f32 = 3.0;

/// What the documents hold on a question or a claim.
pub(crate) struct Evidence {
    pub question: Question,
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// Of the nearest passages, highest first.
    pub cosines: Vec<f32>,
    pub(super) probe: Probe,
}

pub(crate) struct Candidate {
    pub excerpt: Excerpt,
    /// Its BM25 score as a share of the best.
    pub(super) keywords: f32,
    pub(super) rerank: Option<f32>,
    /// Whether it belongs to a provision that the question names.
    pub(super) is_named: bool,
    /// Whether it is in a law, but in none of its numbered provisions.
    is_aside: bool,
}

/// `reranked` is how many candidates are kept. The reranker's time grows with it.
pub(crate) fn retrieve(
    snapshot: &Snapshot,
    models: &Models,
    question: Question,
    reranked: usize,
) -> anyhow::Result<Evidence> {
    let query = question.query();
    let probe = snapshot.probe(&models.embedding.query(&query)?)?;
    let mut hits = snapshot.search(&probe, &search_terms(&query, snapshot.language), SEARCHED)?;
    let mut cosines: Vec<f32> = hits.iter().map(|hit| hit.cosine).collect();
    cosines.sort_by(|a, b| b.total_cmp(a));

    let named = provision::named(&question.text);
    for hit in snapshot.provisions(&named, &probe)? {
        if !hits.iter().any(|found| found.shares_section_with(&hit) && found.position == hit.position) {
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
        keywords: hit.bm25 / best_bm25 * if question.is_foreign { 0.3 } else { 1.0 },
        rerank: None,
        is_named: hit.passage().provision().is_some_and(|number| named.contains(&number)),
        is_aside: laws.contains(&hit.page.path) && hit.passage().provision().is_none(),
        excerpt: Excerpt::of(hit),
    };
    let mut candidates: Vec<_> =
        hits.into_iter().map(candidate).filter(|candidate| !candidate.excerpt.units.is_empty()).collect();
    let weights = Weights::of(snapshot.language);
    let best_first = |a: &Candidate, b: &Candidate| b.score(weights).total_cmp(&a.score(weights));
    candidates.sort_by(best_first);
    candidates.truncate(reranked);
    if let Some(reranker) = &models.reranker {
        let texts: Vec<String> = candidates.iter().map(|candidate| candidate.excerpt.with_topic()).collect();
        for (candidate, logit) in candidates.iter_mut().zip(reranker.score(&query, &texts)?) {
            candidate.rerank = Some(logit);
        }
        candidates.sort_by(best_first);
    }
    Ok(Evidence { question, candidates, cosines, probe })
}

impl Candidate {
    /// The reranker is blended in: by itself it orders passages no better than the search does.
    pub(super) fn score(&self, weights: &Weights) -> f32 {
        let found = self.excerpt.hit.lead + weights.keywords * self.keywords;
        found + weights.rerank * self.rerank.unwrap_or(0.0) + NAMED_BONUS * f32::from(self.is_named)
            - ASIDE_PENALTY * f32::from(self.is_aside)
    }
}

impl Evidence {
    /// Takes in the candidates of another search, rank by rank with its own.
    pub(crate) fn interleave(&mut self, other: Vec<Candidate>) {
        let ranked = |candidates: Vec<Candidate>| candidates.into_iter().enumerate();
        let mut all: Vec<_> = ranked(other).chain(ranked(std::mem::take(&mut self.candidates))).collect();
        all.sort_by_key(|(rank, _)| *rank);
        self.candidates = all.into_iter().map(|(_, candidate)| candidate).collect();
    }
}
