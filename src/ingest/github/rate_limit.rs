//! How long GitHub wants to be left alone. It bans clients that go on asking.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use serde::{Deserialize, Serialize};

use super::Time;

/// After a secondary limit that names no time, GitHub asks for a minute, and more each time.
const FIRST_WAIT_SECONDS: u64 = 60;
/// A primary limit's window. No header may silence a source for longer.
const LONGEST_WAIT_SECONDS: u64 = 3600;

/// It is stored, so that a restart doesn't cut a wait short.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct RateLimit {
    /// By our clock.
    until: Option<SystemTime>,
    refusals: u32,
    has_token: bool,
}

impl RateLimit {
    /// Requests with a token and those without are counted apart.
    pub(super) fn count_for(&mut self, has_token: bool) {
        if self.has_token != has_token {
            *self = Self { has_token, ..Self::default() };
        }
    }

    /// Takes in a response, which GitHub sent at its own time `date`.
    pub(super) fn note(&mut self, headers: &HeaderMap, date: Time, is_refused: bool, now: SystemTime) {
        let number = |name: &str| headers.get(name)?.to_str().ok()?.parse::<u64>().ok();
        let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0));
        let until_reset = reset.map(|reset| reset.saturating_sub(date.timestamp().unsigned_abs()));
        let asked = number("retry-after").max(until_reset);
        let seconds = asked.or(is_refused.then(|| FIRST_WAIT_SECONDS << self.refusals.min(6)));
        self.until = seconds.map(|seconds| now + Duration::from_secs(seconds.min(LONGEST_WAIT_SECONDS)));
        self.refusals = if is_refused { self.refusals.saturating_add(1) } else { 0 };
    }

    pub(super) fn wait(&self, now: SystemTime) -> Duration {
        self.until.and_then(|until| until.duration_since(now).ok()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait_after(limit: &mut RateLimit, headers: &[(&str, &str)], is_refused: bool) -> u64 {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        // The two clocks disagree.
        let (date, now) = (Time::from_timestamp(5000, 0).unwrap(), SystemTime::UNIX_EPOCH);
        limit.note(&headers.collect(), date, is_refused, now);
        limit.wait(now).as_secs()
    }

    #[test]
    fn the_wait_is_the_one_that_github_names() {
        let (reset, spent) = (("x-ratelimit-reset", "5900"), ("x-ratelimit-remaining", "0"));
        for (headers, is_refused, seconds) in [
            (&[reset, ("x-ratelimit-remaining", "1")][..], false, 0),
            (&[reset, spent], false, 900),
            (&[reset, spent], true, 900),
            (&[reset, ("x-ratelimit-remaining", "1"), ("retry-after", "30")], true, 30),
            (&[("retry-after", "18446744073709551615")], true, 3600),
        ] {
            assert_eq!(wait_after(&mut RateLimit::default(), headers, is_refused), seconds, "{headers:?}");
        }
    }

    #[test]
    fn without_a_named_time_the_wait_doubles_until_a_request_gets_through() {
        let mut limit = RateLimit::default();
        let waits = [true, true, true, false, true].map(|is_refused| wait_after(&mut limit, &[], is_refused));
        assert_eq!(waits, [60, 120, 240, 0, 60]);
    }
}
