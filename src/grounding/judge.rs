//! Has the LLM settle a statement that is still open. Its word counts only with a real quotation.

use serde::Deserialize;

use super::finding::{Finding, Judgement};
use super::{Grounder, Premise, Window};
use crate::confidence::Outcome;
use crate::document::plain_text;
use crate::index::{fold, words};
use crate::models::{Conversation, Task};

/// Fewer words are found in any passage.
const SHORTEST_QUOTATION_WORDS: usize = 3;

#[derive(Deserialize)]
struct Written {
    verdict: Outcome,
    #[serde(default)]
    quotation: Option<String>,
}

impl Grounder<'_> {
    /// Leaves the finding as it is if there is no LLM, if it fails, or if it can't back its verdict.
    pub(crate) fn settle(&self, statement: &str, premises: &[Premise], finding: &mut Finding) {
        let Some(llm) = self.llm.filter(|llm| llm.is_available()) else { return };
        match self.consult(llm, statement, premises) {
            // No quotation can supply a number or a name that the evidence lacks.
            Ok(judgement) if judgement.outcome == Outcome::Supported && finding.absent().is_some() => {}
            Ok(judgement) => finding.judgement = Some(judgement),
            Err(error) => tracing::warn!("the LLM's verdict is not used: {error:#}"),
        }
    }

    fn consult(
        &self,
        llm: &Conversation,
        statement: &str,
        premises: &[Premise],
    ) -> anyhow::Result<Judgement> {
        let mut room = llm.room(Task::Judge, statement)?;
        let passages = premises.iter().map(|premise| (premise.heading.clone(), plain_text(premise.units)));
        let passages = passages.filter(|(heading, text)| room.take_passage(heading, text));
        read_judgement(&llm.ask(Task::Judge, statement, self.snapshot.language, passages)?.text, premises)
    }
}

fn read_judgement(reply: &str, premises: &[Premise]) -> anyhow::Result<Judgement> {
    // Models wrap their JSON in fences and remarks.
    let json = &reply[reply.find('{').unwrap_or(0)..];
    let Some(Ok(Written { verdict, quotation })) =
        serde_json::Deserializer::from_str(json).into_iter().next()
    else {
        anyhow::bail!("its reply is not the JSON that was asked for");
    };
    let window = quotation.and_then(|quotation| locate(&quotation, premises));
    anyhow::ensure!(
        window.is_some() || verdict == Outcome::NotCovered,
        "its quotation is in none of the passages"
    );
    Ok(Judgement { outcome: verdict, window })
}

/// The units that hold the quotation word for word. Only case, accents and punctuation may differ.
fn locate(quotation: &str, premises: &[Premise]) -> Option<Window> {
    let quoted: Vec<String> = words(quotation).map(fold).collect();
    if quoted.len() < SHORTEST_QUOTATION_WORDS {
        return None;
    }
    premises.iter().enumerate().find_map(|(passage, premise)| {
        let units = premise.units.iter().enumerate();
        let placed: Vec<(usize, String)> =
            units.flat_map(|(at, unit)| words(&unit.text).map(move |word| (at, fold(word)))).collect();
        let found = placed.windows(quoted.len()).find(|run| run.iter().map(|(_, word)| word).eq(&quoted))?;
        Some(Window { passage, units: found.iter().map(|(at, _)| *at).collect() })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Block, units_of};

    #[test]
    fn a_verdict_counts_only_with_a_quotation_from_the_passages() {
        let units = units_of(&[Block::Paragraph("Boats must book. The fee is `3` euros a night.".into())]);
        let premises = [Premise { heading: "Harbour".into(), units: &units }];
        let read = |quotation: &str| {
            let reply = format!(
                "Sure:\n```json\n{{\"verdict\": \"supported\", \"quotation\": \"{quotation}\"}}\n```"
            );
            read_judgement(&reply, &premises)
                .map(|judgement| Vec::from_iter(judgement.window.unwrap().units))
                .ok()
        };
        assert_eq!(read("the fee is 3 euros"), Some(vec![1]));
        assert_eq!(read("must book. The fee"), Some(vec![0, 1]));
        for unfounded in ["The fee is 4 euros", "The fee", "", "Boats must book a night"] {
            assert_eq!(read(unfounded), None, "{unfounded}");
        }
    }
}
