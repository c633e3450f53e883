//! Turns votes and rulings into weights for right and wrong, which is all that the bot learns from.

use std::collections::HashMap;
use std::time::Duration;

use crate::confidence::{Decider, Level, Lineup};
use crate::config::Feedback;
use crate::ledger::{DAY, Exchange, Person, Replied, Ruling, Vote};

const RULING_WEIGHT: f64 = 1.0;
/// For all the votes on one answer together. Staff mostly see the bad answers, so if votes weighed
/// much less than rulings, the bot would learn that it is worse than it is.
const VOTES_WEIGHT: f64 = 0.8;
/// In a calibration, all of one person's votes together weigh no more than this many.
pub(super) const VOTES_PER_PERSON: f64 = 20.0;
/// In log odds. It takes 90% down to 55%.
const MOST_PENALTY: f64 = 2.0;

/// The evidence that one answer was right, and that it was wrong.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Weights {
    pub right: f64,
    pub wrong: f64,
    pub is_by_staff: bool,
}

impl Vote {
    pub(super) fn by_member_of(membership: Duration, helpful: bool, rules: &Feedback) -> Self {
        Self { helpful, counts: membership >= DAY * rules.member_days.into() }
    }
}

/// One for each of `exchanges`. A ruling takes the place of the votes on its answer.
pub(super) fn weights(exchanges: &[Exchange], votes_per_person: f64) -> Vec<Weights> {
    let mut cast = HashMap::<&Person, f64>::new();
    for exchange in exchanges.iter().filter(|exchange| was_shown(exchange) && ruled(exchange).is_none()) {
        for (person, _) in exchange.votes.iter().filter(|(_, vote)| vote.counts) {
            *cast.entry(person).or_default() += 1.0;
        }
    }
    let voted = |exchange: &Exchange| {
        let total = |helpful: bool| -> f64 {
            let votes = exchange.votes.iter().filter(|(_, vote)| vote.counts && vote.helpful == helpful);
            votes.map(|(person, _)| (votes_per_person / cast[person]).min(1.0)).sum()
        };
        let (up, down) = (total(true), total(false));
        let scale = VOTES_WEIGHT / (up + down).max(1.0);
        Weights { right: up * scale, wrong: down * scale, is_by_staff: false }
    };
    let weight = |exchange| match ruled(exchange) {
        _ if !was_shown(exchange) => Weights::default(),
        Some(weight) => weight,
        None => voted(exchange),
    };
    exchanges.iter().map(weight).collect()
}

/// Whether most of the evidence on this one answer says that it was right, if there is any.
pub(super) fn was_right(exchange: &Exchange) -> Option<bool> {
    let Weights { right, wrong, .. } = weights(std::slice::from_ref(exchange), 1.0)[0];
    (right != wrong).then_some(right > wrong)
}

/// The log odds to take off an answer, given the earlier ones on its topic. A good record adds nothing.
pub(super) fn logit_penalty(on_topic: &[Exchange]) -> f64 {
    let weights = weights(on_topic, 1.0);
    let total = |part: fn(&Weights) -> f64| 1.0 + weights.iter().map(part).sum::<f64>();
    (total(|weight| weight.wrong) / total(|weight| weight.right)).ln().clamp(0.0, MOST_PENALTY)
}

/// A newcomer is heard on their own question, so that a bad answer to them still reaches staff.
pub(super) fn is_voted_down(exchange: &Exchange) -> bool {
    let heard = exchange.votes.iter().filter(|(person, vote)| vote.counts || **person == exchange.asker);
    heard.map(|(_, vote)| if vote.helpful { 1 } else { -1 }).sum::<i64>() < 0
}

