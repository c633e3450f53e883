//! A question from its admission to its answer.

use std::time::Instant;

use super::conversation::{Move, Reading};
use super::similarity::Recalled;
use super::{Answer, Answered, AskRequest, Error, GuildContext, Member, Place, refused};
use crate::confidence::Level;
use crate::engine::{Admitted, AskOptions, Asker, Reply, Source, Verdict};
use crate::ledger::{Measures, Review, Vote};
use crate::locale::{Language, Phrase};
use crate::message::{Message, SmallTalk};

/// A question, claim or query that has a place in the queue.
pub(crate) struct Queued {
    pub message: Message,
    admitted: Admitted,
    arrived: Instant,
}

impl GuildContext {
    /// Whether the guild's admins let this member ask here. Staff may ask anywhere.
    pub(crate) fn allow(&self, place: Place, member: &Member) -> Result<(), Error> {
        let guild = &self.guild;
        // Discord lists no member as having the role @everyone, whose id is the guild's.
        let has_role = guild.roles.iter().any(|role| *role == guild.id || member.roles.contains(role));
        if guild.paused {
            Err(refused("refused-paused"))
        } else if member.is_staff(guild) {
            Ok(())
        } else if !guild.channels.is_empty() && !place.is_among(guild.channels.iter().chain(&guild.forums)) {
            Err(Error::WrongChannel(guild.channels.iter().copied().collect()))
        } else if !guild.roles.is_empty() && !has_role {
            Err(refused("refused-role"))
        } else {
            Ok(())
        }
    }

    /// Never waits, so a refusal can be the first response. The allowances come last, so that a
    /// refused question costs none of them.
    pub(crate) fn admit(&self, place: Place, member: &Member, message: Message) -> Result<Queued, Error> {
        self.allow(place, member)?;
        let queued =
            self.queue(message, Asker { group: place.guild.unwrap_or(0), person: Some(member.id) })?;
        self.spend_allowance(member)?;
        if let (Some(allowance), Some(guild)) = (&self.collection().guilds, place.guild) {
            allowance.spend(guild).map_err(wait("refused-guild-too-fast"))?;
        }
        Ok(queued)
    }

    pub(super) fn queue(&self, message: Message, asker: Asker) -> Result<Queued, Error> {
        Ok(Queued {
            admitted: self.engine().admit(message.clone(), asker)?,
            message,
            arrived: Instant::now(),
        })
    }

    pub(crate) fn spend_allowance(&self, member: &Member) -> Result<(), Error> {
        self.collection().people.spend(member.id).map_err(wait("refused-too-fast"))
    }

    /// Answers, and has the exchange on disk before it returns, so that its buttons outlive a crash.
    pub(crate) async fn ask(&self, question: Queued, request: AskRequest) -> Result<Answered, Error> {
        let Queued { mut message, admitted, arrived } = question;
        if let Some(before) = &request.before {
            message = message.following(&before.turns());
        }
        let reading = self.read(&message, &request);
        let review = self.take_as_vote(&request, reading.kind).await;
        let (answer, mut measures) = match reading.kind {
            Move::SmallTalk(kind) => (Answer::SmallTalk(kind), self.measures(None)),
            _ => self.answer(admitted, &message, &request, &reading).await?,
        };
        measures.milliseconds = arrived.elapsed().as_millis() as u64;

        // Small talk is no gap in the documents, even when a program gets the fallback for it.
        let is_small_talk = match &answer {
            Answer::Documents { reply, .. } if !request.is_conversation => {
                reply.is_chatter || SmallTalk::of(&message.whole(), request.language).is_some()
            }
            answer => matches!(answer, Answer::SmallTalk(_)),
        };
        let transcript = self.transcript(&message, &request, reading, &answer);
        let is_recorded = request.is_to_be_recorded
            && !is_small_talk
            && self.record(&request, &answer, measures, &transcript).await.unwrap_or_else(|error| {
                tracing::error!("an answer goes out unrecorded: {error:#}");
                false
            });
        let has_reviewers = self.guild.review_channel.is_some();
        Ok(Answered { id: request.id, transcript, answer, has_reviewers, is_recorded, review })
    }

