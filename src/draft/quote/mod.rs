//! Drafts by quoting the documents' own words: the units likeliest to hold the answer, for their length.

mod select;
mod signals;
mod weights;

use std::collections::BTreeSet;

use super::{Draft, Statement};
use crate::confidence::Signals;
use crate::document::{Kind, Unit};
use crate::index::Snapshot;
use crate::models::Models;
use crate::retrieve::{Excerpt, Ranking};
use select::{ScoredPassage, select};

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
struct Selection<'a> {
    passage: &'a ScoredPassage<'a>,
    units: BTreeSet<usize>,
}

pub(crate) fn quote(snapshot: &Snapshot, models: &Models, ranking: &Ranking) -> anyhow::Result<Quotation> {
    let key_terms = snapshot.key_terms(&ranking.question.with_terms());
    let passages = select(snapshot, models, ranking, &key_terms)?;
    let selections = choose(&passages);
    let signals = signals::of(snapshot, models, ranking, &key_terms, &passages, &selections);
    let is_lookup = ranking.question.only_names_a_provision(snapshot)
        && passages.first().is_some_and(|passage| passage.candidate.is_named);
    Ok(Quotation { draft: draft(&selections), signals, is_lookup })
}

/// Raises the price of a character until what is worth it fits. The likeliest passage is always quoted.
fn choose<'a>(passages: &'a [ScoredPassage]) -> Vec<Selection<'a>> {
    let options: Vec<Vec<Selection>> = passages.iter().map(selections_of).collect();
    let mut price = PRICE_OF_A_CHAR;
    loop {
        let best = options.iter().filter_map(|selections| {
            selections.iter().max_by(|a, b| a.worth(price).total_cmp(&b.worth(price)))
        });
        let worthwhile = best.enumerate().filter(|(rank, selection)| {
            *rank == 0 || (selection.worth(price) > 0.0 && selection.chance() >= LEAST_CHANCE)
        });
        let chosen: Vec<Selection> = worthwhile
            .take(MOST_PASSAGES)
            .map(|(_, selection)| Selection { passage: selection.passage, units: selection.units.clone() })
            .collect();
        if draft(&chosen).text().chars().count() <= MOST_CHARS || price > 1.0 {
            return chosen;
        }
        price *= 1.1;
    }
}

/// Every run of units, with whatever they lean on.
fn selections_of<'a>(passage: &'a ScoredPassage) -> Vec<Selection<'a>> {
    let mut selections = Vec::new();
    for start in 0..passage.windows.len() {
        let mut units = BTreeSet::new();
        for scored in &passage.windows[start..] {
            units.extend(&scored.window.units);
            selections.push(Selection { passage, units: units.clone() });
        }
    }
    selections
}

impl Selection<'_> {
    fn chance(&self) -> f32 {
        self.units.iter().map(|&at| self.passage.windows[at].chance).sum()
    }

    fn worth(&self, price: f32) -> f32 {
        let chars: usize = self.units.iter().map(|&at| self.passage.excerpt.units[at].chars()).sum();
        self.chance() - price * (chars + CHARS_OF_A_PASSAGE) as f32
    }

    /// A sentence that has lost the one before it opens a paragraph of its own.
    fn units(&self) -> impl Iterator<Item = Unit> {
        self.units.iter().map(|&at| {
            let Unit { kind, text } = self.passage.excerpt.units[at].clone();
            let is_parted = kind == Kind::Sentence
                && !at.checked_sub(1).is_some_and(|before| self.units.contains(&before));
            Unit { kind: if is_parted { Kind::Paragraph } else { kind }, text }
        })
    }
}

/// Selections from one section become one source, in the order that they stand in.
fn draft(selections: &[Selection]) -> Draft {
    let mut draft = Draft::default();
    for first in selections {
        let hit = &first.passage.excerpt.hit;
        if draft.sources.iter().any(|source| source.hit.shares_section_with(hit)) {
            continue;
        }
        let mut together: Vec<&Selection> = selections
            .iter()
            .filter(|selection| selection.passage.excerpt.hit.shares_section_with(hit))
            .collect();
        together.sort_by_key(|selection| selection.passage.excerpt.hit.position);
        let units: Vec<Unit> = together.into_iter().flat_map(Selection::units).collect();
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
