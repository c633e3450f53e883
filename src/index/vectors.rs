//! Embeds a snapshot's entries, and links their vectors into its graph.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::ensure;

use super::entries::Entry;
use super::graph::Graph;
use super::page::StoredPage;
use super::snapshot::Snapshot;
use super::store::Store;
use crate::models::{Embedding, TRAFFIC};
use crate::progress::Progress;

/// Small enough that a question waits for the cores only briefly, and that a crash loses little.
const EMBEDDING_BATCH: usize = 32;

/// Vectors are stored as they come, so interrupted work resumes where it stopped.
pub(super) fn embed_missing(
    store: &Store,
    pages: &[Arc<StoredPage>],
    entries: &[Entry],
    embedding: &Embedding,
) -> anyhow::Result<usize> {
    let missing: Vec<_> = entries.iter().filter(|entry| !store.has_vector(entry.key)).collect();
    let mut progress = Progress::items("embedding passages", missing.len());
    for batch in missing.chunks(EMBEDDING_BATCH) {
        TRAFFIC.give_way();
        let texts: Vec<_> = batch.iter().map(|entry| entry.text(pages)).collect();
        for (entry, vector) in batch.iter().zip(embedding.documents(&texts)?) {
            store.save_vector(entry.key, &vector)?;
        }
        progress.advance(batch.len());
    }
    Ok(missing.len())
}

/// The graph for `entries`, and how many keys have been removed from it since it was built.
pub(super) fn next_graph(
    store: &Store,
    previous: &Snapshot,
    entries: &[Entry],
) -> anyhow::Result<(Option<Graph>, usize)> {
    let keys: HashSet<u64> = entries.iter().map(|entry| entry.key).collect();
    let gone: Vec<u64> = previous.keys().filter(|key| !keys.contains(key)).collect();
    let removals = previous.manifest.removals + gone.len();
    match &previous.graph {
        _ if entries.is_empty() => Ok((None, 0)),
        // Reused slots keep their old links, so recall decays as removals add up.
        Some(graph) if removals * 5 <= entries.len() => {
            let mut graph = Graph::restore(&graph.to_bytes()?)?;
            gone.iter().try_for_each(|&key| graph.remove(key))?;
            add_vectors(store, &mut graph, entries)?;
            Ok((Some(graph), removals))
        }
        _ => Ok((Some(build_graph(store, entries)?), 0)),
    }
}

pub(super) fn build_graph(store: &Store, entries: &[Entry]) -> anyhow::Result<Graph> {
    let mut graph = Graph::new(store.vector(entries[0].key)?.len())?;
    add_vectors(store, &mut graph, entries)?;
    Ok(graph)
}

fn add_vectors(store: &Store, graph: &mut Graph, entries: &[Entry]) -> anyhow::Result<()> {
    let missing: Vec<u64> =
        entries.iter().map(|entry| entry.key).filter(|&key| !graph.contains(key)).collect();
    let mut progress = Progress::items("linking passages", missing.len());
    graph.reserve(missing.len())?;
    for key in missing {
        let vector = store.vector(key)?;
        if vector.len() != graph.dimensions() {
            // Kept, a vector of the wrong size would fail every later reload too.
            store.forget_vector(key)?;
        }
        ensure!(vector.len() == graph.dimensions(), graph.mismatch(&vector));
        graph.add(key, &vector)?;
        progress.advance(1);
    }
    Ok(())
}
