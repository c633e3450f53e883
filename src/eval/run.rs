//! Runs a set's cases once, and keeps what was measured so that any calibration can be tried on it.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Context;

use super::judge::{Grade, Graded};
use super::set::{ClaimCase, DraftCase, QuestionCase};
use super::{Batch, Judge, Set, matching};
use crate::confidence::{Decider, Measurements, Signals, StatementMeasurements};
use crate::config::Settings;
use crate::document::units_of;
use crate::draft::{Draft, ScoredPassage};
use crate::engine::{Answered, Engine, Revision};
use crate::index::Snapshot;
use crate::ingest::markdown_blocks;
use crate::models::{Llm, Usage};
use crate::progress::Progress;

/// The LLMs of an evaluation.
pub(crate) struct Harness {
    /// In place of the configured one.
    pub llm: Option<Arc<dyn Llm>>,
    pub judge: Option<Judge>,
    /// Where their replies come from, if they are not live.
    pub batch: Option<Arc<Batch>>,
    /// False when the run is for fitting the local models' calibrator, which needs no LLM.
    pub llm_checks_claims: bool,
}

pub(crate) struct Run {
    pub name: String,
    pub(super) decider: Arc<Decider>,
    pub(super) questions: Vec<QuestionRun>,
    pub(super) claims: Vec<ClaimRun>,
    pub(super) drafts: Vec<DraftRun>,
}

#[derive(Default)]
pub(super) struct QuestionRun {
    pub case: QuestionCase,
    pub draft: String,
    pub pages: Vec<String>,
    pub measured: Measurements,
    pub usage: Usage,
    pub revision: Option<Revision>,
    /// By the judge if there is one, and otherwise by the case's pages and answers.
    pub is_right: bool,
    /// The same for the LLM's draft before the check.
    pub was_right: bool,
    pub graded: Option<Graded>,
    /// Whether the judge was asked, and gave no grade.
    pub is_ungraded: bool,
    /// Whether the answer was among the passages that an LLM would get.
    pub was_retrieved: bool,
    /// The pages that a fallback would link to.
    pub related: Vec<String>,
    /// The signals of each unit that was weighed for a quotation, and whether it holds the answer.
    pub units: Vec<(Signals, bool)>,
}

pub(super) struct ClaimRun {
    pub case: ClaimCase,
    pub statements: Vec<StatementMeasurements>,
}

pub(super) struct DraftRun {
    pub case: DraftCase,
    pub removed: Vec<String>,
}

impl Set {
    /// Indexes its documents in a folder of their own, so that the operator's index is left as it is.
    pub(crate) async fn open(&self, settings: &Settings, harness: &Harness) -> anyhow::Result<Engine> {
        let digest = blake3::hash(self.docs().canonicalize()?.as_os_str().as_encoded_bytes()).to_hex();
        let index = settings.state().join("eval").join(&digest[..16]);
        let engine = Engine::open_apart(index, settings.reading(&self.docs())?, harness.llm.clone()).await?;
        for skipped in engine.reload().await?.skipped {
            tracing::warn!("skipped {}: {}", skipped.page, skipped.reason);
        }
        Ok(engine)
    }
}

impl Run {
    pub(crate) async fn of(set: &Set, engine: &Engine, harness: &Harness) -> anyhow::Result<Self> {
        let threads = set
            .threads
            .iter()
            .filter_map(|thread| thread.page().transpose())
            .collect::<anyhow::Result<Vec<_>>>()?;
        let snapshot = if threads.is_empty() {
            engine.indexed()
        } else {
            engine.overlay(engine.indexed(), threads, None).await?
        };
        let titles: HashMap<_, _> =
            snapshot.pages().map(|page| (page.path.clone(), page.title.clone())).collect();
        let mut run = Self {
            name: set.name.clone(),
            decider: engine.decider(),
            questions: Vec::new(),
            claims: Vec::new(),
            drafts: Vec::new(),
        };
        let mut progress = Progress::items(format!("running {}", set.name), set.cases());
        let mut next_case = |id: &serde_json::Value| {
            progress.advance(1);
            harness.batch.iter().for_each(|batch| batch.next_case());
            format!("the case {id} of {} can't be run", set.name)
        };
        for case in &set.questions {
            let failure = next_case(&case.id);
            for page in case.pages.iter().filter(|page| !titles.contains_key(*page)) {
                tracing::warn!("the case {} names {page}, which is not among the indexed pages", case.id);
            }
            run.questions.push(question(engine, &snapshot, harness, case).await.context(failure)?);
        }
        for case in &set.claims {
            let failure = next_case(&case.id);
            let checked =
                engine.trace_claim(&case.claim, harness.llm_checks_claims).await.context(failure)?;
            let statements = checked.statements.into_iter().map(|statement| statement.measured).collect();
            run.claims.push(ClaimRun { case: case.clone(), statements });
        }
        for case in &set.drafts {
            let failure = next_case(&case.id);
            run.drafts.push(draft(engine, set, &titles, case).await.context(failure)?);
        }
        Ok(run)
    }
}

