//! A question from its admission to its record in the ledger.

use std::time::{Instant, SystemTime};

use super::feedback::models_of;
use super::similarity::Recalled;
use super::{Error, GuildContext, Member, Place, refused};
use crate::confidence::Level;
use crate::engine::{Admitted, AskOptions, Asker, Reply, Source, Verdict};
use crate::ledger::{Entry, Exchange, Id, Measures, Replied, Text, Transcript};
use crate::locale::{Language, Phrase};
use crate::message::Message;

/// A follow-up of up to this many words doesn't name its own topic.
const ELLIPTIC_WORDS: usize = 5;
/// Stored in place of an earlier question by someone else, which `/forget` could not reach under this asker's key.
const ANOTHERS_QUESTION: &str = "…";

/// A question, claim or query that has a place in the queue.
pub(crate) struct Queued {
    pub message: Message,
    admitted: Admitted,
    arrived: Instant,
}

/// Who asks, and how.
pub(crate) struct AskRequest {
    pub id: Id,
    /// Whoever wrote the question, whose key it is stored under.
    pub asker_id: u64,
    pub asker_name: String,
    pub language: Language,
    /// What this follows up on.
    pub before: Option<Transcript>,
    pub private: bool,
    /// Nobody called on the bot, so it speaks only if it is fairly sure.
    pub unprompted: bool,
    pub is_to_be_recorded: bool,
}

impl AskRequest {
    /// The message with the turns that it follows up on.
    pub(crate) fn in_conversation(&self, message: Message) -> Message {
        message.following(&self.before.as_ref().map(Transcript::turns).unwrap_or_default())
    }

    pub(crate) fn new(asker: &Member, language: Language) -> Self {
        Self::by(asker.id, &asker.name, language)
    }

    pub(super) fn by(asker_id: u64, asker_name: &str, language: Language) -> Self {
        Self {
            id: Id::new(SystemTime::now()),
            asker_id,
            asker_name: asker_name.to_owned(),
            language,
            before: None,
            private: false,
            unprompted: false,
            is_to_be_recorded: true,
        }
    }
}

pub(crate) struct Answered {
    pub id: Id,
    pub transcript: Transcript,
    pub answer: Answer,
    /// Whether there are staff to send it to.
    pub has_reviewers: bool,
    /// Without a record no button would work.
    pub is_recorded: bool,
}

pub(crate) enum Answer {
    /// `related` is a staff answer to a similar question.
    Documents {
        reply: Box<Reply>,
        related: Option<Entry>,
    },
    /// If it is to a similar question, it takes the place of `unsure`.
    Staff {
        id: Id,
        entry: Entry,
        unsure: Option<Box<Reply>>,
        disclaimer: Option<String>,
    },
    Silence,
}

impl Transcript {
    /// The asker's messages up to and with this one, which a follow-up is understood with.
    pub(crate) fn turns(&self) -> Vec<String> {
        let earlier =
            self.earlier.clone().filter(|earlier| self.history.is_empty() && earlier != ANOTHERS_QUESTION);
        earlier.into_iter().chain(self.history.clone()).chain([self.question.clone()]).collect()
    }

    /// What staff are shown as coming before a follow-up to this.
    fn context(&self) -> String {
        let is_elliptic = self.question.split_whitespace().count() <= ELLIPTIC_WORDS;
        self.earlier
            .clone()
            .filter(|earlier| is_elliptic && earlier != ANOTHERS_QUESTION)
            .unwrap_or_else(|| self.question.clone())
    }

    /// The question as someone who has not seen the conversation needs it.
    pub(crate) fn whole_question(&self) -> String {
        self.earlier
            .as_ref()
            .map_or_else(|| self.question.clone(), |earlier| format!("{earlier} → {}", self.question))
    }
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
        let Queued { message, admitted, arrived } = question;
        let text = message.whole();
        let recalled = tokio::time::timeout(self.settings().limits.deadline_seconds.0, self.recall(&text));
        let Recalled { same, similar, logit_penalty } =
            recalled.await.map_err(|_| crate::Error::Timeout)??;
        let staff = |(id, entry), unsure| Answer::Staff {
            id,
            entry,
            unsure,
            disclaimer: self.disclaimer(request.language),
        };
        let (answer, mut measures) = if let Some(same) = same {
            (staff(same, None), self.measures(None))
        } else {
            let reply = Box::new(self.consult_documents(admitted, request.language, logit_penalty).await?);
            let measures = self.measures(Some(&reply));
            let answer = match similar {
                _ if reply.level < Level::Medium && request.unprompted => Answer::Silence,
                Some(similar) if reply.level < Level::Medium => staff(similar, Some(reply)),
                related => Answer::Documents { reply, related: related.map(|(_, entry)| entry) },
            };
            (answer, measures)
        };
        measures.milliseconds = arrived.elapsed().as_millis() as u64;

