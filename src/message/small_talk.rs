//! Tells greetings, thanks and "that didn't work" from questions, with no model.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::RegexSet;
use serde::Deserialize;

use crate::locale::{Language, fold};

/// Longer messages say something.
const LONGEST_CHARS: usize = 100;
/// A report of failure comes before the new details.
const CLAUSES_READ: usize = 3;

/// Of several in one message, the last here decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SmallTalk {
    /// Such as "ok" or "I see".
    #[serde(rename = "filler")]
    Acknowledgement,
    Greeting,
    Thanks,
    Capabilities,
    Failure,
}

/// One language's phrases, each with its kind.
struct Phrases(Vec<SmallTalk>, RegexSet);

static PHRASES: LazyLock<BTreeMap<Language, Phrases>> = LazyLock::new(|| {
    let invalid = "the built-in lexicons are valid";
    let all: BTreeMap<Language, BTreeMap<SmallTalk, Vec<String>>> =
        toml::from_str(include_str!("../../data/lexicons/small-talk.toml")).expect(invalid);
    let compile = |(language, kinds): (Language, BTreeMap<SmallTalk, Vec<String>>)| {
        let patterns = RegexSet::new(kinds.values().map(|phrases| format!("^(?:{})$", phrases.join("|"))));
        (language, Phrases(kinds.into_keys().collect(), patterns.expect(invalid)))
    };
    all.into_iter().map(compile).collect()
});

impl SmallTalk {
    /// With the language that it is in, which is `usual` where that fits. `None` if the text says anything more.
    pub(crate) fn of(text: &str, usual: Language) -> Option<(Self, Language)> {
        if text.chars().count() > LONGEST_CHARS {
            return None;
        }
        let spaced = fold(text).replace('\'', "").replace(|c: char| !c.is_alphanumeric(), " ");
        let words = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
        let languages = [usual, Language::ENGLISH].into_iter().chain(PHRASES.keys().copied());
        let mut readings =
            languages.filter_map(|language| Some((PHRASES.get(&language)?.read(&words)?, language)));
        // "It works?" asks.
        readings.next().filter(|(kind, _)| {
            !text.contains(['?', '？']) || !matches!(kind, Self::Thanks | Self::Acknowledgement)
        })
    }

    /// Whether it opens by saying that an answer did not work, whatever else it says.
    pub(crate) fn opens_with_failure(text: &str) -> bool {
        let clauses = text
            .split([',', '.', '!', ':', ';', '\n', '。', '、'])
            .filter(|clause| !clause.trim().is_empty());
        let kinds = clauses.take(CLAUSES_READ).map_while(|clause| Self::of(clause, Language::ENGLISH));
        kinds.into_iter().any(|(kind, _)| kind == Self::Failure)
    }

    pub(crate) fn message_id(self) -> &'static str {
        match self {
            Self::Acknowledgement => "talk-acknowledgement",
            Self::Greeting => "talk-greeting",
            Self::Thanks => "talk-thanks",
            Self::Capabilities => "talk-capabilities",
            Self::Failure => "talk-failure",
        }
    }
}

impl Phrases {
    /// Takes the longest phrase off the front, until nothing is left.
    fn read(&self, mut words: &str) -> Option<SmallTalk> {
        let mut kind = SmallTalk::Acknowledgement;
        while !words.is_empty() {
            // Japanese has no spaces, so a phrase may end after any letter beyond ASCII.
            let ends = words.char_indices().map(|(at, letter)| (at + letter.len_utf8(), letter)).rev();
            let mut ends = ends.filter(|(end, letter)| {
                !letter.is_ascii() || !words[*end..].starts_with(|c: char| c.is_ascii_alphanumeric())
            });
            let (end, found) = ends
                .find_map(|(end, _)| Some((end, self.1.matches(&words[..end]).into_iter().next_back()?)))?;
            (kind, words) = (kind.max(self.0[found]), words[end..].trim_start());
        }
        Some(kind)
    }
}

#[cfg(test)]
mod tests {
    use super::SmallTalk::*;
    use super::*;

    #[test]
    fn only_a_message_that_says_nothing_more_is_small_talk() {
        for (text, expected) in [
            ("Hi all! 👋", Some((Greeting, "en"))),
            ("thanks for the help, that worked!", Some((Thanks, "en"))),
            ("hey, what can you do?", Some((Capabilities, "en"))),
            ("Thanks, but it's still not working", Some((Failure, "en"))),
            ("ok I see", Some((Acknowledgement, "en"))),
            ("Das hat leider nicht geklappt.", Some((Failure, "de"))),
            ("ありがとうございます、解決しました！", Some((Thanks, "ja"))),
            ("thanks, but how on Windows?", None),
            ("help with docker", None),
            ("history", None),
            ("it works?", None),
        ] {
            let found = SmallTalk::of(text, Language::ENGLISH);
            assert_eq!(found.map(|(kind, language)| (kind, language.code())), expected, "{text}");
        }
    }

    #[test]
    fn a_failure_may_come_with_new_details_but_not_after_a_new_subject() {
        assert!(SmallTalk::opens_with_failure("Hmm, that didn't work. Now I get\nerror: no such file"));
        assert!(!SmallTalk::opens_with_failure("It doesn't work behind a proxy"));
        assert!(!SmallTalk::opens_with_failure("Next I tried the backup. It didn't work."));
    }
}
