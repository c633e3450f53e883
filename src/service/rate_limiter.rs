//! How often one person, or one guild, may do something.

use std::time::Duration;

use governor::Quota;
use governor::clock::{Clock, DefaultClock};
use governor::middleware::NoOpMiddleware;
use governor::state::keyed::DashMapStateStore;

pub(super) struct RateLimiter<C: Clock = DefaultClock> {
    limiter: governor::RateLimiter<u64, DashMapStateStore<u64>, C, NoOpMiddleware<C::Instant>>,
}

impl RateLimiter {
    pub(super) fn new(quota: Quota) -> Self {
        Self::with_clock(quota, DefaultClock::default())
    }
}

impl<C: Clock> RateLimiter<C> {
    fn with_clock(quota: Quota, clock: C) -> Self {
        Self { limiter: governor::RateLimiter::dashmap_with_clock(quota, clock) }
    }

    /// Takes one from the holder's allowance, or gives the whole seconds until there is one.
    pub(super) fn spend(&self, holder: u64) -> Result<(), u64> {
        self.limiter.check_key(&holder).map_err(|refusal| {
            let wait = refusal.wait_time_from(self.limiter.clock().now());
            (wait + Duration::from_nanos(999_999_999)).as_secs().max(1)
        })
    }

    pub(super) fn forget_the_idle(&self) {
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
        let allowance = RateLimiter::with_clock(Quota::per_minute(5.try_into().unwrap()), clock.clone());
        for _ in 0..5 {
            assert_eq!(allowance.spend(1), Ok(()));
        }
        clock.advance(Duration::from_millis(2500));
        assert_eq!(allowance.spend(1), Err(10));
        assert_eq!(allowance.spend(2), Ok(()));
        clock.advance(Duration::from_secs(10));
        assert_eq!(allowance.spend(1), Ok(()));

        allowance.forget_the_idle();
        assert!(allowance.spend(1).is_err());
        clock.advance(Duration::from_secs(600));
        allowance.forget_the_idle();
        assert!(allowance.limiter.is_empty());
    }
}
