//! Where a page shows code, for the passes that run before the parser and must leave that alone.

use std::ops::Range;

use regex::{Captures, Regex};

use super::fences::Fences;
use crate::document::inline;
use crate::ingest::formats::indent_of;

/// Fenced and indented blocks, and code spans, in order.
pub(super) fn ranges(text: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut fences, mut start) = (Vec::new(), Fences::default(), 0);
    // Below a list item, an admonition or a tag, indentation is only nesting.
    let (mut is_nested, mut may_begin) = (false, true);
    for line in text.split_inclusive('\n') {
        let (is_blank, is_indented) = (line.trim().is_empty(), indent_of(line) >= 4);
        let is_block = !fences.is_open() && is_indented && may_begin && !is_nested;
        if is_block || fences.is_code(line) {
            ranges.push(start..start + line.len());
        } else {
            ranges.extend(
                inline::code_ranges(line).into_iter().map(|span| start + span.start..start + span.end),
            );
            if !is_blank && indent_of(line) == 0 {
                is_nested = regex!(r"^(?:[-*+] |[0-9]+[.)] |[!?=:<{])").is_match(line);
            }
        }
        may_begin = is_blank || is_block;
        start += line.len();
    }
    ranges
}

/// `spans` are in order.
pub(super) fn span_at(spans: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    spans.get(spans.partition_point(|span| span.end <= at)).filter(|span| span.contains(&at))
}

pub(super) fn is_within(spans: &[Range<usize>], at: usize) -> bool {
    span_at(spans, at).is_some()
}

/// The matches that don't begin in `code`. One that does is not skipped whole, as it may reach past the code.
pub(super) fn matches_outside<'a>(
    text: &'a str,
    pattern: &Regex,
    code: &[Range<usize>],
) -> Vec<Captures<'a>> {
    let (mut matches, mut from) = (Vec::new(), 0);
    while let Some(found) = pattern.captures_at(text, from) {
        let whole = found.get_match();
        match span_at(code, whole.start()) {
            Some(span) => from = span.end,
            None => {
                from = whole.end();
                matches.push(found);
            }
        }
    }
    matches
}

/// `pattern` must not match the empty text.
pub(super) fn replace_outside(
    text: &str,
    pattern: &Regex,
    mut with: impl FnMut(&Captures) -> String,
) -> String {
    let (mut replaced, mut end) = (String::with_capacity(text.len()), 0);
    for found in matches_outside(text, pattern, &ranges(text)) {
        replaced.extend([&text[end..found.get_match().start()], &with(&found)]);
        end = found.get_match().end();
    }
    replaced + &text[end..]
}

/// Without the blank lines around it.
pub(crate) fn fenced(language: &str, code: &str) -> String {
    inline::fenced(language, code.trim_matches('\n'))
}
