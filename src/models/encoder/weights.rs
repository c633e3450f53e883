//! Reads tensors from a mapped safetensors file.

use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use half::{bf16, f16};
use memmap2::Mmap;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

/// Checkpoints with a head keep the encoder's tensors under the architecture's name.
const PREFIXES: [&str; 4] = ["", "bert.", "roberta.", "deberta."];

pub(super) struct Weights {
    map: Arc<Mmap>,
    data_start: usize,
    metadata: Metadata,
}

/// A tensor left in the file, so that a large embedding table costs only the rows that are read.
pub(super) struct Table {
    map: Arc<Mmap>,
    bytes: Range<usize>,
    dtype: Dtype,
    pub rows: usize,
    pub columns: usize,
}

impl Weights {
    pub(super) fn open(path: &Path) -> anyhow::Result<Self> {
        let file = File::open(path).context("it has no readable model.safetensors")?;
        // SAFETY: downloads are renamed into place whole, and a model is never written after that.
        let map = unsafe { Mmap::map(&file)? };
        let (header_bytes, metadata) =
            SafeTensors::read_metadata(&map).context("its model.safetensors is damaged")?;
        Ok(Self { map: Arc::new(map), data_start: size_of::<u64>() + header_bytes, metadata })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.info(name).is_some()
    }

    /// The tensor of that name, whose last dimension must be `columns`.
    pub(super) fn table(&self, name: &str, columns: usize) -> anyhow::Result<Table> {
        let info = self.info(name).with_context(|| format!("it has no tensor {name}"))?;
        ensure!(matches!(info.dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16), "{name} does not hold floats");
        let rows = info.shape.iter().rev().skip(1).product();
        ensure!(
            info.shape.last() == Some(&columns) && rows > 0,
            "{name} has the shape {:?}, which config.json does not describe",
            info.shape
        );
        let (start, end) = info.data_offsets;
        Ok(Table {
            map: self.map.clone(),
            bytes: self.data_start + start..self.data_start + end,
            dtype: info.dtype,
            rows,
            columns,
        })
    }

    pub(super) fn vector(&self, name: &str, length: usize) -> anyhow::Result<Vec<f32>> {
        Ok(self.table(name, length)?.row(0))
    }

    fn info(&self, name: &str) -> Option<&safetensors::tensor::TensorInfo> {
        // Early BERT checkpoints call a norm's weight and bias gamma and beta.
        let early =
            name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
        PREFIXES.iter().find_map(|prefix| {
            [name, &early].iter().find_map(|name| self.metadata.info(&format!("{prefix}{name}")))
        })
    }
}

impl Table {
    pub(super) fn row(&self, row: usize) -> Vec<f32> {
        let mut values = vec![0.0; self.columns];
        self.add_row(row, &mut values);
        values
    }

    pub(super) fn to_vec(&self) -> Vec<f32> {
        (0..self.rows).flat_map(|row| self.row(row)).collect()
    }

    pub(super) fn add_row(&self, row: usize, sums: &mut [f32]) {
        fn add<const WIDTH: usize>(bytes: &[u8], sums: &mut [f32], read: impl Fn([u8; WIDTH]) -> f32) {
            for (sum, value) in sums.iter_mut().zip(bytes.as_chunks().0) {
                *sum += read(*value);
            }
        }
        let row_bytes = self.bytes.len() / self.rows;
        let bytes = &self.map[self.bytes.clone()][row * row_bytes..][..row_bytes];
        match self.dtype {
            Dtype::F16 => add(bytes, sums, |value| f16::from_le_bytes(value).to_f32_const()),
            Dtype::BF16 => add(bytes, sums, |value| bf16::from_le_bytes(value).to_f32()),
            _ => add(bytes, sums, f32::from_le_bytes),
        }
    }
}
