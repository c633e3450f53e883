//! Turns a message into searches, with one call to the LLM or else by its own parts.

use serde::Deserialize;
use serde_json::Value;

use crate::index::{Snapshot, terms};
use crate::message::{Message, asking_paragraphs, asks_something, error_lines};
use crate::models::{LlmSession, NumberedPassage, Task, Variables};
use crate::retrieve::{Kind, Query};

/// The local models read no further than this.
const READ_WHOLE_CHARS: usize = 1000;
const MOST_ERRORS: usize = 2;
const MOST_PARAGRAPHS: usize = 2;
const MOST_WRITTEN_SEARCHES: usize = 3;
const LONGEST_WRITTEN_CHARS: usize = 500;
const LONGEST_CHATTER_CHARS: usize = 200;
const LONGEST_LANGUAGE_CHARS: usize = 24;

pub(crate) struct Understanding {
    /// A greeting or thanks, which no document answers.
    pub is_chatter: bool,
    /// The English name of the asker's language, if the LLM has told it.
    pub language: Option<String>,
    /// Never empty. The first is the question, made to stand alone.
    pub searches: Vec<Query>,
}

impl Understanding {
    pub(crate) fn question(&self) -> &Query {
        &self.searches[0]
    }

    /// From the message alone, whatever came before it.
    pub(crate) fn of(message: &Message, snapshot: &Snapshot) -> Self {
        let searches = own_searches(message);
        Self::searching(searches.iter().map(|search| Query::new(search, snapshot)).collect())
    }

    /// Together with the latest message that stands alone, if this one needs it.
    pub(crate) fn of_follow_up(message: &Message, snapshot: &Snapshot) -> Option<Self> {
        let question = Query::new(&message.whole(), snapshot);
        if !question.is_follow_up(snapshot) {
            return None;
        }
        let stands_alone = |earlier: &&String| !Query::new(earlier, snapshot).is_follow_up(snapshot);
        let earlier = message.history().iter().rfind(stands_alone).or(message.history().last())?;
        let joined = format!("{} {}", own_searches(&earlier.as_str().into())[0], question.text);
        Some(Self::searching(vec![Query::new(&joined, snapshot)]))
    }

    pub(crate) fn by_llm(message: &Message, llm: &LlmSession, snapshot: &Snapshot) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Written {
            #[serde(default)]
            intent: Value,
            #[serde(default)]
            language: Value,
            question: String,
            #[serde(default)]
            searches: Vec<Value>,
        }
        let variables = Variables::of(message, snapshot.language.english_name());
        let Some(written) = llm.ask(Task::Understand, &variables)?.0.json::<Written>() else {
            anyhow::bail!("its reply is not the JSON that was asked for");
        };
        let searches: Vec<&str> =
            written.searches.iter().filter_map(Value::as_str).take(MOST_WRITTEN_SEARCHES).collect();
        let is_name = |name: &&str| {
            (2..LONGEST_LANGUAGE_CHARS).contains(&name.len())
                && name.chars().all(|c| c.is_ascii_alphabetic() || c == ' ')
        };
        Ok(Self {
            is_chatter: written.intent == "chatter" && may_be_chatter(&message.whole(), snapshot),
            language: written.language.as_str().filter(is_name).map(str::to_owned),
            ..Self::with_written([written.question.as_str()].into_iter().chain(searches), message, snapshot)
        })
    }

    /// By the operator's `rewrite` prompt, which is shown the nearest headings and gives one search.
    pub(crate) fn by_rewrite(
        message: &Message,
        llm: &LlmSession,
        headings: Vec<String>,
        snapshot: &Snapshot,
    ) -> anyhow::Result<Self> {
        let passage = |(number, heading)| NumberedPassage { number, heading, ..NumberedPassage::default() };
        let variables = Variables {
            passages: (1..).zip(headings).map(passage).collect(),
            ..Variables::of(message, snapshot.language.english_name())
        };
        let written = llm.ask(Task::Rewrite, &variables)?.0.text;
        let search = written.lines().rfind(|line| line.contains(char::is_alphanumeric));
        Ok(Self::with_written(search.into_iter(), message, snapshot))
    }

    /// The message's own searches stay, in case the LLM has misread it.
    fn with_written<'a>(
        written: impl Iterator<Item = &'a str>,
        message: &Message,
        snapshot: &Snapshot,
    ) -> Self {
        let written = written.filter(|search| !terms(search, snapshot.language).is_empty());
        let written = written.map(|search| search.chars().take(LONGEST_WRITTEN_CHARS).collect::<String>());
        let own = [gist(message)].into_iter().chain(errors(message));
        Self::searching(
            distinct(written.chain(own)).iter().map(|search| Query::new(search, snapshot)).collect(),
        )
    }

    fn searching(searches: Vec<Query>) -> Self {
        Self { is_chatter: false, language: None, searches }
    }
}

/// A weak model's word alone must not cost a question its answer.
fn may_be_chatter(text: &str, snapshot: &Snapshot) -> bool {
    text.chars().count() <= LONGEST_CHATTER_CHARS
        && !asks_something(text)
        && Query::new(text, snapshot).kind == Kind::Fact
}

/// The gist first, then the whole, the title, each error line and each of several questions.
fn own_searches(message: &Message) -> Vec<String> {
    let paragraphs = Some(paragraphs(message)).filter(|paragraphs| paragraphs.len() > 1);
    let parts = message
        .title()
        .map(str::to_owned)
        .into_iter()
        .chain(errors(message))
        .chain(paragraphs.into_iter().flatten());
    distinct([gist(message), message.whole()].into_iter().chain(parts))
}

/// The message itself, unless the local models would not reach its question.
fn gist(message: &Message) -> String {
    let (whole, mut asked) = (message.whole(), paragraphs(message));
    if whole.chars().count() <= READ_WHOLE_CHARS {
        return whole;
    }
    if asked.is_empty() {
        asked.push(message.within(READ_WHOLE_CHARS / 2).text().to_owned());
    }
    let parts = message.title().map(str::to_owned).into_iter().chain(asked).chain(errors(message));
    parts.collect::<Vec<_>>().join("\n")
}

fn paragraphs(message: &Message) -> Vec<String> {
    asking_paragraphs(message.text()).into_iter().take(MOST_PARAGRAPHS).collect()
}

/// A log's first error is often the cause, and its last what the asker saw.
fn errors(message: &Message) -> Vec<String> {
    let mut errors = error_lines(message.text());
    if errors.len() > MOST_ERRORS {
        errors.drain(1..errors.len() - 1);
    }
    errors
}

fn distinct(searches: impl Iterator<Item = String>) -> Vec<String> {
    let mut kept = Vec::new();
    for search in searches {
        if !kept.contains(&search) {
            kept.push(search);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_question_is_one_search() {
        assert_eq!(own_searches(&"Which port is used?".into()), ["Which port is used?"]);
    }

    #[test]
    fn a_long_post_is_searched_by_its_gist_whole_title_and_error() {
        let log = "12:00:01 INFO starting\n".repeat(60);
        let text = format!("```\n{log}12:00:02 ERROR port taken\n```\nI want two servers. Can this be done?");
        let message = Message::posted(Some("Ports"), &text, 4000);
        let gist = "Ports\nI want two servers. Can this be done?\nERROR port taken";
        assert_eq!(own_searches(&message), [gist, &message.whole(), "Ports", "ERROR port taken"]);
    }
}
