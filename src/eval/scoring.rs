//! The figures for each kind of case. docs/evaluation.md defines them.

use super::figures::{Figure, Figures, rounded, share};
use super::judge::Grade;
use super::matching::bare_words;
use super::predictions::{Answer, Ruling};
use super::run::{DraftRun, QuestionRun};
use super::set::Faithfulness;
use crate::confidence::{Drafted, Level, Outcome};
use crate::models::Usage;

pub(super) const BINS: usize = 5;

/// A stated confidence, and whether the reply was right.
pub(super) type Bet = (f64, bool);

pub(super) fn questions(answers: &[Answer]) -> Figures {
    let answerable = || answers.iter().filter(|answer| answer.is_answerable());
    let high = || answers.iter().filter(|answer| answer.decision.level == Level::High);
    let bets: Vec<Bet> = answers.iter().map(Answer::bet).collect();
    let with_answerable: Vec<(Bet, bool)> =
        answers.iter().map(|answer| (answer.bet(), answer.is_answerable())).collect();
    let shown = || answers.iter().filter(|answer| answer.is_shown());
    let mut figures = vec![
        Figure::rate("precision", shown().map(|answer| answer.run.is_right)),
        Figure::rate("recall", answerable().map(|answer| answer.is_shown() && answer.run.is_right)),
        Figure::rate(
            "false_answers",
            answers.iter().filter(|answer| !answer.is_answerable()).map(Answer::is_shown),
        ),
        Figure::rate("right_or_related", answerable().map(Answer::has_helped)),
        Figure::rate("draft_recall", answerable().map(|answer| answer.run.is_right)),
        Figure::rate("retrieved", answerable().map(|answer| answer.run.was_retrieved)),
        Figure::resampled("recall_at_p90", &with_answerable, recall_at_p90),
        Figure::resampled("auroc", &bets, auroc),
        Figure::resampled("ece", &bets, calibration_error),
        Figure::rate("high_precision", high().map(|answer| answer.run.is_right)),
        Figure::rate("high_share", shown().map(|answer| answer.decision.level == Level::High)),
        Figure::resampled("ece_shown", &shown().map(Answer::bet).collect::<Vec<_>>(), calibration_error),
    ];
    let runs: Vec<&QuestionRun> = answers.iter().map(|answer| answer.run).collect();
    let is_partly_right = |answer: &Answer| Some(answer.run.graded.as_ref()?.grade == Grade::PartlyRight);
    figures.push(Figure::rate("partly_right", shown().filter_map(is_partly_right)));
    figures.extend(of_the_llm(&runs));
    let counts =
        vec![("high_n", high().count()), ("ungraded_n", runs.iter().filter(|run| run.is_ungraded).count())];
    Figures { cases: answers.len(), counts, figures }
}

/// What the check did to its drafts, and what it cost. Without an LLM they have no value.
fn of_the_llm(runs: &[&QuestionRun]) -> Vec<Figure> {
    let asked: Vec<&QuestionRun> = runs.iter().copied().filter(|run| run.usage.calls > 0).collect();
    let drafted = || asked.iter().filter(|run| run.revision.is_some());
    let right = || drafted().filter(|run| run.was_right);
    let lost_some = |run: &QuestionRun| run.revision.iter().any(|revision| !revision.removed.is_empty());
    let mean = |name, count: fn(Usage) -> usize| {
        Figure::resampled(name, &asked, |runs| {
            share(runs.iter().map(|run| count(run.usage) as f64).sum(), runs.len())
        })
    };
    vec![
        Figure::rate(
            "clarifications",
            asked.iter().map(|run| run.measured.drafted == Drafted::Clarification),
        ),
        Figure::rate("drafts_changed", drafted().map(|run| run.was_changed())),
        Figure::rate("drafts_trimmed", drafted().map(|run| lost_some(run))),
        Figure::rate("right_drafts_changed", right().map(|run| run.was_changed())),
        Figure::rate("right_drafts_damaged", right().map(|run| !run.is_right || lost_some(run))),
        mean("llm_calls", |usage| usage.calls),
        mean("prompt_tokens", |usage| usage.prompt_tokens),
        mean("completion_tokens", |usage| usage.completion_tokens),
    ]
}

pub(super) fn claims(rulings: &[Ruling]) -> Figures {
    use Outcome::{Contradicted, Supported};
    let pairs: Vec<[Outcome; 2]> =
        rulings.iter().map(|ruling| [ruling.run.case.label, ruling.assessment.outcome]).collect();
    let called = |label, verdict| {
        pairs.iter().filter(move |pair| pair[0] == label).map(move |pair| pair[1] == verdict)
    };
    let figures = vec![
        Figure::rate("accuracy", pairs.iter().map(|[label, verdict]| label == verdict)),
        Figure::resampled("macro_f1", &pairs, |pairs| {
            Some(rounded(
                [Supported, Contradicted, Outcome::NotCovered]
                    .iter()
                    .map(|&outcome| f1(pairs, outcome))
                    .sum::<f64>()
                    / 3.0,
            ))
        }),
        Figure::resampled("supported_f1", &pairs, |pairs| Some(f1(pairs, Supported))),
        Figure::rate(
            "supported_precision",
            pairs.iter().filter(|pair| pair[1] == Supported).map(|pair| pair[0] == Supported),
        ),
        Figure::rate("false_called_supported", called(Contradicted, Supported)),
        Figure::rate("true_called_contradicted", called(Supported, Contradicted)),
        Figure::resampled("ece", &rulings.iter().map(Ruling::bet).collect::<Vec<_>>(), calibration_error),
    ];
    Figures { cases: rulings.len(), counts: Vec::new(), figures }
}

