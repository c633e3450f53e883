//! Keeps a running bot's index up to date: every source on its schedule, and folders when they change.

use std::collections::HashMap;
use std::sync::TryLockError;
use std::time::{Duration, Instant};

use super::reload::Occasion;
use super::{Core, Engine, ReloadReport};
use crate::config::Source;

const LOOK_EVERY: Duration = Duration::from_secs(2);
/// Looking at a huge or distant folder takes at most about this share of the time.
const LOOKING_SHARE: u32 = 50;
/// A source with a problem is tried again this soon, however long its schedule.
const RETRY_AFTER: Duration = Duration::from_secs(600);

impl Engine {
    pub(crate) fn source_names(&self) -> Vec<String> {
        self.settings().sources.iter().map(Source::name).collect()
    }

    /// After a restart, reads the sources that refresh by themselves, and any that are not yet indexed.
    pub(crate) async fn catch_up(self) {
        let snapshot = self.indexed();
        let is_due = |source: &&Source| {
            let name = source.name();
            source.refresh.is_some() || !snapshot.pages().any(|page| page.source == name)
        };
        let due = self.settings().sources.iter().filter(is_due).map(Source::name).collect();
        drop(snapshot);
        self.refresh_and_log(due).await;
    }

    async fn refresh_and_log(&self, due: Vec<String>) {
        if due.is_empty() {
            return;
        }
        match self.reload_on(Occasion::Unattended(due)).await {
            Ok(done) if done.changes().is_empty() && done.problems.is_empty() => {}
            Ok(done) => done.log(),
            Err(error) => tracing::warn!("the index was not refreshed: {error}"),
        }
    }

    /// Refreshes the sources as they fall due, while that is this process's job. It never ends.
    pub(crate) async fn keep_fresh(&self, is_our_job: impl Fn() -> bool) {
        let (mut seen, mut pause) = (HashMap::new(), LOOK_EVERY);
        loop {
            tokio::time::sleep(pause).await;
            if !is_our_job() {
                continue;
            }
            let started = Instant::now();
            let due;
            (due, seen) =
                self.run(move |core| Ok((core.due_sources(&mut seen), seen))).await.unwrap_or_default();
            pause = LOOK_EVERY.max(started.elapsed() * LOOKING_SHARE);
            self.refresh_and_log(due).await;
        }
    }
}

impl Core {
    /// `seen` holds each folder's fingerprint at the last look. A folder is read once it has stopped
    /// changing, so that a checkout or a copy is not caught halfway.
    fn due_sources(&self, seen: &mut HashMap<String, Option<u64>>) -> Vec<String> {
        // Until a reload under way has ended, its sources would seem due again.
        if matches!(self.reloads.running.try_lock(), Err(TryLockError::WouldBlock)) {
            return Vec::new();
        }
        let readings = self.reloads.readings().clone();
        let mut due = Vec::new();
        for source in &self.settings.sources {
            let (Some(every), name) = (source.refresh, source.name()) else { continue };
            let fingerprint = self.fingerprint(source);
            let is_still = seen.insert(name.clone(), fingerprint) == Some(fingerprint);
            let is_due = readings.get(&name).is_none_or(|last| {
                let every = if last.problem.is_some() { every.min(RETRY_AFTER) } else { every };
                last.at.elapsed() >= every || (is_still && fingerprint != last.fingerprint)
            });
            due.extend(is_due.then_some(name));
        }
        due
    }
}

impl ReloadReport {
    pub(crate) fn log(&self) {
        // File names and servers' words must not steer the operator's terminal, or forge a line of the log.
        for line in self.skipped_by_reason() {
            tracing::info!("{}", line.replace(char::is_control, " "));
        }
        for line in self.warnings.iter().chain(&self.problems) {
            tracing::warn!("{}", line.replace(char::is_control, " "));
        }
        tracing::info!("{}", self.totals());
    }
}
