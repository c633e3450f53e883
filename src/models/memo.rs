//! Remembers what a model made of the latest texts.
//!
//! A help server's questions recur, and different ones lead to the same sentences. A result depends on
//! its text alone, so no reload can make it stale.

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

use lru::LruCache;

/// About a hundred questions' worth of sentences, and 6 MB as vectors.
const RESULTS_KEPT: NonZeroUsize = NonZeroUsize::new(4096).unwrap();

/// Keyed by a hash, so that no asker's words are kept.
pub(super) struct Memo<T>(Mutex<LruCache<blake3::Hash, T>>);

impl<T: Clone> Memo<T> {
    pub(super) fn new() -> Self {
        Self(Mutex::new(LruCache::new(RESULTS_KEPT)))
    }

    pub(super) fn recall_or(
        &self,
        (first, second): (&str, &str),
        work: impl FnOnce() -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&first.len().to_le_bytes()).update(first.as_bytes()).update(second.as_bytes());
        let key = hasher.finalize();
        if let Some(known) = self.results().get(&key) {
            return Ok(known.clone());
        }
        let result = work()?;
        self.results().put(key, result.clone());
        Ok(result)
    }

    fn results(&self) -> MutexGuard<'_, LruCache<blake3::Hash, T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_recalled_for_the_same_texts_until_newer_ones_push_it_out() {
        let memo = Memo::new();
        let recall = |texts, result| memo.recall_or(texts, || Ok(result)).unwrap();
        assert!(memo.recall_or(("a", "bc"), || anyhow::bail!("a failure is not kept")).is_err());
        assert_eq!([recall(("a", "bc"), 1), recall(("a", "bc"), 2), recall(("ab", "c"), 3)], [1, 1, 3]);
        for number in 0..RESULTS_KEPT.get() {
            memo.recall_or(("", &number.to_string()), || Ok(0)).unwrap();
        }
        assert_eq!(recall(("a", "bc"), 4), 4);
    }
}
