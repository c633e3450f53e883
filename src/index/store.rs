//! The index on disk.
//!
//! Records are keyed by their content and never changed. A snapshot is published by writing its
//! manifest, one key, after everything that it names has been flushed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Context;
use half::f16;
use serde::{Deserialize, Serialize};

use super::page::{Digest, StoredPage};
use crate::storage::{Damaged, Format};

/// Raise the version, with a migration, when a stored type changes: postcard records no field names.
pub(super) const FORMAT: Format = Format {
    name: "index",
    version: 1,
    cache_bytes: 8 << 20,
    remedy: "delete that folder and run `footnote index`",
};
/// Under the size at which sled moves a record to a file of its own.
const GRAPH_PIECE_BYTES: usize = 96 * 1024;

pub(super) struct Store {
    database: sled::Db,
    folder: PathBuf,
    collection: String,
    pages: sled::Tree,
    vectors: sled::Tree,
    graph: sled::Tree,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub embedder: String,
    pub published: Option<SystemTime>,
    pub pages: Vec<Digest>,
    /// Not used. It and the last keep the layout of format 1.
    pub unused_digest: Digest,
    /// Vectors that are newer than this are only in the store.
    pub graph: Vec<Digest>,
    pub unused_count: usize,
}

impl Store {
    pub(super) fn open(database: &sled::Db, folder: &Path, collection: &str) -> anyhow::Result<Self> {
        let tree = |name| database.open_tree(format!("{collection}/{name}"));
        Ok(Self {
            pages: tree("pages")?,
            vectors: tree("vectors")?,
            graph: tree("graph")?,
            collection: collection.to_owned(),
            folder: folder.to_owned(),
            database: database.clone(),
        })
    }

    /// Reads all that can't be derived, so that damage is found now and not by every later reload.
    pub(super) fn verify(&self) -> anyhow::Result<()> {
        let manifest = self.manifest()?.unwrap_or_default();
        manifest.pages.iter().try_for_each(|page| read(&self.pages, page).map(drop))?;
        self.vectors.checksum()?;
        self.graph.checksum()?;
        Ok(())
    }

    pub(super) fn manifest(&self) -> anyhow::Result<Option<Manifest>> {
        let bytes = self.database.get(&self.collection)?;
        bytes
            .map(|bytes| postcard::from_bytes(&bytes).map_err(|_| Damaged))
            .transpose()
            .with_context(|| FORMAT.unreadable(&self.folder))
    }

    pub(super) fn pages(&self, manifest: &Manifest) -> anyhow::Result<Vec<Arc<StoredPage>>> {
        let page = |digest: &Digest| {
            anyhow::Ok(Arc::new(StoredPage::from_record(&read(&self.pages, digest)?, *digest)?))
        };
        manifest
            .pages
            .iter()
            .map(page)
            .collect::<Result<_, _>>()
            .with_context(|| FORMAT.unreadable(&self.folder))
    }

    pub(super) fn graph(&self, manifest: &Manifest) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(manifest.graph.len() * GRAPH_PIECE_BYTES);
        for digest in &manifest.graph {
            bytes.extend_from_slice(&read(&self.graph, digest)?);
        }
        Ok(bytes)
    }

    pub(super) fn save_graph(&self, bytes: &[u8]) -> anyhow::Result<Vec<Digest>> {
        let save = |piece: &[u8]| {
            let digest: Digest = blake3::hash(piece).into();
            if read(&self.graph, &digest).is_err() {
                self.graph.insert(digest, piece)?;
            }
            Ok(digest)
        };
        bytes.chunks(GRAPH_PIECE_BYTES).map(save).collect()
    }

    pub(super) fn has_vector(&self, key: u64) -> bool {
        self.vectors.contains_key(key.to_be_bytes()).unwrap_or(false)
    }

    pub(super) fn vector(&self, key: u64) -> anyhow::Result<Vec<f32>> {
        let bytes = self.vectors.get(key.to_be_bytes())?.context("a vector is missing")?;
        Ok(bytes.as_chunks().0.iter().map(|half| f16::from_le_bytes(*half).to_f32()).collect())
    }

    pub(super) fn save_vector(&self, key: u64, vector: &[f32]) -> anyhow::Result<()> {
        let bytes: Vec<u8> = vector.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect();
        Ok(self.vectors.insert(key.to_be_bytes(), bytes).map(drop)?)
    }

    pub(super) fn forget_vector(&self, key: u64) -> anyhow::Result<()> {
        Ok(self.vectors.remove(key.to_be_bytes()).map(drop)?)
    }

    pub(super) fn publish<'a>(
        &self,
        manifest: &Manifest,
        pages: impl Iterator<Item = &'a Arc<StoredPage>>,
    ) -> anyhow::Result<()> {
        let stored: HashSet<Digest> = self.manifest()?.unwrap_or_default().pages.into_iter().collect();
        for page in pages.filter(|page| !stored.contains(&page.digest)) {
            self.pages.insert(page.digest, page.to_record()?)?;
        }
        self.database.flush()?;
        self.database.insert(&self.collection, postcard::to_stdvec(manifest)?)?;
        self.database.flush()?;
        Ok(())
    }

    /// Forgets the pages that only `before` names, and these vectors.
    pub(super) fn forget(&self, before: &Manifest, now: &Manifest, vectors: &[u64]) -> anyhow::Result<()> {
        let standing: HashSet<&Digest> = now.pages.iter().collect();
        for page in before.pages.iter().filter(|page| !standing.contains(page)) {
            self.pages.remove(page)?;
        }
        vectors.iter().try_for_each(|&key| self.forget_vector(key))?;
        Ok(self.database.flush().map(drop)?)
    }

    /// Reads every key, and so also finds what a failed reload has left.
    pub(super) fn forget_all_but(&self, manifest: &Manifest, vectors: &HashSet<u64>) -> anyhow::Result<()> {
        for (tree, digests) in [(&self.pages, &manifest.pages), (&self.graph, &manifest.graph)] {
            let wanted: HashSet<&[u8]> = digests.iter().map(|digest| digest.as_slice()).collect();
            retain(tree, |key| wanted.contains(key))?;
        }
        retain(&self.vectors, |key| {
            key.try_into().is_ok_and(|key| vectors.contains(&u64::from_be_bytes(key)))
        })?;
        self.database.flush()?;
        Ok(())
    }

    #[cfg(test)]
    pub(super) fn damage_graph(&self) -> anyhow::Result<()> {
        let key = self.graph.first()?.context("there is no graph")?.0;
        self.graph.insert(key, "not a graph")?;
        Ok(self.database.flush().map(drop)?)
    }
}

pub(super) fn explain_failed_write(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(sled::Error::Io(cause)) => {
            anyhow::anyhow!("the index can't be written ({}); check that the disk has room", cause.kind())
        }
        _ => error,
    }
}

fn read(tree: &sled::Tree, digest: &Digest) -> anyhow::Result<sled::IVec> {
    Ok(tree.get(digest)?.filter(|bytes| blake3::hash(bytes) == *digest).ok_or(Damaged)?)
}

fn retain(tree: &sled::Tree, is_wanted: impl Fn(&[u8]) -> bool) -> sled::Result<()> {
    for key in tree.iter().keys() {
        let key = key?;
        if !is_wanted(&key) {
            tree.remove(key)?;
        }
    }
    Ok(())
}
