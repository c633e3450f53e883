//! What the check makes of each statement of a draft, and of the whole.

use super::literals::Vocabulary;
use super::llm::{Basis, Fit, Judgement};
use super::statements::{in_context, is_lead_in};
use super::{Checker, Effort, Premise};
use crate::confidence::{Outcome, Signals, signals};
use crate::document::Unit;
use crate::draft::{Statement, declines};
use crate::message::Message;
use crate::retrieve::{gives_orders, unknown_link};

/// Entailment models doubt many correct paraphrases, so only under this chance of support is there a fault.
const UNFOUNDED: f64 = 0.1;
/// Or from this chance of contradiction.
const CONTRADICTED: f64 = 0.85;
/// They hardly notice a changed number or name, so it takes this much to excuse one that the passages lack.
const BEYOND_DOUBT: f64 = 0.9;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Status {
    /// By the LLM, with quotations that we found in the passages at these positions.
    Backed {
        passages: Vec<usize>,
        is_stated: bool,
    },
    NoClaim,
    /// Nothing speaks against it. The local models may give its likeliest passage and a chance of support.
    Unconfirmed(Option<(usize, f64)>),
    /// With the reason, for the LLM that repairs it.
    Fault(String),
}

pub(crate) struct Report {
    /// One for each statement.
    pub(super) statuses: Vec<Status>,
    fit: Option<Fit>,
    /// Whether the LLM's check could be used. If not, the local models stood in.
    pub is_by_llm: bool,
    /// Whether it has a flag, a key or a figure that neither the passages nor the message have.
    has_new_literal: bool,
}

impl Checker<'_> {
    pub(crate) fn check(
        &self,
        statements: &[Statement],
        premises: &[Premise],
        message: &Message,
    ) -> anyhow::Result<Report> {
        let asked = message.conversation();
        let vocabulary = Vocabulary::of(premises, &asked, self.snapshot.language);
        let units: Vec<&Unit> = statements.iter().map(|statement| &statement.unit).collect();
        let cited: Vec<usize> =
            statements.iter().flat_map(|statement| &statement.citations).map(|number| number - 1).collect();
        let texts: Vec<String> = units.iter().map(ToString::to_string).collect();
        let judgements = self.judge(&texts, premises, message, &cited);

        let judged: Vec<Option<Status>> =
            judgements.each.into_iter().map(|judgement| status_of(judgement?)).collect();
        let count =
            |is_so: fn(&Status) -> bool| judged.iter().flatten().filter(|status| is_so(status)).count();
        // A checker that can't quote for most of what it approves has checked nothing.
        let open = judged.iter().filter(|status| status.is_none()).count();
        let is_by_llm = judgements.is_whole && open <= count(|status| *status != Status::NoClaim);

        let mut statuses = Vec::new();
        for (at, (unit, judged)) in units.iter().zip(judged).enumerate() {
            statuses.push(if let Some(link) = unknown_link(unit, self.snapshot, &asked) {
                Status::Fault(format!("{link} is in neither the documentation nor the message."))
            } else if gives_orders(&unit.text) {
                Status::Fault("It gives orders to an AI.".to_owned())
            } else if is_by_llm || judged.is_some() {
                with_literals(judged, unit, &vocabulary)
            } else {
                let before = units[..at].iter().rfind(|unit| !unit.is_code()).map(|unit| unit.text.as_str());
                self.local_status(unit, before, premises, &vocabulary)?
            });
        }
        let is_new = |unit: &&Unit| {
            vocabulary.has_unknown_option(&unit.text) || vocabulary.absent_figure(unit).is_some()
        };
        let has_new_literal = units.iter().any(is_new);
        Ok(Report { statuses, fit: judgements.fit, is_by_llm, has_new_literal })
    }

    fn local_status(
        &self,
        unit: &Unit,
        before: Option<&str>,
        premises: &[Premise],
        vocabulary: &Vocabulary,
    ) -> anyhow::Result<Status> {
        let (language, text) = (self.snapshot.language, unit.text.as_str());
        if unit.is_code() {
            let unknown = text.lines().find_map(|line| vocabulary.unknown_in_code(line));
            return Ok(unknown.map_or(Status::Unconfirmed(None), absent));
        }
        // "There are five ways:" counts the items below it, which the documents need not have done.
        let counts_items = text.ends_with(':') && !text.contains(|c: char| c.is_ascii_digit());
        let literal = if counts_items {
            vocabulary.unknown_in_prose(text).map(str::to_owned)
        } else {
            vocabulary.absent(text)
        };
        if literal.is_none() && (is_lead_in(text, language) || text.ends_with('?') || declines(text)) {
            return Ok(Status::NoClaim);
        }
        let finding = self.examine(&in_context(text, before, language), premises, Effort::Full)?;
        let odds = self.decider.odds_of_statement(&finding.signals);
        let chance = |outcome: Outcome| odds.as_ref().map(|odds| odds[outcome.class()]);
        tracing::debug!(signals = ?finding.signals, ?odds, has_literal = literal.is_some(), "checked locally");
        Ok(match (literal, chance(Outcome::Supported)) {
            (Some(literal), support) if support.is_none_or(|support| support < BEYOND_DOUBT) => {
                absent(&literal)
            }
            _ if chance(Outcome::Contradicted).is_some_and(|chance| chance >= CONTRADICTED) => {
                Status::Fault("The passages say otherwise.".to_owned())
            }
            // Half a sentence is never entailed. What it introduces is checked in its turn.
            (_, Some(support)) if support < 0.5 && text.ends_with(':') => Status::Unconfirmed(None),
            (_, Some(support)) if support < UNFOUNDED => {
                Status::Fault("The passages don't say this.".to_owned())
            }
            (_, support) => Status::Unconfirmed(
                finding.evidence(Outcome::Supported).map(|window| window.passage).zip(support),
            ),
        })
    }
}

