//! Settings for local models and for OpenAI-compatible servers.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Seconds, Secret, WebUrl};

/// A role that is left out gets the default model for the collection's language.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Models {
    /// Where downloads are kept.
    pub cache: Option<PathBuf>,
    pub embedder: Option<ModelChoice>,
    pub reranker: Option<ModelChoice>,
    pub entailment: Option<ModelChoice>,
    pub multilingual: Option<ModelChoice>,
    /// Roles of the first release. A file that names them must still load.
    matcher: Option<ModelChoice>,
    reader: Option<ModelChoice>,
    /// From `HF_ENDPOINT`.
    #[serde(skip)]
    pub hub_url: Option<WebUrl>,
    /// From `HF_TOKEN`.
    #[serde(skip)]
    pub hub_token: Option<Secret>,
}

impl Models {
    /// What to tell an operator who has set a role that is gone.
    pub(crate) fn notices(&self) -> impl Iterator<Item = String> {
        let set = [("matcher", &self.matcher), ("reader", &self.reader)]
            .into_iter()
            .filter(|(_, model)| model.is_some());
        set.map(|(key, _)| {
            format!("`models.{key}` has no effect, as Footnote no longer uses a {key}; you can remove it")
        })
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum ModelChoice {
    None,
    Hub { name: String, revision: Option<String> },
    Folder(PathBuf),
}

impl TryFrom<String> for ModelChoice {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text == "none" {
            return Ok(Self::None);
        }
        if text.starts_with('.') || Path::new(&text).is_absolute() {
            return Ok(Self::Folder(text.into()));
        }
        let (name, revision) =
            text.split_once('@').map_or((text.as_str(), None), |(name, revision)| (name, Some(revision)));
        let is_plain = |part: &str| {
            part.starts_with(char::is_alphanumeric)
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if name.split('/').count() == 2 && name.split('/').chain(revision).all(is_plain) {
            Ok(Self::Hub { name: name.to_owned(), revision: revision.map(str::to_owned) })
        } else {
            Err(format!(
                "{text} is no model: write owner/name, owner/name@revision, a folder that starts with ./ or /, or none"
            ))
        }
    }
}

/// An embedding server, used in place of the local embedder when `url` is set.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Embeddings {
    pub url: Option<WebUrl>,
    pub model: Option<String>,
    pub key: Option<Secret>,
    /// When set, vectors of another size are refused.
    pub dimensions: Option<NonZeroUsize>,
    /// The prefixes apply to a local embedder too.
    pub query_prefix: String,
    pub document_prefix: String,
    pub batch_size: NonZeroUsize,
    pub timeout_seconds: Seconds,
}

impl Default for Embeddings {
    fn default() -> Self {
        Self {
            url: None,
            model: None,
            key: None,
            dimensions: None,
            query_prefix: String::new(),
            document_prefix: String::new(),
            batch_size: const { NonZeroUsize::new(16).unwrap() },
            timeout_seconds: Seconds::whole(60),
        }
    }
}

/// A reranking server, used in place of the local reranker when `url` is set.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rerank {
    pub url: Option<WebUrl>,
    pub model: Option<String>,
    pub key: Option<Secret>,
    pub timeout_seconds: Seconds,
}

impl Default for Rerank {
    fn default() -> Self {
        Self { url: None, model: None, key: None, timeout_seconds: Seconds::whole(30) }
    }
}

/// The LLM, used when `url` is set.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Llm {
    pub url: Option<WebUrl>,
    pub model: Option<String>,
    /// Another model of the same server, to grade answers in a backtest or an evaluation.
    pub judge_model: Option<String>,
    pub key: Option<Secret>,
    /// For one call, retries included.
    pub timeout_seconds: Seconds,
    /// Calls under way at once, for each collection.
    pub concurrent: NonZeroUsize,
    /// What the prompt and the reply must fit in together, until the server refuses that.
    pub context_tokens: usize,
    /// For a reply, apart from any reasoning. Unless it is set, it follows from the context.
    pub max_tokens: Option<usize>,
    pub max_tokens_field: MaxTokensField,
    pub temperature: Option<f64>,
    pub reasoning_effort: Option<String>,
    /// Whether it is asked to understand a message and write its searches.
    pub rewrite: bool,
    /// Whether it is sent screenshots, to read their text.
    pub screenshots: bool,
    /// A folder whose templates replace the built-in ones of the same name.
    pub prompts: Option<PathBuf>,
}

impl Default for Llm {
    fn default() -> Self {
        Self {
            url: None,
            model: None,
            judge_model: None,
            key: None,
            timeout_seconds: Seconds::whole(60),
            concurrent: const { NonZeroUsize::new(16).unwrap() },
            context_tokens: 32_768,
            max_tokens: None,
            max_tokens_field: MaxTokensField::MaxTokens,
            temperature: None,
            reasoning_effort: None,
            rewrite: true,
            screenshots: false,
            prompts: None,
        }
    }
}

/// Ollama reads only the first, and OpenAI's reasoning models only the second.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MaxTokensField {
    MaxTokens,
    MaxCompletionTokens,
}

impl MaxTokensField {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::MaxTokens => "max_tokens",
            Self::MaxCompletionTokens => "max_completion_tokens",
        }
    }
}
