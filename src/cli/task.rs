//! The commands that need the state folder. They run in whichever process holds it.

use std::sync::Arc;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::{Output, backup, feedback, index, print};
use crate::community::Community;
use crate::config::{Flags, Location, Settings};
use crate::engine::{AskOptions, Engine};
use crate::ledger::Ledger;

#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    Ask(String),
    Verify(String),
    Search(String, u8),
    Index,
    LearnFromFeedback { apply: bool },
    UndoCalibration,
    Backup { index_only: bool },
    Restore { file: Vec<u8>, index_only: bool },
}

/// A task, with what its caller's flags and settings say of how to do it.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    task: Task,
    output: Output,
    collection: String,
    has_docs_flag: bool,
    threshold: Option<f64>,
    /// What the caller has asked for, of each of [`fixed_settings`].
    expected: [Option<String>; 3],
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub text: String,
    /// The bytes of a backup.
    pub file: Vec<u8>,
    /// Fails the command, after `text` has been printed.
    pub failure: Option<String>,
}

impl From<String> for Outcome {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

/// The open state folder.
#[derive(Clone)]
pub(super) struct Held {
    pub settings: Arc<Settings>,
    pub engines: Vec<Engine>,
    /// In a bot, which keeps the ledger open.
    pub community: Option<Arc<Community>>,
}

impl Held {
    pub(super) async fn open(settings: Settings, with_community: bool) -> anyhow::Result<Self> {
        // Opening either database writes to it, so both are checked first.
        Ledger::check_format(&settings.state())?;
        Engine::check_format(&settings.state())?;
        let (engines, community) = if with_community {
            let community = Community::open(settings.clone()).await?;
            (community.engines().cloned().collect(), Some(community))
        } else {
            (Engine::open_all(&settings).await?, None)
        };
        Ok(Self { settings: Arc::new(settings), engines, community })
    }

    pub(super) async fn flush(&self) -> anyhow::Result<()> {
        for engine in &self.engines {
            engine.flush().await?;
        }
        let Some(community) = self.community.clone() else { return Ok(()) };
        tokio::task::spawn_blocking(move || community.ledger().flush()).await?
    }

    /// `work` may block, and gets no ledger if there is none.
    pub(super) async fn with_ledger<T: Send + 'static>(
        &self,
        work: impl FnOnce(Option<&Ledger>) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let (community, state, keys) = (self.community.clone(), self.settings.state(), self.settings.keys());
        tokio::task::spawn_blocking(move || match community {
            Some(community) => work(Some(community.ledger())),
            None if Ledger::exists_in(&state) => work(Some(&Ledger::open(&state, &keys)?)),
            None => work(None),
        })
        .await?
    }
}

impl Order {
    /// Bad input is refused here, before any slow work.
    pub(super) fn new(
        task: Task,
        output: Output,
        settings: &Settings,
        flags: &Flags,
    ) -> anyhow::Result<Self> {
        if let Task::Ask(text) | Task::Verify(text) | Task::Search(text, _) = &task {
            settings.limits.admissible(&text.as_str().into())?;
        }
        if task.is_for_one_collection() {
            settings.require_one_collection()?;
        }
        let reads_sources =
            flags.docs.is_some() || (matches!(task, Task::Index) && !settings.sources.is_empty());
        let [docs, language, policy] = fixed_settings(settings);
        Ok(Self {
            task,
            output,
            collection: settings.collection().to_owned(),
            has_docs_flag: flags.docs.is_some(),
            threshold: settings.threshold.map(|threshold| threshold.0),
            expected: [
                reads_sources.then_some(docs),
                flags.language.map(|_| language),
                flags.policy.map(|_| policy),
            ],
        })
    }

    /// Does it in a process that holds the state folder only for this.
    pub(super) async fn run_alone(self, settings: Settings) -> anyhow::Result<Outcome> {
        let settings = if self.task.is_for_one_collection() {
            settings.only_collection(&self.collection)?
        } else {
            settings
        };
        if matches!(self.task, Task::Backup { .. }) {
            ensure!(
                settings.state().is_dir(),
                "there is no state folder {}; check --state",
                settings.state().display()
            );
        }
        self.run(&Held::open(settings, false).await?).await
    }

