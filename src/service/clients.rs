//! What a program gets: a caller of the HTTP API, an MCP client, or the command line.

use std::sync::Arc;
use std::time::SystemTime;

use serde::Serialize;
use utoipa::ToSchema;

use super::callers::client_user;
use super::{Answer, Answered, AskRequest, Erased, Error, GuildContext, Service};
use crate::confidence::Level;
use crate::draft::Draft;
use crate::engine::{Asker, Occasion, PageText, ReloadReport, Reply, Source, Verdict};
use crate::ledger::{Entry, Id, Scope, Transcript, Vote};
use crate::locale::Language;
use crate::message::Message;

/// All programs take their turns as one guild does.
const GROUP: u64 = u64::MAX;

/// One collection, as a program sees it.
pub(crate) struct Client(pub(super) GuildContext);

pub(crate) struct ClientQuestion {
    pub message: Message,
    /// Of the reply's wording, if it is not to be the collection's.
    pub language: Option<Language>,
    /// The program's own name for whoever asks.
    pub user: Option<String>,
    pub is_to_be_recorded: bool,
}

impl From<Message> for ClientQuestion {
    fn from(message: Message) -> Self {
        Self { message, language: None, user: None, is_to_be_recorded: false }
    }
}

/// An answer with its sources, or the fallback.
#[derive(Serialize, ToSchema)]
#[schema(as = AskReply)]
pub(crate) struct ClientReply {
    #[serde(flatten)]
    pub reply: Reply,
    /// What to send feedback on. Only a reply that was recorded has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub staff_answer: Option<StaffAnswer>,
}

/// The staff answer to this question or a similar one: the collection's, or that of the guild in `http.guild`.
#[derive(Serialize, ToSchema)]
pub(crate) struct StaffAnswer {
    /// As staff worded it.
    pub question: String,
    pub answer: String,
    /// If so, it is the reply's `answer` too.
    pub is_same_question: bool,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct SearchResults {
    /// The best first.
    pub results: Vec<Source>,
}

pub(crate) enum ChatTurn {
    SmallTalk(String),
    /// With what the next turn follows up on.
    Reply(Box<(Transcript, ClientReply)>),
}

impl ClientReply {
    fn of(answered: Answered) -> Result<Self, Error> {
        let staff_answer = |Entry { question, answer }: Entry, is_same_question| {
            let answer = Draft { statements: answer.statements_with_links(), ..Draft::default() }.text();
            StaffAnswer { question, answer, is_same_question }
        };
        let (reply, staff_answer) = match answered.answer {
            Answer::Documents { reply, related } => (*reply, related.map(|entry| staff_answer(entry, false))),
            Answer::Staff { entry, unsure: Some(reply), .. } => (*reply, Some(staff_answer(entry, false))),
            Answer::Staff { entry, disclaimer, .. } => {
                let (statements, sources) = (entry.answer.statements_with_links(), entry.answer.sources());
                let reply = Reply::by_staff(statements, sources, answered.transcript.reasons, disclaimer);
                (reply, Some(staff_answer(entry, true)))
            }
            Answer::SmallTalk(_) | Answer::Silence => {
                return Err(anyhow::anyhow!("a question that was put to it went unanswered").into());
            }
        };
        Ok(Self { reply, id: answered.is_recorded.then(|| answered.id.to_string()), staff_answer })
    }
}

impl SearchResults {
    /// How many to list, or what is wrong with the caller's number.
    pub(crate) fn limit(wanted: Option<usize>) -> Result<usize, &'static str> {
        Some(wanted.unwrap_or(5))
            .filter(|limit| (1..=20).contains(limit))
            .ok_or("`limit` must be from 1 to 20")
    }
}

impl Service {
    /// For the API and MCP.
    pub(crate) async fn client(self: &Arc<Self>, collection: Option<&str>) -> Result<Client, Error> {
        let name = self
            .settings
            .chosen_collection(collection)
            .map_err(|error| Error::NotFound(error.to_string()))?;
        let (http, name) = (&self.settings.http, name.as_str());
        let position =
            self.position_of(name).ok_or_else(|| Error::NotFound(format!("{name} is not served")))?;
        let guild =
            http.guild.map(|guild| guild.0).filter(|guild| self.position_for(Some(*guild), name).is_some());
        let mut client = self.client_at(position, guild).await;
        if let Some(calls) = http.llm_calls_per_day {
            client.0.llm_budget =
                Some((Scope { guild: None, collection: name.to_owned(), is_api: true }, calls));
        }
        Ok(client)
    }

    pub(super) async fn client_at(self: &Arc<Self>, position: usize, guild: Option<u64>) -> Client {
        let mut here = self.context_at(position, guild).await;
        if guild.is_none() {
            (here.scope.is_api, here.llm_budget) = (true, None);
        }
        Client(here)
    }

