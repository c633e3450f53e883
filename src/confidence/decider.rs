//! Applies a collection's policy, threshold and calibration to what was measured.

use std::collections::BTreeMap;

use super::{
    Assessment, Basis, Calibration, CalibrationStatus, Calibrator, Decision, Level, Lineup, Measurements,
    Outcome, Purpose, Signals, StatementMeasurements,
};
use super::{reasons, rounded, similarity};
use crate::config::{Grounding, Policy, Settings, Similarity};
use crate::locale::Phrase;

const DEFAULT_THRESHOLD: f64 = 0.5;
const MEDIUM: f64 = 0.7;
const HIGH: f64 = 0.85;
/// Calling a false claim supported is the worst error, so that verdict needs more than even odds.
const SUPPORTED: f64 = 0.6;
/// Medium and no more, for what no calibrator has measured: an LLM's verdict, an incomplete check, a
/// provision found by its number, and an answer from threads alone.
const BY_RULE: f64 = 0.75;
/// The local models miss most real hallucinations, and can't tell whether a draft answers at all, so
/// what only they have checked gets even odds at best.
const LOCALLY_CHECKED: f64 = 0.5;
/// Among a few passages one always stands out, even for a greeting.
const LEAST_COSINE: f32 = 0.2;

#[derive(Clone)]
pub(crate) struct Decider {
    pub policy: Policy,
    /// As configured. [`Self::threshold`] gives the one in force.
    pub threshold: Option<f64>,
    pub similarity: Similarity,
    pub grounding: Grounding,
    pub lineup: Lineup,
    /// What each signal of a sentence adds to the log odds that it holds the answer.
    pub selection: Signals,
    fitted_threshold: Option<f64>,
    calibrators: BTreeMap<Purpose, (Calibrator, CalibrationStatus)>,
    /// What the operator has fitted for other models or signals.
    outdated: Vec<Purpose>,
}

impl Decider {
    /// The operator's calibrators count where they were fitted for these models.
    pub(crate) fn new(settings: &Settings, lineup: Lineup, own: &Calibration) -> anyhow::Result<Self> {
        let Calibration { calibrators: mut shipped, selection, .. } =
            Calibration::shipped(&lineup, settings.language)?;
        let mut choose = |purpose| {
            let fits = |calibrator: &Calibrator| calibrator.was_fitted_for(purpose, &lineup);
            if let Some(calibrator) = own.calibrators.get(&purpose).filter(|calibrator| fits(calibrator)) {
                return (calibrator.clone(), CalibrationStatus::Own);
            }
            let calibrator = shipped.remove(&purpose).unwrap_or_else(|| Calibrator::unfitted(purpose));
            // The check's signals are counts and ranks, which mean the same whatever the models are.
            let status = if fits(&calibrator) || purpose == Purpose::Generated {
                CalibrationStatus::Shipped
            } else {
                CalibrationStatus::Unmeasured
            };
            (calibrator.adapted_to(&lineup), status)
        };
        Ok(Self {
            policy: settings.policy.unwrap_or(Policy::Calibrated),
            threshold: settings.threshold.map(|threshold| threshold.0),
            similarity: settings.similarity.clone(),
            grounding: settings.grounding.clone(),
            selection: own.selection.clone().or(selection).unwrap_or_default(),
            fitted_threshold: own.threshold,
            outdated: own
                .calibrators
                .iter()
                .filter(|(purpose, own)| !own.was_fitted_for(**purpose, &lineup))
                .map(|(purpose, _)| *purpose)
                .collect(),
            calibrators: Purpose::ALL.into_iter().map(|purpose| (purpose, choose(purpose))).collect(),
            lineup,
        })
    }

    pub(crate) fn calibrator(&self, purpose: Purpose) -> &Calibrator {
        &self.calibrators[&purpose].0
    }

    /// As if the operator had fitted `calibrator`.
    pub(crate) fn with_calibrator(mut self, purpose: Purpose, calibrator: Calibrator) -> Self {
        self.calibrators.insert(purpose, (calibrator, CalibrationStatus::Own));
        self
    }

