//! Shortens text before it is marked up, so that a cut never opens a fence, a link or an escape.

use unicode_segmentation::UnicodeSegmentation;

use crate::document::inline;

/// The most bytes that are given up for a tidier cut.
const SHORT: usize = 40;

/// Discord counts code points in some places and UTF-16 units in others. This is never the smaller.
pub(super) fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

pub(super) fn shorten(text: &str, limit: usize) -> String {
    marked_up(text, limit, str::to_owned)
}

/// `mark_up` applied to as much of `text` as keeps the result within `limit`.
pub(super) fn marked_up(text: &str, limit: usize, mark_up: impl Fn(&str) -> String) -> String {
    largest(text.len(), limit, |bytes| mark_up(&opening(text, bytes)))
}

/// The text if it has at most `bytes`, and otherwise whole characters of it with an ellipsis. A
/// short word or code span is not cut in two.
pub(super) fn opening(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let starts = text.grapheme_indices(true).map(|(start, _)| start);
    let end = starts.take_while(|&start| start <= bytes).last().unwrap_or(0);
    let back_to =
        |end: usize, start: Option<usize>| start.filter(|start| end - start <= SHORT).unwrap_or(end);
    let in_word = !text[end..].starts_with(char::is_whitespace);
    let end = back_to(end, text[..end].rfind(char::is_whitespace).filter(|_| in_word));
    let span = inline::code_ranges(text).into_iter().find(|span| span.contains(&end));
    let end = back_to(end, span.map(|span| span.start));
    format!("{}…", text[..end].trim_end())
}

/// `write(n)` for about the largest `n` up to `most` that is within `limit`, or nothing.
pub(super) fn largest(most: usize, limit: usize, write: impl Fn(usize) -> String) -> String {
    let attempt = |n| Some(write(n)).filter(|text| length(text) <= limit);
    if let Some(whole) = attempt(most) {
        return whole;
    }
    let (mut best, mut low, mut high) = (String::new(), 0, most);
    while low < high {
        let middle = low.midpoint(high);
        match attempt(middle) {
            Some(text) => (best, low) = (text, middle + 1),
            None => high = middle,
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_falls_between_characters() {
        let exact = format!("{}é", "a".repeat(4095));
        assert_eq!(shorten(&exact, 4096), exact);
        assert_eq!(shorten(&format!("{exact}b"), 4096), format!("{}…", "a".repeat(4095)));
        assert_eq!(shorten("ab👩‍🚀cd", 7), "ab…");
        assert_eq!(shorten("abc", 0), "");
    }

    #[test]
    fn a_short_word_or_code_span_is_dropped_whole() {
        assert_eq!(opening("The limit is 1000 pages", 15), "The limit is…");
        assert_eq!(opening("Then run `cargo check --all` again", 22), "Then run…");
    }
}
