//! Drafts an answer, by having an LLM write one or by quoting.

mod generate;
mod markers;
mod quote;
mod refusal;

use crate::document::{Unit, lay_out};
use crate::index::Snapshot;
use crate::retrieve::{Excerpt, without_unknown_links};
pub(crate) use generate::{Form, Generated, Writer};
pub(crate) use markers::read_statements;
pub(crate) use quote::{Quotation, ScoredPassage, quote};
pub(crate) use refusal::declines;

/// An answer before it is checked and judged.
#[derive(Debug, Clone, Default)]
pub(crate) struct Draft {
    pub statements: Vec<Statement>,
    pub sources: Vec<Excerpt>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Statement {
    pub unit: Unit,
    /// The markers that follow it: positions in the sources, from 1.
    pub citations: Vec<usize>,
}

impl Draft {
    pub(crate) fn quoting(excerpt: Excerpt) -> Self {
        let statements =
            excerpt.units.iter().map(|unit| Statement { unit: unit.clone(), citations: vec![1] });
        Self { statements: statements.collect(), sources: vec![excerpt] }
    }

    /// Drops the sources that nothing cites, and numbers the rest in order of first use, with threads last.
    pub(crate) fn with_cited_sources_only(mut self) -> Self {
        let mut used = Vec::new();
        for citation in self.statements.iter().flat_map(|statement| &statement.citations) {
            used.extend(Some(*citation).filter(|citation| !used.contains(citation)));
        }
        used.sort_by_key(|number| self.sources[number - 1].hit.page.is_thread());
        for citation in self.statements.iter_mut().flat_map(|statement| &mut statement.citations) {
            *citation = 1 + used.iter().take_while(|number| *number != citation).count();
        }
        self.statements.iter_mut().for_each(|statement| statement.citations.sort_unstable());
        self.sources = used.iter().map(|number| self.sources[number - 1].clone()).collect();
        self
    }

    /// For a quotation, all of which is from threads.
    pub(crate) fn without_strangers_links(self, snapshot: &Snapshot) -> Self {
        let vetted = |Statement { unit, citations }| Statement {
            unit: without_unknown_links(unit, snapshot),
            citations,
        };
        Self {
            statements: self.statements.into_iter().map(vetted).collect(),
            sources: self
                .sources
                .into_iter()
                .map(|source| source.without_strangers_links(snapshot))
                .collect(),
        }
    }

    /// Call it once the sources are only those that are cited.
    pub(crate) fn rests_on_threads(&self) -> bool {
        !self.sources.is_empty() && self.sources.iter().all(|source| source.hit.page.is_thread())
    }

    /// The answer with its `[n]` markers.
    pub(crate) fn text(&self) -> String {
        lay_out(self.statements.iter().map(|statement| &statement.unit), |position, unit| {
            let markers: String =
                self.statements[position].citations.iter().map(|number| format!("[{number}]")).collect();
            let gap = if markers.is_empty() {
                ""
            } else if unit.is_code() {
                "\n"
            } else {
                " "
            };
            format!("{unit}{gap}{markers}")
        })
    }
}