    /// What answers are judged for while the LLM, if there is one, works.
    pub(crate) fn usual_purpose(&self) -> Purpose {
        if self.lineup.llm.is_some() { Purpose::Generated } else { Purpose::Quoted }
    }

    /// Without the model that a calibrator leans on most, the similarity rule decides until one is fitted without it.
    pub(crate) fn policy_for(&self, purpose: Purpose) -> Policy {
        let Lineup { reranker, entailment, llm, .. } = &self.lineup;
        let main_model = match purpose {
            Purpose::Quoted => reranker.as_ref(),
            Purpose::Generated => llm.as_ref(),
            Purpose::Claims => entailment.as_ref().or(llm.as_ref()),
        };
        if main_model.is_none() && self.calibrators[&purpose].1 != CalibrationStatus::Own {
            Policy::Similarity
        } else {
            self.policy
        }
    }

    pub(crate) fn status(&self, purpose: Purpose) -> CalibrationStatus {
        match self.policy_for(purpose) {
            Policy::Calibrated => self.calibrators[&purpose].1,
            Policy::Similarity => CalibrationStatus::Unmeasured,
        }
    }

    /// Whether the operator has a calibrator for this that no longer applies. It stays in their file.
    pub(crate) fn is_outdated(&self, purpose: Purpose) -> bool {
        self.outdated.contains(&purpose)
    }

    /// One that `--max-error` chose holds for every answer, whatever becomes of its calibrator or the LLM.
    pub(crate) fn threshold(&self, purpose: Purpose) -> f64 {
        self.threshold.unwrap_or(match self.policy_for(purpose) {
            Policy::Calibrated if purpose == Purpose::Claims => DEFAULT_THRESHOLD,
            Policy::Calibrated => self.fitted_threshold.unwrap_or(DEFAULT_THRESHOLD),
            Policy::Similarity => similarity::DEFAULT_THRESHOLD,
        })
    }

    pub(crate) fn answer(&self, measured: &Measurements) -> Decision {
        let Measurements { drafted, cosines, basis, signals, .. } = measured;
        let (purpose, threshold) = (measured.purpose(), self.threshold(measured.purpose()));
        if self.policy_for(purpose) == Policy::Similarity {
            return similarity::decide_answer(*drafted, cosines, &self.similarity, threshold);
        }
        if let Some(reason) = drafted.reason_for_none() {
            return Decision { confidence: 0.0, level: Level::None, reasons: vec![reason.into()] };
        }
        if let Some(subject) = &measured.other_subject {
            let reason = Phrase::new("reason-literal-absent").with("literal", subject);
            return Decision { confidence: 0.0, level: Level::None, reasons: vec![reason] };
        }
        if *basis == Basis::Quotation && cosines.first().is_some_and(|top| *top < LEAST_COSINE) {
            return Decision {
                confidence: 0.0,
                level: Level::None,
                reasons: vec!["reason-no-passages".into()],
            };
        }
        let calibrator = self.calibrator(purpose);
        let fitted = calibrator.probabilities(signals)[1];
        let (right, rule) = match *basis {
            Basis::Lookup => (BY_RULE, Some("reason-named-article")),
            Basis::LocalCheck(support) => (support.min(LOCALLY_CHECKED), Some("reason-locally-checked")),
            Basis::Check { is_complete: false } => (fitted.min(BY_RULE), Some("reason-statements-doubtful")),
            _ if measured.rests_on_threads
                && fitted > BY_RULE
                && self.status(purpose) != CalibrationStatus::Own =>
            {
                (BY_RULE, Some("reason-threads-only"))
            }
            Basis::Quotation | Basis::Check { is_complete: true } => (fitted, None),
        };
        let confidence = rounded(right / (right + (1.0 - right) * measured.logit_penalty.exp()));
        let (level, flaw) = match drafted.reason_for_low() {
            _ if confidence < threshold => (Level::None, None),
            None => (self.level(purpose, confidence), None),
            flaw => (Level::Low, flaw),
        };
        let mut reasons: Vec<Phrase> = flaw.into_iter().chain(rule).map(Phrase::from).collect();
        if rule.is_none() {
            reasons.extend(reasons::explain(calibrator.pulls(signals), level, measured));
        }
        Decision { confidence, level, reasons }
    }

