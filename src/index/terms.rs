//! Text to keyword terms, the same way for passages and for questions.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use unicode_normalization::char::is_combining_mark;

use super::fold;
use super::stemming::{StopWords, stems};
use crate::locale::Language;

const JOINERS: [char; 3] = ['-', '_', '.'];
const PIECE_CHARS: usize = 4;
/// Keeps a piece from matching a whole word.
const PIECE_MARK: char = '#';
const LONGEST_TERM_BYTES: usize = 80;

/// Stems without stop words, in order. An identifier such as `opt-level` gives itself and its parts.
pub(crate) fn terms(text: &str, language: Language) -> Vec<String> {
    let mut kept: Vec<Cow<str>> = Vec::new();
    for word in words(text) {
        if word.starts_with(is_unspaced) {
            kept.extend(pairs(word).into_iter().map(Cow::from));
            continue;
        }
        let parts = parts(word);
        if parts.len() > 1 {
            kept.push(word.replace('_', "-").into());
        }
        kept.extend(parts.into_iter().map(Cow::from));
    }
    let kept = kept.iter().map(Cow::as_ref).filter(|word| word.len() <= LONGEST_TERM_BYTES);
    stems(kept, language, StopWords::Dropped)
}

/// How many of its words are stop words of the language. Single letters are in too many to count.
pub(crate) fn stop_word_count(text: &str, language: Language) -> usize {
    words(text).filter(|word| word.len() > 1 && terms(word, language).is_empty()).count()
}

/// The stem of one word, be it a stop word or not.
pub(crate) fn stem(word: &str, language: Language) -> String {
    stems([word].into_iter(), language, StopWords::Kept).concat()
}

/// The terms, and outside English their overlapping pieces too. Those find a word inside a Norwegian
/// compound, and the forms of a Spanish word that the stemmer keeps apart.
pub(crate) fn search_terms(text: &str, language: Language) -> Vec<String> {
    let mut terms = terms(text, language);
    if language != Language::ENGLISH {
        let pieces: Vec<String> = terms.iter().flat_map(|term| pieces(term)).collect();
        terms.extend(pieces);
    }
    terms
}

fn pieces(term: &str) -> Vec<String> {
    let letters: Vec<char> = format!("_{term}_").chars().collect();
    letters
        .windows(PIECE_CHARS.min(letters.len()))
        .map(|piece| std::iter::once(&PIECE_MARK).chain(piece).collect())
        .collect()
}

/// The terms of a question or a statement, each weighed by how rare it is in the documents.
pub(crate) struct KeyTerms {
    rarities: BTreeMap<String, f32>,
    language: Language,
}

impl KeyTerms {
    pub(crate) fn new(rarities: BTreeMap<String, f32>, language: Language) -> Self {
        Self { rarities, language }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rarities.is_empty()
    }

    /// From 0 to 1: how much of their weight the text holds.
    pub(crate) fn coverage(&self, text: &str) -> f32 {
        let found: HashSet<String> = search_terms(text, self.language).into_iter().collect();
        self.share(|term| found.contains(term))
    }

    /// The same for those that the heading leaves open.
    pub(crate) fn coverage_under(&self, heading: &str, text: &str) -> f32 {
        let [settled, found] = [heading, text].map(|text| search_terms(text, self.language));
        let has = |terms: &[String], term: &str| terms.iter().any(|other| other == term);
        self.share(|term| has(&found, term) && !has(&settled, term))
    }

    fn share(&self, counts: impl Fn(&str) -> bool) -> f32 {
        let counted: f32 =
            self.rarities.iter().filter(|(term, _)| counts(term)).map(|(_, rarity)| rarity).sum();
        counted / self.rarities.values().sum::<f32>().max(f32::MIN_POSITIVE)
    }
}

/// Words and identifiers as they are written.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c) && !JOINERS.contains(&c));
    runs.flat_map(|run| split_where(run, |a, b| is_unspaced(a) != is_unspaced(b)))
        .map(|word| word.trim_matches(JOINERS))
        .filter(|word| !word.is_empty())
}

pub(crate) fn distinct_words(text: &str) -> HashSet<String> {
    words(text).map(fold).collect()
}

/// Whether both have at least this share of the words that either has.
pub(crate) fn are_alike(first: &HashSet<String>, second: &HashSet<String>, share: f32) -> bool {
    first.intersection(second).count() as f32 >= share * first.union(second).count() as f32
}

fn parts(word: &str) -> Vec<&str> {
    // The parts of 1.5 or § 3-5 would match any other number.
    if !word.contains(char::is_alphabetic) {
        return vec![word];
    }
    let pieces =
        word.split(JOINERS).flat_map(|piece| split_where(piece, |a, b| a.is_lowercase() && b.is_uppercase()));
    pieces.filter(|part| !part.is_empty()).collect()
}

fn split_where(text: &str, is_boundary: impl Fn(char, char) -> bool) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let boundary = rest.chars().zip(rest.char_indices().skip(1)).find(|&(a, (_, b))| is_boundary(a, b));
        let piece;
        (piece, rest) = rest.split_at(boundary.map_or(rest.len(), |(_, (at, _))| at));
        (!piece.is_empty()).then_some(piece)
    })
}

/// Chinese, Japanese, Thai and their like put no spaces between words, so each character and each pair
/// is a term.
fn pairs(run: &str) -> Vec<&str> {
    let bounds: Vec<usize> = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect();
    bounds.windows(2).chain(bounds.windows(3)).map(|span| &run[span[0]..span[span.len() - 1]]).collect()
}

fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{323af}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_matches_how_the_documents_write_it() {
        for (language, written, typed) in [
            (Language::ENGLISH, "Set `opt-level` here", "opt-level"),
            (Language::ENGLISH, "Set `opt-level` here", "levels"),
            (Language::ENGLISH, "Pass --no-deps.", "deps"),
            (Language::ENGLISH, "Call maxRetries", "retry"),
            (Language::ENGLISH, "我们的缓存目录很大", "缓存"),
            (Language::ENGLISH, "Cargoのキャッシュを削除します", "キャッシュ cargo"),
            (Language::SPANISH, "La indemnización por daños", "indemnizacion danos"),
            (Language::NORWEGIAN, "§ 3-5 om årlige vilkår", "3-5 vilkaar"),
        ] {
            let (written, typed) = (terms(written, language), terms(typed, language));
            assert!(
                !typed.is_empty() && typed.iter().all(|term| written.contains(term)),
                "{typed:?} in {written:?}"
            );
        }
    }

    #[test]
    fn a_norwegian_word_is_partly_found_inside_a_compound() {
        let terms = search_terms("depositum", Language::NORWEGIAN).into_iter().map(|term| (term, 1.0));
        let wanted = KeyTerms::new(terms.collect(), Language::NORWEGIAN);
        assert!(wanted.coverage("en depositumskonto") > 0.6 && wanted.coverage("en leiekonto") == 0.0);
    }

    #[test]
    fn an_identifier_is_a_term_whole_and_in_parts() {
        assert_eq!(
            terms("What is the opt-level in 1.5?", Language::ENGLISH),
            ["opt-level", "opt", "level", "1.5"]
        );
    }
}
