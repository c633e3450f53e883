//! Reads the best passages closely, to tell how likely each of their units is to hold the answer.

use super::retrieve::Candidate;
use super::weights::Weights;
use super::{Evidence, Excerpt, long_code};
use crate::document::{Unit, Window, plain_text};
use crate::index::{KeyTerms, Snapshot};
use crate::models::{Models, Span};

const STUDIED: usize = 6;
/// The reader is the slowest model that a question meets.
const READ: usize = 3;
/// Under this margin the reader's span is a guess.
const READER_FLOOR: f32 = -3.0;

pub(super) struct Studied<'a> {
    pub candidate: &'a Candidate,
    /// With long code cut to the part that matters.
    pub excerpt: Excerpt,
    /// One for each unit.
    pub windows: Vec<Weighed>,
    /// The reader's margin, and the unit where its span starts.
    pub span: Option<(f32, usize)>,
    /// That this passage holds the answer, if any does.
    pub chance: f32,
}

pub(super) struct Weighed {
    pub window: Window,
    pub cosine: f32,
    pub lead: f32,
    pub coverage: f32,
    /// That the window's own unit holds the answer, if any does.
    pub chance: f32,
}

/// The likeliest passage comes first.
pub(super) fn study<'a>(
    snapshot: &Snapshot,
    models: &Models,
    evidence: &'a Evidence,
    key_terms: &KeyTerms,
) -> anyhow::Result<Vec<Studied<'a>>> {
    let mut passages = Vec::new();
    for (position, candidate) in evidence.candidates.iter().take(STUDIED).enumerate() {
        let units: Vec<Unit> =
            candidate.excerpt.units.iter().map(|unit| long_code::shortened(unit, key_terms)).collect();
        let windows = (0..units.len()).map(|at| Window::around(position, &units, at, snapshot.language));
        let windows = windows
            .map(|window| Weighed { window, cosine: 0.0, lead: 0.0, coverage: 0.0, chance: 0.0 })
            .collect();
        passages.push(Studied {
            candidate,
            excerpt: Excerpt { hit: candidate.excerpt.hit.clone(), units },
            windows,
            span: None,
            chance: 0.0,
        });
    }
    let texts: Vec<String> = passages
        .iter()
        .flat_map(|passage| passage.windows.iter().map(|weighed| passage.text_of(&weighed.window)))
        .collect();
    let vectors = models.embedding.documents(&texts)?;
    for (weighed, (text, vector)) in
        passages.iter_mut().flat_map(|passage| &mut passage.windows).zip(texts.iter().zip(vectors))
    {
        (weighed.cosine, weighed.lead) = (evidence.probe.cosine(&vector), evidence.probe.lead(&vector));
        weighed.coverage = key_terms.coverage(text);
    }
    if let Some(reader) = &models.reader {
        let texts: Vec<String> =
            passages.iter().take(READ).map(|passage| passage.excerpt.with_topic()).collect();
        for (passage, span) in passages.iter_mut().zip(reader.read(&evidence.question.text, &texts)?) {
            passage.span = Some((span.margin, passage.unit_at(&span)));
        }
    }
    let weights = Weights::of(snapshot.language);
    let chances = softmax(passages.iter().map(|passage| passage.log_odds(weights)));
    for (passage, chance) in passages.iter_mut().zip(chances) {
        passage.share_out(chance, weights);
    }
    passages.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    Ok(passages)
}

impl Studied<'_> {
    pub(super) fn text_of(&self, window: &Window) -> String {
        format!("{}: {}", self.excerpt.hit.topic(), plain_text(&window.select(&self.excerpt.units)))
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
        let best_window = self.windows.iter().map(|weighed| weighed.lead).fold(f32::MIN, f32::max);
        let chars: usize = self.excerpt.units.iter().map(Unit::chars).sum();
        weights.search * self.candidate.score(weights)
            + weights.best_window * best_window
            + weights.length * (chars as f32 + 30.0).ln()
            + weights.reader * self.belief()
    }

    fn share_out(&mut self, chance: f32, weights: &Weights) {
        let log_odds =
            self.windows.iter().zip(&self.excerpt.units).enumerate().map(|(at, (weighed, unit))| {
                let holds_span = self.span.is_some_and(|(_, unit)| unit == at);
                weights.window_lead * weighed.lead
                    + weights.window_coverage * weighed.coverage
                    + weights.window_length * (unit.chars() as f32 + 10.0).ln()
                    + weights.window_span * f32::from(holds_span) * (1.0 + self.belief()).ln()
            });
        let shares = softmax(log_odds);
        for (weighed, share) in self.windows.iter_mut().zip(shares) {
            weighed.chance = chance * share;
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
