//! The attempt without an LLM: a quotation from the documents, or failing that from a thread.

use super::attempt::Attempt;
use super::{AskOptions, Core};
use crate::confidence::{Basis, Drafted, Level, Measurements, Purpose};
use crate::config::Policy;
use crate::draft::{Quotation, quote};
use crate::index::Snapshot;
use crate::message::Message;
use crate::metrics::timed;
use crate::retrieve::{Evidence, Query};
use crate::understand::Understanding;

/// How many passages are weighed for a quotation. Its time grows with them.
const WEIGHED: usize = 10;
/// How much of a follow-up's own words the quotation must hold, for it to be about them.
const FOLLOW_UP_COVERAGE: f32 = 0.5;

impl Core {
    pub(super) fn quote_in_context(
        &self,
        message: &Message,
        snapshot: &Snapshot,
        options: &AskOptions,
    ) -> anyhow::Result<Attempt> {
        if let Some(joined) = Understanding::of_follow_up(message, snapshot) {
            let attempt = self.quote(&joined, snapshot, options)?;
            let sources = attempt.draft.sources.iter();
            let quoted: String = sources
                .map(|source| format!("{}\n{}\n", source.hit.heading(), source.plain_text()))
                .collect();
            let own_terms = snapshot.key_terms(&Query::new(&message.whole(), snapshot).text);
            if own_terms.is_empty() || own_terms.coverage(&quoted) >= FOLLOW_UP_COVERAGE {
                return Ok(attempt);
            }
        }
        self.quote(&Understanding::of(message, snapshot), snapshot, options)
    }

    fn quote(
        &self,
        understanding: &Understanding,
        snapshot: &Snapshot,
        options: &AskOptions,
    ) -> anyhow::Result<Attempt> {
        let question = understanding.question();
        // Behind a server that hangs, waiting for one's turn would only add up the timeouts.
        let _turn = self.settings.embeddings.url.is_none().then(|| self.single_flight.take(&question.text));
        let evidence = timed("retrieve", || self.retrieve_as_asked(snapshot, &understanding.searches))?;
        let documented = self.quote_from(evidence, snapshot, options)?;
        let decider = self.decider_for(options);
        let level = decider.answer(&documented.measured).level;
        let Some(solved) =
            (level < Level::Medium).then(|| documented.evidence.solved(snapshot)).transpose()?.flatten()
        else {
            return Ok(documented);
        };
        let mut threads = solved.threads();
        // A calibration knows only documents, and is far too sure of a thread on a neighbouring problem.
        if decider.policy_for(Purpose::Quoted) == Policy::Calibrated {
            threads.retain(|hit| f64::from(hit.cosine) >= self.topic_similarity());
        }
        let mut solved = self.quote_from(threads, snapshot, options)?;
        solved.draft = solved.draft.without_strangers_links(snapshot);
        Ok(if decider.answer(&solved.measured).level > level { solved } else { documented })
    }

    fn quote_from(
        &self,
        mut evidence: Evidence,
        snapshot: &Snapshot,
        options: &AskOptions,
    ) -> anyhow::Result<Attempt> {
        if !options.tried.is_empty() {
            evidence.retain(|hit| {
                let place = self.related(hit, options.language);
                !options.tried.contains(&(place.page, place.section))
            });
        }
        let Quotation { draft, signals, is_lookup, other_subject, unknown_word, passages } =
            timed("quote", || {
                quote(
                    snapshot,
                    &self.models,
                    &evidence.reranked(&self.models, WEIGHED)?,
                    &self.decider().selection,
                )
            })?;
        let measured = Measurements {
            drafted: if draft.sources.is_empty() { Drafted::NoPassages } else { Drafted::Cited },
            cosines: evidence.cosines(),
            basis: if is_lookup { Basis::Lookup } else { Basis::Quotation },
            signals,
            other_subject,
            unknown_word,
            ..Measurements::default()
        };
        Ok(Attempt { draft, measured, evidence, weighed: passages })
    }
}
