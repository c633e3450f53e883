//! A labelled set's solved threads, which are searched beside its documents.

use std::sync::Arc;

use anyhow::Context;
use chrono::{NaiveDate, NaiveTime};
use serde::Deserialize;

use super::set::Id;
use crate::document::{PageKind, Provenance};
use crate::index::StoredPage;
use crate::ingest::thread::{self, Post};

#[derive(Deserialize)]
pub(super) struct ThreadCase {
    id: Id,
    title: String,
    date: String,
    /// The first opens it.
    posts: Vec<Said>,
}

#[derive(Deserialize)]
struct Said {
    author: String,
    text: String,
}

impl ThreadCase {
    /// Read as a forum's is. `None` if it says no solution.
    pub(super) fn page(&self) -> anyhow::Result<Option<Arc<StoredPage>>> {
        let id = self.id.as_str().map_or_else(|| self.id.to_string(), str::to_owned);
        let day: NaiveDate =
            self.date.parse().with_context(|| format!("the thread {id} needs a date such as 2025-03-14"))?;
        let names: Vec<&str> = self.posts.iter().map(|said| said.author.as_str()).collect();
        let post = |said: &Said| Post {
            author: said.author.clone(),
            text: thread::anonymous(&said.text, &names),
            ..Post::default()
        };
        let posts: Vec<Post> = self.posts.iter().map(post).collect();
        let Some(chosen) = thread::choose(&posts, true) else {
            tracing::warn!("the thread {id} says no solution, and is left out");
            return Ok(None);
        };
        let [problem, solution] = [chosen.problem, chosen.solution]
            .map(|part| part.iter().map(|&at| posts[at].text.as_str()).collect::<Vec<_>>());
        let provenance = Provenance::new(PageKind::Thread, day.and_time(NaiveTime::MIN).and_utc().into());
        let mut page = thread::page(&thread::anonymous(&self.title, &names), &problem, &solution, provenance);
        page.path = format!("threads/{id}");
        Ok(Some(Arc::new(StoredPage::cut(page)?)))
    }
}
