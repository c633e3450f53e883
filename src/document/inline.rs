//! Code spans, the only markup in our prose. They follow CommonMark: a run of backticks is closed
//! by the next run of the same length, and is literal when there is none.

use std::collections::HashMap;
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Span<'a> {
    Text(&'a str),
    /// The content, without its backticks and padding.
    Code(&'a str),
}

pub(crate) fn spans(text: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    let mut from = 0;
    for range in code_ranges(text) {
        if from < range.start {
            spans.push(Span::Text(&text[from..range.start]));
        }
        from = range.end;
        spans.push(Span::Code(text[range].trim_matches('`').trim()));
    }
    if from < text.len() {
        spans.push(Span::Text(&text[from..]));
    }
    spans
}

/// The stretches of text between the code spans.
pub(crate) fn outside_spans(text: &str) -> impl Iterator<Item = &str> {
    spans(text).into_iter().filter_map(|span| if let Span::Text(text) = span { Some(text) } else { None })
}

/// The byte ranges of the code spans, backticks included.
pub(crate) fn code_ranges(text: &str) -> Vec<Range<usize>> {
    let runs = backtick_runs(text);
    let mut closers = vec![None; runs.len()];
    let mut next_of_length = HashMap::new();
    for (at, run) in runs.iter().enumerate().rev() {
        closers[at] = next_of_length.insert(run.len(), at);
    }
    let mut ranges = Vec::new();
    let mut at = 0;
    while at < runs.len() {
        if let Some(closer) = closers[at] {
            ranges.push(runs[at].start..runs[closer].end);
            at = closer;
        }
        at += 1;
    }
    ranges
}

/// Wraps `content` in a code span that its own backticks can't close.
pub(crate) fn code(content: &str) -> String {
    let ticks = "`".repeat(longest_backtick_run(content) + 1);
    let padding = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{padding}{content}{padding}{ticks}")
}

/// Wraps `code` in a fence that it can't close.
pub(crate) fn fenced(language: &str, code: &str) -> String {
    let fence = "`".repeat((longest_backtick_run(code) + 1).max(3));
    format!("{fence}{language}\n{code}\n{fence}")
}

/// The text with its code spans unwrapped.
pub(crate) fn without_backticks(text: &str) -> String {
    spans(text).into_iter().map(|(Span::Text(part) | Span::Code(part))| part).collect()
}

/// Its first `chars` characters, and an ellipsis if there were more.
pub(crate) fn shortened(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

fn longest_backtick_run(text: &str) -> usize {
    backtick_runs(text).iter().map(Range::len).max().unwrap_or(0)
}

fn backtick_runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.match_indices('`') {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unclosed_backtick_is_text() {
        assert_eq!(spans("use `a` or ` b"), [Span::Text("use "), Span::Code("a"), Span::Text(" or ` b")]);
    }

    #[test]
    fn code_with_backticks_survives_wrapping() {
        assert_eq!(spans(&code("`a` b")), [Span::Code("`a` b")]);
    }
}
