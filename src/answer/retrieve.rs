//! Hybrid search, then reranking.

use super::injection::without_orders;
use super::{Excerpt, Question};
use crate::document::plain_text;
use crate::index::{Snapshot, terms};
use crate::locale::Language;
use crate::models::Models;

const SEARCHED: usize = 60;
const RERANKED: usize = 20;

/// What the documents hold on a question or a claim.
pub(crate) struct Evidence {
    pub question: Question,
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// Of the nearest passages, highest first.
    pub cosines: Vec<f32>,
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

pub(crate) struct Candidate {
    pub excerpt: Excerpt,
    pub score: f32,
}

pub(crate) fn retrieve(snapshot: &Snapshot, models: &Models, asked: Question) -> anyhow::Result<Evidence> {
    let question = &asked.text;
    let hits =
        snapshot.search(&models.embedding.query(question)?, &terms(question, snapshot.language), SEARCHED)?;
    let mut cosines: Vec<f32> = hits.iter().map(|hit| hit.cosine).collect();
    cosines.sort_by(|a, b| b.total_cmp(a));
    let keyword_weight = if snapshot.language == Language::English { 0.06 } else { 0.3 };
    let scored = |hit: crate::index::Hit| Candidate {
        score: 10.0 * hit.cosine + keyword_weight * hit.bm25,
        excerpt: Excerpt { units: without_orders(&hit.passage().units), hit },
    };
    let mut candidates: Vec<_> =
        hits.into_iter().map(scored).filter(|candidate| !candidate.excerpt.units.is_empty()).collect();
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    candidates.truncate(RERANKED);
    if let Some(reranker) = &models.reranker {
        let text = |Candidate { excerpt, .. }: &Candidate| {
            format!("{}\n{}", excerpt.hit.heading(), plain_text(&excerpt.units))
        };
        let logits = reranker.score(question, &candidates.iter().map(text).collect::<Vec<_>>())?;
        for (candidate, logit) in candidates.iter_mut().zip(logits) {
            candidate.score += 0.4 * logit;
        }
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    }
    Ok(Evidence { question: asked, candidates, cosines })
}
