//! Checks each statement of a draft. Only strong evidence removes one, since entailment models
//! doubt most correct paraphrases; lesser doubt lowers the confidence instead.

use super::literals::Vocabulary;
use super::statements::{in_context, is_lead_in};
use super::{Finding, Grounder, Premise};
use crate::confidence::Outcome;
use crate::document::Unit;

/// A statement that is less likely than this to be supported is removed.
const UNFOUNDED: f64 = 0.02;
/// So is one that is this likely to be contradicted.
const CONTRADICTED: f64 = 0.85;
/// With less support than this, an LLM is asked.
const FOUNDED: f64 = 0.35;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Review {
    /// It claims nothing.
    LeadIn,
    Kept {
        /// The positions of the passages that back it, if any clearly does.
        passages: Vec<usize>,
        /// The probability that it is supported, where a model could tell.
        support: Option<f64>,
    },
    Removed,
    /// A code block, by the positions of the lines that must go.
    Code {
        unfounded: Vec<usize>,
    },
}

impl Grounder<'_> {
    /// One review for each unit. What the asker wrote in `question` may be repeated.
    pub(crate) fn review(
        &self,
        units: &[&Unit],
        premises: &[Premise],
        question: &str,
    ) -> anyhow::Result<Vec<Review>> {
        let language = self.snapshot.language;
        let vocabulary = Vocabulary::of(premises, question);
        let mut reviews: Vec<Review> = Vec::new();
        let mut before: Option<(&str, bool)> = None;
        for unit in units {
            let text = unit.text.as_str();
            let review = if unit.is_code() {
                let lines =
                    text.lines().enumerate().filter(|(_, line)| vocabulary.unknown_in_code(line).is_some());
                Review::Code { unfounded: lines.map(|(at, _)| at).collect() }
            } else if vocabulary.unknown_link(text).is_some() {
                Review::Removed
            } else if is_lead_in(text, language) {
                Review::LeadIn
            } else if before.is_some_and(|(_, removed)| removed)
                && language.lexicon().opens_with_pronoun(text)
            {
                // Its pronoun would point at the wrong sentence.
                Review::Removed
            } else {
                self.review_statement(
                    &in_context(text, before.map(|(text, _)| text), language),
                    premises,
                    question,
                )?
            };
            if matches!(review, Review::Kept { .. } | Review::Removed) {
                before = Some((text, review == Review::Removed));
            }
            reviews.push(review);
        }
        Ok(reviews)
    }

    fn review_statement(
        &self,
        statement: &str,
        premises: &[Premise],
        question: &str,
    ) -> anyhow::Result<Review> {
        let mut finding = self.examine(statement, premises, question)?;
        let odds = self.decider.odds_of_statement(&finding.signals);
        let support = odds.as_ref().map(|odds| odds[Outcome::Supported.class()]);
        let is_contradicted = odds.is_some_and(|odds| odds[Outcome::Contradicted.class()] >= CONTRADICTED);
        // "There are five ways:" counts the items below it, which the documents need not have done.
        let counts_items = statement.ends_with(':') && !statement.contains(|c: char| c.is_ascii_digit());
        finding.absent_number.take_if(|_| counts_items);
        if finding.absent().is_some() && support.is_none_or(|support| support < 0.5) {
            return Ok(Review::Removed);
        }
        // Half a sentence is never entailed. What it introduces is checked in its turn.
        let support = support.filter(|&support| support >= FOUNDED || !statement.ends_with(':'));
        if support.is_some_and(|support| support < FOUNDED) {
            self.settle(statement, premises, &mut finding);
        }
        Ok(match (finding.judged(), support) {
            (Some(Outcome::Supported), _) => {
                kept(&finding, premises, support.map(|support| support.max(0.75)))
            }
            (Some(_), _) => Review::Removed,
            (None, Some(support)) if support < UNFOUNDED || is_contradicted => Review::Removed,
            (None, _) => kept(&finding, premises, support),
        })
    }
}

fn kept(finding: &Finding, premises: &[Premise], support: Option<f64>) -> Review {
    let best = finding.evidence(Outcome::Supported).map(|window| window.passage);
    let others =
        (0..premises.len()).filter(|&passage| Some(passage) != best && finding.is_backed_by(passage));
    Review::Kept { passages: best.into_iter().chain(others).collect(), support }
}