    /// The probability of each of [`Outcome::ALL`], if there is a calibrator that can tell.
    pub(crate) fn odds_of_statement(&self, signals: &Signals) -> Option<Vec<f64>> {
        let can_tell = !signals.is_empty() && self.lineup.entailment.is_some();
        can_tell.then(|| self.calibrator(Purpose::Claims).probabilities(signals))
    }

    pub(crate) fn statement(&self, measured: &StatementMeasurements) -> Assessment {
        if self.policy_for(Purpose::Claims) == Policy::Similarity {
            return similarity::assess(
                similarity::score(&measured.cosines, &self.grounding),
                &self.grounding,
            );
        }
        let odds = match (self.odds_of_statement(&measured.signals), measured.judged) {
            (Some(odds), _) => odds,
            (None, Some(_)) => vec![0.0; Outcome::ALL.len()],
            (None, None) => return withheld(0.5),
        };
        let likeliest = Outcome::ALL.into_iter().max_by(|a, b| odds[a.class()].total_cmp(&odds[b.class()]));
        let outcome = measured.judged.or(likeliest).unwrap_or(Outcome::NotCovered);
        // The LLM's verdict is high only where the local models are that sure of it by themselves.
        let confidence = rounded(odds[outcome.class()].max(measured.judged.map_or(0.0, |_| BY_RULE)));
        let level = self.level(Purpose::Claims, confidence).min(if measured.disputed {
            Level::Low
        } else {
            Level::High
        });
        let assessment = Assessment { outcome, confidence, level };
        if self.is_firm(outcome, confidence) {
            assessment
        } else {
            withheld(odds[Outcome::NotCovered.class()])
        }
    }

    /// One contradicted statement makes the claim contradicted, and it is supported only if all are.
    pub(crate) fn claim(&self, parts: &[Assessment]) -> Assessment {
        let surest = |outcome| {
            parts
                .iter()
                .filter(|part| part.outcome == outcome)
                .max_by(|a, b| a.confidence.total_cmp(&b.confidence))
                .copied()
        };
        let weakest = parts.iter().min_by(|a, b| a.confidence.total_cmp(&b.confidence)).copied();
        if self.policy_for(Purpose::Claims) == Policy::Similarity {
            return weakest.unwrap_or(withheld(0.0));
        }
        // The parts share their evidence, so their errors go together and the weakest speaks for all.
        let all_supported = weakest.map(|weakest| Assessment {
            level: parts.iter().map(|part| part.level).min().unwrap_or(weakest.level),
            ..weakest
        });
        surest(Outcome::Contradicted)
            .or(surest(Outcome::NotCovered))
            .or(all_supported)
            .unwrap_or(withheld(0.0))
    }

    fn is_firm(&self, outcome: Outcome, confidence: f64) -> bool {
        // A verdict that is likelier wrong than right is never given, however low the threshold is.
        let least = if outcome == Outcome::Supported { SUPPORTED } else { DEFAULT_THRESHOLD };
        confidence >= self.threshold(Purpose::Claims).max(least)
    }

    fn level(&self, purpose: Purpose, confidence: f64) -> Level {
        match confidence {
            _ if confidence >= HIGH && self.status(purpose) != CalibrationStatus::Unmeasured => Level::High,
            _ if confidence >= MEDIUM => Level::Medium,
            _ => Level::Low,
        }
    }
}

fn withheld(not_covered: f64) -> Assessment {
    Assessment { outcome: Outcome::NotCovered, confidence: rounded(not_covered), level: Level::None }
}

#[cfg(test)]
mod tests;
