//! Votes, and what goes to staff.

use std::time::SystemTime;

use super::feedback::is_voted_down;
use super::{Error, GuildContext, Member, Service, refused};
use crate::confidence::Level;
use crate::ledger::{Cause, Change, Exchange, Id, Replied, Review, Ruling, Spot, Transcript, Vote};

/// What came of asking for a human.
pub(crate) enum Referral {
    Opened(Review),
    Waiting,
    Settled(Ruling, Box<Transcript>),
}

/// An exchange that is being changed.
pub(super) struct Amendment<'a> {
    pub change: Change<'a>,
    pub exchange: Exchange,
    pub transcript: Transcript,
}

impl Amendment<'_> {
    pub(super) async fn commit(mut self) -> anyhow::Result<()> {
        self.change.put_exchange(&self.exchange, &self.transcript).await?;
        self.change.commit().await
    }
}

impl GuildContext {
    /// Notes where a public reply stands, and refers it if it is low.
    pub(crate) async fn delivered(&self, id: Id, spot: Option<Spot>) -> Result<Option<Review>, Error> {
        let amendment = self.amend(id, spot).await?;
        let Exchange { replied, measures, private, .. } = &amendment.exchange;
        let is_due = *replied == Replied::FromDocuments && measures.level == Level::Low && !private;
        self.commit_and_refer(amendment, is_due.then_some(Cause::LowConfidence)).await
    }

    /// Replaces the member's earlier vote, and returns once it is on disk.
    pub(crate) async fn vote(
        &self,
        id: Id,
        spot: Spot,
        voter: &Member,
        helpful: bool,
    ) -> Result<Option<Review>, Error> {
        let (arrived, vote) =
            (SystemTime::now(), Vote::by_member_of(voter.membership(), helpful, &self.settings().feedback));
        self.cast(self.amend(id, Some(spot)).await?, voter.id, vote, arrived).await
    }

    pub(super) async fn cast(
        &self,
        mut amendment: Amendment<'_>,
        voter: u64,
        vote: Vote,
        arrived: SystemTime,
    ) -> Result<Option<Review>, Error> {
        let Amendment { change, exchange, .. } = &mut amendment;
        let person =
            change.person(voter, exchange.id, arrived).await?.ok_or_else(|| refused("refused-gone"))?;
        exchange.votes.insert(person, vote);
        let is_due = is_voted_down(exchange) && !exchange.private;
        self.commit_and_refer(amendment, is_due.then_some(Cause::VotedDown)).await
    }

    /// The only way for a private question to reach staff.
    pub(crate) async fn ask_a_human(&self, id: Id, spot: Spot, member: &Member) -> Result<Referral, Error> {
        let amendment = self.amend(id, Some(spot)).await?;
        let Amendment { exchange, transcript, .. } = &amendment;
        match exchange.ruling {
            _ if exchange.private && transcript.asker_id != member.id => Err(refused("refused-gone")),
            Some(ruling) => Ok(Referral::Settled(ruling, Box::new(transcript.clone()))),
            None if exchange.referred => Ok(Referral::Waiting),
            None => {
                let review = self.commit_and_refer(amendment, Some(Cause::AskedForHuman)).await?;
                review.map(Referral::Opened).ok_or_else(|| refused("refused-no-reviewers"))
            }
        }
    }

    /// A press can overtake the note of where the reply stands, or follow a crash before it, so each
    /// brings the `spot` along.
    pub(super) async fn amend(&self, id: Id, spot: Option<Spot>) -> Result<Amendment<'_>, Error> {
        let mut change = self.ledger().change().await?;
        let (exchange, mut transcript) = self.exchange(&mut change, id).await?;
        transcript.spot = transcript.spot.or(spot).filter(|_| !exchange.private);
        Ok(Amendment { change, exchange, transcript })
    }

    /// An exchange goes to staff at most once.
    async fn commit_and_refer(
        &self,
        mut amendment: Amendment<'_>,
        cause: Option<Cause>,
    ) -> Result<Option<Review>, Error> {
        let Amendment { change, exchange, .. } = &mut amendment;
        let may_refer =
            !exchange.referred && exchange.ruling.is_none() && self.guild.review_channel.is_some();
        let review =
            cause.filter(|_| may_refer).map(|cause| Review::new(exchange.id, self.scope.clone(), cause));
        if let Some(review) = &review {
            exchange.referred = true;
            change.put(review).await?;
        }
        amendment.commit().await?;
        Ok(review)
    }

    /// Gives its card.
    pub(super) async fn close_review(&self, change: &mut Change<'_>, id: Id) -> anyhow::Result<Option<Spot>> {
        let Some(review) = change.get::<Review>(id).await? else { return Ok(None) };
        change.remove(&review).await?;
        Ok(review.card)
    }
}

impl Service {
    /// The guild's open reviews, oldest first.
    pub(super) async fn waiting(&self, guild: u64) -> Result<Vec<Review>, Error> {
        let mut reviews = self.ledger.read().await?.reviews(guild).await?;
        reviews.retain(|Review { scope, .. }| self.position_for(scope.guild, &scope.collection).is_some());
        Ok(reviews)
    }
}
