//! What can be told of a search before it is run.

use unicode_segmentation::UnicodeSegmentation;

use crate::document::provision;
use crate::index::{Snapshot, fold, stop_word_count, terms, words};
use crate::locale::Language;
use crate::message::prose;

/// With more words of its own than this, a follow-up stands alone.
const MOST_TERMS_OF_A_FOLLOW_UP: usize = 3;

const MOST_TERMS_OF_A_LOOKUP: usize = 4;
/// A text of which the documents know more words than this is in their language, whatever it looks like.
const MOST_KNOWN_OF_A_FOREIGN_TEXT: f32 = 0.6;

#[derive(Debug, Clone)]
pub(crate) struct Query {
    /// Without greetings and thanks.
    pub text: String,
    /// The documents' terms for what its everyday words describe.
    pub terms_of_art: Vec<String>,
    pub kind: Kind,
    pub language: Language,
    /// Whether it is in another language than the documents, so that its words can't be expected in them.
    pub is_foreign: bool,
    /// Its words that are nowhere in the documents.
    pub unknown_words: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    HowTo,
    YesNo,
    Fact,
}

impl Query {
    pub(crate) fn new(asked: &str, snapshot: &Snapshot) -> Self {
        let language = language_of(asked, snapshot);
        let text = without_courtesies(asked, language);
        let is_foreign = language != snapshot.language;
        let is_unknown = |word: &&str| {
            let terms = terms(word, snapshot.language);
            !is_foreign && !terms.is_empty() && terms.iter().all(|term| snapshot.frequency(term) == 0)
        };
        let mut unknown_words: Vec<String> = words(&text).filter(is_unknown).map(str::to_owned).collect();
        unknown_words.sort();
        unknown_words.dedup();
        Self {
            kind: kind_of(&text, language),
            language,
            text,
            terms_of_art: Vec::new(),
            is_foreign,
            unknown_words,
        }
    }

    /// What passages are matched with.
    pub(crate) fn with_terms(&self) -> String {
        if self.terms_of_art.is_empty() {
            self.text.clone()
        } else {
            format!("{} ({})", self.text, self.terms_of_art.join(", "))
        }
    }

    /// Its capitalised words and long numbers, such as years. A sentence's first word never counts.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let is_name = |word: &&str| {
            word.starts_with(char::is_uppercase)
                || (word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_digit()))
        };
        self.text.unicode_sentences().flat_map(|sentence| words(sentence).skip(1)).filter(is_name)
    }

    /// "¿Qué dice el artículo 9?" has the reference and a verb, and nothing else to search for.
    pub(crate) fn only_names_a_provision(&self, snapshot: &Snapshot) -> bool {
        provision::named(&self.text).len() == 1
            && terms(&self.text, snapshot.language).len() <= MOST_TERMS_OF_A_LOOKUP
    }

    /// Whether it needs an earlier question, and asks about something in the documents.
    pub(crate) fn is_follow_up(&self, snapshot: &Snapshot) -> bool {
        let is_elliptical = Language::BUILT_IN
            .iter()
            .any(|language| language.lexicon().elliptical.is_match(&opening(&self.text)));
        let is_short = terms(&self.text, snapshot.language).len() <= MOST_TERMS_OF_A_FOLLOW_UP;
        is_elliptical && is_short && self.unknown_words.is_empty()
    }

    /// Whether the documents lack most of its words, as they do those of another language.
    pub(crate) fn is_unfamiliar(&self) -> bool {
        self.is_foreign || 2 * self.unknown_words.len() >= words(&self.text).count()
    }
}

/// Jargon and short texts mislead the detector, so the documents' own words have a say.
fn language_of(asked: &str, snapshot: &Snapshot) -> Language {
    let prose = prose(asked);
    let is_known = |word: &&str| snapshot.has_words(word);
    let known = words(&prose).filter(is_known).count() as f32;
    let count = words(&prose).count();
    if known > MOST_KNOWN_OF_A_FOREIGN_TEXT * count as f32 {
        return snapshot.language;
    }
    // On a short text the detector often errs.
    let (found, for_own) =
        (Language::of(&prose, snapshot.language), stop_word_count(&prose, snapshot.language));
    if 3 * for_own >= count && for_own > stop_word_count(&prose, found).max(1) {
        snapshot.language
    } else {
        found
    }
}

fn clauses(text: &str) -> impl Iterator<Item = &str> {
    let ends = text
        .char_indices()
        .filter(|&(at, mark)| mark == '\n' || (",.!?:".contains(mark) && text[at + 1..].starts_with(' ')));
    let mut start = 0;
    ends.map(|(at, _)| at + 1)
        .chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

fn opening(clause: &str) -> String {
    fold(clause.trim_matches(|c: char| !c.is_alphanumeric()))
}

fn without_courtesies(text: &str, language: Language) -> String {
    let kept: String =
        clauses(text).filter(|clause| !language.lexicon().courtesy.is_match(&opening(clause))).collect();
    if kept.contains(char::is_alphanumeric) { kept.trim().to_owned() } else { text.to_owned() }
}

fn kind_of(text: &str, language: Language) -> Kind {
    let lexicon = language.lexicon();
    let openings: Vec<String> = clauses(text).map(opening).collect();
    if openings.iter().any(|clause| lexicon.how_to.is_match(clause)) {
        Kind::HowTo
    } else if openings.iter().any(|clause| lexicon.yes_no.is_match(clause)) {
        Kind::YesNo
    } else {
        Kind::Fact
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn courtesies_go_and_the_kind_is_told() {
        for (code, asked, text, kind) in [
            ("en", "Hi all! How do I edit a.toml? Thanks in advance", "How do I edit a.toml?", Kind::HowTo),
            ("en", "I use a proxy, can it be set?", "I use a proxy, can it be set?", Kind::YesNo),
            ("es", "Hola, una duda: ¿cuánto dura el contrato?", "¿cuánto dura el contrato?", Kind::Fact),
            ("no", "Hei! Må jeg betale for det?", "Må jeg betale for det?", Kind::YesNo),
            ("en", "Thanks!", "Thanks!", Kind::Fact),
        ] {
            let language = code.parse().unwrap();
            assert_eq!((without_courtesies(asked, language).as_str(), kind_of(text, language)), (text, kind));
        }
    }
}
