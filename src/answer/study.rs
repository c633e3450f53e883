//! Reads the best passages closely, to tell how likely each of their units is to hold the answer.

use std::collections::BTreeSet;

use super::retrieve::Candidate;
use super::weights::Weights;
use super::{Evidence, Excerpt, long_code};
use crate::document::{Unit, Window, plain_text};
use crate::index::{KeyTerms, Snapshot};
use crate::models::{Inference, Models, Span, cosine};

const STUDIED: usize = 8;
/// By the reader and the entailment model, which are the slowest.
const READ: usize = 2;
/// The entailment model judges this much of a passage about as well as the whole, and far sooner.
const GIST_CHARS: usize = 150;
/// Under this margin the reader's span is a guess.
const READER_FLOOR: f32 = -3.0;
/// What a passage that was not read is taken to have.
const USUAL_BEARING: f32 = -2.5;
/// Without a matcher, a window's lead stands in for its likeness at this rate.
const LIKENESS_OF_A_LEAD: f32 = 0.25;

pub(super) struct Studied<'a> {
    pub candidate: &'a Candidate,
    /// With long code cut to the part that matters.
    pub excerpt: Excerpt,
    /// One for each unit.
    pub windows: Vec<Weighed>,
    /// The reader's margin, and the unit where its span starts.
    pub span: Option<(f32, usize)>,
    /// What the passage says of the question, taken as a statement. One that answers it is seldom neutral.
    pub bearing: Option<Inference>,
    /// That this passage holds the answer, if any does.
    pub chance: f32,
}

pub(super) struct Weighed {
    pub window: Window,
    /// Ten times the matcher's cosine with the question.
    pub likeness: f32,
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
    let weights = Weights::of(snapshot.language);
    let candidates = evidence.candidates.iter().take(STUDIED).enumerate();
    let mut passages: Vec<_> = candidates
        .map(|(position, candidate)| Studied::new(position, candidate, snapshot, key_terms))
        .collect();
    let texts: Vec<String> = passages
        .iter()
        .flat_map(|passage| passage.windows.iter().map(|weighed| passage.text_of(&weighed.window)))
        .collect();
    let measured = texts.iter().zip(likenesses(models, evidence, &texts)?);
    for (weighed, (text, likeness)) in
        passages.iter_mut().flat_map(|passage| &mut passage.windows).zip(measured)
    {
        (weighed.likeness, weighed.coverage) = (likeness, key_terms.coverage(text));
    }
    passages.sort_by(|a, b| b.log_odds(weights).total_cmp(&a.log_odds(weights)));

    let question = &evidence.question.text;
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
            passage.bearing = Some(inference);
        }
    }
    let chances = softmax(passages.iter().map(|passage| passage.log_odds(weights)));
    for (passage, chance) in passages.iter_mut().zip(chances) {
        passage.share_out(chance, weights);
    }
    passages.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    Ok(passages)
}

fn likenesses(models: &Models, evidence: &Evidence, texts: &[String]) -> anyhow::Result<Vec<f32>> {
    let Some(matcher) = &models.matcher else {
        let vectors = models.embedding.documents(texts)?;
        return Ok(vectors.iter().map(|vector| LIKENESS_OF_A_LEAD * evidence.probe.lead(vector)).collect());
    };
    let vectors = matcher.embed(&[&[evidence.question.query()], texts].concat())?;
    Ok(vectors.iter().skip(1).map(|vector| 10.0 * cosine(&vectors[0], vector)).collect())
}

impl<'a> Studied<'a> {
    fn new(position: usize, candidate: &'a Candidate, snapshot: &Snapshot, key_terms: &KeyTerms) -> Self {
        let units: Vec<Unit> =
            candidate.excerpt.units.iter().map(|unit| long_code::shortened(unit, key_terms)).collect();
        let windows = (0..units.len()).map(|at| Window::around(position, &units, at, snapshot.language));
        Self {
            candidate,
            windows: windows
                .map(|window| Weighed { window, likeness: 0.0, coverage: 0.0, chance: 0.0 })
                .collect(),
            excerpt: Excerpt { hit: candidate.excerpt.hit.clone(), units },
            span: None,
            bearing: None,
            chance: 0.0,
        }
    }

    fn text_of(&self, window: &Window) -> String {
        format!("{}: {}", self.excerpt.hit.topic(), plain_text(&window.select(&self.excerpt.units)))
    }

    fn likeness(&self) -> f32 {
        self.windows.iter().map(|weighed| weighed.likeness).fold(f32::MIN, f32::max)
    }

    /// The windows that are most like the question, until they are long enough.
    fn gist(&self) -> Excerpt {
        let mut windows: Vec<&Weighed> = self.windows.iter().collect();
        windows.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
        let (units, mut kept) = (&self.excerpt.units, BTreeSet::<usize>::new());
        for weighed in windows {
            kept.extend(&weighed.window.units);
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
        weights.search * self.candidate.score(weights)
            + weights.likeness * self.likeness()
            + weights.length * (chars as f32 + 30.0).ln()
            + weights.reader * self.belief()
            + weights.bearing * self.bearing.map_or(0.0, |inference| inference.support - USUAL_BEARING)
    }

    fn share_out(&mut self, chance: f32, weights: &Weights) {
        let log_odds =
            self.windows.iter().zip(&self.excerpt.units).enumerate().map(|(at, (weighed, unit))| {
                let holds_span = self.span.is_some_and(|(_, unit)| unit == at);
                weights.window_likeness * weighed.likeness
                    + weights.window_coverage * weighed.coverage
                    + weights.window_length * (unit.chars() as f32 + 10.0).ln()
                    + weights.window_first * f32::from(at == 0)
                    + weights.window_code * f32::from(unit.is_code())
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
