//! What processes on one database tell each other: who does a job, and the latest snapshot and calibration.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::database::{Access, Sql, Value, text};
use super::id::milliseconds;
use super::{DAY, Ledger};

/// Each is sent well within the time that one statement gets.
const PART_BYTES: usize = 1 << 20;
const UNUSED_AFTER: Duration = DAY.saturating_mul(30);

/// One version of something that is shared. Of two that differ, the later wins.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Publication {
    pub time: SystemTime,
    pub digest: String,
}

impl Publication {
    pub(crate) fn supersedes(&self, other: Option<&Self>) -> bool {
        other.is_none_or(|other| {
            self.digest != other.digest && milliseconds(self.time) > milliseconds(other.time)
        })
    }
}

impl Ledger {
    /// Whether `holder` now has the job to itself for that long. It can renew its own lease, or end it with zero.
    pub(crate) async fn lease(&self, job: &str, holder: &str, duration: Duration) -> anyhow::Result<bool> {
        let statement = "INSERT INTO leases VALUES ($1, $2, $3) \
                         ON CONFLICT (job) DO UPDATE SET holder = $2, expires = $3 \
                         WHERE leases.holder = $2 OR leases.expires <= $4 RETURNING job";
        let now = SystemTime::now();
        let [until, now] = [now + duration, now].map(|time| Value::Integer(milliseconds(time)));
        let values = [text(job), text(holder), until, now];
        if self.is_shared() {
            return Ok(!self.without_keys(Access::Plain).await?.run(statement, values).await?.is_empty());
        }
        // Any other write to SQLite's file would be taken for an intruder's.
        let mut change = self.change().await?;
        let is_held = !change.sql.run(statement, values).await?.is_empty();
        change.commit().await?;
        Ok(is_held)
    }

    pub(crate) async fn publication(&self, name: &str) -> anyhow::Result<Option<Publication>> {
        self.without_keys(Access::Plain).await?.publication(name).await
    }

    /// Does nothing if a later one has come meanwhile.
    pub(crate) async fn publish(
        &self,
        name: &str,
        publication: &Publication,
        bytes: &[u8],
    ) -> anyhow::Result<()> {
        let mut sql = self.without_keys(Access::Transaction).await?;
        let statement = "INSERT INTO publications VALUES ($1, $2, $3) \
                         ON CONFLICT (name) DO UPDATE SET published = $2, digest = $3 \
                         WHERE publications.published < $2 RETURNING name";
        let values = [text(name), Value::Integer(milliseconds(publication.time)), text(&publication.digest)];
        if sql.run(statement, values).await?.is_empty() {
            return Ok(());
        }
        sql.run("DELETE FROM publication_parts WHERE name = $1", [text(name)]).await?;
        for (number, part) in (0..).zip(bytes.chunks(PART_BYTES)) {
            let values = [text(name), Value::Integer(number), Value::Bytes(part.to_vec())];
            sql.run("INSERT INTO publication_parts VALUES ($1, $2, $3)", values).await?;
        }
        Ok(sql.commit().await?)
    }

    /// Drops the old publications that begin so, apart from `kept`. A process that still wants one sends it again.
    pub(crate) async fn drop_unused_publications(&self, prefix: &str, kept: &str) -> anyhow::Result<()> {
        let statement =
            "DELETE FROM publications WHERE strpos(name, $1) = 1 AND name <> $2 AND published < $3";
        let values =
            [text(prefix), text(kept), Value::Integer(milliseconds(SystemTime::now() - UNUSED_AFTER))];
        Ok(self.without_keys(Access::Plain).await?.run(statement, values).await.map(drop)?)
    }

    pub(crate) async fn fetch(&self, name: &str) -> anyhow::Result<Option<(Publication, Vec<u8>)>> {
        let mut sql = self.without_keys(Access::Snapshot).await?;
        let Some(publication) = sql.publication(name).await? else { return Ok(None) };
        let (statement, mut bytes) =
            ("SELECT bytes FROM publication_parts WHERE name = $1 AND part = $2", Vec::new());
        for number in 0.. {
            let part: Option<Vec<u8>> =
                sql.column(statement, [text(name), Value::Integer(number)]).await?.pop();
            let Some(part) = part else { break };
            bytes.extend(part);
        }
        Ok(Some((publication, bytes)))
    }

    /// A machine that only builds the index has no keys.
    async fn without_keys(&self, access: Access) -> anyhow::Result<Sql<'_>> {
        self.prepare().await?;
        Ok(self.database.connect(access).await?)
    }
}

impl Sql<'_> {
    async fn publication(&mut self, name: &str) -> anyhow::Result<Option<Publication>> {
        let rows =
            self.run("SELECT published, digest FROM publications WHERE name = $1", [text(name)]).await?;
        let Some(row) = rows.first() else { return Ok(None) };
        let time = UNIX_EPOCH + Duration::from_millis(self.cell::<i64>(row, 0)?.cast_unsigned());
        Ok(Some(Publication { time, digest: self.cell(row, 1)? }))
    }
}
