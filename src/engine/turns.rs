//! Fair turns at the local models and at the LLM: one at a time for each person, and groups in rotation.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::sync::OwnedMutexGuard;
use tokio::time::timeout_at;

use super::fair_queue::{FairQueue, Permit, Ticket, served_before};
use crate::config::Settings;
use crate::error::Error;
use crate::models::{Completion, LlmFault, LlmGate};

/// The share of the time left that an LLM may use, so that the rest is there for quoting if it fails.
const LLM_SHARE: f32 = 0.8;

/// Whose turn a question takes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Asker {
    /// A guild, or everyone who comes by one other way.
    pub group: u64,
    /// Without one, each question counts as another person's.
    pub person: Option<u64>,
}

pub(super) struct Scheduler {
    models: Arc<FairQueue>,
    llm: Arc<FairQueue>,
    places: Mutex<Places>,
    capacity: usize,
    /// Further places, for groups that have none when others have filled the queue.
    spare: usize,
    time_allowed: Duration,
}

#[derive(Default)]
struct Places {
    by_group: HashMap<u64, usize>,
    by_person: HashMap<u64, Person>,
    tickets: u64,
}

/// A lock for each of the two queues, taken before joining it.
#[derive(Clone, Default)]
struct Person {
    at_models: Arc<tokio::sync::Mutex<()>>,
    at_llm: Arc<tokio::sync::Mutex<()>>,
}

type Held = (Permit, OwnedMutexGuard<()>);

/// Held from a question's admission until its work ends.
pub(super) struct Place {
    scheduler: Arc<Scheduler>,
    ticket: Ticket,
    person: Option<Person>,
}

/// A question that is being worked on.
pub(super) struct Turn {
    /// `None` while it waits for the LLM.
    slot: RefCell<Option<Held>>,
    place: Place,
    llm_deadline: Instant,
    runtime: Handle,
}

impl Scheduler {
    pub(super) fn new(Settings { limits, llm, .. }: &Settings) -> Arc<Self> {
        Arc::new(Self {
            models: FairQueue::new(limits.concurrent.get()),
            llm: FairQueue::new(llm.concurrent.get()),
            places: Mutex::default(),
            capacity: limits.concurrent.get().saturating_add(limits.queue),
            spare: limits.queue / 4,
            time_allowed: limits.deadline_seconds.0,
        })
    }

    /// Never waits.
    pub(super) fn admit(self: &Arc<Self>, Asker { group, person }: Asker) -> Result<Place, Error> {
        let mut places = self.places();
        let own = places.by_group.get(&group).copied().unwrap_or(0);
        let room = self.capacity.saturating_add(if own == 0 { self.spare } else { 0 });
        let ahead = served_before(own + 1, places.by_group.values().copied());
        if places.taken() >= room || !self.models.has_time_after(ahead, self.time_allowed) {
            return Err(Error::Busy);
        }
        places.by_group.insert(group, own + 1);
        places.tickets += 1;
        Ok(Place {
            scheduler: self.clone(),
            ticket: Ticket { group, number: places.tickets },
            person: person.map(|person| places.by_person.entry(person).or_default().clone()),
        })
    }

    /// How many questions neither the models nor the LLM are working on.
    pub(super) fn waiting(&self) -> usize {
        let taken = self.places().taken();
        taken.saturating_sub(self.models.in_use() + self.llm.in_use())
    }

    fn places(&self) -> MutexGuard<'_, Places> {
        self.places.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Places {
    fn taken(&self) -> usize {
        self.by_group.values().sum()
    }
}

impl Place {
    pub(super) async fn turn(self, deadline: Instant) -> Result<Turn, Error> {
        let slot = self.at_models(Some(deadline)).await.ok_or(Error::Busy)?;
        let now = Instant::now();
        Ok(Turn {
            slot: RefCell::new(Some(slot)),
            place: self,
            llm_deadline: now + deadline.saturating_duration_since(now).mul_f32(LLM_SHARE),
            runtime: Handle::current(),
        })
    }

    async fn at_models(&self, deadline: Option<Instant>) -> Option<Held> {
        let alone = self.person.clone().unwrap_or_default().at_models.lock_owned().await;
        Some((self.scheduler.models.take(self.ticket, deadline).await?, alone))
    }

    async fn at_llm(&self, deadline: Instant) -> Option<Held> {
        let alone = self.person.clone().unwrap_or_default().at_llm.lock_owned().await;
        Some((self.scheduler.llm.take(self.ticket, Some(deadline)).await?, alone))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.person = None;
        let mut places = self.scheduler.places();
        places.by_group.entry(self.ticket.group).and_modify(|count| *count -= 1);
        places.by_group.retain(|_, count| *count > 0);
        places.by_person.retain(|_, person| Arc::strong_count(&person.at_models) > 1);
    }
}

impl LlmGate for Turn {
    fn deadline(&self) -> Instant {
        self.llm_deadline
    }

    /// Others use the local models meanwhile.
    fn pass(&self, call: &dyn Fn() -> anyhow::Result<Completion>) -> anyhow::Result<Completion> {
        let (place, deadline) = (&self.place, self.llm_deadline);
        self.slot.take();
        let waiting = async { timeout_at(deadline.into(), place.at_llm(deadline)).await };
        let completion = match self.runtime.block_on(waiting) {
            Ok(Some(_held)) => call(),
            _ => Err(LlmFault::Unserved("too many questions are waiting for it".to_owned()).into()),
        };
        self.slot.replace(self.runtime.block_on(place.at_models(None)));
        completion
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    #[test]
    fn a_group_that_fills_the_queue_leaves_a_place_for_others() {
        let scheduler =
            Scheduler::new(&Config::from_toml("limits = { concurrent = 1, queue = 4 }").unwrap().0);
        let admit = |group| scheduler.admit(Asker { group, person: Some(group) }).ok();
        let places = [1, 1, 1, 1, 1, 1, 2, 2, 3].map(admit);
        let admitted = places.each_ref().map(Option::is_some);
        assert_eq!(admitted, [true, true, true, true, true, false, true, false, false]);
        drop(places);
        assert!(scheduler.waiting() == 0 && scheduler.places().by_person.is_empty());
    }
}
