//! Has identical questions take turns, so that the later ones find the models' results remembered.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex, PoisonError};

#[derive(Default)]
pub(super) struct SingleFlight {
    under_way: Mutex<HashSet<String>>,
    ended: Condvar,
}

pub(super) struct Turn<'a>(&'a SingleFlight, String);

impl SingleFlight {
    /// Waits until no other turn for this text is held.
    pub(super) fn take(&self, text: &str) -> Turn<'_> {
        let under_way = self.under_way.lock().unwrap_or_else(PoisonError::into_inner);
        let free = self.ended.wait_while(under_way, |texts| texts.contains(text));
        free.unwrap_or_else(PoisonError::into_inner).insert(text.to_owned());
        Turn(self, text.to_owned())
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.under_way.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.1);
        self.0.ended.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn the_same_text_is_never_under_way_twice_and_another_is_not_held_up() {
        let (turns, is_busy) = (SingleFlight::default(), AtomicBool::new(false));
        let _other = turns.take("other");
        let work = || {
            for _ in 0..200 {
                let _turn = turns.take("same");
                assert!(!is_busy.swap(true, Ordering::SeqCst));
                std::thread::yield_now();
                is_busy.store(false, Ordering::SeqCst);
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))));
    }
}