    pub(super) async fn run(self, held: &Held) -> anyhow::Result<Outcome> {
        let output = self.output;
        match &self.task {
            Task::Ask(question) => {
                let (engine, options) = self.prepared(held).await?;
                let language = options.language;
                let reply = engine.admit(question.as_str(), Default::default())?.ask(options).await?;
                Ok(output.render(&reply, |reply| print::reply(reply, engine.wording(), language))?.into())
            }
            Task::Verify(claim) => {
                let (engine, options) = self.prepared(held).await?;
                let language = options.language;
                let verdict = engine.admit(claim.as_str(), Default::default())?.verify(options).await?;
                Ok(output
                    .render(&verdict, |verdict| print::verdict(verdict, engine.wording(), language))?
                    .into())
            }
            Task::Search(query, limit) => {
                let results = self
                    .prepared(held)
                    .await?
                    .0
                    .admit(query.as_str(), Default::default())?
                    .search((*limit).into())
                    .await?;
                Ok(output.render(&SearchResults { results }, |found| print::excerpts(&found.results))?.into())
            }
            Task::Index => index::run(self.engine(held)?, output).await,
            Task::LearnFromFeedback { apply } => {
                Ok(feedback::calibrate(held, self.engine(held)?, *apply, output).await?.into())
            }
            Task::UndoCalibration => Ok(feedback::undo(self.engine(held)?, output)?.into()),
            Task::Backup { index_only } => backup::make(held, *index_only, output).await,
            Task::Restore { file, index_only } => {
                Ok(backup::restore(held, file.clone(), *index_only, output).await?.into())
            }
        }
    }

    /// The index is brought up to date when `--docs` asks for it, or when there is none yet.
    async fn prepared<'a>(&self, held: &'a Held) -> anyhow::Result<(&'a Engine, AskOptions)> {
        let engine = self.engine(held)?;
        let settings = engine.settings();
        if self.has_docs_flag || (engine.status().pages == 0 && !settings.sources.is_empty()) {
            engine.reload().await?.log();
        }
        engine.prepare_index().await?;
        Ok((engine, AskOptions { threshold: self.threshold, ..settings.reply_language().into() }))
    }

    fn engine<'a>(&self, held: &'a Held) -> anyhow::Result<&'a Engine> {
        let refusal = |what: &str| {
            format!(
                "the Footnote that is running in {} was started with {what}; restart it with yours, or choose \
                 another folder with --state",
                held.settings.state().display()
            )
        };
        let engine = held.engines.iter().find(|engine| engine.settings().collection() == self.collection);
        let engine = engine.with_context(|| refusal("other collections"))?;
        let differences = ["other documents", "another language", "another policy"];
        for ((expected, actual), what) in
            self.expected.iter().zip(fixed_settings(engine.settings())).zip(differences)
        {
            ensure!(expected.as_ref().is_none_or(|expected| *expected == actual), refusal(what));
        }
        Ok(engine)
    }
}

impl Task {
    fn is_for_one_collection(&self) -> bool {
        !matches!(self, Self::Backup { .. } | Self::Restore { .. })
    }
}

#[derive(Serialize)]
struct SearchResults {
    results: Vec<crate::Source>,
}

/// The documents, the language and the policy, which a running process can't change for one command.
fn fixed_settings(settings: &Settings) -> [String; 3] {
    let whole = |path: &std::path::Path| {
        path.canonicalize().unwrap_or_else(|_| path.to_owned()).display().to_string()
    };
    let places = settings.sources.iter().map(|source| match &source.location {
        Location::Path(path) => whole(path),
        Location::Git(repository) => {
            format!(
                "{} {:?} {:?}",
                whole(repository.public_url().as_ref()),
                repository.branch,
                repository.subfolder
            )
        }
        Location::Website { start, .. } => start.to_string(),
    });
    [
        places.collect::<Vec<_>>().join("\n"),
        settings.language.code().to_owned(),
        format!("{:?}", settings.policy),
    ]
}
