//! Settings for how levels and verdicts are decided.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::Fraction;

const THREE: NonZeroUsize = NonZeroUsize::new(3).unwrap();

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Policy {
    /// A fitted model gives the probability that the reply is right
    Calibrated,
    /// The plain cosine rule
    Similarity,
}

/// The cosine rule for questions.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Similarity {
    /// The top cosine that makes an answer high.
    pub high: Fraction,
    /// The mean of the `top_k` cosines that makes it medium.
    pub medium: Fraction,
    pub top_k: NonZeroUsize,
}

impl Default for Similarity {
    fn default() -> Self {
        Self { high: Fraction(0.8), medium: Fraction(0.6), top_k: THREE }
    }
}

/// The cosine rule for claims.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Grounding {
    pub threshold: Fraction,
    pub top_k: NonZeroUsize,
    pub aggregation: Aggregation,
    pub high: Fraction,
    pub medium: Fraction,
}

impl Default for Grounding {
    fn default() -> Self {
        Self {
            threshold: Fraction(0.7),
            top_k: THREE,
            aggregation: Aggregation::Max,
            high: Fraction(0.85),
            medium: Fraction(0.7),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Aggregation {
    Max,
    Mean,
    /// The cosine at rank r weighs 1/r.
    #[serde(alias = "rank-weighted", alias = "rank_weighted")]
    Weighted,
}
