//! What the service reads from the ledger.

use std::sync::Arc;
use std::time::SystemTime;

use super::database::{Sql, text};
use super::id::Id;
use super::keys::Keys;
use super::records::*;
use super::tables::Record;
use crate::storage::blocking;

/// So that a long read never holds up a change for long.
const EXCHANGES_PER_PAGE: usize = 1000;

pub(crate) struct Reader<'a> {
    pub(super) sql: Sql<'a>,
    pub(super) keys: Arc<Keys>,
}

impl Reader<'_> {
    pub(crate) async fn get<R: Record>(&mut self, id: impl ToString) -> anyhow::Result<Option<R>> {
        Ok(self.sql.select("WHERE id = $1", vec![text(id)]).await?.pop())
    }

    /// Every record of one kind, of every guild.
    pub(crate) async fn all<R: Record>(&mut self) -> anyhow::Result<Vec<R>> {
        self.sql.select("ORDER BY id", Vec::new()).await
    }

    /// One page, newest first. The last of it is what to give as `before` for the next.
    pub(crate) async fn exchanges(
        &mut self,
        scope: &Scope,
        since: SystemTime,
        before: Option<Id>,
    ) -> anyhow::Result<Vec<Exchange>> {
        let clauses =
            format!("WHERE scope = $1 AND id >= $2 AND id < $3 ORDER BY id DESC LIMIT {EXCHANGES_PER_PAGE}");
        self.sql
            .select(&clauses, vec![text(scope), text(Id::first_at(since)), text(before.unwrap_or(Id::LAST))])
            .await
    }

    /// The latest exchanges that have a ruling or a vote that counts, newest first.
    pub(crate) async fn judged(&mut self, scope: &Scope, most: usize) -> anyhow::Result<Vec<Exchange>> {
        let clauses = format!("WHERE judged = 'true' AND scope = $1 ORDER BY id DESC LIMIT {most}");
        self.sql.select(&clauses, vec![text(scope)]).await
    }

    /// One page of those of every scope.
    pub(crate) async fn judged_anywhere(&mut self, before: Option<Id>) -> anyhow::Result<Vec<Exchange>> {
        let clauses =
            format!("WHERE judged = 'true' AND id < $1 ORDER BY id DESC LIMIT {EXCHANGES_PER_PAGE}");
        self.sql.select(&clauses, vec![text(before.unwrap_or(Id::LAST))]).await
    }

    /// Those that have an exchange or a staff answer in this collection.
    pub(crate) async fn guilds_using(&mut self, collection: &str) -> anyhow::Result<Vec<u64>> {
        let statement = "SELECT DISTINCT scope FROM exchanges UNION SELECT scope FROM staff_answers";
        let scopes: Vec<String> = self.sql.column(statement, []).await?;
        let guild = |scope: &String| scope.strip_suffix(collection)?.strip_suffix('/')?.parse().ok();
        Ok(scopes.iter().filter_map(guild).filter(|guild| *guild != 0).collect())
    }

    /// What an exchange notes of the message that asked.
    pub(crate) fn name_of_message(&self, id: u64) -> String {
        self.keys.ledger.name_for(&format!("message {id}")).to_string()
    }

    /// Oldest first.
    pub(crate) async fn asked_by_message(&mut self, id: u64) -> anyhow::Result<Vec<Exchange>> {
        let name = self.name_of_message(id);
        self.sql.select("WHERE message = $1 ORDER BY id", vec![text(name)]).await
    }

    /// Those of the same asker.
    pub(crate) async fn exchanges_after(&mut self, exchange: &Exchange) -> anyhow::Result<Vec<Exchange>> {
        self.sql.select("WHERE asker = $1 AND id > $2", vec![text(&exchange.asker), text(exchange.id)]).await
    }

    /// `None` once the asker's key is gone.
    pub(crate) async fn transcript(&mut self, exchange: &Exchange) -> anyhow::Result<Option<Transcript>> {
        let Some(SealedTranscript { id, transcript, borrowed }) = self.get(exchange.id).await? else {
            return Ok(None);
        };
        let asker = exchange.asker.clone();
        let opened =
            self.with_keys(move |keys| keys.of(&asker)?.map(|key| key.open(id, &transcript)).transpose());
        let mut transcript: Option<Transcript> = opened.await?;
        if let Some((transcript, borrowed)) = transcript.as_mut().zip(borrowed) {
            let answers = self.unlock(id, &borrowed).await?;
            if let Some(answers) = answers {
                let asker = exchange.asker.clone();
                let opened = self
                    .with_keys(move |keys| keys.of(&asker)?.map(|key| key.open(id, &answers)).transpose());
                (transcript.answer, transcript.tried) = opened.await?.unwrap_or_default();
            }
        }
        Ok(transcript)
    }

    /// Oldest first.
    pub(crate) async fn staff_answers(&mut self, scope: &Scope) -> anyhow::Result<Vec<(Id, Entry)>> {
        let stored: Vec<StaffAnswer> =
            self.sql.select("WHERE scope = $1 ORDER BY id", vec![text(scope)]).await?;
        stored.iter().map(|answer| Ok((answer.id, self.entry(answer)?))).collect()
    }

    pub(crate) fn entry(&self, answer: &StaffAnswer) -> anyhow::Result<Entry> {
        self.keys.ledger.open(answer.id, &answer.entry)
    }

    /// Oldest first.
    pub(crate) async fn reviews(&mut self, guild: u64) -> anyhow::Result<Vec<Review>> {
        self.sql.select("WHERE guild = $1 ORDER BY id", vec![text(guild)]).await
    }

    pub(crate) async fn guild(&mut self, id: u64) -> anyhow::Result<Guild> {
        Ok(self.get(id).await?.unwrap_or(Guild { id, ..Guild::default() }))
    }

    pub(super) async fn with_keys<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Keys) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let keys = self.keys.clone();
        blocking(move || work(&keys)).await
    }
}
