//! Lays the environment and the flags over the config file, and checks the whole.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, anyhow, ensure};

use super::{Config, Location, ModelChoice, Policy, Settings, Source, collections, github, sources};
use crate::document::encoding;
use crate::locale::Language;

pub(crate) const DEFAULT_FILE: &str = "footnote.toml";

/// The flags that every command takes.
#[derive(Debug, Clone, Default, clap::Args)]
pub(crate) struct Flags {
    /// The config file [default: footnote.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Use only this one of the config file's collections
    #[arg(long, global = true, value_name = "NAME")]
    pub collection: Option<String>,
    /// The documents to index before anything else is done
    #[arg(long, global = true, value_name = "PATH_OR_URL")]
    pub docs: Option<String>,
    /// The folder that holds the index [default: .footnote]
    #[arg(long, global = true, value_name = "DIR")]
    pub state: Option<PathBuf>,
    /// The language of the documents, and of the replies unless `reply_language` is set [default: en]
    #[arg(long, global = true, value_name = "CODE")]
    pub language: Option<Language>,
    /// How confidence is decided
    #[arg(long, global = true, value_name = "NAME")]
    pub policy: Option<Policy>,
}

type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Config {
    /// Reads `file`, or `footnote.toml` if there is one, and lays the environment over it.
    pub fn load(file: Option<&Path>) -> Result<Self, crate::Error> {
        Ok(Self::with_flags(&Flags { config: file.map(Path::to_owned), ..Flags::default() })?)
    }

    /// Reads settings in the format of `footnote.toml`. The environment is not consulted.
    pub fn from_toml(text: &str) -> Result<Self, crate::Error> {
        Ok(parse(text, Path::new(""))?.checked()?)
    }

    pub(crate) fn with_flags(flags: &Flags) -> anyhow::Result<Self> {
        Self::layered(flags, &|name| std::env::var(name).ok())
    }

    fn layered(flags: &Flags, environment: Environment) -> anyhow::Result<Self> {
        let file = flags.config.as_deref().or(Some(Path::new(DEFAULT_FILE)).filter(|file| file.exists()));
        let mut settings = file.map_or_else(|| Ok(Settings::default()), read)?;
        settings.apply_environment(environment)?;
        if let Some(name) = &flags.collection {
            settings.check_collections()?;
            settings = settings.only_collection(name)?;
        }
        if let Some(docs) = &flags.docs {
            settings.sources = vec![Source::from_shorthand(docs)?];
        }
        settings.state = flags.state.clone().or(settings.state);
        settings.language = flags.language.unwrap_or(settings.language);
        settings.policy = flags.policy.or(settings.policy);
        settings.checked()
    }
}

fn read(file: &Path) -> anyhow::Result<Settings> {
    let name = file.display();
    let bytes = std::fs::read(file)
        .with_context(|| format!("the config file {name} can't be read; check the path given to --config"))?;
    encoding::decode(&bytes)
        .and_then(|text| parse(&text, file.parent().unwrap_or(Path::new(""))))
        .with_context(|| format!("the config file {name} needs mending"))
}

fn parse(text: &str, folder: &Path) -> anyhow::Result<Settings> {
    let mut settings: Settings = toml::from_str(text).map_err(|error| explain(&error, text))?;
    collections::gather_sources(settings.docs.take(), &mut settings.sources, folder)?;
    settings.collections.values_mut().try_for_each(|collection| collection.resolve_against(folder))?;
    settings.glossaries.iter_mut().flatten().for_each(|glossary| glossary.resolve_against(folder));
    let models = &mut settings.models;
    let choices =
        [&mut models.embedder, &mut models.reranker, &mut models.multilingual, &mut models.entailment];
    let model_folders = choices.into_iter().filter_map(|choice| match choice {
        Some(ModelChoice::Folder(path)) => Some(path),
        _ => None,
    });
    for path in [
        &mut settings.state,
        &mut settings.locales,
        &mut settings.privacy.keys,
        &mut models.cache,
        &mut settings.llm.prompts,
    ]
    .into_iter()
    .flatten()
    .chain(model_folders)
    {
        *path = folder.join(&*path);
    }
    Ok(settings)
}

