//! Watches the index and the ledger, and says what is wrong with them.

use std::sync::Arc;
use std::time::Duration;

use super::Service;
use crate::config::Settings;
use crate::engine::{Check, Dependency, Engine};
use crate::ledger::{Fault, Guild, Ledger, Spending};
use crate::metrics::Gauges;
use crate::storage::Unwritable;

pub(super) const LOOK_EVERY: Duration = Duration::from_secs(2);
/// Other processes change settings and spend too, so what is last known is read again at every so many looks.
const LOOKS_PER_REREAD: usize = 5;

/// Anyone may read these, so they name no path. The log and `footnote doctor` do.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("the ledger is damaged, so nothing is recorded; `footnote doctor` says how, and what to do")]
    Damaged,
    #[error("the disk is full, so nothing is kept; make room")]
    Full,
    #[error("the state folder or the database takes no writes, so nothing is kept")]
    ReadOnly,
    #[error("the database is not available, so nothing is recorded until it is back")]
    Away,
    #[error("the ledger or the index can't be used; the log and `footnote doctor` have the cause")]
    Other,
}

impl Problem {
    pub(super) fn of(error: &anyhow::Error) -> Self {
        match (error.downcast_ref(), error.downcast_ref()) {
            (Some(Fault::Damaged { .. }), _) => Self::Damaged,
            (Some(Fault::Away { .. }), _) => Self::Away,
            (Some(Fault::Unwritable(Unwritable::Full(_))), _) | (_, Some(Unwritable::Full(_))) => Self::Full,
            (Some(Fault::Unwritable(_) | Fault::WriteRefused { .. }), _)
            | (_, Some(Unwritable::ReadOnly(_))) => Self::ReadOnly,
            (None, None) => Self::Other,
        }
    }
}

impl Service {
    pub(crate) fn problem(&self) -> Option<Problem> {
        self.ledger.fault().map(|fault| Problem::of(&fault.into())).or(*self.problem.borrow())
    }

    /// What each collection relies on that is failing, in the order of [`Self::served`].
    pub(crate) fn failing(&self) -> Vec<Vec<Dependency>> {
        let storage = self.problem.borrow().map(|_| Dependency::Storage);
        self.engines().map(|engine| engine.failing().into_iter().chain(storage.clone()).collect()).collect()
    }

    pub(crate) fn gauges(&self) -> impl Iterator<Item = Gauges<'_>> {
        let storage = usize::from(self.problem().is_some());
        self.engines()
            .map(Engine::gauges)
            .map(move |gauges| Gauges { problems: gauges.problems + storage, ..gauges })
    }

    /// It never ends, so spawn it. Looking is also what brings the storage back into use.
    pub(super) async fn watch_storage(self: Arc<Self>) {
        let mut erasures = 0;
        for look in 1.. {
            tokio::time::sleep(LOOK_EVERY).await;
            let ledger = self.look_at_ledger(&mut erasures, look % LOOKS_PER_REREAD == 0).await;
            self.note(ledger.and(self.flush().await));
        }
    }

    /// Logs a problem when it begins, and when it ends.
    pub(super) fn note(&self, outcome: anyhow::Result<()>) {
        let problem = outcome.as_ref().err().map(Problem::of);
        match outcome {
            _ if self.problem.send_replace(problem) == problem => {}
            Ok(()) => tracing::info!("the ledger and the index are in use again"),
            Err(error) => tracing::error!("{error:#}"),
        }
    }

    pub(super) async fn flush(&self) -> anyhow::Result<()> {
        // They share one database.
        self.collections[0].engine.flush().await
    }

    /// Reads what must still be known while the ledger is away.
    pub(super) async fn remember_restrictions(&self) -> anyhow::Result<()> {
        let mut reader = self.ledger.read().await?;
        let guilds = reader.all::<Guild>().await?;
        self.guilds.all().extend(guilds.into_iter().map(|guild| (guild.id, guild)));
        reader.all::<Spending>().await?.iter().for_each(|spending| self.budgets.learn(spending));
        Ok(())
    }

    async fn look_at_ledger(&self, erasures: &mut i64, is_reread_due: bool) -> anyhow::Result<()> {
        if !self.ledger.is_open() && !self.ledger.exists() {
            return Ok(());
        }
        let latest = self.ledger.verify().await?;
        if std::mem::replace(erasures, latest) != latest {
            self.drop_vectors().await;
        }
        self.ledger.fault().map_or(Ok(()), Err)?;
        self.store_spending().await;
        if is_reread_due && self.ledger.is_shared() { self.remember_restrictions().await } else { Ok(()) }
    }
}

/// For `footnote doctor`. It reads the whole ledger and changes nothing.
pub(crate) async fn check_ledger(settings: &Settings) -> Vec<Check> {
    match async { Ledger::new(settings)?.examine().await }.await {
        Ok((summary, warnings)) => {
            let warnings = warnings.into_iter().map(|warning| Check::warning("ledger", warning));
            [Check::of("ledger", Ok(summary))].into_iter().chain(warnings).collect()
        }
        Err(error) => vec![Check::of("ledger", Err(error))],
    }
}
