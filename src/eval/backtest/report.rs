//! What a backtest found, and the calibration that follows from it.

use std::sync::Arc;

use serde::Serialize;

use super::Trial;
use crate::confidence::{Calibration, Decider, Level, refit};
use crate::engine::Engine;
use crate::eval::calibrate::signal_lines;
use crate::eval::figures::Figure;
use crate::eval::judge::Grade;
use crate::eval::predictions::Answer;
use crate::eval::run::QuestionRun;
use crate::eval::scoring::Bet;
use crate::eval::{Fitting, Run, calibrate};
use crate::locale::Phrase;

const WORST_LISTED: usize = 5;

#[derive(Serialize)]
pub(crate) struct Backtested {
    /// Of the cases that were replayed.
    pub answered: Rate,
    /// These three are of the answers that were shown.
    pub right: Rate,
    pub partly_right: Rate,
    pub from_threads: Rate,
    /// The highest first.
    pub levels: Vec<AtLevel>,
    /// The most confident mistakes.
    pub worst: Vec<Mistake>,
    pub max_error: f64,
    /// The lowest at which, with 95% confidence, under `max_error` of the answers are not right.
    pub threshold: Option<f64>,
    pub answered_at_threshold: Option<Rate>,
    /// Whether a fit to these cases beats the calibration in use. The threshold is then that fit's.
    pub is_refit_better: bool,
    /// What applying it would adopt. `None` if that would change nothing.
    #[serde(skip)]
    pub calibration: Option<Calibration>,
    #[serde(skip)]
    pub(in crate::eval) bets: Vec<Bet>,
    /// The lines of a file of signals.
    #[serde(skip)]
    pub signals: String,
}

#[derive(Serialize)]
pub(crate) struct Rate {
    pub count: usize,
    pub of: usize,
    pub value: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

#[derive(Serialize)]
pub(crate) struct AtLevel {
    pub level: Level,
    pub right: Rate,
}

#[derive(Serialize)]
pub(crate) struct Mistake {
    pub question: String,
    pub url: Option<String>,
    pub reply: String,
    pub level: Level,
    pub confidence: f64,
    pub grade: Grade,
    pub reason: String,
}

impl Backtested {
    /// `name` is what a calibrator will say that it was fitted on.
    pub(crate) fn of(
        name: &str,
        trials: &[&Trial],
        engine: &Engine,
        decider: Decider,
        max_error: f64,
    ) -> anyhow::Result<Self> {
        let trials: Vec<&Trial> = trials.iter().copied().filter(|trial| !trial.question.is_empty()).collect();
        let question = |trial: &&Trial| QuestionRun {
            measured: trial.measured.clone(),
            is_right: trial.graded.as_ref().is_some_and(|graded| graded.grade == Grade::Right),
            graded: trial.graded.clone(),
            ..QuestionRun::default()
        };
        let questions = trials.iter().map(question).collect();
        let runs = [Run {
            name: name.to_owned(),
            decider: Arc::new(decider),
            questions,
            claims: Vec::new(),
            drafts: Vec::new(),
        }];
        let answers = runs[0].predictions().questions;
        let bets: Vec<Bet> = answers.iter().map(Answer::bet).collect();

        let own = engine.calibration()?;
        // With too few cases, or none that is wrong, nothing can be fitted, but a threshold may still hold.
        let fitted = calibrate(
            &runs,
            engine.settings(),
            &own,
            Fitting { from_scratch: false, max_error: Some(max_error) },
        )
        .ok();
        let is_refit_better = fitted.iter().flat_map(|fitted| &fitted.scales).any(|scale| scale.adopted);
        let held_out = fitted.as_ref().map_or(&bets, |fitted| &fitted.bets);
        let threshold = refit::threshold_for(max_error, held_out);
        let answered_at_threshold =
            threshold.map(|least| Rate::of(held_out.iter().map(|(confidence, _)| *confidence >= least)));
        let was_fitted = fitted.is_some();
        let mut calibration = fitted.and_then(|fitted| fitted.calibration).unwrap_or_else(|| own.clone());
        if was_fitted && !is_refit_better {
            // An earlier backtest's has seen these cases, so the shipped one stood in for it.
            calibration.calibrators.retain(|purpose, own| {
                *purpose != runs[0].decider.usual_purpose() || own.fitted_on != [name]
            });
        }
        calibration.threshold = threshold.or(own.threshold);

        let shown = || answers.iter().filter(|answer| answer.is_shown());
        let at_level = |level| {
            let right =
                shown().filter(|answer| answer.decision.level == level).map(|answer| answer.run.is_right);
            AtLevel { level, right: Rate::of(right) }
        };
        let is_partly_right =
            |answer: &Answer| answer.run.graded.iter().any(|graded| graded.grade == Grade::PartlyRight);
        let mut worst: Vec<Mistake> =
            trials.iter().zip(&answers).filter_map(|(trial, answer)| Mistake::of(trial, answer)).collect();
        worst.sort_by(|a, b| {
            (b.grade == Grade::Wrong)
                .cmp(&(a.grade == Grade::Wrong))
                .then(b.confidence.total_cmp(&a.confidence))
        });
        worst.truncate(WORST_LISTED);
        Ok(Self {
            answered: Rate::of(answers.iter().map(Answer::is_shown)),
            right: Rate::of(shown().map(|answer| answer.run.is_right)),
            partly_right: Rate::of(shown().map(is_partly_right)),
            from_threads: Rate::of(shown().map(|answer| answer.run.measured.rests_on_threads)),
            levels: [Level::High, Level::Medium, Level::Low].map(at_level).into(),
            worst,
            max_error,
            threshold,
            answered_at_threshold,
            is_refit_better,
            calibration: Some(calibration).filter(|calibration| *calibration != own),
            bets,
            signals: signal_lines(&runs).map(|line| format!("{line}\n")).collect(),
        })
    }

