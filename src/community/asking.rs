//! A question from its admission to its record in the ledger.

use std::time::{Instant, SystemTime};

use super::learning::models_of;
use super::likeness::Recalled;
use super::{Desk, Error, Member, Place, blocking, refused};
use crate::confidence::Level;
use crate::engine::{Admitted, AskOptions, Reply, Source, Verdict};
use crate::ledger::{Entry, Id, Measures, Replied, Text, Transcript};
use crate::locale::{Language, Phrase};
use crate::message::Message;

/// A follow-up of up to this many words doesn't name its own topic.
const ELLIPTIC_WORDS: usize = 5;
/// Stored in place of an earlier question by someone else, which `/forget` could not reach under this asker's key.
const ANOTHERS_QUESTION: &str = "…";

/// A question, claim or query that has a place in the queue.
pub(crate) struct Question {
    pub message: Message,
    admitted: Admitted,
    arrived: Instant,
}

/// Who asks, and how.
pub(crate) struct Manner {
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
}

impl Manner {
    /// The message with the turns that it follows up on.
    pub(crate) fn in_conversation(&self, message: Message) -> Message {
        message.following(&self.before.as_ref().map(Transcript::turns).unwrap_or_default())
    }

    pub(crate) fn new(asker: &Member, language: Language) -> Self {
        Self {
            id: Id::new(SystemTime::now()),
            asker_id: asker.id,
            asker_name: asker.name.clone(),
            language,
            before: None,
            private: false,
            unprompted: false,
        }
    }
}

pub(crate) struct Answered {
    pub id: Id,
    pub transcript: Transcript,
    pub answer: Answer,
    /// Whether there are staff to send it to.
    pub has_reviewers: bool,
    /// False if the ledger could not be written, so that no button would work.
    pub is_recorded: bool,
}

pub(crate) enum Answer {
    /// `related` is a staff answer to a similar question.
    Documents {
        reply: Box<Reply>,
        related: Option<Entry>,
    },
    Staff {
        entry: Entry,
        is_same_question: bool,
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

impl Desk {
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
            let channels: Vec<_> = guild.channels.iter().map(|channel| format!("<#{channel}>")).collect();
            Err(refused(Phrase::new("refused-channel").with("channels", channels.join(" "))))
        } else if !guild.roles.is_empty() && !has_role {
            Err(refused("refused-role"))
        } else {
            Ok(())
        }
    }

    /// Never waits, so a refusal can be the first response. The allowances come last, so that a
    /// refused question costs none of them.
    pub(crate) fn admit(&self, place: Place, member: &Member, message: Message) -> Result<Question, Error> {
        self.allow(place, member)?;
        let admitted = self.engine().admit(
            message.clone(),
            crate::engine::Asker { group: place.guild.unwrap_or(0), person: Some(member.id) },
        )?;
        self.spend_allowance(member)?;
        if let (Some(allowance), Some(guild)) = (&self.collection().guilds, place.guild) {
            allowance.spend(guild).map_err(wait("refused-guild-too-fast"))?;
        }
        Ok(Question { message, admitted, arrived: Instant::now() })
    }

    pub(crate) fn spend_allowance(&self, member: &Member) -> Result<(), Error> {
        self.collection().people.spend(member.id).map_err(wait("refused-too-fast"))
    }

