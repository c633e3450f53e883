//! Results as Discord messages. Pure functions, which own escaping and Discord's length limits.

mod admin;
mod answer;
mod card;
mod controls;
mod fit;
mod help;
mod insight;
mod markdown;
mod review;
mod setup;
mod sources;
mod staff;
mod statements;
mod verdict;

use crate::locale::{Language, Phrase, Wording};
pub(super) use admin::{reload, settings, status};
pub(super) use answer::answered;
pub(super) use card::Echo;
pub(super) use controls::*;
pub(super) use help::help;
pub(super) use insight::{backtest, gaps, report, stats};
pub(super) use review::{case, closing, digest, review_greeting, staff_answers, why};
pub(super) use setup::{Access, Survey, setup, setup_menus};
pub(super) use sources::search;
pub(super) use staff::{outcome_note, overruled, ruled};
pub(super) use verdict::verdict;

/// For a thread's name and for a suggestion.
const NAME_LIMIT: usize = 100;
const CONTENT_LIMIT: usize = 2000;

/// The wording, in one asker's language.
#[derive(Clone, Copy)]
pub(super) struct Voice<'a> {
    pub wording: &'a Wording,
    pub language: Language,
}

impl Voice<'_> {
    pub(super) fn say(self, message: impl Into<Phrase>) -> String {
        self.wording.say(self.language, message)
    }
}

/// A message without an embed.
pub(super) fn line(voice: Voice, message: Phrase) -> String {
    fit::shorten(&voice.say(message), CONTENT_LIMIT)
}

/// For the places that show no markup.
pub(super) fn name(text: &str) -> String {
    fit::shorten(&markdown::one_line(text), NAME_LIMIT)
}

pub(super) fn file_name(name: &str) -> String {
    markdown::code(&markdown::one_line(name))
}
