//! Votes, what goes to staff, and what they decide.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use super::{Community, Desk, Error, Member, blocking, refused};
use crate::confidence::Level;
use crate::ledger::{
    Cause, Change, Entry, Exchange, Id, Replied, Review, Ruling, Spot, Text, Transcript, Vote,
};

/// What staff are shown.
pub(crate) struct Case {
    pub id: Id,
    /// `None` when staff picked the reply themselves.
    pub cause: Option<Cause>,
    pub question: String,
    pub answer: Text,
    /// `None` for an answer by staff.
    pub level: Option<Level>,
    pub reasons: Vec<String>,
    pub changed_pages: Vec<String>,
    pub is_private: bool,
    /// Of the reply, unless that is private.
    pub spot: Option<Spot>,
}

/// With a `question`, the answer is kept as the staff answer to it.
pub(crate) enum Decision {
    Confirm { question: Option<String> },
    Correct { question: Option<String>, answer: String },
    Retract,
    Dismiss,
}

pub(crate) struct Ruled {
    pub ruling: Ruling,
    /// With the answer as it now stands. `None` when the ruling was on a staff answer.
    pub transcript: Option<Transcript>,
    pub is_private: bool,
    pub is_kept: bool,
    /// Of the reviews that it settled.
    pub cards: Vec<Spot>,
}

/// What came of asking for a human.
pub(crate) enum Referral {
    Opened(Review),
    Waiting,
    Settled(Ruling, Box<Transcript>),
}

impl Desk {
    /// Notes where a public reply stands, and refers it if it is low.
    pub(crate) async fn delivered(&self, id: Id, spot: Spot) -> Result<Option<Review>, Error> {
        self.amend(id, Some(spot), |desk, change, exchange, _| {
            let is_low = exchange.replied == Replied::FromDocuments && exchange.measures.level == Level::Low;
            if is_low && !exchange.private {
                desk.refer(change, exchange, Cause::LowConfidence)
            } else {
                Ok(None)
            }
        })
        .await
    }

    /// Replaces the member's earlier vote, and returns once it is on disk.
    pub(crate) async fn vote(
        &self,
        id: Id,
        spot: Spot,
        voter: &Member,
        helpful: bool,
    ) -> Result<Option<Review>, Error> {
        let membership = voter.since.and_then(|since| since.elapsed().ok()).unwrap_or_default();
        let (voter, vote) = (voter.id, Vote::by_member_of(membership, helpful, &self.settings().feedback));
        self.amend(id, Some(spot), move |desk, change, exchange, _| {
            exchange.votes.insert(change.person(voter)?, vote);
            let is_due = is_voted_down(exchange) && !exchange.private;
            if is_due { desk.refer(change, exchange, Cause::VotedDown) } else { Ok(None) }
        })
        .await
    }

    /// The only way for a private question to reach staff.
    pub(crate) async fn ask_a_human(&self, id: Id, spot: Spot, member: &Member) -> Result<Referral, Error> {
        let member = member.id;
        self.amend(id, Some(spot), move |desk, change, exchange, transcript| match exchange.ruling {
            _ if exchange.private && transcript.asker_id != member => Err(refused("refused-gone")),
            Some(ruling) => Ok(Referral::Settled(ruling, Box::new(transcript.clone()))),
            None if exchange.referred => Ok(Referral::Waiting),
            None => {
                let review = desk.refer(change, exchange, Cause::AskedForHuman)?;
                review.map(Referral::Opened).ok_or_else(|| refused("refused-no-reviewers"))
            }
        })
        .await
    }

