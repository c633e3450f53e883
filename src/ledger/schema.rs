//! The migrations, which are the same for SQLite and PostgreSQL.

use anyhow::anyhow;
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, Connection, SqlStr};

use super::database::{Access, Database, Sql};

const MIGRATIONS: [(&str, &str); 3] = [
    ("ledger", include_str!("../../data/migrations/0001_ledger.sql")),
    ("messages", include_str!("../../data/migrations/0002_messages.sql")),
    ("threads", include_str!("../../data/migrations/0003_threads.sql")),
];

/// The migrator's own table is left out, as its text may change with the crate.
const SQLITE_SCHEMA: &str = "SELECT type || name || tbl_name || coalesce(sql, '') FROM sqlite_schema \
                             WHERE tbl_name NOT IN ('_sqlx_migrations', 'sqlite_stat1', 'sqlite_stat4') ORDER BY name";

fn migrator() -> Migrator {
    let migration = |(version, (name, sql)): (i64, (&'static str, &'static str))| {
        Migration::new(version, name.into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    };
    Migrator::with_migrations((1..).zip(MIGRATIONS).map(migration).collect())
}

pub(super) async fn migrate(database: &Database) -> anyhow::Result<()> {
    // The migrator has no deadline, so a server that is away is found out first.
    database.connect(Access::Plain).await?.run("SELECT 1", []).await?;
    let mut connection = database.pool().acquire().await.map_err(|error| database.failed(&error))?;
    // A migration that fails leaves its lock on the connection.
    connection.close_on_drop();
    migrator().run_direct(None, &mut *connection, false).await.map_err(|error| match error {
        MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => {
            database.failed(&error).into()
        }
        MigrateError::VersionMissing(_) => {
            anyhow!("the ledger in {} is from a later release; upgrade Footnote", database.location)
        }
        other => database.damaged(other).into(),
    })
}

impl Sql<'_> {
    pub(super) async fn has_schema(&mut self) -> anyhow::Result<bool> {
        let statement = match self.database.location.file() {
            Some(_) => "SELECT 1 FROM sqlite_schema WHERE name = 'totals'",
            None => "SELECT 1 WHERE to_regclass('totals') IS NOT NULL",
        };
        Ok(!self.run(statement, []).await?.is_empty())
    }

    /// SQLite keeps its schema as text, and does not notice when that changes.
    pub(super) async fn check_sqlite_schema(&mut self) -> anyhow::Result<()> {
        let applied: Vec<i64> = self.column("SELECT version FROM _sqlx_migrations", []).await?;
        anyhow::ensure!(
            applied.len() <= MIGRATIONS.len(),
            "the ledger in {} is from a later release; upgrade Footnote",
            self.database.location
        );
        let mut fresh = AnyConnection::connect("sqlite::memory:").await?;
        for (_, migration) in &MIGRATIONS[..applied.len()] {
            sqlx::raw_sql(*migration).execute(&mut fresh).await?;
        }
        let expected: Vec<String> = sqlx::query_scalar(SQLITE_SCHEMA).fetch_all(&mut fresh).await?;
        if self.column::<String>(SQLITE_SCHEMA, []).await? != expected {
            return Err(self.database.damaged("its tables are not as they were made").into());
        }
        Ok(())
    }
}
