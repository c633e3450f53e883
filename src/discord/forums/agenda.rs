//! Work that is due, each piece once however often it is asked for.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(1800);

/// For one worker.
pub(super) struct Agenda<J> {
    /// When each is due, and how often it has failed.
    jobs: Mutex<HashMap<J, (Instant, u32)>>,
    added: Notify,
}

impl<J> Default for Agenda<J> {
    fn default() -> Self {
        Self { jobs: Mutex::default(), added: Notify::new() }
    }
}

impl<J: Copy + Eq + Hash> Agenda<J> {
    pub(super) fn add(&self, job: J, after: Duration) {
        self.insert(job, after, 0);
    }

    /// Each time after twice as long.
    pub(super) fn retry(&self, job: J, failures: u32) {
        self.insert(job, LONGEST_RETRY.min(FIRST_RETRY * 2u32.pow(failures.min(16))), failures + 1);
    }

    pub(super) fn has(&self, is_wanted: impl Fn(&J) -> bool) -> bool {
        let now = Instant::now();
        self.jobs().iter().any(|(job, (due, _))| *due <= now && is_wanted(job))
    }

    /// With how often it has failed.
    pub(super) async fn next(&self) -> (J, u32) {
        loop {
            let first = self.jobs().iter().map(|(job, (due, _))| (*job, *due)).min_by_key(|(_, due)| *due);
            match first {
                Some((job, due)) if due <= Instant::now() => {
                    return (job, self.jobs().remove(&job).map_or(0, |(_, failures)| failures));
                }
                Some((_, due)) => drop(timeout_at(due, self.added.notified()).await),
                None => self.added.notified().await,
            }
        }
    }

    fn insert(&self, job: J, after: Duration, failures: u32) {
        let due = Instant::now() + after;
        self.jobs().entry(job).and_modify(|known| known.0 = known.0.min(due)).or_insert((due, failures));
        self.added.notify_one();
    }

    fn jobs(&self) -> MutexGuard<'_, HashMap<J, (Instant, u32)>> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
