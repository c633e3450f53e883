//! The threads that the bot takes part in.

use std::sync::Arc;

use super::{Community, Error, blocking};
use crate::ledger::{Id, Thread};

impl Community {
    pub(crate) fn thread(&self, channel: u64) -> Result<Option<Thread>, Error> {
        Ok(self.ledger.thread(channel)?)
    }

    /// Makes `latest` what the thread's next message follows up on. A thread that was left stays so.
    pub(crate) async fn join_thread(self: &Arc<Self>, channel: u64, latest: Id) -> Result<(), Error> {
        self.change_thread(channel, move |known| {
            Some(Thread { channel, latest, left: known.is_some_and(|known| known.left) })
        })
        .await
    }

    pub(crate) async fn leave_thread(self: &Arc<Self>, channel: u64) -> Result<(), Error> {
        self.change_thread(channel, |known| known.map(|known| Thread { left: true, ..known })).await
    }

    async fn change_thread(
        self: &Arc<Self>,
        channel: u64,
        edit: impl FnOnce(Option<Thread>) -> Option<Thread> + Send + 'static,
    ) -> Result<(), Error> {
        blocking(self, move |community| {
            community.ledger.change(|change| {
                Ok(edit(community.thread(channel)?).map_or(Ok(()), |thread| change.put(&thread))?)
            })
        })
        .await
    }
}
