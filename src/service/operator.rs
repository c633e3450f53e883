//! What whoever runs Footnote may do from the command line, with no guild's limits.

use std::sync::Arc;

use anyhow::{Context, ensure};

use super::{Backtest, BacktestOptions, Client, Collection, Erased, Error, RefitReport, Service};
use crate::config::Settings;
use crate::engine::{Occasion, ReloadReport};
use crate::ledger::Ledger;
use crate::locale::Wording;

/// One collection, as its operator sees it.
pub(crate) struct Operator {
    pub(super) service: Arc<Service>,
    position: usize,
}

impl Service {
    pub(crate) fn operator(self: &Arc<Self>, collection: &str) -> Option<Operator> {
        Some(Operator { service: self.clone(), position: self.position_of(collection)? })
    }

    /// For someone who can't use `/forget`, as they have left every server that the bot is in.
    pub(crate) async fn forget_for_operator(&self, user: u64) -> anyhow::Result<Erased> {
        let state = self.settings.state();
        ensure!(
            self.ledger.exists(),
            "{} holds no ledger; give --state the folder that the bot uses",
            state.display()
        );
        Ok(self.forget(user).await?)
    }
}

impl Operator {
    pub(crate) fn settings(&self) -> &Settings {
        self.collection().engine.settings()
    }

    pub(crate) fn wording(&self) -> &Wording {
        self.collection().engine.wording()
    }

    /// Brings the index up to date if that is wanted, or if there is none yet.
    pub(crate) async fn prepare(&self, is_reload_wanted: bool) -> anyhow::Result<()> {
        let engine = &self.collection().engine;
        self.service.share_or_warn(self.collection()).await;
        if is_reload_wanted || (engine.indexed().is_empty() && !self.settings().sources.is_empty()) {
            self.reload().await?.log();
        }
        Ok(engine.prepare_index().await?)
    }

    /// With a `guild`, it gets what that guild's members would. The `threshold` beats the collection's.
    pub(crate) async fn client(&self, guild: Option<u64>, threshold: Option<f64>) -> anyhow::Result<Client> {
        let name = self.collection().name();
        if let Some(guild) = guild {
            ensure!(
                self.service.position_for(Some(guild), name).is_some(),
                "the collection {name} does not serve the guild {guild}"
            );
            self.require_ledger()?;
            self.service.ledger.read().await?;
        }
        let mut client = self.service.client_at(self.position, guild).await;
        if let Some(threshold) = threshold {
            client.0.guild.thresholds.entry(name.to_owned()).or_insert(threshold);
        }
        Ok(client)
    }

    /// With a `guild`, its forums' threads and its staff answers count too, and so does its budget.
    pub(crate) async fn backtest(
        &self,
        guild: Option<u64>,
        options: BacktestOptions,
    ) -> anyhow::Result<Backtest> {
        let here = match guild {
            Some(_) => self.client(guild, None).await?.0,
            None => self.service.context_at(self.position, None).await,
        };
        let forums = here.own_forums().collect();
        Backtest::new(here, &forums, options).await.map_err(|error| self.worded(error))
    }

    /// An error as the command line shows it.
    pub(crate) fn worded(&self, error: Error) -> anyhow::Error {
        match error {
            Error::Refused(phrase) => {
                anyhow::Error::msg(self.wording().say(self.settings().reply_language(), phrase))
            }
            other => other.into(),
        }
    }

    pub(crate) async fn reload(&self) -> anyhow::Result<ReloadReport> {
        Ok(self.service.reload(self.collection(), Occasion::Asked { may_drop_many: true }).await?)
    }

    /// It fails if the other processes can't be given the latest snapshot and calibration.
    pub(crate) async fn share(&self) -> anyhow::Result<()> {
        self.service.share(self.collection()).await.context("the other processes don't have this change yet")
    }

    /// From the votes and rulings of every guild.
    pub(crate) async fn refit(&self, apply: bool) -> anyhow::Result<RefitReport> {
        let (ledger, engine) = (self.require_ledger()?, &self.collection().engine);
        self.share().await?;
        let mut report = RefitReport::draw(ledger, engine, None).await?;
        if apply {
            report = report.apply(ledger, engine).await?;
        }
        self.share().await.map(|()| report)
    }

    pub(crate) async fn undo_calibration(&self) -> anyhow::Result<()> {
        self.share().await?;
        ensure!(
            self.collection().engine.undo_calibration()?,
            "there is no earlier calibration to go back to"
        );
        self.share().await
    }

    fn require_ledger(&self) -> anyhow::Result<&Ledger> {
        let state = self.settings().state();
        ensure!(
            self.service.ledger.exists(),
            "{} holds no feedback; give --state the folder that the bot uses",
            state.display()
        );
        Ok(&self.service.ledger)
    }

    fn collection(&self) -> &Collection {
        &self.service.collections[self.position]
    }
}

/// Moves the state folder's ledger to PostgreSQL, and publishes its index and calibrations there. Gives the number
/// of records.
pub(crate) async fn move_ledger(settings: Settings) -> anyhow::Result<usize> {
    ensure!(
        settings.database.url.is_some(),
        "set FOOTNOTE_DATABASE_URL to the PostgreSQL database to move to"
    );
    let mut alone = settings.clone();
    alone.database.url = None;
    ensure!(
        Ledger::new(&alone)?.is_local()?,
        "{} holds no ledger to move; check --state",
        settings.state().display()
    );
    // Holding the index keeps a bot from starting meanwhile.
    let (service, local) = (Service::open(settings).await?, Ledger::new(&alone)?);
    let records = local.move_to(&service.ledger).await?;
    for collection in &service.collections {
        service.share_or_warn(collection).await;
    }
    Ok(records)
}
