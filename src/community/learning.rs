//! Refits the confidence to votes and rulings. It reads stored signals and outcomes, and never any text.

use serde::Serialize;

use super::outcomes::{Outcome, VOTES_PER_PERSON, outcomes};
use super::{Desk, Error, blocking, refused};
use crate::confidence::refit::{self, Refit};
use crate::confidence::{Calibration, Decider, Example, Lineup, Purpose, Scale, Standing, rounded};
use crate::config::Policy;
use crate::engine::Engine;
use crate::ledger::{Baseline, Exchange, Ledger, Scope};
use crate::locale::Message;

/// Among the names of the sets that a scale was fitted on.
const FEEDBACK: &str = "feedback from Discord";
/// As a ruling weighs. One person's votes never reach it.
const LEAST_EVIDENCE: f64 = 20.0;
/// The latest are used, which bounds the time that a fit takes.
const MOST_ANSWERS: usize = 2000;

/// What a collection's feedback says, and the scale that follows from it.
#[derive(Serialize)]
pub(crate) struct Lesson {
    pub finding: Finding,
    pub answers: usize,
    /// How many of them staff ruled on.
    pub ruled: usize,
    /// `None` with too little feedback.
    pub comparison: Option<Comparison>,
    #[serde(skip)]
    scale: Option<Scale>,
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

impl Lesson {
    /// Changes nothing. It learns from every guild that uses the collection, unless `only` names one.
    pub(crate) fn draw(ledger: &Ledger, engine: &Engine, only: Option<&Scope>) -> anyhow::Result<Self> {
        let (decider, collection) = (engine.decider(), engine.settings().collection());
        if decider.policy == Policy::Similarity {
            return Ok(Self {
                finding: Finding::SimilarityPolicy,
                answers: 0,
                ruled: 0,
                comparison: None,
                scale: None,
            });
        }
        let (purpose, models) = (decider.usual_purpose(), models_of(&decider));
        let is_usable = |Exchange { scope, measures, .. }: &Exchange| {
            let is_ours = only.map_or(scope.collection == collection, |only| only == scope);
            is_ours && measures.purpose == Some(purpose) && measures.models == models
        };
        let judged = ledger.all::<Exchange>().rev().filter(|found| {
            !found.as_ref().is_ok_and(|exchange| !exchange.is_judged() || !is_usable(exchange))
        });
        let judged: Vec<Exchange> = judged.take(MOST_ANSWERS).collect::<Result<_, _>>()?;
        let mut lesson = Self::of(&judged, &without_feedback(ledger, engine)?, purpose, &decider.lineup);
        if lesson.scale.as_ref() == Some(decider.scale(purpose)) {
            (lesson.finding, lesson.scale) = (Finding::AlreadyApplied, None);
        }
        Ok(lesson)
    }

