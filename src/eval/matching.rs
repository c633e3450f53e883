//! What counts as right where there is no judge.

use unicode_normalization::UnicodeNormalization;

use super::set::QuestionCase;

const ANSWER_CHARS: usize = 1200;
const CITED_PAGES: usize = 3;

pub(super) fn is_right(case: &QuestionCase, draft: &str, pages: &[String]) -> bool {
    pages.iter().take(CITED_PAGES).any(|page| case.pages.contains(page))
        && holds_answer(case, &draft.chars().take(ANSWER_CHARS).collect::<String>())
}

pub(super) fn holds_answer(case: &QuestionCase, text: &str) -> bool {
    let text = bare_words(text);
    case.answers.is_empty() || case.answers.iter().any(|answer| text.contains(&bare_words(answer)))
}

/// With a space on each side, so that only whole words match.
pub(super) fn bare_words(text: &str) -> String {
    let lower = text.nfkc().collect::<String>().to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!(" {} ", words.join(" "))
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_right_draft_cites_the_page_and_holds_the_whole_words() {
        let case = QuestionCase {
            pages: vec!["a.md".into()],
            answers: vec!["opt-level = 3".into()],
            ..QuestionCase::default()
        };
        let cited = |pages: &[&str]| pages.iter().map(ToString::to_string).collect::<Vec<_>>();
        assert!(is_right(&case, "Set `OPT_LEVEL=3`.", &cited(&["b.md", "a.md"])));
        assert!(!is_right(&case, "Set opt-level = 30.", &cited(&["a.md"])));
        assert!(!is_right(&case, "Set opt-level = 3.", &cited(&["b.md", "c.md", "d.md", "a.md"])));
        assert!(!is_right(&case, &format!("{} opt-level = 3", "é".repeat(1190)), &cited(&["a.md"])));
    }
}
