//! What each file gave when it was last read, so that a reload parses only those that have changed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Encoded, to take little memory. The key is a hash of all that the parser was given.
pub(super) type Parsed = HashMap<blake3::Hash, Arc<[u8]>>;

/// By the source's name.
#[derive(Default)]
pub(crate) struct Memo(Mutex<HashMap<String, Arc<Parsed>>>);

impl Memo {
    pub(super) fn of(&self, source: &str) -> Arc<Parsed> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(source).cloned().unwrap_or_default()
    }

    pub(super) fn replace(&self, source: &str, parsed: Parsed) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(source.to_owned(), Arc::new(parsed));
    }
}
