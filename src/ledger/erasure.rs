//! Erases one person's data, and everyone's once it is too old.

use std::time::SystemTime;

use super::{Change, Exchange, Ledger, Review, Spot, Thread};

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Erased {
    pub questions: u64,
    pub votes: u64,
    /// Review cards that still show an erased question.
    pub cards: Vec<Spot>,
}

impl Ledger {
    /// Erases the user's questions and votes in every guild, and destroys their key.
    pub(crate) fn forget(&self, user: u64) -> anyhow::Result<Erased> {
        self.change(|change| {
            let mut erased = Erased::default();
            let Some(person) = self.keys.find(user)? else { return Ok(erased) };
            for exchange in self.all::<Exchange>() {
                let mut exchange = exchange?;
                let has_voted = exchange.votes.contains_key(&person);
                erased.votes += u64::from(has_voted);
                if exchange.asker == person {
                    change.erase(&exchange, &mut erased)?;
                } else if has_voted {
                    // Removed first, because without the vote it may no longer be listed as judged.
                    change.remove(&exchange);
                    exchange.votes.remove(&person);
                    change.put(&exchange)?;
                }
            }
            // Ahead of the batch: after a crash here, what is left can't be read and expires in time.
            self.keys.destroy(&person)?;
            Ok(erased)
        })
    }

    /// Erases what is older than `cutoff`, and destroys the keys that nothing needs any more.
    pub(crate) fn expire(&self, cutoff: SystemTime) -> anyhow::Result<Erased> {
        self.change(|change| {
            let (mut erased, mut unused) = (Erased::default(), self.keys.everyone());
            for exchange in self.all::<Exchange>() {
                let exchange = exchange?;
                if exchange.id.time() < cutoff {
                    change.erase(&exchange, &mut erased)?;
                } else {
                    for person in exchange.votes.keys().chain([&exchange.asker]) {
                        unused.remove(person);
                    }
                }
            }
            for thread in self.all::<Thread>() {
                let thread = thread?;
                if thread.latest.time() < cutoff {
                    change.remove(&thread);
                }
            }
            unused.iter().try_for_each(|person| self.keys.destroy(person))?;
            Ok(erased)
        })
    }
}

impl Change<'_> {
    fn erase(&mut self, exchange: &Exchange, erased: &mut Erased) -> anyhow::Result<()> {
        self.remove(exchange);
        erased.questions += 1;
        let review: Option<Review> = match exchange.scope.guild {
            Some(guild) if exchange.referred => self.ledger.review(guild, exchange.id)?,
            _ => None,
        };
        if let Some(review) = review {
            self.remove(&review);
            erased.cards.extend(review.card);
        }
        Ok(())
    }
}
