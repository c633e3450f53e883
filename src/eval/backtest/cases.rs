//! What a backtest asks, and what is hidden from each case.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use crate::document::{lay_out, version};
use crate::index::{Snapshot, StoredPage};
use crate::retrieve::without_orders;

/// Less is a pointer or an introduction, which solves nobody's problem.
const SHORTEST_SECTION_CHARS: usize = 300;
/// As about a quarter of real requests have no answer in the documents.
const HIDDEN_EVERY: usize = 4;

pub(crate) struct Case {
    pub(super) page: Arc<StoredPage>,
    /// `None` for a thread.
    pub(super) sample: Option<Sample>,
}

/// A section to invent a request from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sample {
    pub number: usize,
    pub section: usize,
    pub is_hidden: bool,
}

impl Case {
    /// The latest first.
    pub(crate) fn solved_threads(snapshot: &Snapshot) -> Vec<Self> {
        let mut threads: Vec<_> = snapshot.pages().filter(|page| page.is_thread()).collect();
        threads.sort_by_key(|page| Reverse(page.provenance.map(|provenance| provenance.date)));
        threads.into_iter().map(|page| Self { page: page.clone(), sample: None }).collect()
    }

    /// The same on every run. Pages take turns, or one long reference would give most of them.
    pub(crate) fn sampled_sections(snapshot: &Snapshot) -> Vec<Self> {
        let documents = || snapshot.pages().filter(|page| page.provenance.is_none());
        let mut latest = HashMap::new();
        for page in documents().filter(|page| page.version.is_some()) {
            let known = latest.entry(&page.source).or_insert(page.version.as_deref());
            *known = std::cmp::max_by_key(*known, page.version.as_deref(), |name| version::rank(*name));
        }
        let mut drawn = Vec::new();
        for page in documents()
            .filter(|page| page.version.is_none() || latest[&page.source] == page.version.as_deref())
        {
            let lot =
                |section: usize| *blake3::hash(format!("{} {section}", page.path).as_bytes()).as_bytes();
            let sections = page.passages.chunk_by(|a, b| a.section == b.section).filter(|passages| {
                passages.iter().flat_map(|passage| &passage.units).map(|unit| unit.chars()).sum::<usize>()
                    >= SHORTEST_SECTION_CHARS
            });
            let mut lots: Vec<_> =
                sections.map(|passages| (lot(passages[0].section), passages[0].section)).collect();
            lots.sort_unstable();
            drawn.extend(
                lots.into_iter().enumerate().map(|(turn, (lot, section))| (turn, lot, page, section)),
            );
        }
        drawn.sort_by_key(|(turn, lot, ..)| (*turn, *lot));
        let case = |(number, (_, _, page, section)): (usize, (_, _, &Arc<StoredPage>, _))| {
            let is_hidden = number % HIDDEN_EVERY == HIDDEN_EVERY - 1;
            Self { page: page.clone(), sample: Some(Sample { number, section, is_hidden }) }
        };
        drawn.into_iter().enumerate().map(case).collect()
    }

    /// Changes with what it asks.
    pub(crate) fn key(&self) -> String {
        format!("{} {:?}", self.page.revision(), self.sample)
    }

    pub(crate) fn is_still_in(&self, snapshot: &Snapshot) -> bool {
        snapshot.page(&self.page.path).is_some_and(|page| page.revision() == self.page.revision())
    }

    /// A thread is asked as on the day that it was opened.
    pub(super) fn view_of(&self, snapshot: &Snapshot) -> Snapshot {
        match self.sample {
            Some(Sample { section, is_hidden: true, .. }) => {
                snapshot.without_section(&self.page.path, section)
            }
            Some(_) => snapshot.clone(),
            None => {
                let opened = self.page.provenance.map(|own| own.opened.unwrap_or(own.date).min(own.date));
                snapshot.without_pages(|page| page.provenance.map(|theirs| theirs.date) >= opened)
            }
        }
    }

    pub(super) fn text_of(&self, section: usize) -> String {
        lay_out(&without_orders(&self.page.units_of(section)), |_, unit| unit.to_string())
    }
}
