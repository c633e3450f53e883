//! Which table holds each kind of record, and the row that a record becomes.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::records::*;
use super::solved_threads::{Forgotten, SolvedThread, ThreadPost};
use super::trials::StoredTrial;

pub(crate) struct Table {
    pub(super) name: &'static str,
    /// What a backup calls its records.
    pub(super) kind: &'static str,
    /// Those between `id` and `body`.
    pub(super) columns: &'static [&'static str],
    /// Reads a record's JSON, and keeps that byte for byte.
    pub(super) row: fn(String) -> serde_json::Result<Row>,
}

pub(crate) trait Record: Serialize + DeserializeOwned + Send + Sync {
    const TABLE: &'static Table;

    /// Its id, and then a value for each of the table's columns.
    fn cells(&self) -> Vec<String>;

    fn voters(&self) -> Vec<String> {
        Vec::new()
    }
}

pub(super) struct Row {
    pub table: &'static Table,
    pub cells: Vec<String>,
    pub voters: Vec<String>,
    pub body: String,
}

pub(super) const TABLES: [&Table; 13] = [
    Guild::TABLE,
    StaffAnswer::TABLE,
    Baseline::TABLE,
    Spending::TABLE,
    KeyHolder::TABLE,
    Exchange::TABLE,
    SealedTranscript::TABLE,
    Review::TABLE,
    Thread::TABLE,
    SolvedThread::TABLE,
    ThreadPost::TABLE,
    Forgotten::TABLE,
    StoredTrial::TABLE,
];

impl Row {
    pub(super) fn of<R: Record>(record: &R) -> serde_json::Result<Self> {
        Ok(Self::with_body(record, serde_json::to_string(record)?))
    }

    fn parse<R: Record>(body: String) -> serde_json::Result<Self> {
        Ok(Self::with_body(&serde_json::from_str::<R>(&body)?, body))
    }

    fn with_body<R: Record>(record: &R, body: String) -> Self {
        Self { table: R::TABLE, cells: record.cells(), voters: record.voters(), body }
    }

    pub(super) fn checksum(&self) -> i64 {
        checksum(&self.cells[0], &self.body)
    }
}

pub(super) fn checksum(id: &str, body: &str) -> i64 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(id.as_bytes());
    hasher.update(body.as_bytes());
    hasher.finalize().into()
}

const fn table<R: Record>(name: &'static str, kind: &'static str, columns: &'static [&'static str]) -> Table {
    Table { name, kind, columns, row: Row::parse::<R> }
}

impl Record for Exchange {
    const TABLE: &Table = &table::<Self>("exchanges", "exchange", &["scope", "asker", "judged", "message"]);

    fn cells(&self) -> Vec<String> {
        vec![
            self.id.to_string(),
            self.scope.to_string(),
            self.asker.to_string(),
            self.is_judged().to_string(),
            self.message.clone(),
        ]
    }

    fn voters(&self) -> Vec<String> {
        self.votes.keys().map(ToString::to_string).collect()
    }
}

impl Record for SealedTranscript {
    const TABLE: &Table = &table::<Self>("transcripts", "transcript", &[]);

    fn cells(&self) -> Vec<String> {
        vec![self.id.to_string()]
    }
}

impl Record for KeyHolder {
    const TABLE: &Table = &table::<Self>("people", "person", &["latest"]);

    fn cells(&self) -> Vec<String> {
        vec![self.person.to_string(), self.latest.to_string()]
    }
}

impl Record for StaffAnswer {
    const TABLE: &Table = &table::<Self>("staff_answers", "staff-answer", &["scope"]);

    fn cells(&self) -> Vec<String> {
        vec![self.id.to_string(), self.scope.to_string()]
    }
}

impl Record for Review {
    const TABLE: &Table = &table::<Self>("reviews", "review", &["guild"]);

    fn cells(&self) -> Vec<String> {
        vec![self.id.to_string(), self.scope.guild.unwrap_or(0).to_string()]
    }
}

impl Record for Thread {
    const TABLE: &Table = &table::<Self>("threads", "thread", &["latest"]);

    fn cells(&self) -> Vec<String> {
        vec![self.channel.to_string(), self.latest.to_string()]
    }
}

impl Record for Guild {
    const TABLE: &Table = &table::<Self>("guilds", "guild", &[]);

    fn cells(&self) -> Vec<String> {
        vec![self.id.to_string()]
    }
}

impl Record for Spending {
    const TABLE: &Table = &table::<Self>("spending", "spending", &[]);

    fn cells(&self) -> Vec<String> {
        vec![self.scope.to_string()]
    }
}

impl Record for Baseline {
    const TABLE: &Table = &table::<Self>("baselines", "baseline", &[]);

    fn cells(&self) -> Vec<String> {
        vec![self.collection.clone()]
    }
}

impl Record for SolvedThread {
    const TABLE: &Table = &table::<Self>("solved_threads", "solved-thread", &["guild"]);

    fn cells(&self) -> Vec<String> {
        vec![self.channel.to_string(), self.guild.to_string()]
    }
}

impl Record for ThreadPost {
    const TABLE: &Table = &table::<Self>("thread_posts", "thread-post", &["guild", "thread", "author"]);

    fn cells(&self) -> Vec<String> {
        vec![self.id.to_string(), self.guild.to_string(), self.thread.to_string(), self.author.to_string()]
    }
}

impl Record for Forgotten {
    const TABLE: &Table = &table::<Self>("forgotten", "forgotten", &[]);

    fn cells(&self) -> Vec<String> {
        vec![self.name.clone()]
    }
}

impl Record for StoredTrial {
    const TABLE: &Table = &table::<Self>("trials", "trial", &["series"]);

    fn cells(&self) -> Vec<String> {
        vec![self.id.to_string(), self.series.clone()]
    }
}
