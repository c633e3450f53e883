//! Drafts by quoting the documents' own words.

use super::{Draft, Evidence, Statement};
use crate::confidence::{Signals, signals};
use crate::document::{Kind, Unit};

const QUOTED_CHARS: usize = 1200;

pub(crate) struct Quotation {
    pub draft: Draft,
    pub signals: Signals,
}

pub(crate) fn quote(
    _: &crate::index::Snapshot,
    _: &crate::models::Models,
    evidence: &Evidence,
) -> anyhow::Result<Quotation> {
    let mut draft = Draft::default();
    let mut chars = 0;
    for candidate in evidence.candidates.iter().take(3) {
        let excerpt = &candidate.excerpt;
        chars += excerpt.units.iter().map(Unit::chars).sum::<usize>();
        if !draft.sources.is_empty()
            && (chars > QUOTED_CHARS || candidate.score < evidence.candidates[0].score - 1.5)
        {
            break;
        }
        draft.sources.push(excerpt.clone());
        for (position, unit) in excerpt.units.iter().enumerate() {
            let kind = if position == 0 && unit.kind == Kind::Sentence {
                Kind::Paragraph
            } else {
                unit.kind.clone()
            };
            let citations =
                if position + 1 == excerpt.units.len() { vec![draft.sources.len()] } else { Vec::new() };
            draft.statements.push(Statement { unit: Unit { kind, text: unit.text.clone() }, citations });
        }
    }
    Ok(Quotation { draft, signals: signals([("cosine", evidence.cosines.first().copied())]) })
}
