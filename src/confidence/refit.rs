//! Fits a calibrator to new cases, and measures it only on cases that it has not seen.

use super::{Calibrator, Example, Lineup, Purpose};

const FOLDS: usize = 5;
/// The thresholds that `--max-error` chooses from.
const THRESHOLDS: [f64; 7] = [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95];
/// The 5% chance of being wrong is shared among them, since the best-looking one is picked.
const RISK: f64 = 0.05 / THRESHOLDS.len() as f64;

pub(crate) struct Refit {
    /// Fitted on all examples.
    pub calibrator: Calibrator,
    folds: Vec<Calibrator>,
}

impl Refit {
    pub(crate) fn new(
        start: &Calibrator,
        purpose: Purpose,
        lineup: &Lineup,
        examples: &[Example],
        sets: Vec<String>,
    ) -> Self {
        let without = |fold| {
            let rest: Vec<Example> =
                examples.iter().filter(|example| example.case % FOLDS != fold).copied().collect();
            start.refitted(purpose, lineup, &rest, Vec::new())
        };
        Self {
            folds: (0..FOLDS).map(without).collect(),
            calibrator: start.refitted(purpose, lineup, examples, sets),
        }
    }

    /// A calibrator that was fitted without this case.
    pub(crate) fn held_out(&self, case: usize) -> &Calibrator {
        &self.folds[case % FOLDS]
    }
}

/// The Brier score: the mean squared distance between the probabilities and what was so.
pub(crate) fn error<'a>(examples: &[Example], calibrator_for: impl Fn(usize) -> &'a Calibrator) -> f64 {
    let squared = |example: &Example| {
        let probabilities =
            calibrator_for(example.case).probabilities(example.signals).into_iter().enumerate();
        example.weight
            * probabilities
                .map(|(class, probability)| (probability - f64::from(class == example.class)).powi(2))
                .sum::<f64>()
            / 2.0
    };
    examples.iter().map(squared).sum::<f64>() / examples.iter().map(|example| example.weight).sum::<f64>()
}

/// The lowest threshold at which, with 95% confidence, under `max_error` of the shown answers are wrong.
/// `answers` are confidences, each with whether its answer was right.
pub(crate) fn threshold_for(max_error: f64, answers: &[(f64, bool)]) -> Option<f64> {
    THRESHOLDS.into_iter().find(|&threshold| {
        let shown = || answers.iter().filter(|(confidence, _)| *confidence >= threshold);
        chance_of_at_most(shown().filter(|(_, right)| !right).count(), shown().count(), max_error) <= RISK
    })
}

/// How many shown answers, none of them wrong, would be enough for [`threshold_for`].
pub(crate) fn cases_needed(max_error: f64) -> usize {
    (RISK.ln() / (1.0 - max_error).ln()).ceil() as usize
}

/// The binomial distribution function, through logarithms since its terms underflow.
fn chance_of_at_most(errors: usize, trials: usize, rate: f64) -> f64 {
    let mut term = trials as f64 * (1.0 - rate).ln();
    let mut total = term.exp();
    for count in 1..=errors {
        term += ((trials - count + 1) as f64 / count as f64 * rate / (1.0 - rate)).ln();
        total += term.exp();
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_is_chosen_only_when_the_cases_prove_it() {
        assert!((chance_of_at_most(2, 10, 0.1) - 0.929_809).abs() < 1e-6);
        let enough = cases_needed(0.1);
        assert_eq!(threshold_for(0.1, &vec![(0.9, true); enough]), Some(0.5));
        assert_eq!(threshold_for(0.1, &vec![(0.9, true); enough - 1]), None);
        let mixed = [vec![(0.82, true); 200], vec![(0.82, false); 5], vec![(0.65, false); 20]].concat();
        assert_eq!(threshold_for(0.1, &mixed), Some(0.7));
        assert_eq!(threshold_for(0.02, &mixed), None);
    }
}
