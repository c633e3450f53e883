//! How often one user may ask.

use std::time::Duration;

use governor::clock::{Clock, DefaultClock};
use governor::middleware::NoOpMiddleware;
use governor::state::keyed::DashMapStateStore;
use governor::{Quota, RateLimiter};
use poise::serenity_prelude::UserId;

use crate::config::Limits;

pub(super) struct Allowance<C: Clock = DefaultClock> {
    limiter: RateLimiter<UserId, DashMapStateStore<UserId>, C, NoOpMiddleware<C::Instant>>,
}

impl Allowance {
    pub(super) fn new(limits: &Limits) -> Self {
        Self::with_clock(limits, DefaultClock::default())
    }
}

impl<C: Clock> Allowance<C> {
    fn with_clock(limits: &Limits, clock: C) -> Self {
        let quota = Quota::per_minute(limits.questions_per_minute).allow_burst(limits.burst);
        Self { limiter: RateLimiter::dashmap_with_clock(quota, clock) }
    }

    /// Takes one question from the user's allowance, or gives the whole seconds until there is one.
    pub(super) fn spend(&self, user: UserId) -> Result<(), u64> {
        self.limiter.check_key(&user).map_err(|refusal| {
            let wait = refusal.wait_time_from(self.limiter.clock().now());
            (wait + Duration::from_nanos(999_999_999)).as_secs().max(1)
        })
    }

    pub(super) fn forget_idle_users(&self) {
        self.limiter.retain_recent();
        self.limiter.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use governor::clock::FakeRelativeClock;

    use super::*;

    #[test]
    fn waiting_as_long_as_told_is_enough() {
        let clock = FakeRelativeClock::default();
        let allowance = Allowance::with_clock(&Limits::default(), clock.clone());
        let user = UserId::new(1);
        for _ in 0..5 {
            assert_eq!(allowance.spend(user), Ok(()));
        }
        clock.advance(Duration::from_millis(2500));
        assert_eq!(allowance.spend(user), Err(10));
        assert_eq!(allowance.spend(UserId::new(2)), Ok(()));
        clock.advance(Duration::from_secs(10));
        assert_eq!(allowance.spend(user), Ok(()));

        allowance.forget_idle_users();
        assert!(allowance.spend(user).is_err());
        clock.advance(Duration::from_secs(600));
        allowance.forget_idle_users();
        assert!(allowance.limiter.is_empty());
    }
}
