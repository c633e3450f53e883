//! Embeds a snapshot's entries, and links their vectors into its graph.

use std::sync::Arc;

use anyhow::ensure;

use super::entries::Entry;
use super::graph::Graph;
use super::page::StoredPage;
use super::store::Store;
use crate::Error;
use crate::models::{Embedding, Refused, TRAFFIC};
use crate::progress::Progress;

/// Small enough that a question waits for the cores only briefly, and that a crash loses little.
pub(super) const EMBEDDING_BATCH: usize = 32;
/// When more than one vector in this many is not linked, or is linked and gone, the graph is built again.
const REBUILT_FROM: usize = 5;

/// Vectors are stored as they come, so interrupted work resumes where it stopped.
pub(super) fn embed_missing(
    store: &Store,
    pages: &[Arc<StoredPage>],
    mut new: Vec<&Entry>,
    embedding: &Embedding,
) -> anyhow::Result<usize> {
    // Out of order, the store would read a page from the disk for nearly every key.
    new.sort_unstable_by_key(|entry| entry.key);
    new.retain(|entry| !store.has_vector(entry.key));
    let embed = |batch: &[&Entry]| {
        let texts: Vec<_> = batch.iter().map(|entry| entry.text(pages)).collect();
        let mut vectors = batch.iter().zip(embedding.documents(&texts)?);
        vectors.try_for_each(|(entry, vector)| store.save_vector(entry.key, &vector))
    };
    let mut progress = Progress::items("embedding passages", new.len());
    for batch in new.chunks(EMBEDDING_BATCH) {
        TRAFFIC.give_way();
        if let Err(error) = embed(batch) {
            ensure!(error.is::<Refused>(), error);
            for entry in batch {
                let page = &pages[entry.places[0].page].path;
                embed(&[entry]).map_err(|error| {
                    Error::ServerFailed(format!(
                        "the page {page} can't be embedded, so mend or `exclude` it: {error}"
                    ))
                })?;
            }
        }
        progress.advance(batch.len());
    }
    Ok(new.len())
}

/// `graph` with the vectors of the `new` entries and without those that are `gone`, unless that is too great a change.
pub(super) fn extend_graph(
    store: &Store,
    graph: &Graph,
    new: &[&Entry],
    gone: &[u64],
    standing: usize,
) -> anyhow::Result<Option<Graph>> {
    if new.len() * REBUILT_FROM > standing {
        return Ok(None);
    }
    let mut graph = graph.clone();
    gone.iter().for_each(|&key| graph.forget(key));
    list_missing(store, &mut graph, new.iter().copied())?;
    Ok((graph.drift(standing) * REBUILT_FROM <= standing).then_some(graph))
}

pub(super) fn list_missing<'a>(
    store: &Store,
    graph: &mut Graph,
    entries: impl Iterator<Item = &'a Entry>,
) -> anyhow::Result<()> {
    for key in entries.map(|entry| entry.key) {
        if !graph.contains(key) {
            graph.list(key, vector_for(graph, store, key)?);
        }
    }
    Ok(())
}

pub(super) fn build_graph(store: &Store, entries: &[Entry]) -> anyhow::Result<Graph> {
    let mut keys: Vec<u64> = entries.iter().map(|entry| entry.key).collect();
    keys.sort_unstable();
    let mut graph = Graph::new(store.vector(entries[0].key)?.len(), keys.len())?;
    let mut progress = Progress::items("linking passages", keys.len());
    for key in keys {
        graph.link(key, vector_for(&graph, store, key)?)?;
        progress.advance(1);
    }
    Ok(graph)
}

fn vector_for(graph: &Graph, store: &Store, key: u64) -> anyhow::Result<Vec<f32>> {
    let vector = store.vector(key)?;
    if vector.len() != graph.dimensions() {
        // Kept, a vector of the wrong size would fail every later reload too.
        store.forget_vector(key)?;
    }
    ensure!(vector.len() == graph.dimensions(), graph.mismatch(&vector));
    Ok(vector)
}
