//! Writes that take effect together, and are on disk once they are committed.

use std::ops::{Deref, DerefMut};
use std::time::SystemTime;

use anyhow::Context;
use tokio::sync::MutexGuard;

use super::borrowed::threads_among;
use super::cipher::{Person, Sealed};
use super::database::{Value, text};
use super::id::{Id, milliseconds};
use super::location::Location;
use super::reader::Reader;
use super::records::*;
use super::rows::Totals;
use super::tables::{Record, Row, Table};

/// It reads its own writes.
pub(crate) struct Change<'a> {
    reader: Reader<'a>,
    added: Totals,
    sound: MutexGuard<'a, Option<Stamp>>,
    began_sound: bool,
}

/// The size and time of SQLite's file, which show that something else has written to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp(Option<(u64, SystemTime)>);

impl Stamp {
    pub(super) fn of(location: &Location) -> Self {
        let file = location.file().and_then(|file| file.metadata().ok());
        Self(file.and_then(|file| Some((file.len(), file.modified().ok()?))))
    }
}

impl<'a> Change<'a> {
    pub(super) fn new(reader: Reader<'a>, sound: MutexGuard<'a, Option<Stamp>>) -> Self {
        let began_sound = *sound == Some(Stamp::of(&reader.sql.database.location));
        Self { reader, added: Totals::default(), sound, began_sound }
    }

    pub(crate) async fn put<R: Record>(&mut self, record: &R) -> anyhow::Result<()> {
        self.remove(record).await?;
        Ok(self.reader.sql.insert(&[Row::of(record)?], &mut self.added).await?)
    }

    pub(crate) async fn remove<R: Record>(&mut self, record: &R) -> anyhow::Result<()> {
        self.remove_where(R::TABLE, "id = $1", &record.cells()[0]).await.map(drop)
    }

    /// The pseudonym of a user who takes part in `exchange`, by a request that `arrived` then. They get a key if
    /// they have none. `None` if they have asked to be forgotten since.
    pub(crate) async fn person(
        &mut self,
        user: u64,
        exchange: Id,
        arrived: SystemTime,
    ) -> anyhow::Result<Option<Person>> {
        let values = [text(self.keys.name_of(user)), Value::Integer(milliseconds(arrived))];
        if !self
            .sql
            .run("SELECT 1 FROM erasures WHERE name = $1 AND requested >= $2", values)
            .await?
            .is_empty()
        {
            return Ok(None);
        }
        let person = self.with_keys(move |keys| keys.find_or_create(user, exchange.time())).await?;
        if self.get::<KeyHolder>(&person).await?.is_none_or(|holder| holder.latest < exchange) {
            self.put(&KeyHolder { person: person.clone(), latest: exchange }).await?;
        }
        Ok(Some(person))
    }

    pub(crate) async fn put_exchange(
        &mut self,
        exchange: &Exchange,
        transcript: &Transcript,
    ) -> anyhow::Result<()> {
        let asker = exchange.asker.clone();
        let key = self.with_keys(move |keys| keys.of(&asker)).await?.context("the asker's key is gone")?;
        let (id, mut own, mut borrowed) = (exchange.id, transcript.clone(), None);
        let citations =
            transcript.tried.iter().chain([&transcript.answer]).flat_map(|answer| &answer.citations);
        let threads = threads_among(citations.map(|cited| &cited.page));
        if !threads.is_empty() {
            // Under the asker's key as well, since an answer tells of its question.
            let answers = key.seal(id, &(std::mem::take(&mut own.answer), std::mem::take(&mut own.tried)))?;
            borrowed = self.lock(id, threads, &answers).await?;
        } else if own.answer.lines.is_empty()
            && let Some(earlier) = self.get::<SealedTranscript>(id).await?.and_then(|stored| stored.borrowed)
            && self.unlock::<Sealed>(id, &earlier).await?.is_none()
        {
            // It can't be read, but it is how an erasure finds the reply.
            borrowed = Some(earlier);
        }
        self.put(&SealedTranscript { id, transcript: key.seal(id, &own)?, borrowed }).await?;
        self.put(exchange).await
    }

    pub(crate) async fn put_staff_answer(
        &mut self,
        id: Id,
        scope: Scope,
        entry: &Entry,
    ) -> anyhow::Result<()> {
        let mut entry = entry.clone();
        entry.answer.written = Some(SystemTime::now());
        let entry = self.keys.ledger.seal(id, &entry)?;
        self.put(&StaffAnswer { id, scope, entry }).await
    }

    pub(crate) async fn commit(mut self) -> anyhow::Result<()> {
        let database = self.reader.sql.database;
        self.reader.sql.commit_with(self.added).await?;
        database.note_recovery();
        *self.sound = self.began_sound.then(|| Stamp::of(&database.location));
        Ok(())
    }

    /// Gives how many it removed.
    pub(super) async fn remove_where(
        &mut self,
        table: &Table,
        condition: &str,
        value: &str,
    ) -> anyhow::Result<u64> {
        Ok(self.reader.sql.delete(table, condition, value, &mut self.added).await?)
    }
}

impl<'a> Deref for Change<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl DerefMut for Change<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.reader
    }
}
