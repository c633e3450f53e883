//! The answers that staff have confirmed or written. One is suspended for as long as a page that it
//! relied on differs from what staff saw, however the index came to change.

use std::sync::Arc;

use super::likeness::has_same_words;
use super::{Community, Desk, Error, blocking, refused};
use crate::ledger::{Cause, Change, Entry, Id, Review, Spot, StaffAnswer};

pub(crate) struct Listed {
    pub id: Id,
    pub entry: Entry,
    /// It is suspended unless this is empty.
    pub changed_pages: Vec<String>,
}

impl Desk {
    /// Oldest first.
    pub(crate) async fn staff_answers(&self) -> Result<Vec<Listed>, Error> {
        blocking(self, |desk| Ok(desk.listed()?)).await
    }

    /// Gives the card of its review, if it had one.
    pub(crate) async fn remove_staff_answer(&self, id: Id) -> Result<Option<Spot>, Error> {
        blocking(self, move |desk| {
            desk.ledger().change(|change| {
                desk.ledger()
                    .staff_answer(&desk.scope, id)?
                    .ok_or_else(|| refused("refused-no-such-answer"))?;
                Ok(desk.discard_staff_answer(change, id)?)
            })
        })
        .await
    }

    pub(super) fn listed(&self) -> anyhow::Result<Vec<Listed>> {
        self.ledger().staff_answers(&self.scope).map(|stored| self.opened(&stored?)).collect()
    }

    pub(super) fn opened(&self, stored: &StaffAnswer) -> anyhow::Result<Listed> {
        let entry = self.ledger().entry(stored)?;
        Ok(Listed { id: stored.id, changed_pages: entry.answer.changed_pages(self.engine()), entry })
    }

    /// Stores it under `id`, in the place of any other answer to the same question. Gives the cards
    /// of the reviews that this settles.
    pub(super) fn keep_staff_answer(
        &self,
        change: &mut Change,
        id: Id,
        entry: &Entry,
    ) -> anyhow::Result<Vec<Spot>> {
        let mut cards = Vec::new();
        for other in self.listed()? {
            if other.id == id || has_same_words(&other.entry.question, &entry.question) {
                cards.extend(self.discard_staff_answer(change, other.id)?);
            }
        }
        change.put_staff_answer(id, self.scope.clone(), entry)?;
        Ok(cards)
    }

    pub(super) fn discard_staff_answer(&self, change: &mut Change, id: Id) -> anyhow::Result<Option<Spot>> {
        if let Some(stored) = self.ledger().staff_answer(&self.scope, id)? {
            change.remove(&stored);
        }
        self.close_review(change, id)
    }
}

impl Community {
    /// Opens a review of each suspended staff answer that has none.
    pub(crate) async fn refer_suspended(self: &Arc<Self>) -> Result<Vec<Review>, Error> {
        blocking(self, |community| {
            community.ledger.change(|change| {
                let mut reviews = Vec::new();
                for stored in community.ledger.all::<StaffAnswer>() {
                    let stored = stored?;
                    let Ok(desk) = community.desk_for(&stored.scope) else { continue };
                    let is_referred = community.ledger.review(desk.guild.id, stored.id)?.is_some();
                    if !is_referred && !desk.opened(&stored)?.changed_pages.is_empty() {
                        reviews.push(desk.open_review(change, stored.id, Cause::PageChanged)?);
                    }
                }
                Ok(reviews)
            })
        })
        .await
    }
}
