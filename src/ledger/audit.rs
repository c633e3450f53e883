//! Reads the whole ledger, to find any record that has changed or gone.

use super::database::{Access, Database, Sql, text};
use super::rows::Totals;
use super::tables::{TABLES, Table, checksum};

const ROWS_PER_PAGE: usize = 1000;

/// Gets each record's table, id and JSON.
pub(super) type Visitor<'a> = &'a mut (dyn FnMut(&Table, String, String) -> anyhow::Result<()> + Send);

/// What an audit found sound.
pub(super) struct Audit {
    pub totals: Totals,
    pub key_check: String,
}

impl Database {
    /// Fails unless every record is there, as it was written. What `visit` got counts only if it succeeds.
    pub(super) async fn audit(&self, visit: Visitor<'_>) -> anyhow::Result<Audit> {
        // The connections in use may remember pages that are no longer so on disk.
        let fresh = Self::new(self.location.clone())?;
        let audited = async { fresh.connect(Access::Snapshot).await?.audit(visit).await }.await;
        match fresh.fault() {
            Some(fault) => drop(self.note(fault)),
            None => fresh.pool().close().await,
        }
        audited
    }
}

impl Sql<'_> {
    pub(super) async fn audit(&mut self, visit: Visitor<'_>) -> anyhow::Result<Audit> {
        if self.database.location.file().is_some() {
            let findings: Vec<String> = self.column("PRAGMA integrity_check(1)", []).await?;
            if findings != ["ok"] {
                return Err(self.database.damaged(findings.join(" ").replace(char::is_control, " ")).into());
            }
            self.check_sqlite_schema().await?;
        }
        let ((totals, key_check), mut found) = (self.totals().await?, Totals::default());
        for table in TABLES {
            let (clauses, mut last) =
                (format!("WHERE id > $1 ORDER BY id LIMIT {ROWS_PER_PAGE}"), Some(String::new()));
            while let Some(after) = last {
                let page = self.bodies(table, &clauses, vec![text(after)]).await?;
                last = page.last().map(|(id, _)| id.clone());
                for (id, body) in page {
                    found.add(checksum(&id, &body));
                    visit(table, id, body)?;
                }
            }
        }
        let finding = match (found.records, totals.records) {
            _ if found == totals => return Ok(Audit { totals, key_check }),
            (held, written) if held == written => "its records are not the ones that were written".to_owned(),
            (held, written) => format!("it holds {held} records, where {written} were written"),
        };
        Err(self.database.damaged(finding).into())
    }
}
