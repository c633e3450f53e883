//! What a guild's admins may see, set and reload.

use super::{Admin, Error, GuildContext, Place};
use crate::engine::{Occasion, ReloadReport, Status};
use crate::ledger::Guild;

/// What an admin can ask about the bot in their guild.
pub(crate) struct Overview {
    pub here: GuildContext,
    pub status: Status,
    /// How many wait for staff.
    pub reviews: usize,
    /// How many of its forums' threads are stored.
    pub threads: i64,
    /// Today's calls and the budget, if there is one.
    pub llm_spending: Option<(u64, u64)>,
}

impl Admin {
    /// It works without the ledger, as that is when it is needed most.
    pub(crate) async fn overview(&self) -> Overview {
        let reviews = self.service.waiting(self.guild.id).await.map_or(0, |waiting| waiting.len());
        let mut status = self.engine().status();
        status.problems.extend(self.service.problem().map(|problem| problem.to_string()));
        let threads =
            async { self.ledger().read().await?.count_threads(self.guild.id).await }.await.unwrap_or(0);
        Overview {
            here: GuildContext::clone(self),
            status,
            reviews,
            threads,
            llm_spending: self.llm_spending().await,
        }
    }

    /// Changes the guild's settings, and gives the context as it then is.
    pub(crate) async fn configure(&self, edit: impl FnOnce(&mut Guild)) -> Result<GuildContext, Error> {
        let mut change = self.ledger().change().await?;
        let mut guild = change.guild(self.guild.id).await?;
        edit(&mut guild);
        change.put(&guild).await?;
        change.commit().await?;
        self.service.guilds.all().insert(guild.id, guild.clone());
        Ok(GuildContext { guild, ..GuildContext::clone(self) })
    }

    /// Where other guilds use the collection too, only the operator may drop many of its pages.
    pub(crate) async fn reload(&self) -> Result<ReloadReport, crate::Error> {
        let may_drop_many = self.is_sole_guild().await.unwrap_or(false);
        self.service.reload(self.collection(), Occasion::Asked { may_drop_many }).await
    }

    /// Whether the config names no other guild for the collection, and no other is known that it answers in.
    pub(super) async fn is_sole_guild(&self) -> Result<bool, Error> {
        let using = self.ledger().read().await?.guilds_using(&self.scope.collection).await?;
        let bound = self.settings().discord.guilds.iter().flatten().map(|guild| guild.0);
        let known: Vec<u64> = self.service.guilds.all().keys().copied().collect();
        let gets_it = |guild: &u64| {
            let position = self.service.position_in(Place { guild: Some(*guild), channel: 0, parent: None });
            position.is_ok_and(|position| position == self.position)
        };
        let is_served = |guild| self.service.position_for(Some(guild), &self.scope.collection).is_some();
        Ok(bound
            .chain(using)
            .chain(known.into_iter().filter(gets_it))
            .all(|guild| guild == self.guild.id || !is_served(guild)))
    }
}
