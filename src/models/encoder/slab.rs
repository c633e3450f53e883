//! The memory that a quantised weight is in.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Context;
use bytemuck::Pod;
use memmap2::{Mmap, MmapMut};
use serde::{Deserialize, Serialize};

/// A large array that is never changed, in memory of its own or in a mapped file.
#[derive(Serialize, Deserialize)]
pub(super) struct Slab {
    pub length: usize,
    #[serde(skip)]
    pub place: Option<(Arc<Mmap>, Range<usize>)>,
}

impl Slab {
    /// `fill` gets `count` zeros. There must be at least one.
    pub(super) fn new<T: Pod, R>(
        count: usize,
        fill: impl FnOnce(&mut [T]) -> R,
    ) -> anyhow::Result<(Self, R)> {
        let length = count * size_of::<T>();
        let mut memory = MmapMut::map_anon(length).context("there is not enough memory for it")?;
        let result = fill(bytemuck::cast_slice_mut(&mut memory));
        Ok((Self { length, place: Some((Arc::new(memory.make_read_only()?), 0..length)) }, result))
    }

    pub(super) fn items<T: Pod>(&self) -> &[T] {
        self.place.as_ref().map_or(&[], |(map, bytes)| bytemuck::cast_slice(&map[bytes.clone()]))
    }
}
