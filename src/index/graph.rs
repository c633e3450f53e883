//! The vectors: an HNSW graph of nearly all of them, and a list of those that have come since it was built.
//!
//! Changing a graph would mean copying and saving all of it, so a reload only adds to the list.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::ensure;
use usearch::{IndexOptions, MetricKind, ScalarKind};

use crate::models::{dot, unit_length};

const LEAST_BREADTH: usize = 200;
/// A larger graph needs a broader search for the same recall.
const VECTORS_PER_BREADTH: usize = 250;

/// Clones share what is linked.
#[derive(Clone)]
pub(super) struct Graph {
    /// usearch fails a search when more run at once than it reserved for, and one takes under a
    /// millisecond, so they take turns.
    linked: Arc<Mutex<usearch::Index>>,
    /// Of unit length.
    recent: HashMap<u64, Arc<[f32]>>,
}

impl Graph {
    pub(super) fn new(dimensions: usize, capacity: usize) -> anyhow::Result<Self> {
        let options = IndexOptions {
            dimensions,
            metric: MetricKind::Cos,
            quantization: ScalarKind::F16,
            ..IndexOptions::default()
        };
        Self::ready(usearch::Index::new(&options)?, capacity)
    }

    pub(super) fn restore(bytes: &[u8]) -> anyhow::Result<Self> {
        Self::ready(usearch::Index::restore_from_buffer(bytes)?, 1)
    }

    fn ready(index: usearch::Index, room: usize) -> anyhow::Result<Self> {
        index.reserve_capacity_and_threads(index.capacity().max(index.size()) + room, 1)?;
        Ok(Self { linked: Arc::new(Mutex::new(index)), recent: HashMap::new() })
    }

    /// Of what is linked.
    pub(super) fn to_bytes(&self) -> anyhow::Result<Vec<u8>> {
        let index = self.index();
        let mut bytes = vec![0; index.serialized_length()];
        index.save_to_buffer(&mut bytes)?;
        Ok(bytes)
    }

    pub(super) fn dimensions(&self) -> usize {
        self.index().dimensions()
    }

    pub(super) fn contains(&self, key: u64) -> bool {
        self.recent.contains_key(&key) || self.index().contains(key)
    }

    /// How many vectors are listed, or linked and gone, if those that stand are `standing` in all.
    pub(super) fn drift(&self, standing: usize) -> usize {
        2 * self.recent.len() + self.index().size() - standing
    }

    /// Only while it has no clones. It lists a zero vector, which usearch would call identical to another.
    pub(super) fn link(&mut self, key: u64, vector: Vec<f32>) -> anyhow::Result<()> {
        if is_zero(&vector) {
            self.list(key, vector);
            return Ok(());
        }
        Ok(self.index().add(key, &vector)?)
    }

    pub(super) fn list(&mut self, key: u64, vector: Vec<f32>) {
        self.recent.insert(key, unit_length(vector).into());
    }

    /// A linked vector stays, and searches pass over it.
    pub(super) fn forget(&mut self, key: u64) {
        self.recent.remove(&key);
    }

    /// The nearest `count` of the keys that are `wanted`.
    pub(super) fn nearest(
        &self,
        vector: &[f32],
        count: usize,
        wanted: impl Fn(u64) -> bool,
    ) -> anyhow::Result<Vec<u64>> {
        ensure!(vector.len() == self.dimensions(), self.mismatch(vector));
        if is_zero(vector) {
            return Ok(Vec::new());
        }
        let linked = {
            let index = self.index();
            index.change_expansion_search(LEAST_BREADTH.max(index.size() / VECTORS_PER_BREADTH));
            index.filtered_search(vector, count, &wanted)?
        };
        let direction = unit_length(vector.to_vec());
        let recent = self.recent.iter().filter(|(key, theirs)| wanted(**key) && !is_zero(theirs));
        let mut found: Vec<(f32, u64)> = linked.distances.into_iter().zip(linked.keys).collect();
        found.extend(recent.map(|(key, theirs)| (1.0 - dot(&direction, theirs), *key)));
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Ok(found.into_iter().take(count).map(|(_, key)| key).collect())
    }

    /// All zeros for a key that it doesn't have.
    pub(super) fn vector(&self, key: u64) -> anyhow::Result<Vec<f32>> {
        if let Some(vector) = self.recent.get(&key) {
            return Ok(vector.to_vec());
        }
        let mut vector = vec![0.0; self.dimensions()];
        self.index().get(key, &mut vector)?;
        Ok(vector)
    }

    pub(super) fn mismatch(&self, vector: &[f32]) -> String {
        format!(
            "the embedder gave {0} dimensions and the index has {1}; if the model behind that name has changed, \
             set `embeddings.dimensions = {0}` to rebuild the index",
            vector.len(),
            self.dimensions()
        )
    }

    fn index(&self) -> MutexGuard<'_, usearch::Index> {
        self.linked.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_zero(vector: &[f32]) -> bool {
    vector.iter().all(|&value| value == 0.0)
}
