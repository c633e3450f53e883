//! Reads the best passages closely, to tell how likely each of their units is to hold the answer.

use std::collections::BTreeSet;

use super::weights::Weights;
use crate::document::{Unit, Window, plain_text};
use crate::index::{KeyTerms, Snapshot};
use crate::models::{Inference, Models, Span, cosine};
use crate::retrieve::{Candidate, Excerpt, Ranking, shortened};

const SCORED: usize = 8;
const CODE_CHARS: usize = 500;
/// By the reader and the entailment model, which are the slowest.
const READ: usize = 2;
/// The entailment model judges this much of a passage about as well as the whole, and far sooner.
const GIST_CHARS: usize = 150;
/// Under this margin the reader's span is a guess.
const READER_FLOOR: f32 = -3.0;
/// What a passage that was not read is taken to have.
const USUAL_SUPPORT: f32 = -2.5;
/// Without a matcher, a window's z-score stands in for its similarity at this rate.
const SIMILARITY_OF_A_Z_SCORE: f32 = 0.25;

pub(super) struct ScoredPassage<'a> {
    pub candidate: &'a Candidate,
    /// With long code cut to the part that matters.
    pub excerpt: Excerpt,
    /// One for each unit.
    pub windows: Vec<ScoredWindow>,
    /// The reader's margin, and the unit where its span starts.
    pub span: Option<(f32, usize)>,
    /// What the passage says of the question, taken as a statement. One that answers it is seldom neutral.
    pub inference: Option<Inference>,
    /// That this passage holds the answer, if any does.
    pub chance: f32,
}

pub(super) struct ScoredWindow {
    pub window: Window,
    /// Ten times the matcher's cosine with the question.
    pub similarity: f32,
    pub coverage: f32,
    /// That the window's own unit holds the answer, if any does.
    pub chance: f32,
}

/// The likeliest passage comes first.
pub(super) fn select<'a>(
    snapshot: &Snapshot,
    models: &Models,
    ranking: &'a Ranking<'a>,
    key_terms: &KeyTerms,
) -> anyhow::Result<Vec<ScoredPassage<'a>>> {
    let weights = Weights::of(snapshot.language);
    let candidates = ranking.candidates.iter().take(SCORED).enumerate();
    let mut passages: Vec<_> = candidates
        .map(|(position, candidate)| ScoredPassage::new(position, candidate, snapshot, key_terms))
        .collect();
    let texts: Vec<String> = passages
        .iter()
        .flat_map(|passage| passage.windows.iter().map(|scored| passage.text_of(&scored.window)))
        .collect();
    let measured = texts.iter().zip(similarities(models, ranking, &texts)?);
    for (scored, (text, similarity)) in
        passages.iter_mut().flat_map(|passage| &mut passage.windows).zip(measured)
    {
        (scored.similarity, scored.coverage) = (similarity, key_terms.coverage(text));
    }
    passages.sort_by(|a, b| b.log_odds(weights).total_cmp(&a.log_odds(weights)));

    let question = &ranking.question.text;
    if let Some(reader) = &models.reader {
        let texts: Vec<String> =
            passages.iter().take(READ).map(|passage| passage.excerpt.with_topic()).collect();
        for (passage, span) in passages.iter_mut().zip(reader.read(question, &texts)?) {
            passage.span = Some((span.margin, passage.unit_at(&span)));
        }
    }
    if let Some(entailment) = &models.entailment {
        let texts: Vec<String> =
            passages.iter().take(READ).map(|passage| passage.gist().with_topic()).collect();
        for (passage, inference) in passages.iter_mut().zip(entailment.infer(&texts, question)?) {
            passage.inference = Some(inference);
        }
    }
    let chances = softmax(passages.iter().map(|passage| passage.log_odds(weights)));
    for (passage, chance) in passages.iter_mut().zip(chances) {
        passage.share_out(chance, weights);
    }
    passages.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    Ok(passages)
}

