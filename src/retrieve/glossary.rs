//! Glossaries: the documents' terms for what askers say in everyday words.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, ensure};

use super::Query;
use crate::config::{GlossaryChoice, Settings};
use crate::document::encoding;
use crate::index::{Snapshot, fold, stem, words};
use crate::locale::Language;

/// How many other words may stand between two of a phrase.
const LONGEST_GAP: usize = 3;
/// More would drown the question.
const MOST_TERMS: usize = 8;

#[derive(Default)]
pub(crate) struct Glossary {
    entries: Vec<Entry>,
    /// For one that the operator did not choose: documents without this word are about something else.
    subject: Option<&'static str>,
    /// The phrases with the positions of their entries, as each language of a question stems them.
    stemmed: Mutex<HashMap<Language, Arc<Phrases>>>,
}

type Phrases = Vec<(usize, Vec<Word>)>;

struct Entry {
    term: String,
    phrases: Vec<String>,
}

enum Word {
    Stem(String),
    Prefix(String),
}

impl Glossary {
    pub(crate) fn load(settings: &Settings) -> anyhow::Result<Self> {
        let (subject, chosen) = match (&settings.glossaries, settings.language) {
            (Some(chosen), _) => (None, chosen.clone()),
            (None, Language::SPANISH) => (Some("arrendatario"), vec![GlossaryChoice::SpanishTenancy]),
            (None, Language::NORWEGIAN) => (Some("leieren"), vec![GlossaryChoice::NorwegianTenancy]),
            (None, _) => (None, Vec::new()),
        };
        let mut entries = Vec::new();
        for choice in chosen {
            entries.extend(match choice {
                GlossaryChoice::SpanishTenancy => {
                    parse(include_str!("../../data/glossaries/tenancy-es.txt"))?
                }
                GlossaryChoice::NorwegianTenancy => {
                    parse(include_str!("../../data/glossaries/tenancy-no.txt"))?
                }
                GlossaryChoice::File(path) => std::fs::read(&path)
                    .map_err(Into::into)
                    .and_then(|bytes| parse(&encoding::decode_in(settings.language, None, &bytes)?))
                    .with_context(|| format!("the glossary {} can't be used", path.display()))?,
            });
        }
        Ok(Self { entries, subject, ..Self::default() })
    }

    /// Adds the terms that the query's words point to, if the documents use them.
    pub(crate) fn expand(&self, query: Query, snapshot: &Snapshot) -> Query {
        let is_in_documents = |text: &str| snapshot.has_words(text);
        if self.entries.is_empty() || !self.subject.is_none_or(is_in_documents) {
            return query;
        }
        let found =
            self.terms_for(&query.text, query.language).into_iter().filter(|term| is_in_documents(term));
        Query { terms_of_art: found.take(MOST_TERMS).map(str::to_owned).collect(), ..query }
    }

    fn terms_for(&self, text: &str, language: Language) -> Vec<&str> {
        let asked: Vec<(String, String)> =
            words(text).map(|word| (fold(word), stem(word, language))).collect();
        let mut found: Vec<&str> = Vec::new();
        for (entry, phrase) in self.phrases(language).iter() {
            let term = self.entries[*entry].term.as_str();
            if !found.contains(&term) && occurs(phrase, &asked, asked.len()) {
                found.push(term);
            }
        }
        found
    }

    fn phrases(&self, language: Language) -> Arc<Phrases> {
        let stemmed = |phrase: &String| {
            let parts = phrase.split_whitespace().flat_map(|part| match part.strip_suffix('*') {
                Some(prefix) => vec![Word::Prefix(fold(prefix))],
                None => words(part).map(|word| Word::Stem(stem(word, language))).collect(),
            });
            parts.collect::<Vec<_>>()
        };
        let all = || {
            let entries = self.entries.iter().enumerate();
            Arc::new(
                entries
                    .flat_map(|(at, entry)| entry.phrases.iter().map(move |phrase| (at, stemmed(phrase))))
                    .collect(),
            )
        };
        self.stemmed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(language)
            .or_insert_with(all)
            .clone()
    }
}

/// Whether the phrase starts among the first `reach` words, each of which is given folded and stemmed.
fn occurs(phrase: &[Word], asked: &[(String, String)], reach: usize) -> bool {
    let Some((first, rest)) = phrase.split_first() else { return true };
    asked.iter().enumerate().take(reach).any(|(at, (folded, stemmed))| {
        let matches = match first {
            Word::Stem(stem) => stem == stemmed,
            Word::Prefix(prefix) => folded.starts_with(prefix),
        };
        matches && occurs(rest, &asked[at + 1..], LONGEST_GAP + 1)
    })
}

fn parse(text: &str) -> anyhow::Result<Vec<Entry>> {
    let has_word = |text: &&str| text.contains(char::is_alphanumeric);
    let entry = |(number, line): (usize, &str)| {
        // A term such as `std::fs` has colons of its own.
        let (term, phrases) =
            line.split_once(": ").or_else(|| line.split_once([':', '：'])).unwrap_or_default();
        let phrases: Vec<String> =
            phrases.split([',', '，', '、']).filter(has_word).map(str::to_owned).collect();
        ensure!(
            has_word(&term) && !phrases.is_empty(),
            "line {number} is not of the form `term: phrase, phrase`"
        );
        Ok(Entry { term: term.trim().to_owned(), phrases })
    };
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_in_any_form_of_its_words_and_across_a_short_gap() {
        let entries = parse("# Ours\n\nretention: keep clips, purg*\nstd::fs: read file\n").unwrap();
        let glossary = Glossary { entries, ..Glossary::default() };
        for (asked, expected) in [
            ("Keeping all my old clips", "retention"),
            ("Is it PURGEABLE when reading files?", "retention std::fs"),
            ("Keep it simple and then show clips", ""),
            ("Which clips to keep", ""),
        ] {
            assert_eq!(glossary.terms_for(asked, Language::ENGLISH).join(" "), expected, "{asked}");
        }
    }

    #[test]
    fn a_faulty_line_is_named() {
        for text in ["a: b\nretention = keep", "a: b\nretention:", "a: b\n: keep"] {
            assert!(parse(text).err().unwrap().to_string().starts_with("line 2 "), "{text}");
        }
    }

    #[test]
    fn the_tenancy_terms_apply_by_default_to_questions_in_english_too() {
        for (documents, asker, asked, term) in [
            ("es", "es", "voy en silla de ruedas", "discapacidad"),
            ("es", "en", "I use a wheelchair", "discapacidad"),
            ("no", "no", "det er mugg her", "mangel ved husrommet"),
            ("no", "en", "there is mould here", "mangel ved husrommet"),
        ] {
            let settings = crate::Config::from_toml(&format!("language = '{documents}'")).unwrap().0;
            let glossary = Glossary::load(&settings).unwrap();
            assert!(glossary.terms_for(asked, asker.parse().unwrap()).contains(&term), "{asked}");
        }
    }
}
