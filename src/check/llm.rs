//! Has the LLM judge all statements in one call. Its word counts only with a quotation that we find, and
//! only if it rejects a statement that we made up.

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::literals::Vocabulary;
use super::quotation::locate;
use super::{Checker, Premise};
use crate::confidence::Outcome;
use crate::document::Window;
use crate::message::Message;
use crate::models::{LlmSession, NumberedPassage, Task, Variables};

/// A weak model approves whatever it is shown, and can copy a quotation for it.
const DECOY: &str = "The `quorum_lanterns` setting must also be at least 17.";
const MOST_JUDGE_CALLS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Basis {
    #[serde(alias = "supported")]
    Stated,
    Follows,
    NoClaim,
    Contradicted,
    NotCovered,
}

/// How well the backed statements answer the message.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fit {
    Fully,
    Probably,
    Partly,
    No,
}

pub(super) struct Judgement {
    pub basis: Basis,
    /// Where its quotations stand, of those that we found.
    pub quoted: Vec<Window>,
    pub reason: String,
}

#[derive(Default)]
pub(super) struct Judgements {
    /// One for each statement.
    pub each: Vec<Option<Judgement>>,
    pub fit: Option<Fit>,
    /// Whether the one call for all statements gave a reply that can be trusted.
    pub is_whole: bool,
}

impl Judgement {
    /// `None` if it needs a quotation and has none.
    fn outcome(&self) -> Option<Outcome> {
        match self.basis {
            Basis::NotCovered => Some(Outcome::NotCovered),
            _ if self.quoted.is_empty() => None,
            Basis::Stated | Basis::Follows => Some(Outcome::Supported),
            Basis::Contradicted => Some(Outcome::Contradicted),
            Basis::NoClaim => None,
        }
    }

    /// Reads one entry leniently. `sent` are the positions of the passages that the LLM saw.
    fn read(entry: &Value, premises: &[Premise], sent: &[usize]) -> Option<Self> {
        let quotations = [&entry["quotes"], &entry["quotation"]]
            .into_iter()
            .flat_map(|field| field.as_array().map_or(std::slice::from_ref(field), Vec::as_slice))
            .filter_map(Value::as_str);
        Some(Self {
            basis: keyword(&entry["verdict"])?,
            quoted: quotations.filter_map(|quotation| locate(quotation, premises, sent)).collect(),
            reason: entry["reason"].as_str().unwrap_or_default().to_owned(),
        })
    }
}

impl Checker<'_> {
    /// The LLM's verdict on each statement of a claim with its evidence, where it has one that counts.
    pub(crate) fn verdicts(
        &self,
        statements: &[String],
        premises: &[Premise],
    ) -> Vec<Option<(Outcome, Vec<Window>)>> {
        let vocabulary = Vocabulary::of(premises, "", self.snapshot.language);
        let judgements = self.judge(statements, premises, &Message::from(""), &[]).each;
        let verdict = |(statement, judgement): (&String, Option<Judgement>)| {
            let judgement = judgement?;
            // No quotation can supply a number or a name that the evidence lacks.
            let outcome = judgement
                .outcome()
                .filter(|outcome| *outcome != Outcome::Supported || vocabulary.absent(statement).is_none())?;
            Some((outcome, judgement.quoted))
        };
        statements.iter().zip(judgements).map(verdict).collect()
    }

    /// `cited` are the positions of the passages to send first, in case not all fit.
    pub(super) fn judge(
        &self,
        statements: &[String],
        premises: &[Premise],
        message: &Message,
        cited: &[usize],
    ) -> Judgements {
        let unjudged =
            || Judgements { each: statements.iter().map(|_| None).collect(), ..Judgements::default() };
        let Some(llm) = self.llm.filter(|_| !premises.is_empty()) else { return unjudged() };
        let mut order: Vec<usize> = (0..premises.len()).collect();
        order.sort_by_key(|position| !cited.contains(position));
        let passage = |&position: &usize| NumberedPassage {
            number: position + 1,
            heading: premises[position].heading.clone(),
            text: premises[position].markdown(),
            is_dated: premises[position].is_dated,
        };
        let variables = Variables {
            passages: order.iter().map(passage).collect(),
            ..Variables::of(message, self.snapshot.language.english_name())
        };
        let call = Call { llm, premises, order, variables };
        let mut judgements = call.judge_all(statements).unwrap_or_else(|error| {
            tracing::warn!("the LLM's check is not used: {error:#}");
            unjudged()
        });
        if llm.prompts.is_reworded(Task::Judge) {
            let is_settled = |judgement: &Judgement| {
                judgement.basis == Basis::NoClaim || judgement.outcome() == Some(Outcome::Supported)
            };
            let open = judgements.each.iter_mut().zip(statements);
            let open = open.filter(|(judgement, _)| !judgement.as_ref().is_some_and(is_settled));
            for (judgement, statement) in open.take(MOST_JUDGE_CALLS) {
                *judgement = call.judge_one(statement).or(judgement.take());
            }
        }
        judgements
    }
}

struct Call<'a> {
    llm: &'a LlmSession<'a>,
    premises: &'a [Premise<'a>],
    order: Vec<usize>,
    variables: Variables,
}

impl Call<'_> {
    fn judge_all(&self, statements: &[String]) -> anyhow::Result<Judgements> {
        #[derive(Deserialize)]
        struct Written {
            statements: Vec<Value>,
            #[serde(default)]
            answers: Value,
        }
        let all = statements.iter().cloned().chain([DECOY.to_owned()]);
        let variables = Variables {
            statements: all.map(|text| (text, String::new())).collect(),
            ..self.variables.clone()
        };
        let (completion, sent) = self.llm.ask(Task::Check, &variables)?;
        let written: Written = completion.json().context("its reply is not the JSON that was asked for")?;
        let sent = self.positions(&sent);
        let judgement = |number: usize| {
            let is_numbered = |entry: &&Value| {
                entry["n"] == number || entry["n"].as_str().and_then(|n| n.parse().ok()) == Some(number)
            };
            Judgement::read(written.statements.iter().find(is_numbered)?, self.premises, &sent)
        };
        let decoy = judgement(statements.len() + 1).map(|judgement| judgement.basis);
        ensure!(
            matches!(decoy, Some(Basis::NotCovered | Basis::Contradicted)),
            "it did not reject a statement that was made up to test it"
        );
        Ok(Judgements {
            each: (1..=statements.len()).map(judgement).collect(),
            fit: keyword(&written.answers),
            is_whole: true,
        })
    }

    fn judge_one(&self, statement: &str) -> Option<Judgement> {
        let variables = Variables { message: statement.into(), ..self.variables.clone() };
        let asked = self.llm.ask(Task::Judge, &variables);
        let (completion, sent) =
            asked.inspect_err(|error| tracing::warn!("the LLM gave no verdict: {error:#}")).ok()?;
        let judgement = Judgement::read(&completion.json()?, self.premises, &self.positions(&sent));
        judgement.filter(|judgement| judgement.outcome().is_some())
    }

    fn positions(&self, numbers: &[usize]) -> Vec<usize> {
        self.order.iter().copied().filter(|position| numbers.contains(&(position + 1))).collect()
    }
}

/// "Not covered" is `not_covered`.
fn keyword<T: serde::de::DeserializeOwned>(written: &Value) -> Option<T> {
    serde_json::from_value(written.as_str()?.trim().to_lowercase().replace([' ', '-'], "_").into()).ok()
}
