//! The one way to the engine and the ledger, for every front end: who may ask, limits and budgets, staff
//! answers, votes, reviews and background jobs.

mod admin;
mod answer;
mod asking;
mod backtest;
mod backup;
#[cfg(test)]
mod benchmark;
mod budget;
mod callers;
mod chart;
mod clients;
mod collection;
mod context;
mod conversation;
mod error;
mod feedback;
mod forums;
mod gaps;
mod health;
mod imported_answers;
mod jobs;
mod last_known;
mod learning;
mod notices;
mod operator;
mod overlay;
mod rate_limiter;
mod recording;
mod request;
mod reviews;
mod rulings;
mod sharing;
mod similarity;
mod staff_answers;
mod startup;
mod stats;
mod text;
mod threads;
mod withdrawal;

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

use governor::Quota;
use tokio::sync::watch;

use crate::config::Settings;
use crate::engine::Engine;
use crate::eval::Batch;
use crate::ledger::Ledger;
pub(crate) use crate::ledger::{
    Cause, Entry, Erased, Exchange, Guild, Id, Replied, Review, Ruling, Spot, Text, Thread, Transcript,
};
pub(crate) use admin::Overview;
pub(crate) use answer::{Answer, Answered};
pub(crate) use backtest::{Backtest, BacktestOptions, BacktestReport};
pub(crate) use backup::Summary;
use budget::Budgets;
pub(crate) use callers::{Member, Place};
pub(crate) use chart::chart;
pub(crate) use clients::{ChatTurn, Client, ClientQuestion, ClientReply, SearchResults};
use collection::Collection;
pub(crate) use context::{Admin, GuildContext};
pub(crate) use conversation::Move;
pub(crate) use error::Error;
use error::refused;
pub(crate) use forums::{Barred, ForumMessage, ForumThread};
pub(crate) use gaps::{Gap, drafts_as_text, gaps_as_csv};
pub(crate) use health::{Problem, check_ledger};
pub(crate) use imported_answers::{AnswerRow, ImportReport};
use last_known::LastKnown;
pub(crate) use learning::{Finding, RefitReport};
pub(crate) use notices::Digest;
pub(crate) use operator::{Operator, move_ledger};
use rate_limiter::RateLimiter;
pub(crate) use request::{AskRequest, Remark, Surroundings};
pub(crate) use reviews::Referral;
pub(crate) use rulings::{Case, Decision, Ruled, Staff};
pub(crate) use staff_answers::Listed;
pub(crate) use stats::{Stats, Tally};

const PUBLIC_REFUSALS: Quota = Quota::per_minute(NonZeroU32::new(2).unwrap());

/// Every collection that this process serves, and the ledger.
pub(crate) struct Service {
    /// The top level of the config file.
    settings: Settings,
    ledger: Ledger,
    /// Never empty.
    collections: Vec<Collection>,
    guilds: LastKnown<u64, Guild>,
    /// By guild and forum, as Discord has last told this process. A forum that is not here is closed.
    barred: LastKnown<u64, HashMap<u64, Barred>>,
    budgets: Budgets,
    /// Where the LLM's replies come from, if they are not live.
    batch: Option<Arc<Batch>>,
    /// By guild.
    review_cards: RateLimiter,
    /// By user.
    public_refusals: RateLimiter,
    /// As of the latest look at the storage.
    problem: watch::Sender<Option<Problem>>,
    /// This process, as the holder of a lease.
    name: String,
}

impl Service {
    /// Opens the index of each collection. The ledger is opened when it is first needed.
    pub(crate) async fn open(settings: Settings) -> anyhow::Result<Arc<Self>> {
        Self::open_with(settings, None).await
    }

    pub(crate) async fn open_with(
        settings: Settings,
        batch: Option<Arc<Batch>>,
    ) -> anyhow::Result<Arc<Self>> {
        // Opening the index writes to it, so both formats are checked first.
        Self::check_formats(&settings.state())?;
        let llm = batch.as_ref().map(|batch| batch.llm(&settings.llm)).transpose()?;
        let engines = Engine::open_all(&settings, llm).await?;
        let cards = Quota::per_hour(settings.review.cards_per_hour).allow_burst(settings.review.burst);
        Ok(Arc::new(Self {
            ledger: Ledger::new(&settings)?,
            collections: engines.into_iter().map(Collection::new).collect(),
            guilds: LastKnown::default(),
            barred: LastKnown::default(),
            budgets: Budgets::default(),
            batch,
            review_cards: RateLimiter::new(cards),
            public_refusals: RateLimiter::new(PUBLIC_REFUSALS),
            problem: watch::Sender::default(),
            name: format!("{:016x}", fastrand::u64(..)),
            settings,
        }))
    }

    /// Refuses a state folder from a later release, without touching it.
    pub(crate) fn check_formats(state: &Path) -> anyhow::Result<()> {
        Ledger::check_format(state)?;
        Engine::check_format(state)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Those of each collection.
    pub(crate) fn served(&self) -> impl Iterator<Item = &Settings> {
        self.engines().map(Engine::settings)
    }

    /// The settings of a collection whose fallback has no link to give.
    pub(crate) fn without_help_url(&self) -> Option<&Settings> {
        self.engines().find(|engine| !engine.has_help_url()).map(Engine::settings)
    }

    /// Whether the user may be refused in public once more. Otherwise they could have the bot flood a channel.
    pub(crate) fn may_explain_to(&self, user: u64) -> bool {
        self.public_refusals.spend(user).is_ok()
    }

    /// Erases the user's questions and votes everywhere.
    pub(crate) async fn forget(&self, user: u64) -> Result<Erased, Error> {
        let erased = self.ledger.forget(user).await?;
        self.drop_vectors().await;
        Ok(erased)
    }

    /// They give away much of the questions that they were made from.
    async fn drop_vectors(&self) {
        for collection in &self.collections {
            collection.vectors.lock().await.clear();
        }
    }

    fn engines(&self) -> impl Iterator<Item = &Engine> {
        self.collections.iter().map(|collection| &collection.engine)
    }
}
