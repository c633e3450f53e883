//! A simulated community whose documents are harder than the starting calibrator believes.
//! docs/community.md has the table that it prints.

use std::time::{Duration, SystemTime};

use fastrand::Rng;

use super::*;
use crate::confidence::{Level, Signals};
use crate::config::Feedback;
use crate::ledger::tests::{exchange, person};
use crate::ledger::{DAY, Ruling, Vote};
use crate::service::feedback::is_voted_down;

const MEMBERS: usize = 80;
const VOTED_ON: f64 = 0.3;
const MISTAKEN_VOTES: f64 = 0.1;
const REVIEWED: f64 = 0.5;
const STAGES: [usize; 4] = [0, 100, 300, 900];
const UNSEEN_ANSWERS: usize = 2000;

const START: &str = r#"{"models": {"embedder": ""}, "fitted_on": [], "cases": 500, "fit": {"intercepts": [1.5],
    "signals": {"a": {"mean": 0, "spread": 1, "weights": [1.2]}, "b": {"mean": 0, "spread": 1, "weights": [0.3]}}}}"#;

/// Signals that the starting calibrator would show an answer for, and the true chance that it is right.
fn shown_answer(random: &mut Rng, start: &Calibrator) -> (Signals, f64) {
    loop {
        let [a, b] = [(); 2].map(|()| (0..12).map(|_| random.f64()).sum::<f64>() - 6.0);
        let signals = Signals::from([("a".to_owned(), a), ("b".to_owned(), b)]);
        if start.probabilities(&signals)[1] >= 0.5 {
            return (signals, 1.0 / (1.0 + (-(0.2 + 0.8 * a + 0.8 * b)).exp()));
        }
    }
}

fn vote(helpful: bool, membership: Duration) -> Vote {
    Vote::by_member_of(membership, helpful, &Feedback::default())
}

fn asked(random: &mut Rng, start: &Calibrator) -> Exchange {
    let (signals, chance) = shown_answer(random, start);
    let (confidence, is_right) = (start.probabilities(&signals)[1], random.f64() < chance);
    let level = if confidence < 0.7 { Level::Low } else { Level::Medium };
    let mut asked = exchange(SystemTime::UNIX_EPOCH, level, confidence);
    asked.measures.signals = signals;
    if random.f64() < VOTED_ON {
        let helpful = is_right != (random.f64() < MISTAKEN_VOTES);
        asked.votes.insert(person(1 + random.usize(..MEMBERS)), vote(helpful, 100 * DAY));
    }
    if (level == Level::Low || is_voted_down(&asked)) && random.f64() < REVIEWED {
        asked.ruling = Some(if is_right { Ruling::Confirmed } else { Ruling::Corrected });
    }
    asked
}

fn voted_down(history: &[Exchange], accounts: usize, membership: Duration) -> Vec<Exchange> {
    let mut history = history.to_vec();
    for asked in &mut history {
        asked.votes.extend((0..accounts).map(|account| (person(1000 + account), vote(false, membership))));
    }
    history
}

/// The expected calibration error over ten bins, against the true chances.
fn calibration_error(calibrator: &Calibrator, unseen: &[(Signals, f64)]) -> f64 {
    let mut excess = [0.0; 10];
    for (signals, chance) in unseen {
        let confidence = calibrator.probabilities(signals)[1];
        excess[((confidence * 10.0) as usize).min(9)] += confidence - chance;
    }
    excess.iter().map(|excess| excess.abs()).sum::<f64>() / unseen.len() as f64
}

fn simulate(seed: u64) -> Vec<(String, f64)> {
    let (mut random, start) = (Rng::with_seed(seed), serde_json::from_str::<Calibrator>(START).unwrap());
    let unseen: Vec<_> = (0..UNSEEN_ANSWERS).map(|_| shown_answer(&mut random, &start)).collect();
    let history: Vec<_> = (0..STAGES[3]).map(|_| asked(&mut random, &start)).collect();
    let error_after = |history: &[Exchange]| {
        let report = RefitReport::of(history, &start, Purpose::Quoted, &Lineup::default());
        calibration_error(report.calibrator.as_ref().unwrap_or(&start), &unseen)
    };
    let mut errors =
        Vec::from(STAGES.map(|count| (format!("{count} answers"), error_after(&history[..count]))));
    for (name, accounts, days) in
        [("50 new accounts", 50, 1), ("1 old account", 1, 100), ("50 old accounts", 50, 100)]
    {
        let mobbed = voted_down(&history[..STAGES[2]], accounts, DAY * days);
        errors.push((format!("{} answers, all voted down by {name}", STAGES[2]), error_after(&mobbed)));
    }
    errors
}

#[test]
fn the_error_falls_as_feedback_arrives_and_holds_against_new_accounts() {
    let runs: u64 = std::env::var("FOOTNOTE_SIMULATION_RUNS").map_or(1, |runs| runs.parse().unwrap());
    let simulated: Vec<_> = (0..runs).map(simulate).collect();
    let mut means = Vec::new();
    for (row, (name, _)) in simulated[0].iter().enumerate() {
        let errors = || simulated.iter().map(|run| run[row].1);
        means.push(errors().sum::<f64>() / runs as f64);
        println!("{name}: mean {:.3}, worst {:.3}", means[row], errors().fold(0.0, f64::max));
    }
    let [none, little, some, much, new_accounts, ..] = means[..] else { panic!("{means:?}") };
    assert!(little <= none && some < none / 2.0 && much < none / 3.0, "{means:?}");
    assert_eq!(new_accounts, some);
}
