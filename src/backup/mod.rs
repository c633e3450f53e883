//! Copies the state to one file and back: each collection's index and calibration, and the ledger.

mod format;

use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use half::f16;
use serde::{Deserialize, Serialize};

use crate::confidence::Calibration;
use crate::config::Settings;
use crate::engine::Engine;
use crate::index::{self, StoredPage};
use crate::ledger::{self, Ledger};
use format::{Bytes, Writer};

/// A page, a vector or a calibration belongs to the last collection before it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Record {
    Collection { name: String },
    Page(Arc<StoredPage>),
    Vector { key: String, f16: Bytes },
    Calibration(String),
    Ledger { version: u32 },
    Entry { key: String, value: String },
    Key { file: String, bytes: Bytes },
}

/// What a backup holds, or what was restored from it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub collections: Vec<String>,
    pub pages: usize,
    pub ledger_records: Option<usize>,
    pub keys: usize,
}

/// The bytes of a backup. It blocks.
pub(crate) fn make(
    engines: &[Engine],
    ledger: Option<ledger::Contents>,
) -> anyhow::Result<(Vec<u8>, Summary)> {
    let (mut file, mut summary) = (Writer::start(Vec::new())?, Summary::default());
    for engine in engines {
        let (name, snapshot) = (engine.settings().collection().to_owned(), engine.indexed());
        // Restored, an empty index would replace one that answers.
        if snapshot.is_empty() {
            continue;
        }
        summary.collections.push(name.clone());
        summary.pages += snapshot.pages().len();
        file.add(&Record::Collection { name })?;
        snapshot.pages().try_for_each(|page| file.add(&Record::Page(page.clone())))?;
        for vector in snapshot.vectors() {
            let (key, vector) = vector?;
            let bytes = vector.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect();
            file.add(&Record::Vector { key: format!("{key:016x}"), f16: Bytes(bytes) })?;
        }
        let calibration = serde_json::to_string(&engine.calibration()?)?;
        if calibration != serde_json::to_string(&Calibration::default())? {
            file.add(&Record::Calibration(calibration))?;
        }
    }
    if let Some(ledger::Contents { version, records, keys }) = ledger {
        (summary.ledger_records, summary.keys) = (Some(records.len()), keys.len());
        file.add(&Record::Ledger { version })?;
        records.into_iter().try_for_each(|(key, value)| file.add(&Record::Entry { key, value }))?;
        keys.into_iter()
            .try_for_each(|(name, bytes)| file.add(&Record::Key { file: name, bytes: Bytes(bytes) }))?;
    }
    ensure!(
        summary.pages > 0 || summary.ledger_records.is_some(),
        "there is nothing to back up; check --state"
    );
    Ok((file.finish()?, summary))
}

#[derive(Default)]
struct Backup {
    collections: Vec<Collection>,
    ledger: Option<ledger::Contents>,
}

#[derive(Default)]
struct Collection {
    name: String,
    index: index::Contents,
    calibration: Option<Calibration>,
}

/// Nothing is changed unless the whole file is sound.
pub(crate) async fn restore(
    file: Vec<u8>,
    index_only: bool,
    settings: &Settings,
    engines: &[Engine],
) -> anyhow::Result<Summary> {
    let Backup { collections, ledger } = tokio::task::spawn_blocking(move || read(&file)).await??;
    let engine_for = |name: &str| engines.iter().find(|engine| engine.settings().collection() == name);
    let (wanted, unknown): (Vec<_>, Vec<_>) =
        collections.into_iter().partition(|found| engine_for(&found.name).is_some());
    let unknown = unknown.into_iter().map(|collection| collection.name).collect::<Vec<_>>().join(", ");
    if !unknown.is_empty() {
        ensure!(!wanted.is_empty(), "the config has none of its collections ({unknown}); check --config");
        tracing::warn!("left out, as the config does not have them: the collections {unknown}");
    }

    let mut summary = Summary::default();
    if let Some(ledger) = ledger.filter(|_| !index_only) {
        (summary.ledger_records, summary.keys) = (Some(ledger.records.len()), ledger.keys.len());
        let (state, keys) = (settings.state(), settings.keys());
        tokio::task::spawn_blocking(move || Ledger::import(ledger, &state, &keys)).await??;
    }
    for Collection { name, index, calibration } in wanted {
        let Some(engine) = engine_for(&name) else { continue };
        summary.pages += index.pages.len();
        engine
            .restore_index(index)
            .await
            .with_context(|| format!("the index of the collection {name} was left as it was"))?;
        calibration.iter().try_for_each(|calibration| engine.adopt_calibration(calibration))?;
        summary.collections.push(name);
    }
    Ok(summary)
}

fn read(file: &[u8]) -> anyhow::Result<Backup> {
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
