//! Everything that askers read, in each language, from the Fluent files in `data/locales`.

mod glossary;
mod lexicon;

use std::collections::BTreeMap;

use anyhow::{Context, anyhow, ensure};
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use serde::{Deserialize, Serialize};

/// Never said, but a released config may reword them.
const RETIRED: [&str; 2] = ["reason-llm-sure", "reason-llm-unsure"];

/// A language that Footnote has wording for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "es")]
    Spanish,
    #[serde(rename = "no")]
    Norwegian,
}

macro_rules! built_in {
    ($code:literal) => {
        concat!(
            include_str!(concat!("../../data/locales/", $code, "/engine.ftl")),
            include_str!(concat!("../../data/locales/", $code, "/discord.ftl")),
        )
    };
}

impl Language {
    pub(crate) const ALL: [Self; 3] = [Self::English, Self::Spanish, Self::Norwegian];

    /// The language of a tag such as `es-419`, if we have it.
    pub(crate) fn from_tag(tag: &str) -> Option<Self> {
        match tag.split(['-', '_']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::English),
            "es" => Some(Self::Spanish),
            "no" | "nb" | "nn" => Some(Self::Norwegian),
            _ => None,
        }
    }

    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Spanish => "es",
            Self::Norwegian => "no",
        }
    }

    /// As an LLM is told it.
    pub(crate) fn english_name(self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Spanish => "Spanish",
            Self::Norwegian => "Norwegian",
        }
    }

    fn built_in_wording(self) -> &'static str {
        match self {
            Self::English => built_in!("en"),
            Self::Spanish => built_in!("es"),
            Self::Norwegian => built_in!("no"),
        }
    }
}

/// Something to say, before a language is chosen.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Phrase {
    id: &'static str,
    arguments: Vec<(&'static str, Argument)>,
}

#[derive(Debug, Clone, PartialEq)]
enum Argument {
    Text(String),
    Count(u64),
}

impl Phrase {
    pub(crate) fn new(id: &'static str) -> Self {
        Self { id, arguments: Vec::new() }
    }

    pub(crate) fn id(&self) -> &'static str {
        self.id
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.arguments.push((name, Argument::Text(value.to_string())));
        self
    }

    /// Adds a number that the wording may choose a plural form by.
    pub(crate) fn with_count(mut self, name: &'static str, value: u64) -> Self {
        self.arguments.push((name, Argument::Count(value)));
        self
    }
}

impl From<&'static str> for Phrase {
    fn from(id: &'static str) -> Self {
        Self::new(id)
    }
}

/// The operator's wording: Fluent patterns by language and message id.
pub(crate) type Overrides = BTreeMap<Language, BTreeMap<String, String>>;

/// The built-in wording with the operator's laid over it.
pub(crate) struct Wording {
    bundles: BTreeMap<Language, FluentBundle<FluentResource>>,
}

impl Wording {
    pub(crate) fn new(overrides: &Overrides) -> anyhow::Result<Self> {
        let mut bundles = BTreeMap::new();
        for language in Language::ALL {
            let code = language.code();
            let mut bundle =
                FluentBundle::new_concurrent(vec![code.parse::<unic_langid::LanguageIdentifier>()?]);
            // The isolation marks would end up inside link targets.
            bundle.set_use_isolating(false);
            bundle.add_resource_overriding(parse(language.built_in_wording().to_owned())?);
            let reworded = overrides.get(&language).into_iter().flatten();
            for (id, pattern) in reworded.filter(|(id, _)| !RETIRED.contains(&id.as_str())) {
                replace(&mut bundle, language, id, pattern)
                    .with_context(|| format!("`wording.{code}.{id}` can't be used"))?;
            }
            bundles.insert(language, bundle);
        }
        Ok(Self { bundles })
    }

