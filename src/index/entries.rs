//! Entries: what is embedded and searched. Text that is repeated on many pages is one entry.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError};

use rayon::prelude::*;

use super::page::StoredPage;
use crate::document::Passage;

/// On this many pages a passage is boilerplate, and no one page's title describes it.
const REPEATED_ON_PAGES: usize = 3;

pub(super) struct Entry {
    /// Derived from the embedder and the text, so unchanged text keeps its vector.
    pub key: u64,
    /// Everywhere that it stands. Never empty.
    pub places: Vec<Place>,
    /// A hash of what is searched by keyword.
    pub keywords_key: u64,
    is_boilerplate: bool,
}

/// The hashes of a passage's texts. Its page keeps them, so a reload works out only those of new pages.
#[derive(Debug, Clone, Copy)]
pub(super) struct Keys {
    titled: u64,
    bare: u64,
    keywords: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub page: usize,
    pub passage: usize,
}

impl Entry {
    /// What is embedded.
    pub(super) fn text(&self, pages: &[Arc<StoredPage>]) -> String {
        let [titled, bare, _] = pages[self.places[0].page].texts(self.places[0].passage);
        if self.is_boilerplate { bare } else { titled }
    }

    /// What is searched by keyword, where a law's name does no harm.
    pub(super) fn keywords(&self, pages: &[Arc<StoredPage>]) -> String {
        let [_, bare, whole] = pages[self.places[0].page].texts(self.places[0].passage);
        if self.is_boilerplate { bare } else { whole }
    }
}

impl StoredPage {
    /// The heading for a small model. A law's long title and chapter would drown the provision's own text.
    pub(super) fn topic(&self, passage: &Passage) -> String {
        match passage.trail.last().filter(|_| passage.provision().is_some()) {
            Some(provision) => provision.clone(),
            None => self.heading(passage),
        }
    }

    /// A passage under its topic, under its nearest heading, and under all its headings.
    fn texts(&self, position: usize) -> [String; 3] {
        let (passage, text) = (&self.passages[position], self.passages[position].plain_text());
        let nearest = passage.trail.last().cloned().unwrap_or_default();
        [self.topic(passage), nearest, self.heading(passage)].map(|heading| format!("{heading}\n{text}"))
    }

    fn keys(&self, embedder: &str) -> Arc<[Keys]> {
        let mut known = self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        known.take_if(|(theirs, _)| theirs != embedder);
        let of_passage = |position| {
            let [titled, bare, keywords] = self.texts(position).map(|text| key(embedder, &text));
            Keys { titled, bare, keywords }
        };
        known
            .get_or_insert_with(|| (embedder.to_owned(), (0..self.passages.len()).map(of_passage).collect()))
            .1
            .clone()
    }
}

pub(super) fn of(pages: &[Arc<StoredPage>], embedder: &str) -> Vec<Entry> {
    let keys: Vec<Arc<[Keys]>> = pages.par_iter().map(|page| page.keys(embedder)).collect();
    let count = keys.iter().map(|keys| keys.len()).sum();
    let places = || {
        (0..).zip(&keys).flat_map(|(page, keys)| {
            (0..).zip(keys.iter()).map(move |(passage, keys)| (Place { page, passage }, keys))
        })
    };

    // One page in several versions counts once.
    let is_same = |one: usize, other: usize| {
        one == other || (pages[one].version != pages[other].version && pages[one].title == pages[other].title)
    };
    let mut pages_with = HashMap::<u64, (usize, [usize; REPEATED_ON_PAGES])>::with_capacity(count);
    for (Place { page, .. }, keys) in places() {
        let (count, seen) = pages_with.entry(keys.bare).or_default();
        if *count < REPEATED_ON_PAGES && !seen[..*count].iter().any(|earlier| is_same(*earlier, page)) {
            seen[*count] = page;
            *count += 1;
        }
    }
    let (mut entries, mut positions) = (Vec::with_capacity(count), HashMap::with_capacity(count));
    for (place, keys) in places() {
        let is_boilerplate = pages_with[&keys.bare].0 == REPEATED_ON_PAGES;
        let (key, keywords_key) =
            if is_boilerplate { (keys.bare, keys.bare) } else { (keys.titled, keys.keywords) };
        let position = *positions.entry(key).or_insert_with(|| {
            entries.push(Entry { key, places: Vec::with_capacity(1), keywords_key, is_boilerplate });
            entries.len() - 1
        });
        entries[position].places.push(place);
    }
    entries
}

fn key(embedder: &str, text: &str) -> u64 {
    let mut key = [0; 8];
    blake3::Hasher::new()
        .update(embedder.as_bytes())
        .update(&[0])
        .update(text.as_bytes())
        .finalize_xof()
        .fill(&mut key);
    u64::from_le_bytes(key)
}
