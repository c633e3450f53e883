//! Drafts by quoting the documents' own words: the units likeliest to hold the answer, for their length.

use std::collections::BTreeSet;

use super::study::{Studied, study};
use super::{Draft, Evidence, Excerpt, Statement, signals};
use crate::confidence::Signals;
use crate::document::{Kind, Unit};
use crate::index::Snapshot;
use crate::models::Models;

const MOST_CHARS: usize = 1200;
const MOST_PASSAGES: usize = 3;
/// The chance of holding the answer that a character must add, to be worth reading.
const PRICE_OF_A_CHAR: f32 = 0.000_06;
/// Turning to another passage costs the reader as much as this many characters.
const CHARS_OF_A_PASSAGE: usize = 40;
/// Under this, a passage is beside the point however short it is.
const LEAST_CHANCE: f32 = 0.025;

pub(crate) struct Quotation {
    pub draft: Draft,
    pub signals: Signals,
    /// Whether the question asks for nothing but a provision by its number, and this is that provision.
    pub is_lookup: bool,
}

/// Units of one passage that read well together.
pub(super) struct Cut<'a> {
    pub passage: &'a Studied<'a>,
    pub units: BTreeSet<usize>,
}

pub(crate) fn quote(snapshot: &Snapshot, models: &Models, evidence: &Evidence) -> anyhow::Result<Quotation> {
    let key_terms = snapshot.key_terms(&evidence.question.query());
    let passages = study(snapshot, models, evidence, &key_terms)?;
    let cuts = choose(&passages);
    let signals = signals::of(snapshot, models, evidence, &key_terms, &passages, &cuts);
    let is_lookup = evidence.question.only_names_a_provision(snapshot)
        && passages.first().is_some_and(|passage| passage.candidate.is_named);
    Ok(Quotation { draft: draft(&cuts), signals, is_lookup })
}

/// Raises the price of a character until what is worth it fits. The likeliest passage is always quoted.
fn choose<'a>(passages: &'a [Studied]) -> Vec<Cut<'a>> {
    let options: Vec<Vec<Cut>> = passages.iter().map(cuts_of).collect();
    let mut price = PRICE_OF_A_CHAR;
    loop {
        let best = options
            .iter()
            .filter_map(|cuts| cuts.iter().max_by(|a, b| a.worth(price).total_cmp(&b.worth(price))));
        let worthwhile = best
            .enumerate()
            .filter(|(rank, cut)| *rank == 0 || (cut.worth(price) > 0.0 && cut.chance() >= LEAST_CHANCE));
        let chosen: Vec<Cut> = worthwhile
            .take(MOST_PASSAGES)
            .map(|(_, cut)| Cut { passage: cut.passage, units: cut.units.clone() })
            .collect();
        if draft(&chosen).text().chars().count() <= MOST_CHARS || price > 1.0 {
            return chosen;
        }
        price *= 1.1;
    }
}

/// Every run of units, with whatever they lean on.
fn cuts_of<'a>(passage: &'a Studied) -> Vec<Cut<'a>> {
    let mut cuts = Vec::new();
    for start in 0..passage.windows.len() {
        let mut units = BTreeSet::new();
        for weighed in &passage.windows[start..] {
            units.extend(&weighed.window.units);
            cuts.push(Cut { passage, units: units.clone() });
        }
    }
    cuts
}

impl Cut<'_> {
    pub(super) fn chance(&self) -> f32 {
        self.units.iter().map(|&at| self.passage.windows[at].chance).sum()
    }

    fn worth(&self, price: f32) -> f32 {
        let chars: usize = self.units.iter().map(|&at| self.passage.excerpt.units[at].chars()).sum();
        self.chance() - price * (chars + CHARS_OF_A_PASSAGE) as f32
    }

    /// A sentence that has lost the one before it opens a paragraph of its own.
    pub(super) fn select(&self) -> impl Iterator<Item = Unit> {
        self.units.iter().map(|&at| {
            let Unit { kind, text } = self.passage.excerpt.units[at].clone();
            let is_parted = kind == Kind::Sentence
                && !at.checked_sub(1).is_some_and(|before| self.units.contains(&before));
            Unit { kind: if is_parted { Kind::Paragraph } else { kind }, text }
        })
    }
}

/// Cuts from one section become one source, in the order that they stand in.
fn draft(cuts: &[Cut]) -> Draft {
    let mut draft = Draft::default();
    for first in cuts {
        let hit = &first.passage.excerpt.hit;
        if draft.sources.iter().any(|source| source.hit.shares_section_with(hit)) {
            continue;
        }
        let mut together: Vec<&Cut> =
            cuts.iter().filter(|cut| cut.passage.excerpt.hit.shares_section_with(hit)).collect();
        together.sort_by_key(|cut| cut.passage.excerpt.hit.position);
        let units: Vec<Unit> = together.into_iter().flat_map(Cut::select).collect();
        let (last, number) = (units.len() - 1, draft.sources.len() + 1);
        let statement = |(at, unit): (usize, &Unit)| Statement {
            unit: unit.clone(),
            citations: Vec::from_iter((at == last).then_some(number)),
        };
        draft.statements.extend(units.iter().enumerate().map(statement));
        draft.sources.push(Excerpt { hit: hit.clone(), units });
    }
    draft
}
