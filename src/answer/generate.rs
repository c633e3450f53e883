//! Drafts by having the LLM write from numbered passages.

use std::sync::LazyLock;

use regex::Regex;

use super::injection::without_orders;
use super::{Draft, Evidence, Excerpt, Statement, read_statements};
use crate::document::inline::{self, Span};
use crate::index::fold;
use crate::locale::Language;
use crate::models::{Completion, Conversation, Room, Task};

const REFUSAL_WORD: &str = "NO_ANSWER";
const HEADINGS_SHOWN: usize = 12;
const LONGEST_REWRITE_CHARS: usize = 300;
/// The best hits come with the rest of their section, as a miss is often one passage away.
const WIDENED: usize = 3;
const LONGEST_SECTION_BYTES: usize = 2000;

static RATING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:(?im:^[*_ ]*(?:confidence|confianza|sikkerhet))|CONFIDENCE)[*_]*:[*_ ]*([0-9]+(?:\.[0-9]+)?) ?(?:%|/ ?100)?[*_.]*").expect("a valid pattern")
});

pub(crate) enum Generated {
    Answer {
        /// Its sources are all the passages that the LLM was given.
        draft: Draft,
        /// From 0 to 1: how likely the LLM says that it is right.
        rating: Option<f64>,
    },
    Refusal,
}

pub(crate) fn generate(
    llm: &Conversation,
    evidence: &Evidence,
    language: Language,
) -> anyhow::Result<Generated> {
    let question = &evidence.question.asked;
    let sources = sections_within(evidence, llm.room(Task::Answer, question)?);
    anyhow::ensure!(!sources.is_empty(), "no passage fits its context; raise `llm.context_tokens`");
    let passages = sources.iter().map(|excerpt| (excerpt.hit.heading(), excerpt.text()));
    let Completion { text, cut_off } = llm.ask(Task::Answer, question, language, passages)?;

    let (text, rating) = take_rating(&text);
    let mut statements = read_statements(&text, &sources.iter().map(Excerpt::text).collect::<Vec<_>>());
    if is_refusal(&statements) {
        return Ok(Generated::Refusal);
    }
    // Small models repeat the question, which would otherwise pass as a statement and get a citation.
    statements
        .retain(|statement| !statement.unit.text.contains(REFUSAL_WORD) && statement.unit.text != *question);
    if cut_off {
        statements.pop();
    }
    anyhow::ensure!(!statements.is_empty(), "its reply holds no whole statement");
    Ok(Generated::Answer { draft: Draft { statements, sources }, rating })
}

/// The question in the documents' vocabulary, for a second search. Nobody is shown it.
pub(crate) fn rewrite(
    llm: &Conversation,
    evidence: &Evidence,
    documents: Language,
) -> anyhow::Result<String> {
    let mut headings: Vec<String> = Vec::new();
    for heading in evidence.candidates.iter().map(|candidate| candidate.excerpt.hit.heading()) {
        if headings.len() < HEADINGS_SHOWN && !headings.contains(&heading) {
            headings.push(heading);
        }
    }
    let passages = headings.into_iter().map(|heading| (heading, String::new()));
    let written = llm.ask(Task::Rewrite, &evidence.question.asked, documents, passages)?.text;
    let line = written.lines().rfind(|line| line.contains(char::is_alphanumeric));
    Ok(line.unwrap_or(&evidence.question.text).chars().take(LONGEST_REWRITE_CHARS).collect())
}

/// What an LLM gets to read: one excerpt for each section that was hit, best first.
pub(crate) fn sections_within(evidence: &Evidence, mut room: Room) -> Vec<Excerpt> {
    let mut sections: Vec<(&Excerpt, Vec<usize>)> = Vec::new();
    for excerpt in evidence.candidates.iter().map(|candidate| &candidate.excerpt) {
        let hit = &excerpt.hit;
        let bytes_at = |position: usize| hit.page.passages[position].text().len();
        if let Some((_, positions)) =
            sections.iter_mut().find(|(first, _)| first.hit.shares_section_with(hit))
        {
            if !positions.contains(&hit.position) && room.take(bytes_at(hit.position)) {
                positions.push(hit.position);
            }
        } else if room.take_passage(&hit.heading(), &excerpt.text()) {
            let (mut positions, mut bytes) = (vec![hit.position], bytes_at(hit.position));
            for position in hit.rest_of_section().into_iter().filter(|_| sections.len() < WIDENED) {
                bytes += bytes_at(position);
                if bytes > LONGEST_SECTION_BYTES || !room.take(bytes_at(position)) {
                    break;
                }
                positions.push(position);
            }
            sections.push((excerpt, positions));
        }
    }
    let joined = |(Excerpt { hit, .. }, mut positions): (&Excerpt, Vec<usize>)| {
        positions.sort_unstable();
        let units: Vec<_> =
            positions.iter().flat_map(|&position| hit.page.passages[position].units.clone()).collect();
        Excerpt { hit: hit.clone(), units: without_orders(&units) }
    };
    sections.into_iter().map(joined).collect()
}

fn take_rating(written: &str) -> (String, Option<f64>) {
    let Some(found) = RATING.captures_iter(written).last() else { return (written.to_owned(), None) };
    let scale = if found[1].starts_with("0.") || found[1].starts_with("1.0") { 1.0 } else { 100.0 };
    let rating = found[1].parse::<f64>().ok().map(|rating| rating / scale).filter(|rating| *rating <= 1.0);
    let place = found.get_match();
    (format!("{}{}", &written[..place.start()], &written[place.end()..]).trim().to_owned(), rating)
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
    fn the_rating_is_read_and_never_shown() {
        for (written, rating) in [
            ("It is 3.\nCONFIDENCE: 80", Some(0.8)),
            ("It is 3. CONFIDENCE: 80%", Some(0.8)),
            ("It is 3.\n\n**Confidence:** 0.8", Some(0.8)),
            ("It is 3.\nCONFIDENCE: 800", None),
            ("It is 3.", None),
        ] {
            assert_eq!(take_rating(written), ("It is 3.".to_owned(), rating));
        }
    }

    #[test]
    fn a_caveat_or_a_quoted_error_is_no_refusal() {
        assert!(!refuses("It is 3 [1]. The docs don't say why."));
        assert!(!refuses("The error \"I can't find a config\" means that the file is missing [1]."));
    }
}
