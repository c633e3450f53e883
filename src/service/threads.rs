//! The threads that the bot takes part in.

use super::last_known::quickly;
use super::{Error, GuildContext, Member, Place, Service, refused};
use crate::ledger::{Id, Thread};

impl GuildContext {
    /// Whether this is a post in a forum that an admin has named.
    pub(crate) fn is_forum_post(&self, place: Place) -> bool {
        place.parent.is_some_and(|forum| {
            self.guild.forums.contains(&forum) || self.guild.solved_tags.contains_key(&forum)
        })
    }

    /// The tag to set on a post, if its forum has one. Only whoever opened it, and staff, may call it solved.
    pub(crate) fn solved_tag(
        &self,
        place: Place,
        opened_by: Option<u64>,
        member: &Member,
    ) -> Result<Option<u64>, Error> {
        if opened_by != Some(member.id) && !member.is_staff(&self.guild) {
            return Err(refused("refused-not-your-post"));
        }
        Ok(place.parent.and_then(|forum| self.guild.solved_tags.get(&forum)).copied())
    }
}

impl Service {
    /// `None` too while the ledger is away, so that a question in a thread is answered on its own.
    pub(crate) async fn thread(&self, channel: u64) -> Option<Thread> {
        quickly(async { self.ledger.read().await?.get(channel).await }).await.flatten()
    }

    /// Makes `latest` what the thread's next message follows up on. A thread that was left stays so.
    pub(crate) async fn join_thread(&self, channel: u64, latest: Id) -> Result<(), Error> {
        let mut change = self.ledger.change().await?;
        let left = change.get::<Thread>(channel).await?.is_some_and(|known| known.left);
        change.put(&Thread { channel, latest, left }).await?;
        Ok(change.commit().await?)
    }

    pub(crate) async fn leave_thread(&self, channel: u64) -> Result<(), Error> {
        let mut change = self.ledger.change().await?;
        if let Some(known) = change.get::<Thread>(channel).await? {
            change.put(&Thread { left: true, ..known }).await?;
        }
        Ok(change.commit().await?)
    }
}
