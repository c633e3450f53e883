//! Refits the confidence to votes and rulings. It reads stored signals and outcomes, and never any text.

use serde::Serialize;

use super::backtest::ADMINS_BACKTEST;
use super::feedback::{VOTES_PER_PERSON, Weights, models_of, weights};
use super::{Admin, Error, refused};
use crate::confidence::refit::{self, Refit};
use crate::confidence::{
    Calibration, CalibrationStatus, Calibrator, Decider, Example, Lineup, Purpose, rounded,
};
use crate::config::Policy;
use crate::engine::Engine;
use crate::ledger::{Baseline, Exchange, Ledger, Scope};
use crate::locale::Phrase;
use crate::storage::blocking;

/// Among the names of the sets that a calibrator was fitted on.
const FEEDBACK: &str = "feedback from Discord";
/// As a ruling weighs. One person's votes never reach it.
const LEAST_EVIDENCE: f64 = 20.0;
/// The latest are used, which bounds the time that a fit takes.
const MOST_ANSWERS: usize = 2000;

/// What a collection's feedback says, and the calibrator that follows from it.
#[derive(Serialize)]
pub(crate) struct RefitReport {
    pub finding: Finding,
    pub answers: usize,
    /// How many of them staff ruled on.
    pub ruled: usize,
    /// `None` with too little feedback.
    pub comparison: Option<Comparison>,
    #[serde(skip)]
    calibrator: Option<Calibrator>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Finding {
    SimilarityPolicy,
    TooLittleFeedback,
    NoBetter,
    AlreadyApplied,
    Better,
    Applied,
}

/// "Before" is without any feedback, and "after" is cross-validated.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Comparison {
    pub judged_right: f64,
    pub confidence_before: f64,
    pub confidence_after: f64,
    pub brier_before: f64,
    pub brier_after: f64,
}

impl RefitReport {
    /// Changes nothing. It learns from every guild that uses the collection, unless `only` names one.
    pub(super) async fn draw(ledger: &Ledger, engine: &Engine, only: Option<&Scope>) -> anyhow::Result<Self> {
        let (decider, collection) = (engine.decider(), engine.settings().collection());
        if decider.policy == Policy::Similarity {
            return Ok(Self {
                finding: Finding::SimilarityPolicy,
                answers: 0,
                ruled: 0,
                comparison: None,
                calibrator: None,
            });
        }
        let (purpose, models) = (decider.usual_purpose(), models_of(&decider));
        let is_usable = |Exchange { scope, measures, .. }: &Exchange| {
            let is_ours = only.map_or(scope.collection == collection, |only| only == scope);
            is_ours
                && measures.purpose == Some(purpose)
                && measures.models == models
                && !measures.signals.is_empty()
        };
        let (mut judged, mut before) = (Vec::new(), None);
        while judged.len() < MOST_ANSWERS {
            let page = ledger.read().await?.judged_anywhere(before).await?;
            let Some(last) = page.last() else { break };
            before = Some(last.id);
            judged.extend(page.into_iter().filter(is_usable));
        }
        judged.truncate(MOST_ANSWERS);
        let (start, lineup) = (without_feedback(ledger, engine).await?, decider.lineup.clone());
        let mut report = blocking(move || Ok(Self::of(&judged, &start, purpose, &lineup))).await?;
        if report.calibrator.as_ref() == Some(decider.calibrator(purpose)) {
            (report.finding, report.calibrator) = (Finding::AlreadyApplied, None);
        }
        Ok(report)
    }

    fn of(judged: &[Exchange], start: &Calibrator, purpose: Purpose, lineup: &Lineup) -> Self {
        let weights = weights(judged, VOTES_PER_PERSON);
        let heard = || judged.iter().zip(&weights).filter(|(_, weights)| weights.right + weights.wrong > 0.0);
        let (answers, ruled) = (heard().count(), heard().filter(|(_, weights)| weights.is_by_staff).count());
        let examples: Vec<Example> = heard()
            .enumerate()
            .flat_map(|(case, (exchange, &Weights { right, wrong, .. }))| {
                let signals = &exchange.measures.signals;
                [(0, wrong), (1, right)].map(|(class, weight)| Example { case, signals, class, weight })
            })
            .filter(|example| example.weight > 0.0)
            .collect();
        let evidence: f64 = examples.iter().map(|example| example.weight).sum();
        // 25 votes of 0.8 must not fall short by a rounding error.
        if evidence + 1e-9 < LEAST_EVIDENCE {
            return Self {
                finding: Finding::TooLittleFeedback,
                answers,
                ruled,
                comparison: None,
                calibrator: None,
            };
        }

        let refit = Refit::new(start, purpose, lineup, &examples, vec![FEEDBACK.to_owned()]);
        let mean = |value: &dyn Fn(&Example) -> f64| {
            rounded(examples.iter().map(|example| example.weight * value(example)).sum::<f64>() / evidence)
        };
        let comparison = Comparison {
            judged_right: mean(&|example| example.class as f64),
            confidence_before: mean(&|example| start.probabilities(example.signals)[1]),
            confidence_after: mean(&|example| refit.held_out(example.case).probabilities(example.signals)[1]),
            brier_before: rounded(refit::error(&examples, |_| start)),
            brier_after: rounded(refit::error(&examples, |case| refit.held_out(case))),
        };
        let mut calibrator = refit.calibrator;
        calibrator.cases = answers;
        let calibrator = Some(calibrator).filter(|_| comparison.brier_after < comparison.brier_before);
        let finding = if calibrator.is_some() { Finding::Better } else { Finding::NoBetter };
        Self { finding, answers, ruled, comparison: Some(comparison), calibrator }
    }