    /// From staff, or from the documents.
    async fn answer(
        &self,
        admitted: Admitted,
        message: &Message,
        request: &AskRequest,
        reading: &Reading,
    ) -> Result<(Answer, Measures), Error> {
        let (surroundings, language) = (&request.surroundings, request.language);
        let is_blind =
            surroundings.is_wordless && surroundings.files.is_empty() && surroundings.screenshots.is_empty();
        if let Some(notice) = surroundings.notices.first().filter(|_| is_blind) {
            return Err(refused(notice.clone()));
        }
        let question = reading.completed.clone().unwrap_or_else(|| message.whole());
        let recalled = tokio::time::timeout(
            self.settings().limits.deadline_seconds.0,
            self.recall(&question, &reading.tried),
        );
        let Recalled { same, similar, nearby, logit_penalty } =
            recalled.await.map_err(|_| crate::Error::Timeout)??;
        let staff =
            |(id, entry), unsure| Answer::Staff { id, entry, unsure, disclaimer: self.disclaimer(language) };
        if let Some(same) = same {
            return Ok((staff(same, None), self.measures(None)));
        }
        let cited = reading.tried.iter().flat_map(|answer| &answer.citations);
        let options = AskOptions {
            logit_penalty,
            tried: cited.map(|cited| (cited.page.clone(), cited.section.clone())).collect(),
            screenshots: surroundings.screenshots.clone(),
            snapshot: self.overlay_in_time().await,
            ..self.options(language).await
        };
        let admitted = admitted.with_message(self.in_full(message, request, reading));
        let mut reply = Box::new(self.consult_documents(admitted, options).await?);
        if !self.may_still_show(&reply).await {
            return Err(crate::Error::Busy.into());
        }
        let mut notices = surroundings.notices.clone();
        if reading.kind == Move::Retry {
            notices.extend((reply.level != Level::None).then(|| "notice-another-attempt".into()));
            notices.extend(
                self.guild
                    .review_channel
                    .filter(|_| request.is_to_be_recorded)
                    .map(|_| "notice-ask-a-human".into()),
            );
            reply.contact = self.engine().contact(language);
        }
        reply
            .notices
            .splice(..0, notices.into_iter().map(|notice| self.engine().wording().say(language, notice)));
        let measures = self.measures(Some(&reply));
        let answer = match similar {
            _ if reply.is_chatter && request.is_conversation => Answer::SmallTalk(SmallTalk::Acknowledgement),
            _ if reply.level < Level::Medium && request.unprompted => Answer::Silence,
            Some(similar) if reply.level < Level::Medium => staff(similar, Some(reply)),
            None if reply.level < Level::Medium => Answer::Documents { reply, related: nearby },
            related => Answer::Documents { reply, related: related.map(|(_, entry)| entry) },
        };
        Ok((answer, measures))
    }

    /// An asker's thanks count as helpful, and "that didn't work" as not. A fault is no reason to withhold a reply.
    async fn take_as_vote(&self, request: &AskRequest, kind: Move) -> Option<Review> {
        let helpful = match kind {
            Move::SmallTalk(SmallTalk::Thanks) => true,
            Move::Retry => false,
            _ => return None,
        };
        let id =
            request.follows.filter(|_| request.own_before().is_some_and(|own| !own.answer.is_empty()))?;
        let vote = Vote::by_member_of(request.membership, helpful, &self.settings().feedback);
        let cast =
            async { self.cast(self.amend(id, None).await?, request.asker_id, vote, request.id.time()).await };
        cast.await
            .inspect_err(|error| tracing::warn!("an asker's word was not counted as a vote: {error}"))
            .ok()?
    }

    pub(crate) async fn verify(&self, claim: Queued, language: Language) -> Result<Verdict, Error> {
        let options = self.options(language).await;
        let may_use_llm = options.may_use_llm;
        let verdict = claim.admitted.verify(options).await;
        self.settle_llm_calls(may_use_llm, calls_made(verdict.as_ref().map(|verdict| verdict.llm_calls)))
            .await;
        Ok(verdict?)
    }

    pub(crate) async fn search(&self, query: Queued, limit: usize) -> Result<Vec<Source>, Error> {
        let options =
            AskOptions { snapshot: self.overlay_in_time().await, ..self.settings().reply_language().into() };
        Ok(query.admitted.search(limit, options).await?)
    }

    async fn consult_documents(&self, admitted: Admitted, options: AskOptions) -> Result<Reply, Error> {
        let (may_use_llm, language) = (options.may_use_llm, options.language);
        let reply = admitted.ask(options).await;
        self.settle_llm_calls(may_use_llm, calls_made(reply.as_ref().map(|reply| reply.llm_calls))).await;
        let mut reply = reply?;
        if !may_use_llm && reply.level != Level::None {
            reply.notices.push(self.engine().wording().say(language, "notice-budget-spent"));
        }
        Ok(reply)
    }

    pub(super) async fn options(&self, language: Language) -> AskOptions {
        AskOptions {
            may_use_llm: self.book_llm_call().await,
            threshold: self.own_threshold(),
            ..language.into()
        }
    }
}

/// Work that failed may have made a call, unless it was turned away before it began.
pub(super) fn calls_made(outcome: Result<usize, &crate::Error>) -> usize {
    outcome.unwrap_or_else(|error| usize::from(!matches!(error, crate::Error::Busy)))
}

fn wait(message: &'static str) -> impl Fn(u64) -> Error {
    move |seconds| refused(Phrase::new(message).with_count("seconds", seconds))
}
