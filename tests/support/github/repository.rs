//! What the stand-in's repository holds.

use std::collections::BTreeMap;
use std::time::SystemTime;

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};

/// Everything that is added was last touched on this many days before the clock.
const DAYS_AGO: i64 = 30;

/// `team/app`.
pub struct Repository {
    pub(super) origin: String,
    /// The stand-in's clock, which gains a second with each request.
    pub now: DateTime<Utc>,
    /// The most items on a page, whatever is asked for.
    pub page_size: usize,
    /// Where a list says that its next page is.
    pub next_origin: String,
    /// By their numbers, which all kinds share.
    pub threads: BTreeMap<u64, Thread>,
    /// By their ids.
    pub releases: BTreeMap<u64, Release>,
}

/// Which list a thread is in.
#[derive(Clone, Copy, PartialEq)]
#[expect(missing_docs)]
pub enum Kind {
    Discussion,
    Issue,
    PullRequest,
    /// An issue that is now in `team/other`.
    Transferred,
}

/// A discussion, an issue or a pull request.
#[expect(missing_docs)]
pub struct Thread {
    pub kind: Kind,
    pub title: String,
    pub body: String,
    /// As [`Comment::author`].
    pub author: Option<&'static str>,
    pub labels: Vec<&'static str>,
    /// When it was closed, or its last comment was marked as the answer. That replies to the one before it.
    pub solved: Option<DateTime<Utc>>,
    pub closed_by: &'static str,
    /// In lower case.
    pub state_reason: Option<&'static str>,
    pub updated: DateTime<Utc>,
    pub comments: Vec<Comment>,
}

/// On a thread.
#[expect(missing_docs)]
pub struct Comment {
    /// A deleted account has none, a bot's ends in `[bot]`, and `maintainer-mo` is a member.
    pub author: Option<&'static str>,
    pub body: String,
    pub updated: DateTime<Utc>,
    pub thumbs_up: u64,
    pub is_minimized: bool,
    pub is_pinned: bool,
}

/// A draft has not been published.
#[expect(missing_docs)]
pub struct Release {
    pub tag: String,
    pub notes: String,
    pub published: Option<DateTime<Utc>>,
    pub is_prerelease: bool,
}

impl Repository {
    pub(super) fn new(origin: String) -> Self {
        let now = DateTime::<Utc>::from(SystemTime::now()).trunc_subsecs(0);
        let (threads, releases) = Default::default();
        Self { next_origin: origin.clone(), origin, now, page_size: 100, threads, releases }
    }

    /// Adds a thread that a maintainer has solved.
    pub fn solve(&mut self, kind: Kind, number: u64, title: &str, solution: &str) -> &mut Thread {
        let updated = self.now - TimeDelta::days(DAYS_AGO) + TimeDelta::seconds(number as i64);
        let mut thread = Thread {
            kind,
            title: title.to_owned(),
            body: String::new(),
            author: Some("asker-ada"),
            labels: Vec::new(),
            solved: Some(updated),
            closed_by: "maintainer-mo",
            state_reason: (kind == Kind::Issue).then_some("completed"),
            updated,
            comments: Vec::new(),
        };
        thread.comment(Some("maintainer-mo"), solution);
        self.threads.entry(number).insert_entry(thread).into_mut()
    }

    /// Adds a published release.
    pub fn release(&mut self, id: u64, tag: &str, notes: &str) -> &mut Release {
        let published = Some(self.now - TimeDelta::days(DAYS_AGO));
        let release =
            Release { tag: tag.to_owned(), notes: notes.to_owned(), published, is_prerelease: false };
        self.releases.entry(id).insert_entry(release).into_mut()
    }

    /// It must exist.
    pub fn thread(&mut self, number: u64) -> &mut Thread {
        self.threads.get_mut(&number).unwrap()
    }

    pub(super) fn latest_first(&self, kinds: &[Kind]) -> Vec<(u64, &Thread)> {
        let threads = self.threads.iter().filter(|(_, thread)| kinds.contains(&thread.kind));
        let mut threads: Vec<_> = threads.map(|(number, thread)| (*number, thread)).collect();
        threads.sort_by_key(|(_, thread)| std::cmp::Reverse(thread.updated));
        threads
    }
}

impl Thread {
    /// Adds one at the end.
    pub fn comment(&mut self, author: Option<&'static str>, body: &str) -> &mut Comment {
        let (body, updated) = (body.to_owned(), self.updated);
        self.comments.push(Comment {
            author,
            body,
            updated,
            thumbs_up: 0,
            is_minimized: false,
            is_pinned: false,
        });
        self.comments.last_mut().unwrap()
    }
}

pub(super) fn account_type(login: &str) -> &'static str {
    if login.ends_with("[bot]") { "Bot" } else { "User" }
}
