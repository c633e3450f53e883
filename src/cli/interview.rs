//! The questions of `footnote init`. Each answer is tried, and asked for again if it does not work.

use std::path::Path;

use anyhow::Context;
use console::Term;
use tokio::runtime::Handle;

use super::doctor;
use super::prompt::{Prompt, say};
use super::starter::{Answers, Draft};
use crate::config::{Flags, Location, Settings};
use crate::engine::{Check, Health, check_llm, check_sources};
use crate::ingest::check_link;

pub(super) struct Interview<'a> {
    flags: &'a Flags,
    file: &'a Path,
    answers: Answers,
    prompt: Prompt,
}

impl<'a> Interview<'a> {
    pub(super) fn new(flags: &'a Flags, file: &'a Path, answers: Answers) -> anyhow::Result<Self> {
        Ok(Self { flags, file, answers, prompt: Prompt::new()? })
    }

    /// It blocks.
    pub(super) fn hold(mut self) -> anyhow::Result<Answers> {
        // Set aside, lest half of them fail the trial of the documents.
        let llm = (self.answers.llm_url.take(), self.answers.llm_model.take());
        self.documents()?;
        (self.answers.llm_url, self.answers.llm_model) = llm;
        self.llm()?;
        Ok(self.answers)
    }

    fn documents(&mut self) -> anyhow::Result<()> {
        let mut found = loop {
            if self.answers.docs.is_none() {
                let typed =
                    self.ask("Where are the documents? Give a folder, a git URL or a website. [docs]")?;
                self.answers.docs = typed.or(Some("docs".to_owned()));
            }
            let found = self.attempt(check_documents)?;
            if found[0] != Health::Failed {
                break found;
            }
            (self.answers.docs, self.answers.docs_url) = (None, None);
        };
        // The last check is of the links, or else of what has failed.
        while found.last() != Some(&Health::Ok) {
            let typed =
                self.ask("At what address are they published? Citations link there. [go on as it is]")?;
            let Some(address) = typed else { break };
            self.answers.docs_url = Some(address);
            found = self.attempt(check_documents)?;
            if found[0] == Health::Failed {
                self.answers.docs_url = None;
            }
        }
        Ok(())
    }

    fn llm(&mut self) -> anyhow::Result<()> {
        loop {
            if self.answers.llm_url.is_none() {
                self.answers.llm_url = self.ask(
                    "With an LLM, answers are written; without, they are quoted. What is the address of its \
                     OpenAI-compatible API, such as http://127.0.0.1:11434/v1? [no LLM]",
                )?;
            }
            if self.answers.llm_url.is_none() {
                self.answers.llm_model = None;
                return Ok(());
            }
            if self.answers.llm_model.is_none() {
                self.answers.llm_model = self.ask("Which model?")?;
            }
            if std::env::var_os("FOOTNOTE_LLM_KEY").is_none() {
                self.answers.llm_key = self.ask_secretly(
                    "What is its key? It goes into the config file, which only you can read. [none]",
                )?;
            }
            if self.attempt(|settings| Ok(vec![check_llm(settings, &Handle::current())]))? == [Health::Ok] {
                return Ok(());
            }
            (self.answers.llm_url, self.answers.llm_model, self.answers.llm_key) = (None, None, None);
        }
    }

    /// Prints what came of it. There is at least one result.
    fn attempt(
        &self,
        check: impl Fn(&Settings) -> anyhow::Result<Vec<Check>>,
    ) -> anyhow::Result<Vec<Health>> {
        let checks = Draft::write(self.flags, &self.answers, self.file)
            .and_then(|draft| check(&draft.settings(self.flags)?));
        let checks = checks.unwrap_or_else(|error| vec![Check::of("config", Err(error))]);
        say(&doctor::describe(&checks))?;
        Ok(checks.iter().map(|check| check.status).collect())
    }

    fn ask(&mut self, question: &str) -> anyhow::Result<Option<String>> {
        say(&format!("\n{question}"))?;
        let typed =
            self.prompt.read()?.context("the questions were left unanswered, so nothing was written")?;
        // A terminal puts a dragged folder's path in quotes.
        Ok(Some(typed.trim_matches(['\'', '"']).to_owned()).filter(|typed| !typed.is_empty()))
    }

    fn ask_secretly(&mut self, question: &str) -> anyhow::Result<Option<String>> {
        if !Term::stdout().is_term() {
            return self.ask(question);
        }
        say(&format!("\n{question}"))?;
        Ok(Some(Term::stdout().read_secure_line()?.trim().to_owned()).filter(|typed| !typed.is_empty()))
    }
}

fn check_documents(settings: &Settings) -> anyhow::Result<Vec<Check>> {
    match &settings.sources.first().context("no documents are named")?.location {
        // Indexing crawls it next, and once is enough.
        Location::Website { start, .. } => {
            Ok(vec![Check::of("website", check_link(start).map(|()| "it answers".to_owned()))])
        }
        _ => check_sources(settings),
    }
}
