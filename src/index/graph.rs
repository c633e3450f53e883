//! The HNSW graph of the vectors.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::ensure;
use usearch::{IndexOptions, MetricKind, ScalarKind};

const LEAST_BREADTH: usize = 200;
/// A larger graph needs a broader search for the same recall.
const VECTORS_PER_BREADTH: usize = 250;

/// usearch fails a search when more run at once than it reserved for, and one takes under a
/// millisecond, so they take turns.
pub(super) struct Graph(Mutex<usearch::Index>);

impl Graph {
    pub(super) fn new(dimensions: usize) -> anyhow::Result<Self> {
        let options = IndexOptions {
            dimensions,
            metric: MetricKind::Cos,
            quantization: ScalarKind::F16,
            ..IndexOptions::default()
        };
        Self::ready(usearch::Index::new(&options)?)
    }

    pub(super) fn restore(bytes: &[u8]) -> anyhow::Result<Self> {
        Self::ready(usearch::Index::restore_from_buffer(bytes)?)
    }

    fn ready(index: usearch::Index) -> anyhow::Result<Self> {
        let mut graph = Self(Mutex::new(index));
        graph.reserve(1)?;
        Ok(graph)
    }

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
        self.index().contains(key)
    }

    pub(super) fn reserve(&mut self, more: usize) -> anyhow::Result<()> {
        let index = self.index();
        Ok(index.reserve_capacity_and_threads(index.capacity().max(index.size()) + more, 1)?)
    }

    /// Leaves out a zero vector, which usearch would call identical to another.
    pub(super) fn add(&mut self, key: u64, vector: &[f32]) -> anyhow::Result<()> {
        if !is_zero(vector) {
            self.index().add(key, vector)?;
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, key: u64) -> anyhow::Result<()> {
        Ok(self.index().remove(key).map(drop)?)
    }

    pub(super) fn nearest(&self, vector: &[f32], count: usize) -> anyhow::Result<Vec<u64>> {
        ensure!(vector.len() == self.dimensions(), self.mismatch(vector));
        let index = self.index();
        index.change_expansion_search(LEAST_BREADTH.max(index.size() / VECTORS_PER_BREADTH));
        Ok(if is_zero(vector) { Vec::new() } else { index.search(vector, count)?.keys })
    }

    /// All zeros for a key that is not in the graph.
    pub(super) fn vector(&self, key: u64) -> anyhow::Result<Vec<f32>> {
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
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_zero(vector: &[f32]) -> bool {
    vector.iter().all(|&value| value == 0.0)
}