/// Names the line and its key. The parser's own text would print the value, which may be a secret.
fn explain(error: &toml::de::Error, text: &str) -> anyhow::Error {
    let Some(span) = error.span() else { return anyhow!("{}", error.message()) };
    let number = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
    let (key, value) = text.lines().nth(number).and_then(|line| line.split_once('=')).unwrap_or_default();
    let place = if key.is_empty() {
        format!("line {}", number + 1)
    } else {
        format!("line {}, `{}`", number + 1, key.trim())
    };
    let value = value.split('#').next().unwrap_or(value).trim();
    if value.contains(',') && value.replacen(',', ".", 1).parse::<f64>().is_ok() {
        return anyhow!(
            "{place}: {value} has a decimal comma; write a decimal point, and no separator for thousands"
        );
    }
    let unquoted = format!("{key}{}", value.split(['"', '\'']).next().unwrap_or(value));
    if text.lines().nth(number).is_some_and(|line| line.contains("=\u{a0}"))
        || unquoted.contains(['\u{a0}', '“', '‘'])
    {
        return anyhow!("{place}: it has a no-break space or a curly quote; type a plain one instead");
    }
    anyhow!("{place}: {}", error.message())
}

impl Settings {
    fn apply_environment(&mut self, environment: Environment) -> anyhow::Result<()> {
        fn set<T: FromStr<Err: std::fmt::Display>>(
            setting: &mut Option<T>,
            name: &str,
            environment: Environment,
        ) -> anyhow::Result<()> {
            if let Some(text) = environment(name).filter(|text| !text.trim().is_empty()) {
                *setting = Some(text.parse().map_err(|cause| anyhow!("{name} can't be used: {cause}"))?);
            }
            Ok(())
        }
        set(&mut self.discord.token, "DISCORD_TOKEN", environment)?;
        set(&mut self.discord.url, "FOOTNOTE_DISCORD_URL", environment)?;
        set(&mut self.discord.shards, "FOOTNOTE_SHARDS", environment)?;
        set(&mut self.http.listen, "FOOTNOTE_HTTP_LISTEN", environment)?;
        set(&mut self.http.token, "FOOTNOTE_HTTP_TOKEN", environment)?;
        set(&mut self.database.url, "FOOTNOTE_DATABASE_URL", environment)?;
        set(&mut self.threshold, "RAG_CONFIDENCE_THRESHOLD", environment)?;
        set(&mut self.docs_url, "FOOTNOTE_DOCS_URL", environment)?;
        set(&mut self.llm.url, "FOOTNOTE_LLM_URL", environment)?;
        set(&mut self.llm.model, "FOOTNOTE_LLM_MODEL", environment)?;
        set(&mut self.llm.key, "FOOTNOTE_LLM_KEY", environment)?;
        set(&mut self.embeddings.key, "FOOTNOTE_EMBEDDINGS_KEY", environment)?;
        set(&mut self.rerank.key, "FOOTNOTE_RERANK_KEY", environment)?;
        let mut github_token = None;
        set(&mut github_token, "FOOTNOTE_GITHUB_TOKEN", environment)?;
        if let Some(token) = github_token {
            let repositories = self.all_sources().filter_map(|source| match &mut source.location {
                Location::GitHub(github) => Some(&mut **github),
                _ => None,
            });
            github::share_token(&token, repositories)?;
        }
        set(&mut self.models.cache, "FOOTNOTE_MODEL_CACHE", environment)?;
        // Whoever has moved Hugging Face's cache to a larger disk wants ours there too.
        if let Some(home) = environment("HF_HOME").filter(|home| !home.is_empty()) {
            self.models.cache.get_or_insert_with(|| Path::new(&home).join("footnote"));
        }
        set(&mut self.models.hub_url, "HF_ENDPOINT", environment)?;
        set(&mut self.models.hub_token, "HF_TOKEN", environment)
    }

