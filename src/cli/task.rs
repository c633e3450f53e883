//! The commands that need the state folder. They run in whichever process holds it.

use std::sync::Arc;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::output::{Output, Printout};
use super::{answers, backtest, backup, feedback, index, print};
use crate::config::{Flags, Location, Settings};
use crate::eval::Batch;
use crate::mcp::ToolCall;
use crate::message::Message;
use crate::service::{ChatTurn, Client, Erased, Operator, Service};

#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    /// With the guild to answer as in.
    Ask(String, Option<u64>),
    Verify(String),
    Search(String, u8),
    Tool(ToolCall),
    OpenChat,
    /// `before` is the file of the latest reply, if there has been one.
    Chat {
        text: String,
        before: Vec<u8>,
    },
    Forget(u64),
    Index,
    LearnFromFeedback {
        apply: bool,
    },
    UndoCalibration,
    Backtest(backtest::Request),
    Answers(answers::Request),
    Backup {
        index_only: bool,
    },
    Restore {
        file: Vec<u8>,
        index_only: bool,
    },
}

/// A task, with what its caller's flags and settings say of how to do it.
#[derive(Serialize, Deserialize)]
pub(super) struct ControlRequest {
    task: Task,
    output: Output,
    collection: String,
    /// By `--docs`.
    pub is_reload_wanted: bool,
    threshold: Option<f64>,
    /// What the caller has asked for, of each of [`fixed_settings`].
    expected: [Option<String>; 3],
}

impl ControlRequest {
    /// Bad input is refused here, before any slow work.
    pub(super) fn new(
        task: Task,
        output: Output,
        settings: &Settings,
        flags: &Flags,
    ) -> anyhow::Result<Self> {
        if let Task::Ask(text, _) | Task::Verify(text) | Task::Search(text, _) = &task {
            settings.limits.admissible(&text.as_str().into())?;
        }
        let collection = match &task {
            Task::Tool(call) => settings.chosen_collection(call.collection())?,
            _ if task.is_for_one_collection() => {
                settings.require_one_collection().map(|()| settings.collection().to_owned())?
            }
            _ => String::new(),
        };
        let is_top_level = collection == settings.collection();
        let reads_sources =
            flags.docs.is_some() || (matches!(task, Task::Index) && !settings.sources.is_empty());
        let [docs, language, policy] = fixed_settings(settings);
        Ok(Self {
            task,
            output,
            collection,
            is_reload_wanted: is_top_level && flags.docs.is_some(),
            threshold: settings.threshold.map(|threshold| threshold.0),
            expected: [
                (is_top_level && reads_sources).then_some(docs),
                flags.language.map(|_| language),
                flags.policy.map(|_| policy),
            ],
        })
    }

    /// Does it in a process that holds the state folder only for this.
    pub(super) async fn run_alone(self, settings: Settings) -> anyhow::Result<Printout> {
        let service = self.open(settings).await?;
        self.run(&service).await
    }

    pub(super) fn without_reload(self) -> Self {
        Self { is_reload_wanted: false, ..self }
    }

    pub(super) async fn open(&self, settings: Settings) -> anyhow::Result<Arc<Service>> {
        self.open_with(settings, None).await
    }

    pub(super) async fn open_with(
        &self,
        settings: Settings,
        batch: Option<Arc<Batch>>,
    ) -> anyhow::Result<Arc<Service>> {
        let mut settings = if self.task.is_for_one_collection() {
            settings.only_collection(&self.collection)?
        } else {
            settings
        };
        // A question about some other documents must not put those before every process.
        if self.is_reload_wanted
            && matches!(
                self.task,
                Task::Ask(_, None) | Task::Verify(_) | Task::Search(..) | Task::Tool(_) | Task::OpenChat
            )
        {
            settings.database.url = None;
        }
        if matches!(self.task, Task::Backup { .. })
            || (matches!(self.task, Task::Forget(_)) && settings.database.url.is_none())
        {
            ensure!(
                settings.state().is_dir(),
                "there is no state folder {}; check --state",
                settings.state().display()
            );
        }
        Service::open_with(settings, batch).await
    }

