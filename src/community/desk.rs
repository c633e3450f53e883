//! One collection as one guild sees it. Every read and write of the ledger goes through a desk's
//! scope, which is what keeps guilds apart.

use std::sync::Arc;

use super::{Collection, Community, Error, Member, blocking, refused};
use crate::config::Settings;
use crate::engine::{Engine, Status};
use crate::ledger::{Exchange, Guild, Id, Ledger, Scope, Transcript};

/// Made for one request, so `guild` is as it was when that arrived.
#[derive(Clone)]
pub(crate) struct Desk {
    pub(super) community: Arc<Community>,
    pub(super) position: usize,
    pub(super) scope: Scope,
    pub guild: Guild,
}

/// What an admin can ask about the bot in their guild.
pub(crate) struct Overview {
    pub desk: Desk,
    pub status: Status,
    /// How many wait for staff.
    pub reviews: usize,
    /// Today's calls and the budget, if there is one.
    pub llm_spending: Option<(u64, u64)>,
}

impl Desk {
    pub(crate) async fn overview(&self) -> Result<Overview, Error> {
        let reviews = self.community.waiting(self.guild.id).await?.len();
        Ok(Overview {
            desk: self.clone(),
            status: self.engine().status(),
            reviews,
            llm_spending: self.llm_spending()?,
        })
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.collection().engine
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.engine().settings()
    }

    /// The admins' threshold, which beats the operator's.
    pub(crate) fn own_threshold(&self) -> Option<f64> {
        self.guild.thresholds.get(&self.scope.collection).copied()
    }

    pub(crate) fn threshold(&self) -> f64 {
        let decider = self.engine().decider();
        self.own_threshold().unwrap_or_else(|| decider.threshold(decider.usual_purpose()))
    }

    /// Changes the guild's settings, and gives the desk as it then is.
    pub(crate) async fn configure(
        &self,
        edit: impl FnOnce(&mut Guild) + Send + 'static,
    ) -> Result<Self, Error> {
        blocking(self, |desk| {
            desk.ledger().change(|change| {
                let mut guild = desk.ledger().guild(desk.guild.id)?;
                edit(&mut guild);
                change.put(&guild)?;
                Ok(Self { guild, ..desk.clone() })
            })
        })
        .await
    }

    /// Refuses one that is another scope's, or has been erased.
    pub(crate) fn exchange(&self, id: Id) -> Result<(Exchange, Transcript), Error> {
        let gone = || refused("refused-gone");
        let exchange =
            self.ledger().exchange(id)?.filter(|found| found.scope == self.scope).ok_or_else(gone)?;
        let transcript = self.ledger().transcript(&exchange)?.ok_or_else(gone)?;
        Ok((exchange, transcript))
    }

    /// Also refuses one that is private to someone else.
    pub(crate) fn exchange_for(&self, reader: &Member, id: Id) -> Result<(Exchange, Transcript), Error> {
        let (exchange, transcript) = self.exchange(id)?;
        let may_read = !exchange.private || transcript.asker_id == reader.id;
        may_read.then_some((exchange, transcript)).ok_or_else(|| refused("refused-gone"))
    }

    pub(super) fn collection(&self) -> &Collection {
        &self.community.collections[self.position]
    }

    pub(super) fn ledger(&self) -> &Ledger {
        &self.community.ledger
    }
}

impl Member {
    pub(crate) fn is_staff(&self, guild: &Guild) -> bool {
        self.is_admin || guild.staff_role.is_some_and(|role| self.roles.contains(&role))
    }
}