impl QuestionRun {
    /// Whether the check had anything repaired or removed.
    pub(super) fn was_changed(&self) -> bool {
        self.revision.as_ref().is_some_and(|revision| !revision.faults.is_empty())
    }
}

async fn question(
    engine: &Engine,
    snapshot: &Arc<Snapshot>,
    harness: &Harness,
    case: &QuestionCase,
) -> anyhow::Result<QuestionRun> {
    let message = case.message(engine.settings().limits.question_chars.get());
    let (Answered { attempt, revision, usage, snapshot, .. }, sections) =
        engine.trace_question(message.clone(), snapshot.clone()).await?;
    let is_settled = !harness.batch.as_ref().is_some_and(|batch| batch.is_case_waiting());
    let judge = harness.judge.as_ref().filter(|_| is_settled);
    let assess = async |draft: &Draft| {
        let Some(judge) = judge else {
            return (matching::is_right(case, &draft.text(), &pages(draft)), None);
        };
        // No grade depends on another, so all are asked for in one round.
        harness.batch.iter().for_each(|batch| batch.next_case());
        let graded = judge.grade(case, &message, draft).await;
        (graded.as_ref().is_some_and(|graded| graded.grade == Grade::Right), graded)
    };
    let has_answer = attempt.measured.drafted.reason_for_none().is_none();
    let (is_right, graded) = if has_answer { assess(&attempt.draft).await } else { (false, None) };
    let was_right = match &revision {
        Some(revision) if !revision.faults.is_empty() => assess(&revision.first).await.0,
        _ => is_right,
    };
    Ok(QuestionRun {
        was_retrieved: sections.iter().any(|excerpt| {
            case.pages.contains(&excerpt.hit.page.path) && matching::holds_answer(case, &excerpt.text())
        }),
        related: attempt.related(&snapshot).iter().map(|hit| hit.page.path.clone()).collect(),
        units: attempt.weighed.iter().flat_map(|passage| labelled_units(case, passage)).collect(),
        case: case.clone(),
        draft: attempt.draft.text(),
        pages: pages(&attempt.draft),
        measured: attempt.measured,
        is_ungraded: has_answer && judge.is_some() && graded.is_none(),
        usage,
        revision,
        is_right,
        was_right,
        graded,
    })
}

/// An answer may run over two units, which then both hold it.
fn labelled_units(case: &QuestionCase, passage: &ScoredPassage) -> Vec<(Signals, bool)> {
    let (units, is_on_page) = (&passage.units, case.pages.contains(&passage.hit().page.path));
    let holds = |at: usize| matching::holds_answer(case, &units[at].unit.text);
    let holds_with_next = |at: usize| {
        let joined = units.get(at + 1).map(|next| format!("{} {}", units[at].unit.text, next.unit.text));
        joined.is_some_and(|joined| !holds(at) && !holds(at + 1) && matching::holds_answer(case, &joined))
    };
    let is_answer =
        |at: usize| holds(at) || holds_with_next(at) || at.checked_sub(1).is_some_and(holds_with_next);
    (0..units.len()).map(|at| (units[at].signals.clone(), is_on_page && is_answer(at))).collect()
}

fn pages(draft: &Draft) -> Vec<String> {
    draft.sources.iter().map(|source| source.hit.page.path.clone()).collect()
}

async fn draft(
    engine: &Engine,
    set: &Set,
    titles: &HashMap<String, String>,
    case: &DraftCase,
) -> anyhow::Result<DraftRun> {
    let mut passages = Vec::new();
    for lines in &case.passages {
        let text = set.text_of(lines)?;
        let own_headings = text
            .lines()
            .take_while(|line| line.starts_with('#') || line.is_empty())
            .filter(|line| !line.is_empty());
        let title = titles.get(&lines.page).unwrap_or(&lines.page).as_str();
        let heading: Vec<&str> =
            std::iter::once(title).chain(own_headings.map(|line| line.trim_matches(['#', ' ']))).collect();
        passages.push((heading.join(" > ").replace('`', ""), units_of(&markdown_blocks(&text))));
    }
    Ok(DraftRun {
        removed: engine.trace_draft(&case.question, passages, case.draft.clone()).await?.0,
        case: case.clone(),
    })
}
