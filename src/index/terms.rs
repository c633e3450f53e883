//! Text to keyword terms, the same way for passages and for questions.

use std::collections::{BTreeMap, HashSet};

use tantivy::tokenizer::{Language as Stemming, Stemmer, TextAnalyzer, WhitespaceTokenizer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::locale::Language;

const JOINERS: [char; 3] = ['-', '_', '.'];
const PIECE_CHARS: usize = 4;
/// Keeps a piece from matching a whole word.
const PIECE_MARK: char = '#';
const LONGEST_TERM_BYTES: usize = 80;

/// Stems without stop words, in order. An identifier such as `opt-level` gives itself and its parts.
pub(crate) fn terms(text: &str, language: Language) -> Vec<String> {
    let mut kept = String::new();
    let mut keep = |word: &str| {
        let folded = fold(word);
        if word.len() <= LONGEST_TERM_BYTES && !language.lexicon().stop_words.contains(&folded) {
            // The Norwegian stemmer needs its æ, ø and å, while Spanish is often typed without accents.
            if language == Language::Norwegian {
                kept.push_str(&folded.replace("aa", "å").replace("oe", "ø").replace("ae", "æ"));
            } else {
                kept.push_str(&folded);
            }
            kept.push(' ');
        }
    };
    for word in words(text) {
        if word.starts_with(is_unspaced) {
            for_each_pair(word, &mut keep);
            continue;
        }
        let parts = parts(word);
        if parts.len() > 1 {
            keep(&word.replace('_', "-"));
        }
        parts.into_iter().for_each(&mut keep);
    }
    let stemmer = Stemmer::new(match language {
        Language::English => Stemming::English,
        Language::Spanish => Stemming::Spanish,
        Language::Norwegian => Stemming::Norwegian,
    });
    let mut terms = Vec::new();
    let mut analyzer = TextAnalyzer::builder(WhitespaceTokenizer::default()).filter(stemmer).build();
    analyzer.token_stream(&kept).process(&mut |token| terms.push(fold(&token.text)));
    terms
}

/// The terms, and outside English their overlapping pieces too. Those find a word inside a Norwegian
/// compound, and the forms of a Spanish word that the stemmer keeps apart.
pub(crate) fn search_terms(text: &str, language: Language) -> Vec<String> {
    let mut terms = terms(text, language);
    if language != Language::English {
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

    /// The same for the whole words that the heading leaves open: what is asked about its subject.
    pub(crate) fn coverage_under(&self, heading: &str, text: &str) -> f32 {
        let [settled, found] = [heading, text].map(|text| terms(text, self.language));
        let is_open =
            |term: &str| !term.starts_with(PIECE_MARK) && !settled.iter().any(|other| other == term);
        let open = self.share(is_open);
        let covered = self.share(|term| is_open(term) && found.iter().any(|other| other == term));
        if open > 0.0 { covered / open } else { 1.0 }
    }

    fn share(&self, counts: impl Fn(&str) -> bool) -> f32 {
        let counted: f32 =
            self.rarities.iter().filter(|(term, _)| counts(term)).map(|(_, rarity)| rarity).sum();
        counted / self.rarities.values().sum::<f32>().max(f32::MIN_POSITIVE)
    }
}

/// The language whose commonest words the text uses most. `usual` wins a tie.
pub(crate) fn language_of(text: &str, usual: Language) -> Language {
    let folded: Vec<String> = words(text).map(fold).collect();
    let score = |language: &Language| {
        folded.iter().filter(|word| language.lexicon().stop_words.contains(word)).count()
    };
    Language::ALL.into_iter().chain([usual]).max_by_key(score).unwrap_or(usual)
}

/// Words and identifiers as they are written.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c) && !JOINERS.contains(&c));
    runs.flat_map(|run| split_where(run, |a, b| is_unspaced(a) != is_unspaced(b)))
        .map(|word| word.trim_matches(JOINERS))
        .filter(|word| !word.is_empty())
}

/// Lower case without accents, and Norwegian letters as they are typed on a keyboard without them.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let composed = text.nfkc().collect::<String>().to_lowercase();
    let spelled = composed.replace('å', "aa").replace('ø', "oe").replace('æ', "ae").replace('’', "'");
    spelled.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc().collect()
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

/// Chinese and Japanese put no spaces between words, so each character and each pair is a term.
fn for_each_pair(run: &str, mut keep: impl FnMut(&str)) {
    let bounds: Vec<usize> = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect();
    for span in bounds.windows(2).chain(bounds.windows(3)) {
        keep(&run[span[0]..span[span.len() - 1]]);
    }
}

fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{323af}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_matches_how_the_documents_write_it() {
        for (language, written, typed) in [
            (Language::English, "Set `opt-level` here", "opt-level"),
            (Language::English, "Set `opt-level` here", "levels"),
            (Language::English, "Pass --no-deps.", "deps"),
            (Language::English, "Call maxRetries", "retry"),
            (Language::English, "我们的缓存目录很大", "缓存"),
            (Language::English, "Cargoのキャッシュを削除します", "キャッシュ cargo"),
            (Language::Spanish, "La indemnización por daños", "indemnizacion danos"),
            (Language::Norwegian, "§ 3-5 om årlige vilkår", "3-5 vilkaar"),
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
        let terms = search_terms("depositum", Language::Norwegian).into_iter().map(|term| (term, 1.0));
        let wanted = KeyTerms::new(terms.collect(), Language::Norwegian);
        assert!(wanted.coverage("en depositumskonto") > 0.6 && wanted.coverage("en leiekonto") == 0.0);
    }

    #[test]
    fn an_identifier_is_a_term_whole_and_in_parts() {
        assert_eq!(
            terms("What is the opt-level in 1.5?", Language::English),
            ["opt-level", "opt", "level", "1.5"]
        );
    }
}
