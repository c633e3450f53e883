//! Connections to SQLite or PostgreSQL. Every statement passes here, so this is where a fault is noticed.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Context;
use sqlx::any::{AnyPoolOptions, AnyRow};
use sqlx::pool::PoolConnection;
use sqlx::{Any, AnyConnection, AnyPool, AssertSqlSafe, Connection as _, Row, Transaction};
use tokio::time::timeout;

use super::location::{Fault, Location};

const CONNECTIONS: u32 = 8;
/// A server may hang, and askers are waiting.
const POSTGRES_PATIENCE: Duration = Duration::from_secs(5);
/// A write waits for as long as a backup reads.
const SQLITE_PATIENCE: Duration = Duration::from_secs(120);

/// The rollback journal, and not WAL: damage to a WAL file silently drops the commits after it.
const SQLITE_SETUP: &str =
    "PRAGMA busy_timeout = 100000; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA";
/// So that a process which freezes gives up the lock on changes.
const POSTGRES_SETUP: &str = "SET idle_in_transaction_session_timeout = '60s'";

pub(super) struct Database {
    pub location: Location,
    pool: AnyPool,
    patience: Duration,
    fault: Mutex<Option<Fault>>,
}

pub(super) enum Access {
    /// Each statement stands alone.
    Plain,
    /// Every statement sees the ledger as the first did.
    Snapshot,
    Transaction,
    /// A transaction, and no process has another such at the same time.
    Exclusive,
}

/// One connection. Dropping it rolls back what is not committed.
pub(super) struct Sql<'a> {
    pub database: &'a Database,
    link: Link,
}

enum Link {
    Plain(PoolConnection<Any>),
    Transaction(Transaction<'static, Any>),
}

pub(super) enum Value {
    Text(String),
    Integer(i64),
    Bytes(Vec<u8>),
}

pub(super) fn text(value: impl ToString) -> Value {
    Value::Text(value.to_string())
}

impl Database {
    /// It connects when it is first used.
    pub(super) fn new(location: Location) -> anyhow::Result<Self> {
        sqlx::any::install_default_drivers();
        let (setup, patience) = match location {
            Location::Sqlite(_) => (SQLITE_SETUP, SQLITE_PATIENCE),
            Location::Postgres(_) => (POSTGRES_SETUP, POSTGRES_PATIENCE),
        };
        let pool = AnyPoolOptions::new()
            .max_connections(CONNECTIONS)
            .acquire_timeout(patience)
            // The pool would hide a failure here behind retries. The next statement meets it too, and names it.
            .after_connect(move |connection, _| {
                Box::pin(async move {
                    sqlx::raw_sql(setup).execute(connection).await.ok();
                    Ok(())
                })
            })
            // Otherwise connections that hang would never leave the pool.
            .after_release(move |connection, _| {
                Box::pin(async move {
                    timeout(patience, connection.ping())
                        .await
                        .map_err(|_| sqlx::Error::PoolTimedOut)?
                        .map(|()| true)
                })
            })
            .connect_lazy(&location.url())
            .with_context(|| format!("the ledger can't be kept in {location}"))?;
        Ok(Self { location, pool, patience, fault: Mutex::default() })
    }

    /// Fails at once while the ledger is known to be damaged or away.
    pub(super) async fn connect(&self, access: Access) -> Result<Sql<'_>, Fault> {
        match self.fault() {
            None | Some(Fault::Unwritable(_) | Fault::WriteRefused { .. }) => {
                self.try_to_connect(access).await
            }
            Some(fault) => Err(fault),
        }
    }

