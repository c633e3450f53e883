//! What a decision is made from, and what is made of a statement.

use serde::{Deserialize, Serialize};

use super::{Drafted, Level, Outcome, Purpose, Signals};

/// What is known of a drafted answer.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Measurements {
    pub drafted: Drafted,
    /// Of the nearest passages, highest first.
    pub cosines: Vec<f32>,
    pub basis: Basis,
    pub signals: Signals,
    /// A key word of the question that is nowhere in the documents.
    pub unknown_word: Option<String>,
    /// What the question is about, where the quotation is about something else.
    pub other_subject: Option<String>,
    /// Log odds to take off, for a reason that the signals don't know of.
    pub logit_penalty: f64,
    /// Whether all that it cites is threads.
    pub rests_on_threads: bool,
}

/// What an answer's confidence rests on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Basis {
    /// The search and the excerpt.
    #[default]
    Quotation,
    /// A question that only names a provision, which was found.
    Lookup,
    /// The LLM's check. It is complete if each claim has a quotation that we found.
    Check { is_complete: bool },
    /// The local models' mean chance of support, where the LLM's check could not be used.
    LocalCheck(f64),
}

impl Measurements {
    pub(crate) fn purpose(&self) -> Purpose {
        match self.basis {
            Basis::Quotation | Basis::Lookup => Purpose::Quoted,
            Basis::Check { .. } | Basis::LocalCheck(_) => Purpose::Generated,
        }
    }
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
