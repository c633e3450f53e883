//! Settings, parsed once: flags beat the environment, which beats `footnote.toml`.

mod collections;
mod community;
mod database;
mod deciding;
mod discord;
mod github;
mod http;
mod load;
mod models;
mod shards;
mod sources;
mod values;

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use serde::Deserialize;
use url::Url;

use crate::locale::{self, Language};
pub(crate) use community::{Announcing, Feedback, Privacy};
pub(crate) use database::{Database, DatabaseUrl};
pub(crate) use deciding::{Aggregation, Grounding, Policy, Similarity};
pub(crate) use discord::{Discord, Snowflake};
pub(crate) use github::{GitHub, GitHubKind, Labels};
pub(crate) use http::{Address, Http};
pub(crate) use load::{DEFAULT_FILE, Flags};
pub(crate) use models::{Embeddings, Llm, MaxTokensField, ModelChoice, Models, Rerank};
pub(crate) use shards::Shards;
pub(crate) use sources::*;
pub(crate) use values::{Fraction, GlossaryChoice, Seconds, Secret, WebUrl};

/// Checked settings for an [`Engine`](crate::Engine). The keys are those of `footnote.toml`.
#[derive(Debug, Clone)]
pub struct Config(pub(crate) Settings);

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// Shorthand for one entry of `sources`: a path or a URL.
    docs: Option<String>,
    pub sources: Vec<Source>,
    state: Option<PathBuf>,
    /// Of the documents.
    pub language: Language,
    reply_language: Option<Language>,
    /// Unless it is set, those that are shipped for the documents' language and subject.
    pub glossaries: Option<Vec<GlossaryChoice>>,
    pub docs_url: Option<WebUrl>,
    pub support_url: Option<WebUrl>,
    pub contact: Option<String>,
    /// Whether the fallback lists near sections, which it does unless this is false.
    pub related: Option<bool>,
    pub disclaimer: Option<String>,
    pub policy: Option<Policy>,
    pub threshold: Option<Fraction>,
    pub similarity: Similarity,
    pub grounding: Grounding,
    pub models: Models,
    pub embeddings: Embeddings,
    pub rerank: Rerank,
    pub llm: Llm,
    pub limits: Limits,
    pub discord: Discord,
    pub http: Http,
    pub database: Database,
    pub review: Announcing,
    pub feedback: Feedback,
    pub privacy: Privacy,
    pub wording: locale::Overrides,
    /// A folder with a folder of Fluent files for each language.
    locales: Option<PathBuf>,
    collections: BTreeMap<String, collections::Collection>,
    /// Of the collection, unless it is the top level's.
    #[serde(skip)]
    name: Option<String>,
}

impl Settings {
    pub(crate) fn state(&self) -> PathBuf {
        self.state.clone().unwrap_or_else(|| ".footnote".into())
    }

    /// Of the wording around an answer, where the asker's own is not known.
    pub(crate) fn reply_language(&self) -> Language {
        self.reply_language.unwrap_or(self.language)
    }

    /// The same settings for other documents.
    pub(crate) fn reading(&self, docs: &std::path::Path) -> anyhow::Result<Self> {
        Ok(Self { sources: vec![Source::from_shorthand(&docs.to_string_lossy())?], ..self.clone() })
    }

    pub(crate) fn storing_in(self, state: PathBuf) -> Self {
        Self { state: Some(state), ..self }
    }

    /// The folder for the ledger's keys.
    pub(crate) fn keys(&self) -> PathBuf {
        self.privacy.keys.clone().unwrap_or_else(|| self.state().join("keys"))
    }

    pub(crate) fn load_wording(&self) -> anyhow::Result<locale::Wording> {
        locale::Wording::new(&self.wording, self.locales.as_deref())
    }

    /// The folder for the daily backups.
    pub(crate) fn backups(&self) -> PathBuf {
        self.state().join("backups")
    }

    /// Where the fallback sends people.
    pub(crate) fn help_url(&self) -> Option<&Url> {
        self.docs_url.as_deref().or(self.support_url.as_deref())
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Limits {
    /// The longest question or claim.
    pub question_chars: NonZeroUsize,
    /// How fast one user's allowance refills.
    pub questions_per_minute: NonZeroU32,
    /// How many questions one user may ask in a row.
    pub burst: NonZeroU32,
    /// For all of one guild's members together.
    pub guild_questions_per_minute: Option<NonZeroU32>,
    /// For each guild. Past it, the bot quotes.
    pub llm_calls_per_day: Option<u64>,
    /// Questions that use the local models at once.
    pub concurrent: NonZeroUsize,
    /// Questions that may wait, for their turn or for the LLM.
    pub queue: usize,
    /// For one question, waiting included.
    pub deadline_seconds: Seconds,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            question_chars: const { NonZeroUsize::new(4000).unwrap() },
            questions_per_minute: const { NonZeroU32::new(5).unwrap() },
            burst: const { NonZeroU32::new(5).unwrap() },
            concurrent: const { NonZeroUsize::new(4).unwrap() },
            queue: 256,
            guild_questions_per_minute: None,
            llm_calls_per_day: None,
            deadline_seconds: Seconds::whole(180),
        }
    }
}
