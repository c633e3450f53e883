//! Finds a checker's quotation in the passages. One that we can't find counts for nothing.

use std::sync::LazyLock;

use regex::Regex;

use super::Premise;
use crate::document::Window;
use crate::index::fold;

/// Anything shorter is found in any passage.
const FEWEST_WORDS: usize = 2;
const FEWEST_BYTES: usize = 10;

/// An omission, or the number of a list item, which is no part of its text.
static GAP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"…|\.\.\.|(?m:^\s*[0-9]+\. )").expect("a valid pattern"));

/// The units that hold it word for word, in the first of `order` that does. Only case, accents and
/// punctuation may differ.
pub(super) fn locate(quotation: &str, premises: &[Premise], order: &[usize]) -> Option<Window> {
    let pieces: Vec<Vec<String>> =
        GAP.split(quotation).map(words).filter(|piece| !piece.is_empty()).collect();
    if pieces.iter().all(|piece| piece.len() < FEWEST_WORDS) || pieces.concat().concat().len() < FEWEST_BYTES
    {
        return None;
    }
    order.iter().find_map(|&passage| {
        let Premise { heading, units, .. } = &premises[passage];
        let texts =
            std::iter::once((units.len(), heading)).chain(units.iter().map(|unit| &unit.text).enumerate());
        let placed: Vec<(usize, String)> =
            texts.flat_map(|(at, text)| words(text).into_iter().map(move |word| (at, word))).collect();
        let mut window = Window { passage, units: Default::default() };
        for piece in &pieces {
            let found = placed.windows(piece.len()).find(|run| run.iter().map(|(_, word)| word).eq(piece))?;
            window.units.extend(found.iter().map(|(at, _)| *at).filter(|at| *at < units.len()));
        }
        // A heading may lead into a quotation, but states nothing by itself.
        (!window.units.is_empty()).then_some(window)
    })
}

/// In a script without spaces, each character is a word.
fn words(text: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}\p{M}\p{N}--\p{Han}--\p{Hiragana}--\p{Katakana}--\p{Thai}]+")
            .expect("a valid pattern")
    });
    WORD.find_iter(text).map(|word| fold(word.as_str())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::units_of;
    use crate::ingest::markdown_blocks;

    #[test]
    fn a_quotation_is_found_only_word_for_word() {
        let page = "Boats must book. The fee is `3` euros a night.\n\n1. Call ahead.\n2. Pay there.\n\n船は予約が必要です。";
        let units = units_of(&markdown_blocks(page));
        let premises = [Premise {
            heading: "Harbour rules".into(),
            topic: String::new(),
            units: &units,
            is_dated: false,
        }];
        let found = |quotation| locate(quotation, &premises, &[0]).map(|window| Vec::from_iter(window.units));
        assert_eq!(found("the fee is 3 euros"), Some(vec![1]));
        assert_eq!(found("Boats must book … a night"), Some(vec![0, 1]));
        assert_eq!(found("1. Call ahead.\n2. Pay there."), Some(vec![2, 3]));
        assert_eq!(found("予約が必要"), Some(vec![4]));
        for unfounded in [
            "The fee is 4 euros",
            "The fee",
            "Harbour rules",
            "",
            "Boats must book a night",
            "Boats must book … never",
        ] {
            assert_eq!(found(unfounded), None, "{unfounded}");
        }
    }
}
