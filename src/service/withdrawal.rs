//! A question whose message has been deleted, or edited into another.

use std::time::Duration;

use super::conversation::LEFT_OUT;
use super::{Error, Service};
use crate::ledger::{Exchange, Id, Spot, Thread, Transcript};

/// Later, others may have read the reply and built on it.
const TIME_TO_EDIT: Duration = Duration::from_secs(900);

impl Service {
    /// The exchange that an edit of this message takes the place of. There is none if it is too late, or if
    /// staff have ruled.
    pub(crate) async fn editable(&self, message: u64) -> Result<Option<(Exchange, Transcript)>, Error> {
        let mut reader = self.ledger.read().await?;
        let is_open = |exchange: &Exchange| {
            exchange.ruling.is_none() && exchange.id.time().elapsed().unwrap_or_default() < TIME_TO_EDIT
        };
        let mut asked = reader.asked_by_message(message).await?;
        // Someone else may have put the message to the bot in private.
        asked.retain(|exchange| !exchange.private || exchange.scope.guild.is_none());
        let Some(exchange) = asked.pop().filter(is_open) else {
            return Ok(None);
        };
        Ok(reader.transcript(&exchange).await?.map(|transcript| (exchange, transcript)))
    }

    /// Erases what this message asked, and its copies in the asker's follow-ups. With `replacement`, that exchange
    /// stays, and is what the thread goes on from. Gives where the replies stand.
    pub(crate) async fn withdraw(
        &self,
        Spot { channel, message }: Spot,
        replacement: Option<Id>,
    ) -> Result<Vec<Spot>, Error> {
        // Most deleted messages never asked anything, and those take no lock.
        if self.ledger.read().await?.asked_by_message(message).await?.is_empty() {
            return Ok(Vec::new());
        }
        let (mut change, mut replies) = (self.ledger.change().await?, Vec::new());
        for exchange in change.asked_by_message(message).await? {
            if Some(exchange.id) == replacement {
                continue;
            }
            if let Some(withdrawn) = change.transcript(&exchange).await? {
                replies.extend(withdrawn.spot);
                for later in change.exchanges_after(&exchange).await? {
                    let Some(mut transcript) =
                        change.transcript(&later).await?.filter(|_| later.follows.is_some())
                    else {
                        continue;
                    };
                    transcript.history.retain(|turn| !is_copy(turn, &withdrawn.question));
                    for copy in [&mut transcript.earlier, &mut transcript.completed].into_iter().flatten() {
                        if copy.contains(&withdrawn.question) || is_copy(copy, &withdrawn.question) {
                            LEFT_OUT.clone_into(copy);
                        }
                    }
                    transcript.completed.take_if(|completed| completed == LEFT_OUT);
                    change.put_exchange(&later, &transcript).await?;
                }
                let thread =
                    change.get::<Thread>(withdrawn.spot.map_or(channel, |spot| spot.channel)).await?;
                if let Some((thread, latest)) =
                    thread.filter(|thread| thread.latest == exchange.id).zip(replacement.or(exchange.follows))
                {
                    change.put(&Thread { latest, ..thread }).await?;
                }
            }
            change.erase_exchange(exchange.id).await?;
        }
        change.commit().await?;
        self.drop_vectors().await;
        Ok(replies)
    }
}

/// A long copy has lost its middle.
fn is_copy(copy: &str, question: &str) -> bool {
    copy == question || copy.split_once("\n…\n").is_some_and(|(opening, _)| question.starts_with(opening))
}