        let transcript = self.transcript(&message, &request, &answer);
        let is_recorded = request.is_to_be_recorded
            && self.record(&request, &answer, measures, &transcript).await.unwrap_or_else(|error| {
                tracing::error!("an answer goes out unrecorded: {error:#}");
                false
            });
        let has_reviewers = self.guild.review_channel.is_some();
        Ok(Answered { id: request.id, transcript, answer, has_reviewers, is_recorded })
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
        Ok(query.admitted.search(limit).await?)
    }

    async fn consult_documents(
        &self,
        admitted: Admitted,
        language: Language,
        logit_penalty: f64,
    ) -> Result<Reply, Error> {
        let options = AskOptions { logit_penalty, ..self.options(language).await };
        let may_use_llm = options.may_use_llm;
        let reply = admitted.ask(options).await;
        self.settle_llm_calls(may_use_llm, calls_made(reply.as_ref().map(|reply| reply.llm_calls))).await;
        let mut reply = reply?;
        if !may_use_llm && reply.level != Level::None {
            reply.notices.push(self.engine().wording().say(language, "notice-budget-spent"));
        }
        Ok(reply)
    }

    async fn options(&self, language: Language) -> AskOptions {
        AskOptions {
            may_use_llm: self.book_llm_call().await,
            threshold: self.own_threshold(),
            ..language.into()
        }
    }

    /// Without a reply from the documents, those of a staff answer.
    fn measures(&self, reply: Option<&Reply>) -> Measures {
        Measures {
            level: reply.map_or(Level::High, |reply| reply.level),
            confidence: reply.map_or(1.0, |reply| reply.confidence),
            threshold: self.threshold(),
            milliseconds: 0,
            llm_failed: reply.is_some_and(|reply| reply.llm_failed),
            signals: reply.map(|reply| reply.signals.clone()).unwrap_or_default(),
            purpose: reply.map(|reply| reply.purpose),
            models: models_of(&self.engine().decider()),
        }
    }

    fn transcript(&self, message: &Message, request: &AskRequest, answer: &Answer) -> Transcript {
        let say = |id| vec![self.engine().wording().say(request.language, id)];
        let (shown, reasons) = match answer {
            Answer::Documents { reply, .. } => (Text::of(reply), reply.reasons.clone()),
            Answer::Staff { entry, unsure: None, .. } => (entry.answer.clone(), say("reason-staff-same")),
            Answer::Staff { entry, .. } => (entry.answer.clone(), say("reason-staff-similar")),
            Answer::Silence => (Text::default(), Vec::new()),
        };
        let is_own = request.before.as_ref().is_none_or(|before| before.asker_id == request.asker_id);
        let earlier =
            |before: &Transcript| if is_own { before.context() } else { ANOTHERS_QUESTION.to_owned() };
        let kept = message.within(self.settings().limits.question_chars.get());
        Transcript {
            asker_id: request.asker_id,
            asker_name: request.asker_name.clone(),
            language: request.language,
            question: message.whole(),
            earlier: request.before.as_ref().map(earlier),
            history: if is_own { kept.history().to_vec() } else { Vec::new() },
            asked_back: matches!(answer, Answer::Documents { reply, .. } if reply.clarification.is_some()),
            answer: shown,
            reasons,
            spot: None,
        }
    }

    /// `false` if the asker has had themselves forgotten since they asked.
    async fn record(
        &self,
        request: &AskRequest,
        answer: &Answer,
        measures: Measures,
        transcript: &Transcript,
    ) -> anyhow::Result<bool> {
        let (mut change, id) = (self.ledger().change().await?, request.id);
        let Some(asker) = change.person(request.asker_id, id, id.time()).await? else { return Ok(false) };
        let mut exchange = Exchange::new(id, self.scope.clone(), asker, measures);
        exchange.private = request.private || self.scope.guild.is_none();
        match answer {
            Answer::Documents { .. } => {}
            Answer::Staff { id, unsure: None, .. } => {
                (exchange.replied, exchange.staff_answer) = (Replied::FromStaff, Some(*id))
            }
            Answer::Staff { id, .. } => {
                (exchange.replied, exchange.similar_answer) = (Replied::FromStaff, Some(*id))
            }
            Answer::Silence => exchange.replied = Replied::NotAtAll,
        }
        change.put_exchange(&exchange, transcript).await?;
        change.commit().await.map(|()| true)
    }
}

/// Work that failed may have made a call, unless it was turned away before it began.
fn calls_made(outcome: Result<usize, &crate::Error>) -> usize {
    outcome.unwrap_or_else(|error| usize::from(!matches!(error, crate::Error::Busy)))
}

fn wait(message: &'static str) -> impl Fn(u64) -> Error {
    move |seconds| refused(Phrase::new(message).with_count("seconds", seconds))
}