    pub(super) async fn try_to_connect(&self, access: Access) -> Result<Sql<'_>, Fault> {
        let (begin, lock) = match (access, &self.location) {
            (Access::Plain, _) => {
                return Ok(Sql { database: self, link: Link::Plain(self.watch(self.pool.acquire()).await?) });
            }
            (Access::Exclusive, Location::Sqlite(_)) => ("BEGIN IMMEDIATE", None),
            (Access::Exclusive, Location::Postgres(_)) => {
                ("BEGIN", Some("LOCK TABLE totals IN EXCLUSIVE MODE"))
            }
            (Access::Snapshot, Location::Postgres(_)) => ("BEGIN ISOLATION LEVEL REPEATABLE READ", None),
            (Access::Snapshot | Access::Transaction, _) => ("BEGIN", None),
        };
        let mut sql =
            Sql { database: self, link: Link::Transaction(self.watch(self.pool.begin_with(begin)).await?) };
        if let Some(lock) = lock {
            sql.run(lock, []).await?;
        }
        Ok(sql)
    }

    pub(super) fn pool(&self) -> &AnyPool {
        &self.pool
    }

    pub(super) fn fault(&self) -> Option<Fault> {
        self.latest_fault().clone()
    }

    /// Damage is never forgotten, since writing on could only spread it.
    pub(super) fn note(&self, fault: Fault) -> Fault {
        let mut latest = self.latest_fault();
        if !matches!(*latest, Some(Fault::Damaged { .. })) {
            *latest = Some(fault.clone());
        }
        fault
    }

    pub(super) fn note_recovery(&self) {
        self.latest_fault().take_if(|fault| !matches!(fault, Fault::Damaged { .. }));
    }

    pub(super) fn damaged(&self, finding: impl ToString) -> Fault {
        self.note(self.location.damaged(finding))
    }

    pub(super) fn failed(&self, error: &sqlx::Error) -> Fault {
        self.note(self.location.fault_behind(error))
    }

    async fn watch<T>(&self, work: impl Future<Output = sqlx::Result<T>>) -> Result<T, Fault> {
        // A moment longer than the pool waits, whose own error says more.
        match timeout(self.patience + Duration::from_millis(100), work).await {
            Ok(outcome) => outcome.map_err(|error| self.failed(&error)),
            Err(_) => Err(self.note(self.location.away("it does not answer in time"))),
        }
    }

    fn latest_fault(&self) -> MutexGuard<'_, Option<Fault>> {
        self.fault.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sql<'_> {
    /// `statement` is put together from constants only. All else is among the `values`, from `$1` on.
    pub(super) async fn run(
        &mut self,
        statement: impl Into<String>,
        values: impl IntoIterator<Item = Value>,
    ) -> Result<Vec<AnyRow>, Fault> {
        let query =
            values.into_iter().fold(
                sqlx::query(AssertSqlSafe(statement.into())),
                |query, value| match value {
                    Value::Text(value) => query.bind(value),
                    Value::Integer(value) => query.bind(value),
                    Value::Bytes(value) => query.bind(value),
                },
            );
        let connection: &mut AnyConnection = match &mut self.link {
            Link::Plain(connection) => connection,
            Link::Transaction(transaction) => transaction,
        };
        self.database.watch(query.fetch_all(connection)).await
    }

    /// The first column of each row.
    pub(super) async fn column<T: Cell>(
        &mut self,
        statement: impl Into<String>,
        values: impl IntoIterator<Item = Value>,
    ) -> Result<Vec<T>, Fault> {
        self.run(statement, values).await?.iter().map(|row| self.cell(row, 0)).collect()
    }

    pub(super) fn cell<T: Cell>(&self, row: &AnyRow, column: usize) -> Result<T, Fault> {
        row.try_get(column).map_err(|error| self.database.failed(&error))
    }

    pub(super) async fn commit(self) -> Result<(), Fault> {
        match self.link {
            Link::Transaction(transaction) => self.database.watch(transaction.commit()).await,
            Link::Plain(_) => Ok(()),
        }
    }
}

pub(super) trait Cell: for<'row> sqlx::Decode<'row, Any> + sqlx::Type<Any> {}

impl<T: for<'row> sqlx::Decode<'row, Any> + sqlx::Type<Any>> Cell for T {}