    pub(super) async fn run(self, service: &Arc<Service>) -> anyhow::Result<Printout> {
        let output = self.output;
        let text = match &self.task {
            Task::Ask(question, guild) => {
                let (operator, client) = self.prepared(service, *guild).await?;
                let reply = client.ask(Message::from(question.as_str()).into()).await?;
                output.render(&reply, |reply| {
                    print::reply(reply, operator.wording(), operator.settings().reply_language())
                })
            }
            Task::Verify(claim) => {
                let (operator, client) = self.prepared(service, None).await?;
                let verdict = client.verify(claim, None).await?;
                output.render(&verdict, |verdict| {
                    print::verdict(verdict, operator.wording(), operator.settings().reply_language())
                })
            }
            Task::Search(query, limit) => {
                let found = self.prepared(service, None).await?.1.search(query, (*limit).into()).await?;
                output.render(&found, |found| print::excerpts(&found.results))
            }
            Task::Tool(call) => {
                self.operator(service)?.prepare(self.is_reload_wanted).await?;
                let failed = |failure| Printout { failure: Some(failure), ..Printout::default() };
                return Ok(call.clone().run(service).await.map_or_else(failed, Printout::from));
            }
            Task::OpenChat => {
                let operator = self.prepared(service, None).await?.0;
                Ok(operator.wording().say(operator.settings().reply_language(), "chat-opening"))
            }
            Task::Chat { text, before } => return self.chat(service, text, before).await,
            Task::Forget(user) => {
                let Erased { questions, votes } = service.forget_for_operator(*user).await?;
                output.render(&json!({"questions": questions, "votes": votes}), |_| {
                    format!("Erased what was stored of {user}. Questions: {questions}. Votes: {votes}.")
                })
            }
            Task::Index => return index::run(&self.operator(service)?, output).await,
            Task::LearnFromFeedback { apply } => {
                feedback::calibrate(&self.operator(service)?, *apply, output).await
            }
            Task::Backtest(request) => {
                let operator = self.operator(service)?;
                if request.is_first() {
                    operator.prepare(self.is_reload_wanted).await?;
                }
                return request.run(&operator, output).await;
            }
            Task::UndoCalibration => feedback::undo(&self.operator(service)?, output).await,
            Task::Answers(request) => return request.run(&self.operator(service)?, output).await,
            Task::Backup { index_only } => return backup::make(service, *index_only, output).await,
            Task::Restore { file, index_only } => {
                backup::restore(service, file.clone(), *index_only, output).await
            }
        };
        text.map(Printout::from)
    }

    async fn chat(&self, service: &Arc<Service>, text: &str, before: &[u8]) -> anyhow::Result<Printout> {
        let (operator, client) = self.prepared(service, None).await?;
        let before = (!before.is_empty()).then(|| serde_json::from_slice(before)).transpose()?;
        Ok(match client.converse(text, before).await? {
            ChatTurn::SmallTalk(line) => line.into(),
            ChatTurn::Reply(turn) => {
                let (transcript, reply) = *turn;
                let text = print::reply(&reply, operator.wording(), transcript.language);
                Printout { file: serde_json::to_vec(&transcript)?, ..text.into() }
            }
        })
    }

    async fn prepared(
        &self,
        service: &Arc<Service>,
        guild: Option<u64>,
    ) -> anyhow::Result<(Operator, Client)> {
        let operator = self.operator(service)?;
        operator.prepare(self.is_reload_wanted).await?;
        let client = operator.client(guild, self.threshold).await?;
        Ok((operator, client))
    }

    fn operator(&self, service: &Arc<Service>) -> anyhow::Result<Operator> {
        let refusal = |what: &str| {
            format!(
                "the Footnote that is running in {} was started with {what}; restart it with yours, or choose \
                 another folder with --state",
                service.settings().state().display()
            )
        };
        let operator = service.operator(&self.collection).with_context(|| refusal("other collections"))?;
        let differences = ["other documents", "another language", "another policy"];
        for ((expected, actual), what) in
            self.expected.iter().zip(fixed_settings(operator.settings())).zip(differences)
        {
            ensure!(expected.as_ref().is_none_or(|expected| *expected == actual), refusal(what));
        }
        Ok(operator)
    }
}

impl Task {
    fn is_for_one_collection(&self) -> bool {
        !matches!(self, Self::Backup { .. } | Self::Restore { .. } | Self::Forget(_))
    }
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
        Location::GitHub(github) => format!("{} {github}", github.api_url),
    });
    [
        places.collect::<Vec<_>>().join("\n"),
        settings.language.code().to_owned(),
        format!("{:?}", settings.policy),
    ]
}
