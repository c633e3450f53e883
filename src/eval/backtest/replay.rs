//! One case of a backtest, from its message to its grade.

use std::sync::Arc;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::cases::{Case, Sample};
use crate::confidence::Measurements;
use crate::document::{SOLUTION, inline};
use crate::engine::{AskOptions, Asker, Engine};
use crate::eval::judge::Graded;
use crate::eval::set::QuestionCase;
use crate::eval::{Batch, Judge};
use crate::index::Snapshot;
use crate::models::{NumberedPassage, Task, Variables};

/// Understanding, a draft, its check and a grade.
pub(crate) const USUAL_CALLS: u64 = 4;
/// With a repair, a second check, and the calls of an operator's own `judge` prompt.
pub(crate) const MOST_CALLS: u64 = 9;
const MOST_ATTEMPTS: usize = 3;
const TITLE_CHARS: usize = 300;

pub(crate) struct Replayer {
    pub engine: Engine,
    /// It also invents the requests, so that the model under test doesn't set its own questions if there is another.
    pub judge: Judge,
    pub batch: Option<Arc<Batch>>,
    pub asker: Asker,
    /// If not, the answers are quoted, and the LLM only judges.
    pub may_use_llm: bool,
}

/// What came of a case. It holds no level, so it stays true under any calibration.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Trial {
    /// Empty if the LLM found nothing to ask of a section.
    pub(super) question: String,
    pub(super) link: Option<String>,
    pub(super) reply: String,
    /// The case's own, and then those that the reply cites.
    pub pages: Vec<String>,
    pub(super) measured: Measurements,
    /// `None` if there was no answer to grade.
    pub(super) graded: Option<Graded>,
    /// How often it has been tried in vain. Unless that is 0, nothing else is set.
    pub failures: usize,
}

impl Trial {
    pub(crate) fn failed(failures: usize) -> Self {
        Self { failures, ..Self::default() }
    }

    /// A filter or a limit of the LLM's may turn one message down for ever.
    pub(crate) fn is_given_up(&self) -> bool {
        self.failures >= MOST_ATTEMPTS
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.failures == 0 || self.is_given_up()
    }
}

impl Replayer {
    /// `None` while a batch lacks a reply. It adds the `calls` that it makes, also when it fails.
    pub(crate) async fn replay(
        &self,
        case: &Case,
        snapshot: &Snapshot,
        calls: &mut u64,
    ) -> anyhow::Result<Option<Trial>> {
        self.batch.iter().for_each(|batch| batch.next_case());
        let trial = self.attempt(case, snapshot, calls).await;
        if self.is_waiting() { Ok(None) } else { trial.map(Some) }
    }

    async fn attempt(&self, case: &Case, snapshot: &Snapshot, calls: &mut u64) -> anyhow::Result<Trial> {
        let (settings, page) = (self.engine.settings(), &case.page);
        let asked = match case.sample {
            Some(sample) => {
                *calls += 1;
                let Some(invented) = self.invent(case, sample).await? else { return Ok(Trial::default()) };
                invented
            }
            None => QuestionCase {
                title: Some(page.title.clone()),
                question: case.text_of(0),
                pages: vec![page.path.clone()],
                reference: Some(format!("What really solved it:\n{}", case.text_of(SOLUTION))),
                ..QuestionCase::default()
            },
        };
        let message = asked.message(settings.limits.question_chars.get());
        let options = AskOptions {
            may_use_llm: self.may_use_llm,
            snapshot: Some(Arc::new(case.view_of(snapshot))),
            ..settings.reply_language().into()
        };
        let answered = self.engine.admit(message.clone(), self.asker)?.replay(options).await;
        // After a timeout there is no telling how many it made.
        *calls += answered.as_ref().map_or(MOST_CALLS - 1, |answered| answered.usage.calls as u64);
        let answered = answered?;
        // A quotation in its place would be measured as if the LLM had written it.
        ensure!(!answered.has_llm_failed() && !self.is_waiting(), "the LLM did not answer");
        let (draft, measured) = (answered.attempt.draft, answered.attempt.measured);
        let mut graded = None;
        if measured.drafted.reason_for_none().is_none() {
            *calls += 1;
            graded =
                Some(self.judge.grade(&asked, &message, &draft).await.context("the judge gave no grade")?);
        }
        let cited = draft.sources.iter().map(|source| source.hit.page.path.clone());
        Ok(Trial {
            question: inline::shortened(&message.whole(), TITLE_CHARS),
            link: page.link.clone().filter(|_| page.is_thread()),
            reply: draft.text(),
            pages: std::iter::once(page.path.clone()).chain(cited).collect(),
            measured,
            graded,
            failures: 0,
        })
    }

    async fn invent(&self, case: &Case, sample: Sample) -> anyhow::Result<Option<QuestionCase>> {
        #[derive(Deserialize)]
        struct Invented {
            message: Option<String>,
            reference: Option<String>,
        }
        let passages = case.page.passages.iter().find(|passage| passage.section == sample.section);
        let passage = |first| NumberedPassage {
            number: 1,
            heading: case.page.heading(first),
            text: case.text_of(sample.section),
            is_dated: false,
        };
        let variables = Variables {
            passages: passages.into_iter().map(passage).collect(),
            case: sample.number,
            ..Variables::of(&"".into(), self.engine.settings().language.english_name())
        };
        let Invented { message, reference } =
            self.judge.ask(Task::Invent, variables).await.context("no request was written")?;
        let pages = Vec::from_iter((!sample.is_hidden).then(|| case.page.path.clone()));
        let message = message.filter(|message| !message.trim().is_empty());
        Ok(message.map(|question| QuestionCase { question, reference, pages, ..QuestionCase::default() }))
    }

    fn is_waiting(&self) -> bool {
        self.batch.as_ref().is_some_and(|batch| batch.is_case_waiting())
    }
}
