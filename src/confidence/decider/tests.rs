use super::*;
use crate::confidence::Drafted;
use crate::confidence::signals;

fn lineup() -> Lineup {
    let named = |name: &str| Some(name.to_owned());
    Lineup { embedder: "e".into(), reranker: named("r"), entailment: named("n"), ..Lineup::default() }
}

/// The signal `x` is the log odds of being right, and `for` and `against` those of the two verdicts.
fn decider(lineup: Lineup) -> Decider {
    let own = Calibration::from_json(
        r#"{"format": 1, "scales": {
            "quoted": {"models": {"embedder": "e", "reranker": "r"}, "fitted_on": [], "cases": 9, "signals_version": 1,
                "fit": {"intercepts": [0], "signals": {"x": {"mean": 0, "spread": 1, "weights": [1]}}}},
            "claims": {"models": {"embedder": "e", "reranker": "r", "entailment": "n"}, "fitted_on": [], "cases": 9, "signals_version": 1,
                "fit": {"intercepts": [0, 0], "signals": {"for": {"mean": 0, "spread": 1, "weights": [1, 0]},
                    "against": {"mean": 0, "spread": 1, "weights": [0, 1]}}}}}}"#,
    );
    Decider::new(&Settings::default(), lineup, &own.unwrap()).unwrap()
}

fn quoted(drafted: Drafted, probability: f64) -> Measurements {
    Measurements {
        drafted,
        signals: signals([("x", Some((probability / (1.0 - probability)).ln() as f32))]),
        ..Measurements::default()
    }
}

fn statement(support: f32, opposition: f32) -> StatementMeasurements {
    let signals = signals([("for", Some(support)), ("against", Some(opposition))]);
    StatementMeasurements { signals, ..StatementMeasurements::default() }
}

#[test]
fn the_first_matching_level_wins() {
    for (drafted, probability, threshold, level) in [
        (Drafted::NoPassages, 0.9, None, Level::None),
        (Drafted::Refusal, 0.9, None, Level::None),
        (Drafted::Cited, 0.49, None, Level::None),
        (Drafted::Cited, 0.5, None, Level::Low),
        (Drafted::Cited, 0.69, Some(0.7), Level::None),
        (Drafted::Cited, 0.7, Some(0.7), Level::Medium),
        (Drafted::Cited, 0.85, None, Level::High),
        (Drafted::Trimmed, 0.95, None, Level::Low),
        (Drafted::Trimmed, 0.3, None, Level::None),
    ] {
        let decision = Decider { threshold, ..decider(lineup()) }.answer(&quoted(drafted, probability));
        assert_eq!(decision.level, level, "{drafted:?} {probability}");
        assert!(!decision.reasons.is_empty());
    }
}

#[test]
fn a_penalty_comes_off_the_log_odds() {
    let doubted = Measurements { logit_penalty: 9f64.ln(), ..quoted(Drafted::Cited, 0.9) };
    assert_eq!(decider(lineup()).answer(&doubted).confidence, 0.5);
}

#[test]
fn any_llms_answer_is_high_only_after_a_complete_check() {
    let decider = decider(Lineup { llm: Some("any".into()), ..lineup() });
    let signals = signals([("answers_fully", Some(1.0)), ("answers_probably", Some(1.0))]);
    for (basis, level) in [
        (Basis::Check { is_complete: true }, Level::High),
        (Basis::Check { is_complete: false }, Level::Medium),
        (Basis::LocalCheck(0.99), Level::Low),
    ] {
        let measured = Measurements {
            drafted: Drafted::Cited,
            basis,
            signals: signals.clone(),
            ..Measurements::default()
        };
        assert_eq!(decider.answer(&measured).level, level);
    }
}

#[test]
fn a_fitted_threshold_also_holds_for_a_quotation_when_the_llm_is_down() {
    let decider =
        Decider { fitted_threshold: Some(0.8), ..decider(Lineup { llm: Some("any".into()), ..lineup() }) };
    assert_eq!(decider.answer(&quoted(Drafted::Cited, 0.75)).level, Level::None);
}

#[test]
fn a_calibrator_counts_only_for_the_models_it_was_fitted_for() {
    let other_embedder = decider(Lineup { embedder: "other".into(), ..lineup() });
    assert_eq!(other_embedder.status(Purpose::Quoted), CalibrationStatus::Unmeasured);
    let no_reranker = decider(Lineup { reranker: None, ..lineup() });
    assert_eq!(no_reranker.policy_for(Purpose::Quoted), Policy::Similarity);
    assert_eq!(no_reranker.threshold(Purpose::Quoted), 0.7);
}

#[test]
fn a_doubtful_verdict_is_withheld_and_a_disputed_one_is_low() {
    let assess = |measured| {
        let Assessment { outcome, level, .. } = decider(lineup()).statement(&measured);
        (outcome, level)
    };
    assert_eq!(assess(statement(4.0, -4.0)), (Outcome::Supported, Level::High));
    assert_eq!(assess(statement(0.5, 0.4)), (Outcome::NotCovered, Level::None));
    assert_eq!(
        assess(StatementMeasurements { disputed: true, ..statement(4.0, -4.0) }),
        (Outcome::Supported, Level::Low)
    );
    let judged = StatementMeasurements { judged: Some(Outcome::Contradicted), ..statement(0.5, 0.4) };
    assert_eq!(assess(judged), (Outcome::Contradicted, Level::Medium));
}

#[test]
fn a_claim_is_as_good_as_its_worst_part() {
    let decider = decider(lineup());
    let [supported, contradicted, not_covered] =
        [statement(4.0, -4.0), statement(-4.0, 1.0), statement(-4.0, -4.0)]
            .map(|part| decider.statement(&part));
    let unchecked = decider.statement(&StatementMeasurements::default());
    assert_eq!(decider.claim(&[supported, supported]), supported);
    assert_eq!(decider.claim(&[supported, not_covered, contradicted]), contradicted);
    assert_eq!(decider.claim(&[supported, not_covered]), not_covered);
    assert_eq!(decider.claim(&[supported, unchecked]).outcome, Outcome::NotCovered);
}

#[test]
fn a_quotation_of_something_far_away_or_on_another_subject_is_not_shown() {
    let sure = quoted(Drafted::Cited, 0.9);
    let level = |measured| decider(lineup()).answer(&measured).level;
    assert_eq!(level(Measurements { cosines: vec![0.5], ..sure.clone() }), Level::High);
    assert_eq!(level(Measurements { cosines: vec![0.1], ..sure.clone() }), Level::None);
    assert_eq!(level(Measurements { other_subject: Some("backups".into()), ..sure }), Level::None);
}
