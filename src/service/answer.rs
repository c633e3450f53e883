//! What came of a question.

use crate::engine::Reply;
use crate::ledger::{Entry, Id, Review, Transcript};
use crate::message::SmallTalk;

pub(crate) struct Answered {
    pub id: Id,
    pub transcript: Transcript,
    pub answer: Answer,
    /// Whether there are staff to send it to.
    pub has_reviewers: bool,
    /// Without a record no button would work.
    pub is_recorded: bool,
    /// Of the answer before, which the asker has said did not work.
    pub review: Option<Review>,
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
    SmallTalk(SmallTalk),
    Silence,
}
