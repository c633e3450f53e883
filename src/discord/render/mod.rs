//! Results as Discord messages. Pure functions, which own escaping and Discord's length limits.

mod admin;
mod answer;
mod card;
mod fit;
mod markdown;
mod sources;
mod verdict;

use crate::locale::{Language, Message, Wording};
pub(super) use admin::{reload, status};
pub(super) use answer::reply;
pub(super) use card::Echo;
pub(super) use sources::search;
pub(super) use verdict::verdict;

const CONTENT_LIMIT: usize = 2000;

/// The wording, in one asker's language.
#[derive(Clone, Copy)]
pub(super) struct Voice<'a> {
    pub wording: &'a Wording,
    pub language: Language,
}

impl Voice<'_> {
    fn say(self, message: impl Into<Message>) -> String {
        self.wording.say(self.language, message)
    }
}

/// A message without an embed.
pub(super) fn line(voice: Voice, message: Message) -> String {
    fit::shorten(&voice.say(message), CONTENT_LIMIT)
}
