//! Signals to a probability, a level and reasons. Pure functions.

mod calibration;
mod decider;
mod logistic;
mod measurements;
mod reasons;
pub(crate) mod refit;
pub(crate) mod samples;
pub(crate) mod similarity;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::locale::Phrase;
pub(crate) use calibration::{Calibration, CalibrationStatus, Calibrator, Lineup, Purpose};
pub(crate) use decider::Decider;
pub(crate) use logistic::{Example, Signals, signals};
pub(crate) use measurements::{Assessment, Basis, Measurements, StatementMeasurements};

/// How far a reply can be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Not at all, so no answer or verdict is shown.
    None,
    /// Shown with a warning.
    Low,
    /// Probably right.
    Medium,
    /// Very probably right.
    High,
}

impl Level {
    pub(crate) fn message_id(self) -> &'static str {
        match self {
            Self::None => "level-none",
            Self::Low => "level-low",
            Self::Medium => "level-medium",
            Self::High => "level-high",
        }
    }
}

/// What the documents appear to say of a statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// They say it.
    Supported,
    /// They say otherwise.
    Contradicted,
    /// They say neither, or too unclearly to tell.
    NotCovered,
}

impl Outcome {
    /// In the order of a calibrator's classes.
    pub(crate) const ALL: [Self; 3] = [Self::NotCovered, Self::Supported, Self::Contradicted];

    pub(crate) fn class(self) -> usize {
        match self {
            Self::NotCovered => 0,
            Self::Supported => 1,
            Self::Contradicted => 2,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Decision {
    /// From 0 to 1.
    pub confidence: f64,
    pub level: Level,
    pub reasons: Vec<Phrase>,
}

/// What came of drafting, as far as the level depends on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Drafted {
    #[default]
    NoPassages,
    Refusal,
    /// The check left nothing of it, or found it beside the point.
    Unfounded,
    /// A question back.
    Clarification,
    Uncited,
    /// The check removed a statement.
    Trimmed,
    /// The LLM ran out of tokens.
    CutOff,
    Cited,
}

impl Drafted {
    /// Why the answer is low at best, if it is.
    fn reason_for_low(self) -> Option<&'static str> {
        match self {
            Self::Uncited => Some("reason-uncited"),
            Self::Trimmed => Some("reason-trimmed"),
            Self::CutOff => Some("reason-cut-off"),
            _ => None,
        }
    }

    /// Why there is no answer to judge, if there is none.
    pub(crate) fn reason_for_none(self) -> Option<&'static str> {
        match self {
            Self::NoPassages => Some("reason-no-passages"),
            Self::Refusal => Some("reason-refusal"),
            Self::Unfounded => Some("reason-unfounded"),
            Self::Clarification => Some("reason-clarification"),
            Self::Uncited | Self::Trimmed | Self::CutOff | Self::Cited => None,
        }
    }
}

/// Scores are shown and compared at the precision that they are printed with.
pub(crate) fn rounded(score: f64) -> f64 {
    (score.clamp(0.0, 1.0) * 10_000.0).round() / 10_000.0
}
