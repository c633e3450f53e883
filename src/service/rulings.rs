//! What staff are shown of a reply or a staff answer, and what they decide.

use std::sync::Arc;
use std::time::SystemTime;

use super::callers::is_client_user;
use super::reviews::Amendment;
use super::{Error, GuildContext, Member, Service, refused};
use crate::confidence::Level;
use crate::ledger::{
    Cause, Change, Entry, Exchange, Id, Reader, Replied, Review, Ruling, Spot, StaffAnswer, Text, Transcript,
};

/// A member who has been found to be of this guild's staff.
pub(crate) struct Staff {
    pub(super) service: Arc<Service>,
    pub guild: u64,
}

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
    /// With the answer as it now stands. `None` when there is no asker to tell: the ruling was on a
    /// staff answer, or a program asked.
    pub transcript: Option<Transcript>,
    pub is_private: bool,
    pub is_kept: bool,
    /// The operator's, in the asker's language.
    pub disclaimer: Option<String>,
    /// Of the reviews that it settled.
    pub cards: Vec<Spot>,
}

impl Service {
    /// Anyone who sees a button can press it, so every press is checked.
    pub(crate) async fn staff(self: &Arc<Self>, guild: Option<u64>, member: &Member) -> Result<Staff, Error> {
        let guild = guild.ok_or_else(|| refused("refused-dm"))?;
        let is_staff = member.is_staff(&self.guild(guild).await);
        is_staff.then(|| Staff { service: self.clone(), guild }).ok_or_else(|| refused("refused-not-staff"))
    }
}

impl Staff {
    pub(crate) async fn case(&self, id: Id) -> Result<Case, Error> {
        self.context_of(id).await?.case(id).await
    }

    /// That of the oldest open review.
    pub(crate) async fn next_case(&self) -> Result<Option<Case>, Error> {
        for review in self.service.waiting(self.guild).await? {
            match self.case(review.id).await {
                Err(Error::Refused(_)) => {}
                case => return case.map(Some),
            }
        }
        Ok(None)
    }

    pub(crate) async fn rule(&self, id: Id, decision: Decision) -> Result<Ruled, Error> {
        let here = self.context_of(id).await?;
        if here.case(id).await?.cause == Some(Cause::PageChanged) {
            here.rule_on_staff_answer(id, decision).await
        } else {
            here.rule_on_exchange(id, decision).await
        }
    }

    /// Staff work from a channel of their own, so the place doesn't tell the collection.
    async fn context_of(&self, id: Id) -> Result<GuildContext, Error> {
        let mut reader = self.service.ledger.read().await?;
        let scope = match reader.get::<Exchange>(id).await? {
            Some(exchange) => Some(exchange.scope),
            None => reader.get::<Review>(id).await?.map(|review| review.scope),
        };
        drop(reader);
        let scope =
            scope.filter(|scope| scope.guild == Some(self.guild)).ok_or_else(|| refused("refused-gone"))?;
        self.service.context_for(&scope).await
    }
}

impl GuildContext {
    pub(super) async fn case(&self, id: Id) -> Result<Case, Error> {
        self.read_case(&mut self.ledger().read().await?, id).await
    }

