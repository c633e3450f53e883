//! Drafts by having the LLM write from numbered passages.

use std::time::Instant;

use super::{Draft, Evidence, Excerpt, Statement, read_statements};
use crate::config;
use crate::document::inline::{self, Span};
use crate::index::fold;
use crate::locale::Language;
use crate::models::{Completion, Llm, Prompts, Task};

const REFUSAL_WORD: &str = "NO_ANSWER";
const MOST_PASSAGES: usize = 8;
/// Low for prose, since code and Norwegian take more tokens, and Ollama cuts an overlong prompt silently.
const BYTES_PER_TOKEN: usize = 3;
/// For the tags and number around each passage.
const PASSAGE_OVERHEAD_BYTES: usize = 50;

pub(crate) enum Generated {
    /// Its sources are all the passages that the LLM was given.
    Answer(Draft),
    Refusal,
}

pub(crate) fn generate(
    llm: &dyn Llm,
    prompts: &Prompts,
    settings: &config::Llm,
    evidence: &Evidence,
    language: Language,
    deadline: Instant,
) -> anyhow::Result<Generated> {
    let render = |passages: &[Excerpt]| {
        let passages = passages.iter().map(|excerpt| (excerpt.hit.heading(), excerpt.text()));
        prompts.render(Task::Answer, &evidence.question, language.english_name(), passages)
    };
    let frame = render(&[])?;
    let budget = ((settings.context_tokens - settings.max_tokens).saturating_mul(BYTES_PER_TOKEN))
        .saturating_sub(frame.system.len() + frame.user.len());
    let sources = passages_within(evidence, budget);
    anyhow::ensure!(!sources.is_empty(), "no passage fits its context; raise `llm.context_tokens`");
    let Completion { text, cut_off } = llm.complete(&render(&sources)?, deadline)?;

    let mut statements = read_statements(&text, &sources.iter().map(Excerpt::text).collect::<Vec<_>>());
    if is_refusal(&statements) {
        return Ok(Generated::Refusal);
    }
    statements.retain(|statement| !statement.unit.text.contains(REFUSAL_WORD));
    if cut_off {
        statements.pop();
    }
    anyhow::ensure!(!statements.is_empty(), "its reply holds no whole statement");
    Ok(Generated::Answer(Draft { statements, sources }))
}

fn passages_within(evidence: &Evidence, mut budget: usize) -> Vec<Excerpt> {
    let fits = |excerpt: &&Excerpt| {
        let bytes = excerpt.hit.heading().len() + excerpt.text().len() + PASSAGE_OVERHEAD_BYTES;
        budget.checked_sub(bytes).map(|left| budget = left).is_some()
    };
    evidence
        .candidates
        .iter()
        .map(|candidate| &candidate.excerpt)
        .filter(fits)
        .take(MOST_PASSAGES)
        .cloned()
        .collect()
}

/// After a cited answer, "the passages don't say more" is a caveat and not a refusal.
fn is_refusal(statements: &[Statement]) -> bool {
    let first_cited =
        statements.iter().position(|statement| !statement.citations.is_empty()).unwrap_or(usize::MAX);
    let opening = statements.iter().take(first_cited.saturating_add(1));
    opening.into_iter().any(|statement| {
        statement.unit.text.contains(REFUSAL_WORD)
            || (!statement.unit.is_code() && declines(&statement.unit.text))
    })
}

/// Looks only at the model's own words, not at an error message that it quotes.
fn declines(sentence: &str) -> bool {
    let prose = inline::spans(sentence)
        .into_iter()
        .filter_map(|span| if let Span::Text(text) = span { Some(text) } else { None });
    let folded = fold(&prose.collect::<String>());
    let unquoted: String = folded.split(['"', '“', '”', '«', '»']).step_by(2).collect();
    let own_words = if unquoted.contains(char::is_alphabetic) { unquoted } else { folded };
    Language::ALL.iter().any(|language| language.lexicon().refusal.is_match(&own_words))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refuses(written: &str) -> bool {
        is_refusal(&read_statements(written, &[String::new()]))
    }

    #[test]
    fn a_refusal_is_recognised_in_each_language() {
        for written in [
            "NO_ANSWER",
            "I don’t know.",
            "The provided passages do not mention a boiling point [1].",
            "Lo siento. No dispongo de información sobre eso.",
            "\"No dispongo de informacion\"",
            "Jeg fant ikke et klart svar i dokumentasjonen.",
        ] {
            assert!(refuses(written), "{written}");
        }
    }

    #[test]
    fn a_caveat_or_a_quoted_error_is_no_refusal() {
        assert!(!refuses("It is 3 [1]. The docs don't say why."));
        assert!(!refuses("The error \"I can't find a config\" means that the file is missing [1]."));
    }
}