fn similarities(models: &Models, ranking: &Ranking, texts: &[String]) -> anyhow::Result<Vec<f32>> {
    let Some(matcher) = &models.matcher else {
        let vectors = models.embedding.documents(texts)?;
        return Ok(vectors
            .iter()
            .map(|vector| SIMILARITY_OF_A_Z_SCORE * ranking.probe.z_score(vector))
            .collect());
    };
    let vectors = matcher.embed(&[&[ranking.question.with_terms()], texts].concat())?;
    Ok(vectors.iter().skip(1).map(|vector| 10.0 * cosine(&vectors[0], vector)).collect())
}

impl<'a> ScoredPassage<'a> {
    fn new(position: usize, candidate: &'a Candidate, snapshot: &Snapshot, key_terms: &KeyTerms) -> Self {
        let units: Vec<Unit> =
            candidate.excerpt.units.iter().map(|unit| shortened(unit, key_terms, CODE_CHARS)).collect();
        let windows = (0..units.len()).map(|at| Window::around(position, &units, at, snapshot.language));
        Self {
            candidate,
            windows: windows
                .map(|window| ScoredWindow { window, similarity: 0.0, coverage: 0.0, chance: 0.0 })
                .collect(),
            excerpt: Excerpt { hit: candidate.excerpt.hit.clone(), units },
            span: None,
            inference: None,
            chance: 0.0,
        }
    }

    fn text_of(&self, window: &Window) -> String {
        format!("{}: {}", self.excerpt.hit.topic(), plain_text(&window.select(&self.excerpt.units)))
    }

    fn similarity(&self) -> f32 {
        self.windows.iter().map(|scored| scored.similarity).fold(f32::MIN, f32::max)
    }

    /// The windows that are most like the question, until they are long enough.
    fn gist(&self) -> Excerpt {
        let mut windows: Vec<&ScoredWindow> = self.windows.iter().collect();
        windows.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        let (units, mut kept) = (&self.excerpt.units, BTreeSet::<usize>::new());
        for scored in windows {
            kept.extend(&scored.window.units);
            if kept.iter().map(|&at| units[at].chars()).sum::<usize>() >= GIST_CHARS {
                break;
            }
        }
        Excerpt {
            hit: self.excerpt.hit.clone(),
            units: kept.into_iter().map(|at| units[at].clone()).collect(),
        }
    }

    fn unit_at(&self, span: &Span) -> usize {
        let (units, start) =
            (&self.excerpt.units, span.bytes.start.saturating_sub(self.excerpt.hit.topic().len() + 1));
        (0..units.len()).find(|&at| plain_text(&units[..=at]).len() > start).unwrap_or(0)
    }

    /// How far the reader believes in its span, from 0 up.
    fn belief(&self) -> f32 {
        self.span.map_or(0.0, |(margin, _)| (margin - READER_FLOOR).max(0.0))
    }

    fn log_odds(&self, weights: &Weights) -> f32 {
        let chars: usize = self.excerpt.units.iter().map(Unit::chars).sum();
        weights.search * self.candidate.score
            + weights.similarity * self.similarity()
            + weights.length * (chars as f32 + 30.0).ln()
            + weights.reader * self.belief()
            + weights.entailment * self.inference.map_or(0.0, |inference| inference.support - USUAL_SUPPORT)
    }

    fn share_out(&mut self, chance: f32, weights: &Weights) {
        let log_odds =
            self.windows.iter().zip(&self.excerpt.units).enumerate().map(|(at, (scored, unit))| {
                let holds_span = self.span.is_some_and(|(_, unit)| unit == at);
                weights.window_similarity * scored.similarity
                    + weights.window_coverage * scored.coverage
                    + weights.window_length * (unit.chars() as f32 + 10.0).ln()
                    + weights.window_first * f32::from(at == 0)
                    + weights.window_code * f32::from(unit.is_code())
                    + weights.window_span * f32::from(holds_span) * (1.0 + self.belief()).ln()
            });
        let shares = softmax(log_odds);
        for (scored, share) in self.windows.iter_mut().zip(shares) {
            scored.chance = chance * share;
        }
        self.chance = chance;
    }
}

fn softmax(log_odds: impl Iterator<Item = f32>) -> Vec<f32> {
    let log_odds: Vec<f32> = log_odds.collect();
    let highest = log_odds.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = log_odds.iter().map(|value| (value - highest).exp()).sum();
    log_odds.iter().map(|value| (value - highest).exp() / total).collect()
}
