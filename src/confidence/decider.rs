//! Applies a collection's policy, threshold and calibration to what was measured.

use std::collections::BTreeMap;

use super::{Calibration, Decision, Drafted, Level, Lineup, Outcome, Purpose, Scale, Signals, Standing};
use super::{log_odds, reasons, rounded, similarity};
use crate::config::{Grounding, Policy, Settings, Similarity};
use crate::locale::Message;

const DEFAULT_THRESHOLD: f64 = 0.5;
const MEDIUM: f64 = 0.7;
const HIGH: f64 = 0.85;
/// Calling a false claim supported is the worst error, so that verdict needs more than even odds.
const SUPPORTED: f64 = 0.6;
/// Medium and no more, for what no scale has measured: an LLM's verdict, and a provision found by its number.
const BY_RULE: f64 = 0.75;

#[derive(Clone)]
pub(crate) struct Decider {
    pub policy: Policy,
    /// As configured. [`Self::threshold`] gives the one in force.
    pub threshold: Option<f64>,
    pub similarity: Similarity,
    pub grounding: Grounding,
    pub lineup: Lineup,
    fitted_threshold: Option<f64>,
    scales: BTreeMap<Purpose, (Scale, Standing)>,
}

/// What is known of a drafted answer.
#[derive(Debug, Clone, Default)]
pub(crate) struct Measurements {
    pub drafted: Drafted,
    /// Of the nearest passages, highest first.
    pub cosines: Vec<f32>,
    /// Of the evidence, and of the best quotation from it.
    pub evidence: Signals,
    /// Whether the question only names a provision, and it was found.
    pub is_lookup: bool,
    /// Of the LLM's answer, if it wrote one.
    pub generation: Option<Signals>,
    /// Words of the question that are nowhere in the documents.
    pub unknown_words: Vec<String>,
    /// Log odds to take off, for a reason that the signals don't know of.
    pub doubt: f64,
}

/// What is known of one statement of a claim.
#[derive(Debug, Clone, Default)]
pub(crate) struct StatementMeasurements {
    pub cosines: Vec<f32>,
    /// Empty if no evidence was read.
    pub signals: Signals,
    /// The LLM's verdict, if it was asked and could back it with a quotation.
    pub judged: Option<Outcome>,
    /// Whether one passage supports it and another contradicts it.
    pub disputed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Assessment {
    pub outcome: Outcome,
    pub confidence: f64,
    pub level: Level,
}

impl Assessment {
    /// Whether an LLM should be asked to settle it.
    pub(crate) fn is_open(&self) -> bool {
        self.confidence < MEDIUM
    }
}

impl Decider {
    /// The operator's scales count where they were fitted for these models.
    pub(crate) fn new(settings: &Settings, lineup: Lineup, own: &Calibration) -> anyhow::Result<Self> {
        let mut shipped = Calibration::shipped(&lineup, settings.language)?.scales;
        let mut choose = |purpose| {
            let fits = |scale: &Scale| scale.was_fitted_for(purpose, &lineup);
            if let Some(scale) = own.scales.get(&purpose).filter(|scale| fits(scale)) {
                return (scale.clone(), Standing::Own);
            }
            let scale = shipped.remove(&purpose).unwrap_or_else(|| Scale::unfitted(purpose));
            let standing = if fits(&scale) { Standing::Shipped } else { Standing::Unmeasured };
            (scale.adapted_to(&lineup), standing)
        };
        Ok(Self {
            policy: settings.policy.unwrap_or(Policy::Calibrated),
            threshold: settings.threshold.map(|threshold| threshold.0),
            similarity: settings.similarity.clone(),
            grounding: settings.grounding.clone(),
            fitted_threshold: own.threshold,
            scales: Purpose::ALL.into_iter().map(|purpose| (purpose, choose(purpose))).collect(),
            lineup,
        })
    }

    pub(crate) fn scale(&self, purpose: Purpose) -> &Scale {
        &self.scales[&purpose].0
    }

    /// As if the operator had fitted `scale`.
    pub(crate) fn with_scale(mut self, purpose: Purpose, scale: Scale) -> Self {
        self.scales.insert(purpose, (scale, Standing::Own));
        self
    }

    /// What answers are judged for while the LLM, if there is one, works.
    pub(crate) fn usual_purpose(&self) -> Purpose {
        if self.lineup.llm.is_some() { Purpose::Generated } else { Purpose::Quoted }
    }

    /// Without the model that a scale leans on most, the similarity rule decides until one is fitted without it.
    pub(crate) fn policy_for(&self, purpose: Purpose) -> Policy {
        let main_model =
            if purpose == Purpose::Claims { &self.lineup.entailment } else { &self.lineup.reranker };
        if main_model.is_none() && self.scales[&purpose].1 != Standing::Own {
            Policy::Similarity
        } else {
            self.policy
        }
    }

