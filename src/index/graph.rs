//! The vectors: HNSW graphs of nearly all of them, and a list of those that have come since these were built.
//!
//! Changing a graph would mean copying and saving all of it, so a reload only adds to the list. Linking a vector
//! costs more the larger its graph is, so there are several, each a random share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, ensure};
use usearch::{IndexOptions, MetricKind, ScalarKind};

use crate::models::{dot, unit_length};

/// Smaller shards are built faster and searched slower.
const VECTORS_PER_SHARD: usize = 15_000;
/// Twice this takes half as long again, and adds 0.003 to the recall.
const LINKING_BREADTH: usize = 64;
/// Of a search, over all shards and in each.
const BREADTH: usize = 200;
const LEAST_BREADTH: usize = 48;
/// The first release saved one graph of any size, and a larger one needs a broader search.
const VECTORS_PER_BREADTH: usize = 250;

/// Clones share what is linked.
#[derive(Clone)]
pub(super) struct Graph {
    /// Never empty. usearch fails a search when more run at once than it reserved for, and one takes a
    /// millisecond or two, so they take turns.
    shards: Arc<Mutex<Vec<usearch::Index>>>,
    /// Of unit length.
    recent: HashMap<u64, Arc<[f32]>>,
}

impl Graph {
    pub(super) fn new(dimensions: usize, capacity: usize) -> anyhow::Result<Self> {
        let options = IndexOptions {
            dimensions,
            metric: MetricKind::Cos,
            quantization: ScalarKind::F16,
            expansion_add: LINKING_BREADTH,
            ..IndexOptions::default()
        };
        let count = capacity.div_ceil(VECTORS_PER_SHARD).max(1);
        let shards = (0..count).map(|_| usearch::Index::new(&options)).collect::<Result<_, _>>()?;
        Self::ready(shards, capacity.div_ceil(count))
    }

    pub(super) fn restore(mut bytes: &[u8]) -> anyhow::Result<Self> {
        let mut shards = Vec::new();
        while !bytes.is_empty() || shards.is_empty() {
            let shard = usearch::Index::restore_from_buffer(bytes)?;
            bytes = bytes.get(shard.serialized_length()..).unwrap_or_default();
            shards.push(shard);
        }
        Self::ready(shards, 1)
    }

    fn ready(shards: Vec<usearch::Index>, room: usize) -> anyhow::Result<Self> {
        for shard in &shards {
            shard.reserve_capacity_and_threads(shard.capacity().max(shard.size()) + room, 1)?;
        }
        Ok(Self { shards: Arc::new(Mutex::new(shards)), recent: HashMap::new() })
    }

    /// One shard after the other.
    pub(super) fn to_bytes(&self) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for shard in self.shards().iter() {
            let start = bytes.len();
            bytes.resize(start + shard.serialized_length(), 0);
            shard.save_to_buffer(&mut bytes[start..])?;
        }
        Ok(bytes)
    }

    pub(super) fn dimensions(&self) -> usize {
        self.shards()[0].dimensions()
    }

    pub(super) fn contains(&self, key: u64) -> bool {
        self.recent.contains_key(&key) || self.shards().iter().any(|shard| shard.contains(key))
    }

    /// How many vectors are listed, or linked and gone, if those that stand are `standing` in all.
    pub(super) fn drift(&self, standing: usize) -> usize {
        2 * self.recent.len() + self.shards().iter().map(usearch::Index::size).sum::<usize>() - standing
    }

    /// Only while it has no clones. It lists a zero vector, which usearch would call identical to another.
    pub(super) fn link(&mut self, key: u64, vector: Vec<f32>) -> anyhow::Result<()> {
        if is_zero(&vector) {
            self.list(key, vector);
            return Ok(());
        }
        let shards = self.shards();
        let shard =
            shards.iter().find(|shard| shard.size() < shard.capacity()).context("the graph is full")?;
        Ok(shard.add(key, &vector)?)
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
        let (mut found, shards) = (Vec::<(f32, u64)>::new(), self.shards());
        // Far more than a shard's fair share of the nearest.
        let each = count.min(3 * count / shards.len() + 12);
        for shard in shards.iter() {
            shard.change_expansion_search(
                LEAST_BREADTH.max(BREADTH / shards.len()).max(shard.size() / VECTORS_PER_BREADTH),
            );
            let linked = shard.filtered_search(vector, each, &wanted)?;
            found.extend(linked.distances.into_iter().zip(linked.keys));
        }
        drop(shards);
        let direction = unit_length(vector.to_vec());
        let recent = self.recent.iter().filter(|(key, theirs)| wanted(**key) && !is_zero(theirs));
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
        if let Some(shard) = self.shards().iter().find(|shard| shard.contains(key)) {
            shard.get(key, &mut vector)?;
        }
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

    fn shards(&self) -> MutexGuard<'_, Vec<usearch::Index>> {
        self.shards.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_zero(vector: &[f32]) -> bool {
    vector.iter().all(|&value| value == 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shard_is_saved_restored_and_searched() {
        let (count, at) = (VECTORS_PER_SHARD as u64 + 100, |key: u64| {
            vec![1.0, (key % 90) as f32 / 90.0, (key / 90) as f32 / 90.0]
        });
        let mut graph = Graph::new(3, count as usize).unwrap();
        (0..count).for_each(|key| graph.link(key, at(key)).unwrap());
        let graph = Graph::restore(&graph.to_bytes().unwrap()).unwrap();
        assert_eq!(graph.shards().len(), 2);
        assert_eq!(graph.drift(count as usize), 0);
        for key in [200, count - 200] {
            assert!(graph.nearest(&at(key), 5, |_| true).unwrap().contains(&key));
            assert!(!graph.nearest(&at(key), 5, |other| other != key).unwrap().contains(&key));
        }
    }
}