    pub(crate) fn case(&self, id: Id) -> Result<Case, Error> {
        let cause = self.ledger().review(self.guild.id, id)?.map(|review| review.cause);
        if let Some(stored) = self.ledger().staff_answer(&self.scope, id)? {
            let listed = self.opened(&stored)?;
            let (Entry { question, answer }, changed_pages) = (listed.entry, listed.changed_pages);
            return Ok(Case {
                id,
                cause,
                question,
                answer,
                level: None,
                reasons: Vec::new(),
                changed_pages,
                is_private: false,
                spot: None,
            });
        }
        let (exchange, transcript) = self.exchange(id)?;
        if !exchange.is_open_to_staff() {
            return Err(refused("refused-gone"));
        }
        let is_by_staff =
            exchange.replied == Replied::FromStaff || exchange.ruling == Some(Ruling::Corrected);
        let question = transcript.whole_question();
        let Transcript { answer, reasons, spot, .. } = transcript;
        let level = (!is_by_staff).then_some(exchange.measures.level);
        Ok(Case {
            id,
            cause,
            question,
            answer,
            level,
            reasons,
            changed_pages: Vec::new(),
            is_private: exchange.private,
            spot,
        })
    }

    pub(crate) async fn rule(&self, id: Id, decision: Decision) -> Result<Ruled, Error> {
        if self.case(id)?.cause == Some(Cause::PageChanged) {
            return blocking(self, move |desk| desk.rule_on_staff_answer(id, decision)).await;
        }
        self.amend(id, None, move |desk, change, exchange, transcript| {
            if matches!(decision, Decision::Dismiss) && exchange.ruling.is_some() {
                return Err(refused("refused-settled"));
            }
            let (ruling, question) = desk.apply(decision, &mut transcript.answer)?;
            // To confirm a correction does not make the bot's own answer right.
            if (exchange.ruling, ruling) != (Some(Ruling::Corrected), Ruling::Confirmed) {
                exchange.ruling = Some(ruling);
            }
            let mut cards = Vec::from_iter(desk.close_review(change, id)?);
            let is_kept = question.is_some();
            if let Some(question) = question {
                let kept = *exchange.staff_answer.get_or_insert_with(|| Id::new(SystemTime::now()));
                let entry = Entry { question, answer: transcript.answer.clone() };
                cards.extend(desk.keep_staff_answer(change, kept, &entry)?);
            } else if matches!(ruling, Ruling::Corrected | Ruling::Retracted)
                && let Some(disowned) = exchange.staff_answer.take()
            {
                cards.extend(desk.discard_staff_answer(change, disowned)?);
            }
            Ok(Ruled {
                ruling,
                transcript: Some(transcript.clone()),
                is_private: exchange.private,
                is_kept,
                cards,
            })
        })
        .await
    }

    fn rule_on_staff_answer(&self, id: Id, decision: Decision) -> Result<Ruled, Error> {
        self.ledger().change(|change| {
            let mut answer = self.case(id)?.answer.brought_up_to_date(self.engine());
            let (ruling, question) = self.apply(decision, &mut answer)?;
            let is_kept = question.is_some();
            let cards = match question {
                Some(question) => self.keep_staff_answer(change, id, &Entry { question, answer })?,
                None => Vec::from_iter(self.discard_staff_answer(change, id)?),
            };
            Ok(Ruled { ruling, transcript: None, is_private: false, is_kept, cards })
        })
    }

    /// Makes `answer` what staff decided, and gives the question to keep it under.
    fn apply(&self, decision: Decision, answer: &mut Text) -> Result<(Ruling, Option<String>), Error> {
        Ok(match decision {
            Decision::Confirm { .. } if answer.is_empty() => return Err(refused("refused-no-answer")),
            Decision::Confirm { question } => (Ruling::Confirmed, question),
            Decision::Correct { question, answer: written } => {
                *answer = std::mem::take(answer).brought_up_to_date(self.engine()).rewritten(&written)?;
                (Ruling::Corrected, question)
            }
            Decision::Retract => {
                *answer = Text::default();
                (Ruling::Retracted, None)
            }
            Decision::Dismiss => (Ruling::Dismissed, None),
        })
    }

