//! Who asks and how, with all that surrounds their message.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::Member;
use crate::ledger::{Exchange, Id, Transcript};
use crate::locale::{Language, Phrase};
use crate::message::Attachment;

pub(crate) struct AskRequest {
    pub id: Id,
    /// Whoever wrote the question, whose key it is stored under.
    pub asker_id: u64,
    pub asker_name: String,
    /// How long they have been a member, which decides whether their thanks count as a vote.
    pub membership: Duration,
    pub language: Language,
    /// What this follows up on, and its id if that was recorded.
    pub before: Option<Transcript>,
    pub follows: Option<Id>,
    /// The id of the message that asks, unless that is a command.
    pub message: Option<u64>,
    pub private: bool,
    /// Nobody called on the bot, so it speaks only if it is fairly sure.
    pub unprompted: bool,
    pub is_to_be_recorded: bool,
    /// A program's single question gets an answer or the fallback, whatever it says.
    pub is_conversation: bool,
    pub surroundings: Surroundings,
}

/// What is read for one answer, and never stored.
#[derive(Default)]
pub(crate) struct Surroundings {
    pub files: Vec<Attachment>,
    /// As `data:` URLs.
    pub screenshots: Vec<Arc<str>>,
    /// What the asker is to be told of attachments that were not read.
    pub notices: Vec<Phrase>,
    /// Whether the message itself has attachments, as opposed to an earlier one.
    pub has_own_attachments: bool,
    /// Its text only names the attachments.
    pub is_wordless: bool,
    /// What people have said in the thread, oldest first.
    pub thread: Vec<Remark>,
}

pub(crate) struct Remark {
    pub author: u64,
    pub text: String,
}

impl AskRequest {
    pub(crate) fn new(asker: &Member, language: Language) -> Self {
        Self {
            membership: asker.membership(),
            is_conversation: true,
            ..Self::by(asker.id, &asker.name, language)
        }
    }

    pub(super) fn by(asker_id: u64, asker_name: &str, language: Language) -> Self {
        Self {
            id: Id::new(SystemTime::now()),
            asker_id,
            asker_name: asker_name.to_owned(),
            membership: Duration::ZERO,
            language,
            before: None,
            follows: None,
            message: None,
            private: false,
            unprompted: false,
            is_to_be_recorded: true,
            is_conversation: false,
            surroundings: Surroundings::default(),
        }
    }

    pub(crate) fn following(self, before: Option<(Exchange, Transcript)>) -> Self {
        let (follows, before) = before.map(|(exchange, transcript)| (exchange.id, transcript)).unzip();
        Self { follows, before, ..self }
    }

    /// What it follows up on, if the same person asked that.
    pub(super) fn own_before(&self) -> Option<&Transcript> {
        self.before.as_ref().filter(|before| before.asker_id == self.asker_id)
    }
}
