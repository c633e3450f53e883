//! Everything that askers read, in each language, from the Fluent files in `data/locales`.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, anyhow, ensure};
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

use super::Language;
use super::files::fluent_files;

/// Never said, but a released config may reword them.
const RETIRED: [&str; 2] = ["reason-llm-sure", "reason-llm-unsure"];

macro_rules! built_in {
    ($code:literal) => {
        concat!(
            include_str!(concat!("../../data/locales/", $code, "/engine.ftl")),
            include_str!(concat!("../../data/locales/", $code, "/discord.ftl")),
        )
    };
}

const ENGLISH: &str = built_in!("en");

/// English stands in for what a language lacks. The last four have only what askers read.
const TRANSLATIONS: [(&str, &str); 6] = [
    ("es", built_in!("es")),
    ("no", built_in!("no")),
    ("de", built_in!("de")),
    ("fr", built_in!("fr")),
    ("ja", built_in!("ja")),
    ("pt", built_in!("pt")),
];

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
    /// `folder` has a folder of Fluent files for each language. `overrides` beat those, and those beat ours.
    pub(crate) fn new(overrides: &Overrides, folder: Option<&Path>) -> anyhow::Result<Self> {
        let mut wording = Self { bundles: BTreeMap::new() };
        wording.bundle(Language::ENGLISH)?;
        for (code, source) in TRANSLATIONS {
            let language = code.parse().map_err(anyhow::Error::msg)?;
            wording.bundle(language)?.add_resource_overriding(parse(source.to_owned())?);
        }
        for (language, file, source) in folder.map(fluent_files).transpose()?.unwrap_or_default() {
            let checked = definitions(&source)
                .iter()
                .try_for_each(|(id, pattern)| check(id, pattern).with_context(|| format!("`{id}`")));
            let resource = checked.and_then(|()| parse(source));
            wording.bundle(language)?.add_resource_overriding(
                resource.with_context(|| format!("{} needs mending", file.display()))?,
            );
        }
        for (language, reworded) in overrides {
            let bundle = wording.bundle(*language)?;
            for (id, pattern) in reworded.iter().filter(|(id, _)| !RETIRED.contains(&id.as_str())) {
                replace(bundle, id, pattern)
                    .with_context(|| format!("`wording.{}.{id}` can't be used", language.code()))?;
            }
        }
        Ok(wording)
    }

    /// A new one says everything in English.
    fn bundle(&mut self, language: Language) -> anyhow::Result<&mut FluentBundle<FluentResource>> {
        Ok(match self.bundles.entry(language) {
            Entry::Occupied(bundle) => bundle.into_mut(),
            Entry::Vacant(place) => {
                let mut bundle = FluentBundle::new_concurrent(vec![
                    language.code().parse::<unic_langid::LanguageIdentifier>()?,
                ]);
                // The isolation marks would end up inside link targets.
                bundle.set_use_isolating(false);
                bundle.add_resource_overriding(parse(ENGLISH.to_owned())?);
                place.insert(bundle)
            }
        })
    }

    /// Whether there is wording in this language, built in or the operator's.
    pub(crate) fn has(&self, language: Language) -> bool {
        self.bundles.contains_key(&language)
    }

    pub(crate) fn say(&self, language: Language, message: impl Into<Phrase>) -> String {
        let Phrase { id, arguments } = message.into();
        let bundle = self.bundles.get(&language).unwrap_or(&self.bundles[&Language::ENGLISH]);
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

/// Refuses a message that is never said, or a variable that it is not given.
fn check(id: &str, pattern: &str) -> anyhow::Result<()> {
    static BUILT_IN: LazyLock<BTreeMap<&str, String>> = LazyLock::new(|| definitions(ENGLISH));
    let built_in = BUILT_IN.get(id).context("there is no such message; data/locales/en lists them")?;
    for variable in variables(pattern) {
        ensure!(
            variables(built_in).contains(&variable),
            "that message has no ${variable}; see data/locales/en"
        );
    }
    Ok(())
}

fn replace(bundle: &mut FluentBundle<FluentResource>, id: &str, pattern: &str) -> anyhow::Result<()> {
    check(id, pattern)?;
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
    // Terms and blank lines before the first message.
    definitions.remove("");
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
        Wording::new(
            &BTreeMap::from([(Language::ENGLISH, BTreeMap::from([(id.to_owned(), pattern.to_owned())]))]),
            None,
        )
    }

    #[test]
    fn every_language_has_the_same_messages_and_variables() {
        let english = definitions(ENGLISH);
        let askers_read: Vec<&str> = definitions(TRANSLATIONS[2].1).into_keys().collect();
        for (position, (code, source)) in TRANSLATIONS.into_iter().enumerate() {
            let translated = definitions(source);
            let expected = if position < 2 { english.keys().copied().collect() } else { askers_read.clone() };
            assert_eq!(Vec::from_iter(translated.keys().copied()), expected, "{code}");
            for (id, pattern) in &translated {
                assert_eq!(variables(pattern), variables(&english[id]), "{code} {id}");
            }
        }
    }

    #[test]
    fn the_operator_can_reword_one_language() {
        let wording = overriding("fallback", "[Docs]({ $link })\n\n*Sorry*, $5 says it is there.").unwrap();
        let fallback = Phrase::new("fallback").with("link", "https://example.org");
        assert_eq!(
            wording.say(Language::ENGLISH, fallback.clone()),
            "[Docs](https://example.org)\n\n*Sorry*, $5 says it is there."
        );
        assert!(wording.say(Language::NORWEGIAN, fallback).starts_with("Jeg fant ikke"));
    }

    #[test]
    fn a_language_without_wording_gets_the_operators_and_english_for_the_rest() {
        let [italian, dutch] = ["it", "nl"].map(|tag| tag.parse().unwrap());
        let own = BTreeMap::from([("level-none".to_owned(), "Nessuna risposta".to_owned())]);
        let wording = Wording::new(&BTreeMap::from([(italian, own)]), None).unwrap();
        let said = [(italian, "level-none"), (italian, "level-low"), (dutch, "level-none")];
        assert_eq!(
            said.map(|(language, id)| wording.say(language, id)),
            ["Nessuna risposta", "Low confidence", "No answer"]
        );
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