    /// Changes an exchange in one step. A press can overtake the note of where the reply stands, or
    /// follow a crash before it, so each brings the `spot` along.
    async fn amend<T: Send + 'static>(
        &self,
        id: Id,
        spot: Option<Spot>,
        edit: impl FnOnce(&Self, &mut Change, &mut Exchange, &mut Transcript) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        blocking(self, move |desk| {
            desk.ledger().change(|change| {
                let (mut exchange, mut transcript) = desk.exchange(id)?;
                transcript.spot = transcript.spot.or(spot).filter(|_| !exchange.private);
                let made = edit(desk, change, &mut exchange, &mut transcript)?;
                change.set_transcript(&mut exchange, &transcript)?;
                change.put(&exchange)?;
                Ok(made)
            })
        })
        .await
    }

    /// At most once for each exchange.
    fn refer(
        &self,
        change: &mut Change,
        exchange: &mut Exchange,
        cause: Cause,
    ) -> Result<Option<Review>, Error> {
        if exchange.referred || exchange.ruling.is_some() || self.guild.review_channel.is_none() {
            return Ok(None);
        }
        exchange.referred = true;
        Ok(Some(self.open_review(change, exchange.id, cause)?))
    }

    pub(super) fn open_review(&self, change: &mut Change, id: Id, cause: Cause) -> anyhow::Result<Review> {
        let review = Review { id, scope: self.scope.clone(), cause, announced: false, card: None };
        change.put(&review).map(|()| review)
    }

    pub(super) fn close_review(&self, change: &mut Change, id: Id) -> anyhow::Result<Option<Spot>> {
        let review = self.ledger().review(self.guild.id, id)?;
        Ok(review.inspect(|review| change.remove(review)).and_then(|review| review.card))
    }
}

/// A newcomer is heard on their own question, so that a bad answer to them still reaches staff.
pub(super) fn is_voted_down(exchange: &Exchange) -> bool {
    let heard = exchange.votes.iter().filter(|(person, vote)| vote.counts || **person == exchange.asker);
    heard.map(|(_, vote)| if vote.helpful { 1 } else { -1 }).sum::<i64>() < 0
}

impl Community {
    /// Whether the review still needs announcing, and the guild's staff may get a card for it now.
    pub(crate) fn may_post_card(&self, guild: u64, id: Id) -> Result<bool, Error> {
        let is_due = self.ledger.review(guild, id)?.is_some_and(|review| !review.announced);
        Ok(is_due && self.review_cards.spend(guild).is_ok())
    }

    /// The guild's open reviews, oldest first.
    pub(crate) async fn waiting(self: &Arc<Self>, guild: u64) -> Result<Vec<Review>, Error> {
        blocking(self, move |community| {
            let reviews: Vec<Review> = community.ledger.reviews(guild).collect::<Result<_, _>>()?;
            Ok(reviews.into_iter().filter(|review| community.desk_for(&review.scope).is_ok()).collect())
        })
        .await
    }

    /// The reviews that staff have not been told of, by guild.
    pub(crate) async fn unannounced(self: &Arc<Self>) -> Result<BTreeMap<u64, Vec<Review>>, Error> {
        blocking(self, |community| {
            let mut by_guild = BTreeMap::<u64, Vec<Review>>::new();
            for review in community.ledger.all::<Review>() {
                let review = review?;
                if let (false, Ok(desk)) = (review.announced, community.desk_for(&review.scope)) {
                    by_guild.entry(desk.guild.id).or_default().push(review);
                }
            }
            Ok(by_guild)
        })
        .await
    }

    /// Gives whether all of them were still open.
    pub(crate) async fn announced(
        self: &Arc<Self>,
        guild: u64,
        ids: Vec<Id>,
        card: Option<Spot>,
    ) -> Result<bool, Error> {
        blocking(self, move |community| {
            community.ledger.change(|change| {
                let mut all_open = true;
                for id in ids {
                    match community.ledger.review(guild, id)? {
                        Some(review) => change.put(&Review { announced: true, card, ..review })?,
                        None => all_open = false,
                    }
                }
                Ok(all_open)
            })
        })
        .await
    }
}
