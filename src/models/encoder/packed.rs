//! Keeps a model's quantised layers in a file, so that a later start maps them instead of making them.
//!
//! The file is the slabs, each padded to whole cache lines, then the rest of the layers in postcard, then
//! where that rest starts and a checksum. It is only a cache: one that doesn't fit is made again.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use memmap2::Mmap;

use super::layer::Layer;

/// Raise it when the layers' fields, or how they are worked out, change within a release.
const LAYOUT: u32 = 2;
const ALIGNMENT: usize = 64;
const MADE_FROM: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

pub(super) struct Pack {
    file: PathBuf,
    /// Changes with the model's files and with this program.
    source: String,
}

impl Pack {
    /// Each model has one file in `cache`, so an outdated one is replaced and not left behind.
    pub(super) fn of(model: &Path, cache: &Path) -> anyhow::Result<Self> {
        let name = blake3::hash(model.canonicalize()?.as_os_str().as_encoded_bytes()).to_hex();
        let mut source = format!("{} {LAYOUT} {}", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH);
        for file in MADE_FROM {
            let metadata = model.join(file).metadata()?;
            source += &format!(" {} {:?}", metadata.len(), metadata.modified()?);
        }
        Ok(Self { file: cache.join(&name[..32]), source })
    }

    pub(super) fn read(&self) -> anyhow::Result<Vec<Layer>> {
        // SAFETY: the file is renamed into place whole, and never written after that.
        let map = Arc::new(unsafe { Mmap::map(&File::open(&self.file)?)? });
        let (checked, checksum) = map.split_last_chunk().context("it is cut short")?;
        ensure!(crc32fast::hash(checked) == u32::from_le_bytes(*checksum), "it is damaged");
        let (body, slab_bytes) = checked.split_last_chunk().context("it is cut short")?;
        let (slabs, rest) =
            body.split_at_checked(u64::from_le_bytes(*slab_bytes) as usize).context("it is cut short")?;
        let (source, rest): (&str, _) = postcard::take_from_bytes(rest)?;
        ensure!(source == self.source, "it is outdated");
        let (mut layers, mut start): (Vec<Layer>, usize) = (postcard::from_bytes(rest)?, 0);
        for slab in layers.iter_mut().flat_map(Layer::slabs) {
            slab.place = Some((map.clone(), start..start + slab.length));
            start += slab.length.next_multiple_of(ALIGNMENT);
        }
        ensure!(start == slabs.len(), "its parts don't add up");
        Ok(layers)
    }

    pub(super) fn write(&self, layers: &mut [Layer]) -> anyhow::Result<()> {
        let folder = self.file.parent().context("it has no folder")?;
        std::fs::create_dir_all(folder)?;
        let (mut file, mut checksum) = (tempfile::NamedTempFile::new_in(folder)?, crc32fast::Hasher::new());
        let mut put = |bytes: &[u8]| {
            checksum.update(bytes);
            file.write_all(bytes)
        };
        let mut slab_bytes = 0;
        for slab in layers.iter_mut().flat_map(Layer::slabs) {
            let padded = slab.length.next_multiple_of(ALIGNMENT);
            put(slab.items())?;
            put(&[0; ALIGNMENT][..padded - slab.length])?;
            slab_bytes += padded as u64;
        }
        put(&postcard::to_stdvec(&(&self.source, &*layers))?)?;
        put(&slab_bytes.to_le_bytes())?;
        file.write_all(&checksum.finalize().to_le_bytes())?;
        // Not synced: what a power cut leaves of it fails the checksum.
        file.persist(&self.file)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests;
