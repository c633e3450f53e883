//! Fits the calibrators to labelled runs, and keeps each only if it beats the one in use on unseen cases.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Serialize;

use super::figures::rounded;
use super::predictions::{Answer, Predictions, write_lines};
use super::scoring::Bet;
use super::set::json_lines;
use super::{Report, Run};
use crate::confidence::refit::{self, Refit};
use crate::confidence::samples::{self, Sample, Samples, weighed_by_set};
use crate::confidence::{Calibration, CalibrationStatus, Calibrator, Decider, Example, Outcome, Purpose};
use crate::config::Settings;

const FEWEST_CASES: usize = 20;

#[derive(Clone, Copy)]
pub(crate) struct Fitting {
    /// Ignore the shipped calibration, as when making one.
    pub from_scratch: bool,
    pub max_error: Option<f64>,
}

#[derive(Serialize)]
pub(crate) struct Calibrated {
    pub scales: Vec<Comparison>,
    /// What `max_error` chose.
    pub threshold: Option<f64>,
    /// What was not done, and why.
    pub notes: Vec<String>,
    pub before: Report,
    /// Cross-validated.
    pub after: Report,
    /// `None` if nothing has changed.
    #[serde(skip)]
    pub calibration: Option<Calibration>,
    /// The cross-validated answers that the threshold was chosen on.
    #[serde(skip)]
    pub(super) bets: Vec<Bet>,
}

#[derive(Serialize)]
pub(crate) struct Comparison {
    pub purpose: Purpose,
    pub cases: usize,
    pub brier_before: f64,
    pub brier_after: f64,
    pub adopted: bool,
}

/// `own` is the operator's present calibration, which the runs were decided by.
pub(crate) fn calibrate(
    runs: &[Run],
    settings: &Settings,
    own: &Calibration,
    fitting: Fitting,
) -> anyhow::Result<Calibrated> {
    let current = &runs.first().context("no set is named")?.decider;
    let lineup = &current.lineup;
    ensure!(
        runs.iter().all(|run| run.decider.lineup == *lineup),
        "the sets use different models; calibrate each language by itself"
    );
    let shipped = Decider::new(settings, lineup.clone(), &Calibration::default())?;
    let mut calibration = if fitting.from_scratch { Calibration::default() } else { own.clone() };
    calibration.threshold = own.threshold;
    let (mut before, mut scales, mut notes, mut refits) =
        (Decider::clone(current), Vec::new(), Vec::new(), Vec::new());
    for purpose in [current.usual_purpose(), Purpose::Claims] {
        let groups: Vec<Samples> = runs.iter().filter_map(|run| samples_of(run, purpose)).collect();
        let examples = weighed_by_set(&groups.iter().collect::<Vec<_>>());
        if let Some(reason) = why_unfittable(purpose, &examples) {
            notes.extend(Some(reason).filter(|_| !examples.is_empty()));
            continue;
        }
        let sets: Vec<String> = groups.iter().map(|group| group.set.clone()).collect();
        let start = if fitting.from_scratch {
            Calibrator::unfitted(purpose)
        } else {
            shipped.calibrator(purpose).clone()
        };
        // A calibrator that has seen these cases would win unfairly.
        let has_seen = current.status(purpose) == CalibrationStatus::Own
            && current.calibrator(purpose).fitted_on.iter().any(|set| sets.contains(set));
        if fitting.from_scratch || has_seen {
            before = before.with_calibrator(purpose, start.clone());
        }
        let refit = Refit::new(&start, purpose, lineup, &examples, sets);
        let brier_before = refit::error(&examples, |_| before.calibrator(purpose));
        let brier_after = refit::error(&examples, |case| refit.held_out(case));
        let adopted = brier_after < brier_before;
        scales.push(Comparison {
            purpose,
            cases: examples.len(),
            brier_before: rounded(brier_before),
            brier_after: rounded(brier_after),
            adopted,
        });
        if adopted {
            calibration.calibrators.insert(purpose, refit.calibrator.clone());
        }
        refits.push((purpose, refit, adopted));
    }
    ensure!(
        !scales.is_empty(),
        "nothing can be fitted: {}",
        notes.first().map_or("the sets hold no questions or claims", String::as_str)
    );

    let held_out = |case: usize, adopted_only: bool| {
        let chosen = refits.iter().filter(|(.., adopted)| *adopted || !adopted_only);
        chosen.fold(before.clone(), |decider, (purpose, refit, _)| {
            decider.with_calibrator(*purpose, refit.held_out(case).clone())
        })
    };
    let (mut threshold, mut bets) = (None, Vec::new());
    if let Some(max_error) = fitting.max_error {
        let predictions: Vec<_> =
            runs.iter().map(|run| run.predictions_by(|case| held_out(case, true))).collect();
        bets = Predictions::pooled(&predictions).questions.iter().map(Answer::bet).collect();
        threshold = refit::threshold_for(max_error, &bets);
        notes.extend(threshold.is_none().then(|| why_no_threshold(max_error, &bets)));
        calibration.threshold = threshold.or(calibration.threshold);
    }
    let is_refitted = refits.iter().any(|(purpose, _, adopted)| *adopted && *purpose != Purpose::Claims);
    notes.extend(own.threshold.and_then(|old| match threshold {
        Some(new) => (new != old).then(|| format!("the threshold was {old}")),
        None => is_refitted.then(|| format!("the threshold of {old} stays, though it was chosen for the old fit; pass --max-error to choose again")),
    }));
    Ok(Calibrated {
        before: Report::with(runs, |run| run.predictions_by(|_| before.clone())),
        after: Report::with(runs, |run| run.predictions_by(|case| held_out(case, false))),
        calibration: Some(calibration).filter(|calibration| calibration != own),
        bets,
        scales,
        threshold,
        notes,
    })
}

