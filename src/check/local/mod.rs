//! Measures with the local models what the evidence says of one statement.

mod finding;
mod signals;

use super::literals::Vocabulary;
use super::numbers::{Number, numbers, unstated};
use super::{Checker, Premise};
use crate::document::{Window, inline};
use crate::models::cosine;
pub(crate) use finding::Finding;
use finding::{Conflict, Reading};

const WINDOWS_RERANKED: usize = 6;
const WINDOWS_READ: usize = 3;
/// What a window's share of the statement's words, and the reranker's logit, add to its cosine.
const COVERAGE_WEIGHT: f32 = 0.5;
const RERANK_WEIGHT: f32 = 0.05;

impl Checker<'_> {
    /// `premises` come best first.
    pub(crate) fn examine(&self, statement: &str, premises: &[Premise]) -> anyhow::Result<Finding> {
        let (language, plain) = (self.snapshot.language, inline::without_backticks(statement));
        let claimed = numbers(&plain, language);
        let absent = Vocabulary::of(premises, "", language).absent(statement);
        let mut finding = Finding { absent, ..Finding::default() };
        let Some(entailment) = &self.models.entailment else { return Ok(finding) };

        finding.readings = self.most_relevant(&plain, premises)?;
        let Some(best) = finding.readings.first() else { return Ok(finding) };
        finding.conflict = conflict(&claimed, &numbers(&best.text, language), &best.window);
        let mut texts: Vec<String> = finding.readings.iter().map(|reading| reading.text.clone()).collect();
        // A statement often draws on several sentences, so they are also read as one.
        texts.push(joined(&finding.readings, premises));
        let inferences = entailment.infer(&texts, &plain)?;
        for (reading, inference) in finding.readings.iter_mut().zip(&inferences) {
            reading.inference = *inference;
        }
        finding.signals = signals::of(&finding, inferences[texts.len() - 1]);
        Ok(finding)
    }

    fn most_relevant(&self, statement: &str, premises: &[Premise]) -> anyhow::Result<Vec<Reading>> {
        let mut windows: Vec<Window> = Vec::new();
        for (passage, premise) in premises.iter().enumerate() {
            for at in 0..premise.units.len() {
                let window = Window::around(passage, premise.units, at, self.snapshot.language);
                if !windows.contains(&window) {
                    windows.push(window);
                }
            }
        }
        let texts: Vec<String> = windows.iter().map(|window| premises[window.passage].text(window)).collect();
        let (wanted, vectors) =
            (self.models.embedding.query(statement)?, self.models.embedding.documents(&texts)?);
        let key_terms = self.snapshot.key_terms(statement);
        let reading = |((window, text), vector): ((Window, String), Vec<f32>)| {
            let (cosine, coverage) = (cosine(&wanted, &vector), key_terms.coverage(&text));
            Reading {
                window,
                text,
                cosine,
                coverage,
                rerank: None,
                relevance: cosine + COVERAGE_WEIGHT * coverage,
                inference: Default::default(),
            }
        };
        let mut readings: Vec<Reading> = windows.into_iter().zip(texts).zip(vectors).map(reading).collect();
        keep_most_relevant(&mut readings, WINDOWS_RERANKED);
        if let Some(reranker) = &self.models.reranker {
            let texts: Vec<String> = readings.iter().map(|reading| reading.text.clone()).collect();
            for (reading, logit) in readings.iter_mut().zip(reranker.score(statement, &texts)?) {
                reading.rerank = Some(logit);
                reading.relevance += RERANK_WEIGHT * logit;
            }
        }
        keep_most_relevant(&mut readings, WINDOWS_READ);
        Ok(readings)
    }
}

fn keep_most_relevant(readings: &mut Vec<Reading>, count: usize) {
    readings.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
    readings.truncate(count);
}

/// The windows as one text, with each passage's units in their own order.
fn joined(readings: &[Reading], premises: &[Premise]) -> String {
    let mut merged: Vec<Window> = Vec::new();
    for Reading { window, .. } in readings {
        match merged.iter_mut().find(|other| other.passage == window.passage) {
            Some(other) => other.units.extend(&window.units),
            None => merged.push(window.clone()),
        }
    }
    merged.iter().map(|window| premises[window.passage].text(window)).collect::<Vec<_>>().join("\n")
}

/// Of the numbers that only one side has, the two that most surely count the same thing.
fn conflict(claimed: &[Number], stated: &[Number], window: &Window) -> Option<Conflict> {
    let pairs = unstated(claimed, stated)
        .flat_map(|number| unstated(stated, claimed).map(move |other| (number, other)));
    let (number, other) = pairs
        .filter(|(number, other)| number.kinship(other) > 0)
        .min_by_key(|(number, other)| std::cmp::Reverse(number.kinship(other)))?;
    Some(Conflict {
        claimed: number.written.clone(),
        documented: other.written.clone(),
        window: window.clone(),
    })
}