    pub(crate) fn say(&self, language: Language, message: impl Into<Phrase>) -> String {
        let Phrase { id, arguments } = message.into();
        let bundle = &self.bundles[&language];
        let Some(pattern) = bundle.get_message(id).and_then(|found| found.value()) else {
            debug_assert!(false, "no wording for {id}");
            return id.to_owned();
        };
        let values = arguments.into_iter().map(|(name, argument)| match argument {
            Argument::Text(text) => (name, FluentValue::from(text)),
            Argument::Count(count) => (name, FluentValue::from(count)),
        });
        bundle.format_pattern(pattern, Some(&values.collect::<FluentArgs>()), &mut Vec::new()).into_owned()
    }
}

fn replace(
    bundle: &mut FluentBundle<FluentResource>,
    language: Language,
    id: &str,
    pattern: &str,
) -> anyhow::Result<()> {
    let folder = format!("data/locales/{}", language.code());
    let built_in = definitions(language.built_in_wording()).remove(id);
    let built_in = built_in.with_context(|| format!("there is no such message; {folder} lists them"))?;
    for variable in variables(pattern) {
        ensure!(variables(&built_in).contains(&variable), "that message has no ${variable}; see {folder}");
    }
    // A Fluent pattern can be neither empty nor start a line with a bracket, a star or a full stop.
    let lines: Vec<_> = pattern
        .trim()
        .split('\n')
        .map(|line| match line.trim_start().chars().next() {
            Some('[' | '*' | '.') if !pattern.contains("->") => format!("{{\"\"}}{line}"),
            None => "{\"\"}".to_owned(),
            _ => line.to_owned(),
        })
        .collect();
    bundle.add_resource_overriding(parse(format!("{id} =\n {}\n", lines.join("\n ")))?);
    Ok(())
}

fn parse(source: String) -> anyhow::Result<FluentResource> {
    FluentResource::try_new(source)
        .map_err(|(_, errors)| anyhow!("it is not valid Fluent ({}); write a brace as {{\"{{\"}}", errors[0]))
}

/// Each message's source text, by id.
fn definitions(source: &str) -> BTreeMap<&str, String> {
    let mut definitions = BTreeMap::<&str, String>::new();
    let mut current = "";
    for line in source.lines().filter(|line| !line.starts_with('#') && !line.is_empty()) {
        if line.starts_with(char::is_alphabetic) {
            current = line.split([' ', '=']).next().unwrap_or(line);
        }
        definitions.entry(current).or_default().push_str(line);
    }
    definitions
}

fn variables(pattern: &str) -> std::collections::BTreeSet<&str> {
    let placeables = pattern.split('{').skip(1).filter_map(|rest| rest.trim_start().strip_prefix('$'));
    placeables
        .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').next())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overriding(id: &str, pattern: &str) -> anyhow::Result<Wording> {
        Wording::new(&BTreeMap::from([(
            Language::English,
            BTreeMap::from([(id.to_owned(), pattern.to_owned())]),
        )]))
    }

    #[test]
    fn every_language_has_the_same_messages_and_variables() {
        let shape = |language: Language| -> Vec<String> {
            let definitions = definitions(language.built_in_wording());
            definitions.iter().map(|(id, source)| format!("{id} {:?}", variables(source))).collect()
        };
        assert_eq!(shape(Language::Spanish), shape(Language::English));
        assert_eq!(shape(Language::Norwegian), shape(Language::English));
    }

    #[test]
    fn the_operator_can_reword_one_language() {
        let wording = overriding("fallback", "[Docs]({ $link })\n\n*Sorry*, $5 says it is there.").unwrap();
        let fallback = Phrase::new("fallback").with("link", "https://example.org");
        assert_eq!(
            wording.say(Language::English, fallback.clone()),
            "[Docs](https://example.org)\n\n*Sorry*, $5 says it is there."
        );
        assert!(wording.say(Language::Norwegian, fallback).starts_with("Jeg fant ikke"));
    }

    #[test]
    fn a_mistaken_override_is_named() {
        for (id, pattern, cause) in [
            ("falback", "x", "no such message"),
            ("fallback", "{ $url }", "no $url"),
            ("fallback", "a { b", "not valid Fluent"),
        ] {
            let error = format!("{:#}", overriding(id, pattern).err().unwrap());
            assert!(error.contains(&format!("wording.en.{id}")) && error.contains(cause), "{error}");
        }
    }
}
