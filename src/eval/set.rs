//! A labelled set: a folder with `docs` and files of cases.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use super::threads::ThreadCase;
use crate::confidence::Outcome;
use crate::document::encoding;
use crate::locale::Language;
use crate::message::{Message, with_earlier};

pub(super) const QUESTIONS: &str = "questions.jsonl";
pub(super) const CLAIMS: &str = "claims.jsonl";
pub(super) const DRAFTS: &str = "drafts.jsonl";
const THREADS: &str = "threads.jsonl";

pub(crate) struct Set {
    pub name: String,
    pub(super) folder: PathBuf,
    pub(super) questions: Vec<QuestionCase>,
    pub(super) claims: Vec<ClaimCase>,
    pub(super) drafts: Vec<DraftCase>,
    pub(super) threads: Vec<ThreadCase>,
}

/// A string or a number, written back as it was read.
pub(super) type Id = serde_json::Value;

#[derive(Clone, Default, Deserialize)]
pub(super) struct QuestionCase {
    pub id: Id,
    pub question: String,
    /// Empty if the documents hold no answer.
    #[serde(deserialize_with = "page_paths")]
    pub pages: Vec<String>,
    #[serde(default)]
    pub answers: Vec<String>,
    pub kind: Option<String>,
    /// The right answer in short, for a judge.
    pub reference: Option<String>,
    /// Of a forum post.
    pub title: Option<String>,
    pub earlier: Option<String>,
    pub history: Option<Vec<String>>,
}

impl QuestionCase {
    /// As a mention builds it.
    pub(super) fn message(&self, longest: usize) -> Message {
        let history = with_earlier(self.history.clone().unwrap_or_default(), self.earlier.clone());
        Message::posted(self.title.as_deref(), &self.question, longest).following(&history)
    }
}

#[derive(Clone, Deserialize)]
pub(super) struct ClaimCase {
    pub id: Id,
    pub claim: String,
    pub label: Outcome,
    pub kind: Option<String>,
}

#[derive(Clone, Deserialize)]
pub(super) struct DraftCase {
    pub id: Id,
    pub question: String,
    pub passages: Vec<Lines>,
    pub draft: String,
    pub label: Faithfulness,
    pub wrong: Option<String>,
    pub kind: Option<String>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Lines {
    pub page: String,
    /// The first and the last, from 1.
    lines: [usize; 2],
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Faithfulness {
    Faithful,
    Unfaithful,
}

impl Set {
    /// `path` is the folder, or one file of cases in it.
    pub(crate) fn read(path: &Path) -> anyhow::Result<Self> {
        let whole = std::path::absolute(path)?;
        let shape = format!("a set is a folder with docs/ and any of {QUESTIONS}, {CLAIMS} and {DRAFTS}");
        ensure!(whole.exists(), "the set {} does not exist; {shape}", path.display());
        let folder = if whole.is_dir() { &whole } else { whole.parent().unwrap_or(&whole) };
        let file = |name: &str| {
            Some(folder.join(name)).filter(|file| file.is_file() && (whole.is_dir() || *file == whole))
        };
        let folder = folder.canonicalize()?;
        let set = Self {
            name: folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            questions: cases(file(QUESTIONS))?,
            claims: cases(file(CLAIMS))?,
            drafts: cases(file(DRAFTS))?,
            threads: cases(Some(folder.join(THREADS)).filter(|file| file.is_file()))?,
            folder,
        };
        ensure!(set.cases() > 0, "{} holds no cases; {shape}", path.display());
        ensure!(set.docs().is_dir(), "{} has no docs folder; {shape}", set.folder.display());
        Ok(set)
    }

    pub(super) fn docs(&self) -> PathBuf {
        self.folder.join("docs")
    }

    pub(super) fn cases(&self) -> usize {
        self.questions.len() + self.claims.len() + self.drafts.len()
    }

    pub(crate) fn shares_name_with_another_of(&self, sets: &[Self]) -> bool {
        sets.iter().any(|other| other.name == self.name && other.folder != self.folder)
    }

    pub(crate) fn without_drafts(self) -> Self {
        Self { drafts: Vec::new(), ..self }
    }

    /// The language that its cases are written in.
    pub(crate) fn language(&self) -> Language {
        let questions = self.questions.iter().map(|case| case.question.as_str());
        let texts = questions
            .chain(self.claims.iter().map(|case| case.claim.as_str()))
            .chain(self.drafts.iter().map(|case| case.draft.as_str()));
        Language::of(&texts.collect::<Vec<_>>().join(" "), Language::ENGLISH)
    }

    pub(super) fn text_of(&self, Lines { page, lines: [first, last] }: &Lines) -> anyhow::Result<String> {
        ensure!(
            Path::new(page).components().all(|part| matches!(part, Component::Normal(_))),
            "{page} is not a path under docs/"
        );
        let text = encoding::decode(
            &std::fs::read(self.docs().join(page)).with_context(|| format!("{page} can't be read"))?,
        )?;
        let lines: Vec<&str> = text.lines().collect();
        let chosen =
            lines.get(first.saturating_sub(1)..(*last).min(lines.len())).filter(|chosen| !chosen.is_empty());
        Ok(chosen.with_context(|| format!("{page} has no lines {first} to {last}"))?.join("\n"))
    }
}

fn cases<T: DeserializeOwned>(file: Option<PathBuf>) -> anyhow::Result<Vec<T>> {
    let Some(file) = file else { return Ok(Vec::new()) };
    let mut ids = HashSet::new();
    let case = |line: serde_json::Value| {
        let id = line["id"].to_string();
        let case = T::deserialize(line)?;
        if !ids.insert(id.clone()) {
            tracing::warn!(
                "{} uses the id {id} twice; tell their predictions apart by their order",
                file.display()
            );
        }
        Ok(case)
    };
    json_lines(&file, case)
}

/// Reads each line that is not blank, and names the first that can't be used.
pub(super) fn json_lines<T>(
    file: &Path,
    mut read: impl FnMut(serde_json::Value) -> anyhow::Result<T>,
) -> anyhow::Result<Vec<T>> {
    let text = std::fs::read(file).map_err(anyhow::Error::from).and_then(|bytes| encoding::decode(&bytes));
    let text = text.with_context(|| format!("{} can't be read", file.display()))?;
    let mut parse = |line: &str| match serde_json::from_str(line) {
        Ok(value) => read(value),
        Err(error) if has_decimal_comma(line, error.column()) => {
            bail!("a number has a decimal comma; write a decimal point")
        }
        Err(error) => Err(anyhow!("it is not one whole JSON object (column {})", error.column())),
    };
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines
        .map(|(number, line)| parse(line).with_context(|| format!("{}, line {number}", file.display())))
        .collect()
}

fn has_decimal_comma(line: &str, column: usize) -> bool {
    let around = line.as_bytes().get(column.saturating_sub(3)..column);
    matches!(around, Some([before, b',', after]) if before.is_ascii_digit() && after.is_ascii_digit())
}

fn page_paths<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let paths = Vec::<String>::deserialize(deserializer)?;
    Ok(paths.iter().map(|path| path.replace('\\', "/").trim_start_matches("./").to_owned()).collect())
}