pub(super) fn drafts(runs: &[&DraftRun]) -> Figures {
    let outcomes: Vec<(Faithfulness, bool)> =
        runs.iter().map(|run| (run.case.label, was_handled(run))).collect();
    let rate = |name, outcomes: &[(Faithfulness, bool)], label| {
        Figure::rate(name, outcomes.iter().filter(|outcome| outcome.0 == label).map(|outcome| outcome.1))
    };
    let both = |outcomes: &[_]| {
        [
            rate("faithful_kept", outcomes, Faithfulness::Faithful),
            rate("wrong_caught", outcomes, Faithfulness::Unfaithful),
        ]
    };
    let balanced = Figure::resampled("balanced", &outcomes, |outcomes| {
        let [kept, caught] = both(outcomes);
        share(kept.value? + caught.value?, 2)
    });
    Figures {
        cases: runs.len(),
        counts: Vec::new(),
        figures: both(&outcomes).into_iter().chain([balanced]).collect(),
    }
}

/// Whether a faithful draft was left whole, or an unfaithful one lost its wrong statement.
pub(super) fn was_handled(DraftRun { case, removed }: &DraftRun) -> bool {
    let wrong = bare_words(case.wrong.as_deref().unwrap_or_default());
    let is_the_wrong_one = |removed: String| {
        !removed.trim().is_empty() && (removed.contains(&wrong) || wrong.contains(&removed))
    };
    match case.label {
        Faithfulness::Faithful => removed.is_empty(),
        Faithfulness::Unfaithful => removed.iter().map(|removed| bare_words(removed)).any(is_the_wrong_one),
    }
}

fn f1(pairs: &[[Outcome; 2]], outcome: Outcome) -> f64 {
    let agreed = pairs.iter().filter(|pair| **pair == [outcome; 2]).count();
    share(2.0 * agreed as f64, pairs.as_flattened().iter().filter(|named| **named == outcome).count())
        .unwrap_or(0.0)
}

/// For each distinct confidence, highest first: how many replies have at least that, and how many of them are right.
pub(super) fn shown_and_right(bets: &[Bet]) -> Vec<(usize, usize)> {
    let mut sorted = bets.to_vec();
    sorted.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut totals = (0, 0);
    let add = |tied: &[Bet]| {
        totals = (totals.0 + tied.len(), totals.1 + tied.iter().filter(|(_, right)| *right).count());
        totals
    };
    sorted.chunk_by(|a, b| a.0 == b.0).map(add).collect()
}

fn recall_at_p90(cases: &[(Bet, bool)]) -> Option<f64> {
    let cuts = shown_and_right(&cases.iter().map(|(bet, _)| *bet).collect::<Vec<_>>());
    // A judge may find an answer right although the case has no page. That is no recall.
    let recalled =
        |((confidence, is_right), is_answerable): &(Bet, bool)| (*confidence, *is_right && *is_answerable);
    let best = cuts
        .into_iter()
        .zip(shown_and_right(&cases.iter().map(recalled).collect::<Vec<_>>()))
        .filter(|&((shown, right), _)| right as f64 >= 0.9 * shown as f64)
        .map(|(_, (_, recalled))| recalled)
        .max();
    share(best.unwrap_or(0) as f64, cases.iter().filter(|(_, answerable)| *answerable).count())
}

fn auroc(bets: &[Bet]) -> Option<f64> {
    let (mut wins, mut right_above, mut wrong_above) = (0.0, 0, 0);
    for (shown, right) in shown_and_right(bets) {
        wins += (shown - right - wrong_above) as f64 * (right + right_above) as f64 / 2.0;
        (right_above, wrong_above) = (right, shown - right);
    }
    share(wins, right_above * wrong_above)
}

pub(super) fn binned(bets: &[Bet]) -> [Vec<Bet>; BINS] {
    let bin_of = |confidence: f64| ((confidence * BINS as f64) as usize).min(BINS - 1);
    std::array::from_fn(|bin| bets.iter().filter(|bet| bin_of(bet.0) == bin).copied().collect())
}

fn calibration_error(bets: &[Bet]) -> Option<f64> {
    let gap = |bin: &Vec<Bet>| {
        bin.iter().map(|&(confidence, right)| confidence - f64::from(right)).sum::<f64>().abs()
    };
    share(binned(bets).iter().map(gap).sum(), bets.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_statistics_match_a_count_by_pencil() {
        let bets = [(0.9, true), (0.7, true), (0.7, false), (0.1, false)];
        assert_eq!(auroc(&bets), Some(0.875));
        assert_eq!(calibration_error(&bets), Some(0.15));
        assert_eq!(recall_at_p90(&bets.map(|bet| (bet, true))), Some(0.25));
        assert_eq!(recall_at_p90(&[((0.9, true), true), ((0.8, true), false)]), Some(1.0));
        assert_eq!(auroc(&bets[..2]), None);
    }
}
