//! The best sections for a query, with no answer drafted.

use super::ask::RERANKED;
use super::{Core, Source};
use crate::answer::{Excerpt, Question, retrieve};

impl Core {
    pub(super) fn search(&self, query: &str, limit: usize) -> anyhow::Result<Vec<Source>> {
        let mut sections: Vec<Excerpt> = Vec::new();
        let snapshot = self.snapshot()?;
        for candidate in
            retrieve(&snapshot, &self.models, Question::read(query, &snapshot), RERANKED)?.candidates
        {
            if sections.len() < limit
                && !sections.iter().any(|listed| listed.hit.shares_section_with(&candidate.excerpt.hit))
            {
                sections.push(candidate.excerpt);
            }
        }
        Ok(self.sources(&sections))
    }
}
