//! What the lines of a backup hold.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use half::f16;
use serde::{Deserialize, Serialize};

use super::format::{self, Bytes, Writer};
use crate::confidence::Calibration;
use crate::index::{self, Snapshot, StoredPage};
use crate::ledger;

/// A page, a vector or a calibration belongs to the last collection before it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Record {
    Collection { name: String },
    Page(Arc<StoredPage>),
    Vector { key: String, f16: Bytes },
    Calibration(String),
    Ledger { version: u32 },
    Entry { key: String, value: String },
    Key { file: String, bytes: Bytes },
}

#[derive(Default)]
pub(super) struct Backup {
    pub collections: Vec<Collection>,
    pub ledger: Option<ledger::Contents>,
}

#[derive(Default)]
pub(super) struct Collection {
    pub name: String,
    pub index: index::Contents,
    pub calibration: Option<Calibration>,
}

pub(super) fn write_snapshot(
    file: &mut Writer<impl Write>,
    name: &str,
    snapshot: &Snapshot,
) -> anyhow::Result<()> {
    file.add(&Record::Collection { name: name.to_owned() })?;
    snapshot.pages().try_for_each(|page| file.add(&Record::Page(page.clone())))?;
    for vector in snapshot.vectors() {
        let (key, vector) = vector?;
        let bytes = vector.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect();
        file.add(&Record::Vector { key: format!("{key:016x}"), f16: Bytes(bytes) })?;
    }
    Ok(())
}

pub(super) fn read(file: &[u8]) -> anyhow::Result<Backup> {
    let mut backup = Backup::default();
    for record in format::read(file)? {
        match (record, backup.collections.last_mut(), &mut backup.ledger) {
            (Record::Collection { name }, ..) => {
                backup.collections.push(Collection { name, ..Collection::default() })
            }
            (Record::Page(page), Some(collection), _) => collection.index.pages.extend(Arc::into_inner(page)),
            (Record::Vector { key, f16: Bytes(bytes) }, Some(collection), _) => {
                let vector: Vec<f32> =
                    bytes.as_chunks().0.iter().map(|half| f16::from_le_bytes(*half).to_f32()).collect();
                ensure!(
                    !vector.is_empty() && vector.iter().all(|value| value.is_finite()),
                    "a vector in it is damaged"
                );
                collection
                    .index
                    .vectors
                    .push((u64::from_str_radix(&key, 16).context("a vector's key is damaged")?, vector));
            }
            (Record::Calibration(json), Some(collection), _) => {
                collection.calibration = Some(Calibration::from_json(&json)?)
            }
            (Record::Ledger { version }, _, ledger @ None) => {
                *ledger = Some(ledger::Contents { version, ..Default::default() })
            }
            (Record::Entry { key, value }, _, Some(ledger)) => ledger.records.push((key, value)),
            (Record::Key { file, bytes }, _, Some(ledger)) => ledger.keys.push((file, bytes.0)),
            _ => bail!("its records are out of order"),
        }
    }
    Ok(backup)
}
