//! Lets questions go ahead of indexing for the cores.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// A question calls one model after another, with less than this between them.
const PAUSE: Duration = Duration::from_millis(50);
/// So that indexing goes on under any load.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// The calls to every local model.
pub(crate) static TRAFFIC: Traffic = Traffic::new();

pub(crate) struct Traffic(Mutex<Vec<Caller>>);

struct Caller {
    thread: ThreadId,
    /// `None` during a call.
    finished: Option<Instant>,
}

pub(super) struct Call<'a>(&'a Traffic);

impl Traffic {
    const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Counts as under way until it is dropped.
    pub(super) fn call(&self) -> Call<'_> {
        self.note(None);
        Call(self)
    }

    /// Waits while other threads use the models.
    pub(crate) fn give_way(&self) {
        let started = Instant::now();
        while self.has_others(Instant::now()) && started.elapsed() < LONGEST_WAIT {
            thread::sleep(PAUSE / 5);
        }
    }

    fn has_others(&self, now: Instant) -> bool {
        self.recent(now).iter().any(|caller| caller.thread != thread::current().id())
    }

    fn note(&self, finished: Option<Instant>) {
        let (mut callers, thread) = (self.recent(Instant::now()), thread::current().id());
        callers.retain(|caller| caller.thread != thread);
        callers.push(Caller { thread, finished });
    }

    fn recent(&self, now: Instant) -> MutexGuard<'_, Vec<Caller>> {
        let mut callers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        callers.retain(|caller| caller.finished.is_none_or(|finished| now < finished + PAUSE));
        callers
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        self.0.note(Some(Instant::now()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_call_of_another_thread_is_waited_for_and_only_until_it_has_paused() {
        let (traffic, before) = (Traffic::new(), Instant::now());
        let seen_from_elsewhere =
            |now| thread::scope(|scope| scope.spawn(|| traffic.has_others(now)).join().unwrap());
        let call = traffic.call();
        assert!(seen_from_elsewhere(before + LONGEST_WAIT) && !traffic.has_others(before));
        drop(call);
        assert!(seen_from_elsewhere(before) && !seen_from_elsewhere(Instant::now() + PAUSE));
    }
}
