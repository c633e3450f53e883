//! What a search of a snapshot passes over.

use std::collections::HashSet;
use std::sync::Arc;

use super::entries::Place;
use super::{Snapshot, StoredPage};

/// Pages are named by their positions.
#[derive(Clone, Default)]
pub(super) struct View {
    /// Threads and staff answers are searched apart, so that they never crowd out the documents.
    pub is_of_solved_cases: bool,
    pub hidden_pages: HashSet<usize>,
    /// A page, and a section of it.
    hidden_section: Option<(usize, usize)>,
}

impl View {
    pub(super) fn is_whole(&self) -> bool {
        !self.is_of_solved_cases && self.hidden_pages.is_empty() && self.hidden_section.is_none()
    }

    pub(super) fn shows(&self, pages: &[Arc<StoredPage>], Place { page, passage }: Place) -> bool {
        pages[page].is_solved_case() == self.is_of_solved_cases
            && !self.hidden_pages.contains(&page)
            && self.hidden_section != Some((page, pages[page].passages[passage].section))
    }
}

impl Snapshot {
    pub(crate) fn without_pages(&self, is_hidden: impl Fn(&StoredPage) -> bool) -> Self {
        let hidden = self.pages().enumerate().filter(|(_, page)| is_hidden(page));
        self.viewed(|view| view.hidden_pages.extend(hidden.map(|(position, _)| position)))
    }

    pub(crate) fn without_section(&self, path: &str, section: usize) -> Self {
        let page = self.pages().position(|page| page.path == path);
        self.viewed(|view| view.hidden_section = page.map(|page| (page, section)))
    }

    pub(super) fn viewed(&self, change: impl FnOnce(&mut View)) -> Self {
        let mut snapshot = self.clone();
        change(&mut snapshot.view);
        snapshot
    }
}