    /// A line each for how many were answered, and how many rightly. `say` words a level's name.
    pub(crate) fn figures(&self, say: impl Fn(&'static str) -> String) -> Vec<Phrase> {
        let levels = self.levels.iter().map(|at| {
            at.right.worded("backtest-level").map(|line| line.with("level", say(at.level.message_id())))
        });
        let whole = [self.answered.worded("backtest-answered"), self.right.worded("backtest-right")];
        let parts = [(&self.partly_right, "backtest-partly"), (&self.from_threads, "backtest-from-threads")];
        let parts = parts.map(|(rate, id)| rate.worded(id).filter(|_| rate.count > 0));
        whole.into_iter().chain(levels).chain(parts).flatten().collect()
    }

    pub(crate) fn advice(&self) -> Phrase {
        let phrase = match self
            .threshold
            .zip(self.answered_at_threshold.as_ref().and_then(|rate| rate.worded("backtest-threshold")))
        {
            Some((threshold, phrase)) => phrase.with("threshold", threshold),
            None => Phrase::new("backtest-no-threshold").with("needed", refit::cases_needed(self.max_error)),
        };
        phrase.with("error", (self.max_error * 1000.0).round() / 10.0)
    }
}

impl Rate {
    fn of(trials: impl Iterator<Item = bool>) -> Self {
        let trials: Vec<bool> = trials.collect();
        let Figure { value, interval, .. } = Figure::rate("", trials.iter().copied());
        Self {
            count: trials.iter().filter(|is_counted| **is_counted).count(),
            of: trials.len(),
            value,
            interval,
        }
    }

    /// `None` where there was nothing to count.
    fn worded(&self, id: &'static str) -> Option<Phrase> {
        let ([low, high], percent) = (self.interval?, |share: f64| (share * 100.0).round());
        let phrase = Phrase::new(id)
            .with("count", self.count)
            .with("of", self.of)
            .with("percent", percent(self.value?));
        Some(phrase.with("low", percent(low)).with("high", percent(high)))
    }
}

impl Mistake {
    fn of(trial: &Trial, answer: &Answer) -> Option<Self> {
        let graded = trial.graded.as_ref().filter(|_| answer.is_shown() && !answer.run.is_right)?;
        Some(Self {
            question: trial.question.clone(),
            url: trial.link.clone(),
            reply: trial.reply.clone(),
            level: answer.decision.level,
            confidence: answer.decision.confidence,
            grade: graded.grade,
            reason: graded.reason.clone(),
        })
    }
}
