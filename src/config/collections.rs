//! Several bodies of documents in one bot, each with its own settings.

use std::collections::HashMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::Deserialize;

use super::{
    Discord, Fraction, GlossaryChoice, Limits, Policy, Seconds, Settings, Snowflake, Source, WebUrl, sources,
};
use crate::locale::Language;

/// The collection that the top level of the config file describes.
const DEFAULT: &str = "default";

/// One `[collections.NAME]`. What it leaves out comes from the top level, apart from its documents,
/// their address and where it answers.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Collection {
    docs: Option<String>,
    sources: Vec<Source>,
    docs_url: Option<WebUrl>,
    language: Option<Language>,
    reply_language: Option<Language>,
    glossaries: Option<Vec<GlossaryChoice>>,
    support_url: Option<WebUrl>,
    contact: Option<String>,
    related: Option<bool>,
    disclaimer: Option<String>,
    policy: Option<Policy>,
    threshold: Option<Fraction>,
    limits: OwnLimits,
    discord: Binding,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OwnLimits {
    question_chars: Option<NonZeroUsize>,
    questions_per_minute: Option<NonZeroU32>,
    burst: Option<NonZeroU32>,
    guild_questions_per_minute: Option<NonZeroU32>,
    llm_calls_per_day: Option<u64>,
    concurrent: Option<NonZeroUsize>,
    queue: Option<usize>,
    deadline_seconds: Option<Seconds>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Binding {
    guilds: Vec<Snowflake>,
    channels: Vec<Snowflake>,
    allow_dms: bool,
    private_by_default: Option<bool>,
}

impl Collection {
    pub(super) fn resolve_against(&mut self, folder: &Path) -> anyhow::Result<()> {
        self.glossaries.iter_mut().flatten().for_each(|glossary| glossary.resolve_against(folder));
        gather_sources(self.docs.take(), &mut self.sources, folder)
    }

    fn over(self, name: &str, top: Settings) -> Settings {
        let Binding { guilds, channels, allow_dms, private_by_default } = self.discord;
        let private_by_default = private_by_default.unwrap_or(top.discord.private_by_default);
        Settings {
            name: Some(name.to_owned()),
            collections: Default::default(),
            sources: self.sources,
            docs_url: self.docs_url,
            language: self.language.unwrap_or(top.language),
            reply_language: self.reply_language.or(top.reply_language),
            glossaries: self.glossaries.or(top.glossaries),
            support_url: self.support_url.or(top.support_url),
            related: self.related.or(top.related),
            contact: self.contact.or(top.contact),
            disclaimer: self.disclaimer.or(top.disclaimer),
            policy: self.policy.or(top.policy),
            threshold: self.threshold.or(top.threshold),
            limits: self.limits.over(top.limits),
            discord: Discord { guilds: Some(guilds), channels, allow_dms, private_by_default, ..top.discord },
            ..top
        }
    }
}

impl OwnLimits {
    fn over(self, top: Limits) -> Limits {
        Limits {
            question_chars: self.question_chars.unwrap_or(top.question_chars),
            questions_per_minute: self.questions_per_minute.unwrap_or(top.questions_per_minute),
            burst: self.burst.unwrap_or(top.burst),
            guild_questions_per_minute: self.guild_questions_per_minute.or(top.guild_questions_per_minute),
            llm_calls_per_day: self.llm_calls_per_day.or(top.llm_calls_per_day),
            concurrent: self.concurrent.unwrap_or(top.concurrent),
            queue: self.queue.unwrap_or(top.queue),
            deadline_seconds: self.deadline_seconds.unwrap_or(top.deadline_seconds),
        }
    }
}

/// Puts the shorthand first among the sources, and makes their paths relative to the config file's folder.
pub(super) fn gather_sources(
    docs: Option<String>,
    sources: &mut Vec<Source>,
    folder: &Path,
) -> anyhow::Result<()> {
    if let Some(docs) = docs {
        sources.insert(0, Source::from_shorthand(&docs)?);
    }
    sources.iter_mut().for_each(|source| source.resolve_against(folder));
    Ok(())
}

impl Settings {
    /// Of the top level and of every collection.
    pub(super) fn all_sources(&mut self) -> impl Iterator<Item = &mut Source> {
        let named = self.collections.values_mut().flat_map(|collection| &mut collection.sources);
        self.sources.iter_mut().chain(named)
    }

    /// The name of the collection that these are the settings of.
    pub(crate) fn collection(&self) -> &str {
        self.name.as_deref().unwrap_or(DEFAULT)
    }

    pub(crate) fn is_default_collection(&self) -> bool {
        self.name.is_none()
    }

    /// Where repositories and websites are cached. Two collections may read one source at the same time.
    pub(crate) fn source_cache(&self) -> PathBuf {
        self.state().join(self.name.as_ref().map_or("sources".to_owned(), |name| format!("sources-{name}")))
    }

    /// The settings of each collection. Never empty. The top level's come last, since it may take every guild.
    pub(crate) fn served(&self) -> Vec<Self> {
        let named = self.collections.iter().map(|(name, own)| own.clone().over(name, self.clone()));
        let top = self.has_own_collection().then(|| Self { collections: Default::default(), ..self.clone() });
        named.chain(top).collect()
    }

    pub(crate) fn takes_dms(&self) -> bool {
        self.served().iter().any(|collection| collection.discord.allow_dms)
    }

    /// For a command that works on one collection.
    pub(crate) fn require_one_collection(&self) -> anyhow::Result<()> {
        ensure!(
            self.has_own_collection(),
            "choose a collection with --collection: {}",
            self.collection_names()
        );
        Ok(())
    }

    /// The one that a program means. Without a name it is the only one, or the top level's.
    pub(crate) fn chosen_collection(&self, name: Option<&str>) -> anyhow::Result<String> {
        let only = Some(&self.collections).filter(|named| named.len() == 1 && !self.has_own_collection());
        let name = name
            .or(only.and_then(|named| named.keys().next()).map(String::as_str))
            .unwrap_or(self.collection());
        let is_served =
            self.collections.contains_key(name) || (self.has_own_collection() && name == self.collection());
        ensure!(is_served, "`collection` must be one of: {}", self.collection_names());
        Ok(name.to_owned())
    }

    pub(crate) fn only_collection(&self, name: &str) -> anyhow::Result<Self> {
        let found = self.served().into_iter().find(|collection| collection.collection() == name);
        found.with_context(|| {
            format!("there is no collection {name}; the config has {}", self.collection_names())
        })
    }

    pub(super) fn check_collections(&self) -> anyhow::Result<()> {
        for (name, collection) in &self.collections {
            // It becomes part of file names, and of the ledger's keys.
            let is_plain = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
            ensure!(
                is_plain && (1..=40).contains(&name.len()) && name != DEFAULT,
                "a collection can't be called {name:?}; use up to 40 of a-z, 0-9, - and _, and not \"{DEFAULT}\""
            );
            ensure!(
                !collection.sources.is_empty(),
                "the collection {name} has no documents; set `collections.{name}.docs`"
            );
            sources::check(&collection.sources).with_context(|| format!("in the collection {name}"))?;
        }
        let top = &self.discord;
        ensure!(
            self.has_own_collection() || (top.guilds.is_none() && top.channels.is_empty() && !top.allow_dms),
            "`discord.guilds`, `discord.channels` and `discord.allow_dms` bind the top level's documents, and it \
             has none; move them to `[collections.NAME.discord]`"
        );
        let (served, mut holders) = (self.served(), HashMap::new());
        for collection in &served {
            let (name, bound) = (collection.collection(), &collection.discord);
            let guilds = bound.guilds.iter().flatten().map(|guild| format!("the guild {}", guild.0));
            let channels = bound.channels.iter().map(|channel| format!("the channel {}", channel.0));
            for place in guilds.chain(channels).chain(bound.allow_dms.then(|| "direct messages".to_owned())) {
                if let Some(other) = holders.insert(place.clone(), name).filter(|other| *other != name) {
                    bail!(
                        "the collections {other} and {name} are both bound to {place}; keep it in one of them"
                    );
                }
            }
        }
        Ok(())
    }

    fn has_own_collection(&self) -> bool {
        self.collections.is_empty() || !self.sources.is_empty()
    }

    fn collection_names(&self) -> String {
        self.served().iter().map(Self::collection).collect::<Vec<_>>().join(", ")
    }
}

#[cfg(test)]
mod tests {
    use crate::config::{Config, Fraction};
    use crate::locale::Language;

    #[test]
    fn a_collection_inherits_key_by_key_but_never_documents_or_places() {
        let Config(settings) = Config::from_toml(
            "docs = 'top'\ndocs_url = 'https://example.org'\nthreshold = 0.6
             limits = { burst = 9, queue = 3 }\ndiscord = { allow_dms = true, private_by_default = true }
             [collections.law]\ndocs = 'law'\nlanguage = 'no'\nlimits.queue = 1\ndiscord.guilds = ['7', 8]",
        )
        .unwrap();
        let [law, top] = &settings.served()[..] else { panic!("{settings:?}") };
        assert_eq!(
            (law.collection(), law.language, law.threshold),
            ("law", Language::NORWEGIAN, Some(Fraction(0.6)))
        );
        assert_eq!((law.limits.burst.get(), law.limits.queue, law.sources.len()), (9, 1, 1));
        assert!(law.docs_url.is_none() && !law.discord.allow_dms && law.discord.private_by_default);
        assert_eq!([7, 8, 9].map(|guild| law.discord.serves_guild(guild)), [true, true, false]);
        assert!(top.is_default_collection() && top.discord.serves_guild(9));
    }

    #[test]
    fn mistakes_are_named() {
        for (file, expected) in [
            ("[collections.'../a']\ndocs = 'a'", "can't be called"),
            ("[collections.default]\ndocs = 'a'", "can't be called"),
            ("[collections.a]\nlanguage = 'es'", "`collections.a.docs`"),
            ("[collections.a]\ndocs = 'a'\nstate = 'b'", "line 3, `state`: unknown field"),
            ("discord.guilds = ['My server']", "Copy ID"),
            ("discord.allow_dms = true\n[collections.a]\ndocs = 'a'", "move them"),
            (
                "docs = 'd'\ndiscord.guilds = [7]\n[collections.a]\ndocs = 'a'\ndiscord.guilds = [7]",
                "a and default are both bound to the guild 7",
            ),
        ] {
            let error = Config::from_toml(file).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
