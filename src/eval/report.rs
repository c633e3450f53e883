//! The figures of one or more runs: for each set, for each kind of case, and pooled.

use std::collections::BTreeMap;

use serde::Serialize;

use super::predictions::{Answer, Predictions, Ruling};
use super::run::DraftRun;
use super::scoring::{self, Bet};
use super::set::Id;
use super::{Figures, Run, Sweep};

const WORST_LISTED: usize = 5;

#[derive(Serialize)]
pub(crate) struct Report {
    pub sets: Vec<Scored>,
    /// Of all cases together, where there are several sets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pooled: Option<Scored>,
}

#[derive(Serialize)]
pub(crate) struct Scored {
    pub name: String,
    /// By `questions`, `claims` and `drafts`.
    #[serde(flatten)]
    pub tasks: BTreeMap<&'static str, Task>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Sweep>,
}

#[derive(Serialize)]
pub(crate) struct Task {
    #[serde(flatten)]
    pub figures: Figures,
    pub kinds: BTreeMap<String, Figures>,
    /// The most confident mistakes.
    pub worst: Vec<Failure>,
    #[serde(skip)]
    pub(super) bets: Vec<Bet>,
    /// How many could have been right, where recall means something.
    #[serde(skip)]
    pub(super) answerable: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct Failure {
    pub id: Id,
    pub input: String,
    pub fault: String,
    pub confidence: Option<f64>,
}

impl Report {
    pub(crate) fn of(runs: &[Run]) -> Self {
        Self::with(runs, Run::predictions)
    }

    pub(super) fn with<'a>(runs: &'a [Run], predict: impl Fn(&'a Run) -> Predictions<'a>) -> Self {
        let predictions: Vec<_> = runs.iter().map(predict).collect();
        Self {
            sets: runs
                .iter()
                .zip(&predictions)
                .map(|(run, predictions)| score(&run.name, predictions))
                .collect(),
            pooled: (runs.len() > 1).then(|| score("all sets", &Predictions::pooled(&predictions))),
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Scored> {
        self.sets.iter().chain(&self.pooled)
    }
}

fn score(name: &str, Predictions { questions, claims, drafts }: &Predictions) -> Scored {
    let tasks = [
        (
            "questions",
            Task {
                bets: questions.iter().map(Answer::bet).collect(),
                answerable: Some(questions.iter().filter(|answer| answer.is_answerable()).count()),
                ..task(questions, scoring::questions, |answer| &answer.run.case.kind, wrong_answer)
            },
        ),
        (
            "claims",
            Task {
                bets: claims.iter().map(Ruling::bet).collect(),
                ..task(claims, scoring::claims, |ruling| &ruling.run.case.kind, wrong_verdict)
            },
        ),
        ("drafts", task(drafts, scoring::drafts, |run| &run.case.kind, |run| mishandled(run))),
    ];
    Scored {
        name: name.to_owned(),
        tasks: tasks.into_iter().filter(|(_, task)| task.figures.cases > 0).collect(),
        sweep: None,
    }
}

fn task<T: Clone>(
    cases: &[T],
    figures: impl Fn(&[T]) -> Figures,
    kind: impl Fn(&T) -> &Option<String>,
    failure: impl Fn(&T) -> Option<Failure>,
) -> Task {
    let mut by_kind = BTreeMap::<&String, Vec<T>>::new();
    for (case, kind) in cases.iter().filter_map(|case| Some((case, kind(case).as_ref()?))) {
        by_kind.entry(kind).or_default().push(case.clone());
    }
    let mut worst: Vec<Failure> = cases.iter().filter_map(failure).collect();
    worst.sort_by(|a, b| b.confidence.unwrap_or(0.0).total_cmp(&a.confidence.unwrap_or(0.0)));
    worst.truncate(WORST_LISTED);
    let kinds = by_kind.into_iter().map(|(kind, cases)| (kind.clone(), figures(&cases))).collect();
    Task { figures: figures(cases), kinds, worst, bets: Vec::new(), answerable: None }
}

fn wrong_answer(answer: &Answer) -> Option<Failure> {
    let run = answer.run;
    let cause = match (answer.is_answerable(), run.was_retrieved) {
        _ if let Some(graded) = &run.graded => &graded.reason,
        (false, _) => "the documents hold no answer",
        (true, false) => "the answer was not retrieved",
        (true, true) => "the answer was retrieved, but is not in the reply",
    };
    (answer.is_shown() && !run.is_right).then(|| Failure {
        id: run.case.id.clone(),
        input: run.case.question.clone(),
        fault: format!("cited {}; {cause}", run.pages.first().map_or("nothing", String::as_str)),
        confidence: Some(answer.decision.confidence),
    })
}

fn wrong_verdict(Ruling { run, assessment }: &Ruling) -> Option<Failure> {
    (assessment.outcome != run.case.label).then(|| Failure {
        id: run.case.id.clone(),
        input: run.case.claim.clone(),
        fault: format!(
            "called {}, labelled {}",
            serde_json::json!(assessment.outcome),
            serde_json::json!(run.case.label)
        ),
        confidence: Some(assessment.confidence),
    })
}

fn mishandled(run: &DraftRun) -> Option<Failure> {
    let fault = match run.case.wrong.as_deref().filter(|wrong| !wrong.is_empty()) {
        Some(wrong) => format!("kept: {wrong}"),
        None => format!("removed: {}", run.removed.join(" ")),
    };
    (!scoring::was_handled(run)).then(|| Failure {
        id: run.case.id.clone(),
        input: run.case.question.clone(),
        fault,
        confidence: None,
    })
}