    fn of(judged: &[Exchange], start: &Scale, purpose: Purpose, lineup: &Lineup) -> Self {
        let outcomes = outcomes(judged, VOTES_PER_PERSON);
        let heard =
            || judged.iter().zip(&outcomes).filter(|(_, outcome)| outcome.right + outcome.wrong > 0.0);
        let (answers, ruled) = (heard().count(), heard().filter(|(_, outcome)| outcome.is_by_staff).count());
        let examples: Vec<Example> = heard()
            .enumerate()
            .flat_map(|(case, (exchange, &Outcome { right, wrong, .. }))| {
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
                scale: None,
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
        let mut scale = refit.scale;
        scale.cases = answers;
        let scale = Some(scale).filter(|_| comparison.brier_after < comparison.brier_before);
        let finding = if scale.is_some() { Finding::Better } else { Finding::NoBetter };
        Self { finding, answers, ruled, comparison: Some(comparison), scale }
    }

    /// Tells the proposed scale from any other, so that what is applied is what was previewed.
    pub(crate) fn proposal(&self) -> Option<u64> {
        let scale = self.scale.as_ref()?;
        blake3::hash(format!("{scale:?}").as_bytes())
            .as_bytes()
            .first_chunk()
            .copied()
            .map(u64::from_le_bytes)
    }

    /// Adopts the proposed scale, if there is one.
    pub(crate) fn apply(mut self, ledger: &Ledger, engine: &Engine) -> anyhow::Result<Self> {
        let Some(scale) = self.scale.take() else { return Ok(self) };
        let (decider, mut calibration) = (engine.decider(), engine.calibration()?);
        if !is_from_feedback(&decider) {
            let collection = engine.settings().collection().to_owned();
            ledger.change(|change| change.put(&Baseline { collection, calibration: calibration.clone() }))?;
        }
        calibration.scales.insert(decider.usual_purpose(), scale);
        // It was chosen for the scale that goes.
        calibration.threshold = None;
        engine.adopt_calibration(&calibration)?;
        Ok(Self { finding: Finding::Applied, ..self })
    }

    /// In paragraphs. It does not say how to apply a proposal.
    pub(crate) fn explained(&self) -> Vec<Message> {
        let percent = |share: f64| (share * 100.0).round();
        let figures = self.comparison.map(|comparison| {
            Message::new("calibrate-figures")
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
            Finding::TooLittleFeedback => Message::new("calibrate-too-little").with("answers", self.answers),
            Finding::NoBetter => "calibrate-no-better".into(),
            Finding::AlreadyApplied => "calibrate-already".into(),
            Finding::Better => "calibrate-better".into(),
            Finding::Applied => "calibrate-applied".into(),
        };
        figures.into_iter().chain([finding]).collect()
    }
}

/// Signals from other models are on another scale, so each exchange records which it had.
pub(super) fn models_of(decider: &Decider) -> String {
    let Lineup { embedder, reranker, matcher, reader, entailment, llm } = &decider.lineup;
    let others = [reranker, matcher, reader, entailment, llm].map(|name| name.as_deref().unwrap_or_default());
    blake3::hash(format!("{embedder}\n{}", others.join("\n")).as_bytes()).to_hex()[..16].to_owned()
}

fn is_from_feedback(decider: &Decider) -> bool {
    let purpose = decider.usual_purpose();
    decider.standing(purpose) == Standing::Own && decider.scale(purpose).fitted_on == [FEEDBACK]
}

/// Each fit starts from here, so that fitting twice does not count the same votes twice.
fn without_feedback(ledger: &Ledger, engine: &Engine) -> anyhow::Result<Scale> {
    let (decider, settings) = (engine.decider(), engine.settings());
    let purpose = decider.usual_purpose();
    if !is_from_feedback(&decider) {
        return Ok(decider.scale(purpose).clone());
    }
    let own =
        ledger.baseline(settings.collection())?.map_or_else(Calibration::default, |kept| kept.calibration);
    Ok(Decider::new(settings, decider.lineup.clone(), &own)?.scale(purpose).clone())
}

impl Desk {
    /// Previews, and applies the result if it is still the `accepted` proposal.
    pub(crate) async fn calibrate(&self, accepted: Option<u64>) -> Result<Lesson, Error> {
        blocking(self, move |desk| {
            let _alone =
                desk.collection().calibrating.try_lock().map_err(|_| refused("refused-calibrating"))?;
            desk.require_sole_guild()?;
            let lesson = Lesson::draw(desk.ledger(), desk.engine(), Some(&desk.scope))?;
            let is_accepted = accepted.is_some() && accepted == lesson.proposal();
            Ok(if is_accepted { lesson.apply(desk.ledger(), desk.engine())? } else { lesson })
        })
        .await
    }

    /// What the operator fitted is not for admins to undo.
    pub(crate) async fn undo_calibration(&self) -> Result<(), Error> {
        blocking(self, |desk| {
            let _alone =
                desk.collection().calibrating.try_lock().map_err(|_| refused("refused-calibrating"))?;
            desk.require_sole_guild()?;
            let is_undone = is_from_feedback(&desk.engine().decider()) && desk.engine().undo_calibration()?;
            if is_undone { Ok(()) } else { Err(refused("refused-nothing-to-undo")) }
        })
        .await
    }

    /// A calibration belongs to its collection, and one guild must not change the answers in another.
    fn require_sole_guild(&self) -> Result<(), Error> {
        for exchange in self.ledger().all::<Exchange>() {
            let scope = exchange?.scope;
            if scope.collection == self.scope.collection
                && scope != self.scope
                && self.community.desk_for(&scope).is_ok()
            {
                return Err(refused("refused-shared-collection"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod simulation;
