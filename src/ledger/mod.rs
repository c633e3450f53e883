//! What was asked and answered, the votes and the reviews. Unlike the index, it can't be rebuilt.
//!
//! Every key is text and every value is JSON, so the whole can be exported without knowing its types.

mod erasure;
mod keys;
mod records;
mod transfer;

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, ensure};
use serde::de::DeserializeOwned;

use crate::storage::Format;
pub(crate) use erasure::Erased;
pub(crate) use keys::Person;
use keys::{Keys, Sealed};
pub(crate) use records::*;
pub(crate) use transfer::Contents;

/// Most records are never read again, and the system caches the file anyway.
const FORMAT: Format =
    Format { name: "ledger", version: 1, cache_bytes: 1 << 20, remedy: "restore it from a backup" };
/// Its value tells whether a folder of keys is this ledger's.
const KEY_CHECK: &str = "key-check";

pub(crate) struct Ledger {
    database: sled::Db,
    keys: Keys,
    /// Held from reading a record to writing it back. Readers don't need it.
    changing: Mutex<()>,
}

impl Ledger {
    pub(crate) fn exists_in(state: &Path) -> bool {
        FORMAT.folder(state).exists()
    }

    pub(crate) fn check_format(state: &Path) -> anyhow::Result<()> {
        FORMAT.check_version(state)
    }

    pub(crate) fn open(state: &Path, keys_folder: &Path) -> anyhow::Result<Self> {
        let database = FORMAT.open(state)?;
        let expected: Option<String> = database.get(KEY_CHECK)?.map(|bytes| parse(&bytes)).transpose()?;
        let wrong_keys = || {
            format!(
                "{} does not hold the keys of the ledger in {}; restore that folder or set `privacy.keys`, \
                 or delete the ledger to start without its questions, votes and staff answers",
                keys_folder.display(),
                FORMAT.folder(state).display()
            )
        };
        ensure!(expected.is_none() || Keys::exist_in(keys_folder), wrong_keys());
        let keys = Keys::open(keys_folder)?;
        let check = keys.ledger.name_for(KEY_CHECK).to_string();
        ensure!(expected.is_none_or(|expected| expected == check), wrong_keys());
        database.insert(KEY_CHECK, serde_json::to_vec(&check)?)?;
        Ok(Self { database, keys, changing: Mutex::new(()) })
    }

    /// Applies all that `make` asks for or none of it, and returns once that is on disk.
    pub(crate) fn change<T, E: From<anyhow::Error>>(
        &self,
        make: impl FnOnce(&mut Change) -> Result<T, E>,
    ) -> Result<T, E> {
        let unwritable = "the ledger can't be written; check that the disk has room";
        let changing = self.changing.lock().unwrap_or_else(PoisonError::into_inner);
        let mut change = Change { ledger: self, batch: sled::Batch::default() };
        let made = make(&mut change)?;
        self.database.apply_batch(change.batch).context(unwritable)?;
        drop(changing);
        self.database.flush().context(unwritable)?;
        Ok(made)
    }

    pub(crate) fn exchange(&self, id: Id) -> anyhow::Result<Option<Exchange>> {
        self.get(id)
    }

    /// Oldest first, of every guild.
    pub(crate) fn exchanges_since(&self, time: SystemTime) -> impl Records<Exchange> {
        let key = |id: &str| format!("{}/{id}", Exchange::KIND);
        values(self.database.range(key(&Id::first_at(time).to_string())..key("~")))
    }

    /// The exchanges that have a ruling or a vote that counts, newest first.
    pub(crate) fn judged(&self, scope: &Scope) -> impl Iterator<Item = anyhow::Result<Exchange>> {
        let ids = values::<Id>(self.database.scan_prefix(format!("judged/{scope}/")));
        ids.rev().filter_map(|id| id.and_then(|id| self.exchange(id)).transpose())
    }

    /// `None` once the asker's key is gone.
    pub(crate) fn transcript(&self, exchange: &Exchange) -> anyhow::Result<Option<Transcript>> {
        self.keys.of(&exchange.asker).map(|key| key.open(exchange.id, &exchange.transcript)).transpose()
    }

    pub(crate) fn staff_answer(&self, scope: &Scope, id: Id) -> anyhow::Result<Option<StaffAnswer>> {
        self.get(format_args!("{scope}/{id}"))
    }

    /// Oldest first.
    pub(crate) fn staff_answers(&self, scope: &Scope) -> impl Records<StaffAnswer> {
        self.below(&format!("{scope}/"))
    }

    pub(crate) fn entry(&self, answer: &StaffAnswer) -> anyhow::Result<Entry> {
        self.keys.ledger.open(answer.id, &answer.entry)
    }

