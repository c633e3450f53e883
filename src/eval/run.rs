//! Runs a set's cases once, and keeps what was measured so that any calibration can be tried on it.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Context;

use super::set::{ClaimCase, DraftCase, QuestionCase};
use super::{Batch, Set, scoring};
use crate::confidence::{Decider, Measurements, StatementMeasurements};
use crate::config::Settings;
use crate::document::units_of;
use crate::engine::Engine;
use crate::ingest::markdown_blocks;
use crate::progress::Progress;

pub(crate) struct Run {
    pub name: String,
    pub(super) decider: Arc<Decider>,
    pub(super) questions: Vec<QuestionRun>,
    pub(super) claims: Vec<ClaimRun>,
    pub(super) drafts: Vec<DraftRun>,
}

pub(super) struct QuestionRun {
    pub case: QuestionCase,
    pub draft: String,
    pub pages: Vec<String>,
    pub removed: Vec<String>,
    pub measured: Measurements,
    pub is_right: bool,
    /// Whether the answer was among the passages that an LLM would get.
    pub was_retrieved: bool,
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
    pub(crate) async fn open(
        &self,
        settings: &Settings,
        batch: Option<&Arc<Batch>>,
    ) -> anyhow::Result<Engine> {
        let digest = blake3::hash(self.docs().canonicalize()?.as_os_str().as_encoded_bytes()).to_hex();
        let index = settings.state().join("eval").join(&digest[..16]);
        let engine =
            Engine::open_apart(index, settings.reading(&self.docs())?, batch.map(|batch| batch.clone() as _))
                .await?;
        for skipped in engine.reload().await?.skipped {
            tracing::warn!("skipped {}: {}", skipped.page, skipped.reason);
        }
        Ok(engine)
    }
}

impl Run {
    pub(crate) async fn of(set: &Set, engine: &Engine, batch: Option<&Arc<Batch>>) -> anyhow::Result<Self> {
        let titles = engine.titles();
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
            batch.inspect(|batch| batch.next_case());
            format!("the case {id} of {} can't be run", set.name)
        };
        for case in &set.questions {
            let failure = next_case(&case.id);
            for page in case.pages.iter().filter(|page| !titles.contains_key(*page)) {
                tracing::warn!("the case {} names {page}, which is not among the indexed pages", case.id);
            }
            run.questions.push(question(engine, case).await.context(failure)?);
        }
        for case in &set.claims {
            let failure = next_case(&case.id);
            let checked = engine.trace_claim(&case.claim).await.context(failure)?;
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

async fn question(engine: &Engine, case: &QuestionCase) -> anyhow::Result<QuestionRun> {
    let (answered, given) = engine.trace_question(&case.question).await?;
    let attempt = answered.attempt;
    let pages: Vec<String> =
        attempt.draft.sources.iter().map(|source| source.hit.page.path.clone()).collect();
    let draft = attempt.draft.text();
    Ok(QuestionRun {
        is_right: scoring::is_right(case, &draft, &pages),
        was_retrieved: given.iter().any(|excerpt| {
            case.pages.contains(&excerpt.hit.page.path) && scoring::holds_answer(case, &excerpt.text())
        }),
        case: case.clone(),
        draft,
        pages,
        removed: attempt.removed,
        measured: attempt.measured,
    })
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
        removed: engine.trace_draft(&case.question, passages, case.draft.clone()).await?,
        case: case.clone(),
    })
}