/// Writes what the runs would be fitted on.
pub(crate) fn write_signals(runs: &[Run], file: &Path) -> anyhow::Result<()> {
    write_lines(file, signal_lines(runs))
}

pub(super) fn signal_lines(runs: &[Run]) -> impl Iterator<Item = serde_json::Value> {
    let groups = runs.iter().flat_map(|run| {
        [run.decider.usual_purpose(), Purpose::Claims].map(|purpose| samples_of(run, purpose))
    });
    groups.flatten().flat_map(|group| group.to_lines())
}

/// Fits a calibration from nothing on files that [`write_signals`] wrote.
pub(crate) fn fit_signals(files: &[PathBuf]) -> anyhow::Result<Calibration> {
    let mut groups = Vec::new();
    for file in files {
        let mut reader = samples::Reader::default();
        json_lines(file, |line| reader.read(line))?;
        groups.extend(reader.groups);
    }
    samples::fit(&groups)
}

/// `None` if the run has none for this purpose.
fn samples_of(run: &Run, purpose: Purpose) -> Option<Samples> {
    let mut samples = Vec::new();
    if purpose == Purpose::Claims {
        for (case, claim) in run.claims.iter().enumerate() {
            // A label tells of each statement only if there is one, or if all are supported.
            if claim.statements.len() == 1 || claim.case.label == Outcome::Supported {
                let class = claim.case.label.class();
                samples.extend(claim.statements.iter().map(|statement| Sample {
                    case,
                    class,
                    signals: statement.signals.clone(),
                }));
            }
        }
    } else {
        for (case, question) in run.questions.iter().enumerate() {
            let measured = &question.measured;
            if measured.drafted.reason_for_none().is_none()
                && measured.purpose() == purpose
                && !question.is_ungraded
            {
                samples.push(Sample {
                    case,
                    class: question.is_right.into(),
                    signals: measured.signals.clone(),
                });
            }
        }
    }
    samples.retain(|sample| !sample.signals.is_empty());
    (!samples.is_empty()).then(|| Samples {
        set: run.name.clone(),
        purpose,
        models: run.decider.lineup.clone(),
        samples,
    })
}

fn why_unfittable(purpose: Purpose, examples: &[Example]) -> Option<String> {
    let what = if purpose == Purpose::Claims { "claims" } else { "questions with a draft" };
    if examples.len() < FEWEST_CASES {
        Some(format!("there are {} {what}, and at least {FEWEST_CASES} are needed", examples.len()))
    } else {
        let is_one_sided = examples.iter().all(|example| example.class == examples[0].class);
        is_one_sided.then(|| {
            format!("all {what} came out alike; add harder cases, and some that the documents don't cover")
        })
    }
}

fn why_no_threshold(max_error: f64, bets: &[(f64, bool)]) -> String {
    let (needed, right) = (
        refit::cases_needed(max_error),
        bets.iter().filter(|(confidence, right)| *right && *confidence >= 0.5).count(),
    );
    let cause = if right < needed {
        format!(
            "there are too few cases: it takes at least {needed} answers that are shown and right, and these sets give {right}"
        )
    } else {
        "there are too few cases for the errors among them; add cases, or allow more error".to_owned()
    };
    format!("no threshold keeps errors under {max_error} with 95% confidence, as {cause}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shipped_calibration_is_what_its_signals_give() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/calibrations");
        for name in ["english", "multilingual", "generated"] {
            let shipped = std::fs::read_to_string(folder.join(format!("{name}.json"))).unwrap();
            let rebuilt = fit_signals(&[folder.join(format!("{name}.signals.jsonl"))]).unwrap();
            assert_eq!(rebuilt, Calibration::from_json(&shipped).unwrap(), "{name}");
        }
    }
}
