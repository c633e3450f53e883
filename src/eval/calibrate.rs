//! Fits the scales to labelled runs, and keeps each only if it beats the one in use on unseen cases.

use anyhow::{Context, ensure};
use serde::Serialize;

use super::figures::rounded;
use super::predictions::{Answer, Predictions};
use super::{Report, Run};
use crate::confidence::refit::{self, Refit};
use crate::confidence::{Calibration, Decider, Drafted, Example, Outcome, Purpose, Scale, Signals, Standing};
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
}

#[derive(Serialize)]
pub(crate) struct Comparison {
    pub purpose: Purpose,
    pub cases: usize,
    pub brier_before: f64,
    pub brier_after: f64,
    pub adopted: bool,
}

/// One case's signals, with its class.
struct Labelled {
    case: usize,
    signals: Signals,
    class: usize,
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
    let (mut before, mut scales, mut notes, mut refits) =
        (Decider::clone(current), Vec::new(), Vec::new(), Vec::new());
    for purpose in [current.usual_purpose(), Purpose::Claims] {
        let labelled: Vec<_> = runs
            .iter()
            .map(|run| (run.name.clone(), labelled(run, purpose)))
            .filter(|(_, cases)| !cases.is_empty())
            .collect();
        let examples = weighed_by_set(&labelled);
        if let Some(reason) = why_unfittable(purpose, &examples) {
            notes.extend(Some(reason).filter(|_| !examples.is_empty()));
            continue;
        }
        let sets: Vec<String> = labelled.iter().map(|(name, _)| name.clone()).collect();
        let start =
            if fitting.from_scratch { Scale::unfitted(purpose) } else { shipped.scale(purpose).clone() };
        // A scale that has seen these cases would win unfairly.
        let has_seen = current.standing(purpose) == Standing::Own
            && current.scale(purpose).fitted_on.iter().any(|set| sets.contains(set));
        if fitting.from_scratch || has_seen {
            before = before.with_scale(purpose, start.clone());
        }
        let refit = Refit::new(&start, purpose, lineup, &examples, sets);
        let brier_before = refit::error(&examples, |_| before.scale(purpose));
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
            calibration.scales.insert(purpose, refit.scale.clone());
            // It was chosen for the scale that goes.
            calibration.threshold = calibration.threshold.filter(|_| purpose == Purpose::Claims);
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
            decider.with_scale(*purpose, refit.held_out(case).clone())
        })
    };
    let mut threshold = None;
    if let Some(max_error) = fitting.max_error {
        let predictions: Vec<_> =
            runs.iter().map(|run| run.predictions_by(|case| held_out(case, true))).collect();
        let bets: Vec<_> = Predictions::pooled(&predictions).questions.iter().map(Answer::bet).collect();
        threshold = refit::threshold_for(max_error, &bets);
        notes.extend(threshold.is_none().then(|| why_no_threshold(max_error, &bets)));
        calibration.threshold = threshold.or(calibration.threshold);
    }
    Ok(Calibrated {
        before: Report::with(runs, |run| run.predictions_by(|_| before.clone())),
        after: Report::with(runs, |run| run.predictions_by(|case| held_out(case, false))),
        calibration: Some(calibration).filter(|calibration| calibration != own),
        scales,
        threshold,
        notes,
    })
}

fn labelled(run: &Run, purpose: Purpose) -> Vec<Labelled> {
    if purpose == Purpose::Claims {
        // A label tells of each statement only if there is one, or if all are supported.
        let claims = run
            .claims
            .iter()
            .enumerate()
            .filter(|(_, claim)| claim.statements.len() == 1 || claim.case.label == Outcome::Supported);
        let statements = claims.flat_map(|(case, claim)| {
            claim.statements.iter().map(move |statement| Labelled {
                case,
                signals: statement.signals.clone(),
                class: claim.case.label.class(),
            })
        });
        return statements.filter(|statement| !statement.signals.is_empty()).collect();
    }
    let drafted =
        run.questions.iter().enumerate().filter(|(_, question)| {
            !matches!(question.measured.drafted, Drafted::NoPassages | Drafted::Refusal)
        });
    let answers = drafted.filter_map(|(case, question)| {
        let (judged_for, signals) = run.decider.signals_of(&question.measured);
        (judged_for == purpose).then_some(Labelled { case, signals, class: question.is_right.into() })
    });
    answers.collect()
}

/// Every set counts the same, so that a large one of another kind does not drown the rest.
fn weighed_by_set(sets: &[(String, Vec<Labelled>)]) -> Vec<Example<'_>> {
    let total: usize = sets.iter().map(|(_, cases)| cases.len()).sum();
    let mut examples = Vec::new();
    for (_, cases) in sets {
        let weight = total as f64 / (sets.len() * cases.len()) as f64;
        examples.extend(cases.iter().map(|Labelled { case, signals, class }| Example {
            case: *case,
            signals,
            class: *class,
            weight,
        }));
    }
    examples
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