    fn checked(self) -> anyhow::Result<Config> {
        let (llm, embeddings) = (&self.llm, &self.embeddings);
        ensure!(
            llm.url.is_none() || llm.model.is_some(),
            "the LLM has a URL but no model; set FOOTNOTE_LLM_MODEL or `llm.model`"
        );
        ensure!(
            llm.max_tokens != Some(0)
                && llm.context_tokens >= llm.max_tokens.unwrap_or(600).saturating_add(1000),
            "`llm.max_tokens` must be above 0, and `llm.context_tokens` at least 1000 more, to leave room for the passages"
        );
        ensure!(
            embeddings.url.is_some() == embeddings.model.is_some(),
            "`embeddings.url` and `embeddings.model` go together; set both, or name a local model in `models.embedder`"
        );
        ensure!(
            embeddings.url.is_some() || self.models.embedder != Some(ModelChoice::None),
            "`models.embedder` can be none only when `embeddings.url` names a server"
        );
        ensure!(
            self.rerank.url.is_some() == self.rerank.model.is_some(),
            "`rerank.url` and `rerank.model` go together; set both, or name a local model in `models.reranker`"
        );
        ensure!(
            self.grounding.medium.0 <= self.grounding.high.0,
            "`grounding.medium` must not be above `grounding.high`"
        );
        sources::check(&self.sources)?;
        self.check_collections()?;
        self.load_wording()?;
        self.models.notices().for_each(|notice| tracing::warn!("{notice}"));
        Ok(Config(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Fraction;

    fn load(file: &str, variables: &[(&str, &str)], flags: Flags) -> Result<Settings, String> {
        let folder = tempfile::tempdir().unwrap();
        let config = folder.path().join("footnote.toml");
        std::fs::write(&config, file).unwrap();
        let environment =
            |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned());
        let loaded = Config::layered(&Flags { config: Some(config), ..flags }, &environment);
        loaded.map(|config| config.0).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn flags_beat_the_environment_which_beats_the_file() {
        let flags = Flags { language: Some(Language::NORWEGIAN), ..Flags::default() };
        let settings = load(
            "language = 'es'\nthreshold = 0.9\nstate = 'kept'",
            &[("RAG_CONFIDENCE_THRESHOLD", "0,4")],
            flags,
        )
        .unwrap();
        assert_eq!((settings.language, settings.threshold), (Language::NORWEGIAN, Some(Fraction(0.4))));
        assert!(settings.state().is_absolute() && settings.state().ends_with("kept"));
    }

    #[test]
    fn mistakes_are_named_with_their_fix() {
        for (file, expected) in [
            ("\ntreshold = 0.5", "line 2, `treshold`: unknown field `treshold`, expected one of"),
            ("threshold = 70", "from 0 to 1"),
            ("threshold = nan", "from 0 to 1"),
            ("threshold = 0,7", "decimal comma"),
            ("language\u{a0}= 'es'", "no-break space"),
            ("language =\u{a0}'es'", "no-break space"),
            ("language = “es”", "curly quote"),
            ("docs_url = 'example.org'", "starts with https://"),
            ("[llm]\nurl = 'http://127.0.0.1/v1'", "FOOTNOTE_LLM_MODEL"),
            ("[models]\nreranker = 'a/../b'", "owner/name"),
            ("[limits]\nburst = 0", "`burst`"),
        ] {
            let error = load(file, &[], Flags::default()).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
        let error = load("", &[("RAG_CONFIDENCE_THRESHOLD", "1.5")], Flags::default()).unwrap_err();
        assert!(error.contains("RAG_CONFIDENCE_THRESHOLD") && error.contains("from 0 to 1"), "{error}");
    }

    #[test]
    fn secrets_are_never_printed() {
        let settings = load("", &[("DISCORD_TOKEN", "hunter2\n")], Flags::default()).unwrap();
        assert_eq!(settings.discord.token.as_ref().unwrap().expose(), "hunter2");
        assert!(!format!("{settings:?}").contains("hunter2"));
        assert!(!load("[llm]\nkey = \"hunter2", &[], Flags::default()).unwrap_err().contains("hunter2"));
    }
}
