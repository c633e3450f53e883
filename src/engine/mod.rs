//! The pipelines that ask, verify and index, with admission and deadlines.

mod addresses;
mod admission;
mod ask;
mod attempt;
mod calibration;
mod checkup;
mod citing;
mod fair_queue;
mod generating;
mod health;
mod llm_trial;
mod options;
mod paragraph;
mod quoting;
mod reading;
mod refresh;
mod reload;
mod reply;
mod search;
mod single_flight;
mod status;
#[cfg(test)]
mod tests;
mod trace;
mod transfer;
mod turns;
mod verdict;
mod verify;
mod watching;
mod wording;

use std::path::PathBuf;
use std::sync::Arc;

use arc_swap::ArcSwap;
use tokio::runtime::Handle;

use crate::config::{Config, Settings, Versions};
use crate::error::Error;
use crate::index::{Database, Index, Snapshot, StoredPage};
use crate::locale::{Language, Wording};
use crate::models::{Llm, Models, same_topic_cosine};
use crate::retrieve::{Bridges, Glossary, Query};
use crate::storage::blocking;
pub(crate) use admission::Admitted;
pub(crate) use ask::Answered;
use calibration::Calibrations;
pub(crate) use calibration::{CalibrationFiles, write_calibration};
pub(crate) use checkup::{check_collection, check_llm, check_sources};
pub(crate) use generating::Revision;
pub(crate) use health::{Check, Health};
pub(crate) use options::AskOptions;
pub(crate) use paragraph::Paragraph;
pub(crate) use reading::PageText;
pub(crate) use reload::Occasion;
pub use reload::ReloadReport;
pub(crate) use reply::{Dateline, QuotedLink, Related};
pub use reply::{Reply, Source, StatementVerdict, Verdict};
pub(crate) use status::Status;
pub(crate) use turns::Asker;
use turns::Scheduler;
pub(crate) use watching::Dependency;

/// Answers questions and checks claims from one collection of documents. Clones share everything.
///
/// It needs a tokio runtime with I/O and time enabled, and holds the state folder until the last
/// clone is dropped.
#[derive(Clone)]
pub struct Engine(Arc<Core>);

/// The engine's parts. Its methods block, and run off the async workers.
struct Core {
    settings: Settings,
    wording: Wording,
    models: Models,
    index: Index,
    glossary: ArcSwap<Glossary>,
    bridges: Bridges,
    calibrations: Calibrations,
    scheduler: Arc<Scheduler>,
    single_flight: single_flight::SingleFlight,
    reloads: reload::Reloads,
}

impl Engine {
    /// Opens the state folder. Models are fetched and loaded when they are first needed.
    pub async fn open(Config(settings): Config) -> Result<Self, Error> {
        settings.require_one_collection()?;
        Self::open_apart(settings.state(), settings, None).await
    }

    /// One for each collection, in the order of [`Settings::served`]. An `llm` takes the place of the configured one.
    pub(crate) async fn open_all(
        settings: &Settings,
        llm: Option<Arc<dyn Llm>>,
    ) -> anyhow::Result<Vec<Self>> {
        let (state, served, runtime) = (settings.state(), settings.served(), Handle::current());
        blocking(move || {
            let database = Database::open(&state)?;
            served
                .into_iter()
                .map(|settings| {
                    let models = Models::new(&settings, &runtime)?;
                    Self::assemble(
                        database.clone(),
                        Models { llm: llm.clone().or(models.llm.clone()), ..models },
                        settings,
                    )
                })
                .collect()
        })
        .await
    }

    /// For an evaluation, which keeps its index in a folder of its own and may replay an LLM.
    pub(crate) async fn open_apart(
        index: PathBuf,
        settings: Settings,
        llm: Option<Arc<dyn Llm>>,
    ) -> Result<Self, Error> {
        let runtime = Handle::current();
        blocking(move || {
            let (database, models) = (Database::open(&index)?, Models::new(&settings, &runtime)?);
            Self::assemble(database, Models { llm: llm.or(models.llm.clone()), ..models }, settings)
        })
        .await
        .map_err(Error::from)
    }

    fn assemble(database: Database, models: Models, settings: Settings) -> anyhow::Result<Self> {
        Ok(Self(Arc::new(Core {
            wording: settings.load_wording()?,
            index: Index::open(database, settings.collection(), settings.language)?,
            glossary: ArcSwap::from_pointee(Glossary::load(&settings)?),
            bridges: Bridges::default(),
            calibrations: Calibrations::open(&settings, settings.collection(), &models)?,
            models,
            scheduler: Scheduler::new(&settings),
            single_flight: Default::default(),
            reloads: reload::Reloads::default(),
            settings,
        })))
    }

