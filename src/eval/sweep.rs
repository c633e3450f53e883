//! Tries other thresholds on a set's answers, and other settings of the similarity rule on its claims.

use std::num::NonZeroUsize;
use std::time::Instant;

use serde::Serialize;

use super::Run;
use super::figures::{rounded, share};
use crate::confidence::{Outcome, similarity};
use crate::config::{Aggregation, Grounding};
use crate::engine::Engine;

const THRESHOLDS: [f64; 8] = [0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9];
const TOP_KS: [usize; 4] = [1, 3, 5, 10];
const AGGREGATIONS: [Aggregation; 3] = [Aggregation::Max, Aggregation::Mean, Aggregation::Weighted];

#[derive(Serialize)]
pub(crate) struct Sweep {
    pub embedder: String,
    /// By the threshold on an answer's confidence, under the policy in use.
    pub answers: Vec<Row>,
    pub best_for_answers: Option<Row>,
    /// How well the similarity rule finds supported claims: by threshold, with the rest as configured.
    pub thresholds: Vec<Row>,
    /// By k, and by aggregation, each at its best other settings.
    pub top_k: Vec<Row>,
    pub aggregations: Vec<Row>,
    pub best_for_claims: Option<Row>,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Row {
    pub threshold: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top_k: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aggregation: Option<Aggregation>,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: f64,
    /// The mean, for embedding a claim and searching.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<f64>,
    /// Of the whole process, where the system tells it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_mb: Option<u64>,
}

impl Row {
    /// Each case is whether it was shown, whether it was right, and whether it should have been found.
    fn of(threshold: f64, cases: impl Iterator<Item = [bool; 3]>) -> Self {
        let (mut shown, mut found, mut wanted) = (0, 0.0, 0);
        for [is_shown, is_right, is_wanted] in cases {
            shown += usize::from(is_shown);
            found += f64::from(is_shown && is_right);
            wanted += usize::from(is_wanted);
        }
        let f1 = share(2.0 * found, shown + wanted).unwrap_or(0.0);
        Self {
            threshold,
            precision: share(found, shown),
            recall: share(found, wanted),
            f1,
            ..Self::default()
        }
    }
}

impl Sweep {
    pub(crate) async fn of(run: &Run, engine: &Engine) -> anyhow::Result<Self> {
        let answers = run.predictions().questions;
        let at = |threshold| {
            Row::of(
                threshold,
                answers.iter().map(|answer| {
                    let has_draft = answer.run.measured.drafted.reason_for_none().is_none();
                    [
                        has_draft && answer.decision.confidence >= threshold,
                        answer.run.is_right,
                        answer.is_answerable(),
                    ]
                }),
            )
        };
        let answers: Vec<Row> = THRESHOLDS.into_iter().filter(|_| !answers.is_empty()).map(at).collect();
        let configured = &run.decider.grounding;
        let mut grid = Vec::new();
        for top_k in TOP_KS.into_iter().filter(|_| !run.claims.is_empty()) {
            grid.extend(try_top_k(run, engine, top_k).await?);
        }
        let nearest_k = TOP_KS.into_iter().min_by_key(|top_k| top_k.abs_diff(configured.top_k.get()));
        let as_configured =
            |row: &&Row| row.top_k == nearest_k && row.aggregation == Some(configured.aggregation);
        Ok(Self {
            embedder: run.decider.lineup.embedder.clone(),
            best_for_answers: best(answers.iter()),
            answers,
            thresholds: grid.iter().filter(as_configured).cloned().collect(),
            top_k: TOP_KS
                .into_iter()
                .filter_map(|top_k| best(grid.iter().filter(|row| row.top_k == Some(top_k))))
                .collect(),
            aggregations: AGGREGATIONS
                .into_iter()
                .filter_map(|by| {
                    best(grid.iter().filter(|row| row.aggregation == Some(by) && row.top_k > Some(1)))
                })
                .collect(),
            best_for_claims: best(grid.iter()),
        })
    }
}

async fn try_top_k(run: &Run, engine: &Engine, top_k: usize) -> anyhow::Result<Vec<Row>> {
    let started = Instant::now();
    let mut claims = Vec::new();
    for claim in &run.claims {
        claims.push((
            engine.trace_nearest(&claim.case.claim, top_k).await?,
            claim.case.label == Outcome::Supported,
        ));
    }
    let latency_ms = Some(rounded(started.elapsed().as_secs_f64() * 1000.0 / claims.len() as f64));
    let memory_mb = resident_megabytes();
    let mut rows = Vec::new();
    for aggregation in AGGREGATIONS {
        let rule = Grounding { aggregation, top_k: NonZeroUsize::try_from(top_k)?, ..Grounding::default() };
        for threshold in THRESHOLDS {
            let is_grounded = |statements: &[Vec<f32>]| {
                statements.iter().all(|cosines| similarity::score(cosines, &rule) >= threshold)
            };
            let row = Row::of(
                threshold,
                claims
                    .iter()
                    .map(|(statements, supported)| [is_grounded(statements), *supported, *supported]),
            );
            rows.push(Row {
                top_k: Some(top_k),
                aggregation: Some(aggregation),
                latency_ms,
                memory_mb,
                ..row
            });
        }
    }
    Ok(rows)
}

/// The first of equals, which is the simplest setting.
fn best<'a>(rows: impl DoubleEndedIterator<Item = &'a Row>) -> Option<Row> {
    rows.rev().max_by(|a, b| a.f1.total_cmp(&b.f1)).cloned()
}

fn resident_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? / 1024)
}
