//! The answers that staff have confirmed or written. One is suspended for as long as a page that it
//! relied on differs from what staff saw, however the index came to change.

use std::time::SystemTime;

use super::text::has_same_words;
use super::{Admin, Error, GuildContext, Place, Service, Staff, refused};
use crate::ledger::{Cause, Change, Entry, Id, Review, Scope, Spot, StaffAnswer, Text};

pub(crate) struct Listed {
    pub id: Id,
    pub entry: Entry,
    /// It is suspended unless this is empty.
    pub changed_pages: Vec<String>,
    /// Whether it is the guild's, and not the collection's.
    pub is_own: bool,
}

impl Staff {
    /// Those of the collection that answers in this place, oldest first.
    pub(crate) async fn answers(&self, place: Place) -> Result<Vec<Listed>, Error> {
        let here = self.service.context(Place { guild: Some(self.guild), ..place }).await?;
        let stored = here.ledger().read().await?.staff_answers(&here.scope).await?;
        Ok(stored.into_iter().map(|answer| here.listed(answer)).collect())
    }

    /// Adds one, or with an `id` rewrites it. Gives the cards of the reviews that this settles.
    pub(crate) async fn write_answer(
        &self,
        place: Place,
        id: Option<Id>,
        question: String,
        answer: &str,
    ) -> Result<Vec<Spot>, Error> {
        let here = self.service.context(Place { guild: Some(self.guild), ..place }).await?;
        let mut change = here.ledger().change().await?;
        let before = match id {
            Some(id) => {
                let stored = change.get::<StaffAnswer>(id).await?.filter(|stored| stored.scope == here.scope);
                change.entry(&stored.ok_or_else(|| refused("refused-no-such-answer"))?)?.answer
            }
            None => Text::default(),
        };
        let entry = Entry { question, answer: before.brought_up_to_date(here.engine()).rewritten(answer)? };
        let cards = here
            .keep_staff_answer(&mut change, id.unwrap_or_else(|| Id::new(SystemTime::now())), &entry)
            .await?;
        change.commit().await?;
        Ok(cards)
    }
}

impl Admin {
    /// Gives the card of its review, if it had one.
    pub(crate) async fn remove_staff_answer(&self, id: Id) -> Result<Option<Spot>, Error> {
        let mut change = self.ledger().change().await?;
        if change.get::<StaffAnswer>(id).await?.is_none_or(|stored| stored.scope != self.scope) {
            return Err(refused("refused-no-such-answer"));
        }
        let card = self.discard_staff_answer(&mut change, id).await?;
        change.commit().await?;
        Ok(card)
    }
}

impl GuildContext {
    /// The collection's, and then the guild's own, which take the place of those to the same question.
    pub(super) async fn last_known_staff_answers(&self) -> Vec<Listed> {
        let scopes = [Scope::of_collection(&self.scope.collection), self.scope.clone()];
        let scopes = &scopes[..if self.scope.guild.is_some() { 2 } else { 1 }];
        let (mut answers, mut is_readable) = (Vec::<Listed>::new(), true);
        for scope in scopes {
            // A database that hangs is waited for only once.
            let read = if is_readable { self.ledger().staff_answers(scope).await.ok() } else { None };
            is_readable = read.is_some();
            let stored = self.collection().staff_answers.or_earlier(scope.clone(), read);
            for answer in stored.into_iter().flatten() {
                let listed = Listed { is_own: scope.guild.is_some(), ..self.listed(answer) };
                if listed.is_own && listed.changed_pages.is_empty() {
                    answers.retain(|other| !has_same_words(&other.entry.question, &listed.entry.question));
                }
                answers.push(listed);
            }
        }
        answers
    }

    pub(super) fn listed(&self, (id, entry): (Id, Entry)) -> Listed {
        Listed { id, changed_pages: entry.answer.changed_pages(self.engine()), entry, is_own: true }
    }

    /// Stores it under `id`, in the place of any other answer to the same question. Gives the cards
    /// of the reviews that this settles.
    pub(super) async fn keep_staff_answer(
        &self,
        change: &mut Change<'_>,
        id: Id,
        entry: &Entry,
    ) -> anyhow::Result<Vec<Spot>> {
        let mut cards = Vec::new();
        for (other, other_entry) in change.staff_answers(&self.scope).await? {
            if other == id || has_same_words(&other_entry.question, &entry.question) {
                cards.extend(self.discard_staff_answer(change, other).await?);
            }
        }
        change.put_staff_answer(id, self.scope.clone(), entry).await?;
        Ok(cards)
    }

    pub(super) async fn discard_staff_answer(
        &self,
        change: &mut Change<'_>,
        id: Id,
    ) -> anyhow::Result<Option<Spot>> {
        if let Some(stored) = change.get::<StaffAnswer>(id).await? {
            change.remove(&stored).await?;
        }
        if let Some(known) = self.collection().staff_answers.all().get_mut(&self.scope) {
            known.retain(|(other, _)| *other != id);
        }
        self.close_review(change, id).await
    }
}

impl Service {
    /// Opens a review of each suspended staff answer that has none.
    pub(crate) async fn refer_suspended(&self) -> Result<Vec<Review>, Error> {
        let (mut change, mut reviews) = (self.ledger.change().await?, Vec::new());
        for stored in change.all::<StaffAnswer>().await? {
            let Some(position) = self.position_for(stored.scope.guild, &stored.scope.collection) else {
                continue;
            };
            let changed = change.entry(&stored)?.answer.changed_pages(&self.collections[position].engine);
            if !changed.is_empty() && change.get::<Review>(stored.id).await?.is_none() {
                let review = Review::new(stored.id, stored.scope, Cause::PageChanged);
                change.put(&review).await?;
                reviews.push(review);
            }
        }
        if !reviews.is_empty() {
            change.commit().await?;
        }
        Ok(reviews)
    }
}
