//! The terms of art that everyday words point to, from `data/glossaries`: those of software in English,
//! and of tenancy law in Spanish and Norwegian.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use regex::RegexSet;
use serde::Deserialize;

use super::Language;
use super::lexicon::with_ascii_classes;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Glossary {
    /// Documents without this word are about something else.
    pub subject: String,
    /// By the language of the question.
    terms: BTreeMap<Language, Terms>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Terms {
    patterns: BTreeMap<String, Vec<String>>,
    #[serde(skip)]
    compiled: OnceLock<RegexSet>,
}

impl Glossary {
    pub(crate) fn terms_for(&self, folded: &str, language: Language) -> Vec<&str> {
        let Some(Terms { patterns, compiled }) = self.terms.get(&language) else { return Vec::new() };
        let whole_words =
            |patterns: &Vec<String>| with_ascii_classes(&format!(r"\b(?:{})\b", patterns.join("|")));
        let compile =
            || RegexSet::new(patterns.values().map(whole_words)).expect("the built-in glossaries are valid");
        let found = compiled.get_or_init(compile).matches(folded);
        patterns
            .keys()
            .enumerate()
            .filter(|(at, _)| found.matched(*at))
            .map(|(_, term)| term.as_str())
            .collect()
    }
}

impl Language {
    pub(crate) fn glossary(self) -> &'static Glossary {
        fn parse(source: &str) -> Glossary {
            toml::from_str(source).expect("the built-in glossaries are valid")
        }
        static ENGLISH: LazyLock<Glossary> =
            LazyLock::new(|| parse(include_str!("../../data/glossaries/en.toml")));
        static SPANISH: LazyLock<Glossary> =
            LazyLock::new(|| parse(include_str!("../../data/glossaries/es.toml")));
        static NORWEGIAN: LazyLock<Glossary> =
            LazyLock::new(|| parse(include_str!("../../data/glossaries/no.toml")));
        match self {
            Self::English => &ENGLISH,
            Self::Spanish => &SPANISH,
            Self::Norwegian => &NORWEGIAN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Language::{English, Norwegian, Spanish};

    #[test]
    fn whole_everyday_words_point_to_their_term_in_the_language_of_the_documents() {
        for (documents, asker, words, term) in [
            (English, English, "so what would happen", "dry run"),
            (Spanish, Spanish, "voy en silla de ruedas", "discapacidad"),
            (Spanish, English, "i use a wheelchair", "discapacidad"),
            (Norwegian, Norwegian, "det er mugg her", "mangel ved husrommet"),
            (Norwegian, English, "there is mould here", "mangel ved husrommet"),
        ] {
            let glossary = documents.glossary();
            assert!(glossary.terms_for(words, asker).contains(&term), "{words}");
            assert_eq!(glossary.terms_for(&words.replace(' ', ""), asker), [""; 0]);
        }
    }
}
