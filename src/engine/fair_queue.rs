//! A semaphore at which groups take turns, and which turns away whoever it can't serve in time.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

/// How many of the latest holds give the usual time of one.
const HOLDS_TIMED: usize = 32;
/// With fewer, one slow question would turn a whole crowd away.
const FEWEST_HOLDS: usize = 4;
/// Waits are overestimated by this much, as a timeout is worse than a quick "busy".
const MARGIN: f64 = 1.2;

pub(super) struct FairQueue {
    permits: usize,
    state: Mutex<State>,
}

struct State {
    free: usize,
    /// The group whose turn is next comes first. None is empty.
    groups: VecDeque<(u64, BTreeMap<u64, Waiter>)>,
    holds: VecDeque<Duration>,
}

struct Waiter {
    grant: oneshot::Sender<Permit>,
    deadline: Option<Instant>,
}

/// Within a group the lowest number goes first, so a question that has begun is finished before a later one.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    pub group: u64,
    pub number: u64,
}

pub(super) struct Permit {
    queue: Option<Arc<FairQueue>>,
    taken: Instant,
}

impl FairQueue {
    pub(super) fn new(permits: usize) -> Arc<Self> {
        let state = State { free: permits, groups: VecDeque::new(), holds: VecDeque::new() };
        Arc::new(Self { permits, state: Mutex::new(state) })
    }

    /// `None` as soon as it is clear that the work would not be done by the deadline.
    pub(super) async fn take(self: &Arc<Self>, ticket: Ticket, deadline: Option<Instant>) -> Option<Permit> {
        let (grant, granted) = oneshot::channel();
        {
            let mut state = self.state();
            if state.free > 0 {
                state.free -= 1;
                return Some(self.permit());
            }
            let position = state.groups.iter().position(|(group, _)| *group == ticket.group);
            let position = position.unwrap_or_else(|| {
                state.groups.push_back((ticket.group, BTreeMap::new()));
                state.groups.len() - 1
            });
            state.groups[position].1.insert(ticket.number, Waiter { grant, deadline });
        }
        granted.await.ok()
    }

    pub(super) fn in_use(&self) -> usize {
        self.permits - self.state().free
    }

    /// Whether one more can be done in `time`, after `ahead` others that run or wait.
    pub(super) fn has_time_after(&self, ahead: usize, time: Duration) -> bool {
        ahead < self.permits || self.time_for(&self.state(), ahead) <= time
    }

    fn time_for(&self, state: &State, ahead: usize) -> Duration {
        if state.holds.len() < FEWEST_HOLDS {
            return Duration::ZERO;
        }
        let usual = state.holds.iter().sum::<Duration>() / state.holds.len() as u32;
        usual.mul_f64((ahead as f64 / self.permits as f64 + 1.0) * MARGIN)
    }

    fn release(self: &Arc<Self>, held: Duration) {
        let mut state = self.state();
        state.holds.push_front(held);
        state.holds.truncate(HOLDS_TIMED);
        loop {
            let Some((group, mut waiters)) = state.groups.pop_front() else {
                state.free += 1;
                return;
            };
            let next = waiters.pop_first();
            state.groups.extend((!waiters.is_empty()).then_some((group, waiters)));
            match next.map(|(_, waiter)| waiter.grant.send(self.permit())) {
                Some(Ok(())) => return self.shed(&mut state),
                // Its asker has gone. Dropping it as it is would take the lock again.
                Some(Err(mut unwanted)) => unwanted.queue = None,
                None => {}
            }
        }
    }

    /// Drops the waiters who would time out, so that they hear of it now.
    fn shed(&self, state: &mut State) {
        for position in 0..state.groups.len() {
            while let Some((_, last)) = state.groups[position].1.last_key_value() {
                let lengths = state.groups.iter().map(|(_, waiters)| waiters.len());
                let ahead = served_before(state.groups[position].1.len(), lengths) + self.permits - 1;
                let done = Instant::now() + self.time_for(state, ahead);
                if last.deadline.is_none_or(|deadline| done <= deadline) {
                    break;
                }
                state.groups[position].1.pop_last();
            }
        }
        state.groups.retain(|(_, waiters)| !waiters.is_empty());
    }

    fn permit(self: &Arc<Self>) -> Permit {
        Permit { queue: Some(self.clone()), taken: Instant::now() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How many are served in `rounds`, when groups of these lengths take turns.
pub(super) fn served_before(rounds: usize, lengths: impl Iterator<Item = usize>) -> usize {
    lengths.map(|length| length.min(rounds)).sum()
}

impl Drop for Permit {
    fn drop(&mut self) {
        if let Some(queue) = self.queue.take() {
            queue.release(self.taken.elapsed());
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use futures_util::future::LocalBoxFuture;

    use super::*;

    type Waiting<'a> = LocalBoxFuture<'a, Option<Permit>>;

    fn join(queue: &Arc<FairQueue>, group: u64, number: u64, deadline: Option<Instant>) -> Waiting<'_> {
        let mut waiting = queue.take(Ticket { group, number }, deadline).boxed_local();
        assert!((&mut waiting).now_or_never().is_none());
        waiting
    }

    fn first(queue: &Arc<FairQueue>) -> Permit {
        queue.take(Ticket { group: 1, number: 0 }, None).now_or_never().flatten().unwrap()
    }

    #[test]
    fn groups_take_turns_the_oldest_of_each_goes_first_and_one_who_left_is_skipped() {
        let queue = FairQueue::new(1);
        let mut permit = first(&queue);
        let [late, early, gone, last, other] =
            [(1, 3), (1, 2), (1, 1), (1, 4), (2, 5)].map(|(group, number)| join(&queue, group, number, None));
        drop(gone);
        for next in [other, early, late, last] {
            drop(permit);
            permit = next.now_or_never().flatten().unwrap();
        }
        drop(permit);
        first(&queue);
    }

    #[test]
    fn those_who_would_time_out_are_turned_away_but_not_a_small_group_behind_them() {
        let (queue, hour) = (FairQueue::new(1), Duration::from_secs(3600));
        queue.state().holds.extend([hour; HOLDS_TIMED]);
        assert!(queue.has_time_after(0, Duration::ZERO) && queue.has_time_after(3, 5 * hour));
        assert!(!queue.has_time_after(4, 5 * hour));

        let (permit, deadline) = (first(&queue), Some(Instant::now() + 6 * hour));
        let mut crowd: Vec<_> = (1..=10).map(|number| join(&queue, 1, number, deadline)).collect();
        let mut other = join(&queue, 2, 11, deadline);
        drop(permit);
        let outcomes: Vec<_> = crowd.iter_mut().map(|waiting| waiting.now_or_never()).collect();
        assert!(matches!(outcomes[..], [Some(Some(_)), None, None, None, Some(None), .., Some(None)]));
        assert!((&mut other).now_or_never().is_none());
    }
}