    /// Tells the proposed calibrator from any other, so that what is applied is what was previewed.
    pub(crate) fn proposal(&self) -> Option<u64> {
        let calibrator = self.calibrator.as_ref()?;
        blake3::hash(format!("{calibrator:?}").as_bytes())
            .as_bytes()
            .first_chunk()
            .copied()
            .map(u64::from_le_bytes)
    }

    /// Adopts the proposed calibrator, if there is one.
    pub(super) async fn apply(mut self, ledger: &Ledger, engine: &Engine) -> anyhow::Result<Self> {
        let Some(calibrator) = self.calibrator.take() else { return Ok(self) };
        let (decider, mut calibration) = (engine.decider(), engine.calibration()?);
        if !is_from_feedback(&decider) {
            let collection = engine.settings().collection().to_owned();
            let mut change = ledger.change().await?;
            change.put(&Baseline { collection, calibration: calibration.clone() }).await?;
            change.commit().await?;
        }
        calibration.calibrators.insert(decider.usual_purpose(), calibrator);
        engine.adopt_calibration(&calibration)?;
        Ok(Self { finding: Finding::Applied, ..self })
    }

    /// In paragraphs. It does not say how to apply a proposal.
    pub(crate) fn explained(&self) -> Vec<Phrase> {
        let percent = |share: f64| (share * 100.0).round();
        let figures = self.comparison.map(|comparison| {
            Phrase::new("calibrate-figures")
                .with("answers", self.answers)
                .with("ruled", self.ruled)
                .with("right", percent(comparison.judged_right))
                .with("before", percent(comparison.confidence_before))
                .with("after", percent(comparison.confidence_after))
                .with("error_before", format!("{:.3}", comparison.brier_before))
                .with("error_after", format!("{:.3}", comparison.brier_after))
        });
        let finding = match self.finding {
            Finding::SimilarityPolicy => "calibrate-similarity".into(),
            Finding::TooLittleFeedback => Phrase::new("calibrate-too-little").with("answers", self.answers),
            Finding::NoBetter => "calibrate-no-better".into(),
            Finding::AlreadyApplied => "calibrate-already".into(),
            Finding::Better => "calibrate-better".into(),
            Finding::Applied => "calibrate-applied".into(),
        };
        figures.into_iter().chain([finding]).collect()
    }
}

fn is_from_feedback(decider: &Decider) -> bool {
    let purpose = decider.usual_purpose();
    decider.status(purpose) == CalibrationStatus::Own && decider.calibrator(purpose).fitted_on == [FEEDBACK]
}

/// Each fit starts from here, so that fitting twice does not count the same votes twice.
async fn without_feedback(ledger: &Ledger, engine: &Engine) -> anyhow::Result<Calibrator> {
    let (decider, settings) = (engine.decider(), engine.settings());
    let purpose = decider.usual_purpose();
    if !is_from_feedback(&decider) {
        return Ok(decider.calibrator(purpose).clone());
    }
    let own = ledger
        .read()
        .await?
        .get::<Baseline>(settings.collection())
        .await?
        .map_or_else(Calibration::default, |kept| kept.calibration);
    Ok(Decider::new(settings, decider.lineup.clone(), &own)?.calibrator(purpose).clone())
}

impl Admin {
    /// Previews, and applies the result if it is still the `accepted` proposal.
    pub(crate) async fn calibrate(&self, accepted: Option<u64>) -> Result<RefitReport, Error> {
        let _alone = self.may_calibrate().await?;
        let mut report = RefitReport::draw(self.ledger(), self.engine(), Some(&self.scope)).await?;
        if accepted.is_some() && accepted == report.proposal() {
            report = report.apply(self.ledger(), self.engine()).await?;
        }
        Ok(report)
    }

    /// What the operator fitted is not for admins to undo.
    pub(crate) async fn undo_calibration(&self) -> Result<(), Error> {
        let _alone = self.may_calibrate().await?;
        let decider = self.engine().decider();
        let is_from_backtest = decider.calibrator(decider.usual_purpose()).fitted_on == [ADMINS_BACKTEST];
        // Admins can overrule any threshold anyway.
        let is_a_threshold =
            self.engine().calibration_files()?.is_some_and(|(_, files)| files.differ_only_in_threshold());
        let is_undone = (is_from_feedback(&decider) || is_from_backtest || is_a_threshold)
            && self.engine().undo_calibration()?;
        if is_undone { Ok(()) } else { Err(refused("refused-nothing-to-undo")) }
    }

    /// A calibration belongs to its collection, and one guild must not change the answers in another.
    pub(super) async fn may_calibrate(&self) -> Result<tokio::sync::MutexGuard<'_, ()>, Error> {
        let alone = self.collection().calibrating.try_lock().map_err(|_| refused("refused-calibrating"))?;
        if self.is_sole_guild().await? { Ok(alone) } else { Err(refused("refused-shared-collection")) }
    }
}

#[cfg(test)]
mod simulation;
