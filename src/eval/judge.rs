//! Has an LLM grade a reply by its meaning. It sees neither the level nor the confidence.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::set::QuestionCase;
use crate::config;
use crate::draft::Draft;
use crate::message::Message;
use crate::models::{Llm, LlmSession, Prompts, Task, Variables};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Grade {
    Right,
    #[serde(alias = "partly right", alias = "partly")]
    PartlyRight,
    Wrong,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Graded {
    pub grade: Grade,
    #[serde(default)]
    pub reason: String,
}

#[derive(Clone)]
pub(crate) struct Judge {
    llm: Arc<dyn Llm>,
    prompts: Arc<Prompts>,
    timeout: Duration,
}

impl Judge {
    pub(crate) fn new(llm: Arc<dyn Llm>, settings: &config::Llm) -> anyhow::Result<Self> {
        let prompts = Arc::new(Prompts::load(settings.prompts.as_deref())?);
        Ok(Self { llm, prompts, timeout: settings.timeout_seconds.0 })
    }

    pub(crate) fn name(&self) -> String {
        self.llm.name()
    }

    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        task: Task,
        variables: Variables,
    ) -> anyhow::Result<T> {
        let Self { llm, prompts, timeout } = self.clone();
        let ask = move || LlmSession::new(&*llm, &prompts, &(Instant::now() + timeout)).ask(task, &variables);
        let (completion, _) = tokio::task::spawn_blocking(ask).await??;
        completion.json().context("its reply is not the JSON that was asked for")
    }

    /// `None` if it gave no grade.
    pub(super) async fn grade(
        &self,
        case: &QuestionCase,
        message: &Message,
        draft: &Draft,
    ) -> Option<Graded> {
        let variables = Variables {
            passages: (1..).zip(&draft.sources).map(|(number, source)| source.numbered(number)).collect(),
            draft: draft.text(),
            reference: reference(case),
            ..Variables::of(message, "English")
        };
        let graded = self.ask(Task::Grade, variables).await;
        graded
            .inspect_err(|error| tracing::warn!("the judge gave the case {} no grade: {error:#}", case.id))
            .ok()
    }
}

fn reference(case: &QuestionCase) -> String {
    match (&case.reference, case.pages.is_empty()) {
        (Some(reference), false) => reference.clone(),
        (Some(reference), true) => format!("The documentation is marked as holding no answer.\n{reference}"),
        (None, true) => "The documentation is marked as holding no answer.".to_owned(),
        (None, false) if case.answers.is_empty() => "There is none, so judge by the passages.".to_owned(),
        (None, false) => format!("The right answer rests on one of these:\n- {}", case.answers.join("\n- ")),
    }
}
