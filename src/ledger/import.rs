//! Fills an empty ledger with another's records, and reads them back to be sure.

use anyhow::{Context, ensure};

use super::database::{Access, Database};
use super::first_format::{Entries, upgraded};
use super::folder::VERSION;
use super::rows::Totals;
use super::tables::{Row, TABLES};

/// The entry that tells whether a folder of keys is this ledger's.
pub(super) const KEY_CHECK: &str = "key-check";

/// A ledger's records, each known to be readable.
pub(super) struct Import {
    pub key_check: String,
    rows: Vec<Row>,
}

impl Import {
    pub(super) fn parse(version: u32, entries: Entries) -> anyhow::Result<Self> {
        ensure!(
            version <= VERSION,
            "its ledger has format {version}, and this Footnote reads up to {VERSION}; upgrade Footnote"
        );
        let mut import = Self { key_check: String::new(), rows: Vec::new() };
        for (key, value) in if version == 1 { upgraded(entries)? } else { entries } {
            if key == KEY_CHECK {
                import.key_check =
                    serde_json::from_str(&value).context("the check of its keys is damaged")?;
                continue;
            }
            let table = TABLES.iter().find(|table| key.split('/').next() == Some(table.kind));
            let row = table.and_then(|table| (table.row)(value).ok());
            import.rows.push(row.with_context(|| format!("the record {key:?} is damaged"))?);
        }
        import.rows.sort_by_key(|row| row.table.name);
        Ok(import)
    }

    /// All or nothing.
    pub(super) async fn store(&self, database: &Database) -> anyhow::Result<()> {
        let (mut sql, mut totals) = (database.connect(Access::Exclusive).await?, Totals::default());
        ensure!(
            sql.totals().await?.0.records == 0,
            "{} already holds a ledger, which is never overwritten, and two can't be merged",
            database.location
        );
        sql.insert(&self.rows, &mut totals).await?;
        sql.set_key_check(&self.key_check).await?;
        sql.commit_with(totals).await?;
        database.audit(&mut |_, _, _| Ok(())).await.map(drop)
    }
}