/// Signals from other models, or of another version, can't be fitted together, so each exchange records which
/// it had.
pub(super) fn models_of(decider: &Decider) -> String {
    let Lineup { embedder, reranker, entailment, llm, .. } = &decider.lineup;
    let others = [reranker, entailment, llm].map(|name| name.as_deref().unwrap_or_default());
    let version = "\n".repeat(decider.usual_purpose().signals_version() as usize);
    blake3::hash(format!("{embedder}\n{}{version}", others.join("\n")).as_bytes()).to_hex()[..16].to_owned()
}

/// What people say of a fallback or a staff answer says nothing of the engine's draft.
fn was_shown(exchange: &Exchange) -> bool {
    exchange.replied == Replied::FromDocuments && exchange.measures.level != Level::None
}

fn ruled(exchange: &Exchange) -> Option<Weights> {
    match exchange.ruling? {
        Ruling::Confirmed => Some(Weights { right: RULING_WEIGHT, wrong: 0.0, is_by_staff: true }),
        Ruling::Corrected | Ruling::Retracted => {
            Some(Weights { right: 0.0, wrong: RULING_WEIGHT, is_by_staff: true })
        }
        Ruling::Dismissed => None,
    }
}

#[cfg(test)]
pub(super) mod tests {
    use std::time::SystemTime;

    use super::*;
    use crate::ledger::tests::{exchange, person};

    pub(in crate::service) fn voted(voters: impl IntoIterator<Item = usize>, vote: Vote) -> Exchange {
        let mut exchange = exchange(SystemTime::now(), Level::High, 0.9);
        exchange.votes = voters.into_iter().map(|voter| (person(voter), vote)).collect();
        exchange
    }

    pub(in crate::service) const DOWN: Vote = Vote { helpful: false, counts: true };
    pub(in crate::service) const UP: Vote = Vote { helpful: true, counts: true };

    #[test]
    fn a_ruling_outweighs_any_number_of_votes() {
        let mut mobbed = voted(0..100, DOWN);
        let by_votes = weights(std::slice::from_ref(&mobbed), VOTES_PER_PERSON)[0];
        mobbed.ruling = Some(Ruling::Confirmed);
        let by_staff = weights(std::slice::from_ref(&mobbed), VOTES_PER_PERSON)[0];
        assert!(by_staff.wrong == 0.0 && by_staff.right > by_votes.wrong && by_votes.wrong > 0.0);
        mobbed.ruling = Some(Ruling::Dismissed);
        assert_eq!(was_right(&mobbed), Some(false));
    }

    #[test]
    fn one_persons_votes_are_capped_and_new_members_count_for_nothing() {
        let total = |exchanges: Vec<Exchange>| -> f64 {
            weights(&exchanges, VOTES_PER_PERSON).iter().map(|weight| weight.wrong).sum()
        };
        assert!((total(vec![voted([1], DOWN); 500]) - total(vec![voted([1], DOWN); 20])).abs() < 1e-9);
        assert_eq!(total(vec![voted(0..50, Vote { counts: false, ..DOWN })]), 0.0);
    }

    #[test]
    fn an_answer_to_a_fallback_does_not_judge_the_hidden_draft() {
        let mut fallback = exchange(SystemTime::now(), Level::None, 0.4);
        fallback.ruling = Some(Ruling::Corrected);
        assert_eq!(was_right(&fallback), None);
    }

    #[test]
    fn the_penalty_grows_with_a_bad_record_but_not_with_one_persons_persistence() {
        let by_one = logit_penalty(&vec![voted([1], DOWN); 30]);
        assert!((by_one - logit_penalty(&[voted([1], DOWN)])).abs() < 1e-9 && by_one > 0.0);
        assert!(logit_penalty(&[voted([1], DOWN), voted([2], DOWN)]) > by_one);
        assert_eq!(logit_penalty(&[voted([1], DOWN), voted([2], UP), voted([3], UP)]), 0.0);
        assert_eq!(
            logit_penalty(&(0..99).map(|voter| voted([voter], DOWN)).collect::<Vec<_>>()),
            MOST_PENALTY
        );
    }
}
