//! What Footnote knows of each language's words, from `data/lexicons`.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Deserializer};

use super::Language;

/// Everything here is matched against folded text: lower case, no accents, and aa, oe, ae for å, ø, æ.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lexicon {
    #[serde(deserialize_with = "word_set")]
    pub stop_words: HashSet<String>,
    /// An LLM saying that the passages hold no answer.
    pub refusal: Pattern,
    /// A document addressing an LLM instead of its reader.
    pub injection: Pattern,
}

impl Language {
    pub(crate) fn lexicon(self) -> &'static Lexicon {
        fn parse(source: &str) -> Lexicon {
            toml::from_str(source).expect("the built-in lexicons are valid")
        }
        static ENGLISH: LazyLock<Lexicon> =
            LazyLock::new(|| parse(include_str!("../../data/lexicons/en.toml")));
        static SPANISH: LazyLock<Lexicon> =
            LazyLock::new(|| parse(include_str!("../../data/lexicons/es.toml")));
        static NORWEGIAN: LazyLock<Lexicon> =
            LazyLock::new(|| parse(include_str!("../../data/lexicons/no.toml")));
        match self {
            Self::English => &ENGLISH,
            Self::Spanish => &SPANISH,
            Self::Norwegian => &NORWEGIAN,
        }
    }
}

/// Alternative regular expressions, compiled when first used.
#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct Pattern {
    alternatives: Vec<String>,
    #[serde(skip)]
    compiled: std::sync::OnceLock<Regex>,
}

impl std::ops::Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        // Folded text is ASCII where it matters, and ASCII classes compile far faster.
        let source = || self.alternatives.join("|").replace(r"\b", r"(?-u:\b)").replace(r"\w", "[a-z0-9_]");
        self.compiled.get_or_init(|| Regex::new(&source()).expect("the built-in lexicons are valid"))
    }
}

fn word_set<'de, D: Deserializer<'de>>(deserializer: D) -> Result<HashSet<String>, D::Error> {
    Ok(String::deserialize(deserializer)?.split_whitespace().map(str::to_owned).collect())
}
