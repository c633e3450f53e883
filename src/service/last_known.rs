//! What was last read from the ledger, for when it can't be read.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Discord wants a first response within 3 s, and two reads may come before it.
const QUICK_READ: Duration = Duration::from_millis(750);

pub(super) struct LastKnown<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for LastKnown<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> LastKnown<K, V> {
    /// Remembers what has just been read, or else gives what was read before.
    pub(super) fn or_earlier(&self, key: K, read: Option<V>) -> Option<V> {
        match read {
            Some(value) => Some(self.all().entry(key).insert_entry(value).get().clone()),
            None => self.all().get(&key).cloned(),
        }
    }

    pub(super) fn all(&self) -> MutexGuard<'_, HashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `None` if the read fails or is slow. The watch on the storage reports why.
pub(super) async fn quickly<T>(read: impl Future<Output = anyhow::Result<T>>) -> Option<T> {
    tokio::time::timeout(QUICK_READ, read).await.ok()?.ok()
}