    /// Erases what was recorded under a program's name for a user.
    pub(crate) async fn forget_client_user(&self, user: &str) -> Result<Erased, Error> {
        if self.ledger.exists() { self.forget(client_user(user)).await } else { Ok(Erased::default()) }
    }
}

impl Client {
    /// Refuses a text that is empty or too long.
    pub(crate) fn check(&self, text: &str) -> Result<(), Error> {
        Ok(self.0.settings().limits.admissible(&text.into()).map(drop)?)
    }

    pub(crate) async fn ask(&self, question: ClientQuestion) -> Result<ClientReply, Error> {
        let (here, ClientQuestion { message, language, user, is_to_be_recorded }) = (&self.0, question);
        let request =
            AskRequest::by(client_user(user.as_deref().unwrap_or_default()), "", self.language(language));
        let queued = here.queue(message, Asker { group: GROUP, person: user.map(|_| request.asker_id) })?;
        let answered = here.ask(queued, AskRequest { is_to_be_recorded, ..request }).await?;
        let (id, has_reviewers) = (answered.id, answered.is_recorded && answered.has_reviewers);
        let reply = ClientReply::of(answered)?;
        if has_reviewers && reply.reply.level == Level::Low {
            let referred = here.delivered(id, None).await;
            referred.map_or_else(|error| tracing::warn!("a low answer did not reach staff: {error}"), drop);
        }
        Ok(reply)
    }

    /// One turn of a conversation that the caller keeps, and nothing records.
    pub(crate) async fn converse(&self, text: &str, before: Option<Transcript>) -> Result<ChatTurn, Error> {
        let here = &self.0;
        let usual = before.as_ref().map_or_else(|| self.language(None), |before| before.language);
        let message = Message::posted(None, text, here.settings().limits.question_chars.get());
        let language = here.language_for(&message.whole(), usual, false);
        let request = AskRequest {
            before,
            is_conversation: true,
            is_to_be_recorded: false,
            ..AskRequest::by(0, "", language)
        };
        let answered = here.ask(here.queue(message, Asker { group: GROUP, person: None })?, request).await?;
        Ok(match answered.answer {
            Answer::SmallTalk(kind) => {
                ChatTurn::SmallTalk(here.engine().wording().say(language, kind.message_id()))
            }
            _ => ChatTurn::Reply(Box::new((answered.transcript.clone(), ClientReply::of(answered)?))),
        })
    }

    pub(crate) async fn verify(&self, claim: &str, language: Option<Language>) -> Result<Verdict, Error> {
        let queued = self.0.queue(claim.into(), Asker { group: GROUP, person: None })?;
        self.0.verify(queued, self.language(language)).await
    }

    pub(crate) async fn search(&self, query: &str, limit: usize) -> Result<SearchResults, Error> {
        let queued = self.0.queue(query.into(), Asker { group: GROUP, person: None })?;
        Ok(SearchResults { results: self.0.search(queued, limit).await? })
    }

    /// A page from its character `offset` on, by the path that a source gives.
    pub(crate) fn read(&self, page: &str, offset: usize) -> Result<PageText, Error> {
        let missing = || {
            Error::NotFound(format!(
                "there is no page {page:?}; give the `page` of a source or a search result"
            ))
        };
        self.0.engine().read(page, offset).ok_or_else(missing)
    }

    /// A vote by the user who asked, so that no program can vote on what members were told.
    pub(crate) async fn vote(&self, id: &str, user: Option<&str>, helpful: bool) -> Result<(), Error> {
        let (here, voter, arrived) = (&self.0, client_user(user.unwrap_or_default()), SystemTime::now());
        let unknown =
            || Error::NotFound("no recorded reply has this `id`, `user` and `collection`".to_owned());
        let id: Id = id.parse().ok().filter(|_| here.ledger().exists()).ok_or_else(unknown)?;
        let cast = async {
            match here.amend(id, None).await? {
                amendment if amendment.transcript.asker_id != voter => Err(unknown()),
                amendment => {
                    here.cast(amendment, voter, Vote { helpful, counts: true }, arrived).await.map(drop)
                }
            }
        };
        cast.await.map_err(|error| if matches!(error, Error::Refused(_)) { unknown() } else { error })
    }

    /// Nobody watches a pipeline, so it can't drop many pages unless it says so.
    pub(crate) async fn reload(&self, force: bool) -> Result<ReloadReport, crate::Error> {
        let occasion = if force {
            Occasion::Asked { may_drop_many: true }
        } else {
            Occasion::Unattended(self.0.engine().source_names())
        };
        self.0.service.reload(self.0.collection(), occasion).await
    }

    fn language(&self, chosen: Option<Language>) -> Language {
        chosen.unwrap_or_else(|| self.0.settings().reply_language())
    }
}
