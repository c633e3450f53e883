//! The staff answers that belong to a collection. Only its operator writes them, from a file.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use anyhow::{Context, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Operator;
use crate::index::{fold, words};
use crate::ledger::{Change, Entry, Id, Scope, StaffAnswer, Text};

/// Every question reads them all.
const MOST_ANSWERS: usize = 5000;
const QUESTION_CHARS: usize = 1000;
/// What fits Discord's form, in which staff correct a reply.
const ANSWER_CHARS: usize = 4000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct AnswerRow {
    /// As a spreadsheet numbers it.
    pub number: usize,
    pub question: String,
    /// In Markdown.
    pub answer: String,
}

/// What an import did. Answers are named by their questions.
#[derive(Default, Serialize)]
pub(crate) struct ImportReport {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
    pub unchanged: usize,
    /// How many stay although the file does not have them.
    pub kept: usize,
}

impl Operator {
    /// Stores all of the rows or none. With `replace`, the collection's other answers are removed.
    pub(crate) async fn import_answers(
        &self,
        rows: &[AnswerRow],
        replace: bool,
    ) -> anyhow::Result<ImportReport> {
        let (entries, scope) = (entries(rows)?, self.scope());
        let (mut change, mut report) = (self.service.ledger.change().await?, ImportReport::default());
        let stored = change.staff_answers(&scope).await?;
        let mut stored: HashMap<_, _> =
            stored.into_iter().map(|(id, entry)| (key(&entry.question), (id, entry))).collect();
        // A millisecond apart, so that an export has them in the file's order.
        let first = SystemTime::now() - Duration::from_millis(entries.len() as u64);
        for (position, (key, entry)) in (0..).zip(entries) {
            let mut id = Id::new(first + Duration::from_millis(position));
            match stored.remove(&key) {
                None => report.added.push(entry.question.clone()),
                Some((earlier, before)) => {
                    let has_same_answer = before.answer.imported == entry.answer.imported;
                    if has_same_answer && before.question == entry.question {
                        report.unchanged += 1;
                        continue;
                    }
                    // An id is the date of its answer.
                    if has_same_answer {
                        id = earlier
                    } else {
                        remove(&mut change, earlier).await?
                    }
                    report.changed.push(entry.question.clone());
                }
            }
            change.put_staff_answer(id, scope.clone(), &entry).await?;
        }
        let mut others: Vec<_> = stored.into_values().collect();
        others.sort_by_key(|(id, _)| *id);
        for (id, entry) in others {
            if replace {
                remove(&mut change, id).await?;
                report.removed.push(entry.question);
            } else {
                report.kept += 1;
            }
        }
        check_count(report.added.len() + report.changed.len() + report.unchanged + report.kept)?;
        change.commit().await?;
        Ok(report)
    }

    /// Each question with its answer as it was imported, oldest first.
    pub(crate) async fn imported_answers(&self) -> anyhow::Result<Vec<(String, String)>> {
        let stored = self.service.ledger.staff_answers(&self.scope()).await?;
        let written = |(_, Entry { question, answer })| (question, answer.imported.unwrap_or_default());
        Ok(stored.into_iter().map(written).collect())
    }

    fn scope(&self) -> Scope {
        Scope::of_collection(self.settings().collection())
    }
}

/// By their keys. A row that only repeats another is left out.
fn entries(rows: &[AnswerRow]) -> anyhow::Result<IndexMap<Vec<String>, Entry>> {
    let (mut entries, mut firsts) = (IndexMap::new(), HashMap::new());
    for row in rows {
        let key = key(&row.question);
        let entry = entry(row, &key).with_context(|| format!("row {}", row.number))?;
        let first: &AnswerRow = firsts.entry(key.clone()).or_insert(row);
        ensure!(
            first.answer == row.answer,
            "row {} has the same question as row {}, with another answer; keep one of them",
            row.number,
            first.number
        );
        entries.entry(key).or_insert(entry);
        check_count(entries.len())?;
    }
    Ok(entries)
}

fn entry(AnswerRow { question, answer, .. }: &AnswerRow, key: &[String]) -> anyhow::Result<Entry> {
    ensure!(!key.is_empty(), "it has no question");
    for (name, text, limit) in [("question", question, QUESTION_CHARS), ("answer", answer, ANSWER_CHARS)] {
        let chars = text.chars().count();
        ensure!(chars <= limit, "its {name} has {chars} characters, and the limit is {limit}");
    }
    let text = Text::by_staff(answer)
        .ok()
        .context("it has no answer; to remove one, leave its row out and pass --replace")?;
    Ok(Entry { question: question.clone(), answer: Text { imported: Some(answer.clone()), ..text } })
}

/// What is the same for two spellings of one question.
fn key(question: &str) -> Vec<String> {
    words(question).map(fold).collect()
}

fn check_count(answers: usize) -> anyhow::Result<()> {
    ensure!(
        answers <= MOST_ANSWERS,
        "a collection holds at most {MOST_ANSWERS} staff answers; add a longer list to the documents instead"
    );
    Ok(())
}

async fn remove(change: &mut Change<'_>, id: Id) -> anyhow::Result<()> {
    match change.get::<StaffAnswer>(id).await? {
        Some(stored) => change.remove(&stored).await,
        None => Ok(()),
    }
}
