//! The LLM's attempt: draft, check, one repair, and what is measured of the result.

use super::attempt::{Attempt, Setback};
use crate::check::{Checker, Premise, Report, Trimmed, without_faults};
use crate::confidence::{Basis, Drafted, Measurements, Purpose, Signals, signals};
use crate::config::Policy;
use crate::draft::{Draft, Form, Generated, Writer};
use crate::metrics::timed;
use crate::retrieve::Evidence;
use crate::understand::Understanding;

/// Under this support from the local models, a draft that the LLM could not check gives way to a quotation.
const LEAST_LOCAL_SUPPORT: f64 = 0.5;

#[derive(Default)]
pub(super) struct Written {
    /// `None` if the documents must be quoted.
    pub attempt: Option<Attempt>,
    pub revision: Option<Revision>,
    pub setback: Option<Setback>,
}

/// What the check did to a draft.
#[derive(Clone)]
pub(crate) struct Revision {
    /// As the LLM first wrote it.
    pub first: Draft,
    /// The statements of that one which were found faulty, each with the reason.
    pub faults: Vec<(String, String)>,
    /// What was still faulty after the repair, and went.
    pub removed: Vec<String>,
}

pub(super) fn generate(
    writer: &Writer,
    checker: &Checker,
    understanding: &Understanding,
    evidence: Evidence,
) -> anyhow::Result<Written> {
    let sections =
        if understanding.is_chatter { Vec::new() } else { evidence.for_an_llm(checker.snapshot)? };
    if sections.is_empty() {
        return Ok(Written::declined(Drafted::NoPassages, evidence, None));
    }
    let first = match timed("generate", || writer.generate(&sections)) {
        Ok(first) if first.form == Form::Refusal => {
            return Ok(Written::declined(Drafted::Refusal, evidence, None));
        }
        Ok(first) => first,
        Err(error) => {
            tracing::warn!("quoting instead, as the LLM failed: {error:#}");
            let setback = if writer.llm.has_failed() { Setback::LlmFailed } else { Setback::Unusable };
            return Ok(Written { setback: Some(setback), ..Written::default() });
        }
    };
    let Checked { generated: Generated { form, draft }, report, faults } =
        timed("ground", || checked(writer, checker, &first))?;
    let Trimmed { statements, removed } = without_faults(draft.statements, &report);
    let draft = Draft { statements, sources: draft.sources };
    let (drafted, is_repaired) = (drafted(form, &draft, &report, !removed.is_empty()), !faults.is_empty());
    let revision = Some(Revision { first: first.draft.with_cited_sources_only(), faults, removed });

    let (basis, signals) = if report.is_by_llm {
        if matches!(drafted, Drafted::Unfounded | Drafted::Refusal) {
            return Ok(Written::declined(drafted, evidence, revision));
        }
        let measured = report.signals().into_iter().chain(draft_signals(&draft, form, is_repaired));
        (Basis::Check { is_complete: report.is_complete() }, measured.collect())
    } else {
        let support = report.local_support().unwrap_or(0.0);
        let needs_support = drafted != Drafted::Clarification
            && checker.decider.policy_for(Purpose::Generated) == Policy::Calibrated;
        if matches!(drafted, Drafted::Unfounded | Drafted::CutOff)
            || (needs_support && support < LEAST_LOCAL_SUPPORT)
        {
            let setback = if writer.llm.has_failed() { Setback::LlmFailed } else { Setback::Unchecked };
            return Ok(Written { attempt: None, revision, setback: Some(setback) });
        }
        (Basis::LocalCheck(support), Signals::new())
    };
    let draft = draft.with_cited_sources_only();
    let solved = draft.sources.iter().filter(|source| source.hit.page.is_solved_case());
    let mut cosines: Vec<f32> = solved.map(|source| source.hit.cosine).chain(evidence.cosines()).collect();
    cosines.sort_by(|a, b| b.total_cmp(a));
    let measured = Measurements { drafted, cosines, basis, signals, ..Measurements::default() };
    let attempt = Attempt { draft, measured, evidence, weighed: Vec::new() };
    Ok(Written { attempt: Some(attempt), revision, setback: None })
}

impl Written {
    /// What the LLM could not answer from whole sections is not quoted either, as that would be a guess.
    fn declined(drafted: Drafted, evidence: Evidence, revision: Option<Revision>) -> Self {
        let basis = Basis::Check { is_complete: false };
        let measured =
            Measurements { drafted, cosines: evidence.cosines(), basis, ..Measurements::default() };
        Self {
            attempt: Some(Attempt { draft: Draft::default(), measured, evidence, weighed: Vec::new() }),
            revision,
            setback: None,
        }
    }
}

/// `draft` is what the check has left.
fn drafted(form: Form, draft: &Draft, report: &Report, is_trimmed: bool) -> Drafted {
    match form {
        Form::Clarification if !is_trimmed => Drafted::Clarification,
        Form::Clarification | Form::Refusal => Drafted::Unfounded,
        _ if draft.statements.is_empty() || report.is_beside_the_point() => Drafted::Unfounded,
        _ if report.is_by_llm && report.claims_nothing() => Drafted::Refusal,
        _ if is_trimmed => Drafted::Trimmed,
        Form::CutOff => Drafted::CutOff,
        _ if draft.statements.iter().all(|statement| statement.citations.is_empty()) => Drafted::Uncited,
        _ => Drafted::Cited,
    }
}

struct Checked {
    generated: Generated,
    report: Report,
    /// Of the first draft.
    faults: Vec<(String, String)>,
}

/// The draft to go on with and its report, after one repair if the first had faults.
fn checked(writer: &Writer, checker: &Checker, first: &Generated) -> anyhow::Result<Checked> {
    let check = |Generated { draft, .. }: &Generated| {
        let premises: Vec<Premise> = draft.sources.iter().map(Premise::from).collect();
        checker.check(&draft.statements, &premises, writer.message)
    };
    let report = check(first)?;
    let faults = report.faults(&first.draft.statements);
    if faults.is_empty() {
        return Ok(Checked { generated: first.clone(), report, faults });
    }
    match writer.repair(&first.draft, faults.clone()) {
        Ok(repaired) if repaired.form == Form::Refusal => {
            return Ok(Checked { generated: repaired, report, faults });
        }
        Ok(repaired) if repaired.draft.statements != first.draft.statements => {
            let second = check(&repaired)?;
            // A repair that got a lesser check could bring back what the better one caught.
            if second.is_by_llm || !report.is_by_llm {
                return Ok(Checked { generated: repaired, report: second, faults });
            }
        }
        Ok(_) => {}
        Err(error) => tracing::warn!("the draft is not repaired: {error:#}"),
    }
    Ok(Checked { generated: first.clone(), report, faults })
}

/// `draft` still has all its sections, best first.
fn draft_signals(draft: &Draft, form: Form, is_repaired: bool) -> Signals {
    // Threads come after the documents however good they are, so each has its rank among its own kind.
    let is_solved_case = |number: usize| draft.sources[number - 1].hit.page.is_solved_case();
    let rank = |&number: &usize| {
        (1..=number).filter(|&other| is_solved_case(other) == is_solved_case(number)).count()
    };
    let best_cited = draft.statements.iter().flat_map(|statement| &statement.citations).map(rank).min();
    signals([
        ("answers_part", Some(f32::from(form == Form::Part))),
        ("support_repaired", Some(f32::from(is_repaired))),
        ("rank", best_cited.map(|best| (best as f32).ln())),
    ])
}
