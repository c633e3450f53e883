//! Retrieves evidence for a question, then drafts an answer by quoting or generating.

mod generate;
mod injection;
mod long_code;
mod markers;
mod question;
mod quote;
mod retrieve;
mod signals;
mod study;
mod weights;

use crate::document::{Unit, lay_out, plain_text};
use crate::index::Hit;
pub(crate) use generate::{Generated, generate, rewrite, sections_within};
pub(crate) use injection::gives_orders;
pub(crate) use markers::read_statements;
pub(crate) use question::Question;
pub(crate) use quote::{Quotation, quote};
pub(crate) use retrieve::{Evidence, retrieve};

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

/// Units from the section that a search hit.
#[derive(Debug, Clone)]
pub(crate) struct Excerpt {
    pub hit: Hit,
    pub units: Vec<Unit>,
}

impl Excerpt {
    /// The passage that was hit, without any orders to an LLM.
    pub(crate) fn of(hit: Hit) -> Self {
        Self { units: injection::without_orders(&hit.passage().units), hit }
    }

    pub(crate) fn plain_text(&self) -> String {
        plain_text(&self.units)
    }

    /// As the reranker and the reader get it.
    fn with_topic(&self) -> String {
        format!("{}\n{}", self.hit.topic(), self.plain_text())
    }

    pub(crate) fn text(&self) -> String {
        lay_out(&self.units, |_, unit| unit.to_string())
    }
}

impl Draft {
    /// Drops the sources that nothing cites, and numbers the rest in order of first use.
    pub(crate) fn with_cited_sources_only(mut self) -> Self {
        let mut used = Vec::new();
        for citation in self.statements.iter_mut().flat_map(|statement| &mut statement.citations) {
            let known = used.iter().position(|number| number == citation);
            used.extend(known.is_none().then_some(*citation));
            *citation = known.map_or(used.len(), |position| position + 1);
        }
        self.sources = used.iter().map(|number| self.sources[number - 1].clone()).collect();
        self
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
