//! Finds the question in a message that was written for people.

use std::sync::LazyLock;

use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

use super::secrets::without_secrets;

/// A post up to this long is taken whole.
const SHORT_POST_CHARS: usize = 240;
const PART_CHARS: usize = 240;
const MOST_QUESTIONS: usize = 2;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static ERROR_LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:\S+\s+){0,3}?(?:(?i:error|fatal|panic|feil)(?:\[\w+\])?:|\[?(?:ERROR|FATAL|ERR!)\]?\s)",
        r"|^[\w.]*(?:Error|Exception)\b.*:|\bpanicked at\b"
    ))
});

/// Questions that would be the same under any post.
static PLEA: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)^\W*(?:any(?:one|body)?(?: \w+){0,2}|(?:can|could) (?:some|any)(?:one|body) (?:please )?help(?: me)?",
        r"|what am i (?:doing wrong|missing)|(?:please |need )?help(?: me)?(?: please)?|thoughts",
        r"|alguna idea|alguien (?:sabe|me (?:puede )?ayudar?)|ayuda|noen (?:tips|ideer|som vet)|kan noen hjelpe(?: meg)?|hjelp)\W*$"
    ))
});

/// The title, the questions and the first error line, without secrets and within `limit` characters.
pub(crate) fn question_in(title: Option<&str>, body: &str, limit: usize) -> String {
    let body = without_secrets(body);
    let title = title.map(without_secrets).filter(|title| !PLEA.is_match(title));
    let is_short = body.chars().count() <= SHORT_POST_CHARS && !body.contains("```");
    let gist =
        if is_short { vec![body.split_whitespace().collect::<Vec<_>>().join(" ")] } else { gist(&body) };

    let is_repeated =
        |title: &String| gist.iter().any(|part| part.to_lowercase().contains(&title.to_lowercase()));
    let parts: Vec<_> = title.filter(|title| !is_repeated(title)).into_iter().chain(gist.clone()).collect();
    parts.join("\n").trim().chars().take(limit).collect()
}

/// Whether a message that nobody addressed to the bot is worth an attempt.
pub(crate) fn asks_something(body: &str) -> bool {
    body.contains(['?', '¿']) || body.lines().any(|line| ERROR_LINE.is_match(line.trim()))
}

fn gist(body: &str) -> Vec<String> {
    let error =
        body.lines().map(|line| line.trim_matches(['`', '>', ' '])).find(|line| ERROR_LINE.is_match(line));
    let prose =
        body.split("```").step_by(2).flat_map(str::lines).filter(|line| !ERROR_LINE.is_match(line.trim()));
    let sentences: Vec<&str> = prose
        .flat_map(str::unicode_sentences)
        .map(str::trim)
        .filter(|sentence| sentence.contains(char::is_whitespace) && !PLEA.is_match(sentence))
        .collect();
    let questions: Vec<usize> = (0..sentences.len()).filter(|&at| sentences[at].ends_with('?')).collect();
    let chosen = match questions[..] {
        [] => sentences.iter().take(MOST_QUESTIONS).copied().collect(),
        // "How do I fix this?" means nothing without the sentence before it.
        [only] if only > 0 && sentences[only].split_whitespace().count() < 7 => {
            sentences[only - 1..=only].to_vec()
        }
        _ => questions.iter().take(MOST_QUESTIONS).map(|&at| sentences[at]).collect::<Vec<_>>(),
    };
    let mut parts: Vec<&str> = chosen.into_iter().chain(error).collect();
    if parts.is_empty() {
        parts.push(body.trim_matches(['`', '\n', ' ']));
    }
    parts.into_iter().map(|part| part.chars().take(PART_CHARS).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORY: &str = "Hi all, long time reader here. We moved our build to a new machine last week, and since \
                         then nothing has been the same. I have been at this for hours and my team is waiting.";

    #[test]
    fn a_short_post_is_taken_whole_with_a_title_that_adds_something() {
        assert_eq!(question_in(Some("Ports"), "Which one\nis used?", 2000), "Ports\nWhich one is used?");
        assert_eq!(question_in(Some("which port"), "Which port is used?", 2000), "Which port is used?");
        assert_eq!(question_in(Some("Help please!"), "Which port is used?", 2000), "Which port is used?");
        assert_eq!(question_in(Some("Which port is used?"), "", 10), "Which port");
    }

    #[test]
    fn a_long_post_gives_its_question_and_its_error_line() {
        let post = format!(
            "{STORY} How do I make the server listen on another port?\n```\nlet a = b()?;\n   Compiling app\n\
             error[E0432]: address in use, token=abc123456\nerror: aborting\n```\nAny ideas? Thanks in advance."
        );
        assert_eq!(
            question_in(None, &post, 2000),
            "How do I make the server listen on another port?\nerror[E0432]: address in use, token=(…)"
        );
    }

    #[test]
    fn a_question_that_points_back_keeps_what_it_points_to() {
        let post =
            format!("{STORY} The backups stopped running at night. How do I fix this?\nValueError: no disk");
        assert_eq!(
            question_in(None, &post, 2000),
            "The backups stopped running at night.\nHow do I fix this?\nValueError: no disk"
        );
    }

    #[test]
    fn a_post_without_a_question_gives_its_opening() {
        let post = format!("Backups never run. The log is empty. {STORY} {STORY}");
        assert_eq!(question_in(None, &post, 2000), "Backups never run.\nThe log is empty.");
        assert_eq!(question_in(None, "```\ncargo build\n```", 2000), "cargo build");
    }

    #[test]
    fn thanks_ask_nothing() {
        assert!(!asks_something("Thanks, the error is gone!"));
        assert!(asks_something("and for tests?") && asks_something("now I get\nerror: no such file"));
    }
}