    /// Answers, and has the exchange on disk before it returns, so that its buttons outlive a crash.
    pub(crate) async fn ask(&self, question: Question, manner: Manner) -> Result<Answered, Error> {
        let Question { message, admitted, arrived } = question;
        let text = message.whole();
        let recalled = tokio::time::timeout(self.settings().limits.deadline_seconds.0, self.recall(&text));
        let Recalled { same, similar, logit_penalty } =
            recalled.await.map_err(|_| crate::Error::Timeout)??;
        let mut measures = Measures {
            level: Level::High,
            confidence: 1.0,
            threshold: self.threshold(),
            milliseconds: 0,
            llm_failed: false,
            signals: Default::default(),
            purpose: None,
            models: models_of(&self.engine().decider()),
        };
        let staff = |entry, is_same_question| Answer::Staff {
            entry,
            is_same_question,
            disclaimer: self.engine().disclaimer(manner.language),
        };
        let staff_answer = same.as_ref().map(|(id, _)| *id);
        let answer = if let Some((_, entry)) = same {
            staff(entry, true)
        } else {
            let reply = self.consult_documents(admitted, &manner, logit_penalty).await?;
            (measures.level, measures.confidence) = (reply.level, reply.confidence);
            measures.llm_failed = reply.llm_failed;
            (measures.signals, measures.purpose) = (reply.signals.clone(), Some(reply.purpose));
            match similar {
                _ if reply.level < Level::Medium && manner.unprompted => Answer::Silence,
                Some(entry) if reply.level < Level::Medium => staff(entry, false),
                related => Answer::Documents { reply: Box::new(reply), related },
            }
        };
        measures.milliseconds = arrived.elapsed().as_millis() as u64;

        let (replied, shown, reasons) = self.as_recorded(&answer, manner.language);
        let Manner { id, asker_id, asker_name, language, before, private, .. } = manner;
        let is_own = before.as_ref().is_some_and(|before| before.asker_id == asker_id);
        let earlier =
            before.map(|before| if is_own { before.context() } else { ANOTHERS_QUESTION.to_owned() });
        let kept = message.within(self.settings().limits.question_chars.get());
        let transcript = Transcript {
            asker_id,
            asker_name,
            language,
            question: text,
            earlier,
            history: if is_own { kept.history().to_vec() } else { Vec::new() },
            asked_back: matches!(&answer, Answer::Documents { reply, .. } if reply.clarification.is_some()),
            answer: shown,
            reasons,
            spot: None,
        };
        blocking(self, move |desk| {
            let stored = desk.ledger().change(|change| {
                let mut exchange = change.new_exchange(id, desk.scope.clone(), measures, &transcript)?;
                exchange.private = private || desk.scope.guild.is_none();
                (exchange.replied, exchange.staff_answer) = (replied, staff_answer);
                change.put(&exchange)
            });
            let is_recorded = stored
                .inspect_err(|error| tracing::error!("an answer goes out unrecorded: {error:#}"))
                .is_ok();
            Ok(Answered {
                id,
                transcript,
                answer,
                has_reviewers: desk.guild.review_channel.is_some(),
                is_recorded,
            })
        })
        .await
    }

    pub(crate) async fn verify(&self, claim: Question, language: Language) -> Result<Verdict, Error> {
        let options = self.options(language).await;
        let may_use_llm = options.may_use_llm;
        let verdict = claim.admitted.verify(options).await?;
        self.settle_llm_calls(may_use_llm, verdict.llm_calls as u64).await;
        Ok(verdict)
    }

    pub(crate) async fn search(&self, query: Question, limit: usize) -> Result<Vec<Source>, Error> {
        Ok(query.admitted.search(limit).await?)
    }

    async fn consult_documents(
        &self,
        admitted: Admitted,
        manner: &Manner,
        logit_penalty: f64,
    ) -> Result<Reply, Error> {
        let options = AskOptions { logit_penalty, ..self.options(manner.language).await };
        let may_use_llm = options.may_use_llm;
        let mut reply = admitted.ask(options).await?;
        self.settle_llm_calls(may_use_llm, reply.llm_calls as u64).await;
        if !may_use_llm && reply.level != Level::None {
            reply.notices.push(self.engine().wording().say(manner.language, "notice-budget-spent"));
        }
        Ok(reply)
    }

    fn as_recorded(&self, answer: &Answer, language: Language) -> (Replied, Text, Vec<String>) {
        let say = |id| self.engine().wording().say(language, id);
        match answer {
            Answer::Documents { reply, .. } => {
                (Replied::FromDocuments, Text::of(reply), reply.reasons.clone())
            }
            Answer::Staff { entry, is_same_question, .. } => {
                let reason =
                    say(if *is_same_question { "reason-staff-same" } else { "reason-staff-similar" });
                (Replied::FromStaff, entry.answer.clone(), vec![reason])
            }
            Answer::Silence => (Replied::NotAtAll, Text::default(), Vec::new()),
        }
    }

    async fn options(&self, language: Language) -> AskOptions {
        AskOptions {
            may_use_llm: self.book_llm_call().await,
            threshold: self.own_threshold(),
            ..language.into()
        }
    }
}

fn wait(message: &'static str) -> impl Fn(u64) -> Error {
    move |seconds| refused(Phrase::new(message).with_count("seconds", seconds))
}
