//! Whether a remote server is down, so that askers don't wait for it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// One failed call is bad luck, although it was retried.
const FAILURES_UNTIL_DOWN: u32 = 2;
/// One asker's text can be rejected, but so many in a row mean that every request is.
const REJECTIONS_UNTIL_DOWN: u32 = 3;
/// The longest that a server's `Retry-After` keeps us from trying it.
const LONGEST_REST: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Health(Mutex<State>);

#[derive(Default)]
struct State {
    failures: u32,
    rejections: u32,
    cause: String,
    is_on_trial: bool,
    rests_until: Option<Instant>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Permission {
    Call,
    /// The server is down, and this one call finds out whether it still is. It must end in [`Health::end_trial`].
    Try,
    Refused(String),
}

impl Health {
    pub(super) fn permission(&self, now: Instant) -> Permission {
        let mut state = self.state();
        if state.failures < FAILURES_UNTIL_DOWN {
            Permission::Call
        } else if state.is_on_trial || state.rests_until.is_some_and(|until| now < until) {
            Permission::Refused(state.cause.clone())
        } else {
            state.is_on_trial = true;
            Permission::Try
        }
    }

    pub(super) fn end_trial(&self) {
        self.state().is_on_trial = false;
    }

    pub(super) fn succeeded(&self) {
        let mut state = self.state();
        (state.failures, state.rejections) = (0, 0);
    }

    pub(super) fn rejected(&self) {
        let mut state = self.state();
        state.rejections = state.rejections.saturating_add(1);
    }

    /// Calls go on all the same: a rejection is quick, and no asker may take the server from the others.
    pub(super) fn rejects_everything(&self) -> bool {
        self.state().rejections >= REJECTIONS_UNTIL_DOWN
    }

    pub(super) fn failed(&self, cause: &str, retry_after: Option<Duration>, now: Instant) {
        let mut state = self.state();
        state.failures = state.failures.saturating_add(1);
        state.cause = cause.to_owned();
        state.rests_until = retry_after.map(|rest| now + rest.min(LONGEST_REST));
    }

    /// Why the server counts as down, if it does.
    pub(super) fn outage(&self) -> Option<String> {
        let state = self.state();
        (state.failures >= FAILURES_UNTIL_DOWN).then(|| state.cause.clone())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_that_is_down_gets_one_call_at_a_time_until_one_succeeds() {
        let (health, now) = (Health::default(), Instant::now());
        health.failed("it hangs", None, now);
        assert_eq!((health.permission(now), health.outage()), (Permission::Call, None));
        health.failed("it hangs", None, now);
        assert_eq!(health.permission(now), Permission::Try);
        assert_eq!(health.permission(now), Permission::Refused("it hangs".into()));
        health.succeeded();
        health.end_trial();
        assert_eq!((health.permission(now), health.outage()), (Permission::Call, None));
    }

    #[test]
    fn retry_after_is_obeyed_up_to_a_minute() {
        let (health, now) = (Health::default(), Instant::now());
        for _ in 0..FAILURES_UNTIL_DOWN {
            health.failed("429", Some(Duration::MAX), now);
        }
        assert_eq!(health.permission(now + Duration::from_secs(59)), Permission::Refused("429".into()));
        assert_eq!(health.permission(now + LONGEST_REST), Permission::Try);
    }
}