    async fn read_case(&self, reader: &mut Reader<'_>, id: Id) -> Result<Case, Error> {
        let cause = reader.get::<Review>(id).await?.map(|review| review.cause);
        if let Some(stored) = reader.get::<StaffAnswer>(id).await?.filter(|stored| stored.scope == self.scope)
        {
            let listed = self.listed((id, reader.entry(&stored)?));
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
        let (exchange, transcript) = self.exchange(reader, id).await?;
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

    async fn rule_on_exchange(&self, id: Id, decision: Decision) -> Result<Ruled, Error> {
        let mut amendment = self.amend(id, None).await?;
        let Amendment { change, exchange, transcript } = &mut amendment;
        if matches!(decision, Decision::Dismiss) && exchange.ruling.is_some() {
            return Err(refused("refused-settled"));
        }
        let shown = transcript.answer.clone();
        let (ruling, question) = self.apply(decision, &mut transcript.answer)?;
        // To confirm a correction does not make the bot's own answer right.
        if (exchange.ruling, ruling) != (Some(Ruling::Corrected), Ruling::Confirmed) {
            exchange.ruling = Some(ruling);
        }
        let mut cards = Vec::from_iter(self.close_review(change, id).await?);
        if let Some(disowned) =
            self.disowned(change, exchange, &shown, ruling).await?.filter(|_| question.is_none())
        {
            cards.extend(self.discard_staff_answer(change, disowned).await?);
        }
        // A staff answer outlives `/forget`, so a member's words must not become one. Their thread answers again.
        let question = question.filter(|_| !transcript.answer.cites_forum());
        let is_kept = question.is_some();
        if let Some(question) = question {
            // The reply may have been the collection's answer, which a guild's must not overwrite.
            if let Some(given) = exchange.staff_answer
                && change.get::<StaffAnswer>(given).await?.is_some_and(|stored| stored.scope != self.scope)
            {
                exchange.staff_answer = None;
            }
            let kept = *exchange.staff_answer.get_or_insert_with(|| Id::new(SystemTime::now()));
            let entry = Entry { question, answer: transcript.answer.clone() };
            cards.extend(self.keep_staff_answer(change, kept, &entry).await?);
        }
        let ruled = Ruled {
            ruling,
            transcript: Some(transcript.clone()).filter(|transcript| !is_client_user(transcript.asker_id)),
            is_private: exchange.private,
            is_kept,
            disclaimer: self.disclaimer(transcript.language),
            cards,
        };
        amendment.commit().await?;
        Ok(ruled)
    }

    /// The staff answer that the ruling finds wrong. That is none if it has been changed since it was `shown`.
    async fn disowned(
        &self,
        change: &mut Change<'_>,
        exchange: &Exchange,
        shown: &Text,
        ruling: Ruling,
    ) -> anyhow::Result<Option<Id>> {
        let mut unchanged = change.staff_answers(&self.scope).await?;
        unchanged.retain(|(_, entry)| entry.answer.says_the_same_as(shown));
        let unchanged: Vec<Id> = unchanged.into_iter().map(|(id, _)| id).collect();
        let behind = match (ruling, exchange.staff_answer, exchange.similar_answer) {
            (Ruling::Corrected | Ruling::Retracted, Some(same), _) => Some(same),
            // One that is only corrected for a similar question may still be right for its own.
            (Ruling::Retracted, None, Some(similar)) => Some(similar),
            // The first release did not note which that was.
            (Ruling::Retracted, None, None)
                if exchange.replied == Replied::FromStaff && unchanged.len() == 1 =>
            {
                Some(unchanged[0])
            }
            _ => None,
        };
        Ok(behind.filter(|id| unchanged.contains(id)))
    }

    async fn rule_on_staff_answer(&self, id: Id, decision: Decision) -> Result<Ruled, Error> {
        let mut change = self.ledger().change().await?;
        let mut answer = self.read_case(&mut change, id).await?.answer.brought_up_to_date(self.engine());
        let (ruling, question) = self.apply(decision, &mut answer)?;
        let is_kept = question.is_some();
        let cards = match question {
            Some(question) => self.keep_staff_answer(&mut change, id, &Entry { question, answer }).await?,
            None => Vec::from_iter(self.discard_staff_answer(&mut change, id).await?),
        };
        change.commit().await?;
        Ok(Ruled { ruling, transcript: None, is_private: false, is_kept, disclaimer: None, cards })
    }

    /// Makes `answer` what staff decided, and gives the question to keep it under.
    fn apply(&self, decision: Decision, answer: &mut Text) -> Result<(Ruling, Option<String>), Error> {
        Ok(match decision {
            Decision::Confirm { .. } if answer.is_empty() => return Err(refused("refused-no-answer")),
            Decision::Confirm { question } => (Ruling::Confirmed, question),
            Decision::Correct { question, answer: written } => {
                let borrowed = answer.forum_citations_repeated_in(&written);
                *answer = std::mem::take(answer).brought_up_to_date(self.engine()).rewritten(&written)?;
                answer.citations.extend(borrowed);
                (Ruling::Corrected, question)
            }
            Decision::Retract => {
                *answer = Text::default();
                (Ruling::Retracted, None)
            }
            Decision::Dismiss => (Ruling::Dismissed, None),
        })
    }
}
