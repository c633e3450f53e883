//! Entries: what is embedded and searched. Text that is repeated on many pages is one entry.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::page::{Digest, StoredPage};
use crate::document::Passage;

/// On this many pages a passage is boilerplate, and no one page's title describes it.
const REPEATED_ON_PAGES: usize = 3;

pub(super) struct Entry {
    /// Derived from the embedder and the text, so unchanged text keeps its vector.
    pub key: u64,
    /// Everywhere that it stands. Never empty.
    pub places: Vec<Place>,
    is_boilerplate: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub page: usize,
    pub passage: usize,
}

impl Entry {
    /// What is embedded.
    pub(super) fn text(&self, pages: &[Arc<StoredPage>]) -> String {
        text_at(pages, self.places[0], self.is_boilerplate)
    }

    /// What is searched by keyword, where a law's name does no harm.
    pub(super) fn keywords(&self, pages: &[Arc<StoredPage>]) -> String {
        let page = &pages[self.places[0].page];
        let passage = &page.passages[self.places[0].passage];
        if self.is_boilerplate {
            self.text(pages)
        } else {
            format!("{}\n{}", page.heading(passage), passage.plain_text())
        }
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
}

pub(super) fn of(pages: &[Arc<StoredPage>], embedder: &str) -> Vec<Entry> {
    let places: Vec<Place> = (0..pages.len())
        .flat_map(|page| (0..pages[page].passages.len()).map(move |passage| Place { page, passage }))
        .collect();
    let keys: Vec<[u64; 2]> = places
        .par_iter()
        .map(|&place| [false, true].map(|bare| key(embedder, &text_at(pages, place, bare))))
        .collect();

    let mut pages_with = HashMap::<u64, Vec<usize>>::new();
    for (place, [_, bare]) in places.iter().zip(&keys) {
        let seen = pages_with.entry(*bare).or_default();
        if seen.last() != Some(&place.page) {
            seen.push(place.page);
        }
    }
    let (mut entries, mut positions) = (Vec::new(), HashMap::new());
    for (place, [titled, bare]) in places.into_iter().zip(keys) {
        let is_boilerplate = pages_with[&bare].len() >= REPEATED_ON_PAGES;
        let key = if is_boilerplate { bare } else { titled };
        let position = *positions.entry(key).or_insert_with(|| {
            entries.push(Entry { key, places: Vec::new(), is_boilerplate });
            entries.len() - 1
        });
        entries[position].places.push(place);
    }
    entries
}

pub(super) fn digest(entries: &[Entry]) -> Digest {
    blake3::hash(&entries.iter().flat_map(|entry| entry.key.to_le_bytes()).collect::<Vec<_>>()).into()
}

fn text_at(pages: &[Arc<StoredPage>], place: Place, nearest_heading_only: bool) -> String {
    let page = &pages[place.page];
    let passage = &page.passages[place.passage];
    let heading = if nearest_heading_only {
        passage.trail.last().cloned().unwrap_or_default()
    } else {
        page.topic(passage)
    };
    format!("{heading}\n{}", passage.plain_text())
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