    pub(crate) fn review(&self, guild: u64, id: Id) -> anyhow::Result<Option<Review>> {
        self.get(format_args!("{guild}/{id}"))
    }

    /// Oldest first.
    pub(crate) fn reviews(&self, guild: u64) -> impl Records<Review> {
        self.below(&format!("{guild}/"))
    }

    pub(crate) fn guild(&self, id: u64) -> anyhow::Result<Guild> {
        Ok(self.get(id)?.unwrap_or(Guild { id, ..Guild::default() }))
    }

    pub(crate) fn thread(&self, channel: u64) -> anyhow::Result<Option<Thread>> {
        self.get(channel)
    }

    pub(crate) fn spending(&self, scope: &Scope, day: u64) -> anyhow::Result<Spending> {
        let stored = self.get::<Spending>(scope)?.filter(|spending| spending.day == day);
        Ok(stored.unwrap_or_else(|| Spending { scope: scope.clone(), day, calls: 0 }))
    }

    pub(crate) fn baseline(&self, collection: &str) -> anyhow::Result<Option<Baseline>> {
        self.get(collection)
    }

    /// Every record of one kind, of every guild.
    pub(crate) fn all<R: Record>(&self) -> impl Records<R> {
        self.below("")
    }

    fn get<R: Record>(&self, name: impl std::fmt::Display) -> anyhow::Result<Option<R>> {
        self.database.get(format!("{}/{name}", R::KIND))?.map(|bytes| parse(&bytes)).transpose()
    }

    fn below<R: Record>(&self, prefix: &str) -> impl Records<R> + use<R> {
        values(self.database.scan_prefix(format!("{}/{prefix}", R::KIND)))
    }
}

/// Records, read one at a time in the order of their keys.
pub(crate) trait Records<R>: DoubleEndedIterator<Item = anyhow::Result<R>> {}

impl<R, I: DoubleEndedIterator<Item = anyhow::Result<R>>> Records<R> for I {}

fn values<T: DeserializeOwned>(found: sled::Iter) -> impl Records<T> {
    found.values().map(|bytes| parse(&bytes?))
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> anyhow::Result<T> {
    serde_json::from_slice(bytes).context("a record in the ledger is damaged")
}

/// Writes that take effect together. Until they do, reading the ledger gives what it held before.
pub(crate) struct Change<'a> {
    ledger: &'a Ledger,
    batch: sled::Batch,
}

impl Change<'_> {
    pub(crate) fn put<R: Record>(&mut self, record: &R) -> anyhow::Result<()> {
        self.batch.insert(format!("{}/{}", R::KIND, record.name()).into_bytes(), serde_json::to_vec(record)?);
        if let Some(listing) = record.listing() {
            self.batch.insert(listing.into_bytes(), serde_json::to_vec(&record.name())?);
        }
        Ok(())
    }

    pub(crate) fn remove<R: Record>(&mut self, record: &R) {
        self.batch.remove(format!("{}/{}", R::KIND, record.name()).into_bytes());
        if let Some(listing) = record.listing() {
            self.batch.remove(listing.into_bytes());
        }
    }

    /// Gives the user a key if they have none.
    pub(crate) fn person(&mut self, user: u64) -> anyhow::Result<Person> {
        self.ledger.keys.find_or_create(user)
    }

    /// A public exchange that was answered from the documents, not yet stored.
    pub(crate) fn new_exchange(
        &mut self,
        id: Id,
        scope: Scope,
        measures: Measures,
        transcript: &Transcript,
    ) -> anyhow::Result<Exchange> {
        let mut exchange = Exchange {
            id,
            scope,
            asker: self.person(transcript.asker_id)?,
            private: false,
            replied: Replied::FromDocuments,
            measures,
            staff_answer: None,
            votes: Default::default(),
            referred: false,
            ruling: None,
            transcript: Sealed::default(),
        };
        self.set_transcript(&mut exchange, transcript)?;
        Ok(exchange)
    }

    pub(crate) fn set_transcript(
        &self,
        exchange: &mut Exchange,
        transcript: &Transcript,
    ) -> anyhow::Result<()> {
        let key = self.ledger.keys.of(&exchange.asker).context("the asker's key is gone")?;
        exchange.transcript = key.seal(exchange.id, transcript)?;
        Ok(())
    }

    pub(crate) fn put_staff_answer(&mut self, id: Id, scope: Scope, entry: &Entry) -> anyhow::Result<()> {
        self.put(&StaffAnswer { id, scope, entry: self.ledger.keys.ledger.seal(id, entry)? })
    }
}

#[cfg(test)]
pub(crate) mod tests;
