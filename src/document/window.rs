//! Short windows of a passage, each able to stand alone as a quotation or a premise.

use std::collections::BTreeSet;

use super::{Kind, Unit};
use crate::locale::Language;

/// Some units of one passage.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Window {
    pub passage: usize,
    pub units: BTreeSet<usize>,
}

impl Window {
    /// The unit with what it leans on: its label, its list's lead-in, the sentence that its pronoun
    /// points at, or the code that it introduces.
    pub(crate) fn around(passage: usize, units: &[Unit], at: usize, language: Language) -> Self {
        let mut window = BTreeSet::from([at]);
        let opening = (0..=at).rev().find(|&earlier| units[earlier].kind != Kind::Sentence).unwrap_or(0);
        let is_listed = |unit: &Unit| matches!(unit.kind, Kind::Item { .. } | Kind::Row);
        if is_listed(&units[opening]) {
            let list_start = (0..opening).rev().find(|&earlier| {
                !is_listed(&units[earlier])
                    && (units[earlier].kind != Kind::Sentence || units[earlier].text.ends_with(':'))
            });
            window.extend(list_start.filter(|&lead_in| units[lead_in].text.ends_with(':')));
            window.insert(opening);
        }
        window.extend((0..opening).rev().take_while(|&earlier| units[earlier].kind == Kind::Term));
        if at > 0 && (units[at].is_code() || language.lexicon().opens_with_pronoun(&units[at].text)) {
            window.insert(at - 1);
        }
        if units.get(at + 1).is_some_and(|next| units[at].introduces(next)) {
            window.insert(at + 1);
        }
        Self { passage, units: window }
    }

    pub(crate) fn select(&self, units: &[Unit]) -> Vec<Unit> {
        self.units.iter().map(|&at| units[at].clone()).collect()
    }
}
