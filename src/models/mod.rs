//! The embedder, reranker, entailment model and LLM, behind small blocking traits.

mod catalogue;
mod completion;
mod dialect;
mod embedding;
mod encoder;
mod health;
mod hub;
mod integrity;
mod local;
mod memo;
mod priority;
mod prompts;
mod redaction;
#[cfg(test)]
mod reference_tests;
mod remote_embedder;
mod remote_llm;
mod remote_reranker;
#[cfg(test)]
pub(crate) mod scripted;
mod server;
mod session;

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use tokio::runtime::Handle;

use crate::config::{self, Settings};
use catalogue::Role;
pub(crate) use catalogue::same_topic_cosine;
pub(crate) use completion::Completion;
pub(crate) use dialect::Dialect;
pub(crate) use embedding::{Embedding, cosine, dot, unit_length};
use encoder::SentenceEncoder;
use local::{InferenceClassifier, Local, RelevanceClassifier};
pub(crate) use priority::TRAFFIC;
pub(crate) use prompts::{NumberedPassage, Prompts, Task, Variables};
pub(crate) use remote_embedder::Refused;
use remote_embedder::RemoteEmbedder;
use remote_llm::RemoteLlm;
use remote_reranker::RemoteReranker;
use server::Server;
pub(crate) use session::{BYTES_PER_TOKEN, LlmGate, LlmSession, Usage};

/// The models of one collection. Any but the embedder may be left out.
pub(crate) struct Models {
    pub embedding: Embedding,
    pub reranker: Option<Box<dyn Reranker>>,
    pub entailment: Option<Arc<dyn Entailment>>,
    /// Reads a question in another language, where the others read only that of the documents.
    pub multilingual: Option<Embedding>,
    pub llm: Option<Arc<dyn Llm>>,
    pub prompts: Prompts,
}

pub(crate) trait Model: Send + Sync {
    fn name(&self) -> String;

    /// Whether it is on a server whose latest calls have failed.
    fn is_down(&self) -> bool {
        false
    }

    /// Does now what the first call would have to wait for.
    fn warm_up(&self) -> anyhow::Result<()> {
        Ok(())
    }
}

pub(crate) trait Embedder: Model {
    /// Changes whenever the vectors might.
    fn identity(&self) -> anyhow::Result<String>;
    fn embed(&self, texts: &[String]) -> anyhow::Result<Vec<Vec<f32>>>;

    /// A vector for each token of each text. `None` from a server, which gives only whole texts' vectors.
    fn embed_tokens(&self, _texts: &[String]) -> anyhow::Result<Option<Vec<Vec<Token>>>> {
        Ok(None)
    }
}

pub(crate) trait Reranker: Model {
    /// A logit for each passage: how well it answers.
    fn score(&self, question: &str, passages: &[String]) -> anyhow::Result<Vec<f32>>;
}

pub(crate) trait Entailment: Model {
    /// What each premise says of the statement.
    fn infer(&self, premises: &[String], statement: &str) -> anyhow::Result<Vec<Inference>>;
}

pub(crate) trait Llm: Model {
    /// What its context leaves for a prompt. It is less after [`LlmFault::TooLong`].
    fn prompt_tokens(&self) -> usize;
    fn complete(&self, prompt: &Prompt, deadline: Instant) -> anyhow::Result<Completion>;
}

/// The failures of an LLM that its caller tells apart.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LlmFault {
    #[error("the prompt is too long for its context")]
    TooLong,
    /// The server did no work, so there is nothing to pay.
    #[error("{0}")]
    Unserved(String),
    #[error("its reply holds no text")]
    Empty,
    #[error(
        "it ran out of tokens before it answered; raise `llm.max_tokens`, or lower `llm.reasoning_effort`"
    )]
    OutOfTokens,
}

/// A piece of a text, with what it means there.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Token {
    pub bytes: Range<usize>,
    pub vector: Vec<f32>,
}

/// Log odds against the premise having no bearing on the statement.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Inference {
    pub support: f32,
    pub opposition: f32,
}

impl Inference {
    /// Log odds against both other readings.
    pub(crate) fn net_support(self) -> f32 {
        self.support - self.opposition.exp().ln_1p()
    }

    pub(crate) fn net_opposition(self) -> f32 {
        self.opposition - self.support.exp().ln_1p()
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Prompt {
    pub system: String,
    pub user: String,
    /// As `data:` URLs.
    pub images: Vec<Arc<str>>,
}

impl Prompt {
    fn bytes(&self) -> usize {
        self.system.len() + self.user.len()
    }
}

/// The LLM that these settings name, if any.
pub(crate) fn remote_llm(settings: &config::Llm, runtime: &Handle) -> anyhow::Result<Option<Arc<dyn Llm>>> {
    let Some(url) = &settings.url else { return Ok(None) };
    Ok(Some(Arc::new(RemoteLlm::new(Server::new(url, settings.key.as_ref(), runtime.clone())?, settings))))
}

impl Models {
    /// Nothing is downloaded or loaded yet. Calls to servers will run on `runtime`.
    pub(crate) fn new(settings: &Settings, runtime: &Handle) -> anyhow::Result<Self> {
        let (embeddings, llm) = (&settings.embeddings, &settings.llm);
        let embedder: Box<dyn Embedder> = match &embeddings.url {
            Some(url) => Box::new(RemoteEmbedder {
                server: Server::new(url, embeddings.key.as_ref(), runtime.clone())?,
                settings: embeddings.clone(),
            }),
            None => Box::new(
                Local::new(Role::Embedder, settings, SentenceEncoder::load)
                    .context("an embedder is needed")?,
            ),
        };
        let reranker: Option<Box<dyn Reranker>> = match &settings.rerank.url {
            Some(url) => Some(Box::new(RemoteReranker {
                server: Server::new(url, settings.rerank.key.as_ref(), runtime.clone())?,
                settings: settings.rerank.clone(),
            })),
            None => Local::new(Role::Reranker, settings, RelevanceClassifier::load)
                .map(|model| Box::new(model) as _),
        };
        Ok(Self {
            embedding: Embedding {
                embedder,
                query_prefix: embeddings.query_prefix.clone(),
                document_prefix: embeddings.document_prefix.clone(),
            },
            reranker,
            entailment: Local::new(Role::Entailment, settings, InferenceClassifier::load)
                .map(|model| Arc::new(model) as _),
            multilingual: Local::new(Role::Multilingual, settings, SentenceEncoder::load)
                .map(|model| Embedding::without_prefixes(Box::new(model))),
            llm: remote_llm(llm, runtime)?,
            prompts: Prompts::load(llm.prompts.as_deref())?,
        })
    }

    /// Loads what an answer needs.
    pub(crate) fn warm_up(&self) -> anyhow::Result<()> {
        self.embedding.embedder.warm_up()?;
        self.reranker.iter().try_for_each(|reranker| reranker.warm_up())
    }

    /// Whether the reranker and the entailment model can judge a text that may be in another language.
    pub(crate) fn can_judge(&self, is_foreign: bool) -> bool {
        !is_foreign || self.multilingual.is_none()
    }
}