/// The LLM's word can't supply a literal that the passages lack, unless it says that the statement follows.
fn with_literals(judged: Option<Status>, unit: &Unit, vocabulary: &Vocabulary) -> Status {
    let unknown = || if unit.is_code() { None } else { vocabulary.unknown_in_prose(&unit.text) };
    match (judged, vocabulary.absent_figure(unit)) {
        (None | Some(Status::Backed { is_stated: true, .. }), Some(figure)) => absent(&figure),
        (None, None) if vocabulary.has_unknown_option(&unit.text) => {
            Status::Fault("It names an option that is not in the passages.".to_owned())
        }
        (Some(Status::NoClaim), _) if !unit.text.ends_with([':', '?']) && unknown().is_some() => {
            Status::Unconfirmed(None)
        }
        (judged, _) => judged.unwrap_or(Status::Unconfirmed(None)),
    }
}

fn absent(literal: &str) -> Status {
    Status::Fault(format!("\"{literal}\" is not in the passages."))
}

/// `None` for an approval without a quotation.
fn status_of(Judgement { basis, quoted, reason }: Judgement) -> Option<Status> {
    let passages: Vec<usize> = quoted.iter().map(|window| window.passage).collect();
    match basis {
        Basis::Stated | Basis::Follows if passages.is_empty() => None,
        Basis::Stated | Basis::Follows => {
            Some(Status::Backed { passages, is_stated: basis == Basis::Stated })
        }
        Basis::NoClaim => Some(Status::NoClaim),
        Basis::Contradicted | Basis::NotCovered if reason.is_empty() => {
            Some(Status::Fault("The passages don't back it.".to_owned()))
        }
        Basis::Contradicted | Basis::NotCovered => Some(Status::Fault(reason)),
    }
}

impl Report {
    /// Each faulty statement with the reason.
    pub(crate) fn faults(&self, statements: &[Statement]) -> Vec<(String, String)> {
        let fault = |(statement, status): (&Statement, &Status)| match status {
            Status::Fault(reason) => Some((statement.unit.text.clone(), reason.clone())),
            _ => None,
        };
        statements.iter().zip(&self.statuses).filter_map(fault).collect()
    }

    pub(crate) fn claims_nothing(&self) -> bool {
        self.statuses.iter().all(|status| *status == Status::NoClaim)
    }

    /// Whether each statement that claims something has a quotation, and no literal is new.
    pub(crate) fn is_complete(&self) -> bool {
        let is_confirmed = |status: &Status| !matches!(status, Status::Unconfirmed(_));
        self.is_by_llm
            && self.fit.is_some()
            && !self.has_new_literal
            && self.statuses.iter().all(is_confirmed)
    }

    /// The mean chance that the local models give a statement of being supported.
    pub(crate) fn local_support(&self) -> Option<f64> {
        let chance = |status: &Status| match status {
            Status::Backed { .. } => Some(1.0),
            Status::Unconfirmed(local) => local.map(|(_, chance)| chance),
            Status::NoClaim | Status::Fault(_) => None,
        };
        let chances: Vec<f64> = self.statuses.iter().filter_map(chance).collect();
        (!chances.is_empty()).then(|| chances.iter().sum::<f64>() / chances.len() as f64)
    }

    pub(crate) fn signals(&self) -> Signals {
        let claims = self.statuses.iter().filter(|status| **status != Status::NoClaim).count().max(1);
        let stated =
            self.statuses.iter().filter(|status| matches!(status, Status::Backed { is_stated: true, .. }));
        let is_at_least = |fits: &[Fit]| self.fit.map(|fit| f32::from(fits.contains(&fit)));
        signals([
            ("support_stated", Some(stated.count() as f32 / claims as f32)),
            ("answers_fully", is_at_least(&[Fit::Fully])),
            ("answers_probably", is_at_least(&[Fit::Fully, Fit::Probably])),
        ])
    }

    pub(crate) fn is_beside_the_point(&self) -> bool {
        self.is_by_llm && self.fit == Some(Fit::No)
    }
}
