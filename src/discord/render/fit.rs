//! Shortens text before it is marked up, so that a cut never opens a fence, a link or an escape.

use unicode_segmentation::UnicodeSegmentation;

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

/// The text if it has at most `bytes`, and otherwise whole characters of it with an ellipsis.
pub(super) fn opening(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let starts = text.grapheme_indices(true).map(|(start, _)| start);
    let end = starts.take_while(|&start| start <= bytes).last().unwrap_or(0);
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
}
