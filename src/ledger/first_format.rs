//! Reads format 1, which the first release kept in sled and wrote to its backups.

use std::collections::{BTreeMap, HashSet};
use std::time::SystemTime;

use anyhow::Context;
use regex::bytes::Regex;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::cipher::Person;
use super::folder::Folder;
use super::id::Id;
use super::keys::Keys;
use super::records::{Exchange, Guild, KeyHolder, SealedTranscript};
use super::tables::Record;
use crate::storage::copy_folder;

/// Each key with its JSON.
pub(super) type Entries = Vec<(String, String)>;

/// It blocks. sled writes even to open, and drops what follows damage, so it gets only a copy.
pub(super) fn read_sled(folder: &Folder) -> anyhow::Result<Entries> {
    let scratch = tempfile::tempdir()?;
    copy_folder(&folder.0, scratch.path())
        .with_context(|| format!("{} can't be copied", folder.0.display()))?;
    let read = || -> anyhow::Result<Entries> {
        let entry = |found: sled::Result<(sled::IVec, sled::IVec)>| {
            let (key, value) = found?;
            Ok((String::from_utf8(key.to_vec())?, String::from_utf8(value.to_vec())?))
        };
        sled::open(scratch.path())?.iter().map(entry).collect()
    };
    // sled panics on some damage.
    let entries = std::panic::catch_unwind(read).unwrap_or_else(|_| Err(anyhow::anyhow!("sled fails on it")));
    entries.map_err(|error| {
        folder.location().damaged(format!("the first release's can't be read: {error:#}")).into()
    })
}

/// How many records stand in sled's file in a later state than among its `entries`, or only there. sled itself
/// drops all that follows damage without a word. It blocks.
pub(super) fn lost_records(
    folder: &Folder,
    entries: &Entries,
    keys: Option<&Keys>,
    cutoff: SystemTime,
) -> anyhow::Result<usize> {
    let Some(keys) = keys else { return Ok(0) };
    let (people, file) = (keys.inventory()?.people, std::fs::read(folder.sled_file())?);
    let exchanges = entries.iter().filter_map(|(_, json)| serde_json::from_str::<Exchange>(json).ok());
    let read: BTreeMap<Id, Exchange> = exchanges.map(|exchange| (exchange.id, exchange)).collect();
    // The file also holds what was erased or has expired.
    let oldest = read.keys().next().copied().max(Some(Id::first_at(cutoff)));
    let is_lost = |written: &Exchange| match read.get(&written.id) {
        None => Some(written.id) >= oldest && people.contains(&written.asker),
        Some(read) => {
            (written.ruling.is_some() && read.ruling.is_none())
                || (written.referred && !read.referred)
                || written.votes.keys().any(|voter| people.contains(voter) && !read.votes.contains_key(voter))
        }
    };
    let mut lost = HashSet::new();
    for opening in Regex::new(r#"\{"id":"#)?.find_iter(&file) {
        let json = || serde_json::Deserializer::from_slice(&file[opening.start()..]);
        if let Ok(exchange) = Exchange::deserialize(&mut json()) {
            lost.extend(is_lost(&exchange).then(|| format!("exchange/{}", exchange.id)));
        } else if let Ok(guild) = Guild::deserialize(&mut json()) {
            lost.extend(
                Some(format!("guild/{}", guild.id))
                    .filter(|key| entries.iter().all(|(other, _)| other != key)),
            );
        }
    }
    Ok(lost.len())
}

/// The same as format 2, where a transcript is a record of its own and so is each holder of a key.
pub(super) fn upgraded(entries: Entries) -> anyhow::Result<Entries> {
    let (mut upgraded, mut holders) = (Entries::new(), BTreeMap::<Person, Id>::new());
    for (key, value) in entries.into_iter().filter(|(key, _)| !key.starts_with("judged/")) {
        if !key.starts_with("exchange/") {
            upgraded.push((key, value));
            continue;
        }
        let mut split = || {
            let exchange: Exchange = serde_json::from_str(&value)?;
            for person in exchange.votes.into_keys().chain([exchange.asker]) {
                holders
                    .entry(person)
                    .and_modify(|latest| *latest = exchange.id.max(*latest))
                    .or_insert(exchange.id);
            }
            let mut fields: BTreeMap<&str, &RawValue> = serde_json::from_str(&value)?;
            fields.remove("transcript");
            let transcript: SealedTranscript = serde_json::from_str(&value)?;
            upgraded.extend([(key.clone(), serde_json::to_string(&fields)?), entry(&transcript)?]);
            anyhow::Ok(())
        };
        split().with_context(|| format!("the record {key:?} is damaged"))?;
    }
    for (person, latest) in holders {
        upgraded.push(entry(&KeyHolder { person, latest })?);
    }
    Ok(upgraded)
}

fn entry<R: Record>(record: &R) -> anyhow::Result<(String, String)> {
    Ok((format!("{}/{}", R::TABLE.kind, record.cells()[0]), serde_json::to_string(record)?))
}