    /// Answers in the collection's language, or gives the fallback.
    pub async fn ask(&self, question: &str) -> Result<Reply, Error> {
        let admitted = self.admit(question, Asker::default())?;
        self.prepare_index().await?;
        admitted.ask(self.settings().reply_language()).await
    }

    /// Checks a claim against the documents, and words the verdict in the collection's language.
    pub async fn verify(&self, claim: &str) -> Result<Verdict, Error> {
        let admitted = self.admit(claim, Asker::default())?;
        self.prepare_index().await?;
        admitted.verify(self.settings().reply_language()).await
    }

    /// The operator's line for every reply.
    pub(crate) fn disclaimer(&self, language: Language) -> Option<String> {
        self.0.disclaimer(language)
    }

    /// Whom to ask instead.
    pub(crate) fn contact(&self, language: Language) -> Option<String> {
        self.0.contact(language)
    }

    /// Whether the fallback has a link to give.
    pub(crate) fn has_help_url(&self) -> bool {
        self.0.help_url().is_some()
    }

    /// What can be told of a text from its words and the documents' alone.
    pub(crate) fn query(&self, text: &str) -> Query {
        Query::new(text, &self.0.index.snapshot())
    }

    /// Fetches and loads the models, so that the first asker doesn't wait for it.
    pub(crate) async fn warm_up(&self) -> Result<(), Error> {
        self.prepare_index().await?;
        self.run(|core| {
            core.index.snapshot().warm_up();
            core.models.warm_up()
        })
        .await?;
        // Only claims need the largest model, so questions don't wait for it.
        if let Some(entailment) = self.0.models.entailment.clone() {
            std::thread::spawn(move || {
                entailment
                    .warm_up()
                    .unwrap_or_else(|error| tracing::warn!("claims can't be checked yet: {error:#}"));
            });
        }
        Ok(())
    }

    /// Rebuilds an index that another embedder made. That is slow, so it has no deadline.
    pub(crate) async fn prepare_index(&self) -> Result<(), Error> {
        self.run(|core| core.index.match_embedder(&core.models.embedding)).await
    }

    /// `base` with more pages, in memory alone. The vectors of the `earlier` result are used again.
    pub(crate) async fn overlay(
        &self,
        base: Arc<Snapshot>,
        pages: Vec<Arc<StoredPage>>,
        earlier: Option<Arc<Snapshot>>,
    ) -> Result<Arc<Snapshot>, Error> {
        self.run(move |core| {
            base.with_pages(&pages, earlier.as_deref(), &core.models.embedding).map(Arc::new)
        })
        .await
    }

    /// For comparing questions with each other.
    pub(crate) async fn embed_questions(&self, questions: Vec<String>) -> Result<Vec<Vec<f32>>, Error> {
        self.run(move |core| core.models.embedding.queries(&questions)).await
    }

    /// The cosine from which two questions are on one topic.
    pub(crate) fn topic_similarity(&self) -> f64 {
        self.0.topic_similarity()
    }

    pub(crate) fn prompts_digest(&self) -> String {
        self.0.models.prompts.digest()
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(crate) fn wording(&self) -> &Wording {
        &self.0.wording
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Core) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let core = self.0.clone();
        Ok(blocking(move || work(&core)).await?)
    }
}

impl Core {
    fn topic_similarity(&self) -> f64 {
        let usual = || same_topic_cosine(&self.models.embedding.embedder.name());
        self.settings.feedback.topic_similarity.map_or_else(usual, |set| set.0)
    }

    /// The index, as it is searched for what someone wrote.
    fn snapshot(&self, text: &str) -> Result<Arc<Snapshot>, Error> {
        self.snapshot_of(None, text)
    }

    fn snapshot_of(&self, given: Option<&Arc<Snapshot>>, text: &str) -> Result<Arc<Snapshot>, Error> {
        let snapshot = given.cloned().unwrap_or_else(|| self.index.snapshot());
        let snapshot = Some(snapshot).filter(|snapshot| !snapshot.is_empty()).ok_or(Error::EmptyIndex)?;
        let labelled =
            self.settings.sources.iter().filter(|source| matches!(source.versions, Versions::Named(_)));
        Ok(snapshot.in_versions_for(text, &labelled.map(|source| source.name()).collect::<Vec<_>>()))
    }
}