    pub(crate) fn standing(&self, purpose: Purpose) -> Standing {
        match self.policy_for(purpose) {
            Policy::Calibrated => self.scales[&purpose].1,
            Policy::Similarity => Standing::Unmeasured,
        }
    }

    pub(crate) fn threshold(&self, purpose: Purpose) -> f64 {
        let fitted = self
            .fitted_threshold
            .filter(|_| purpose == self.usual_purpose() && self.policy_for(purpose) == Policy::Calibrated);
        self.threshold.or(fitted).unwrap_or(match self.policy_for(purpose) {
            Policy::Calibrated => DEFAULT_THRESHOLD,
            Policy::Similarity => similarity::DEFAULT_THRESHOLD,
        })
    }

    /// The scale that judges this answer, and what it reads.
    pub(crate) fn signals_of(&self, measured: &Measurements) -> (Purpose, Signals) {
        let Some(generation) = &measured.generation else {
            return (Purpose::Quoted, measured.evidence.clone());
        };
        let evidence = log_odds(self.scale(Purpose::Quoted).probabilities(&measured.evidence)[1]);
        let mut signals = generation.clone();
        signals.extend(super::signals([("evidence", Some(evidence))]));
        (Purpose::Generated, signals)
    }

    pub(crate) fn answer(&self, measured: &Measurements) -> Decision {
        let (purpose, signals) = self.signals_of(measured);
        let threshold = self.threshold(purpose);
        if self.policy_for(purpose) == Policy::Similarity {
            return similarity::decide_answer(
                measured.drafted,
                &measured.cosines,
                &self.similarity,
                threshold,
            );
        }
        let declined = |reason: &'static str| Decision {
            confidence: 0.0,
            level: Level::None,
            reasons: vec![reason.into()],
        };
        let flaw = match measured.drafted {
            Drafted::NoPassages => return declined("reason-no-passages"),
            Drafted::Refusal => return declined("reason-refusal"),
            Drafted::Uncited => Some("reason-uncited"),
            Drafted::Trimmed => Some("reason-trimmed"),
            Drafted::Cited => None,
        };
        let mut probabilities = self.scale(purpose).probabilities(&signals);
        let is_lookup = measured.is_lookup && purpose == Purpose::Quoted;
        if is_lookup {
            probabilities = vec![1.0 - BY_RULE, BY_RULE];
        }
        let confidence =
            rounded(probabilities[1] / (probabilities[1] + probabilities[0] * measured.doubt.exp()));
        let level = match self.level(purpose, confidence) {
            _ if confidence < threshold => Level::None,
            level if flaw.is_some() => level.min(Level::Low),
            level => level,
        };
        let of_generation =
            self.scale(Purpose::Generated).pulls(&signals).filter(|_| purpose == Purpose::Generated);
        let pulls = self.scale(Purpose::Quoted).pulls(&measured.evidence).chain(of_generation);
        let mut reasons: Vec<Message> =
            flaw.filter(|_| level != Level::None).map(Message::from).into_iter().collect();
        if is_lookup {
            reasons.push("reason-named-article".into());
        } else {
            reasons.extend(reasons::explain(pulls, level, measured));
        }
        Decision { confidence, level, reasons }
    }

    /// The probability of each of [`Outcome::ALL`], if there is a scale that can tell.
    pub(crate) fn odds_of_statement(&self, signals: &Signals) -> Option<Vec<f64>> {
        let can_tell = !signals.is_empty() && self.lineup.entailment.is_some();
        can_tell.then(|| self.scale(Purpose::Claims).probabilities(signals))
    }

    pub(crate) fn statement(&self, measured: &StatementMeasurements) -> Assessment {
        if self.policy_for(Purpose::Claims) == Policy::Similarity {
            return similarity::assess(
                similarity::score(&measured.cosines, &self.grounding),
                &self.grounding,
            );
        }
        let Some(odds) = self.odds_of_statement(&measured.signals) else {
            return Assessment { outcome: Outcome::NotCovered, confidence: 0.5, level: Level::None };
        };
        let likeliest = Outcome::ALL.into_iter().max_by(|a, b| odds[a.class()].total_cmp(&odds[b.class()]));
        let outcome = measured.judged.or(likeliest).unwrap_or(Outcome::NotCovered);
        let confidence = rounded(measured.judged.map_or(odds[outcome.class()], |_| BY_RULE));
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
            _ if confidence >= HIGH && self.standing(purpose) != Standing::Unmeasured => Level::High,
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
